"""The three ways to draw and shade a distribution: a line, a histogram and a bar chart."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions.internal.listed import even_step
from bayesgrid.plot.scene.histogram import Bins
from bayesgrid.plot.scene.marks import Band, Bars, Curve, Mark, Markers, Panel
from bayesgrid.plot.scene.ranges import Range, stepped, tolerance

HEADROOM = 1.22  # The y axis ends this far above the highest point, leaving room for labels.


@dataclass(frozen=True, eq=False)
class Shape:
    """A distribution as a line through (x, y). `top` is the height that an axis must reach.

    A line through many separate values has `bins`, which hold their probabilities.
    """

    x: Array
    y: Array
    xlim: Range
    top: float
    ylabel: str = "density"
    bins: Bins | None = None

    has_bars = False  # whether each value has a bar of its own
    _fill_opacity = 0.14

    def height(self, x: float) -> float:
        """Return the drawn height at `x`: the higher side of a step, and never much above `top`."""
        sides = x + np.array([-1, 0, 1]) * tolerance(self.xlim)
        return min(float(np.interp(sides, self.x, self.y, 0, 0).max()), self.top * 1.05)

    def span(self, low: float, high: float) -> Range:
        """Return the ends of the area that stands for the values from `low` to `high`."""
        return self.bins.span(low, high) if self.bins else (low, high)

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

    def outline(self, color: str = "posterior") -> list[Mark]:
        """Return the shape unshaded, to go on top of its shaded parts."""
        return self.line(color)

    def filled(self, color: str = "posterior") -> list[Mark]:
        """Return the shape as it is drawn when no part is singled out."""
        return self.shade(-math.inf, math.inf, color, self._fill_opacity) + self.outline(color)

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


class Histogram(Shape):
    """A line that steps along the tops of the `bins`."""

    bins: Bins
    _fill_opacity = 0.35

    def line(self, color: str = "posterior", **style: Any) -> list[Mark]:
        return [Curve(self.x, self.y, color, width=1.8)]


@dataclass(frozen=True, eq=False, kw_only=True)
class BarChart(Shape):
    """A bar on each of a few separate values."""

    width: float

    has_bars = True
    _fill_opacity = 0.35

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

    def outline(self, color: str = "posterior") -> list[Mark]:
        across = np.add.outer(self.x, np.array([-1, -1, 1, 1, np.nan]) * self.width / 2)
        up = np.outer(self.y, [0, 1, 1, 0, np.nan])
        seen = self.y > self.top / 1000
        return [Curve(across[seen].ravel(), up[seen].ravel(), color, width=1.2)]

    @property
    def whole(self) -> bool:
        return bool(self.x.size and np.all(self.x == np.round(self.x)))


def ceiling_of(shapes: Iterable[Shape]) -> float:
    """Return the top of a y axis that holds all the shapes and their labels."""
    return HEADROOM * max((shape.top for shape in shapes if shape.y.any()), default=1.0)


def stepped_ceiling(usual: float, *shapes: Shape, room: float = 1.08) -> float:
    """Return the `usual` top of an explorer's y axis, doubled to leave `room` above every shape."""
    _, top = stepped((0, usual), *(room * shape.top for shape in shapes))
    return top if shapes[0].ylabel == "density" else min(top, max(room, 1.15))
