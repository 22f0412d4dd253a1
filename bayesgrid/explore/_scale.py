"""What a change of scale does to the two kinds of interval."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from ipywidgets import ToggleButtons
from scipy import special

from bayesgrid.distributions import Continuous, Discrete, Distribution, Draws, Interval
from bayesgrid.distributions.checks import Array
from bayesgrid.distributions.display import format_percent
from bayesgrid.distributions.integrated import Integrated
from bayesgrid.explore import _problem
from bayesgrid.explore._sliders import mass_slider
from bayesgrid.explore.explorer import Explorer
from bayesgrid.inference import Grid
from bayesgrid.plot import Panel, Scene
from bayesgrid.plot.ranges import bulk, close_view
from bayesgrid.plot.regions import in_words, interval_row, numbers
from bayesgrid.plot.shapes import Shape, shape_of


class _Scale(NamedTuple):
    """An increasing function of θ, its inverse, and the log of the inverse's slope."""

    forward: Callable[[Any], Any]
    back: Callable[[Any], Any]
    log_slope: Callable[[Array], Array]


_SAME = _Scale(np.asarray, np.asarray, np.zeros_like)
_ODDS = _Scale(
    lambda x: np.divide(x, np.subtract(1, x)), lambda y: 1 / (1 + 1 / y), lambda y: -2 * np.log1p(y)
)
_LOGIT = _Scale(
    special.logit, special.expit, lambda y: special.log_expit(y) + special.log_expit(-y)
)
_LOG = _Scale(np.log, np.exp, np.asarray)
_SQUARE = _Scale(np.square, np.sqrt, lambda y: -np.log(4 * y) / 2)
_EXP = _Scale(np.exp, np.log, lambda y: -np.log(y))


def scale(d: Any = None, mass: float = 0.89, *, xlabel: str = "θ") -> Explorer:
    """Change the scale, and see which intervals still hold the same values of θ.

    The controls are ``scale`` and ``mass``. A probability can be seen as odds or log-odds,
    another positive parameter squared or logged, and any other as exp θ. ``result`` is a dict
    of the ``"eti"`` and the ``"hpdi"`` found on that scale, and of both carried back to θ
    (``"eti_back"``, ``"hpdi_back"``).

    Parameters
    ----------
    d : distribution, optional
        Any distribution, grid or draws. The default is the lecture's Beta(15, 4).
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
    d = _with_density(_problem.distribution(d))
    own = _problem.symbol(xlabel)
    if d.support[0] >= 0 and d.support[1] <= 1:
        scales = {own: _SAME, "odds": _ODDS, "log-odds": _LOGIT}
    elif d.support[0] >= 0:
        scales = {own: _SAME, f"{own}²": _SQUARE, f"log {own}": _LOG}
    else:
        scales = {own: _SAME, f"exp {own}": _EXP}

    @cache
    def on_scale(name: str) -> tuple[Distribution, Shape]:
        moved = _rescaled(d, scales[name], name)
        low, high = close_view(moved)
        room = 0.1 * (high - low)  # for the numbers at the intervals' ends
        return moved, shape_of(moved, (low - room, high + room))

    def draw(scale: str, mass: float) -> tuple[Scene, dict[str, Interval]]:
        (moved, shape), change = on_scale(scale), scales[scale]
        equal, highest, first_highest = moved.eti(mass), moved.hpdi(mass), d.hpdi(mass)
        rows = [
            (f"equal tails on {own}", _mapped(d.eti(mass), change.forward), "posterior"),
            (f"equal tails on {scale}", equal, "posterior"),
            (f"HPDI on {own}", _mapped(first_highest, change.forward), "purple"),
            (f"HPDI on {scale}", highest, "purple" if change is _SAME else "accent"),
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
            Panel(bars, xlim, (-3.6, 0.6), xlabel if change is _SAME else scale, "", yticks=names),
        ]
        result = {"eti": equal, "hpdi": highest}
        result |= {f"{kind}_back": _mapped(found, change.back) for kind, found in result.items()}
        first, second = in_words(first_highest), in_words(result["hpdi_back"])
        caption = f"The {format_percent(mass)} equal-tailed interval holds {own} = {in_words(d.eti(mass))}"
        if change is _SAME:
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


def _with_density(d: Distribution) -> Distribution:
    """Join a grid's points by lines: bare masses would not feel a change of scale at all."""
    if not isinstance(d, Grid) or isinstance(d.prior, Discrete):
        return d
    hints = d.values if d.values.size <= 200 else d.quantile(np.linspace(0, 1, 41))
    return Integrated(lambda x: np.log(np.interp(x, d.values, d.mass)), d.support, hints, hints[:0])


def _rescaled(d: Distribution, change: _Scale, name: str) -> Distribution:
    """Return the distribution of the changed parameter."""
    if change is _SAME:
        return d
    with np.errstate(all="ignore"):
        if not np.all(np.abs(change.forward(np.array(bulk(d)))) < 1e100):
            raise ValueError(f"Some likely values are too large to show as {name}, or infinite.")
        if isinstance(d, Continuous):
            hints, corners = change.forward(d.landmarks), change.forward(d.corners)
            low, high = change.forward(np.array(d.support)).tolist()

            def log_kernel(y: Array) -> Array:
                x = change.back(y)
                # Far out, rounding lands on the edge itself, where the density may be infinite.
                logs = np.where(np.isin(x, d.support), -np.inf, d.log_weight(x))
                return np.fmax(logs + change.log_slope(y), -np.inf)

            return Integrated(log_kernel, (low, high), hints[np.isfinite(hints)], corners)
        if isinstance(d, Discrete):
            values = change.forward(d.values)
            return Discrete.from_logs(values[np.isfinite(values)], d.log_mass[np.isfinite(values)])
        assert isinstance(d, Draws)
        return Draws(np.clip(change.forward(d.sorted), -1e100, 1e100))


def _mapped(interval: Interval, function: Callable[[Any], Any]) -> Interval:
    with np.errstate(all="ignore"):
        pieces = function(np.array(interval.pieces)).tolist()
    return Interval(tuple(map(tuple, pieces)), interval.mass, interval.kind)
