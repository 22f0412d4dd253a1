"""The exact route's verbs on hard shapes; dependent priors, evidence and normal approximations."""

import pickle

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, special, stats

import bayesgrid as bg

FLAT = bg.Density(lambda x: 1, -np.inf, np.inf)
FLATS = {"a": FLAT, "b": FLAT}
PROPER = {"mean": bg.Normal(10, 5), "std": bg.Uniform(0, 5)}
VALUES = np.array([9.1, 10.4, 8.7, 11.2, 9.9, 10.8, 9.5, 10.1])
DATA = bg.NormalData(VALUES)
NO_DATA = bg.Likelihood(lambda a, b: 1 + 0 * a)


def from_logs(function):
    return bg.posterior(FLATS, bg.Likelihood(function, log=True))


@pytest.mark.parametrize("seed", range(4))
def test_an_event_with_its_edge_anywhere(seed):
    rng = np.random.default_rng(seed)
    rho, angle, edge = np.tanh(rng.normal(0, 1.5)), rng.uniform(0, np.pi), rng.normal()
    covariance, way = np.array([[1, rho], [rho, 1]]), np.array([np.cos(angle), np.sin(angle)])
    priors = {("a", "b"): stats.multivariate_t([0, 0], covariance, df=6)}
    joint, scale = bg.posterior(priors, NO_DATA), (way @ covariance @ way) ** 0.5
    found = joint.prob(lambda a, b: way[0] * a + way[1] * b > edge * scale)
    assert found == approx(stats.t(6).sf(edge), abs=5e-4)
    assert joint.correlation() == approx(rho, abs=2e-3)


def test_a_bent_ridge():
    joint = from_logs(lambda a, b: -(a**2) / 2 - 50 * (b - a**2) ** 2)
    assert joint.marginal("b").std() == approx(2.01**0.5, abs=1e-4)
    assert joint.prob(lambda a, b: b - a**2 > 0.1) == approx(stats.norm.sf(1), abs=1e-3)


def test_a_funnel():
    joint = from_logs(lambda a, b: -(a**2) / 18 - a / 2 - b**2 / (2 * np.exp(a)))
    assert joint.marginal("b").std() == approx(np.exp(9 / 4), rel=1e-4)
    assert joint.prob(lambda a, b: b > np.exp(a / 2)) == approx(stats.norm.sf(1), abs=1e-3)


def test_two_equal_peaks_on_one_line():
    joint = from_logs(lambda a, b: -(a**2) / 2 + np.logaddexp(-((b - 9) ** 2), -((b + 9) ** 2)))
    assert joint.prob(lambda b: abs(b) < 5) == approx(0, abs=1e-4)
    assert len(joint.given(a=1).hpdi(0.9).pieces) == 2
    with pytest.raises(bg.UndefinedError, match="equal peaks"):
        joint.mode()


def test_a_flat_top_has_no_mode():
    with pytest.raises(bg.UndefinedError, match="flat on top"):
        bg.posterior({"a": bg.Uniform(0, 1), "b": bg.Normal(0, 1)}, NO_DATA).mode()


@pytest.mark.parametrize("order", [1, -1])
def test_a_whole_number_whose_prior_depends_on_a_rate(order):
    priors = dict(
        [("rate", bg.Gamma(20, rate=1)), ("n", lambda rate: stats.poisson(rate))][::order]
    )
    joint = bg.posterior(priors, bg.ModelData([9], lambda rate, n: stats.binom(n, 0.3)))
    rate = stats.gamma(29, scale=1 / 1.3)  # The 9 are Poisson, and so are those not seen.
    assert joint.marginal("rate").std() == approx(rate.std(), rel=1e-5)
    assert joint.given(rate=10).pmf([9, 16]) == approx(stats.poisson(7).pmf([0, 7]))
    assert joint.prob(lambda n: n > 25) == approx(stats.nbinom(29, 0.65).sf(16), abs=1e-4)
    std = (0.7 * rate.mean() + 0.49 * rate.var()) ** 0.5
    assert joint.correlation() == approx(0.7 * rate.std() / std, abs=1e-3)


@pytest.mark.parametrize("normal", [stats.norm, bg.Normal])
def test_a_dependent_prior_predicts_and_lays_a_grid(normal):
    priors = {"mean": lambda std: normal(10, 2 * std), "std": bg.Discrete([1, 2])}
    grid = bg.grid(priors, DATA, bounds={"mean": (6, 14)}, points=81)
    mean, std = grid.values["mean"][:, None], grid.values["std"]
    likelihood = stats.norm.pdf(VALUES[:, None, None], mean, std).prod(axis=0)
    product = stats.norm.pdf(mean, 10, 2 * std) * likelihood
    assert grid.mass == approx(product / product.sum())
    if normal is stats.norm:
        assert bg.predictive(priors, DATA, seed=1).var() == approx(5 * 2.5, rel=0.025)


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ({"a": lambda b: stats.norm(b), "b": lambda a: stats.norm(a)}, "Both priors"),
        ({"a": FLAT, "b": lambda x: stats.norm(x)}, "must take a"),
        ({"a": bg.Normal(0, 1), "b": lambda a: a**2}, "no distribution"),
        ({"a": bg.Normal(0, 1), "b": lambda a: stats.norm(0, a)}, "not valid"),
        ({("a", "b"): stats.multivariate_normal([0, 0, 0])}, "two dimensions"),
        ({("a", "a"): stats.multivariate_normal([0, 0])}, "one prior for each"),
    ],
)
def test_a_poor_dependent_prior_is_named(priors, message):
    with pytest.raises((TypeError, ValueError), match=message):
        bg.posterior(priors, NO_DATA)


