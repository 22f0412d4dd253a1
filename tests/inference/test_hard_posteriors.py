"""Kinds of problem that defeat ordinary quadrature, each against an independent answer."""

import math

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg

BILLION = 10**9


class Oracle:
    """A posterior integrated by mpmath between cuts that the test supplies."""

    def __init__(self, log_density, cuts):
        self.cuts = sorted(mp.mpf(cut) for cut in cuts)
        inner = [(a + b) / 2 for a, b in zip(self.cuts, self.cuts[1:], strict=False)]
        top = max(log_density(x) for x in inner if mp.isfinite(x))
        # mpmath stops at an absolute error, so keep the smallest integrals large.
        self.height = lambda x: 1e40 * mp.exp(log_density(x) - top)
        self.total = self.integral(lambda x: 1)

    def integral(self, function, low=-mp.inf, high=mp.inf):
        low, high = max(low, self.cuts[0]), min(high, self.cuts[-1])
        cuts = [low, *(cut for cut in self.cuts if low < cut < high), high]
        return mp.quad(lambda x: function(x) * self.height(x), cuts, maxdegree=5)

    def prob(self, low, high):
        return float(self.integral(lambda x: 1, low, high) / self.total)

    def pdf(self, x):
        return float(self.height(mp.mpf(x)) / self.total)


def binomial(successes, trials):
    return lambda x: successes * mp.log(x) + (trials - successes) * mp.log(1 - x)


def around(centre, scale):
    return [centre + scale * z for z in (-30, -10, -4, 0, 4, 10, 30)]


def bell(x, mean, std):
    return mp.exp(-(((x - mean) / std) ** 2) / 2) / std


