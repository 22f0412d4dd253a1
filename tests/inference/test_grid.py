"""The grid gives what a student gets by hand, and says when that is poor."""

import warnings

import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg

FLAT, TRIANGLE, DATA = bg.Beta(1, 1), bg.Triangle(0, 1, mode=2 / 3), bg.BinomialData(14, 17)
COUNTS = bg.PoissonData([10, 12, 11, 14, 13])


def test_the_three_steps_by_hand():
    theta = np.linspace(0, 1, 1001)
    product = stats.triang.pdf(theta, 2 / 3) * stats.binom.pmf(14, 17, theta)
    grid = bg.grid(TRIANGLE, DATA)
    np.testing.assert_allclose(grid.values, theta)
    np.testing.assert_allclose(grid.mass, product / product.sum(), rtol=1e-10)
    np.testing.assert_allclose(grid.table().unnormalized, product, rtol=1e-10)


@pytest.mark.parametrize(("points", "top_mass"), [(21, 0.209), (1001, 0.00422)])
def test_mass_is_not_density(points, top_mass):
    grid = bg.grid(FLAT, bg.BinomialData(13, 16), points=points)
    assert grid.mass.max() == pytest.approx(top_mass, rel=3e-3)
    assert grid.density.max() == pytest.approx(4.2, abs=0.05)


@pytest.mark.parametrize("successes", [14, 0, 17])
def test_infinite_prior_at_a_grid_point(successes):
    grid = bg.grid(bg.Beta(0.5, 0.5), bg.BinomialData(successes, 17))
    true = stats.beta(successes + 0.5, 17.5 - successes)
    assert np.isfinite(grid.table().to_numpy()).all()
    assert tuple(grid.eti(0.95)) == pytest.approx(true.interval(0.95), abs=grid.step)


def test_piled_at_an_edge_by_all_three_routes():
    data = bg.BinomialData(0, 17)
    post, grid = bg.posterior(FLAT, data), bg.grid(FLAT, data)
    routes = [
        (post, 1e-6),
        (grid, 1e-3),
        (grid.sample(100_000, 0), 4e-3),
        (post.sample(100_000, 0), 4e-3),
    ]
    for found, within in routes:
        assert tuple(found.hpdi(0.95)) == pytest.approx((0, 0.153318), abs=within)
        assert found.mode() == pytest.approx(0, abs=within)
        assert min(found.summary(0.95).values.values()) >= 0


@pytest.mark.parametrize("route", [bg.posterior, bg.grid])
def test_no_underflow(route):
    found = route(bg.Normal(0, 10), bg.NormalData([4, 6] * 1000, std=1))
    within = getattr(found, "step", 1e-6)
    assert tuple(found.eti(0.95)) == pytest.approx((4.956149, 5.043801), abs=within)


def test_cut_off_is_measured():
    with pytest.warns(bg.GridWarning, match=r"cuts off 58\.5%"):
        assert bg.grid(bg.Gamma(2, rate=1), COUNTS, bounds=(0, 10)).support == (0, 10)


def test_a_missed_second_peak_is_cut_off():
    prior = bg.Mixture([bg.Normal(-30, 1), bg.Normal(30, 1)], [0.75, 0.25])
    with pytest.warns(bg.GridWarning, match=r"cuts off 25\.0%"):
        bg.grid(prior, bg.NormalData([0], std=50), bounds=(-40, -20))


@pytest.mark.parametrize(
    ("data", "options"),
    [(DATA, {"points": 6}), (bg.BinomialData(300_400, 10**6), {"bounds": (0, 1)})],
)
def test_blur_is_measured(data, options):
    with pytest.warns(bg.GridWarning, match=r"too coarse.* holds \d+\.\d%"):
        assert bg.grid(TRIANGLE, data, **options).support == (0, 1)


def test_an_earlier_grid_too_coarse_for_new_data_warns():
    with pytest.warns(bg.GridWarning, match="too coarse"):
        bg.posterior(bg.grid(TRIANGLE, DATA), bg.BinomialData(3 * 10**6, 10**7))


def test_good_grids_are_quiet():  # A warning fails any test.
    assert bg.grid(bg.Gamma(2, rate=1), COUNTS).support[1] > 15
    assert bg.grid(bg.Gamma(2, rate=1), COUNTS, bounds=(0, 30)).values.size == 1001
    assert bg.grid(FLAT, bg.BinomialData(0, 17), bounds=(0, 1)).mode() == 0


def test_posterior_narrower_than_a_step():
    interval = bg.grid(FLAT, bg.BinomialData(300_400, 10**6)).eti(0.95)
    assert interval.describe() == "[0.29950, 0.30130]"


