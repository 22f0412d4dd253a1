"""Find the range of θ over which a user's function gives numbers."""

import math
from collections.abc import Callable

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.numerics.edges import last_accepted
from bayesgrid.numerics.search import Function

WHOLE_LINE = (-math.inf, math.inf)
# Distances from zero to try. The odd factor keeps them off whole and round numbers.
_DISTANCES = 1.0137 * 4.0 ** np.arange(-6, 22)
PROBES = np.concatenate([-_DISTANCES[::-1], _DISTANCES])


def accepted_range(
    function: Function, x: Array, values: Array, is_outside: Callable[[float], bool]
) -> tuple[float, float]:
    """Return the range outside which `function` is NaN, given its `values` at the sorted `x`.

    `is_outside` tells a NaN that marks an end from one that stands for an error or an overflow.
    """
    accepted = np.flatnonzero(~np.isnan(values))
    ends = [-math.inf, math.inf]
    if accepted.size:
        pairs = (accepted[0], accepted[0] - 1), (accepted[-1], accepted[-1] + 1)
        for side, (good, bad) in enumerate(pairs):
            if 0 <= bad < x.size and is_outside(x[bad]):
                ends[side] = last_accepted(lambda t: ~np.isnan(function(t)), x[good], x[bad])
    return (ends[0], ends[1]) if ends[0] < ends[1] else WHOLE_LINE


def smooth_range(
    log_function: Function, logs: Array, overflows: Callable[[float], bool]
) -> tuple[float, float]:
    """Return how far out a function that has levelled off is free of noise and overflow.

    `logs` are its values at `PROBES`. A negative binomial likelihood levels off as the
    dispersion grows, and at 1e16 is rounding noise with false peaks.
    """
    ends = [-math.inf, math.inf]
    outward = np.arange(_DISTANCES.size)
    for side, ranks in enumerate((outward[::-1], outward + outward.size)):
        x, middle = PROBES[ranks[6:]], logs[ranks[6:]]
        level = np.abs(np.diff(middle)) < 0.01
        if not level.any():
            continue
        before, after = log_function(np.outer([1 - 1e-9, 1 + 1e-9], x).ravel()).reshape(2, -1)
        smooth = np.abs(before + after - 2 * middle) <= 1e-9 * np.maximum(np.abs(middle), 1)
        first = int(smooth.argmin())
        if first >= 2 and level[first - 2] and (np.isfinite(middle[first]) or overflows(x[first])):
            ends[side] = float(x[first - 1])
    return ends[0], ends[1]
