"""Predictions against SciPy's compound distributions."""

import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg

DATA, COUNTS = bg.BinomialData(14, 17), bg.PoissonData([3])


@pytest.mark.parametrize("trials", [0, 1, 10, 5000])
@pytest.mark.parametrize(("a", "b"), [(15, 4), (0.5, 0.5), (1, 1), (3000, 7000)])
def test_beta_binomial(a, b, trials):
    expected = stats.betabinom.pmf(np.arange(trials + 1), trials, a, b)
    for belief in (bg.Beta(a, b), bg.Density(bg.Beta(a, b).pdf, 0, 1)):
        found = bg.predictive(belief, DATA, trials=trials)
        np.testing.assert_allclose(found.mass, expected, rtol=1e-6, atol=1e-15)


@pytest.mark.parametrize("periods", [0.5, 1, 200])
def test_negative_binomial(periods):
    true = stats.nbinom(62, 6 / (6 + periods))
    for belief in (bg.Gamma(62, rate=6), stats.gengamma(62, 1, scale=1 / 6)):
        found = bg.predictive(belief, COUNTS, periods=periods)
        np.testing.assert_allclose(found.mass, true.pmf(found.values), rtol=1e-6, atol=1e-13)


def test_mixtures_grids_and_draws():
    k = np.arange(11)
    mixture = bg.Mixture([bg.Beta(2, 9), bg.Beta(30, 1)], [0.3, 0.7])
    grid = bg.grid(bg.Beta(1, 1), bg.BinomialData(3, 3))
    cases = [
        (mixture, 0.3 * stats.betabinom.pmf(k, 10, 2, 9) + 0.7 * stats.betabinom.pmf(k, 10, 30, 1)),
        (grid, stats.binom.pmf(k[:, None], 10, grid.values) @ grid.mass),
        (
            bg.Draws([0, 0.2, 0.2, 1]),
            stats.binom.pmf(k[:, None], 10, [0, 0.2, 0.2, 1]).mean(axis=1),
        ),
    ]
    for belief, expected in cases:
        np.testing.assert_allclose(bg.predictive(belief, DATA, trials=10).mass, expected, rtol=1e-8)


def test_measurements():
    assert bg.predictive(bg.Normal(1, 3), bg.NormalData([0], std=4)) == bg.Normal(1, 5)
    models = [
        bg.NormalData([0], std=2),
        bg.ModelData([0], lambda theta: stats.norm(theta, 2)),
        bg.ModelData([0], lambda theta: bg.Normal(theta, 2)),
    ]
    for data in models:
        future = bg.predictive(bg.Uniform(0, 6), data, seed=0)
        within = 12 / len(future) ** 0.5
        assert (future.mean(), future.std()) == pytest.approx((3, 7**0.5), abs=within)


def test_refusals():
    with pytest.raises(TypeError, match="trials= applies to BinomialData"):
        bg.predictive(bg.Gamma(2, rate=1), COUNTS, trials=3)
    with pytest.raises(ValueError, match="limit is 1,000,000"):
        bg.predictive(bg.Beta(1, 1), DATA, trials=10**9)
    with pytest.raises(ValueError, match="no mass"):
        bg.predictive(bg.Uniform(2, 3), DATA)


def test_one_seed_predicts_two_groups_independently():
    groups = [bg.NormalData(values, std=1) for values in ([6, 7], [5, 6])]
    a, b = (bg.predictive(bg.posterior(bg.Uniform(0, 20), d), d, seed=1) for d in groups)
    assert (a - b).prob(above=0) == pytest.approx(stats.norm.cdf(3**-0.5), abs=0.01)


def test_draws_on_the_wrong_scale_are_refused():
    with pytest.raises(ValueError, match=r"draws run from 0\.5 to 80"):
        bg.predictive(bg.Draws([0.5, 60, 80]), DATA)


def test_before_there_are_data():
    assert bg.predictive(bg.Beta(2, 5), trials=17).mass == pytest.approx(
        stats.betabinom.pmf(range(18), 17, 2, 5)
    )
    counts = bg.predictive(bg.Gamma(3, rate=5), exposure=2)
    assert counts.pmf([0, 4]) == pytest.approx(stats.nbinom.pmf([0, 4], 3, 5 / 7))
    with pytest.raises(TypeError, match="Say what to predict"):
        bg.predictive(bg.Beta(2, 5))


def test_a_posterior_predicts_with_its_own_model():
    post = bg.posterior(bg.Beta(1, 1), DATA)
    for belief in (post, bg.grid(bg.Beta(1, 1), DATA), post.sample(20_000, seed=0)):
        assert bg.predictive(belief).mean() == pytest.approx(17 * 15 / 19, abs=0.05)
    with pytest.raises(TypeError, match="exposure= applies to PoissonData"):
        bg.predictive(post, exposure=2)


def test_the_next_waiting_time():
    waits = bg.ExponentialData([0.5, 1.2, 0.9])
    assert bg.predictive(bg.posterior(bg.Gamma(2, rate=1), waits)).sf(2) == pytest.approx(
        (3.6 / 5.6) ** 5
    )
    simulated = bg.predictive(bg.grid(bg.Gamma(2, rate=1), waits), seed=0)
    assert simulated.sf(2) == pytest.approx((3.6 / 5.6) ** 5, abs=0.005)


def test_a_prediction_from_draws_carries_their_error():
    draws = bg.Draws(np.random.default_rng(0).normal(size=1000))
    future = bg.predictive(draws, bg.NormalData([], std=1), seed=0)
    assert future.standard_errors(0.9)["mean"] == pytest.approx(0.032, rel=0.2)


def test_waiting_times_predict_a_count():
    waits = bg.ExponentialData([0.5, 1.2, 0.9])
    for route in (bg.posterior, bg.grid):
        post = route(bg.Gamma(2, rate=1), waits)
        assert bg.predictive(post, exposure=1).pmf(0) == pytest.approx(0.2935779, abs=1e-6)
    counts = bg.predictive(post, exposure=2).pmf([1, 5])
    assert counts == pytest.approx(stats.nbinom.pmf([1, 5], 5, 3.6 / 5.6))


def test_after_several_models_the_keyword_picks_among_them():
    post = bg.posterior(bg.posterior(bg.Beta(1, 1), DATA), bg.Likelihood(lambda t: t))
    assert bg.predictive(post, trials=10).mean() == pytest.approx(10 * 16 / 20)


def test_two_priors_are_matched_by_name():
    priors = {"std": bg.Uniform(1, 1.001), "mean": bg.Normal(50, 0.001)}
    future = bg.predictive(priors, bg.NormalData([]), seed=0)
    assert (future.mean(), future.std()) == pytest.approx((50, 1), abs=0.02)
