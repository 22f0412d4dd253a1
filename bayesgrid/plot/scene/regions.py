"""Marks and words for a shaded part of a distribution, shared by plots and explorers."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from bayesgrid.distributions import Distribution, Draws, Interval
from bayesgrid.plot.scene.marks import Label, Mark, Side, segments
from bayesgrid.plot.scene.shapes import Shape
from bayesgrid.text.formatting import format_percent, format_probability, format_together

MOST_PIECES_NAMED = 3
_WORTH_A_LABEL = 0.002  # A shaded probability this large is named if the axis cuts it off.


def numbers(*values: float, scale: float = 0) -> list[str]:
    """Return the values with the same digits: three of `scale`, or else of their spread."""
    resolution = scale / 100 if 0 < scale < math.inf else None
    if all(float(value).is_integer() for value in values):
        resolution = None
    return [text.replace("-", "−") for text in format_together(*values, resolution=resolution)]


def in_words(interval: Interval, scale: float = 0) -> str:
    """Return "0.1 to 0.2 and 0.7 to 0.9", or a summary if there are many pieces."""
    if len(interval.pieces) > MOST_PIECES_NAMED:
        low, high = numbers(interval.low, interval.high)
        return f"{len(interval.pieces)} pieces from {low} to {high}"
    ends = numbers(*np.ravel(interval.pieces), scale=min(scale, 20 * interval.width))
    pairs = zip(ends[::2], ends[1::2], strict=True)
    return " and ".join(low if low == high else f"{low} to {high}" for low, high in pairs)


def area_label(shape: Shape, low: float, high: float, text: str, color: str = "ink") -> Label:
    """Return a label for the area between `low` and `high`: inside it if there is room."""
    low, high = np.clip(shape.span(low, high), *shape.xlim)
    inside = (shape.x >= low) & (shape.x <= high)
    x, y = shape.x[inside], np.minimum(shape.y[inside], shape.top)
    weights = y * y * (np.gradient(x) if x.size > 1 else 1)
    centre = float(np.average(x, weights=weights)) if weights.any() else (low + high) / 2
    if shape.has_bars:  # Inside one bar, it would seem to name that bar alone.
        return Label(centre, y.max(initial=0), f"{text} in all", color, leader=False)
    return Label(centre, 0.4 * shape.height(centre), text, color, "center")


def interval_marks(
    shape: Shape, interval: Interval, color: str = "posterior", *, labelled: bool = True
) -> list[Mark]:
    """Return the shape with `interval` shaded, and its mass and ends `labelled`."""
    pieces = interval.pieces
    padded = np.add(pieces, [-hair(shape), hair(shape)])
    marks = [mark for low, high in padded for mark in shape.shade(low, high, color)]
    marks += shape.body()
    edges = np.ravel(pieces if len(pieces) <= MOST_PIECES_NAMED else [interval.low, interval.high])
    edges = np.unique(edges[np.isfinite(edges)])
    heights = [max(shape.height(x), 0.07 * shape.top) for x in edges]  # seen even in a thin tail
    if not shape.has_bars:
        marks.append(segments(edges, 0, edges, heights, color=color, width=2))
    if labelled and len(pieces) == 1:
        # Separate values can hold more than was asked for. The label says what is shaded.
        held = shape.bins.probability(*padded[0]) if shape.bins else interval.mass
        close = abs(held - interval.mass) < min(0.005, (1 - interval.mass) / 10)
        text = format_percent(interval.mass if close else round(held, 3))
        marks.append(area_label(shape, *pieces[0], text))
    for index, text in enumerate(numbers(*edges) if labelled else []):
        side: Side = "right" if index % 2 else "left"
        if shape.xlim[0] < edges[index] < shape.xlim[1]:
            marks.append(Label(edges[index], heights[index], text, color, side))
    return marks


def beyond_labels(d: Distribution, shape: Shape, low: float, high: float) -> list[Mark]:
    """Return a label at each end of the axis past which the region from `low` to `high` goes on."""
    start, stop = shape.xlim
    labels: list[Mark] = []
    if low < start and (p := d.prob(at_least=low, below=min(start, high))) >= _WORTH_A_LABEL:
        labels.append(Label(start, 0.1 * shape.top, f"← {p:.2g} more", "muted", leader=False))
    if high > stop and (p := d.prob(above=max(stop, low), at_most=high)) >= _WORTH_A_LABEL:
        labels.append(Label(stop, 0.1 * shape.top, f"{p:.2g} more →", "muted", leader=False))
    return labels


def rule(x: float, top: float, color: str = "ink") -> Mark:
    """Return a dashed upright line from the axis to `top`."""
    return segments(x, 0, x, top, color=color, dash="dashed", width=1.8)


def hair(shape: Shape) -> float:
    """Return a distance too small to see, yet larger than the rounding error of a grid."""
    return (shape.xlim[1] - shape.xlim[0]) * 1e-9


def probability_text(p: float, d: Distribution | None = None) -> str:
    """Return a probability as text. Draws that all fall on one side give only a bound."""
    if isinstance(d, Draws) and p in (0, 1):
        return f"> 1 − 1/{len(d):,}" if p else f"< 1/{len(d):,}"
    return format_probability(p)


def statement(event: str, p: float, d: Distribution | None = None) -> str:
    """Return "P(event) = 0.25", or "P = 0.25" for no event."""
    text = probability_text(p, d)
    return f"P({event})".removesuffix("()") + (" = " if text[0].isdigit() else " ") + text


def hypothesis_areas(shape: Shape, null_region: tuple[float, float]) -> list[Mark]:
    """Return the shape in two colours: one within the region, and one elsewhere."""
    low, high = null_region[0] - hair(shape), null_region[1] + hair(shape)
    marks = shape.shade(low, high, "accent", 0.45)
    for part in [(-math.inf, low), (high, math.inf)]:
        marks += shape.shade(*part, "posterior", 0.25)
    return marks + shape.body()


def interval_row(
    interval: Interval, row: float, ends: Sequence[str], color: str = "posterior"
) -> list[Mark]:
    """Return an interval as a level bar at the height `row`, with text at its two `ends`."""
    lows, highs = np.transpose(interval.pieces)
    return [
        segments(lows, row, highs, row, color=color, width=5),
        Label(interval.low, row, ends[0], color, "left"),
        Label(interval.high, row, ends[1], color, "right"),
    ]
