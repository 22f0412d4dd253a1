"""`transform`, `expect` and `var`, on every route."""

import math

import numpy as np
import pytest
from scipy import special, stats

import bayesgrid as bg


def odds(theta):
    return theta / (1 - theta)


def by_hand(x):
    return x if x < 1 else 2 * x - 1


POST = bg.Beta(15, 4)
GRID = bg.grid(bg.Beta(1, 1), bg.BinomialData(14, 17))
# A distribution, a function, SciPy's version of the result, and its mode.
TWINS = {
    "odds": (POST, odds, stats.betaprime(15, 4), 14 / 5),
    "odds, infinite at 0": (bg.Beta(0.5, 17.5), odds, stats.betaprime(0.5, 17.5), 0),
    "odds, no mean": (bg.Beta(11, 1), odds, stats.betaprime(11, 1), 5),
    "odds, no variance": (bg.Beta(3, 2), odds, stats.betaprime(3, 2), 2 / 3),
    "logit": (bg.Uniform(0, 1), special.logit, stats.logistic(), 0),
    "expit": (stats.logistic(), lambda x: special.expit(x) ** 0.5, stats.beta(2, 1), 1),
    "exp": (bg.Normal(1, 2), np.exp, stats.lognorm(2, scale=math.e), math.exp(-3)),
    "math.log": (bg.Gamma(0.3, rate=1), math.log, stats.loggamma(0.3), math.log(0.3)),
    "inverse": (bg.Gamma(5, rate=2), lambda x: 1 / x, stats.invgamma(5, scale=2), 1 / 3),
    "square": (bg.Uniform(0, 1), np.square, stats.beta(0.5, 1), 0),
    "root": (bg.Gamma(1, rate=0.5), np.sqrt, stats.rayleigh(), 1),
    "falling": (bg.Beta(2, 7), lambda x: 1 - x, stats.beta(7, 2), 6 / 7),
    "kink": (bg.Triangle(0, 1, mode=0.2), lambda x: 5 * x + 1, stats.triang(0.2, 1, 5), 2),
    "tiny": (bg.Normal(0, 1e-20), lambda x: 1e30 * x, stats.norm(0, 1e10), 0),
    "narrow": (bg.Normal(1, 1e-5), np.exp, stats.lognorm(1e-5, scale=math.e), math.e),
    "heavy": (bg.Uniform(-1, 1), lambda x: np.tan(np.pi / 2 * x), stats.cauchy(), 0),
    "far from 0": (bg.Normal(100, 1), lambda x: np.sqrt(x**2), stats.norm(100, 1), 100),
    "integrated": (
        bg.Density(lambda x: x**14 * (1 - x) ** 3, 0, 1),
        odds,
        stats.betaprime(15, 4),
        2.8,
    ),
    "twice": (POST.transform(odds), lambda x: x / (1 + x), stats.beta(15, 4), 14 / 17),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_transformed_density_agrees_with_scipy(name):
    base, function, true, mode = TWINS[name]
    d = bg.as_distribution(base).transform(function)
    p = np.array([1e-6, 0.02, 0.5, 0.9, 0.9999])
    x, scale = true.ppf(p), np.ptp(true.interval(0.68)) / 2
    np.testing.assert_allclose(d.quantile(p), x, rtol=1e-7, atol=1e-7 * scale)
    for verb in ("pdf", "cdf", "sf"):
        np.testing.assert_allclose(getattr(d, verb)(x), getattr(true, verb)(x), rtol=1e-6)
    assert d.mode() == pytest.approx(mode, abs=1e-4 * scale)
    for verb in ("mean", "std"):
        if math.isfinite(expected := getattr(true, verb)()):
            assert getattr(d, verb)() == pytest.approx(expected, abs=1e-6 * scale)
        else:
            with pytest.raises(bg.UndefinedError, match="does not exist"):
                getattr(d, verb)()
    reference = bg.as_distribution(true).hpdi(0.89)
    assert tuple(d.hpdi(0.89)) == pytest.approx(tuple(reference), abs=1e-6 * scale)
    assert stats.kstest(d.sample(2000, seed=0).values, true.cdf).pvalue > 1e-5


def test_the_lectures_odds_by_every_route():
    for d, within in ((POST, 0.005), (GRID, 0.1), (POST.sample(200_000, seed=1), 0.15)):
        result = d.transform(odds)
        assert result.route == d.route
        assert tuple(result.hpdi(0.89)) == pytest.approx((1.06, 8.78), abs=within)
        assert result.mode() == pytest.approx(2.8, abs=1.5 * within)
        assert result.mean() == pytest.approx(5, abs=within)


def test_a_function_with_a_kink_or_a_jump():
    bent = bg.Uniform(0, 2).transform(by_hand)
    assert bent.pdf([0.5, 0.999999, 1.000001, 2.5]) == pytest.approx([0.5, 0.5, 0.25, 0.25])
    assert bent.mean() == pytest.approx(1.25)
    apart = bg.Uniform(0, 2).transform(lambda x: x + (x > 1))
    assert apart.pdf([0.5, 1.5, 2.5]) == pytest.approx([0.5, 0, 0.5])


def test_a_function_that_levels_off_by_rounding():
    d = bg.Normal(0, 10).transform(special.expit)
    assert d.prob(above=0.99) == pytest.approx(stats.norm.sf(math.log(99) / 10))
    assert d.mean() == pytest.approx(0.5)


def test_a_transformed_density_is_a_prior():
    prior = bg.Gamma(3, rate=1).transform(lambda x: x / 5)
    post = bg.posterior(prior, bg.PoissonData([1, 2]))
    assert (post.mean(), post.std()) == pytest.approx((6 / 7, math.sqrt(6) / 7), abs=1e-7)
    post = bg.posterior(
        bg.as_distribution(stats.logistic()).transform(special.expit), bg.BinomialData(14, 17)
    )
    assert post.mean() == pytest.approx(15 / 19, abs=1e-7)


def test_masses_and_names_take_any_function():
    squares = bg.Discrete(np.arange(0, 1.01, 0.1)).transform(lambda x: (x - 0.5) ** 2)
    assert squares.values.tolist() == [0, 0.01, 0.04, 0.09, 0.16, 0.25]
    assert squares.pmf(0.01) == pytest.approx(2 / 11)
    bowls = bg.Discrete({"bowl 1": 3, "bowl 2": 2})
    assert bowls.expect({"bowl 1": 10, "bowl 2": 20}.get) == pytest.approx(14)
    assert bowls.transform(str.upper).pmf("BOWL 2") == pytest.approx(0.4)


def test_a_grid_takes_any_function():
    grid = bg.grid(bg.Normal(0, 1), bg.NormalData([], std=1), bounds=(-6, 6.01))
    folded = grid.transform(lambda x: abs(x - 1))
    assert tuple(folded.hpdi(0.9)) == pytest.approx((0, stats.foldnorm(1).ppf(0.9)), abs=0.02)
    assert GRID.transform(lambda x: x > 0.7505).pmf(1) == pytest.approx(POST.sf(0.7505), abs=1e-4)


def test_odds_on_a_grid_that_reaches_1_have_no_mean():
    result = bg.grid(bg.Beta(1, 1), bg.BinomialData(10, 10)).transform(odds)
    assert result.median() == pytest.approx(stats.betaprime(11, 1).median(), rel=0.02)
    with pytest.raises(bg.UndefinedError):
        result.mean()


@pytest.mark.parametrize(
    ("d", "function", "expected"),
    [
        (POST, np.log, -0.2435458),
        (POST, lambda x: 0.7 < x < 0.7001, stats.beta(15, 4).cdf([0.7, 0.7001]) @ [-1, 1]),
        (POST, lambda x: 3, 3),
        (bg.Beta(0.5, 0.5), np.log, -2 * math.log(2)),
        (bg.Normal(0, 1), abs, math.sqrt(2 / math.pi)),
        (bg.Normal(0, 1), np.cos, math.exp(-0.5)),
        (bg.Normal(0, 12), np.exp, math.exp(72)),
        (bg.Normal(0, 1), lambda x: max(x - 1, 0), stats.norm.pdf(1) - stats.norm.sf(1)),
        (stats.t(2.5), np.square, 5),
        (stats.cauchy(), lambda x: 1 / (1 + x**2), 0.5),
        (bg.Mixture([bg.Normal(0, 1), bg.Normal(50, 1e-6)], [1, 1]), np.square, 1250.5),
        (stats.poisson(3), np.square, 12),
        (GRID, np.log, -0.2435458),
        (bg.Draws([1, 2, 3]), np.square, 14 / 3),
    ],
)
def test_expect(d, function, expected):
    assert bg.as_distribution(d).expect(function) == pytest.approx(expected, rel=2e-7)


def test_var():
    assert POST.var() == pytest.approx(stats.beta(15, 4).var())
    assert GRID.var() == pytest.approx(stats.beta(15, 4).var(), rel=1e-6)
    assert bg.Draws([1, 2, 6]).var() == pytest.approx(7)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bg.Normal(0, 1).transform(np.square), "turns back"),
        (lambda: bg.Normal(5, 1).transform(np.square), "turns back"),
        (lambda: bg.Normal(0, 1).transform(lambda x: 1 / x), "turns back|gives inf"),
        (lambda: bg.Normal(0, 1).transform(lambda x: max(x, 0)), "is flat"),
        (lambda: bg.Normal(0, 1).transform(lambda x: min(x, 3)), "is flat"),
        (lambda: POST.transform(lambda x: x > 0.5), "is flat"),
        (lambda: POST.transform(lambda x: round(x, 2)), "is flat"),
        (lambda: bg.Normal(3, 1).transform(np.log), "gives nan"),
        (lambda: bg.Normal(3, 1).expect(math.log), "called with -0"),
        (lambda: bg.Discrete([0, 1]).transform(np.log), "gives -inf at 0"),
        (lambda: bg.Draws([-1, 1, 2]).transform(np.sqrt), "gives nan at -1"),
        (lambda: GRID.transform(lambda x: x / x.sum()), "whole array"),
        (lambda: bg.Beta(3, 1).expect(odds), "does not exist"),
        (lambda: bg.Gamma(2, rate=1).expect(np.exp), "does not exist"),
        (lambda: bg.as_distribution(stats.cauchy()).expect(lambda x: x), "does not exist"),
        (lambda: bg.as_distribution(stats.t(5)).expect(np.exp), "does not exist"),
        (lambda: POST.expect(2), "Give a function"),
        (lambda: POST.expect(lambda x: None), "returns nothing"),
    ],
)
def test_refusals(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_ends_that_floats_cannot_resolve():
    assert bg.Beta(0.5, 0.5).transform(special.logit).mode() == pytest.approx(0, abs=1e-4)
    post = bg.posterior(bg.Normal(0, 10).transform(special.expit), bg.BinomialData(17, 17))
    moments = [stats.norm(0, 10).expect(lambda x, k=k: special.expit(x) ** k) for k in (17, 18)]
    assert post.mean() == pytest.approx(moments[1] / moments[0], abs=1e-7)
