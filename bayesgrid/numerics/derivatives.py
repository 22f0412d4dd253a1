"""Derivatives of a function that can only be evaluated, by Richardson extrapolation."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bayesgrid.common.types import Array
from bayesgrid.numerics.search import Function

_HALVES = 0.5 ** np.arange(40)
_CHUNK = 1000


def slope(function: Function, x: Array, bounds: tuple[float, float], spread: float) -> Array:
    """Return the derivative at `x`, without evaluating the function outside `bounds`.

    One-sided differences are tried in both directions and at three scales, since the function
    may have a kink nearby, or a pole at an end. The one with the least error is used.
    """
    if not 0 < x.size <= _CHUNK:
        parts = (x[start : start + _CHUNK] for start in range(0, x.size, _CHUNK))
        return np.concatenate([x[:0], *(slope(function, part, bounds, spread) for part in parts)])
    room = np.stack([bounds[0] - x, bounds[1] - x], axis=1)
    nearest = np.minimum(np.abs(room).min(axis=1), np.abs(x))
    scales = np.stack(np.broadcast_arrays(spread, 1.0, nearest), axis=1)
    first = np.sign(room)[:, :, None] * np.minimum(np.abs(room)[:, :, None], scales[:, None]) / 2
    start = x[:, None, None]
    points = start + first.reshape(x.size, 6, 1) * _HALVES[:16]
    here, steps = function(x)[:, None, None], points - start
    differences = (function(points.ravel()).reshape(points.shape) - here) / steps
    rounding = 3 * np.spacing(np.abs(here)) / np.abs(steps)
    return _at_step_zero(differences, rounding, terms=6, power=1)[0]


@np.errstate(all="ignore")
def curvature(log_density: Function, mode: float, spread: float, noise: float) -> float:
    """Return minus the second derivative at a peak; NaN if it has a kink, a jump or a flat top.

    `spread` is about the width of the peak, and `noise` is the rounding error of `log_density`.
    """
    steps = spread * _HALVES
    top = log_density(np.array([mode]))
    drops = 2 * top - log_density(mode - steps) - log_density(mode + steps)
    differences = np.where(drops > 1e4 * noise, drops, np.nan)[None] / steps**2
    (value,), (error,) = _at_step_zero(differences, np.zeros_like(steps), terms=2, power=2)
    return float(value) if error < 1e-3 else math.nan


def _at_step_zero(
    differences: Array, rounding: Array, terms: int, power: int
) -> tuple[Array, Array]:
    """Return the best extrapolation, and its relative error, for each entry of the first axis.

    The step halves along the last axis. Each run of `terms` neighbouring finite differences is
    fitted by a polynomial in ``step ** power``.
    """
    weights = np.linalg.inv(np.vander(_HALVES[:terms] ** power))[-1]
    estimates = sliding_window_view(differences, terms, axis=-1) @ weights
    errors = (np.abs(np.diff(estimates)) + rounding[..., terms:]) / np.abs(estimates[..., 1:])
    count = len(differences)
    estimates, errors = estimates[..., 1:].reshape(count, -1), errors.reshape(count, -1)
    best = np.arange(count), np.fmin(errors, np.inf).argmin(axis=1)
    return estimates[best], errors[best]
