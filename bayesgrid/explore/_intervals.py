"""The many intervals that hold the same probability."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from bayesgrid.distributions import Interval
from bayesgrid.explore.common import setup
from bayesgrid.explore.common.sliders import knob, round_values, slider
from bayesgrid.explore.widget.controls import Drag
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.plot import Curve, Label, Markers, Panel, Scene
from bayesgrid.plot.scene.marks import Mark
from bayesgrid.plot.scene.ranges import close_view
from bayesgrid.plot.scene.regions import in_words, interval_marks, numbers
from bayesgrid.plot.scene.shapes import shape_of
from bayesgrid.text import checks
from bayesgrid.text.formatting import format_percent


def intervals(d: Any = None, mass: float = 0.89, *, xlabel: str = "θ") -> Explorer:
    """Slide an interval along, holding its probability fixed, and watch its width.

    The control is ``lower_tail``, the probability left below. ``result`` is the interval.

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
    d, mass = setup.distribution(d), checks.share(mass)
    spare = float(f"{1 - mass:.14g}")
    control = slider("lower tail", round_values((0, spare)), spare / 2, spare)
    tails = np.array([tail for _, tail in control.options])
    lows, highs = d.quantile(tails), d.quantile(np.append(tails[:-1] + mass, 1))
    widths = highs - lows
    equal, shortest = int(np.abs(tails - spare / 2).argmin()), int(widths.argmin())
    shape = shape_of(d, close_view(d, [lows[equal], highs[equal]]))

    least = widths[shortest]
    rise = max(0.3 * least, 1.5 * (widths[equal] - least)) or 1.0
    ylim = (max(least - 0.35 * rise, 0), least + rise)
    trace: list[Mark] = [Curve(tails, widths, "muted", width=2.5)]
    if np.ptp(widths) <= 1e-9 * least:
        verdict = "Here they are all equally wide."
    else:
        verdict = (
            f"The shortest, {numbers(least, scale=least)[0]} wide, "
            f"leaves {format_percent(tails[shortest])} below."
        )
        trace += [Markers(tails[shortest], least, "accent")]
        trace += [Label(tails[shortest], least, "shortest", "accent", "below")]
    trace += [
        Markers(tails[equal], widths[equal]),
        Label(tails[equal], widths[equal], "equal tails"),
    ]

    def start_of(tail: float) -> float:
        return float(np.clip(lows[np.searchsorted(tails, tail)], *shape.xlim))

    def draw(lower_tail: float) -> tuple[Scene, Interval]:
        at = int(np.searchsorted(tails, lower_tail))
        found = Interval(((float(lows[at]), float(highs[at])),), mass)
        width = numbers(found.width, scale=least)[0]
        start = start_of(lower_tail)
        left = [*interval_marks(shape, found), knob(start, shape.height(start), "posterior")]
        right = [*trace, Markers(lower_tail, min(found.width, ylim[1]), "posterior", radius=8)]
        if found.width > ylim[1]:
            right.append(Label(lower_tail, ylim[1], f"↑ {width}", "posterior", "right"))
        panels = [
            shape.panel(left, xlabel=xlabel, weight=1.4),
            Panel(right, (0, spare), ylim, "probability left below", "width of the interval"),
        ]
        caption = (
            f"Leave {format_percent(lower_tail)} below and {format_percent(spare - lower_tail)} "
            f"above, and the {format_percent(mass)} interval is {in_words(found)}: "
            f"{width if math.isfinite(found.width) else 'infinitely'} wide. {verdict}"
        )
        alt = f"An interval of {xlabel}, shaded, beside the widths of all such intervals."
        return Scene(panels, alt, caption), found

    return Explorer(draw, {"lower_tail": control}, Drag("lower_tail", at=start_of))