@pytest.mark.parametrize("x", [0.1, 0.3, 0.7, 0.1 + 0.2, 0.7000000000000001, 1 - 0.9])
def test_the_point_at_x_is_left_out_whatever_its_last_bit(x):
    grid, rank = bg.grid(FLAT, bg.BinomialData(0, 0)), round(x * 1000)
    assert grid.prob(above=x) == pytest.approx((1000 - rank) / 1001)
    assert grid.prob(at_least=x) == pytest.approx((1001 - rank) / 1001)
    assert grid.prob(below=x) == pytest.approx(rank / 1001)
    assert bg.Draws(np.linspace(0, 1, 1001)).prob(above=x) == (1000 - rank) / 1001


def test_a_tie_goes_to_the_first_point():
    assert bg.grid(FLAT, bg.BinomialData(5, 10), points=100).mode() == 49 / 99


@pytest.mark.parametrize("route", [bg.posterior, bg.grid])
def test_discrete_prior(route):
    found = route(bg.Discrete({0.9: 1, 0.5: 3}), bg.BinomialData(2, 2))
    np.testing.assert_allclose(found.mass, np.array([0.75, 0.81]) / 1.56)


def test_refusals():
    with pytest.raises(ValueError, match="limit is 10,000,001"):
        bg.grid(FLAT, DATA, points=10**10)
    with pytest.raises(ValueError, match="limit is 50,000,000"):
        FLAT.sample(10**11)
    with pytest.raises(ValueError, match="zero at all 2 grid points"):
        bg.grid(FLAT, DATA, points=2)
    with pytest.raises(ValueError, match="own points"):
        bg.grid(bg.Discrete({0.5: 1, 0.9: 1}), DATA, points=11)
    with pytest.raises(TypeError, match="prior comes first"):
        bg.grid(DATA, FLAT)
    with pytest.raises(TypeError, match="Draws cannot serve as a prior"):
        bg.posterior(FLAT.sample(10), DATA)


STEPS = bg.Density(lambda x: np.where(np.floor(x * 7.3) % 2, 1, 40), 0, 1)
STEPS_MASS = np.where(np.arange(8) % 2, 1, 40) * np.diff(EDGES := np.r_[np.arange(8) / 7.3, 1])


@pytest.mark.parametrize(
    ("prior", "mean"),
    [
        (bg.Mixture([FLAT, bg.Beta(80, 1)], [1, 1]), (1 / 2 + 80 / 81) / 2),
        (STEPS, np.average((EDGES[1:] + EDGES[:-1]) / 2, weights=STEPS_MASS)),
        (bg.Mixture([bg.Uniform(0.0103, 0.0307), bg.Uniform(0.5, 1)], [1, 1]), 0.38525),
    ],
)
def test_jumps_in_the_prior_do_not_drag_a_default_grids_mean(prior, mean):
    grid = bg.grid(prior, bg.BinomialData(0, 0))
    assert grid.mean() == pytest.approx(mean, abs=grid.step)
    assert grid.support == (0, 1)
    assert grid.values.size in (1001, 2001, 5001, 10_001)


@pytest.mark.parametrize(("share", "warns"), [(0.0005, False), (0.002, True), (0.05, True)])
def test_the_cut_off_warning_starts_at_a_thousandth(share, warns):
    bounds = (0, stats.gamma.isf(share, 62, scale=1 / 6))
    with warnings.catch_warnings(record=True, action="always") as caught:
        bg.grid(bg.Gamma(2, rate=1), COUNTS, bounds=bounds)
    assert [f"cuts off {share:.1%}" in str(each.message) for each in caught] == [True] * warns


def test_a_default_grid_says_when_its_mean_stands_for_nothing():
    with pytest.warns(bg.GridWarning, match="has no mean"):
        grid = bg.grid(stats.cauchy(), bg.NormalData([], std=1))
    assert grid.quantile(0.75) == pytest.approx(1, abs=grid.step)


@pytest.mark.parametrize("seed", range(40))
def test_a_default_grid_is_right_to_a_step_with_or_without_the_quick_bound(seed):
    rng = np.random.default_rng(seed)
    a, b = 10 ** rng.uniform(0, 2.5, 2)
    trials = int(10 ** rng.uniform(0, 4.5))
    successes = rng.binomial(trials, rng.beta(a, b))
    grid = bg.grid(bg.Beta(a, b), bg.BinomialData(successes, trials))
    true = stats.beta(a + successes, b + trials - successes)
    found = [grid.mean(), grid.std(), *grid.quantile([0.01, 0.5, 0.99])]
    expected = [true.mean(), true.std(), *true.ppf([0.01, 0.5, 0.99])]
    assert found == pytest.approx(expected, abs=grid.step)


def test_a_spike_between_the_usual_points_is_not_missed():
    prior = bg.Mixture([bg.Uniform(0, 1), bg.Uniform(0.80042, 0.80046)], [1, 0.002])
    data = bg.BinomialData(14, 17)
    spike = 0.002 * stats.binom.pmf(14, 17, 0.80044)
    expected = (stats.beta.cdf(0.81, 15, 4) / 18 + spike) / (1 / 18 + spike)
    assert bg.grid(prior, data).cdf(0.81) == pytest.approx(expected, abs=3e-4)
