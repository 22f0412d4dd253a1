"""Models that users write themselves."""

import numpy as np
import pytest
from scipy import integrate, special, stats

import bayesgrid as bg


def by_summing(theta, log_product):
    """The mean and standard deviation from a plain sum over many points."""
    weights = special.softmax(log_product)
    mean = weights @ theta
    return mean, np.sqrt(weights @ (theta - mean) ** 2)


def test_each_observation_keeps_its_own_covariate():
    x, y = np.array([1.0, 2, 3, 4]), np.array([-2.1, -3.9, -6.2, -3.9])
    data = bg.ModelData(y, lambda slope: stats.norm(slope * x, 1))
    assert bg.posterior(bg.Normal(0, 10), data).mean() == pytest.approx(x @ y / (x @ x + 0.01))
    with pytest.raises(ValueError, match="one new observation"):
        bg.predictive(bg.Normal(0, 1), data)
    with pytest.raises(ValueError, match="describes 4 observations, but there are 3"):
        bg.posterior(bg.Normal(0, 10), bg.ModelData(y[:3], data.model))


def test_rounding_noise_far_out_is_no_peak():
    y = np.array([0, 15, 4, 7, 2, 0, 1, 12])
    data = bg.ModelData(y, lambda k: stats.nbinom(k, k / (k + 5)))
    post = bg.posterior(stats.halfcauchy(scale=5), data)
    assert post.median() == pytest.approx(1.005376, abs=1e-6)  # From mpmath.
    assert np.isnan(post.summary(0.9).mean)  # The likelihood levels off under a Cauchy tail.


def test_overflow_in_a_logistic_is_not_a_likelihood_of_zero():
    data = bg.ModelData([1, 1, 1], lambda t: stats.bernoulli(np.exp(t) / (1 + np.exp(t))))
    theta = np.linspace(-100, 9000, 200_001)
    expected = by_summing(theta, 3 * special.log_expit(theta) - (theta / 1000) ** 2 / 2)
    post = bg.posterior(bg.Normal(0, 1000), data)
    assert (post.mean(), post.std()) == pytest.approx(expected)


def test_every_peak_of_a_periodic_model_is_found():
    y, theta = np.array([0.5, 0.6, 0.4]), np.linspace(0, 50, 200_001)
    expected = by_summing(theta, stats.norm.logpdf(y[:, None], np.sin(theta), 0.1).sum(axis=0))
    post = bg.posterior(bg.Uniform(0, 50), bg.ModelData(y, lambda t: stats.norm(np.sin(t), 0.1)))
    assert (post.mean(), post.std()) == pytest.approx(expected)


def test_the_parameters_range_is_what_the_model_accepts():
    data = bg.ModelData([1.2, 0.4, 2.2], lambda scale: stats.expon(scale=scale))
    assert data.bounds == (0, np.inf)
    assert bg.ModelData([1, 3], stats.geom).bounds == (0, 1)
    assert bg.ModelData([1, 3], lambda x: stats.norm(x)).bounds == (-np.inf, np.inf)
    wide, half = (
        bg.hypothesis_test(bg.posterior(prior, data), null_at_most=1, prior=prior).bayes_factor
        for prior in (bg.Normal(0, 2), stats.halfnorm(scale=2))
    )
    assert wide == pytest.approx(half)
    future = bg.predictive(bg.Normal(0, 2), data, seed=0)
    assert future.mean() == pytest.approx(stats.halfnorm.mean(scale=2), rel=0.04)


def test_a_grid_of_whole_numbers_for_a_model_that_takes_no_others():
    data, sizes = bg.ModelData([60], lambda n: stats.randint(1, n + 1)), np.arange(60, 1001)
    grid = bg.grid(bg.Uniform(1, 1000), data, points=1000, bounds=(1, 1000))
    assert grid.mean() == pytest.approx(sizes.size / (1 / sizes).sum())


def test_a_scipy_prior_on_whole_numbers_reaches_as_far_as_the_data_need():
    theta = np.arange(1000)
    expected = by_summing(theta, stats.poisson.logpmf(theta, 3) + stats.norm.logpdf(400, theta))
    post = bg.posterior(stats.poisson(3), bg.NormalData([400], std=1))
    assert (post.mean(), post.std()) == pytest.approx(expected)


@pytest.mark.parametrize(
    "model",
    [
        lambda bowl: stats.bernoulli({0: 0.75, 1: 0.5}[bowl]),
        lambda bowl: stats.bernoulli([0.75, 0.5][int(bowl)]),
    ],
)
def test_a_model_may_look_its_parameter_up(model):
    post = bg.posterior(bg.Discrete({0: 1, 1: 1}), bg.ModelData([1], model))
    assert post.mass == pytest.approx([0.6, 0.4])


def test_a_model_that_always_fails_shows_its_error():
    with pytest.raises(KeyError, match="dose"):
        bg.posterior(bg.Normal(0, 1), bg.ModelData([1], lambda t: stats.norm(t * {}["dose"])))


