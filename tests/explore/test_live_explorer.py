"""The Explorer class, with this file in the part of the browser."""

import asyncio
import gc
import weakref

import ipywidgets as widgets
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesgrid.explore import Drag, Explorer
from bayesgrid.explore.widget import lifetime
from bayesgrid.explore.widget.frames import KEPT, neighbours
from bayesgrid.plot import Curve, Panel, Scene


def line(slope, lift=0):
    if slope == 7:
        raise ValueError("Seven is <b>impossible</b>.")
    panel = Panel([Curve([0, 1], [lift, lift + slope])], (0, 1), (0, 10))
    return Scene([panel], alt="A line.", caption=f"{slope} and {lift}"), 1 / (slope - 8) + lift


def make(**options):
    slope = widgets.IntSlider(2, min=0, max=1000)
    lift = widgets.FloatSlider(0.5, min=-1, max=1, step=0.1)
    return Explorer(line, {"slope": slope, "lift": lift}, **options)


class Browser:
    """Sends what view.js sends, and collects the frames that come back."""

    def __init__(self, explorer):
        self.view, self.frames = explorer._live.view, []
        self.view.send = self.frames.extend
        self.ask(fresh=True)

    def ask(self, **message):
        self.view._handle_custom_msg(message, [])

    @property
    def captions(self):
        return [frame.get("caption") for frame in self.frames]


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.001)


def test_values_and_result_follow_the_controls():
    explorer = make()
    explorer.controls["slope"].value = 9
    explorer.set(lift=0.3)
    assert explorer.values == {"slope": 9, "lift": 0.3}
    assert explorer.result == 1.3
    assert explorer.scene.caption == "9 and 0.3"
    assert repr(explorer) == "Explorer(slope=9, lift=0.3)"


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.integers(-500, 500), st.integers(1, 50), st.integers(1, 40), st.floats(0, 1))
def test_a_slider_rests_on_the_nearest_step_without_rounding_error(low, step, count, share):
    high = low + step * count
    slider = widgets.FloatSlider(min=low / 100, max=high / 100, step=step / 100)
    explorer = Explorer(lambda x: line(0, x), {"x": slider})
    assert explorer.choices["x"] == [k / 100 for k in range(low, high + 1, step)]
    slider.value = wanted = (low + share * step * count) / 100
    assert abs(explorer.values["x"] - wanted) <= step / 200 + 1e-12
    assert slider.value == pytest.approx(explorer.values["x"], abs=1e-4 * slider.step)
    explorer.close()


@pytest.mark.parametrize(
    "kind",
    [widgets.SelectionSlider, widgets.ToggleButtons, widgets.Dropdown, widgets.RadioButtons],
)
def test_menus_pass_on_the_value_behind_each_label(kind):
    explorer = Explorer(line, {"slope": kind(options=[("flat", 0), ("two thirds", 2 / 3)])})
    explorer.set(slope=1 - 1 / 3)
    assert explorer.values == {"slope": 2 / 3}
    assert explorer.controls["slope"].description == "slope"
    with pytest.raises(ValueError, match=r"must be (one of 0, |a number from 0 to 0\.666667)"):
        explorer.set(slope=5)


def test_a_slider_with_uneven_steps_goes_to_the_nearest():
    explorer = Explorer(line, {"slope": widgets.SelectionSlider(options=[1, 10, 100])})
    explorer.set(slope=40)
    assert explorer.values == {"slope": 10}


def test_steps_that_are_tiny_beside_their_values_are_told_apart():
    stops = [1e9 + k / 1000 for k in range(4)]
    explorer = Explorer(line, {"slope": widgets.SelectionSlider(options=stops)})
    explorer.set(slope=1e9 + 0.0021)
    assert explorer.values == {"slope": stops[2]}


