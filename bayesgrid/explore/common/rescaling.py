"""A distribution seen on another scale, for the scale explorer."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from bayesgrid.distributions import Continuous, Discrete, Distribution, Draws, Interval
from bayesgrid.distributions.integrated import Integrated
from bayesgrid.plot.scene.ranges import bulk
from bayesgrid.text.checks import Array


class Scale(NamedTuple):
    """An increasing function y of θ, and the way back."""

    forward: Callable[[Any], Any]
    back: Callable[[Any], Any]
    log_slope: Callable[[Array], Array]  # log dθ/dy
    log_gap: Callable[[Array], Array] | None = None  # log(1 − θ), without rounding θ first


SAME = Scale(np.asarray, np.asarray, np.zeros_like)
_ODDS = Scale(
    lambda x: x / (1 - x),
    lambda y: 1 / (1 + 1 / y),
    lambda y: -2 * np.log1p(y),
    lambda y: -np.log1p(y),
)
_LOGIT = Scale(
    special.logit,
    special.expit,
    lambda y: special.log_expit(y) + special.log_expit(-y),
    lambda y: special.log_expit(-y),
)
_LOG = Scale(np.log, np.exp, np.asarray)
_SQUARE = Scale(np.square, np.sqrt, lambda y: -np.log(4 * y) / 2)
_EXP = Scale(np.exp, np.log, lambda y: -np.log(y))


def scales_for(d: Distribution, name: str) -> dict[str, Scale]:
    """Return the scales that suit the range of `d`, by name, starting with its own."""
    if d.support[0] >= 0 and d.support[1] <= 1:
        return {name: SAME, "odds": _ODDS, "log-odds": _LOGIT}
    if d.support[0] >= 0:
        return {name: SAME, f"{name}²": _SQUARE, f"log {name}": _LOG}
    return {name: SAME, f"exp {name}": _EXP}


def rescaled(d: Distribution, change: Scale, name: str) -> Distribution:
    """Return the distribution of the changed parameter, which is called `name`."""
    if change is SAME:
        return d
    with np.errstate(all="ignore"):
        likely = d.quantile([1e-5, 1 - 1e-5]) if change is _EXP else np.array(bulk(d))
        if not np.all(np.abs(change.forward(likely)) < 1e100):
            raise ValueError(f"As {name}, some likely values are infinite or too large to show.")
        if isinstance(d, Continuous):
            hints, corners = change.forward(d.landmarks), change.forward(d.corners)
            low, high = change.forward(np.array(d.support)).tolist()
            return Integrated(
                _log_kernel(d, change), (low, high), hints[np.isfinite(hints)], corners
            )
        if isinstance(d, Discrete):
            values = change.forward(d.values)
            return Discrete.from_logs(values[np.isfinite(values)], d.log_mass[np.isfinite(values)])
        assert isinstance(d, Draws)
        return Draws(np.clip(change.forward(d.sorted), -1e100, 1e100))


def mapped(interval: Interval, function: Callable[[Any], Any]) -> Interval:
    """Return the interval with `function` applied to its ends."""
    with np.errstate(all="ignore"):
        pieces = function(np.array(interval.pieces)).tolist()
    return Interval(tuple(map(tuple, pieces)), interval.mass, interval.kind)


def _log_kernel(d: Continuous, change: Scale) -> Callable[[Array], Array]:
    """Return the log density of y: that of θ, stretched by the slope."""
    # Just below 1, floats are too coarse to follow a density, so continue it as a power law.
    last, power = math.inf, 0.0
    if change.log_gap and d.support[1] == 1 and d.pdf(1) > 0:
        last = 1 - max(1e-5 * (1 - d.median()), 1e-14)
        power = float(d.logpdf(2 * last - 1) - d.logpdf(last)) / math.log(2)

    def log_kernel(y: Array) -> Array:
        theta = np.minimum(change.back(y), last)
        logs = np.where((theta == 0) & (y != 0), -np.inf, d.log_weight(theta))  # underflow
        if change.log_gap and last < 1:
            logs += power * np.minimum(change.log_gap(y) - math.log1p(-last), 0)
        return np.fmax(logs + change.log_slope(y), -np.inf)

    return log_kernel
