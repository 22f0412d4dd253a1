"""Marks for a shaded part of a distribution, shared by plots and explorers."""

import math
from collections.abc import Sequence

import numpy as np

from bayesgrid.common.formatting import format_percent
from bayesgrid.distributions import Continuous, Distribution, Interval
from bayesgrid.plot.scene.marks import Label, Mark, Side, segments
from bayesgrid.plot.scene.ranges import Range, tolerance
from bayesgrid.plot.scene.shapes import Shape
from bayesgrid.plot.scene.wording import MOST_PIECES_NAMED, numbers, percent

_WORTH_A_LABEL = 0.002  # A shaded probability this large is named if the axis cuts it off.


def area_label(shape: Shape, low: float, high: float, text: str, color: str = "ink") -> Label:
    """Return a label for the area between `low` and `high`: inside it if there is room."""
    low, high = np.clip(shape.span(low, high), *shape.xlim)
    inside = (shape.x >= low) & (shape.x <= high)
    x, y = shape.x[inside], np.minimum(shape.y[inside], shape.top)
    weights = y * y * (np.gradient(x) if x.size > 1 else 1)
    centre = float(np.average(x, weights=weights)) if weights.any() else (low + high) / 2
    if shape.has_bars:  # Above the bars: a label inside one would be read as that bar's.
        return Label(centre, y.max(initial=0), f"{text} in all", color, leader=False)
    return Label(centre, 0.4 * shape.height(centre), text, color, "center")


def interval_marks(shape: Shape, interval: Interval, *, labelled: bool = True) -> list[Mark]:
    """Return the shape with `interval` shaded, and its mass and ends `labelled`."""
    pieces, slack = interval.pieces, tolerance(shape.xlim)
    marks = [mark for low, high in pieces for mark in shape.shade(low - slack, high + slack)]
    marks += shape.outline()
    edges = np.ravel(pieces if len(pieces) <= MOST_PIECES_NAMED else [interval.low, interval.high])
    edges = np.unique(edges[np.isfinite(edges)])
    heights = [max(shape.height(x), 0.07 * shape.top) for x in edges]  # seen even in a thin tail
    if not shape.has_bars:
        marks.append(segments(edges, 0, edges, heights, width=2))
    if labelled and len(pieces) == 1:
        marks.append(area_label(shape, *pieces[0], format_percent(interval.mass)))
    for index, text in enumerate(numbers(*edges) if labelled else []):
        side: Side = "right" if index % 2 else "left"
        if shape.xlim[0] < edges[index] < shape.xlim[1]:
            marks.append(Label(edges[index], heights[index], text, "posterior", side))
    return marks


def with_mass_held(d: Distribution, interval: Interval) -> Interval:
    """Return the interval with the mass that it holds, if separate values make that larger."""
    if isinstance(d, Continuous) or len(interval.pieces) > 1:
        return interval
    held = d.prob(at_least=interval.low, at_most=interval.high)
    close = abs(held - interval.mass) < min(0.005, (1 - interval.mass) / 10)
    return interval if close else Interval(interval.pieces, round(held, 3))


def beyond_labels(
    d: Distribution, xlim: Range, y: float, shaded: Sequence[Range] = ((-math.inf, math.inf),)
) -> list[Mark]:
    """Return a label at each end of the x axis, for the `shaded` probability that lies past it."""
    start, stop = xlim[0] - tolerance(xlim), xlim[1] + tolerance(xlim)
    left = sum(d.prob(at_least=a, at_most=min(b, start)) for a, b in shaded if a < start)
    right = sum(d.prob(at_least=max(a, stop), at_most=b) for a, b in shaded if b > stop)
    return [
        Label(x, y, text.format(percent(p)), "muted", leader=False)
        for x, p, text in [(start, left, "← {} more"), (stop, right, "{} more →")]
        if p >= _WORTH_A_LABEL
    ]


def dashed_line(x: float, top: float, color: str = "ink") -> Mark:
    """Return a dashed vertical line from the axis to `top`."""
    return segments(x, 0, x, top, color=color, dash="dashed", width=1.8)


def reference_line(shape: Shape, name: str, height: float) -> list[Mark]:
    """Return the shape as a dashed line, named where it first reaches `height` of its top."""
    places = shape.x[shape.y >= height * shape.top][:1]
    labels = [Label(x, shape.height(x), name, side="left") for x in places]
    return [*shape.line("ink", dash="dashed", width=2), *labels]


def two_areas(shape: Shape, region: Range, inside: str, outside: str) -> list[Mark]:
    """Return the shape in two colours: one within `region`, ends included, and one elsewhere."""
    low, high = region[0] - tolerance(shape.xlim), region[1] + tolerance(shape.xlim)
    marks = shape.shade(low, high, inside, 0.45)
    for part in [(-math.inf, low), (high, math.inf)]:
        marks += shape.shade(*part, outside, 0.22)
    return marks + shape.outline("muted" if shape.has_bars else outside)


def interval_row(
    interval: Interval, row: float, ends: Sequence[str], color: str = "posterior"
) -> list[Mark]:
    """Return an interval as a horizontal bar at the height `row`, with text at its two `ends`."""
    lows, highs = np.transpose(interval.pieces)
    return [
        segments(lows, row, highs, row, color=color, width=5),
        Label(interval.low, row, ends[0], color, "left"),
        Label(interval.high, row, ends[1], color, "right"),
    ]
