"""The many intervals that hold the same probability."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.formatting import format_percent
from bayesgrid.common.types import Array
from bayesgrid.distributions import Interval
from bayesgrid.explore.common import inputs
from bayesgrid.explore.common.sliders import knob, round_values, slider
from bayesgrid.explore.widget.controls import Drag
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.plot import Curve, Label, Markers, Panel, Scene, segments
from bayesgrid.plot.scene.marks import Mark
from bayesgrid.plot.scene.ranges import stepped, view
from bayesgrid.plot.scene.regions import interval_marks, with_mass_held
from bayesgrid.plot.scene.shape_of import shape_of
from bayesgrid.plot.scene.wording import in_words, numbers


def intervals(d: Any = None, mass: float = 0.89, *, xlabel: str = "θ") -> Explorer:
    """Slide an interval along, holding its probability fixed, and watch its width.

    The control is ``lower_tail``, the probability left below. ``result`` is the interval. The
    shortest is named only once the slider has reached it.

    Parameters
    ----------
    d : distribution, optional
        Any distribution, grid or draws. The default is the lecture's Beta(15, 4).
    mass : float
        The probability that every interval holds.
    xlabel : str
        The parameter's name.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> explorer = bg.explore.intervals()
    >>> explorer.set(lower_tail=0.11)
    >>> explorer.result
    89% credible interval: [0.672, 1.000]
    """
    d, mass = inputs.distribution(d), checks.share(mass)
    spare = float(f"{1 - mass:.14g}")

    def ends(tails: Array) -> Array:
        return d.quantile([tails, np.where(tails < spare, tails + mass, 1)])

    control = slider("lower tail", _tails(spare, ends), spare / 2, spare)
    tails = np.array([tail for _, tail in control.options])
    lows, highs = ends(tails)
    widths = highs - lows
    equal, shortest = int(np.abs(tails - spare / 2).argmin()), int(widths.argmin())
    # This axis must hold still, because the interval is dragged along it.
    low, high = view(d, include=[lows[equal], highs[equal]])
    shape = shape_of(d, (low, high + 0.15 * (high - low)))  # with room for the upper end's label

    least = widths[shortest]
    rise = max(0.3 * least, 1.5 * (widths[equal] - least)) or 1.0
    usual = (max(least - 0.35 * rise, 0), least + rise)
    trace: list[Mark] = [
        Curve(tails, widths, "muted", width=2.5),
        Markers(tails[equal], widths[equal]),
        Label(tails[equal], widths[equal], "equal tails"),
    ]
    answer: list[Mark] = [
        Markers(tails[shortest], least, "accent"),
        Label(tails[shortest], least, "shortest", "accent", "below"),
    ]

    def start_of(tail: float) -> float:
        return float(np.clip(lows[np.searchsorted(tails, tail)], *shape.xlim))

    def draw(lower_tail: float) -> tuple[Scene, Interval]:
        at = int(np.searchsorted(tails, lower_tail))
        found = Interval(((float(lows[at]), float(highs[at])),), mass)
        start = start_of(lower_tail)
        left = interval_marks(shape, with_mass_held(d, found))
        left.append(knob(start, shape.height(start), "posterior"))
        # A bar shows the whole interval, even where the shading is too thin to see.
        left.append(segments(found.low, 1.12 * shape.top, found.high, 1.12 * shape.top, width=4))
        right = [*trace, Markers(lower_tail, found.width, "posterior", radius=8)]
        if np.ptp(widths) <= 1e-9 * least:
            verdict = "Here they are all equally wide."
        elif found.width <= least * (1 + 1e-9):
            verdict, right = "That is the shortest.", answer + right
        else:
            verdict = "Can you find a shorter one?" if abs(at - shortest) > 3 else "Very close."
        ylim = stepped(usual, 1.03 * found.width)
        panels = [
            shape.panel(left, xlabel=xlabel, weight=1.4),
            Panel(right, (0, spare), ylim, "probability left below", "width of the interval"),
        ]
        width = numbers(found.width, scale=least)[0] if math.isfinite(found.width) else "infinitely"
        caption = (
            f"Leave {format_percent(lower_tail)} below and {format_percent(spare - lower_tail)} "
            f"above, and the {format_percent(mass)} interval is {in_words(found)}: "
            f"{width} wide. {verdict}"
        )
        alt = f"An interval of {xlabel}, shaded, beside the widths of all such intervals."
        return Scene(panels, alt, caption), found

    return Explorer(draw, {"lower_tail": control}, Drag("lower_tail", at=start_of))


def _tails(spare: float, ends: Callable[[Array], Array]) -> Array:
    """Return round lower tails, with the best one moved to where the interval is shortest."""
    tails = np.array(round_values((0, spare)))
    at = np.ptp(ends(tails), axis=0).argmin()
    if 0 < at < tails.size - 1:
        # Look nearby for a shorter interval. On a tie, argmin keeps the first, unshifted tail.
        near = tails[at] + tails[1] * np.append(0, np.arange(-5, 6) / 10)
        tails[at] = near[np.ptp(ends(near), axis=0).argmin()]
    return tails
