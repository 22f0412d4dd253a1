"""Rounding for display never hides a difference that matters."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgrid.distributions.display import format_probability, format_together


@given(st.floats(-10, 10), st.floats(1e-9, 10), st.integers(-30, 30))
def test_an_intervals_ends_are_shown_to_a_hundredth_of_its_width(low, width, power):
    ends = low * 10.0**power, (low + width) * 10.0**power
    shown = [float(text) for text in format_together(*ends)]
    assert shown == pytest.approx(ends, rel=0, abs=(ends[1] - ends[0]) / 100)


@given(st.floats(0, 1, exclude_min=True, exclude_max=True))
def test_a_probability_never_rounds_to_certainty(p):
    assert 0 < float(format_probability(p)) < 1
