"""A saved function uses quicker copies of SciPy's families. They must give SciPy's numbers."""

import pickle

import numpy as np
import pytest
import scipy
from scipy import stats
from scipy.stats import gamma
from scipy.stats._distr_params import distcont, distdiscrete

import bayesgrid as bg

# These integrate numerically for each density, which takes seconds.
SLOW = {"studentized_range", "levy_stable", "kstwo"}
FAMILIES = {
    name: shapes
    for name, shapes in [*distcont, *distdiscrete]
    if isinstance(name, str) and name not in SLOW
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", FAMILIES)
def test_every_family_gives_scipys_likelihood(name):
    shapes, family = FAMILIES[name], getattr(stats, name)
    values = np.sort(family.rvs(*shapes, size=3, random_state=0))
    if isinstance(family, stats.rv_discrete):
        data = bg.ModelData(values, lambda t: getattr(stats, name)(*shapes, loc=t))
        theta = np.array([-1.0, 0, 1])
        expected = [family.logpmf(values, *shapes, loc=t).sum() for t in theta]
    else:
        data = bg.ModelData(values, lambda t: getattr(stats, name)(*shapes, scale=t))
        theta = np.array([0.5, 1, 1.001, 40])
        expected = [family.logpdf(values, *shapes, scale=t).sum() for t in theta]
    for chosen in (slice(None), slice(1, 2)):
        np.testing.assert_allclose(data.log_likelihood(theta[chosen]), expected[chosen], rtol=1e-9)


@pytest.mark.parametrize(
    "model",
    [
        lambda t: stats.gamma(t, scale=t),
        lambda t: scipy.stats.gamma(a=t, scale=t),
        lambda t: gamma(t, 0, t),
    ],
)
@pytest.mark.parametrize("theta", [[0.5, 3.0], [-1.0, 0.0, 3.0]])
def test_shapes_may_vary_or_be_rejected(model, theta):
    values = np.array([0.4, 2.0, 7.0])
    data = pickle.loads(pickle.dumps(bg.ModelData(values, model)))
    expected = [gamma.logpdf(values, t, scale=t).sum() if t > 0 else -np.inf for t in theta]
    np.testing.assert_allclose(data.log_likelihood(theta), expected, rtol=1e-12)


@pytest.mark.parametrize("values", [[0, 1, 1], [0, 1, 4], [0, 0.5, 1], [-1, 0, 1]])
@pytest.mark.parametrize("theta", [[0, 0.1, 1 / 3], [-0.1, 0.2, 0.9]])
@pytest.mark.parametrize(
    ("name", "fixed"),
    [("bernoulli", ()), ("binom", ([2, 3, 4],)), ("binom", (3,)), ("poisson", ())],
)
def test_counts_with_covariates(name, fixed, theta, values):
    x, family = np.array([1, 2, 3]), getattr(stats, name)
    data = bg.ModelData(values, lambda t: getattr(stats, name)(*fixed, t * x))
    expected = np.fmax([family.logpmf(values, *fixed, t * x).sum() for t in theta], -np.inf)
    np.testing.assert_allclose(data.log_likelihood(theta), expected, rtol=1e-12)


def test_a_value_outside_the_support_has_no_likelihood():
    data = bg.ModelData([1.0, 3.0], lambda t: stats.uniform(0, t))
    np.testing.assert_allclose(data.likelihood([2, 3, 4]), [0, 1 / 9, 1 / 16])


def test_the_rest_of_scipy_stats_works_in_a_saved_function():
    def likelihood(t):
        fitted = stats.fit(stats.norm, [t - 1, t + 1], {"loc": (t, t), "scale": (1, 1)})
        return stats.make_distribution(stats.expon)().pdf(fitted.params.loc) * scipy.special.erf(9)

    assert bg.Likelihood(likelihood, bounds=(0, 5)).likelihood(2.0) == pytest.approx(np.exp(-2))


def test_scipys_own_families_are_left_alone():
    bg.posterior(bg.Normal(0, 1), bg.ModelData([1.0], lambda t: stats.norm(t)))
    assert stats.norm(0).dist is not stats.norm(0).dist
    assert "logpdf" not in vars(stats.norm)