def test_a_model_that_would_mix_up_a_column_is_called_one_value_at_a_time():
    x = np.array([1.0, 2, 3])
    data = bg.ModelData([-1, 0, 2], lambda b: stats.norm(b * x - np.mean(b * x)))
    expected = [stats.norm.pdf([-1, 0, 2], b * (x - 2)).prod() for b in (1, 5)]
    assert data.likelihood([1, 5]) == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("start", "scale"), [(0, 50), (0, 100), (40, 10), (-1 / 3, 7e-3), (0, 3e6)]
)
def test_the_range_is_found_on_any_scale(start, scale):
    prior = bg.Normal(start + 0.9 * scale, 0.5 * scale)
    post = bg.posterior(prior, bg.ModelData([14], lambda t: stats.binom(17, (t - start) / scale)))
    assert post.support == pytest.approx((start, start + scale), rel=1e-11)
    test = bg.hypothesis_test(post, null_at_most=start + 0.6 * scale)
    assert test.bayes_factor == pytest.approx(28.416706)


def test_a_stated_range_is_used():
    data = bg.ModelData([0.3], lambda t: stats.norm(t), bounds=(0, 2))
    post = bg.posterior(bg.Uniform(-9, 9), data)
    assert post.mean() == pytest.approx(stats.truncnorm.mean(-0.3, 1.7, 0.3))
    assert bg.hypothesis_test(post, null_at_most=0.5).prior_odds == pytest.approx(3)


@pytest.mark.parametrize("family", [stats.expon, stats.norm, stats.gamma, stats.binom])
def test_a_family_does_not_say_which_parameter_is_theta(family):
    with pytest.raises(TypeError, match=f"lambda theta: stats.{family.name}"):
        bg.ModelData([1, 2], family)


X = np.array([1.0, np.nan, 3])


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (lambda t: stats.norm(t * X), "position 1.*covariates missing"),
        (lambda mean, std: stats.norm(mean, std), "two unknown parameters, mean and std"),
        (lambda a, b, c: stats.t(a, b, c), "PyMC or Stan"),
        (lambda t: stats.multivariate_normal([t, t]), "multivariate"),
        (lambda t: stats.norm.pdf(1, t), "bg.Likelihood"),
        (lambda t: stats.poisson(t), "observation 2.5 is zero"),
    ],
)
def test_a_mistake_in_the_model_is_named(model, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        bg.posterior(bg.Normal(0, 1), bg.ModelData([1, 2.5, 3], model))


@pytest.mark.parametrize("size", [100, 1001, 6000])
def test_a_kink_for_each_of_many_observations(size):
    y = np.sort(np.random.default_rng(size).laplace(3, 1, size))
    post = bg.posterior(bg.Uniform(0, 6), bg.ModelData(y, lambda t: stats.laplace(t)))
    # The log likelihood is a straight line between neighbouring observations.
    theta = np.union1d(3 + np.linspace(-3, 3, 400_001) * min(1, 4 / size**0.5), y[abs(y - 3) < 0.3])
    below, sums = y.searchsorted(theta), np.r_[0, y.cumsum()]
    logs = 2 * sums[below] - (2 * below - size) * theta
    height = np.exp(logs - logs.max())
    cdf = integrate.cumulative_trapezoid(height, theta, initial=0)
    mean = np.trapezoid(height * theta, theta) / cdf[-1]
    levels = np.array([1e-4, 0.03, 0.5, 0.9])
    within = {"rel": 0, "abs": 1e-6 * post.std()}
    assert post.mean() == pytest.approx(mean, **within)
    assert post.quantile(levels) == pytest.approx(np.interp(levels, cdf / cdf[-1], theta), **within)


@pytest.mark.parametrize(("size", "span"), [(60, 10), (400, 300), (3000, 60)])
def test_the_one_true_peak_among_many_is_found(size, span):
    rng = np.random.default_rng(size)
    x = rng.uniform(0, span, size)
    y = np.sin(6.4321 * x) + rng.normal(size=size) / 2
    post = bg.posterior(
        bg.Uniform(0, 10), bg.ModelData(y, lambda t: stats.norm(np.sin(t * x), 0.5))
    )
    theta = 6.4321 + np.linspace(-30, 30, 601) / span / size**0.5
    expected = by_summing(theta, -2 * ((y - np.sin(np.outer(theta, x))) ** 2).sum(axis=1))
    assert (post.mean(), post.std()) == pytest.approx(expected, abs=1e-6 * expected[1])


def test_two_equal_peaks_with_much_data():
    y = np.random.default_rng(0).normal(9, 1, 500)
    post = bg.posterior(bg.Uniform(-10, 10), bg.ModelData(y, lambda t: stats.norm(t**2)))
    assert post.prob(above=0) == pytest.approx(0.5, abs=1e-8)


def test_a_narrow_window_of_possible_values_is_found():
    y = np.random.default_rng(0).uniform(1000, 1001, 2000)
    post = bg.posterior(bg.Uniform(0, 5000), bg.ModelData(y, lambda t: stats.uniform(t - 0.5)))
    true = stats.uniform(y.max() - 0.5, 1 - np.ptp(y))
    assert tuple(post.eti(0.9)) == pytest.approx(true.interval(0.9), rel=0, abs=1e-6 * true.std())


@pytest.mark.parametrize("shape", [lambda x: x**2 / np.sum(x**2), lambda x: x / np.max(x)])
def test_a_function_that_looks_at_its_whole_array_is_refused(shape):
    with pytest.raises(ValueError, match="whole array"):
        bg.Density(shape, 0, 1)
    with pytest.raises(ValueError, match="whole array"):
        bg.posterior(bg.Beta(2, 2), bg.Likelihood(shape))
