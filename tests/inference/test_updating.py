"""A posterior remembers its prior and data, and nothing that happens later changes it."""

import pickle
import tracemalloc
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

import bayesgrid as bg

TRIANGLE, FLAT, DATA = bg.Triangle(0, 1, mode=2 / 3), bg.Beta(1, 1), bg.BinomialData(14, 17)
MODELS = {
    "binomial": lambda y: bg.BinomialData(int((y % 2).sum()), y.size),
    "poisson": lambda y: bg.PoissonData(y, exposure=y + 1),
    "normal": lambda y: bg.NormalData(y / 4, std=0.7),
    "summary": lambda y: bg.NormalData.from_summary(mean=y.mean() / 4, size=y.size, std=0.7),
    "exponential": lambda y: bg.ExponentialData(y + 0.5),
    "model": lambda y: bg.ModelData(y / 4, lambda t: stats.t(4, t)),
    "covariates": lambda y: bg.ModelData(y / 2, lambda t: stats.norm(t * (y + 1))),
    "function": lambda y: bg.Likelihood(lambda t: -((t - y[:, None] / 4) ** 2).sum(0), log=True),
}
PRIORS = [TRIANGLE, bg.Gamma(2, rate=3), bg.Discrete([0.1, 0.4, 0.8], [1, 2, 3]), FLAT]


@settings(max_examples=60)
@given(
    st.sampled_from(PRIORS),
    st.sampled_from(list(MODELS)),
    st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=4), min_size=2, max_size=5),
    st.booleans(),
)
def test_any_way_of_splitting_the_data_gives_the_same_posterior(prior, model, batches, on_grid):
    make, options = MODELS[model], {} if isinstance(prior, bg.Discrete) else {"bounds": (0, 9)}
    with warnings.catch_warnings(action="ignore", category=bg.GridWarning):
        route = (lambda *pair: bg.grid(*pair, **options)) if on_grid else bg.posterior
        whole, steps = route(prior, make(np.concatenate(batches))), prior
        for batch in batches:
            steps = route(steps, make(np.array(batch)))
    assert steps.prior is prior
    summaries = [[d.mean(), d.std(), *d.eti(0.9)] for d in (steps, whole)]
    assert summaries[0] == pytest.approx(summaries[1], abs=1e-6 * whole.std())


@pytest.mark.parametrize("route", [bg.posterior, bg.grid])
def test_a_thousand_single_updates_keep_nothing_of_the_steps(route):
    post, sizes = TRIANGLE, []
    for i in range(1000):
        post = route(post, bg.BinomialData(i % 2, 1))
        if i == 16:
            assert post.mean() == pytest.approx(0.4972949, abs=1e-6)
        if i in (16, 999):
            sizes.append(len(pickle.dumps(post)))
    assert (post.prior, post.data) == (TRIANGLE, bg.BinomialData(500, 1000))
    assert post.mean() == pytest.approx(502 / 1003, abs=1e-7)  # The prior is 3θ where it matters.
    assert len(repr(post)) < 100
    assert sizes[1] < sizes[0] + 100_000


def test_updates_with_the_same_model_or_function_are_pooled():
    model = function = FLAT
    for i in range(30):
        model = bg.posterior(model, bg.ModelData([i % 3 > 0], lambda t: stats.bernoulli(t)))
        function = bg.posterior(function, bg.Likelihood(lambda t: t))
    assert (repr(model.data), model.mean()) == ("ModelData(30 values)", pytest.approx(21 / 32))
    assert repr(function.data) == "Likelihood(function) × 30"
    assert function.mean() == pytest.approx(31 / 32)


CALLS = []


def log_kernel(theta, centre):
    CALLS.append(centre)  # A module's function is not copied, so it counts the kit's calls.
    return -((theta - centre) ** 2) / 2


@pytest.mark.parametrize("route", [bg.posterior, partial(bg.grid, bounds=(-3, 3))])
def test_updates_that_each_bring_a_function_do_not_call_all_the_earlier_ones(route):
    post, centres = bg.Normal(0, 1), np.random.default_rng(0).normal(size=200)
    for step, centre in enumerate(centres):
        if step == 100:
            halfway = post
            CALLS.clear()
        post = route(post, bg.Likelihood(partial(log_kernel, centre=centre), log=True))
    assert CALLS.count(centres[0]) < 100  # Under once a step; an update takes about ten calls.
    assert (post.mean(), post.std()) == pytest.approx((centres.sum() / 201, 201**-0.5))
    # Another update from halfway owes nothing to the later steps.
    other = route(halfway, bg.Likelihood(partial(log_kernel, centre=9), log=True))
    assert other.mean() == pytest.approx((centres[:100].sum() + 9) / 102)