@pytest.mark.parametrize("kind", [widgets.Checkbox, widgets.ToggleButton])
def test_switches(kind):
    explorer = Explorer(line, {"slope": kind()})
    explorer.set(slope=True)
    assert explorer.controls["slope"].value is True
    assert explorer.result == -1 / 7


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"lift": 3}, "lift must be a number from -1 to 1"),
        ({"lift": float("nan")}, "lift must be a number"),
        ({"lift": "0.2"}, "lift must be a number"),
        ({"height": 0}, "no control 'height'. Use slope, lift"),
    ],
)
def test_a_bad_value_is_refused_and_nothing_moves(values, message):
    explorer = make()
    with pytest.raises(ValueError, match=message):
        explorer.set(slope=5, **values)
    assert explorer.values == {"slope": 2, "lift": 0.5}


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Explorer(line, [widgets.IntSlider()]), "must be a dict"),
        (lambda: Explorer(line, {"slope": (0, 5)}), "'slope' is a tuple"),
        (lambda: Explorer(line, {"slope": widgets.FloatLogSlider()}), "SelectionSlider"),
        (lambda: Explorer(line, {"slope": widgets.IntSlider(max=10**12)}), "at most 100,001"),
        (lambda: Explorer(line, {"slope": widgets.Dropdown()}), "needs an option"),
        (lambda: Explorer(line, {"slope": widgets.IntSlider(7)}), "Seven is"),
        (lambda: Explorer(lambda a: None, {"a": widgets.IntSlider()}), "must return a bg.plot"),
        (lambda: make(drag=Drag("height")), "no control 'height'"),
        (lambda: make(drag=Drag("lift", panel=1)), "no panel 1"),
        (lambda: make(drag=[Drag("lift"), Drag("lift", axis="y")]), "one panel and one axis"),
        (lambda: make(drag=Drag("lift", axis="z")), '"x" or "y"'),
        (lambda: make(drag=Drag("lift", at=str)), "finite place"),
    ],
)
def test_a_wrongly_made_explorer_says_what_is_wrong(build, message):
    with pytest.raises((TypeError, ValueError), match=message):
        build()


def test_errors_become_frames_in_the_browser_and_are_raised_in_python():
    explorer = make()
    browser = Browser(explorer)
    explorer.set(slope=7)
    with pytest.raises(ValueError, match="Seven"):
        _ = explorer.result
    explorer.set(slope=8)
    assert browser.frames == [
        {"key": "7,15", "problem": "Seven is <b>impossible</b>."},
        {"key": "8,15", "problem": "The picture failed with ZeroDivisionError: division by zero"},
    ]


def test_a_frame_is_sent_once_unless_the_browser_lost_it():
    explorer = make()
    browser = Browser(explorer)
    for slope in (3, 4, 3):
        explorer.set(slope=slope)
    browser.ask(missing="4,15")
    browser.ask(fresh=True)
    explorer.set(slope=4)
    assert browser.captions == ["3 and 0.5", "4 and 0.5", "4 and 0.5", "4 and 0.5"]


def test_a_frame_that_the_browser_has_dropped_is_sent_again():
    explorer = make()
    browser = Browser(explorer)
    for slope in [*range(10, 11 + KEPT), 11, 10]:
        explorer.set(slope=slope)
    assert browser.captions[KEPT:] == [f"{10 + KEPT} and 0.5", "10 and 0.5"]


def test_a_new_range_voids_the_old_frames():
    explorer = make()
    browser = Browser(explorer)
    explorer.set(slope=3)
    explorer.controls["slope"].min = 1
    assert explorer.values["slope"] == 3
    assert browser.view.plan["first"]["key"] == "2,15"
    explorer.set(slope=4)
    assert (browser.frames[-1]["key"], browser.captions[-1]) == ("3,15", "4 and 0.5")


def test_neighbours_start_the_way_the_control_is_moving():
    assert next(neighbours((5, 5), (9, 9), moving=1, direction=-1)) == (5, 4)
    assert set(neighbours((0, 1), (3, 2), moving=0)) == {(1, 1), (2, 1), (0, 0)}
    # What is sent ahead must fit in the browser, or it would push out the current frame.
    assert len(list(neighbours((500,) * 10, (1000,) * 10, moving=0))) < KEPT


def test_a_jump_goes_out_at_once_and_ends_the_frames_sent_ahead():
    async def main():
        explorer = make()
        browser = Browser(explorer)
        browser.ask(near=0)
        assert browser.frames == []
        await until(lambda: browser.frames)
        assert browser.captions[0] == "3 and 0.5"
        browser.frames.clear()
        explorer.set(slope=500)
        assert browser.captions == ["500 and 0.5"]
        await until(lambda: "560 and 0.5" in browser.captions)
        assert min(int(caption.split()[0]) for caption in browser.captions) >= 440

    asyncio.run(main())


def test_nothing_is_sent_ahead_while_a_cell_runs(monkeypatch):
    async def main():
        browser = Browser(make())
        browser.ask(near=0)
        monkeypatch.setattr(lifetime, "_cell", "busy")
        await asyncio.sleep(0.1)
        assert browser.frames == []

    asyncio.run(main())


def test_closing_lets_go_of_the_function():
    def draw(slope):
        return line(slope)

    explorer, function = Explorer(draw, {"slope": widgets.IntSlider(1)}), weakref.ref(draw)
    del draw
    explorer.close()
    gc.collect()
    assert function() is None
    assert explorer.values == {"slope": 1}
    with pytest.raises(ValueError, match="closed"):
        _ = explorer.result
