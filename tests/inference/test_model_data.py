"""Models that users write themselves."""

import numpy as np
import pytest
from scipy import special, stats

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
        bg.ModelData(y[:3], data.model)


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
    assert bg.ModelData([1, 3], stats.norm).bounds == (-np.inf, np.inf)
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
    with pytest.raises(ValueError, match=r"raised KeyError\('dose'\)"):
        bg.posterior(bg.Normal(0, 1), bg.ModelData([1], lambda t: stats.norm(t * {}["dose"])))


def test_a_model_that_would_mix_up_a_column_is_called_one_value_at_a_time():
    x = np.array([1.0, 2, 3])
    data = bg.ModelData([-1, 0, 2], lambda b: stats.norm(b * x - np.mean(b * x)))
    expected = [stats.norm.pdf([-1, 0, 2], b * (x - 2)).prod() for b in (1, 5)]
    assert data.likelihood([1, 5]) == pytest.approx(expected, rel=1e-12, abs=0)
