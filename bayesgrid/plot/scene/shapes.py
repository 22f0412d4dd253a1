"""Any distribution as something to draw and shade: a line, a histogram or a row of bars."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesgrid.distributions import Continuous, Discrete, Distribution, Draws
from bayesgrid.plot.scene.histogram import histogram, tied_values
from bayesgrid.plot.scene.marks import Band, Bars, Curve, Mark, Markers, Panel, segments
from bayesgrid.plot.scene.ranges import Range
from bayesgrid.text.checks import Array

HEADROOM = 1.22  # The y axis ends this far above the highest point, leaving room for labels.
MOST_BARS = 130
_COLUMNS = 600  # More points than this, side by side, cannot be told apart.


@dataclass(frozen=True, eq=False)
class Shape:
    """A distribution as a line through (x, y). `top` is the height that an axis must reach."""

    x: Array
    y: Array
    xlim: Range
    top: float
    ylabel: str = "density"

    def height(self, x: float) -> float:
        """Return the drawn height at `x`, which is never much above `top`."""
        return min(float(np.interp(x, self.x, self.y, left=0, right=0)), self.top * 1.05)

    def line(self, color: str = "posterior", **style: Any) -> list[Mark]:
        """Return marks that trace the shape and leave other shapes visible."""
        return [Curve(self.x, self.y, color, **style)]

    def shade(
        self, low: float, high: float, color: str = "posterior", opacity: float = 0.35
    ) -> list[Mark]:
        """Return marks that fill the shape from `low` to `high`, both included."""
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

    def height(self, x: float) -> float:
        return float(self.y[abs(self.x - x) <= self.width / 2].max(initial=0))

    def line(self, color: str = "posterior", **style: Any) -> list[Mark]:
        dots = Markers(self.x, self.y, color, radius=5 if self.x.size <= 40 else 2.5)
        return [replace(Curve(self.x, self.y, color, **style), width=1.2), dots]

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


def shape_of(d: Distribution, xlim: Range, *, density: bool = False) -> Shape:
    """Return the shape of `d` within `xlim`.

    With `density`, the probability of each separate value is divided by the width that it
    stands for, so that it can share an axis with a density.
    """
    if isinstance(d, Continuous):
        return _of_continuous(d, xlim)
    if isinstance(d, Discrete):
        return of_masses(d.values, d.mass, xlim, density=density)
    assert isinstance(d, Draws)
    ordered = d.sorted
    shown = ordered[_within(ordered, xlim)]
    values, counts = tied_values(shown)
    if 0 < values.size <= (80 if np.all(values == np.round(values)) else 40):
        shares = counts / ordered.size
        return of_masses(values, shares, xlim, density=density, ylabel="share of draws")
    if ordered[0] == ordered[-1]:
        return of_masses(ordered[:1], np.ones(1), xlim, density=density, ylabel="share of draws")
    edges, heights = histogram(ordered, values, xlim)
    centres = (edges[1:] + edges[:-1]) / 2
    return Histogram(centres, heights, xlim, _top(heights), widths=np.diff(edges))


def of_masses(
    values: Array, mass: Array, xlim: Range, *, density: bool = False, ylabel: str = "probability"
) -> Shape:
    """Return bars of height `mass`, or a line along their tops if they are too many to see."""
    shown = _within(values, xlim)
    x, y = np.asarray(values[shown], float), mass[shown]
    if density and values.size > 1:
        y, ylabel = y / np.gradient(values)[shown], "density"
    span = xlim[1] - xlim[0]
    if x.size <= MOST_BARS:
        width = float(np.clip(0.8 * np.diff(x).min(initial=span), span / 200, span / 16))
        wider = (min([xlim[0], *(x[:1] - 0.75 * width)]), max([xlim[1], *(x[-1:] + 0.75 * width)]))
        return Spikes(x, y, (float(wider[0]), float(wider[1])), _top(y), ylabel, width=width)
    if x.size > 2 * _COLUMNS:
        starts = np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], _COLUMNS)))
        x, y = x[starts], np.maximum.reduceat(y, starts)
    return Shape(x, y, xlim, _top(y), ylabel)


def _of_continuous(d: Continuous, xlim: Range) -> Shape:
    low, high = np.clip(d.support, *xlim)
    marks = d.landmarks
    x = np.union1d(np.linspace(low, high, 240), marks[(marks > low) & (marks < high)])
    if d.is_proper:
        return of_curve(x, d.pdf(x), xlim)
    with np.errstate(all="ignore"):
        shape = of_curve(x, np.exp(d.log_weight(x)), xlim)
    # With no area to normalise by, any scale will do: this one suits the picture.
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


def _within(ordered: Array, xlim: Range) -> slice:
    return slice(np.searchsorted(ordered, xlim[0]), np.searchsorted(ordered, xlim[1], "right"))


def _top(heights: Array) -> float:
    return float(heights.max(initial=0)) or 1.0
