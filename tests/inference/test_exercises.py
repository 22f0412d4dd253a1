"""Textbook exercises on the models, the evidence and the normal approximation."""

import math

import numpy as np
import pytest
from scipy import special, stats

import bayesgrid as bg

BOWLS = bg.Discrete({"bowl 1": 1, "bowl 2": 1})
PRIORS = {"mean": bg.Uniform(0, 3), "std": bg.Uniform(1, 2)}
VANILLA = bg.Likelihood({"bowl 2": 0.5, "bowl 1": 0.75})


@pytest.mark.parametrize("data", [bg.PoissonData([3], exposure=[2.0]), bg.PoissonData(3, 2)])
def test_deaths_with_an_exposure(data):
    post = bg.posterior(bg.Gamma(3, rate=5), data)
    assert post == bg.Gamma(6, rate=7)
    assert post.prob(above=1) == pytest.approx(0.3007083)


def test_likelihoods_keep_their_constants():
    y, t = np.array([3, 0, 7]), np.array([2, 0.5, 4])
    pairs = [
        (bg.PoissonData(y, exposure=t), stats.poisson.pmf(y, 1.3 * t).prod()),
        (bg.ExponentialData(t), stats.expon.pdf(t, scale=1 / 1.3).prod()),
        (bg.ExponentialData([0, 0]), 1.3**2),
        (bg.NormalData.from_summary(mean=2, size=4, std=3), stats.norm.pdf(2, 1.3, 1.5)),
    ]
    for data, expected in pairs:
        assert data.likelihood(1.3) == pytest.approx(expected, rel=1e-12)


def test_waiting_times():
    waits = bg.ExponentialData([0.5, 1.2, 0.9])
    post = bg.posterior(bg.Gamma(2, rate=1), waits)
    assert (post.shape, post.rate) == pytest.approx((5, 3.6))
    assert bg.posterior(stats.gengamma(2, 1), waits).mean() == pytest.approx(5 / 3.6)


def test_a_mean_with_its_standard_error():
    post = bg.posterior(
        bg.Normal(18, 1.56), bg.NormalData.from_summary(mean=17.2, size=1, std=0.89)
    )
    assert (post.mean(), post.std()) == pytest.approx((17.396447, 0.773041))


def test_fewer_than_three_of_ten():
    heard = bg.Likelihood(lambda theta: stats.binom.cdf(2, 10, theta))
    assert bg.posterior(bg.Beta(4, 4), heard).mean() == pytest.approx(0.3046875)
    assert bg.grid(bg.Beta(4, 4), heard).mean() == pytest.approx(0.3046875)
    assert bg.evidence(bg.Beta(4, 4), heard) == pytest.approx(0.1447964)


def test_two_bowls():
    post = bg.posterior(BOWLS, VANILLA)
    assert (post.pmf("bowl 1"), post.mode()) == (pytest.approx(0.6), "bowl 1")
    assert post.table().iloc[1].tolist() == ["bowl 2", *map(pytest.approx, (0.5, 0.5, 0.25, 0.4))]
    assert bg.posterior(post, VANILLA).pmf("bowl 1") == pytest.approx(9 / 13)
    assert bg.evidence(BOWLS, VANILLA) == pytest.approx(0.625)
    with pytest.raises(bg.UndefinedError):
        post.mean()


def test_a_function_may_take_the_names():
    share = {"bowl 1": 0.75, "bowl 2": 0.5}
    for data in (
        bg.Likelihood(lambda bowl: share[bowl]),
        bg.ModelData([1], lambda bowl: stats.bernoulli(share[bowl])),
    ):
        assert bg.posterior(BOWLS, data).pmf("bowl 1") == pytest.approx(0.6)


def test_a_dict_of_likelihoods_for_numbers():
    post = bg.posterior(bg.Discrete([0.1 + 0.2, 0.6]), bg.Likelihood({0.6: 0, 0.3: -1}, log=True))
    assert post.pmf(0.6) == pytest.approx(special.expit(1))


def test_the_evidence_for_two_priors():
    data = bg.BinomialData(12, 20)
    first, second = (bg.evidence(bg.Beta(*shapes), data) for shapes in [(3.06, 2.56), (2.07, 7.32)])
    assert (first, second) == pytest.approx((0.0800155, 0.0118055), abs=1e-7)
    assert first / second == pytest.approx(6.777823)


def test_the_evidence_by_every_route():
    old, new, flat = bg.BinomialData(14, 17), bg.BinomialData(3, 5), bg.Uniform(-1, 2)
    post = bg.posterior(flat, old)
    routes = [
        (post, 1e-10),
        (bg.posterior(bg.Density(lambda x: 1, 0, 1), old), 1e-9),
        (bg.Mixture([post, post], [1, 2]), 1e-10),
        (bg.grid(flat, old), 1e-6),
        (post.sample(100_000, seed=0), 0.01),
    ]
    for prior, within in routes:
        assert bg.evidence(prior, new) == pytest.approx(
            stats.betabinom.pmf(3, 5, 15, 4), rel=within
        )
    assert bg.evidence(flat, old) == pytest.approx(1 / 18)
    assert bg.evidence(bg.Discrete([0, 1]), old) == 0