HARD = {
    "a jump in the prior": (
        bg.Density(lambda x: np.where(x < 0.71234567, 1, 5), 0, 1),
        bg.BinomialData(14, 17),
        lambda x: mp.log(1 if x < 0.71234567 else 5) + binomial(14, 17)(x),
        [0, 0.71234567, 1],
    ),
    "a gap where the data point": (
        bg.Mixture([bg.Uniform(0, 0.4), bg.Uniform(0.61, 1)], [0.4, 0.39]),
        bg.BinomialData(50, 100),
        lambda x: -mp.inf if 0.4 < x < 0.61 else binomial(50, 100)(x),
        [0, 0.3, 0.4, 0.61, 0.7, 1],
    ),
    "a gap in a scalar function": (
        bg.Density(lambda x: 0 if 0.4 < x < 0.61 else 1, 0, 1),
        bg.BinomialData(50, 100),
        lambda x: -mp.inf if 0.4 < x < 0.61 else binomial(50, 100)(x),
        [0, 0.3, 0.4, 0.61, 0.7, 1],
    ),
    "a spike in a mixture": (
        bg.Mixture([bg.Uniform(0, 1), bg.Normal(0.61803, 1e-7)], [1, 1]),
        bg.BinomialData(14, 17),
        lambda x: mp.log(1 + bell(x, 0.61803, 1e-7) / mp.sqrt(2 * mp.pi)) + binomial(14, 17)(x),
        [0, *around(0.61803, 1e-7), 1],
    ),
    "a spike in a function": (
        bg.Density(lambda x: 1 + 9 * x + np.exp(-(((x - 0.61803) / 2e-5) ** 2) / 2) / 2e-5, 0, 1),
        bg.BinomialData(14, 17),
        lambda x: mp.log(1 + 9 * x + bell(x, 0.61803, 2e-5)) + binomial(14, 17)(x),
        [0, *around(0.61803, 2e-5), 1],
    ),
    "many peaks": (
        bg.Density(lambda x: 1.05 + np.sin(60 * x), 0, 1),
        bg.BinomialData(14, 17),
        lambda x: mp.log(1.05 + mp.sin(60 * x)) + binomial(14, 17)(x),
        np.linspace(0, 1, 11),
    ),
    "a kink that SciPy hides": (
        stats.laplace(0.3, 0.7),
        bg.NormalData([1.0], std=1),
        lambda x: -abs(x - 0.3) / 0.7 - (x - 1) ** 2 / 2,
        [-20, -4, 0.3, 4, 20],
    ),
    "heavy tails in conflict": (
        stats.cauchy(0, 1),
        bg.ModelData([1000.0], model=lambda theta: stats.cauchy(theta, 1.5)),
        lambda x: -mp.log(1 + x**2) - mp.log(2.25 + (x - 1000) ** 2),
        [
            -mp.inf,
            -1e5,
            -3000,
            -300,
            *around(0, 1),
            200,
            800,
            *around(1000, 1),
            1300,
            4e3,
            1e5,
            mp.inf,
        ],
    ),
    "a billion trials": (
        bg.Triangle(0, 1, mode=0.3),
        bg.BinomialData(300_001_000, BILLION),
        lambda x: (
            mp.log(min(x / 0.3, (1 - x) / (1 - mp.mpf(0.3)))) + binomial(300_001_000, BILLION)(x)
        ),
        [0.3, *around(0.300001, 1.5e-5)],
    ),
    "a billion trials against a wall": (
        bg.Uniform(0, 0.5),
        bg.BinomialData(800_000_000, BILLION),
        binomial(800_000_000, BILLION),
        [0.5 - 1e-7, 0.5 - 1e-8, 0.5],
    ),
    "a billion trials against a sharp prior": (
        bg.Normal(0.5, 1e-5),
        bg.BinomialData(300_000_000, BILLION),
        lambda x: -(((x - 0.5) / 1e-5) ** 2) / 2 + binomial(300_000_000, BILLION)(x),
        around(0.44231, 1e-5),
    ),
    "a billion successes": (
        bg.Triangle(0, 1, mode=2 / 3),
        bg.BinomialData(BILLION, BILLION),
        lambda x: binomial(BILLION, BILLION + 1)(x),
        [1 - 1e-7, 1 - 1e-8, 1],
    ),
    "a prior wider than the range": (
        bg.Normal(0.9, 2),
        bg.BinomialData(3, 3),
        lambda x: -(((x - 0.9) / 2) ** 2) / 2 + 3 * mp.log(x),
        [0, 1],
    ),
    "far from zero and narrow": (
        stats.t(3, 0, 1),
        bg.NormalData([1e6], std=1e-3),
        lambda x: -2 * mp.log(3 + x**2) - ((x - 1e6) / 1e-3) ** 2 / 2,
        around(1e6, 1e-3),
    ),
    "a tiny scale": (
        stats.lognorm(1, scale=1e-12),
        bg.ModelData([2e-12, 5e-13], model=lambda theta: stats.expon(scale=theta)),
        lambda x: -3 * mp.log(x) - mp.log(x / 1e-12) ** 2 / 2 - 2.5e-12 / x,
        [1e-15, 1e-13, 1e-12, 1e-11, 1e-10, 1e-9, 1e-7],
    ),
    "a likelihood with a cliff": (
        bg.Gamma(2, rate=0.1),
        bg.ModelData([3.2, 7.7, 5.1], model=lambda theta: stats.uniform(0, theta)),
        lambda x: -2 * mp.log(x) - x / 10,
        [7.7, 20, 100, 700],
    ),
    "an improper prior": (
        bg.Density(lambda x: 1 / x, 0, math.inf),
        bg.PoissonData([3, 5]),
        lambda x: 7 * mp.log(x) - 2 * x,
        [0, 4, 15, 80],
    ),
}


@pytest.mark.parametrize("name", HARD)
def test_posterior_matches_mpmath(name):
    prior, data, log_density, cuts = HARD[name]
    post = bg.posterior(prior, data)
    with mp.workdps(25):
        true = Oracle(log_density, cuts)
        mean = true.integral(lambda x: x) / true.total
        std = float(mp.sqrt(true.integral(lambda x: (x - mean) ** 2) / true.total))
        within = 1e-6 * std
        assert post.mean() == pytest.approx(float(mean), rel=0, abs=within)
        assert post.std() == pytest.approx(std, rel=0, abs=within)
        for p in (0.05, 0.5, 0.95):
            x = post.quantile(p)
            assert true.prob(-mp.inf, x) == pytest.approx(p, abs=within * true.pdf(x))
        assert post.prob(above=x) == pytest.approx(true.prob(x, mp.inf), rel=1e-6)

        # The HPDI holds its mass, and no point just outside is higher than one just inside.
        pieces = post.hpdi(0.9).pieces
        inside = [true.pdf(x) for a, b in pieces for x in (a + within, b - within)]
        beyond = [
            x for a, b in pieces for x in (a - within, b + within) if min(cuts) < x < max(cuts)
        ]
        assert sum(true.prob(*piece) for piece in pieces) == pytest.approx(0.9, abs=1e-6)
        assert all(true.pdf(x) <= min(inside) for x in beyond)

        mode = post.mode()
        beside = [x for x in (mode - 2e-4 * std, mode + 2e-4 * std) if min(cuts) < x < max(cuts)]
        peak = max(true.pdf(x) for x in (mode - within, mode, mode + within) if x <= max(cuts))
        assert all(true.pdf(x) <= peak for x in beside)


