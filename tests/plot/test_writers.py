"""The SVG and matplotlib writers, ticks and label placement."""

import itertools
import re
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgrid.plot import Band, Bars, Curve, Label, Markers, Panel, Scene, to_png, to_svg
from bayesgrid.plot.render.labels import place_labels
from bayesgrid.plot.render.layout import Box
from bayesgrid.plot.render.style import LINE_HEIGHT, TEXT, text_width
from bayesgrid.plot.render.ticks import ticks

SVG = "{http://www.w3.org/2000/svg}"


def scene_of(*marks, xlim=(0, 1), ylim=(0, 1), **settings):
    return Scene([Panel(marks, xlim, ylim, **settings)], alt="A test.")


def traced(scene):
    """Read the first curve back out of the SVG, in data units, as the view would."""
    panel = ElementTree.fromstring(to_svg(scene)).find(f"{SVG}g")
    box, xlim, ylim = (
        np.array(panel.get(f"data-{key}").split(), float) for key in ("box", "xlim", "ylim")
    )
    path = panel.find(f"{SVG}svg/{SVG}path").get("d")
    x, y = np.array(re.findall(r"-?[\d.]+", path), float).reshape(-1, 2).T
    return xlim[0] + x / box[2] * np.ptp(xlim), ylim[1] - y / box[3] * np.ptp(ylim)


def test_data_attributes_turn_pixels_back_into_values():
    x, y = traced(scene_of(Curve([12, 17], [-1, 3]), xlim=(10, 20), ylim=(-2, 4)))
    assert x == pytest.approx([12, 17], abs=0.01)
    assert y == pytest.approx([-1, 3], abs=0.01)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: np.exp(-50 * (x - 0.6) ** 2),
        lambda x: abs(x - 0.37),
        lambda x: 0.2 + 0.5 * (x > 0.5),
    ],
)
def test_a_long_curve_is_thinned_without_changing_its_look(function):
    every = np.linspace(0, 1, 5000)
    x, y = traced(scene_of(Curve(every, function(every))))
    smooth = abs(every - 0.5) > 0.001
    assert x.size < 150
    assert np.interp(every, x, y)[smooth] == pytest.approx(function(every)[smooth], abs=0.004)


def test_users_text_stays_text():
    text = '<script>"a" & $\\b{$</script>'
    panel = Panel([Label(0.5, 0.5, text)], (0, 1), (0, 1), text, text, text, yticks=((0, text),))
    scene = Scene([panel], alt=text, caption=text)
    root = ElementTree.fromstring(to_svg(scene))
    assert root.get("aria-label") == text
    assert [element.text for element in root.iter(f"{SVG}text")].count(text) == 5
    assert to_png(scene, caption=True).startswith(b"\x89PNG")


def test_svg_follows_the_theme_and_can_share_a_page():
    svg = to_svg(scene_of(Curve([0, 1], [0, 1], "ink"), Markers(0.5, 0.5, hollow=True)))
    assert "var(--jp-content-font-color1" in svg
    assert "var(--jp-layout-color0" in svg
    assert " id=" not in svg
    assert "<style" not in svg


def test_infinite_and_empty_marks_are_drawn():
    scene = scene_of(
        Curve([0, np.inf], [np.inf, 0]),
        Band([], []),
        Bars([], [], 1),
        Markers([], []),
        Curve([], []),
    )
    assert not re.search(r"\b(nan|inf)\b", to_svg(scene))
    assert to_png(scene)


def test_an_unknown_colour_is_named():
    with pytest.raises(ValueError, match=r"no colour 'red'.*posterior"):
        to_svg(scene_of(Curve([0, 1], [0, 1], "red")))


def test_png_is_repeatable_and_leaves_no_figure():
    scene = scene_of(Curve([0, 1], [0, 1]), Label(0.5, 0.5, "line"))
    assert to_png(scene) == to_png(scene)
    assert not plt.get_fignums()


@given(st.floats(-1e3, 1e3), st.floats(1e-5, 1e3), st.integers(-40, 40))
def test_ticks_read_as_their_own_positions(start, span, power):
    low, high = start * 10.0**power, (start + span) * 10.0**power
    found = ticks(low, high, 660, True)
    assert len(found) >= 2
    for place, text in found:
        plain = text.replace("×10", "e").translate(
            str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")
        )
        assert float(plain) == pytest.approx(place, rel=0, abs=1e-4 * (high - low))


@pytest.mark.parametrize(
    ("side", "way"), {"left": (-1, 0), "right": (1, 0), "above": (0, -1), "center": (0, 0)}.items()
)
def test_a_label_with_room_goes_on_the_side_asked_for(side, way):
    (at,) = place_labels([Label(0.5, 0.5, "x", side=side)], Box(0, 0, 600, 260, (0, 1), (0, 1)))
    assert tuple(np.sign([at.x - 300, at.y - 130])) == way


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=2, max_size=6))
def test_labels_stay_in_the_box_and_apart(points):
    box = Box(0, 0, 600, 260, (0, 1), (0, 1))
    placed = place_labels([Label(x, y, "median 0.800") for x, y in points], box)
    width, height = text_width("median 0.800"), TEXT * LINE_HEIGHT
    for label in placed:
        assert width / 2 <= label.x <= box.width - width / 2
        assert height / 2 <= label.y <= box.height - height / 2
    for a, b in itertools.combinations(placed, 2):
        assert abs(a.x - b.x) >= width or abs(a.y - b.y) >= height - 1e-9


@given(st.lists(st.tuples(st.floats(0.4, 0.6), st.floats(0, 0.3)), min_size=2, max_size=6))
def test_no_leader_crosses_a_label(points):
    box = Box(0, 0, 600, 260, (0, 1), (0, 1))
    placed = place_labels([Label(x, y, "median 0.800") for x, y in points], box)
    half = np.array([text_width("median 0.800"), TEXT * LINE_HEIGHT]) / 2 - 0.01
    for a, b in itertools.product(placed, repeat=2):
        if a.leader:
            along = np.linspace(a.leader[:2], a.leader[2:], 200)
            assert not (abs(along - [b.x, b.y]) < half).all(axis=1).any()
