"""The numbers in lecture 9's prose, against a fine mesh in plain SciPy."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from tests.lectures.lecture_files import read, sources

PROSE = "".join(sources(read("09"), "markdown"))
FLIPPERS = np.array([186, 195, 193, 181, 182, 185, 195, 184])
MEANS, STDS = np.linspace(160, 215, 1101), np.linspace(1, 20, 381)


def posterior(means, stds):
    """A row for each mean, and a column for each std."""
    mean, std = np.meshgrid(means, stds, indexing="ij")
    product = stats.norm.pdf(mean, 200, 20)
    for length in FLIPPERS:
        product *= stats.norm.pdf(length, mean, std)
    return product / product.sum()


@pytest.fixture(scope="module")
def mass():
    return posterior(MEANS, STDS)


def test_the_column_in_the_first_prediction():
    column = posterior([182, 185, 188, 191, 194], [3, 6, 9, 12])[2]
    assert " | ".join(f"{p:.3f}" for p in column) in PROSE
    assert f"About {column.sum():.2f}, their sum" in PROSE
    assert f"About {column.mean():.2f}, their average" in PROSE


def test_the_correlation_and_the_slice_whose_peak_matches_the_marginal(mass):
    mean, std = np.meshgrid(MEANS, STDS, indexing="ij")
    covariance = np.cov(mean.ravel(), std.ravel(), aweights=mass.ravel())
    assert f"is only {covariance[0, 1] / np.diag(covariance).prod() ** 0.5:.2f}" in PROSE
    peaks = (mass / mass.sum(axis=0)).max(axis=0)
    assert STDS[np.abs(peaks - mass.sum(axis=1).max()).argmin()] == approx(6.6, abs=0.11)
    assert r"Near $\sigma = 6.6$ the peaks agree" in PROSE


def test_the_plug_in_interval_holds_too_little(mass):
    precision = 1 / 20**2 + 8 / 5.8**2
    centre = (200 / 20**2 + FLIPPERS.sum() / 5.8**2) / precision
    ends = stats.norm.interval(0.89, centre, precision**-0.5)
    low, high = np.interp(ends, MEANS + 0.025, mass.sum(axis=1).cumsum())
    assert f"holds only about {high - low:.0%}" in PROSE
    assert mass[:, STDS > 5.8].sum() == approx(2 / 3, abs=0.02)
    assert "about two thirds of it above 5.8" in PROSE


def test_the_prior_one_over_sigma_gives_the_t_interval():
    marginal = stats.t(7, FLIPPERS.mean(), stats.sem(FLIPPERS))
    low, high = marginal.cdf(stats.norm.interval(0.89, FLIPPERS.mean(), stats.sem(FLIPPERS)))
    assert f"{np.ptp(marginal.interval(0.89)):.1f} mm wide, not 8.2" in PROSE
    assert f"holds {high - low:.0%}, not 81%" in PROSE


def test_the_cost_of_more_parameters():
    assert f"| {200**4 / 1e9:g} billion | {200**4 / 1e7 / 60:.0f} minutes |" in PROSE
    assert f"| {200**6 / 1e12:g} trillion | {200**6 / 1e7 / 86400:.0f} days |" in PROSE
