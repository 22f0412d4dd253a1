"""Find each label a place inside its panel, clear of the lines and of other labels."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.plot.render.layout import Box
from bayesgrid.plot.render.style import LINE_HEIGHT, TEXT, shorten, text_width
from bayesgrid.plot.scene.marks import Bars, Contour, Curve, Label, Mark, Markers

_SIDES = {"above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0), "center": (0, 0)}
_COMPASS = [(x, y) for y in (-1, 0, 1) for x in (0, 1, -1) if x or y]
_GAPS = (8, 18, 30, 46, 66, 92, 125, 165)
# Every place a label may take: a direction from its point, and a gap in pixels.
_DX, _DY, _GAP = np.array([(0, 0, 0)] + [(x, y, gap) for gap in _GAPS for x, y in _COMPASS]).T
_SPACING = 7  # pixels between the points that stand in for a line


@dataclass(frozen=True)
class Placed:
    """A label's text, its centre and the line (x0, y0, x1, y1) to its point, in box pixels."""

    text: str
    x: float
    y: float
    half_w: float
    half_h: float
    leader: tuple[float, float, float, float] | None

    def overlaps(self, other: Self) -> bool:
        """Return whether the two texts touch."""
        across = abs(self.x - other.x) < self.half_w + other.half_w + 4
        return across and abs(self.y - other.y) < self.half_h + other.half_h

    def crosses(self, other: Self) -> bool:
        """Return whether this leader enters the other's text, by the separating axis test."""
        if not self.leader:
            return False
        x0, y0, x1, y1 = self.leader
        dx, dy = (x1 - x0) / 2, (y1 - y0) / 2
        gap_x, gap_y = x0 + dx - other.x, y0 + dy - other.y
        return (
            abs(gap_x) < other.half_w + abs(dx)
            and abs(gap_y) < other.half_h + abs(dy)
            and abs(gap_x * dy - gap_y * dx) < other.half_w * abs(dy) + other.half_h * abs(dx)
        )


def place_labels(marks: Sequence[Mark], box: Box) -> list[Placed]:
    """Place the labels among `marks` in turn, so that earlier ones get the better places."""
    labels = [mark for mark in marks if isinstance(mark, Label)]
    if not labels:
        return []
    drawn = _drawn_points(marks, box)
    placed: list[Placed] = []
    for label in labels:
        places = _places(label, _radius_at(label, marks), drawn, box)
        placed.append(_first_clear(places, placed))
    return placed


def _first_clear(places: Iterator[Placed], earlier: list[Placed]) -> Placed:
    """Return the first place that is clear of the earlier labels, or else one with no leader."""
    rejected = []
    for place in places:
        covers = any(place.overlaps(other) for other in earlier)
        crossed = any(other.crosses(place) for other in earlier)
        if not (covers or crossed or any(map(place.crosses, earlier))):
            return place
        rejected.append((2 * covers + crossed, place))
    return replace(min(rejected, key=lambda pair: pair[0])[1], leader=None)


def _places(label: Label, radius: float, drawn: Array, box: Box) -> Iterator[Placed]:
    """Yield the label's possible places, starting with the nearest that covers no `drawn` point."""
    text = shorten(label.text, box.width - 8)
    half_w = text_width(text) / 2 + 2
    half_h = TEXT * LINE_HEIGHT * (text.count("\n") + 1) / 2
    x = min(max(box.across(label.x)[0], 0), box.width)
    y = min(max(box.down(label.y)[0], 0), box.height)
    reach = np.where(_DX * _DY, 0.7, 1.0) * (_GAP + radius)
    xs = np.minimum(np.maximum(x + _DX * (half_w + reach), half_w + 2), box.width - half_w)
    ys = np.minimum(np.maximum(y + _DY * (half_h + reach), half_h), box.height - half_h - 2)

    side_x, side_y = _SIDES[label.side]
    cost = _GAP + 9.0 * (abs(_DX - side_x) + abs(_DY - side_y))
    # A label for an interval's left end must not stand to its right, nor the reverse.
    cost += 120 * (_DX * side_x < 0)
    covers = (abs(drawn[0] - xs[:, None]) < half_w + 2) & (abs(drawn[1] - ys[:, None]) < half_h + 1)
    covered = covers.sum(axis=1)
    order = np.argsort(cost + 170 * (covered > 0) + 4 * covered, kind="stable")

    for at_x, at_y in zip(xs[order].tolist(), ys[order].tolist(), strict=True):
        end_x = min(max(x, at_x - half_w), at_x + half_w)
        end_y = min(max(y, at_y - half_h), at_y + half_h)
        leader = None
        if label.leader and math.hypot(end_x - x, end_y - y) > 12 + radius:
            # A vertical leader would seem to lengthen the line at an interval's end.
            leader = (x, y, at_x if side_x and abs(end_x - x) < 10 else end_x, end_y)
        yield Placed(text, at_x, at_y, half_w, half_h, leader)


def _radius_at(label: Label, marks: Sequence[Mark]) -> float:
    """Return the radius of the marker that the label names, if it names one."""
    dots = (mark for mark in marks if isinstance(mark, Markers) and np.isscalar(mark.x))
    return max((dot.radius for dot in dots if (dot.x, dot.y) == (label.x, label.y)), default=0)


def _drawn_points(marks: Sequence[Mark], box: Box) -> Array:
    """Return x and y of points that follow every line, bar and marker."""
    points = [np.empty((2, 0))]
    for mark in marks:
        if not isinstance(mark, Curve | Contour | Bars | Markers):
            continue
        x, y = box.across(mark.x), box.down(mark.y)
        if isinstance(mark, Curve | Contour):
            if mark.width >= 1:  # Text reads well enough over a hairline.
                points.append(_along(x, np.maximum(y, -_SPACING)))
        elif isinstance(mark, Markers):
            r = mark.radius
            points += [np.array([x - r, y - r]), np.array([x + r, y + r])]
        else:
            half = np.asarray(mark.width) / 2
            for edge in (np.subtract(mark.x, half), mark.x, np.add(mark.x, half)):
                points.append(np.array([box.across(edge), y]))
    return np.concatenate(points, axis=1)


def _along(x: Array, y: Array) -> Array:
    """Return evenly spaced points along a line, skipping its gaps."""
    if x.size < 2:
        return np.empty((2, 0))
    lengths = np.hypot(x[1:] - x[:-1], y[1:] - y[:-1])
    travelled = np.concatenate([[0], np.cumsum(np.where(lengths > 0, lengths, 1e-9))])
    stops = np.arange(0, travelled[-1], max(_SPACING, travelled[-1] / 600))
    return np.array([np.interp(stops, travelled, x), np.interp(stops, travelled, y)])
