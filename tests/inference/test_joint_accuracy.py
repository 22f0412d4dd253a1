"""Both routes against closed forms, in standard deviations.

The exact route is held to 1e-4. A default grid is held to 0.01, and its quantiles to 0.05.
"""

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

import bayesgrid as bg

FLAT = bg.Density(lambda x: 1, -np.inf, np.inf)
FLATS = {"a": FLAT, "b": FLAT}
VAGUE = {"mean": FLAT, "std": bg.Density(lambda std: 1 / std, 0, np.inf)}
LEVELS = np.array([0.005, 0.055, 0.25, 0.5, 0.75, 0.945, 0.995])


@pytest.fixture(params=[bg.posterior, bg.grid], ids=["exact", "grid"])
def route(request):
    return request.param


def check(found, mean, std, quantiles):
    moments, ranks = (0.01, 0.05) if found.route == "grid" else (1e-4, 1e-4)
    rounding = 4 * np.spacing(abs(mean))
    assert (found.mean(), found.std()) == approx((mean, std), abs=moments * std + rounding, rel=0)
    assert found.quantile(LEVELS) == approx(quantiles, abs=ranks * std + rounding, rel=0)


def check_against(found, true):
    check(found, true.mean(), true.std(), true.ppf(LEVELS))


def check_normal(joint, values):
    """The mean is Student's t, and the variance is inverse gamma."""
    size, squares = values.size, (values - values[0]).var() * values.size
    error = (squares / (size - 1) / size) ** 0.5
    check_against(joint.marginal("mean"), stats.t(size - 1, values.mean(), error))
    variance = stats.invgamma((size - 1) / 2, scale=squares / 2)
    mean = (squares / 2) ** 0.5 / special.poch(size / 2 - 1, 0.5)
    check(
        joint.marginal("std"), mean, (variance.mean() - mean**2) ** 0.5, variance.ppf(LEVELS) ** 0.5
    )


@pytest.mark.parametrize("seed", range(20))
def test_normal_data_of_any_size_place_and_scale(route, seed):
    rng = np.random.default_rng(seed)
    scale, size = 10 ** rng.uniform(-12, 12), int(4 * 10 ** (4 * rng.random() ** 3))
    values = rng.normal(scale * rng.normal() * 10 ** rng.uniform(0, 9), scale, size)
    check_normal(route(VAGUE, bg.NormalData(values)), values)


def test_a_narrow_posterior_far_from_zero_with_or_without_values_to_guess_from(route):
    values = np.random.default_rng(0).normal(1e9, 1e-3, 10)

    def log_likelihood(mean, std):
        return -10 * np.log(std) - sum((y - mean) ** 2 for y in values) / (2 * std**2)

    for data in (bg.NormalData(values), bg.Likelihood(log_likelihood, log=True)):
        check_normal(route(VAGUE, data), values)


@pytest.mark.parametrize(("values", "missing"), [([1, 3], "mean"), ([1, 2, 4], "std")])
def test_a_moment_that_does_not_exist_is_refused(route, values, missing):
    joint = route(VAGUE, bg.NormalData(values))
    true = stats.t(len(values) - 1, np.mean(values), stats.sem(values))
    assert true.cdf(joint.marginal("mean").quantile(LEVELS)) == approx(LEVELS, rel=0.01)
    for verb in (getattr(joint.marginal("std"), missing), joint.correlation):
        with pytest.raises(bg.UndefinedError, match="too heavy"):
            verb()


