"""What a change of scale does to the two kinds of interval."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np
from ipywidgets import ToggleButtons
from scipy.special import expit, logit

from bayesgrid.common.formatting import format_percent
from bayesgrid.distributions import Distribution, Draws, Interval
from bayesgrid.explore.common import inputs
from bayesgrid.explore.common.sliders import mass_slider
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.inference.discrete_posterior import exact_source
from bayesgrid.plot import Label, Panel, Scene
from bayesgrid.plot.scene.marks import Mark
from bayesgrid.plot.scene.ranges import Range, close_view, stepped
from bayesgrid.plot.scene.regions import interval_row
from bayesgrid.plot.scene.shape_of import shape_of
from bayesgrid.plot.scene.shapes import HEADROOM, Shape, stepped_ceiling
from bayesgrid.plot.scene.wording import in_words, numbers

Function = Callable[[Any], Any]


def scale(d: Any = None, mass: float = 0.89, *, xlabel: str = "θ") -> Explorer:
    """Change the scale, and see which intervals still hold the same values of θ.

    The controls are ``scale`` and ``mass``. A probability can be seen as odds or log-odds,
    another positive parameter squared or logged, and any other as exp θ. ``result`` is a dict
    of the ``"eti"`` and the ``"hpdi"`` found on that scale, and of both carried back to θ
    (``"eti_back"``, ``"hpdi_back"``).

    Parameters
    ----------
    d : distribution, optional
        Any distribution, grid or draws. The default is the lecture's Beta(15, 4). A grid is
        replaced by the density that it approximates.
    mass : float
        The probability that the intervals hold at first.
    xlabel : str
        The parameter's name.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> result = bg.explore.scale().result  # on the odds scale
    >>> result["eti_back"]
    89% equal-tailed interval: [0.629, 0.918]
    >>> result["hpdi_back"]
    89% HPDI: [0.515, 0.898]
    """
    d, own = inputs.distribution(d), inputs.symbol(xlabel)
    if d.route == "grid":
        d = exact_source(d)
    scales = _scales_for(d, own)

    @cache
    def on_scale(name: str) -> tuple[Distribution, Range]:
        forward, _ = scales[name]
        with np.errstate(all="ignore"):
            if not np.all(abs(forward(d.quantile([0.001, 0.999]))) < 1e100):
                raise ValueError(
                    f"As {name}, some likely values are infinite or too large to show."
                )
        moved = d if name == own else d.transform(forward)
        return moved, close_view(moved)

    @lru_cache(8)
    def shape_on(name: str, low: float, high: float) -> Shape:
        room = 0.1 * (high - low)  # for the numbers at the intervals' ends
        return shape_of(on_scale(name)[0], (low - room, high + room))

    @cache
    def intervals_on(name: str, mass: float) -> tuple[Interval, Interval]:
        moved, _ = on_scale(name)
        return moved.eti(mass), moved.hpdi(mass)

    def draw(scale: str, mass: float) -> tuple[Scene, dict[str, Interval]]:
        if isinstance(d, Draws) and d.size * (1 - mass) < 1 - 1e-9:
            raise ValueError(f"{d.size} draws are too few for a {format_percent(mass)} interval.")
        (forward, back), (_, usual) = scales[scale], on_scale(scale)
        equal, highest = intervals_on(scale, mass)
        first_equal, first_highest = intervals_on(own, mass)
        rows = [
            (f"equal tails on {own}", _mapped(first_equal, forward), "posterior"),
            (f"equal tails on {scale}", equal, "posterior"),
            (f"HPDI on {own}", _mapped(first_highest, forward), "purple"),
            (f"HPDI on {scale}", highest, "purple" if scale == own else "accent"),
        ]
        ends = [end for _, found, _ in rows for end in (found.low, found.high)]
        shape = shape_on(scale, *stepped(usual, *ends))
        xlim, ylim = shape.xlim, (0, stepped_ceiling(HEADROOM * shape_on(scale, *usual).top, shape))
        bars: list[Mark] = []
        for row, (_, found, color) in enumerate(rows):
            texts = numbers(found.low, found.high, scale=equal.width)
            bars += interval_row(found, -row, texts, color)
        # An end beyond the axis gets an arrowhead instead of a number.
        bars = [m for m in bars if not isinstance(m, Label) or xlim[0] < m.x < xlim[1]]
        shading = [m for piece in highest.pieces for m in shape.shade(*piece, rows[3][2], 0.25)]
        names = tuple((-row, name) for row, (name, _, _) in enumerate(rows))
        panels = [
            shape.panel(shading + shape.outline(), xlabel="", ylim=ylim, weight=1.15),
            Panel(bars, xlim, (-3.6, 0.6), xlabel if scale == own else scale, "", yticks=names),
        ]
        result = {"eti": equal, "hpdi": highest}
        result |= {f"{kind}_back": _mapped(found, back) for kind, found in result.items()}
        first, second = in_words(first_highest), in_words(result["hpdi_back"])
        caption = f"The {format_percent(mass)} equal-tailed interval holds "
        caption += f"{own} = {in_words(first_equal)}"
        if scale == own:
            caption += f", and the HPDI {first}. Now change the scale."
        elif first == second:
            caption += f" on either scale. Here the HPDI, {first}, stays put too."
        else:
            caption += (
                f" on either scale. The HPDI found on {scale} holds {own} = {second}, "
                f"not the {first} found on {own}."
            )
        alt = f"The distribution of {scale}, above intervals found on {own} and on {scale}."
        return Scene(panels, alt, caption, height=360, stacked=True), result

    opening = list(scales)[1]
    try:
        on_scale(opening)
    except ValueError:
        opening = own
    switch = ToggleButtons(options=list(scales), value=opening, description="scale")
    return Explorer(draw, {"scale": switch, "mass": mass_slider(mass)})


def _scales_for(d: Distribution, name: str) -> dict[str, tuple[Function, Function]]:
    """Return the scales that suit the range of `d`, each an increasing function and its inverse."""
    own = {name: (np.asarray, np.asarray)}
    if d.support[0] >= 0 and d.support[1] <= 1:
        odds = (lambda theta: theta / (1 - theta), lambda odds: 1 / (1 + 1 / odds))
        return own | {"odds": odds, "log-odds": (logit, expit)}
    if d.support[0] >= 0:
        return own | {f"{name}²": (np.square, np.sqrt), f"log {name}": (np.log, np.exp)}
    return own | {f"exp {name}": (np.exp, np.log)}


def _mapped(interval: Interval, function: Function) -> Interval:
    """Return the interval with `function` applied to its ends."""
    with np.errstate(all="ignore"):
        pieces = function(np.array(interval.pieces)).tolist()
    return replace(interval, pieces=tuple(map(tuple, pieces)))
