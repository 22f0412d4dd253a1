"""Invert and differentiate an increasing function that can only be evaluated."""

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.numerics.search import Function, solve

_STEPS = 0.5 ** np.arange(16)
_ORDER = 6
_CHUNK = 1000
# Richardson extrapolation: each column takes _ORDER neighbouring slopes to a step of zero.
_WEIGHTS = np.linalg.inv(np.vander(_STEPS[:_ORDER]))[-1]
_EXTRAPOLATE = np.array(
    [np.pad(_WEIGHTS, (k, _STEPS.size - _ORDER - k)) for k in range(_STEPS.size - _ORDER + 1)]
).T


def invert(function: Function, known_x: Array, known_y: Array, y: Array) -> Array:
    """Return the x at which `function` gives `y`, from a sorted table of its values."""
    y = np.clip(y, known_y[0], known_y[-1])
    after = known_y.searchsorted(y).clip(1, known_y.size - 1)
    low, high, y_low, y_high = (
        known_x[after - 1],
        known_x[after],
        known_y[after - 1],
        known_y[after],
    )
    low, high = np.where(y == y_high, high, low), np.where(y == y_low, low, high)
    scale = np.fmin(y_high - y_low, np.maximum(np.abs(y), np.abs(y_low)))
    step = 1e-5 * (high - low)

    def miss(x: Array) -> tuple[Array, Array]:
        here, beside = function(x), np.where(x + step < high, x + step, x - step)
        return (here - y) / scale, (function(beside) - here) / (beside - x) / scale

    return solve(miss, np.minimum(low, high), high)


def slope(function: Function, x: Array, bounds: tuple[float, float], spread: float) -> Array:
    """Return the derivative at `x`, without evaluating the function outside `bounds`.

    One-sided differences are tried in both directions and at three scales, since the function
    may have a kink nearby, or a pole at an end. The one with the least error is used.
    """
    if x.size > _CHUNK:
        parts = np.array_split(x, -(-x.size // _CHUNK))
        return np.concatenate([slope(function, part, bounds, spread) for part in parts])
    room = np.stack([bounds[0] - x, bounds[1] - x], axis=1)
    nearest = np.minimum(np.abs(room).min(axis=1), np.abs(x))
    scales = np.stack(np.broadcast_arrays(spread, 1.0, nearest), axis=1)
    first = np.sign(room)[:, :, None] * np.minimum(np.abs(room)[:, :, None], scales[:, None]) / 2
    start = x[:, None, None]
    points = start + first.reshape(x.size, 6, 1) * _STEPS
    here, steps = function(x)[:, None, None], points - start
    slopes = (function(points.ravel()).reshape(points.shape) - here) / steps
    # A huge slope, unlike NaN, spoils only the estimates that use it.
    estimates = np.where(np.isfinite(slopes), slopes, 1e305 * _STEPS) @ _EXTRAPOLATE
    rounding = 3 * np.spacing(np.abs(here)) / np.abs(steps[..., _ORDER:])
    errors = (np.abs(np.diff(estimates)) + rounding) / np.abs(estimates[..., 1:])
    best = np.fmin(errors, np.inf).reshape(x.size, -1 if x.size else 1).argmin(axis=1)
    return estimates[..., 1:].reshape(x.size, -1 if x.size else 1)[np.arange(x.size), best]