@pytest.mark.parametrize("name", [name for name in HARD if name != "a spike in a mixture"])
def test_default_grid_is_right_to_a_step(name):
    prior, data = HARD[name][:2]
    post, grid = bg.posterior(prior, data), bg.grid(prior, data)
    for verb in ("mean", "std", "median", "mode"):
        assert getattr(grid, verb)() == pytest.approx(
            getattr(post, verb)(), abs=1.001 * grid.step
        ), verb
    assert tuple(grid.eti(0.9)) == pytest.approx(tuple(post.eti(0.9)), rel=0, abs=grid.step)


def test_default_grid_owns_up_to_a_spike_that_a_million_points_cannot_show():
    with pytest.warns(bg.GridWarning, match="too coarse"):
        bg.grid(*HARD["a spike in a mixture"][:2])


@pytest.mark.parametrize(
    ("a", "successes", "trials"),
    [(0.5, 0, 17), (0.5, 17, 17), (0.1, 0, 3), (0.2, 3, 3), (0.5, 0, BILLION), (0.5, 10**6, 10**6)],
)
def test_infinite_density_at_an_end(a, successes, trials):
    prior = bg.Density(lambda x: (x * (1 - x)) ** (a - 1), 0, 1)
    post = bg.posterior(prior, bg.BinomialData(successes, trials))
    true = stats.beta(a + successes, a + trials - successes)
    within = {"rel": 0, "abs": 1e-6 * true.std()}
    assert (post.mean(), post.std()) == pytest.approx((true.mean(), true.std()), **within)
    assert post.quantile([0.05, 0.5, 0.95]) == pytest.approx(true.ppf([0.05, 0.5, 0.95]), **within)
    assert post.mode() == (successes > 0)
    ends = (true.ppf(0.1), 1) if successes else (0, true.ppf(0.9))
    assert tuple(post.hpdi(0.9)) == pytest.approx(ends, **within)


@pytest.mark.parametrize("z", [4, 6, 10, 25, 37])
def test_tail_probabilities_keep_their_digits(z):
    post = bg.posterior(bg.Density(lambda x: 1, -math.inf, math.inf), bg.NormalData([0], std=1))
    tail = stats.norm.sf(z)
    found = post.prob(above=z), post.prob(below=-z), post.sf([1, z])[1], post.cdf([-z, 0])[0]
    assert found == pytest.approx([tail] * 4, rel=1e-7, abs=0)
    assert post.quantile(tail) == pytest.approx(-z, abs=1e-7)
    assert post.prob(above=z, below=z + 0.1) == pytest.approx(
        tail - stats.norm.sf(z + 0.1), rel=1e-7, abs=0
    )


@pytest.mark.parametrize("z", [-30, -5, -3.1, 1, 8, 30])
@pytest.mark.parametrize("shape", [1e4, 3e7, 1e9, 1e12])
def test_conjugate_tails_at_huge_counts(shape, z):
    def true_tail(log_density, x, std):
        reach = [x + math.copysign(std * k / abs(z), z) for k in (0, 3, 12, 40)]
        with mp.workdps(35):
            at_x = log_density(mp.mpf(x))
            area = mp.quad(lambda t: mp.exp(log_density(t) - at_x), reach, maxdegree=4)
            return float(abs(area) * mp.exp(at_x))

    a, b = mp.mpf(shape), mp.mpf(2 * shape)
    families = {
        bg.Gamma(shape, rate=1): lambda t: (a - 1) * mp.log(t) - t - mp.loggamma(a),
        bg.Beta(shape, 2 * shape): lambda t: binomial(a - 1, a + b - 2)(t) - mp.log(mp.beta(a, b)),
    }
    for family, log_density in families.items():
        if isinstance(family, bg.Beta) and shape > BILLION:
            continue
        x = family.mean() + z * family.std()
        tail = true_tail(log_density, x, family.std())
        assert (family.sf(x) if z > 0 else family.cdf(x)) == pytest.approx(tail, rel=1e-6, abs=0)
        if z < 0:
            assert family.quantile(tail) == pytest.approx(x, rel=0, abs=1e-6 * family.std())


