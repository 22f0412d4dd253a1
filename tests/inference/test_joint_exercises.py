"""Textbook exercises with two parameters. The values are from closed forms or dense quadrature."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.special import expit

import bayesgrid as bg

FLAT = bg.Density(lambda x: 1, -np.inf, np.inf)
FLATS = {"a": FLAT, "b": FLAT}
VAGUE = {"mean": FLAT, "std": bg.Density(lambda std: 1 / std, 0, np.inf)}
UNIFORMS = {"p": bg.Beta(1, 1), "q": bg.Beta(1, 1)}
DOSE = np.array([-0.86, -0.30, -0.05, 0.73])  # Racine et al. 1986
BIOASSAY = bg.ModelData([0, 1, 3, 5], lambda a, b: stats.binom(5, expit(a + b * DOSE)))
BOTH_ROUTES = pytest.mark.parametrize("route", [bg.posterior, bg.grid])


def groups(first, second, trials):
    return bg.Likelihood(
        lambda p, q: stats.binom.pmf(first, trials, p) * stats.binom.pmf(second, trials, q)
    )


def test_the_penguins():
    data = bg.NormalData([186, 195, 193, 181, 182, 185, 195, 184])
    joint = bg.posterior(VAGUE, data)
    mean, std = joint.marginal("mean"), joint.marginal("std")
    assert mean.prob(above=188) == approx(0.4300988, abs=1e-6)
    assert tuple(mean.eti(0.89)) == approx((183.869934, 191.380066), abs=2e-5)
    assert tuple(std.eti(0.89)) == approx((4.135439, 10.248616), abs=2e-5)
    for each in (joint, bg.grid(VAGUE, data)):
        assert each.prob(lambda mean: mean > 188) == approx(0.4300988, abs=3e-4)


@BOTH_ROUTES
def test_a_variance_has_only_the_moments_that_exist(route):
    def variance(size):
        data = bg.NormalData([9.1, 10.4, 8.7, 11.2, 9.9, 10.8][:size])
        return route(VAGUE, data).marginal("std").transform(np.square)

    six = variance(6)
    assert (six.mean(), six.std()) == approx((1.582778, 2.238386), abs=2e-5)
    for missing in (variance(5).std, variance(3).mean):
        with pytest.raises(bg.UndefinedError, match="too heavy"):
            missing()


@BOTH_ROUTES
def test_two_identical_groups(route):
    assert route(UNIFORMS, groups(6, 6, 10)).prob(lambda p, q: p > q) == approx(0.5, abs=3e-4)


@BOTH_ROUTES
def test_a_fitted_value(route):
    x = np.linspace(85, 115, 21)
    joint = route(FLATS, bg.ModelData(30 + (x - 100) / 2, lambda a, b: stats.norm(a + b * x, 10)))
    assert joint.prob(lambda a, b: a + 100 * b > 30.01) == approx(0.498172, abs=3e-4)


def test_a_summary_gives_the_t_interval():
    data = bg.NormalData.from_summary(mean=1.013, size=32, sample_std=0.24)
    interval = bg.posterior(VAGUE, data).marginal("mean").eti(0.95)
    assert tuple(interval) == approx((0.926471, 1.099529), abs=2e-6)


def test_the_midges():
    wings = [1.64, 1.70, 1.72, 1.74, 1.82, 1.82, 1.82, 1.90, 2.08]  # Grogan and Wirth 1981
    priors = {"var": stats.invgamma(0.5, scale=0.005), "mu": lambda var: stats.norm(1.9, var**0.5)}
    data = bg.ModelData(wings, lambda mu, var: stats.norm(mu, np.sqrt(var)))
    interval = bg.posterior(priors, data).marginal("mu").eti(0.95)
    assert tuple(interval) == approx((1.726778, 1.901222), abs=2e-6)
    assert bg.evidence(priors, data, log=True) == approx(3.379277, abs=1e-5)


def test_the_bioassay_with_a_bivariate_normal_prior():
    prior = stats.multivariate_normal([0, 10], [[4, 12], [12, 100]])
    joint = bg.posterior({("a", "b"): prior}, BIOASSAY)
    assert [joint.marginal(name).mean() for name in "ab"] == approx([0.96900, 10.59079], abs=2e-5)


def test_the_bioassays_normal_approximation():
    near = bg.normal_approximation(bg.posterior(FLATS, BIOASSAY))
    a, b = near.marginal("a"), near.marginal("b")
    found = [a.mean(), b.mean(), a.std(), b.std(), near.correlation()]
    assert found == approx([0.846580, 7.748817, 1.019085, 4.872768, 0.714087], rel=1e-5)


def test_a_line_through_raw_years():
    years = np.arange(2010.0, 2021)
    y = [28.1, 27.9, 29.4, 29.0, 30.2, 29.6, 31.1, 30.4, 31.5, 32.3, 31.8]
    data = bg.ModelData(y, lambda a, b: stats.norm(a + b * years, 0.5))
    joint = bg.posterior(FLATS, data)
    a, b = joint.marginal("a"), joint.marginal("b")
    assert (b.mean(), b.std()) == approx((0.419091, 0.047673), abs=1e-6)
    assert (a.mean(), a.std()) == approx((-814.350, 96.0615), abs=1e-3)
    draws = joint.sample(20_000, seed=1)
    assert (draws["a"] + 2015 * draws["b"]).std() == approx(0.5 / 11**0.5, rel=0.02)
    with pytest.raises(ValueError, match=r"ridge too thin.*bg\.posterior.*centre"):
        bg.grid(FLATS, data)


@pytest.mark.parametrize(
    "priors",
    [
        UNIFORMS,
        {("p", "q"): stats.dirichlet([1, 1, 1])},
        {"q": lambda p: stats.uniform(0, 1 - p), "p": bg.Beta(1, 2)},
    ],
)
def test_a_ratio_of_two_shares_of_a_vote(priors):
    votes = bg.Likelihood(
        lambda p, q: 727 * np.log(p) + 583 * np.log(q) + 137 * np.log(1 - p - q), log=True
    )
    joint = bg.posterior(priors, votes)
    assert joint.prob(lambda p, q: p / q < 1.118293) == approx(0.025, abs=2e-4)
    assert joint.prob(lambda p, q: p / q > 1.390491) == approx(0.025, abs=2e-4)
    p, q = joint.marginal("p"), joint.marginal("q")
    for apart in (
        lambda: p / q,
        lambda: p.sample(100) / q.sample(100),
        lambda: joint.sample(100)["p"] / joint.sample(100)["q"],
        lambda: bg.posterior({"p": p, "q": q}, votes),
    ):
        with pytest.raises(ValueError, match=r"not independent.*joint\.sample"):
            apart()


def test_a_marginal_as_the_next_prior_is_right_or_warns():
    exact, grid = (r(UNIFORMS, groups(30, 40, 100)).marginal("p") for r in (bg.posterior, bg.grid))
    more = bg.BinomialData(120, 200)
    post, true = bg.posterior(exact, more), stats.beta(151, 151)
    assert (post.mean(), post.std()) == approx((true.mean(), true.std()), abs=2e-6)
    for route in (bg.posterior, bg.grid, bg.evidence):
        with pytest.warns(bg.GridWarning, match="too short") as caught:
            route(grid, more)
        assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="beyond that"):
        bg.posterior(exact, bg.BinomialData(9500, 10_000))


def test_capture_and_recapture():
    def likelihood(n, p):
        first, marked = stats.binom.pmf(23, n, p), stats.binom.pmf(6, 23, p)
        return first * marked * stats.binom.pmf(15 - 6, n - 23, p)

    joint = bg.posterior({"n": stats.geom(0.02), "p": bg.Beta(1, 1)}, bg.Likelihood(likelihood))
    assert joint.marginal("n").mean() == approx(61.2532, abs=1e-4)


@BOTH_ROUTES
@pytest.mark.parametrize("prior", [bg.Uniform(0, 5), bg.Discrete([0.5, 1, 2])])
def test_weibull_data_that_include_a_zero(route, prior):
    data = bg.ModelData([1.2, 0, 0.7, 2.5], lambda k, scale: stats.weibull_min(k, scale=scale))
    with pytest.raises(ValueError, match="observation 0 is infinite"):
        route({"k": prior, "scale": prior}, data)
