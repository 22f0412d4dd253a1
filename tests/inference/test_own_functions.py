"""A user's function gives what a plain loop over θ gives, or its own error."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats

import bayesgrid as bg
from bayesgrid.common import progress

X = np.arange(1.0, 6)
Y = np.array([-0.9, -2.1, -3.2, -3.9, -5.1])
TWO = bg.Discrete([0, 1])


def test_covariates_in_one_branch_keep_their_observations():
    data = bg.ModelData(Y, lambda h: stats.norm(-X, 1) if h == 1 else stats.norm(-3, 1))
    assert bg.posterior(TWO, data).pmf(1) == pytest.approx(0.9945137, abs=1e-7)


@pytest.mark.parametrize("digits", [3, -2], ids=["distinct", "ties"])
def test_a_change_point(digits):
    flow = np.random.default_rng(0).normal(np.repeat([1100, 850], [28, 72]), 125).round(digits)
    years, stds = np.arange(1872, 1971), np.array([110, 125, 140])

    def model(year, std=125):
        return stats.norm(np.repeat([1100, 850], [year - 1871, 1971 - year]), std)

    logs = np.array([[model(year, std).logpdf(flow).sum() for std in stds] for year in years])
    post = bg.posterior(bg.Discrete(years), bg.ModelData(flow, model))
    assert post.mass == pytest.approx(special.softmax(logs[:, 1]))
    priors = {"year": bg.Discrete(years), "std": bg.Discrete(stds)}
    joint = bg.grid(priors, bg.ModelData(flow, lambda year, std: model(year, std)))
    assert joint.marginal("year").mass == pytest.approx(special.softmax(logs).sum(axis=1))


def random_model(rng):
    """A model with a random form and family, its data, and whether its covariates are pandas."""
    size = int(rng.choice([1, 2, 5, 9, 12]))
    frame = pd.DataFrame({"x": rng.normal(size=size), "z": rng.normal(size=size)})
    frame.index = rng.permutation(size)
    x, z = frame.x, frame.z.sort_index()
    if rng.random() < 0.5:
        x, z = x.to_numpy(), z.to_numpy()
    means = [
        lambda t: t,
        lambda t: t * x,
        lambda t: x * t + z,  # Two Series are matched by their index.
        lambda t: t * x if t > 0.4 else t,
        lambda t: t if t > -0.2 else x,
        lambda t: np.where(x > t, 1.0, -0.5),
        lambda t: t * x - np.mean(t * x),
        lambda t: t * x - np.max(t * x),
        lambda t: np.cumsum(t * x) / 3,
        lambda t: t * np.sum(x) / size,
        lambda t: math.sin(t) * x,
        lambda t: 0.0 if np.any(t < -0.5) else t,
    ]
    mean = means[rng.integers(len(means))]
    families = [
        (lambda t: stats.norm(mean(t), 1.5), rng.normal(size=size).round(rng.choice([0, 3]))),
        (lambda t: stats.poisson(np.exp(np.sin(mean(t)))), rng.poisson(1, size)),
        (lambda t: stats.bernoulli(special.expit(np.sin(mean(t)))), rng.integers(2, size=size)),
    ]
    return families[rng.integers(3)]


def log_likelihood(model, values, theta):
    source = model(theta)
    return (getattr(source, "logpdf", None) or source.logpmf)(values).sum()


@pytest.mark.parametrize("seed", range(80))
def test_any_small_model_gives_what_a_plain_loop_gives(seed):
    rng = np.random.default_rng(seed)
    model, values = random_model(rng)
    theta = np.sort(rng.uniform(-1, 2, rng.choice([2, 5, 9, 12])))
    logs = np.array([log_likelihood(model, values, t) for t in theta])
    summed = bg.Likelihood(lambda t: log_likelihood(model, values, t), log=True)
    for data in (bg.ModelData(values, model), summed):
        post = bg.posterior(bg.Discrete(theta), data)
        assert post.mass == pytest.approx(special.softmax(logs))
        assert data.log_likelihood(theta) == pytest.approx(logs)
        assert bg.posterior(post, data).mass == pytest.approx(special.softmax(2 * logs))


@pytest.mark.parametrize("seed", range(6))
def test_any_small_model_with_a_density_or_two_parameters(seed):
    model, values = random_model(np.random.default_rng(100 + seed))
    theta = np.linspace(0.5, 1, 9)
    logs = [[log_likelihood(model, values, a - b) for b in (0, 0.3, 1)] for a in theta]
    priors = {"a": bg.Discrete(theta), "b": bg.Discrete([0, 0.3, 1])}
    joint = bg.grid(priors, bg.ModelData(values, lambda b, a: model(a - b)))
    assert joint.marginal("a").mass == pytest.approx(special.softmax(logs).sum(axis=1))
    post = bg.posterior(bg.Uniform(0.5, 1), bg.ModelData(values, model))
    assert np.ptp(post.logpdf(theta[1:-1]) - np.array(logs)[1:-1, 0]) < 1e-8


CALLS = []


def counted(slope, x):
    CALLS.append(slope)  # A module's function is not copied, so it counts the kit's calls.
    return stats.norm(np.where(x > 9, 0, 1 + slope * x) + x, 1)


def test_a_pandas_column_is_not_called_one_value_at_a_time():
    x = pd.Series(X)
    CALLS.clear()
    data = bg.ModelData(Y, lambda slope: counted(slope, x))
    grid = bg.grid(bg.Normal(0, 10), data, points=2001)
    assert grid.mean() == pytest.approx(X @ (Y - 1 - X) / (X @ X + 0.01))
    assert len(CALLS) < 100


@pytest.mark.parametrize("size", range(7, 12))
def test_a_sum_over_as_many_values_as_there_are_points(size):
    y, theta = np.sin(np.arange(size)), np.linspace(0.5, 2, 9)

    def function(std):
        return stats.norm.logpdf(y, 0, std).sum() - np.log(std)

    post = bg.posterior(bg.Discrete(theta), bg.Likelihood(function, log=True))
    assert post.mass == pytest.approx(special.softmax([function(t) for t in theta]))
    both = bg.Likelihood(lambda mu, sd: stats.norm.logpdf(y, mu, sd).sum() - np.log(sd), log=True)
    joint = bg.grid({"mu": bg.Discrete([0]), "sd": bg.Discrete(theta)}, both)
    assert joint.marginal("sd").mass == pytest.approx(post.mass)


def test_scipy_is_called_as_the_user_wrote_it():
    data = bg.Likelihood(lambda p: stats.binom.logpmf(k=7, n=10, p=p), log=True)
    assert bg.posterior(bg.Beta(1, 1), data).mean() == pytest.approx(2 / 3)


FRAME = pd.DataFrame({"x": X})
GAP = np.where(X == 3, np.nan, X)
MISTAKES = {
    "column": (lambda t: stats.norm(t * FRAME["X"]), KeyError, "X"),
    "length": (lambda t: stats.norm(t * X[:4]), ValueError, "describes 4 observations"),
    "two lengths": (lambda t: stats.norm(t * X + X[:4]), ValueError, "broadcast"),
    "missing": (lambda t: stats.norm(t * GAP), ValueError, "position 2.*missing"),
    "shape": (lambda t: stats.norm(t * X[:, None]), ValueError, r"shape \(5, 1\)"),
    "dict": (lambda t: stats.norm({-9: 1}[t]), KeyError, "called with"),
    "division": (lambda t: stats.norm(t, 1 / len([])), ZeroDivisionError, "division"),
}
ROUTES = {
    "discrete": lambda model: bg.posterior(bg.Discrete([-1, 0, 1, 2, 3]), bg.ModelData(Y, model)),
    "exact": lambda model: bg.posterior(bg.Normal(0, 1), bg.ModelData(Y, model)),
    "direct": lambda model: bg.ModelData(Y, model).likelihood(1),
    "two lists": lambda model: of_a_sum(
        bg.posterior, model, bg.Discrete([-1, 1]), bg.Discrete([0, 0.1])
    ),
    "two on a grid": lambda model: of_a_sum(bg.grid, model, bg.Normal(0, 1), bg.Discrete([0, 0.1])),
}


def of_a_sum(route, model, a, b):
    return route({"a": a, "b": b}, bg.ModelData(Y, lambda a, b: model(a + b)))


@pytest.mark.parametrize("everywhere", [True, False], ids=["everywhere", "in one branch"])
@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_in_the_model_is_raised(mistake, route, everywhere):
    wrong, error, words = MISTAKES[mistake]
    with pytest.raises(error, match=words):
        ROUTES[route](wrong if everywhere else lambda t: wrong(t) if t > 0.5 else stats.norm(t * X))


@pytest.mark.parametrize(("mistake", "everywhere"), [("length", True), ("column", False)])
def test_a_mistake_is_raised_under_two_densities(mistake, everywhere):
    """Each case is slow, since a model that raises is called one pair at a time."""
    wrong, error, words = MISTAKES[mistake]
    model = wrong if everywhere else lambda t: wrong(t) if t > 0.5 else stats.norm(t * X)
    with pytest.raises(error, match=words):
        of_a_sum(bg.posterior, model, bg.Normal(0, 1), bg.Normal(0, 1))


def test_a_hypothesis_with_no_likelihood_is_no_zero():
    bowls, share = bg.Discrete({"one": 1, "two": 1}), {"one": 0.5}
    with pytest.raises(KeyError, match="two"):
        bg.posterior(bowls, bg.Likelihood(lambda bowl: share[bowl]))
    with pytest.raises(ValueError, match="'two' is NaN"):
        bg.posterior(bowls, bg.Likelihood(lambda bowl: share.get(bowl, np.nan)))


def test_an_error_where_the_prior_has_no_real_mass_is_harmless():
    def peak(t):
        return math.exp(-((t - 5) ** 2) / 2) * [1, 1][int(abs(t) // 50)]

    assert bg.posterior(bg.Normal(3, 1), bg.Likelihood(peak)).mean() == pytest.approx(4)
    logs = bg.Likelihood(lambda p: math.log(p) + 2 * math.log(1 - p), log=True)
    assert bg.grid(bg.Beta(1, 1), logs).mean() == pytest.approx(0.4, abs=1e-4)


def test_an_error_where_the_data_pull_the_posterior_is_raised():
    def peak(t):
        return -((t - 60) ** 2) * 50 * [1][int(abs(t) // 20)]

    with pytest.raises(IndexError, match="bounds="):
        bg.posterior(bg.Normal(0, 1), bg.Likelihood(peak, log=True))


def test_an_infinite_density_names_its_observation():
    with pytest.raises(ValueError, match="observation 0 is infinite"):
        bg.posterior(bg.Uniform(0, 5), bg.ModelData([0, 1, 2], lambda k: stats.weibull_min(k)))


Z = np.array([5.5, 6.1, 7.9, 5.2])


def shifted(t):
    return (stats.norm.logpdf(np.log(Z - t)) - np.log(Z - t)).sum()


@pytest.mark.parametrize("prior", [bg.Uniform(0, 20), bg.Discrete(np.arange(20))])
def test_a_nan_that_may_be_a_zero_or_an_end_is_asked_about(prior):
    post = bg.posterior(prior, data := bg.Likelihood(shifted, log=True))
    with pytest.raises(ValueError, match=r"bounds=\(-np.inf, np.inf\)"):
        bg.evidence(prior, data)
    with pytest.raises(ValueError, match="depends on why"):
        bg.hypothesis_test(post, null_at_most=3)
    with pytest.raises(ValueError, match="depends on why"):
        bg.evidence(prior, bg.ModelData(np.zeros(4), lambda t: stats.norm(np.log(Z - t))))


def test_bounds_say_which_is_meant():
    area = integrate.quad(lambda t: stats.lognorm.pdf(Z, 1, t).prod(), 0, 5.2)[0]
    assert area / 20 == pytest.approx(2.4915e-4, rel=1e-4)
    for bounds, width in [((-np.inf, np.inf), 20), ((0, 5.2), 5.2)]:
        data = bg.Likelihood(shifted, log=True, bounds=bounds)
        assert bg.evidence(bg.Uniform(0, 20), data) == pytest.approx(area / width)
        test = bg.hypothesis_test(bg.posterior(bg.Uniform(0, 20), data), null_at_most=3)
        assert test.prior_odds == pytest.approx((width - 3) / 3)
    within = bg.evidence(bg.Uniform(0, 5.2), bg.Likelihood(shifted, log=True))
    assert within == pytest.approx(area / 5.2)


@pytest.mark.parametrize(
    ("model", "amount"),
    [
        (lambda t: stats.binom(17, special.expit(t)), {"trials": 17}),
        (lambda t: stats.poisson(np.exp(t)), {"exposure": 2}),
    ],
)
def test_a_posteriors_own_model_is_never_swapped(model, amount):
    post = bg.posterior(bg.Normal(0, 1.5), bg.ModelData([14], model))
    with pytest.raises(TypeError, match=r"predictive\(post, seed=1\)"):
        bg.predictive(post, **amount)
    theta = np.linspace(-4, 6, 2001)
    weights = special.softmax(model(theta).logpmf(14) - theta**2 / 4.5)
    future = bg.predictive(post, seed=1)
    assert future.mean() == pytest.approx(weights @ model(theta).mean(), abs=0.08)


def test_a_long_call_shows_its_progress(monkeypatch, capsys):
    data = bg.Likelihood(lambda t: math.exp(-t))
    bg.posterior(TWO, data)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "DELAY", 0)
    bg.posterior(bg.Discrete(range(50)), data)
    shown = capsys.readouterr().err
    assert shown.count("\n") == 1
    assert "Your model: 50 evaluations" in shown.split("\r")[-1]


def test_a_guard_on_the_whole_array_cannot_spoil_a_few_values():
    def model(t):
        return stats.norm(50.0 if np.any(np.isclose(t, 0.02)) else t)

    y, theta = np.linspace(-1, 3, 3000), np.arange(200) / 100
    expected = [model(t).logpdf(y).sum() for t in theta]
    assert bg.ModelData(y, model).log_likelihood(theta) == pytest.approx(expected)


@pytest.mark.parametrize(
    "model",
    [
        lambda t: stats.norm(t, 2),
        lambda t: stats.Normal(mu=t, sigma=2),
        lambda t: stats.norm(max(t, -99), 2),
    ],
)
def test_each_way_of_writing_a_model_predicts_the_same(model):
    future = bg.predictive(bg.Normal(3, 1.5), bg.ModelData([], model), seed=0)
    assert (future.mean(), future.std()) == pytest.approx((3, 2.5), abs=0.15)


def positive_size(n):
    CALLS.append(n)
    return float(n >= 3) / n


def test_a_discrete_prior_calls_the_function_within_its_span_only():
    CALLS.clear()
    post = bg.posterior(bg.Discrete([1, 2, 3, 6]), bg.Likelihood(positive_size))
    assert post.pmf(3) == pytest.approx(2 / 3)
    assert (np.hstack(CALLS).min(), np.hstack(CALLS).max()) == (1, 6)
