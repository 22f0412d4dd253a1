"""The frames that are drawn in advance for a handout, and the stops that its sliders get."""

import itertools
import json
import math
import time
import zlib
from base64 import b64decode

import numpy as np
import pytest
from ipywidgets import Checkbox, FloatSlider, IntSlider, SelectionSlider, ToggleButtons

import bayesgrid as bg
from bayesgrid.explore.widget import recording
from bayesgrid.explore.widget.controls import Control
from bayesgrid.explore.widget.stops import Prose, choose_stops


def says(**values):
    return bg.plot.Scene(
        [bg.plot.Panel([], (0, 1), (0, 1))],
        alt="Nothing.",
        caption=" ".join(map(str, values.values())),
    )


def record(explorer, text="", most_bytes=10**6):
    """The recording, and its frames by their controls' labels."""
    shares = []
    made = recording.record(explorer, Prose(text), most_bytes, shares.append)
    assert sum(shares) == pytest.approx(1)
    frames = [f for block in made["blocks"] for f in json.loads(zlib.decompress(b64decode(block)))]
    settings = itertools.product(*(control["labels"] for control in made["controls"]))
    return made, dict(zip(settings, frames, strict=True))


def stops(prose, frames=8, dragged=()):
    """With room for 8 frames, three sliders get no stop that the things to try do not need."""
    limits = [("−2", -2), ("1,000", 1000), ("25,000", 25_000), ("no limit", math.inf), ("7", 7)]
    widgets = {
        "n": IntSlider(17, min=0, max=500, description="trials"),
        "cut": FloatSlider(0.5, max=1, step=0.01),
        "limit": SelectionSlider(options=limits, value=7),
    }
    controls = [Control(name, widget) for name, widget in widgets.items()]
    chosen = choose_stops(controls, dragged, prose, frames)
    return {c.name: [c.choices[p] for p in each] for c, each in zip(controls, chosen, strict=True)}


def test_where_all_settings_fit_each_has_its_own_frame():
    def draw(n, kind, flag):
        if n == 13:
            raise ValueError("Unlucky.")
        return says(n=n, kind=kind, flag=flag)

    controls = {"n": IntSlider(3, max=40), "kind": ToggleButtons(options="ab"), "flag": Checkbox()}
    explorer = bg.explore.Explorer(draw, controls, disabled={"flag": lambda v: v["kind"] == "b"})
    made, frames = record(explorer)
    assert made["complete"]
    assert len(frames) == 41 * 2 * 2
    for (n, kind, flag), frame in frames.items():
        shown = frame.get("caption") or frame["problem"]
        assert shown == ("Unlucky." if n == "13" else f"{n} {kind} {flag}")
        assert frame["grey"] == ["flag"] * (kind == "b")
    assert explorer.values == {"n": 3, "kind": "a", "flag": False}


def test_disabled_controls_show_their_values_and_stay_grey():
    controls = {"n": IntSlider(7, disabled=True), "flag": Checkbox(True, disabled=True)}
    made, frames = record(bg.explore.Explorer(says, controls))
    assert [(c["labels"], c["start"]) for c in made["controls"]] == [
        (["7"], 0),
        (["False", "True"], 1),
    ]
    assert frames["7", "True"]["grey"] == ["n", "flag"]


def test_with_fewer_stops_each_combination_has_its_own_frame():
    explorer = bg.explore.Explorer(says, {name: IntSlider(37, max=999) for name in "xyz"})
    made, frames = record(explorer, "Set x to 123, then y to 456.")
    assert not made["complete"]
    assert 2000 < len(frames) <= recording.MOST_FRAMES
    assert all(frame["caption"] == " ".join(labels) for labels, frame in frames.items())
    assert {("123", "456", "37"), ("0", "999", "999")} <= frames.keys()
    assert [c["labels"][c["start"]] for c in made["controls"]] == ["37"] * 3


