"""Find where a function stops giving numbers, and whether rounding is the cause."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from bayesgrid.common.types import Array
from bayesgrid.numerics.search import Function

# Distances from zero to try. The odd factor keeps them off whole and round numbers.
_DISTANCES = 1.0137 * 4.0 ** np.arange(-6, 22)
PROBES = np.concatenate([-_DISTANCES[::-1], _DISTANCES])


def last_accepted(accepts: Callable[[Array], NDArray[np.bool_]], good: float, bad: float) -> float:
    """Return the point from `good` to `bad` at which `accepts` turns false.

    It is found to 13 digits, and is a round number if one fits.
    """
    tolerance = 1e-13 * max(abs(good), abs(bad))
    while True:
        simplest = _shortest_decimal(good, bad)
        if abs(bad - good) <= 3 * tolerance:
            return simplest
        beside = np.clip(
            simplest + np.array([-tolerance, tolerance]), min(good, bad), max(good, bad)
        )
        x = np.union1d(np.linspace(good, bad, 9), beside)[:: 1 if good < bad else -1]
        first = int(np.append(accepts(x[1:-1]), False).argmin())
        good, bad = x[first : first + 2].tolist()


def _shortest_decimal(a: float, b: float) -> float:
    middle = (a + b) / 2
    rounded = (0.0, *(float(f"{middle:.{digits}g}") for digits in range(1, 18)))
    return next(x for x in rounded if min(a, b) <= x <= max(a, b))


def accepted_range(
    function: Function, x: Array, values: Array, overflows: Callable[[float], bool]
) -> tuple[float, float]:
    """Return the range outside which `function` is NaN, given its `values` at the sorted `x`.

    A NaN that comes from overflow marks no end.
    """
    accepted = np.flatnonzero(~np.isnan(values))
    ends = [-math.inf, math.inf]
    if accepted.size:
        pairs = (accepted[0], accepted[0] - 1), (accepted[-1], accepted[-1] + 1)
        for side, (good, bad) in enumerate(pairs):
            if 0 <= bad < x.size and not overflows(x[bad]):
                ends[side] = last_accepted(lambda t: ~np.isnan(function(t)), x[good], x[bad])
    return (ends[0], ends[1]) if ends[0] < ends[1] else (-math.inf, math.inf)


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


def edges_with_mass(
    log_function: Function, x: Array, logs: Array, depth: float = 25
) -> Iterator[tuple[float, float, float]]:
    """Yield each point at which a function falls to zero from within `depth` of its top.

    `logs` are its values at the sorted `x`. With each come the `x` on either side: the one
    where it is positive, then the one where it is zero.
    """
    alive, top = logs > -np.inf, logs[logs < np.inf].max()
    gaps = np.flatnonzero(alive[:-1] != alive[1:])
    good, bad = gaps + alive[gaps + 1], gaps + alive[gaps]
    rising = logs[good] >= logs[np.clip(2 * good - bad, 0, x.size - 1)]
    suspects = np.flatnonzero(rising | (logs[good] > top - 2 * depth))
    for index in suspects[np.argsort(-logs[good[suspects]])[:4]]:
        inside, outside = float(x[good[index]]), float(x[bad[index]])
        edge = last_accepted(lambda t: log_function(t) > -np.inf, inside, outside)
        nudge = math.copysign(1e-11 * max(abs(inside), abs(outside)), inside - outside)
        if log_function(np.array([edge + nudge]))[0] > top - depth:
            yield edge, inside, outside


def ends_in_rounding(log_function: Function, edge: float, inward: float) -> bool:
    """Return whether a function that is zero beyond `edge` has been rounded to zero.

    A number that is rounded away passes through 3, 2 and 1 times the smallest unit, so its log
    falls in steps, the last of which is log 2. The function is positive towards `edge + inward`.
    """
    distances = 10 * max(abs(edge), abs(inward)) * np.geomspace(1e-11, 1, 320)
    widths = np.diff(distances)
    slopes = np.diff(log_function(edge + math.copysign(1, inward) * distances)) / widths
    # How much more it rises in each cell than the slopes on either side suggest. The weights
    # allow for the growing widths, so that the curvature from much data leaves no excess.
    ratio = widths[1] / widths[0]
    excess = (slopes[1:-1] - (ratio * slopes[:-2] + slopes[2:]) / (1 + ratio)) * widths[1:-1]
    # A step lowers the excess of both neighbours, by half. A kink raises one and lowers the other.
    before, middle, after = excess[:-2], excess[1:-1], excess[2:]
    is_step = (middle > 0.2) & (np.abs(before - after) < 0.2 * middle) & (before < -0.4 * middle)
    steps = middle[is_step] / math.log(2)
    return bool(steps.size and (excess > 0.05).sum() > 1 and abs(steps[0] - round(steps[0])) < 0.02)


def jump_sizes(log_function: Function, low: float, high: float) -> Array:
    """Return the sizes of the jumps that 1,000 even steps from `low` to `high` show.

    A jump gives two second differences in a row that nearly cancel. A kink or a curve does not.
    """
    bends = np.diff(log_function(np.linspace(low, high, 1001)), 2)
    sizes = np.abs(np.diff(bends)) / 2
    return sizes[np.abs(bends[:-1] + bends[1:]) < sizes / 2]