def test_evidence_too_small_for_a_float():
    y = np.linspace(-2, 2, 1000)
    expected = stats.multivariate_normal.logpdf(y, np.ones(1000), np.eye(1000) + 9)
    for data in (bg.NormalData(y, std=1), bg.ModelData(y, lambda t: stats.norm(t))):
        assert bg.evidence(bg.Normal(1, 3), data, log=True) == pytest.approx(expected, abs=1e-7)
        with pytest.raises(ValueError, match="log=True"):
            bg.evidence(bg.Normal(1, 3), data)


@pytest.mark.parametrize(("y", "n"), [(6, 9), (1, 50), (3 * 10**7, 10**8)])
def test_the_normal_approximation(y, n):
    data, error = bg.BinomialData(y, n), math.sqrt(y * (n - y) / n**3)
    post = bg.posterior(bg.Density(lambda x: 1, 0, 1), data)
    for found in (
        bg.posterior(bg.Beta(1, 1), data),
        post,
        bg.grid(post.prior, data),
        post.sample(5),
    ):
        normal = bg.normal_approximation(found)
        assert (normal.mean(), normal.std()) == pytest.approx((y / n, error), abs=1e-5 * error)


def test_a_kink_near_the_mode_does_not_spoil_the_curvature():
    post = bg.posterior(bg.Triangle(0, 1, mode=0.77), bg.BinomialData(14, 17))
    assert bg.normal_approximation(post).mean() == pytest.approx(7 / 9)
    assert bg.normal_approximation(post).std() == pytest.approx(math.sqrt(14 * 4 / 18**3))


@pytest.mark.parametrize(
    ("distribution", "cause"),
    [
        (bg.Beta(4, 1), "edge"),
        (bg.Triangle(0, 1, mode=0.4), "kink"),
        (bg.posterior(bg.Triangle(0, 1, mode=0.8), bg.BinomialData(14, 17)), "kink"),
        (stats.gennorm(4), "flat"),
        (bg.Draws([1, 2, 4]), "no density"),
    ],
)
def test_no_curvature_no_approximation(distribution, cause):
    with pytest.raises(bg.UndefinedError, match=cause):
        bg.normal_approximation(distribution)


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (lambda: bg.PoissonData([1, 2], exposure=[1]), "2 counts but 1 exposures"),
        (lambda: bg.PoissonData([1], exposure=0), "greater than 0"),
        (lambda: bg.ExponentialData([1, -2]), "position 1"),
        (lambda: bg.Likelihood([0.75, 0.5]), "a dict with a number for each"),
        (lambda: bg.posterior(BOWLS, bg.Likelihood({"bowl 1": 1})), "no entry.*bowl 2"),
        (lambda: bg.posterior(BOWLS, bg.BinomialData(1, 2)), "hypotheses are names"),
        (lambda: bg.posterior(bg.Beta(1, 1), VANILLA), "goes with a Discrete prior"),
        (lambda: bg.posterior(bg.Beta(1, 1), bg.Likelihood(lambda t: -t)), "add log=True"),
        (lambda: bg.posterior(bg.Normal(0, 1), bg.Likelihood(lambda t: t)), "give bounds="),
        (lambda: bg.posterior(bg.Beta(1, 1), bg.Likelihood(lambda t: t * np.ones(3))), "multiply"),
        (lambda: bg.posterior(bg.Normal(0, 1), bg.NormalData([1, 2])), "a prior for each"),
        (lambda: bg.evidence(bg.Density(lambda t: 1, 0, np.inf), bg.PoissonData(1)), "proper"),
        (lambda: bg.hypothesis_test(BOWLS, null_equals="bowl 1"), "need no test"),
        (
            lambda: bg.normal_approximation(bg.grid(PRIORS, bg.NormalData([1, 2]))),
            "std = 1, is at an edge",
        ),
        (lambda: bg.predictive(BOWLS, trials=3), "needs a value"),
    ],
)
def test_a_request_with_no_answer_says_why(request_, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        request_()


def test_a_function_of_whole_numbers_gets_them_as_integers():
    tosses = bg.Likelihood(lambda n: math.comb(n, 3) / 2**n)
    n = np.arange(30)
    expected = np.average(n, weights=stats.binom.pmf(3, n, 0.5))
    assert bg.posterior(bg.Discrete(n), tosses).mean() == pytest.approx(expected)
    for shares in ([0.75, 0.5], np.array([0.75, 0.5])):
        data = bg.ModelData([1], lambda bowl, shares=shares: stats.bernoulli(shares[bowl]))
        assert bg.posterior(bg.Discrete([0, 1]), data).pmf(0) == pytest.approx(0.6)
    with pytest.raises(ValueError, match="Discrete prior"):
        bg.posterior(bg.Uniform(0, 30), tosses)
