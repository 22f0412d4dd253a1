"""Rounding for display never hides a difference that matters."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import bayesgrid as bg
from bayesgrid.common.formatting import format_probability, format_together


@given(st.floats(-10, 10), st.floats(1e-9, 10), st.integers(-30, 30))
def test_an_intervals_ends_are_shown_to_a_hundredth_of_its_width(low, width, power):
    ends = low * 10.0**power, (low + width) * 10.0**power
    shown = [float(text) for text in format_together(*ends)]
    assert shown == pytest.approx(ends, rel=0, abs=(ends[1] - ends[0]) / 100)


@given(st.floats(0, 1, exclude_min=True, exclude_max=True))
def test_a_probability_never_rounds_to_certainty(p):
    assert 0 < float(format_probability(p)) < 1


@pytest.mark.parametrize("d", [bg.Gamma(0.001, rate=2), bg.Beta(0.01, 0.01), bg.Normal(1e12, 1e-6)])
def test_extreme_summaries_stay_short(d):
    assert max(len(line.split()[-1]) for line in repr(d.summary(0.9)).splitlines()) < 24


def test_rounding_dust_shows_as_zero_and_counts_as_whole():
    assert format_together(2e-16, resolution=0.001) == ["0.000"]
    assert repr(bg.Discrete({1: 1, 2: 5, 3: 1}).summary(0.9)).splitlines()[2].split() == [
        "median",
        "2",
    ]


def test_values_far_smaller_than_the_spread_are_not_shown_as_zero():
    table = repr(bg.as_distribution(stats.invgamma(0.001, scale=0.001)).summary(0.9))
    shown = dict(line.split() for line in table.splitlines()[1:5])
    assert float(shown["median"]) == pytest.approx(1.9e298, rel=0.01)
    assert float(shown["mode"]) == pytest.approx(0.001 / 1.001, rel=0.01)
