"""Evenly spaced points that are the decimals one would write."""

import math

import numpy as np

from bayesgrid.common.types import Array


def evenly_spaced(low: float, high: float, count: int) -> Array:
    """Return `count` points. Unlike linspace, this gives 0.7 and not 0.7000000000000001."""
    step, rounding = (high - low) / (count - 1), 2 * math.ulp(max(-low, high))
    if step < rounding:
        raise ValueError(f"There are not {count:,} floating-point numbers within the bounds.")
    values = np.linspace(low, high, count)
    inner = values[1:-1]
    decimals = inner.round(3 - math.floor(math.log10(step)))
    np.copyto(inner, decimals, where=np.abs(decimals - inner) <= rounding)
    return values
