"""Find roots and peaks of vectorised functions, many at a time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bayesgrid.common.types import Array

Function = Callable[[Array], Array]
_TRIO = np.array([-1, 0, 1])
_CROWDED = 8.0 ** -np.arange(2, 13)
_EVEN_THEN_CROWDED = np.append(np.arange(1, 24) / 24, _CROWDED)


def solve(
    function: Callable[[Array], tuple[Array, Array]],
    low: Array,
    high: Array,
    start: Array | None = None,
) -> Array:
    """Find where an increasing function crosses zero in each bracket.

    `function` gives values and slopes. Newton steps are taken while they stay in the bracket
    and shrink; otherwise the bracket is halved.
    """
    x, last_step = (low + high) / 2 if start is None else start, high - low
    done = ~(low < high)
    for turn in range(300):
        value, slope = function(x)
        low, high = np.where(value < 0, x, low), np.where(value < 0, high, x)
        newton = x - value / slope
        step = np.abs(newton - x)
        usable = (slope < np.inf) & (low <= newton) & (newton <= high) & (step <= last_step / 2)
        # Plain halving would need a thousand turns to reach a root such as 1e-300.
        halfway = (low + high) / 2 if turn < 20 else _middle_float(low, high)
        following = np.where(done, x, np.where(usable, newton, halfway))
        done = done | (following == x) | (usable & (np.abs(value) < 1e-10))
        x, last_step = following, np.abs(following - x)
        if done.all():
            break
    return x


def _middle_float(low: Array, high: Array) -> Array:
    """Return the float with as many floats between it and `low` as between it and `high`."""
    ranks = [np.abs(x).view(np.int64) * np.where(x < 0, -1, 1) for x in (low, high)]
    middle = ranks[0] // 2 + ranks[1] // 2 + (ranks[0] & ranks[1] & 1)
    return np.abs(middle).view(np.float64) * np.sign(middle)


def pick(totals: Array, uniform: Array) -> NDArray[np.intp]:
    """For each number from 0 to 1, the first of the rising `totals` that exceeds it.

    This is Chen and Asau's guide table. It is several times as fast as `Generator.choice`, and
    as SciPy's `DiscreteGuideTable`.
    """
    slots = 1 << min(uniform.size // 4, 8 * totals.size).bit_length()
    table = totals.searchsorted(np.arange(slots) / slots, "right")
    ranks = table.take((uniform * slots).astype(np.intp))
    unsettled = np.flatnonzero(totals.take(ranks) <= uniform)
    ranks[unsettled] = totals.searchsorted(uniform[unsettled], "right")
    return ranks


def local_peaks(heights: Array) -> NDArray[np.intp]:
    """Return the inner positions that top one neighbour and are not below the other."""
    left, middle, right = heights[:-2], heights[1:-1], heights[2:]
    return (
        np.flatnonzero((middle >= np.maximum(left, right)) & (middle > np.minimum(left, right))) + 1
    )


def climb(
    function: Function, x: Array, heights: Array, peaks: NDArray[np.intp], flatness: float
) -> tuple[Array, Array]:
    """Close in on `peaks` until each is within `flatness` of the points beside it.

    Returns the summits and their heights. Points crowd towards the best point so far, where a
    kink would be, and towards the top of the parabola through the best three.
    """
    around = peaks[:, None] + _TRIO
    trio, levels = x[around], heights[around]
    for _ in range(40):
        if not (busy := _unfinished(trio, levels, flatness)).any():
            break
        reach, drop = (each[busy, ::2] - each[busy, 1:2] for each in (trio, levels))
        pull = reach * drop[:, ::-1] * [-1, 1]
        shift = (pull * reach).sum(axis=1, keepdims=True) / pull.sum(axis=1, keepdims=True) / 2
        shift[~np.isfinite(shift)] = 0
        near_top = reach[:, :, None] * _EVEN_THEN_CROWDED
        near_vertex = shift[:, :, None] + (reach - shift)[:, :, None] * _CROWDED
        _keep_highest(function, np.concatenate([near_top, near_vertex], 2), trio, levels, busy)
    return trio[:, 1], levels[:, 1]


def approach(
    function: Function, x: Array, heights: Array, peaks: NDArray[np.intp]
) -> tuple[Array, Array]:
    """Close in on `peaks` of a log density until each is resolved. Return all points tried.

    A peak is left once 20 times its rise above the points beside it would not make it count.
    """
    around = peaks[:, None] + _TRIO
    trio, levels = x[around], heights[around]
    tried = [np.empty((2, 0))]
    for _ in range(40):
        hoped = levels[:, 1] + 20 * (levels[:, 1] - levels.min(axis=1))
        busy = _unfinished(trio, levels, flatness=2) & (hoped > levels.max(initial=-np.inf) - 100)
        if not busy.any():
            break
        steps = (trio[busy, ::2] - trio[busy, 1:2])[:, :, None] * [0.25, 0.5, 0.75]
        tried.append(_keep_highest(function, steps, trio, levels, busy))
    points, found = np.concatenate(tried, axis=1)
    return points, found


def _unfinished(trio: Array, levels: Array, flatness: float) -> NDArray[np.bool_]:
    wide = trio[:, 2] - trio[:, 0] > 4 * np.spacing(np.abs(trio[:, 1]))
    return wide & (levels[:, 1] - levels.min(axis=1) > flatness)


def _keep_highest(
    function: Function, steps: Array, trio: Array, levels: Array, busy: NDArray[np.bool_]
) -> Array:
    """Try `steps` from the middle of each busy trio, and keep the highest point and its neighbours.

    Returns a row of the points tried, and a row of their heights.
    """
    # The best point so far comes first, so that it wins a tie.
    old, old_values = trio[busy][:, [1, 0, 2]], levels[busy][:, [1, 0, 2]]
    new = (old[:, :1] + steps.reshape(len(old), -1)).clip(old[:, 1:2], old[:, 2:])
    found = function(new.ravel())
    points = np.concatenate([old, new], axis=1)
    values = np.concatenate([old_values, found.reshape(new.shape)], axis=1)
    rows, best = np.arange(len(old)), values.argmax(axis=1)
    offsets = points - points[rows, best, None]
    before = np.where(offsets < 0, offsets, -np.inf).argmax(axis=1)
    after = np.where(offsets > 0, offsets, np.inf).argmin(axis=1)
    keep = rows, np.array([before, best, after])
    trio[busy], levels[busy] = points[keep].T, values[keep].T
    return np.array([new.ravel(), found])