def evidence_by_quadrature(prior_of_std):
    def at(std):
        return stats.multivariate_normal([10] * 8, 25 + std**2 * np.eye(8)).pdf(VALUES)

    return integrate.quad(lambda std: at(std) * prior_of_std.pdf(std), 0.1, 5)[0]


@pytest.mark.parametrize(
    ("prior", "normalised"),
    [
        (bg.Density(lambda std: 7 * std, 0, 5), stats.powerlaw(2, scale=5)),
        (bg.Normal(0, 1), stats.halfnorm()),
    ],
)
def test_evidence_normalises_each_prior_within_its_range(prior, normalised):
    priors = {"std": prior, "mean": bg.Normal(10, 5)}
    assert bg.evidence(priors, DATA) == approx(evidence_by_quadrature(normalised), rel=1e-5)


def test_evidence_and_updates_in_steps_or_from_a_summary():
    first, rest = bg.NormalData(VALUES[:3]), VALUES[3:]
    summary = bg.NormalData.from_summary(mean=rest.mean(), size=5, sample_std=rest.std(ddof=1))
    joint = bg.posterior(PROPER, first)
    in_steps = bg.evidence(PROPER, first) * bg.evidence(joint, summary)
    assert in_steps == approx(evidence_by_quadrature(stats.uniform(0, 5)), rel=1e-5)
    both, at_once = bg.posterior(joint, summary), bg.posterior(PROPER, DATA)
    assert both.marginal("std").mean() == approx(at_once.marginal("std").mean(), rel=1e-5)


def test_evidence_of_two_lists():
    lists = {"mean": bg.Discrete([9, 10]), "std": bg.Discrete({1: 1, 2: 3})}
    each = stats.norm.logpdf(VALUES[:, None, None], [[9], [10]], [1, 2]).sum(axis=0)
    assert bg.evidence(lists, DATA, log=True) == approx(special.logsumexp(each, b=[1 / 8, 3 / 8]))
    assert bg.posterior(lists, DATA).route == "exact"


@pytest.mark.parametrize(
    ("priors", "data", "message"),
    [
        (PROPER | {"mean": FLAT}, DATA, "mean has an infinite area"),
        (
            PROPER | {"std": bg.Normal(0, 1)},
            bg.ModelData(VALUES, lambda mean, std: stats.norm(mean, std)),
            "no number at .* std = -",
        ),
    ],
)
def test_evidence_that_is_arbitrary_is_refused(priors, data, message):
    with pytest.raises(ValueError, match=message):
        bg.evidence(priors, data)


@pytest.mark.parametrize("spreads", [{}, {"std": 1, "sample_std": 1}])
def test_a_summary_takes_one_kind_of_spread(spreads):
    with pytest.raises(TypeError, match=r"either std=.*sample_std="):
        bg.NormalData.from_summary(mean=0, size=5, **spreads)


def test_the_normal_approximation_to_a_normal_answers_every_verb():
    true = stats.multivariate_normal([1, 10], [[4, 12], [12, 100]])
    near = bg.normal_approximation(bg.grid({("a", "b"): true}, NO_DATA))
    assert near.mode() == approx({"a": 1, "b": 10}, abs=1e-4)
    assert (near.given(a=3).mean(), near.given(a=3).std()) == approx((16, 8), rel=1e-4)
    assert near.prob(lambda a, b: (a < 0) & (b < 5)) == approx(true.cdf([0, 5]), abs=3e-4)
    draws = near.sample(20_000, seed=1)
    assert (draws["b"] - 3 * draws["a"]).std() == approx(8, rel=0.02)
    updated = bg.posterior(near, bg.ModelData([3], lambda a, b: stats.norm(a, 2)))
    assert updated.marginal("b").mean() == approx(13, abs=1e-3)


@pytest.mark.parametrize(
    ("second", "message"),
    [(stats.expon(), "edge"), (stats.laplace(), "kink"), (bg.Discrete([1, 2]), "no density")],
)
def test_a_peak_with_no_curvature_has_no_normal_approximation(second, message):
    with pytest.raises(bg.UndefinedError, match=message):
        bg.normal_approximation(bg.posterior({"a": bg.Normal(0, 1), "b": second}, NO_DATA))


def test_it_has_no_table_and_survives_pickling():
    joint = bg.posterior(PROPER, DATA)
    for call in (joint.table, lambda: joint.mass):
        with pytest.raises((AttributeError, TypeError), match=r"bg\.grid"):
            call()
    draws = joint.sample(10, seed=1)
    copy = pickle.loads(pickle.dumps(joint))
    assert copy.given(std=1).mean() == joint.given(std=1).mean()
    assert np.array_equal(copy.sample(10, seed=1)["std"], draws["std"])