@pytest.mark.parametrize(
    ("text", "name", "values"),
    [
        ("Raise trials to 123, then to 321.", "n", [123, 321]),
        ("1. Try 41 trials.\n2. Try n = 43.", "n", [41, 43]),
        ("Compare 0.33, .07 and 3/4.", "cut", [0.07, 0.33, 0.75]),
        ("Put the Cut at 62%.", "cut", [0.62]),
        ("Move the cut to 0.333.", "cut", [0.33]),
        ("Go from 1,000 to 25,000.", "limit", [1000, 25_000]),
        ("Try −2, and then no limit.", "limit", [-2, math.inf]),
    ],
)
def test_the_things_to_try_get_their_stops(text, name, values):
    assert set(values) <= set(stops(Prose(text))[name])
    assert not set(values) <= set(stops(Prose())[name])


def test_a_number_beside_a_name_is_for_that_slider_alone():
    assert 1 in stops(Prose("Try 1."))["n"]
    assert 1 not in stops(Prose("Move the cut to 1."))["n"]


def test_other_text_gets_stops_while_there_is_room():
    prose = Prose("Move the cut.", "It peaks at 0.43.", "In 311 trials, 299 were hits.")
    assert 0.43 in stops(prose, frames=100)["cut"]
    assert {311, 299} & set(stops(prose, frames=100)["n"]) == {311}
    assert math.prod(map(len, stops(prose).values())) == 8


def test_a_dragged_slider_gets_the_most_stops_at_round_values():
    chosen = stops(Prose(), frames=200, dragged=["cut"])
    assert {k / 10 for k in range(11)} <= set(chosen["cut"]) <= {k / 20 for k in range(21)}
    assert len(chosen["n"]) <= 4


@pytest.mark.parametrize("seed", range(20))
def test_any_sliders_keep_their_opening_and_named_values_and_can_move(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 300, rng.integers(1, 6)).tolist()
    widgets = [IntSlider(int(rng.integers(size + 1)), max=size) for size in sizes]
    controls = [Control(f"knob{'abcde'[i]}", widget) for i, widget in enumerate(widgets)]
    wanted = [int(rng.integers(size + 1)) for size in sizes]
    text = " ".join(f"Set {c.name} to {x}." for c, x in zip(controls, wanted, strict=True))
    chosen = choose_stops(controls, [], Prose(text), 500)
    assert math.prod(map(len, chosen)) <= 500
    for widget, value, positions in zip(widgets, wanted, chosen, strict=True):
        assert {widget.value, value} <= set(positions) <= set(range(widget.max + 1))
        assert len(positions) > 1


def test_large_pictures_get_fewer_frames():
    def draw(seed):
        x, y = np.random.default_rng(seed).random((2, 200))
        return bg.plot.Scene([bg.plot.Panel([bg.plot.Markers(x, y)], (0, 1), (0, 1))], alt="Dots.")

    explorer = bg.explore.Explorer(draw, {"seed": IntSlider(max=999)})
    made, _ = record(explorer, most_bytes=100_000)
    assert 80_000 < len("".join(made["blocks"])) < 110_000


def test_slow_pictures_get_fewer_frames(monkeypatch):
    seconds = []
    monkeypatch.setattr(time, "process_time", lambda: sum(seconds))

    def draw(x):
        seconds.append(0.5)
        return says(x=x)

    _, frames = record(bg.explore.Explorer(draw, {"x": IntSlider(max=999)}))
    assert len(frames) == recording.MOST_SECONDS / 0.5


def test_named_values_that_do_not_fit_are_listed(monkeypatch):
    monkeypatch.setattr("bayesgrid.explore.widget.stops.MOST_NAMED_FRAMES", 3)
    monkeypatch.setattr(recording, "MOST_FRAMES", 3)
    made, _ = record(bg.explore.Explorer(says, {"x": IntSlider(max=99)}), "Try 11, 22 and 33.")
    assert made["left_out"] == ["x = 33"]


def test_too_many_buttons_are_refused():
    explorer = bg.explore.Explorer(
        says, {name: ToggleButtons(options=range(7)) for name in "abcde"}
    )
    with pytest.raises(ValueError, match="too many combinations"):
        record(explorer)
