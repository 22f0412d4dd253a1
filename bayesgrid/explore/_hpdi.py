"""What "highest density" means."""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.formatting import format_percent, format_probability
from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Discrete, Distribution, Interval
from bayesgrid.distributions.combining.on_grids import DerivedGrid
from bayesgrid.distributions.internal.listed import runs
from bayesgrid.explore.common import inputs
from bayesgrid.explore.common.sliders import knob, round_values, slider
from bayesgrid.explore.widget.controls import Drag
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.plot import Band, Curve, Label, Markers, Panel, Scene, segments
from bayesgrid.plot.scene.marks import Mark
from bayesgrid.plot.scene.ranges import close_view
from bayesgrid.plot.scene.regions import dashed_line, interval_marks
from bayesgrid.plot.scene.shape_of import shape_of
from bayesgrid.plot.scene.shapes import Histogram, Shape
from bayesgrid.plot.scene.wording import in_words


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
    d, mass = inputs.distribution(d), checks.share(mass)
    target = d.hpdi(mass)
    xlim = close_view(d, [target.low, target.high])
    shape = shape_of(d, xlim, density=isinstance(d, DerivedGrid))
    slices = _of_density(d, target) if isinstance(d, Continuous) else _of_bars(d, shape)
    order = np.argsort(-slices.heights, kind="stable")
    heights, held = slices.heights[order], np.append(0, np.cumsum(slices.masses[order]))
    # Estimate the density with `mass` above it. Use the exact HPDI's if that is within 5%.
    rough = heights[min(int(np.searchsorted(held, mass - 1e-12)), order.size) - 1]
    start = float(next((x for x in slices.exact if math.isclose(x, rough, rel_tol=0.05)), rough))
    ceiling = 1.2 * max(shape.top, start)
    control = slider("waterline", round_values((0, ceiling / 1.1))[1:], start)
    levels = np.linspace(0, ceiling, 200)
    trace = Curve(
        100 * held[np.searchsorted(-heights, -levels, "right")], levels, "muted", width=2.5
    )

    def draw(waterline: float) -> tuple[Scene, Interval]:
        found, level = slices.set_above(waterline), f"{waterline:.3g}"
        rounded = Interval(found.pieces, float(format_probability(found.mass)))
        left = _water(shape.xlim, waterline)
        left += interval_marks(shape, rounded) if found.pieces else shape.outline()
        left.append(knob(0.96 * shape.xlim[0] + 0.04 * shape.xlim[1], waterline, "sky"))
        right = [*_water((0, 100), waterline), trace, dashed_line(100 * mass, ceiling, "accent")]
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


class _Slices(NamedTuple):
    """A distribution cut into vertical slices, and the function from a level to the set above."""

    heights: Array
    masses: Array
    set_above: Callable[[float], Interval]
    exact: Iterable[float] = ()  # the density at the ends of the HPDI that was asked for


def _of_density(d: Continuous, target: Interval) -> _Slices:
    levels = np.sin(np.linspace(0, np.pi / 2, 2001)) ** 2  # closer together in the tails
    x = d.quantile((levels[1:] + levels[:-1]) / 2)
    return _Slices(d.pdf(x), np.diff(levels), d.region_above, d.pdf(np.ravel(target.pieces)))


def _of_bars(d: Distribution, shape: Shape) -> _Slices:
    """Return one slice for each bar or bin that `shape` draws."""
    lefts = rights = shape.x
    heights = masses = shape.y
    if isinstance(shape, Histogram):
        lefts, rights, heights = shape.bins.edges[:-1], shape.bins.edges[1:], shape.bins.density
        masses = heights * (rights - lefts)
    elif isinstance(d, Discrete):  # Some of its values may lie beyond the axis.
        lefts = rights = d.values
        heights, masses = d.density if isinstance(d, DerivedGrid) else d.mass, d.mass

    def set_above(level: float) -> Interval:
        above = heights >= level * (1 - 1e-11)
        first, last = runs(above)
        pieces = zip(lefts[first].tolist(), rights[last].tolist(), strict=True)
        return Interval(tuple(pieces), float(masses[above].sum()), "HPDI")

    return _Slices(heights, masses, set_above)


def _water(xlim: tuple[float, float], level: float) -> list[Mark]:
    surface = segments(xlim[0], level, xlim[1], level, color="sky", width=2)
    return [Band(xlim, [level, level], "sky", 0.13), surface]
