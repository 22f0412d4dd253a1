"""Sliders for the explorers. Each stops at round numbers and at the user's own values."""

import math
from collections.abc import Iterable

import numpy as np
from ipywidgets import IntSlider, SelectionSlider

from bayesgrid.common import checks
from bayesgrid.common.formatting import format_percent, format_together
from bayesgrid.plot.scene.marks import Mark, Markers, segments
from bayesgrid.plot.scene.ranges import Range


def round_step(span: float, count: int = 100) -> float:
    """Return the step of 1, 2 or 5 times a power of ten that cuts `span` into about `count`."""
    power = 10.0 ** math.floor(math.log10(span / count))
    return min((k * power for k in (1, 2, 5, 10)), key=lambda s: abs(math.log(span / count / s)))


def round_values(limits: Range, count: int = 100) -> list[float]:
    """Return about `count` round numbers within `limits`."""
    step = round_step(limits[1] - limits[0], count)
    first, last = math.ceil(limits[0] / step - 1e-9), math.floor(limits[1] / step + 1e-9)
    return [float(f"{k * step:.14g}") for k in range(first, last + 1)]


def slider(name: str, values: Iterable[float], start: float, *own: float) -> SelectionSlider:
    """Return a slider over evenly spaced `values` and the `own` ones, set to `start`."""
    even = sorted(values)
    step = float(np.median(np.diff(even))) if len(even) > 1 else abs(start) / 100 or 1.0
    stops = _merged(even, [start, *own], step * 1e-6)
    plain = format_together(*stops, resolution=step)
    finer = format_together(*stops, resolution=step / 10)
    labels = [a if float(a) == float(b) else b for a, b in zip(plain, finer, strict=True)]
    return _selection(name, labels, stops, start)


def uneven_slider(
    name: str, values: Iterable[float], start: float, unit: str = ""
) -> SelectionSlider:
    """Return a slider over `values` of very different sizes, set to `start`."""
    stops = _merged(values, [start], 1e-9 * start)
    labels = [(f"{x:,.0f}" if x >= 100 else f"{x:.3g}") + unit for x in stops]
    return _selection(name, labels, stops, start)


def mass_slider(mass: float) -> SelectionSlider:
    """Return a slider for the probability that an interval holds."""
    return percent_slider("probability", range(50, 100), checks.share(mass))


def percent_slider(name: str, percents: Iterable[float], start: float) -> SelectionSlider:
    """Return a slider over shares, labelled as `percents` and set to the share `start`."""
    stops = _merged([round(percent / 100, 12) for percent in percents], [start], 1e-12)
    return _selection(name, list(map(format_percent, stops)), stops, start)


def seed_slider() -> IntSlider:
    """Return a slider on which each position repeats the random part afresh."""
    return IntSlider(1, min=1, max=50, description="repeat (seed)")


def handle(x: float, height: float, color: str = "ink") -> list[Mark]:
    """Return a vertical line with a knob on top, which invites dragging."""
    line = segments(x, 0, x, height, color=color, width=2)
    return [line, knob(x, height, color)]


def knob(x: float, y: float, color: str = "ink") -> Mark:
    """Return the ring that marks what can be dragged."""
    return Markers(x, y, color, radius=9, hollow=True)


def _merged(values: Iterable[float], own: list[float], tolerance: float) -> list[float]:
    """Return both in order, without any value that is within `tolerance` of an `own` one."""
    kept: list[float] = []
    for value in [*own, *values]:
        if all(abs(value - other) > tolerance for other in kept[: len(own)]):
            kept.append(value)
    return sorted(set(kept))


def _selection(name: str, labels: list[str], stops: list[float], start: float) -> SelectionSlider:
    options = [(text.replace("-", "−"), x) for text, x in zip(labels, stops, strict=True)]
    return SelectionSlider(options=options, index=stops.index(start), description=name)
