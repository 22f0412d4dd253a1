"""Distributions turned into lines, bars and histograms."""

import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg
from bayesgrid.plot.scene.ranges import view
from bayesgrid.plot.scene.shape_of import shape_of
from bayesgrid.plot.scene.shapes import BarChart, Histogram

DATA = bg.BinomialData(14, 17)


def shape(d):
    return shape_of(d, view(d))


def test_a_curve_is_the_density():
    found = shape(bg.Beta(15, 4))
    assert found.xlim == (0, 1)
    assert found.y == pytest.approx(stats.beta(15, 4).pdf(found.x))


def test_a_narrow_spike_is_not_stepped_over():
    spiked = bg.Mixture([bg.Normal(0, 1), bg.Normal(0.1234, 1e-4)], [0.9, 0.1])
    assert shape(spiked).top == pytest.approx(0.1 * stats.norm(0, 1e-4).pdf(0), rel=0.01)


def test_an_infinite_density_leaves_the_rest_visible():
    found = shape(bg.Beta(0.5, 0.5))
    assert 2 < found.top < 6
    assert found.y[0] > 2 * found.top


def test_heavy_tails_leave_the_middle_readable():
    low, high = view(bg.Draws(np.random.default_rng(0).standard_cauchy(100_000)))
    assert -30 < low < -12.7
    assert 12.7 < high < 30


def test_mass_is_not_density():
    grid = bg.grid(bg.Beta(1, 1), bg.BinomialData(13, 16), points=21)
    assert shape(grid).top == pytest.approx(0.209, abs=5e-4)
    assert shape_of(grid, (0, 1), density=True).top == pytest.approx(4.2, abs=0.05)


@pytest.mark.parametrize("points", [101, 151, 333, 1001])
@pytest.mark.parametrize("odds", [False, True])
def test_tied_draws_make_no_comb(points, odds):
    # Evenly spread quantiles have no noise, so any roughness would come from the bins.
    theta = bg.grid(bg.Beta(1, 1), DATA, points=points).quantile(np.arange(0.5, 200_000) / 200_000)
    found = shape(bg.Draws(theta / (1 - theta) if odds else theta))
    truth = (stats.betaprime if odds else stats.beta)(15, 4)
    assert isinstance(found, Histogram)
    expected = np.diff(truth.cdf(found.bins.edges)) / np.diff(found.bins.edges)
    assert found.y[1:-1:2] == pytest.approx(expected, abs=0.04 * expected.max())


def test_a_chains_largest_value_makes_no_spike():
    """Rejected moves repeat each value. A bin for the largest alone would be far too narrow."""
    for seed in range(60):
        chain = np.repeat(np.random.default_rng(seed).standard_t(10, 3000), 4)
        found = shape(bg.Draws(chain))
        assert found.bins.density[-1] < 0.03 * found.top


def test_whole_number_draws_get_a_bar_each():
    counts = np.random.default_rng(0).poisson(3, 10_000)
    found = shape(bg.Draws(counts))
    assert isinstance(found, BarChart)
    assert found.y == pytest.approx(np.bincount(counts)[found.x.astype(int)] / 10_000)


def test_the_axis_starts_within_half_a_step_of_zero():
    prior, data = bg.Beta(1, 1), bg.BinomialData(0, 17)
    grid = bg.grid(prior, data, points=1001)
    assert shape(bg.posterior(prior, data)).xlim[0] == 0
    for d in (grid, grid.sample(100_000, seed=1)):
        assert shape(d).xlim[0] == pytest.approx(-0.0005)


def test_millions_of_values_become_few_marks():
    grid = bg.grid(bg.Beta(1, 1), DATA, points=1_000_001)
    assert shape(grid).x.size <= 1202
    assert shape(grid).top == grid.mass.max()
    assert shape(grid.sample(1_000_000, seed=1)).x.size <= 200
