"""Invert an increasing function that can only be evaluated."""

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.numerics.search import Function, solve


def invert(function: Function, known_x: Array, known_y: Array, y: Array) -> Array:
    """Return the x at which `function` gives `y`, from a sorted table of its values."""
    y = np.clip(y, known_y[0], known_y[-1])
    after = known_y.searchsorted(y).clip(1, known_y.size - 1)
    low, high = known_x[after - 1], known_x[after]
    y_low, y_high = known_y[after - 1], known_y[after]
    low, high = np.where(y == y_high, high, low), np.where(y == y_low, low, high)
    scale = np.fmin(y_high - y_low, np.maximum(np.abs(y), np.abs(y_low)))
    step = 1e-5 * (high - low)

    def miss(x: Array) -> tuple[Array, Array]:
        here, beside = function(x), np.where(x + step < high, x + step, x - step)
        return (here - y) / scale, (function(beside) - here) / (beside - x) / scale

    return solve(miss, np.minimum(low, high), high)
