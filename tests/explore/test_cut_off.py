"""Axes that grow in steps, and arrowheads on what is still cut off."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ipywidgets import Checkbox

from bayesgrid.explore import Explorer
from bayesgrid.plot import Bars, Curve, Markers, Panel, Scene, segments
from bayesgrid.plot.scene.ranges import stepped


@given(st.floats(-100, 100), st.floats(0.01, 100), st.floats(-31, 32))
def test_an_axis_takes_the_fewest_doublings_that_hold_the_value(low, span, share):
    start, stop = stepped((low, low + span), low + share * span, np.inf)
    assert start - 1e-6 * span <= low + share * span <= stop + 1e-6 * span
    length = (stop - start) / span
    assert min(abs(length - 2**k) for k in range(6)) < 1e-6
    assert length <= 2 * max(share, 1 - share) + 1e-6


def test_an_axis_stops_growing():
    assert stepped((0, 1), 1e9) == (0, 32)


@pytest.mark.parametrize(
    ("mark", "tips"),
    [
        (Curve([0, 1], [0, 1]), []),
        (Curve([0, 0.5, 1], [0, 2, 0]), [(0.25, 1), (0.75, 1)]),
        (segments(0.5, 0.2, np.inf, 0.2), [(1, 0.2)]),
        (segments([-1, 0.2], [0.3, 0.6], [2, 0.8], [0.3, 0.6]), [(0, 0.3), (1, 0.3)]),
        (segments(-3, 0.3, -2, 0.3), [(0, 0.3)]),
        (Bars([0.2, 0.6], [0.5, 3], 0.1), [(0.6, 1)]),
        (Markers(0.4, -2), [(0.4, 0)]),
    ],
)
def test_an_arrowhead_points_out_wherever_a_mark_leaves_its_panel(mark, tips):
    scene = Scene([Panel([mark], (0, 1), (0, 1))], alt="A mark.")
    _, *added = Explorer(lambda on: scene, {"on": Checkbox()}).scene.panels[0].marks
    heads = [head for a in added for head in np.column_stack([a.x, a.y]).reshape(-1, 4, 2)]
    assert np.ravel([tip for _, tip, _, _ in heads]) == pytest.approx(np.ravel(tips))
    for first, _, second, _ in heads:
        assert (abs((first + second) / 2 - 0.5) < 0.5).all()