@pytest.mark.parametrize("degrees", [0.5, 1, 1.2, 2, 2.1, 3])
def test_moments_exist_exactly_when_they_should(degrees):
    heavy = bg.Density(
        lambda x: (1 + (x - 5) ** 2 / degrees) ** (-(degrees + 1) / 2), -np.inf, np.inf
    )
    true = stats.t(degrees, 5)
    assert heavy.quantile([0.01, 0.9]) == pytest.approx(true.ppf([0.01, 0.9]), rel=1e-7)
    for verb, order in (("mean", 1), ("std", 2)):
        if degrees > order:
            assert getattr(heavy, verb)() == pytest.approx(getattr(true, verb)(), rel=1e-7)
        else:
            with pytest.raises(bg.UndefinedError, match="does not exist"):
                getattr(heavy, verb)()


@pytest.mark.parametrize("route", [bg.posterior, bg.grid])
@pytest.mark.parametrize(
    ("function", "low", "high", "data"),
    [
        (lambda x: 1 / (x * (1 - x)), 0, 1, bg.BinomialData(0, 17)),
        (lambda x: 1 / (x * (1 - x)), 0, 1, bg.BinomialData(17, 17)),
        (lambda x: 1 / x, 0, math.inf, bg.PoissonData([0, 0])),
        (lambda x: 1, -math.inf, math.inf, bg.NormalData([], std=1)),
        (lambda x: 1, 0, math.inf, bg.ModelData([2], lambda theta: stats.expon(scale=theta))),
        (lambda x: 1 / abs(x - 0.3141), 0, 1, bg.BinomialData(3, 9)),
    ],
)
def test_improper_posterior_is_refused(route, function, low, high, data):
    with pytest.raises(ValueError, match="cannot be normalised"):
        route(bg.Density(function, low, high), data)


@pytest.mark.parametrize("a", [1, 20, 999, 1000, 1001, 10**5])
@pytest.mark.parametrize("b", [9000, 10**5, 10**7, BILLION])
def test_beta_quantiles_at_large_counts(a, b):  # SciPy's are far out at a = 1000.
    p = np.array([1e-12, 1e-5, 0.05, 0.3, 0.5, 0.95, 1 - 1e-6])
    found = bg.Beta(a, b).quantile(p)
    # The CDF of a Beta with whole shapes is a binomial tail.
    np.testing.assert_allclose(stats.binom.sf(a - 1, a + b - 1, found), p, rtol=1e-6)
    mirrored = bg.Beta(b, a).quantile(1 - p[1:])
    np.testing.assert_allclose(1 - mirrored, found[1:], rtol=0, atol=1e-6 * bg.Beta(a, b).std())


@pytest.mark.parametrize("route", [bg.posterior, bg.grid])
@pytest.mark.parametrize(
    ("prior", "data"),
    [
        (bg.Density(lambda x: np.exp(-x * x / 2), -np.inf, np.inf), bg.NormalData([100], std=1)),
        (bg.Density(lambda x: np.exp(-2000 * x), 0, 1), bg.BinomialData(9000, 10_000)),
        (bg.Density(lambda x: np.exp(-x), 0, 1000), bg.PoissonData([1200] * 10)),
        (bg.Density(stats.norm(50, 1).pdf, 0, 100), bg.NormalData([170] * 10, std=1)),
        (bg.Discrete({1: 1, 2: 1, 500: 1}), bg.ModelData([1, 2, 1000], lambda x: stats.laplace(x))),
        (bg.Uniform(0, 10), bg.ModelData([1, 2, 1000], lambda x: stats.laplace(x))),
        (bg.Normal(0, 1000), bg.ModelData([0, 1, 2, 1000], lambda x: stats.laplace(x))),
    ],
)
def test_a_density_that_underflows_is_refused_and_not_cut_short(route, prior, data):
    with pytest.raises(ValueError, match="too small for a floating-point number"):
        route(prior, data)


def test_narrower_than_floats_is_refused():
    with pytest.raises(ValueError, match="narrower than floating-point"):
        bg.posterior(stats.t(3), bg.NormalData([1e12], std=1e-6))
