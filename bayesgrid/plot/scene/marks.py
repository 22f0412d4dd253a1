"""What a picture shows, as plain data. `to_svg` and `draw` show the same scene."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self, cast

import contourpy
import numpy as np
from numpy.typing import ArrayLike

Side = Literal["above", "below", "left", "right", "center"]


@dataclass(frozen=True, eq=False)
class Curve:
    """A line through the points (x, y). A NaN leaves a gap."""

    x: ArrayLike
    y: ArrayLike
    color: str = "posterior"
    dash: Literal["solid", "dashed", "dotted"] = "solid"
    width: float = 3.0


@dataclass(frozen=True, eq=False)
class Band:
    """The shaded area between `base` and the line through (x, y)."""

    x: ArrayLike
    y: ArrayLike
    color: str = "posterior"
    opacity: float = 0.3
    base: float = 0.0


@dataclass(frozen=True, eq=False)
class Bars:
    """Bars of height `y` centred on `x`. `width` is in the units of x."""

    x: ArrayLike
    y: ArrayLike
    width: ArrayLike
    color: str = "posterior"
    opacity: float = 0.55


@dataclass(frozen=True, eq=False)
class Contour:
    """The shaded area within closed lines through (x, y), and its outline.

    A NaN ends each line. One that runs the opposite way round, inside another, is a hole.
    """

    x: ArrayLike
    y: ArrayLike
    color: str = "posterior"
    opacity: float = 0.22
    width: float = 2.0

    @classmethod
    def above(cls, x: ArrayLike, y: ArrayLike, z: ArrayLike, level: float, **style: Any) -> Self:
        """Return the area in which `z`, with a row for each x, is above `level`."""
        lines = contourpy.contour_generator(x, y, np.transpose(z), fill_type="ChunkCombinedOffset")
        (points,), (starts,) = cast(Any, lines.filled(level, np.inf))
        if points is None:
            return cls([], [], **style)
        across, up = np.insert(points, starts[1:].astype(int), np.nan, axis=0).T
        return cls(across, up, **style)


@dataclass(frozen=True, eq=False)
class Markers:
    """Dots of `radius` pixels at (x, y). Hollow ones mark what can be dragged."""

    x: ArrayLike
    y: ArrayLike
    color: str = "ink"
    radius: float = 5.0
    hollow: bool = False


@dataclass(frozen=True)
class Label:
    """Text that belongs to the point (x, y).

    It goes on the given `side` if there is room. Otherwise it moves to the nearest free
    place, and a thin line leads back to the point unless `leader` is false.
    """

    x: float
    y: float
    text: str
    color: str = "ink"
    side: Side = "above"
    leader: bool = True


Mark = Curve | Band | Bars | Contour | Markers | Label


@dataclass(frozen=True, eq=False)
class Panel:
    """One pair of axes and the marks on it, drawn in order. Labels go on top.

    `xticks` and `yticks` replace the automatic ticks by (position, text) pairs, or by none.
    `whole_x` keeps the x ticks on whole numbers. `weight` is the panel's share of the scene.
    """

    marks: Sequence[Mark]
    xlim: tuple[float, float]
    ylim: tuple[float, float]
    xlabel: str = "θ"
    ylabel: str = "density"
    title: str = ""
    yticks: tuple[tuple[float, str], ...] | None = None
    xticks: tuple[tuple[float, str], ...] | None = None
    whole_x: bool = False
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Scene:
    """A whole picture: panels side by side or `stacked`, `height` pixels by 760.

    `alt` describes it to someone who cannot see it; `caption` states its numbers in words.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> line = bg.plot.Curve([0, 1], [0, 2])
    >>> scene = bg.plot.Scene([bg.plot.Panel([line], (0, 1), (0, 2))], alt="A rising line.")
    >>> bg.plot.to_svg(scene)[:4]
    '<svg'
    """

    panels: Sequence[Panel]
    alt: str
    caption: str = ""
    height: int = 340
    stacked: bool = False


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **style: Any) -> Curve:
    """Return straight lines from each (x0, y0) to its (x1, y1), as one `Curve`."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    return Curve(np.stack([x0, x1, gap], -1).ravel(), np.stack([y0, y1, gap], -1).ravel(), **style)
