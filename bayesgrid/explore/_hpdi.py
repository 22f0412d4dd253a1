"""What "highest density" means."""

from __future__ import annotations

from typing import Any

import numpy as np

from bayesgrid.distributions import Continuous, Discrete, Distribution, Interval
from bayesgrid.explore.common import setup
from bayesgrid.explore.common.sliders import knob, round_values, slider
from bayesgrid.explore.widget.controls import Drag
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.plot import Band, Curve, Label, Markers, Panel, Scene, segments
from bayesgrid.plot.scene.marks import Mark
from bayesgrid.plot.scene.ranges import close_view
from bayesgrid.plot.scene.regions import in_words, interval_marks, numbers, rule
from bayesgrid.plot.scene.shapes import Histogram, Shape, shape_of
from bayesgrid.text import checks
from bayesgrid.text.checks import Array
from bayesgrid.text.formatting import format_percent, format_probability


def hpdi(d: Any = None, mass: float = 0.89, *, xlabel: str = "θ") -> Explorer:
    """Drag a waterline up and down a density. What stands above it is an HPDI.

    The control is ``waterline``. ``result`` is the set above it, with the `mass` that it
    holds. For draws the waterline cuts their histogram, so the set is only as fine as its bins.

    Parameters
    ----------
    d : distribution, optional
        Any distribution, grid or draws. The default is the lecture's Beta(15, 4).
    mass : float
        The waterline opens where this much probability stands above it.
    xlabel : str
        The parameter's name.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.explore.hpdi().result
    89% HPDI: [0.654, 0.935]
    """
    d, mass = setup.distribution(d), checks.share(mass)
    target = d.hpdi(mass)
    shape = shape_of(d, close_view(d, [target.low, target.high]))
    lows, highs, heights, weights = _columns(d, shape)
    order = np.argsort(-heights, kind="stable")
    held = np.append(0, np.cumsum(weights[order]))
    start = float(heights[order[min(int(np.searchsorted(held, mass - 1e-12)), order.size) - 1]])
    if isinstance(d, Continuous):
        at_ends = d.pdf(np.ravel(target.pieces))
        start = (
            float(at_ends[np.abs(at_ends - start).argmin()])
            if np.isclose(at_ends, start, 0.01).any()
            else start
        )
    ceiling = 1.2 * max(shape.top, start)
    control = slider("waterline", round_values((0, ceiling / 1.1))[1:], start)
    levels = np.linspace(0, ceiling, 200)
    trace = Curve(
        100 * held[np.searchsorted(-heights[order], -levels, "right")], levels, "muted", width=2.5
    )

    def set_above(level: float) -> Interval:
        if isinstance(d, Continuous):
            return d.region_above(level)
        above = heights >= level * (1 - 1e-11)
        first, last = np.flatnonzero(np.diff(above, prepend=False, append=False)).reshape(-1, 2).T
        pieces = zip(lows[first].tolist(), highs[last - 1].tolist(), strict=True)
        return Interval(tuple(pieces), float(weights[above].sum()), "HPDI")

    def draw(waterline: float) -> tuple[Scene, Interval]:
        found, level = set_above(waterline), numbers(waterline, scale=ceiling)[0]
        rounded = Interval(found.pieces, float(format_probability(found.mass)))
        left = _water(shape.xlim, waterline)
        left += interval_marks(shape, rounded) if found.pieces else shape.body()
        left.append(knob(0.96 * shape.xlim[0] + 0.04 * shape.xlim[1], waterline, "sky"))
        right = [*_water((0, 100), waterline), trace, rule(100 * mass, ceiling, "accent")]
        right += [Markers(min(100 * found.mass, 100), waterline, "posterior", radius=8)]
        right += [Label(100 * mass, 0.95 * ceiling, format_percent(mass), "accent", "left")]
        panels = [
            shape.panel(left, xlabel=xlabel, ylim=(0, ceiling), weight=2.8),
            Panel(right, (0, 100), (0, ceiling), "% on dry land", "", yticks=()),
        ]
        count = len(found.pieces)
        caption = (
            f"The {shape.ylabel} is at least {level} from {in_words(found)}. That set"
            f"{f', in {count} pieces,' if count > 1 else ''} holds "
            f"{format_percent(rounded.mass)} of the probability, and no shorter set holds as much."
            if count
            else f"The {shape.ylabel} never reaches {level}, so nothing stands above the water."
        )
        alt = f"The distribution of {xlabel} cut by a waterline, beside the probability above it."
        return Scene(panels, alt, caption), found

    return Explorer(draw, {"waterline": control}, Drag("waterline", axis="y"))


def _columns(d: Distribution, shape: Shape) -> tuple[Array, Array, Array, Array]:
    """Return `d` as columns: their left and right ends, heights and probabilities."""
    if isinstance(d, Continuous):
        x, weights = setup.atoms(d)
        return x, x, d.pdf(x), weights
    if isinstance(d, Discrete):
        return d.values, d.values, d.mass, d.mass
    if isinstance(shape, Histogram):
        left, right = shape.x - shape.widths / 2, shape.x + shape.widths / 2
        return left, right, shape.y, np.diff(d.cdf(right), prepend=d.prob(below=left[0]))
    return shape.x, shape.x, shape.y, shape.y


def _water(xlim: tuple[float, float], level: float) -> list[Mark]:
    surface = segments(xlim[0], level, xlim[1], level, color="sky", width=2)
    return [Band(xlim, [level, level], "sky", 0.13), surface]
