"""Where rounding, overflow or a rejected value cuts into a posterior, it is right or refused."""

import numpy as np
import pytest
from scipy import special, stats
from scipy.special import expit

import bayesgrid as bg

PRIOR = bg.Normal(0, 10)
ROUTES = {
    "exact": bg.posterior,
    "default grid": bg.grid,
    "given grid": lambda prior, data: bg.grid(prior, data, bounds=(-5, 40)),
    "discrete": lambda prior, data: bg.posterior(bg.Discrete(np.linspace(-5, 40, 451)), data),
}


def logistic_data(size, outlier):
    rng = np.random.default_rng(0)
    x = 2 * rng.normal(size=size)
    y = rng.random(size) < expit(x)
    x[0], y[0] = outlier, 0
    return x, y


def in_logs(x, y):
    return bg.Likelihood(lambda t: special.log_expit(t * x * (2 * y - 1)).sum(), log=True)


def by_summing(x, y, theta):
    logs = special.log_expit(np.outer(theta, x * (2 * y - 1))).sum(axis=1) - theta**2 / 200
    weights = special.softmax(logs)
    return weights @ theta, np.sqrt(weights @ (theta - weights @ theta) ** 2)


@pytest.mark.parametrize("route", ROUTES)
def test_a_probability_rounded_to_one_is_refused(route):
    x, y = logistic_data(2000, 99)
    with pytest.raises(ValueError, match=r"too near 1.*Likelihood\(function, log=True\)"):
        ROUTES[route](PRIOR, bg.ModelData(y, lambda t: stats.bernoulli(expit(t * x))))


@pytest.mark.parametrize("log", [True, False])
def test_the_same_rounding_inside_a_likelihood_is_refused(log):
    x, y = logistic_data(500, 70)
    total = (lambda p: np.log(p).sum()) if log else np.prod
    data = bg.Likelihood(lambda t: total(np.where(y, expit(t * x), 1 - expit(t * x))), log=log)
    with pytest.raises(ValueError, match="log=True"):
        bg.posterior(PRIOR, data)


@pytest.mark.parametrize("prior", [PRIOR, bg.Discrete(np.linspace(0.5, 1.5, 101))])
@pytest.mark.parametrize("outlier", [26, 33, 40])
def test_rounding_is_refused_when_much_data_curve_the_likelihood(prior, outlier):
    x, y = logistic_data(20_000, outlier)
    with pytest.raises(ValueError, match=r"too near 1.*log=True"):
        bg.posterior(prior, bg.ModelData(y, lambda t: stats.bernoulli(expit(t * x))))


@pytest.mark.parametrize("outlier", [30, 32, 35, 40, 60])
@pytest.mark.parametrize("std", [0.02, 0.005, 0.001])
def test_steps_from_rounding_in_a_narrow_likelihood_are_refused(outlier, std):
    def log_likelihood(t):
        return np.log(1 - expit(outlier * t)) - ((t - 1) / std) ** 2 / 2

    with pytest.raises(ValueError, match=r"too near 1.*log=True"):
        bg.posterior(PRIOR, bg.Likelihood(log_likelihood, log=True))


def test_true_steps_are_not_taken_for_rounding():
    data = bg.Likelihood(lambda t: stats.norm.logpdf(np.round(t, 2), 1, 0.2), log=True)
    theta = np.arange(-100, 301) / 100
    weights = stats.norm.pdf(theta, 1, 0.2)
    post = bg.posterior(bg.Uniform(-5, 5), data)
    assert post.var() == pytest.approx(weights @ (theta - 1) ** 2 / weights.sum() + 0.01**2 / 12)


def test_a_change_point_beside_an_underflow_is_not_taken_for_rounding():
    y, days = np.sin(np.arange(30)), np.arange(30)

    def of_data(t):
        return np.exp(-((y - 0.1 * (days > t[:, None])) ** 2).sum(axis=1) / 2)

    post = bg.posterior(
        PRIOR, bg.Likelihood(lambda t: of_data(np.ravel(t)) * stats.norm.pdf(t, 9, 3))
    )
    edges, smooth = np.r_[-29, days, 59], stats.norm(900 / 109, np.sqrt(900 / 109))
    masses = np.diff(smooth.cdf(edges)) * of_data(edges[1:] - 0.5)
    assert post.cdf(9) == pytest.approx(masses[:10].sum() / masses.sum())