def test_data_of_different_models_multiply():
    post = bg.posterior(bg.Gamma(2, rate=1), bg.PoissonData([3]))
    post = bg.posterior(post, bg.ExponentialData([0.5, 1]))
    assert post == bg.Gamma(7, rate=3.5)
    post = bg.posterior(post, bg.ModelData([2], stats.poisson))
    assert post.mean() == pytest.approx(9 / 4.5)
    assert repr(post.data).count(" and ") == 2


def test_a_later_update_can_move_a_wide_discrete_prior_far_out():
    post = bg.posterior(stats.poisson(3), bg.NormalData([3], std=1))
    post = bg.posterior(post, bg.NormalData([2000], std=0.1))
    theta = np.arange(3000)
    logs = stats.poisson.logpmf(theta, 3) - (theta - 3) ** 2 / 2 - (theta - 2000) ** 2 / 0.02
    assert post.mean() == pytest.approx(special.softmax(logs) @ theta)


def test_the_table_shows_the_last_update():
    first = bg.posterior(bg.Discrete([0.5, 1]), bg.BinomialData(1, 1))
    table = bg.posterior(first, bg.BinomialData(1, 1)).table()
    np.testing.assert_allclose(table.to_numpy()[0], [0.5, 1 / 3, 0.5, 1 / 6, 0.2])


def test_a_later_cell_changes_nothing():
    frame = pd.DataFrame({"x": [1.0, 2, 3], "y": [2.1, 3.9, 6.3]})
    data = bg.ModelData(frame.y, lambda t: stats.norm(t * frame.x, 1))
    likelihood = bg.Likelihood(lambda t: stats.norm.pdf(frame.y, t * frame.x).prod())
    prior = bg.Density(lambda t: np.exp(-((t / frame.x[0] / 10) ** 2) / 2), -50, 50)
    posts = [bg.posterior(prior, each) for each in (data, likelihood)]
    true = stats.norm(frame.x @ frame.y / 14.01, 14.01**-0.5)
    frame["x"] *= 2.54
    for post in posts:
        assert post.mode() == pytest.approx(true.mean(), abs=1e-5)
        assert tuple(post.hpdi(0.9)) == pytest.approx(true.interval(0.9))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("route", [bg.posterior, bg.grid])
def test_every_result_can_be_pickled(route, model):
    prior = bg.Mixture([bg.Density(lambda t: t, 0, 1), stats.beta(2, 2, 0, 0.9)], [1, 1])
    post = route(prior, MODELS[model](np.arange(40) % 4 + (model == "model") * np.arange(40) / 99))
    test = bg.hypothesis_test(post, null_at_most=0.5)
    for result in (post, post.sample(100, seed=1)):
        copy = pickle.loads(pickle.dumps(result))
        assert (copy.hpdi(0.9), repr(copy.data)) == (result.hpdi(0.9), repr(post.data))
    assert repr(pickle.loads(pickle.dumps(test))) == repr(test)


def test_a_function_that_cannot_be_copied_is_refused(tmp_path):
    with open(tmp_path / "log", "w") as log, pytest.raises(TypeError, match="cannot be copied"):
        bg.Likelihood(lambda t: log.write("") + t)


def test_memory_does_not_grow_with_values_times_points():
    data = bg.ModelData(np.linspace(-1, 1, 3000), lambda t: stats.norm(t))
    tracemalloc.start()
    bg.grid(bg.Normal(0, 1), data, points=3001)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 3001 * 8 / 3


def test_the_same_function_with_other_bounds_is_not_pooled():
    for make in (
        lambda bounds: bg.ModelData([0], lambda t: stats.norm(t), bounds=bounds),
        lambda bounds: bg.Likelihood(lambda t: -(t**2) / 2, log=True, bounds=bounds),
    ):
        post = bg.posterior(bg.posterior(bg.Normal(0, 0.5**0.5), make(None)), make((0, 9)))
        assert post.mean() == pytest.approx(stats.halfnorm.mean(scale=0.5))


def test_a_second_grid_takes_the_bounds_given():
    first = bg.posterior(bg.Triangle(0, 1, mode=0.5), bg.BinomialData(50, 100))
    assert bg.grid(first, bg.BinomialData(50, 100), bounds=(0.2, 0.8)).support == (0.2, 0.8)
    with pytest.raises(ValueError, match="only on its own points"):
        bg.grid(bg.grid(FLAT, bg.BinomialData(1, 2)), bg.BinomialData(1, 2), bounds=(0.2, 0.8))
