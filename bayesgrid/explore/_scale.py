"""What a change of scale does to the two kinds of interval."""

from __future__ import annotations

from functools import cache
from typing import Any

from ipywidgets import ToggleButtons

from bayesgrid.distributions import Continuous, Distribution, Draws, Interval
from bayesgrid.explore.common import setup
from bayesgrid.explore.common.rescaling import SAME, mapped, rescaled, scales_for
from bayesgrid.explore.common.sliders import mass_slider
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.inference import Grid, posterior
from bayesgrid.plot import Panel, Scene
from bayesgrid.plot.scene.ranges import close_view
from bayesgrid.plot.scene.regions import in_words, interval_row, numbers
from bayesgrid.plot.scene.shapes import Shape, shape_of
from bayesgrid.text.formatting import format_percent


def scale(d: Any = None, mass: float = 0.89, *, xlabel: str = "θ") -> Explorer:
    """Change the scale, and see which intervals still hold the same values of θ.

    The controls are ``scale`` and ``mass``. A probability can be seen as odds or log-odds,
    another positive parameter squared or logged, and any other as exp θ. ``result`` is a dict
    of the ``"eti"`` and the ``"hpdi"`` found on that scale, and of both carried back to θ
    (``"eti_back"``, ``"hpdi_back"``).

    Parameters
    ----------
    d : distribution, optional
        Any distribution, grid or draws. The default is the lecture's Beta(15, 4). A grid gives
        way to the density that it approximates, since bare masses feel no change of scale.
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
    d, own = setup.distribution(d), setup.symbol(xlabel)
    if isinstance(d, Grid) and isinstance(d.prior, Continuous):
        d = posterior(d.prior, d.data)
    scales = scales_for(d, own)

    @cache
    def on_scale(name: str) -> tuple[Distribution, Shape]:
        moved = rescaled(d, scales[name], name)
        low, high = close_view(moved)
        room = 0.1 * (high - low)  # for the numbers at the intervals' ends
        return moved, shape_of(moved, (low - room, high + room))

    def draw(scale: str, mass: float) -> tuple[Scene, dict[str, Interval]]:
        if isinstance(d, Draws) and d.size * (1 - mass) < 1 - 1e-9:
            raise ValueError(f"{d.size} draws are too few for a {format_percent(mass)} interval.")
        (moved, shape), change = on_scale(scale), scales[scale]
        equal, highest, first_highest = moved.eti(mass), moved.hpdi(mass), d.hpdi(mass)
        rows = [
            (f"equal tails on {own}", mapped(d.eti(mass), change.forward), "posterior"),
            (f"equal tails on {scale}", equal, "posterior"),
            (f"HPDI on {own}", mapped(first_highest, change.forward), "purple"),
            (f"HPDI on {scale}", highest, "purple" if change is SAME else "accent"),
        ]
        xlim = shape.xlim
        bars = []
        for row, (_, found, color) in enumerate(rows):
            ends = numbers(found.low, found.high, scale=equal.width)
            bars += interval_row(found, -row, ends, color)
        shading = [m for piece in highest.pieces for m in shape.shade(*piece, rows[3][2], 0.25)]
        names = tuple((-row, name) for row, (name, _, _) in enumerate(rows))
        panels = [
            shape.panel(shading + shape.body(), xlabel="", weight=1.15),
            Panel(bars, xlim, (-3.6, 0.6), xlabel if change is SAME else scale, "", yticks=names),
        ]
        result = {"eti": equal, "hpdi": highest}
        result |= {f"{kind}_back": mapped(found, change.back) for kind, found in result.items()}
        first, second = in_words(first_highest), in_words(result["hpdi_back"])
        caption = f"The {format_percent(mass)} equal-tailed interval holds "
        caption += f"{own} = {in_words(d.eti(mass))}"
        if change is SAME:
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
