"""Any distribution as something to draw and shade: a line, a histogram or a row of bars."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any, ClassVar

import numpy as np

from bayesgrid.distributions import Continuous, Discrete, Distribution, Draws
from bayesgrid.distributions.cells import Cells
from bayesgrid.distributions.listed import even_step
from bayesgrid.plot.scene.histogram import Bins, edges_between, even_edges, moved_to, tally
from bayesgrid.plot.scene.marks import Band, Bars, Curve, Mark, Markers, Panel, segments
from bayesgrid.plot.scene.ranges import Range
from bayesgrid.text.checks import Array

HEADROOM = 1.22  # The y axis ends this far above the highest point, leaving room for labels.
MOST_BARS = 130
_MOST_BINS = 80
_MOST_POINTS = 1200  # on a line: about two for each pixel


@dataclass(frozen=True, eq=False)
class Shape:
    """A distribution as a line through (x, y). `top` is the height that an axis must reach.

    A shape made from separate values has `bins`, which hold their probabilities.
    """

    x: Array
    y: Array
    xlim: Range
    top: float
    ylabel: str = "density"
    bins: Bins | None = None
    has_bars: ClassVar[bool] = False  # whether each value has a bar of its own

    def height(self, x: float) -> float:
        """Return the drawn height at `x`, which is never much above `top`."""
        return min(float(np.interp(x, self.x, self.y, left=0, right=0)), self.top * 1.05)

    def span(self, low: float, high: float) -> Range:
        """Return the ends of the area that stands for the values from `low` to `high`."""
        return self.bins.span(low, high) if self.bins and not self.has_bars else (low, high)

    def line(self, color: str = "posterior", **style: Any) -> list[Mark]:
        """Return marks that trace the shape and leave other shapes visible."""
        return [Curve(self.x, self.y, color, **style)]

    def shade(
        self, low: float, high: float, color: str = "posterior", opacity: float = 0.35
    ) -> list[Mark]:
        """Return marks that fill the shape from `low` to `high`, both included."""
        low, high = self.span(low, high)
        low, high = max(low, self.x[0]), min(high, self.x[-1])
        if not low < high:
            return []
        inside = (self.x >= low) & (self.x <= high)
        first, last = np.interp([low, high], self.x, self.y)
        x = np.concatenate([[low], self.x[inside], [high]])
        return [Band(x, np.concatenate([[first], self.y[inside], [last]]), color, opacity)]

    def body(self, color: str = "posterior") -> list[Mark]:
        """Return the shape unshaded, to go on top of its shaded parts."""
        return self.line(color)

    def filled(self, color: str = "posterior") -> list[Mark]:
        """Return the shape as it is drawn when no part is singled out."""
        return self.shade(-math.inf, math.inf, color, 0.14) + self.body(color)

    def panel(self, marks: list[Mark], **settings: Any) -> Panel:
        """Return a panel whose axes suit this shape, unless `settings` say otherwise."""
        ylim = (0.0, self.top * HEADROOM)
        return replace(
            Panel(marks, self.xlim, ylim, ylabel=self.ylabel, whole_x=self.whole), **settings
        )

    @property
    def whole(self) -> bool:
        """Whether only whole numbers have probability."""
        return False


@dataclass(frozen=True, eq=False, kw_only=True)
class Histogram(Shape):
    """Bins centred on x."""

    widths: Array

    def height(self, x: float) -> float:
        near = abs(self.x - x) <= self.widths * 0.500001
        return float(self.y[near].max(initial=0))

    def line(self, color: str = "posterior", **style: Any) -> list[Mark]:
        x = np.column_stack([self.x - self.widths / 2, self.x + self.widths / 2]).ravel()
        return [Curve(x, np.repeat(self.y, 2), color, width=2)]

    def shade(
        self, low: float, high: float, color: str = "posterior", opacity: float = 0.35
    ) -> list[Mark]:
        low, high = self.span(low, high)
        left = np.maximum(self.x - self.widths / 2, low)
        right = np.minimum(self.x + self.widths / 2, high)
        kept = left < right
        centres, widths = (left + right)[kept] / 2, (right - left)[kept]
        return [Bars(centres, self.y[kept], widths, color, opacity)]

    def body(self, color: str = "posterior") -> list[Mark]:
        edges = self.x + self.widths / 2
        walls = segments(edges, 0, edges, self.y, color=color, width=0.4)
        steps = np.column_stack([edges - self.widths, edges]).ravel()
        outline = Curve(np.pad(steps, 1, "edge"), np.pad(np.repeat(self.y, 2), 1), color, width=1.6)
        return [walls, outline]

    def filled(self, color: str = "posterior") -> list[Mark]:
        return self.shade(-math.inf, math.inf, color) + self.body(color)


@dataclass(frozen=True, eq=False, kw_only=True)
class Spikes(Shape):
    """A bar on each of a few separate values."""

    width: float
    has_bars: ClassVar[bool] = True

    def height(self, x: float) -> float:
        return float(self.y[abs(self.x - x) <= self.width / 2].max(initial=0))

    def line(self, color: str = "posterior", **style: Any) -> list[Mark]:
        dots = Markers(self.x, self.y, color, radius=5 if self.x.size <= 40 else 2.5)
        joined = replace(Curve(self.x, self.y, color, **style), width=1.2)
        return [joined, dots] if even_step(self.x) else [dots]

    def shade(
        self, low: float, high: float, color: str = "posterior", opacity: float = 0.35
    ) -> list[Mark]:
        kept = (self.x >= low) & (self.x <= high)
        return [Bars(self.x[kept], self.y[kept], self.width, color, min(1.5 * opacity, 1))]

    def body(self, color: str = "posterior") -> list[Mark]:
        across = np.add.outer(self.x, np.array([-1, -1, 1, 1, np.nan]) * self.width / 2)
        up = np.outer(self.y, [0, 1, 1, 0, np.nan])
        seen = self.y > self.top / 1000
        return [Curve(across[seen].ravel(), up[seen].ravel(), color, width=1.2)]

    def filled(self, color: str = "posterior") -> list[Mark]:
        return self.shade(-math.inf, math.inf, color) + self.body(color)

    @property
    def whole(self) -> bool:
        return bool(self.x.size and np.all(self.x == np.round(self.x)))


@singledispatch
def shape_of(
    d: Distribution, xlim: Range, *, density: bool = False, cuts: Iterable[float] = ()
) -> Shape:
    """Return the shape of `d` within `xlim`.

    With `density`, the probabilities of separate values are divided by their spacing, so that
    they can share an axis with a density. A histogram has an edge at each of the `cuts`.
    """
    raise TypeError(f"There is no way to draw {d!r}.")


@shape_of.register
def _of_discrete(d: Discrete, xlim: Range, *, density: bool = False, **_: Any) -> Shape:
    shown = d.values[_within(d.values, xlim)]
    if density and isinstance(d, Cells) and shown.size <= MOST_BARS:
        # A transformed grid stands for a density, and each point has a width of its own.
        heights = d.density[_within(d.values, xlim)]
        return replace(
            _bars(d.values, d.mass, xlim, False, "density"), y=heights, top=_top(heights)
        )
    if shown.size <= MOST_BARS or even_step(shown):
        return of_masses(d.values, d.mass, xlim, density=density)
    edges = edges_between(shown, (xlim[1] - xlim[0]) / _MOST_BINS)
    return _histogram(Bins(d.values, d.mass, edges), xlim)


@shape_of.register
def _of_draws(d: Draws, xlim: Range, *, density: bool = False, cuts: Iterable[float] = ()) -> Shape:
    values, shares = tally(d.sorted, 1e-13 * max(map(abs, xlim)))
    shown, distinct = d.sorted[_within(d.sorted, xlim)], values[_within(values, xlim)]
    tied, whole = distinct.size <= shown.size / 2, np.all(distinct == np.round(distinct))
    if distinct.size <= (40 if tied else 1) or (whole and np.ptp(distinct) < MOST_BARS):
        return _bars(values, shares, xlim, density, "share of draws")
    edges = even_edges(shown, (xlim[1] - xlim[0]) / _MOST_BINS)
    edges = edges_between(distinct, edges[1] - edges[0]) if tied or whole else moved_to(edges, cuts)
    return _histogram(Bins(values, shares, edges), xlim)


def of_masses(
    values: Array, mass: Array, xlim: Range, *, density: bool = False, ylabel: str = "probability"
) -> Shape:
    """Return bars of height `mass`, or a line along their tops if they are too many to see."""
    shown = _within(values, xlim)
    x, y = np.asarray(values[shown], float), mass[shown]
    if x.size <= MOST_BARS:
        return _bars(values, mass, xlim, density, ylabel)
    if not (step := even_step(x)):
        return Shape(x, y, xlim, _top(y), ylabel)
    bins = Bins(values, mass, np.append(x - step / 2, x[-1] + step / 2))
    if x.size > _MOST_POINTS:  # Keep the highest of each run of points.
        run = math.ceil(x.size / _MOST_POINTS)
        kept = np.arange(0, x.size, run) + np.pad(y, (0, -x.size % run)).reshape(-1, run).argmax(1)
        x, y = x[kept], y[kept]
    x, y = np.concatenate([bins.edges[:1], x, bins.edges[-1:]]), np.pad(y, 1, "edge")
    if density:
        y, ylabel = y / step, "density"
    return Shape(x, y, _widened(xlim, bins.edges), _top(y), ylabel, bins)


def _bars(values: Array, mass: Array, xlim: Range, density: bool, ylabel: str) -> Spikes:
    shown, span = _within(values, xlim), xlim[1] - xlim[0]
    x, y = np.asarray(values[shown], float), mass[shown]
    if density:  # One divisor for all, so that equal probabilities keep equal heights.
        gaps = np.diff(x if x.size > 1 else values)
        y, ylabel = y / (np.median(gaps) if gaps.size else 1), "density"
    width = float(np.clip(0.8 * np.diff(x).min(initial=span), span / 200, span / 16))
    xlim = _widened(xlim, np.append(x - 0.75 * width, x + 0.75 * width))
    one_bin = Bins(values, mass, np.array(xlim))
    return Spikes(x, y, xlim, _top(y), ylabel, one_bin, width=width)


def _histogram(bins: Bins, xlim: Range) -> Histogram:
    edges, y = bins.edges, bins.density
    centres, widths = (edges[1:] + edges[:-1]) / 2, np.diff(edges)
    return Histogram(centres, y, _widened(xlim, edges), _top(y), bins=bins, widths=widths)


@shape_of.register
def _of_continuous(d: Continuous, xlim: Range, **_: Any) -> Shape:
    low, high = np.clip(d.support, *xlim)
    marks = d.landmarks
    x = np.union1d(np.linspace(low, high, 240), marks[(marks > low) & (marks < high)])
    if d.is_proper:
        return of_curve(x, d.pdf(x), xlim)
    with np.errstate(all="ignore"):
        shape = of_curve(x, np.exp(d.log_weight(x)), xlim)
    # An improper density has no scale of its own, so choose one that fits the picture.
    scale = 1 / (shape.top * (xlim[1] - xlim[0]))
    return Shape(shape.x, shape.y * scale, xlim, shape.top * scale)


def of_curve(x: Array, y: Array, xlim: Range) -> Shape:
    """Return the shape of a density that is zero outside `x`, and may be infinite in places."""
    span = x[-1] - x[0]
    steady = np.isfinite(y)
    for pole in x[~steady]:
        steady &= abs(x - pole) > span / 100
    top = _top(y[steady])
    y = np.minimum(y, top * 1e6)
    if x[0] > xlim[0]:
        x, y = np.concatenate([[xlim[0], x[0]], x]), np.concatenate([[0, 0], y])
    if x[-1] < xlim[1]:
        x, y = np.concatenate([x, [x[-1], xlim[1]]]), np.concatenate([y, [0, 0]])
    return Shape(x, y, xlim, top)


def ceiling_of(shapes: Iterable[Shape]) -> float:
    """Return the top of a y axis that holds all the shapes and their labels."""
    return HEADROOM * max((shape.top for shape in shapes if shape.y.any()), default=1.0)


def _widened(xlim: Range, points: Array) -> Range:
    return float(points.min(initial=xlim[0])), float(points.max(initial=xlim[1]))


def _within(ordered: Array, xlim: Range) -> slice:
    return slice(np.searchsorted(ordered, xlim[0]), np.searchsorted(ordered, xlim[1], "right"))


def _top(heights: Array) -> float:
    return float(heights.max(initial=0)) or 1.0
