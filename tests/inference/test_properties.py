"""What must hold for any prior and any data."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import bayesgrid as bg

quick = settings(max_examples=40)
shapes = st.floats(-0.5, 3).map(lambda power: 10**power)
units = st.floats(0, 1).map(lambda x: round(x, 6))
masses = st.floats(0.05, 0.995)


@st.composite
def counts(draw, most_digits=9):
    trials = int(10 ** draw(st.floats(0, most_digits)))
    return bg.BinomialData(round(draw(units) * trials), trials)


simple_priors = st.one_of(
    st.builds(bg.Beta, shapes, shapes),
    units.map(lambda mode: bg.Triangle(0, 1, mode=mode)),
    st.builds(lambda low, width: bg.Uniform(low * 0.9, low * 0.9 + width + 0.01), units, units),
    st.builds(bg.Normal, units, st.floats(0.01, 3)),
)
priors = simple_priors | st.builds(
    lambda first, second, share: bg.Mixture([first, second], [share, 1 - share]),
    simple_priors,
    simple_priors,
    st.floats(0.05, 0.95),
)
posteriors = st.builds(bg.posterior, priors, counts())


def assert_same(found, expected, mass):
    within = {"rel": 0, "abs": 1e-6 * expected.std() + 4e-16}
    for verb in ("mean", "std"):
        assert getattr(found, verb)() == pytest.approx(getattr(expected, verb)(), **within)
    assert tuple(found.eti(mass)) == pytest.approx(tuple(expected.eti(mass)), **within)
    assert found.hpdi(mass).width == pytest.approx(expected.hpdi(mass).width, abs=2 * within["abs"])


def disguised(prior):
    """The same prior as a bare function, which has no conjugate shortcut."""
    return bg.Density(prior.pdf, *prior.support)


@quick
@given(shapes.filter(lambda x: x < 30), shapes.filter(lambda x: x < 30), counts(7), masses)
def test_integration_agrees_with_the_beta(a, b, data, mass):
    found = bg.posterior(disguised(bg.Beta(a, b)), data)
    assert_same(found, bg.Beta(a + data.successes, b + data.failures), mass)


@quick
@given(shapes, st.lists(st.integers(0, 10**6), min_size=1, max_size=5), masses)
def test_integration_agrees_with_the_gamma(shape, values, mass):
    prior = stats.gengamma(shape, 1, scale=2)  # A Gamma under another name.
    expected = bg.Gamma(shape + sum(values), rate=0.5 + len(values))
    assert_same(bg.posterior(prior, bg.PoissonData(values)), expected, mass)


@quick
@given(shapes, shapes, st.lists(st.floats(-1000, 1000), min_size=1, max_size=5), masses)
def test_integration_agrees_with_the_normal(spread, std, values, mass):
    model = bg.ModelData(values, model=lambda theta: stats.norm(theta, std))
    expected = bg.posterior(bg.Normal(3, spread), bg.NormalData(values, std=std))
    assert_same(bg.posterior(bg.Normal(3, spread), model), expected, mass)


@quick
@given(priors, counts(8), counts(8), masses)
def test_updating_in_steps_equals_updating_at_once(prior, first, second, mass):
    both = bg.BinomialData(first.successes + second.successes, first.trials + second.trials)
    assert_same(bg.posterior(bg.posterior(prior, first), second), bg.posterior(prior, both), mass)


@quick
@given(units, counts(5), counts(5))
def test_grids_update_in_steps_too(mode, first, second):
    prior = bg.Triangle(0, 1, mode=mode)
    both = bg.BinomialData(first.successes + second.successes, first.trials + second.trials)
    with warnings.catch_warnings(action="ignore", category=bg.GridWarning):
        steps = bg.grid(bg.grid(prior, first, bounds=(0, 1)), second)
        np.testing.assert_allclose(steps.mass, bg.grid(prior, both, bounds=(0, 1)).mass, atol=1e-9)


@quick
@given(posteriors, st.floats(1e-4, 1 - 1e-4))
def test_quantile_inverts_the_cdf(post, p):
    x = post.quantile(p)
    slack = 4 * np.spacing(x)
    assert post.cdf(x - slack) - 1e-8 <= p <= post.cdf(x + slack) + 1e-8


@quick
@given(posteriors, masses)
def test_hpdi_holds_its_mass_and_is_shortest(post, mass):
    hpdi = post.hpdi(mass)
    least = sum(post.prob(above=low, below=high) for low, high in hpdi.pieces)
    most = sum(post.prob(above=low - 4e-16, below=high + 4e-16) for low, high in hpdi.pieces)
    assert least - 1e-6 <= mass <= most + 1e-6
    assert hpdi.width <= post.eti(mass).width + 1e-6 * post.std()


@quick
@given(priors, counts(), masses)
def test_default_grid_is_right_to_a_step(prior, data, mass):
    post, grid = bg.posterior(prior, data), bg.grid(prior, data)
    assert str(grid.values.size - 1).rstrip("0") in "125"
    assert (grid.mean(), grid.std()) == pytest.approx((post.mean(), post.std()), abs=grid.step)
    for end, p in zip(grid.eti(mass), [(1 - mass) / 2, (1 + mass) / 2], strict=True):
        assert post.cdf(end - grid.step) - 2e-4 <= p <= post.cdf(end + grid.step) + 2e-4
    assert sum(grid.prob(at_least=a, at_most=b) for a, b in grid.hpdi(mass).pieces) >= mass - 1e-9


@quick
@given(units, counts(2))
def test_finer_grids_converge(mode, data):
    prior = bg.Triangle(0, 1, mode=mode)
    true = bg.posterior(prior, data).median()
    for points in (1001, 10_001, 100_001):
        assert bg.grid(prior, data, points, (0, 1)).median() == pytest.approx(
            true, abs=1.01 / points
        )


@quick
@given(posteriors, st.integers(0, 1000))
def test_draws_converge(post, seed):
    for size in (500, 20_000):
        draws = post.sample(size, seed=seed)
        x = post.quantile([0.1, 0.3, 0.5, 0.7, 0.9])
        # By the Dvoretzky–Kiefer–Wolfowitz bound, this fails by chance once in 30 million.
        assert np.abs(draws.cdf(x) - post.cdf(x)).max() < 3 / np.sqrt(size)