@pytest.mark.parametrize("seed", range(10))
def test_a_line_with_normal_priors(route, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(rng.uniform(-12, 12), 1, rng.integers(3, 12)) * 10 ** rng.uniform(-3, 3)
    widths = 10 ** rng.uniform(0, 4, 2)
    y = rng.normal(rng.normal(0, widths[0]) + rng.normal(0, widths[1]) * x, 2)
    design = np.column_stack([np.ones_like(x), x])
    covariance = np.linalg.inv(design.T @ design / 4 + np.diag(widths**-2))
    means, stds = covariance @ design.T @ y / 4, np.diag(covariance) ** 0.5
    priors = {"a": bg.Normal(0, widths[0]), "b": bg.Normal(0, widths[1])}
    joint = route(priors, bg.ModelData(y, lambda a, b: stats.norm(a + b * x, 2)))
    for name, mean, std in zip("ab", means, stds, strict=True):
        check_against(joint.marginal(name), stats.norm(mean, std))
        assert joint.mode()[name] == approx(mean, abs=1e-3 * std, rel=0)
    assert joint.correlation() == approx(covariance[0, 1] / stds.prod(), abs=0.005)


@pytest.mark.parametrize("seed", range(15))
def test_a_probability_and_a_rate_that_may_pile_up_at_an_edge(route, seed):
    rng = np.random.default_rng(seed)
    a, b, shape = rng.choice([0.5, 1, 3], 3)
    wins, losses, count = rng.choice([0, 0, 2, 50, 10**6], 3)

    def log_likelihood(p, rate):
        binomial = special.xlogy(wins, p) + special.xlog1py(losses, -p)
        return binomial + special.xlogy(count, rate) - 3 * rate

    priors = {"p": bg.Beta(a, b), "rate": stats.gamma(shape)}
    joint = route(priors, bg.Likelihood(log_likelihood, log=True))
    check_against(joint.marginal("p"), stats.beta(a + wins, b + losses))
    check_against(joint.marginal("rate"), stats.gamma(shape + count, scale=1 / 4))


@pytest.mark.parametrize("seed", range(8))
def test_two_peaks_at_any_distance(route, seed):
    rng = np.random.default_rng(seed)
    (x, y), share = rng.normal(0, 10 ** rng.uniform(0, 4), (2, 2)), rng.uniform(0.1, 0.9)

    def log_likelihood(a, b):
        first, second = (-((a - x[k]) ** 2 + (b - y[k]) ** 2) / 2 for k in (0, 1))
        return np.logaddexp(first + np.log(share), second + np.log(1 - share))

    found = route(FLATS, bg.Likelihood(log_likelihood, log=True)).marginal("a")
    true = stats.Mixture([stats.Normal(mu=at) for at in x], weights=[share, 1 - share])
    check(found, float(true.mean()), float(true.standard_deviation()), true.icdf(LEVELS))


def test_hard_edges_from_the_model(route):
    values = np.random.default_rng(0).uniform(3, 7, 10)
    joint = route(FLATS, bg.ModelData(values, lambda a, b: stats.uniform(a, b - a)))
    check_against(joint.marginal("b"), stats.lomax(8, values.max(), np.ptp(values)))


def test_a_slanting_edge(route):
    flat = {"a": bg.Beta(1, 1), "b": bg.Beta(1, 1)}
    joint = route(flat, bg.Likelihood(lambda a, b: a**2 * b * (a + b < 1)))
    check_against(joint.marginal("a"), stats.beta(3, 3))  # Dirichlet(3, 2, 1)
    check_against(joint.given(a=0.6), stats.beta(2, 1, scale=0.4))


def test_a_discrete_prior_whose_values_have_peaks_far_apart(route):
    data = bg.Likelihood(lambda k, b: -((b * k - 1e4) ** 2) / 2, log=True)
    joint = route({"k": bg.Discrete([1, 2, 3]), "b": FLAT}, data)
    assert joint.marginal("k").mass == approx(
        np.array([6, 3, 2]) / 11, abs=0.002 if joint.route == "grid" else 1e-5
    )


@pytest.mark.parametrize("caught", [20, 1500])
def test_a_poisson_prior_is_listed_as_far_as_the_data_need(route, caught):
    priors = {"n": stats.poisson(100), "p": bg.Beta(2, 2)}
    joint = route(priors, bg.ModelData([caught], lambda n, p: stats.binom(n, p)))
    n = np.arange(caught, 3000)
    mass = special.softmax(stats.poisson.logpmf(n, 100) + stats.betabinom.logpmf(caught, n, 2, 2))
    assert joint.marginal("n").pmf(n) == approx(mass, abs=1e-5)