def test_whole_number_arguments_and_large_counts_are_not_taken_for_rounding():
    class Floored(stats.rv_discrete):
        def _pmf(self, k, n, p):
            return stats.binom.pmf(k, np.floor(n), p)

    family = Floored(name="floored")
    post = bg.posterior(bg.Beta(1, 1), bg.ModelData([3, 4], lambda t: family(10, t)))
    assert post.mean() == pytest.approx(8 / 22)
    counts = np.random.default_rng(0).binomial(10**7, 0.3, 5000)
    post = bg.posterior(
        bg.Discrete([0.3, 0.4]), bg.ModelData(counts, lambda t: stats.binom(10**7, t))
    )
    assert post.pmf(0.3) == 1


def test_logs_are_the_way_round():
    x, y = logistic_data(2000, 99)
    post = bg.posterior(PRIOR, in_logs(x, y))
    assert (post.mean(), post.std()) == pytest.approx(by_summing(x, y, np.linspace(0.5, 1.3, 401)))
    assert (post.mean(), post.std()) == pytest.approx((0.883, 0.041), abs=1e-3)


@pytest.mark.parametrize(
    ("size", "outlier"), [(200, 10), (200, 30), (200, 45), (2000, 22), (600, 35)]
)
def test_near_the_rounding_limit_it_is_right_or_refused(size, outlier):
    x, y = logistic_data(size, outlier)
    expected = by_summing(x, y, np.linspace(-0.5, 2.5, 1001))
    try:
        post = bg.posterior(PRIOR, bg.ModelData(y, lambda t: stats.bernoulli(expit(t * x))))
    except ValueError as error:
        assert "log=True" in str(error)
        assert outlier > 10
    else:
        assert (post.mean(), post.std()) == pytest.approx(expected, abs=1e-6 * expected[1])


@pytest.mark.parametrize("route", ROUTES)
def test_overflow_is_refused(route):
    x = np.array([-200.0, -50, -3, 2, 40, 300])
    data = bg.ModelData(x > 0, lambda t: stats.bernoulli(np.exp(t * x) / (1 + np.exp(t * x))))
    with pytest.raises(ValueError, match=r"overflows.*log=True"):
        ROUTES[route](PRIOR, data)
    assert bg.posterior(PRIOR, in_logs(x, x > 0)).mean() == pytest.approx(8.292, abs=1e-3)


def test_overflow_far_from_the_posterior_is_harmless():
    data = bg.ModelData([3, 5], lambda t: stats.poisson(np.exp(t)))
    flat = bg.Density(lambda t: 1, -np.inf, np.inf)
    assert data.bounds == (-np.inf, np.inf)
    assert bg.posterior(flat, data).mean() == pytest.approx(special.digamma(8) - np.log(2))


@pytest.mark.parametrize("size", [660, 3000])
def test_a_product_that_underflows_is_refused(size):
    y = np.linspace(-1, 1, size) * 1.15
    with pytest.raises(ValueError, match="log=True"):
        bg.posterior(PRIOR, bg.Likelihood(lambda t: stats.norm.pdf(y, t).prod()))


def test_true_zeros_are_kept():
    trains = bg.Likelihood(lambda n: np.where(n >= 60, 1 / n, 0))
    sizes = np.arange(60, 1001)
    post = bg.posterior(bg.Discrete(range(1, 1001)), trains)
    assert post.mean() == pytest.approx(sizes.size / (1 / sizes).sum())
    assert bg.posterior(bg.Uniform(1, 1000), trains).mean() == pytest.approx(940 / np.log(50 / 3))
    one_tail = bg.ModelData([1] * 100 + [0], stats.bernoulli)
    assert bg.posterior(bg.Discrete([0, 0.5, 1]), one_tail).pmf(0.5) == 1


def test_a_part_of_a_mixture_is_not_lost_to_rounding():
    x, y = logistic_data(2000, 99)
    prior = bg.Mixture([bg.Uniform(0, 0.2), bg.Uniform(0.7, 1)], [1, 1])
    with pytest.raises(ValueError, match="log=True"):
        bg.posterior(prior, bg.ModelData(y, lambda t: stats.bernoulli(expit(t * x))))


@pytest.mark.parametrize(
    "options", [None, {}, {"points": 1000}, {"bounds": (0, 2000), "points": 1000}]
)
def test_a_model_for_whole_numbers_needs_whole_numbers(options):
    data, prior = bg.ModelData([2, 1, 0], lambda n: stats.binom(n, 1 / 365)), bg.Uniform(0, 2000)
    with pytest.raises(ValueError, match="use a Discrete prior"):
        bg.posterior(prior, data) if options is None else bg.grid(prior, data, **options)
    assert bg.posterior(bg.Discrete(range(2001)), data).mean() == pytest.approx(486.2285, abs=1e-4)
    assert bg.grid(prior, data, points=2001).mean() == pytest.approx(486.2285, abs=1e-4)
