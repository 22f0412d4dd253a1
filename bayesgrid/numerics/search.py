"""Find roots and peaks of vectorised functions, many at a time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bayesgrid.text.checks import Array

Function = Callable[[Array], Array]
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
    around = peaks[:, None] + np.array([-1, 0, 1])
    trio, levels = x[around], heights[around]
    for _ in range(40):
        if not (busy := _unfinished(trio, levels, flatness)).size:
            break
        left, top, right = trio[busy].T[:, :, None]
        drop_left, drop_right = (levels[busy, 1:2] - levels[busy, ::2]).T[:, :, None]
        pull_left, pull_right = (top - left) * drop_right, (right - top) * drop_left
        shift = (pull_right * (right - top) - pull_left * (top - left)) / (pull_left + pull_right)
        vertex = np.where(np.isfinite(shift), top + shift / 2, top)
        sides = [top + (end - top) * _EVEN_THEN_CROWDED for end in (left, right)]
        sides += [vertex + (end - vertex) * _CROWDED for end in (left, right)]
        _keep_highest(function, np.hstack(sides), trio, levels, busy)
    return trio[:, 1], levels[:, 1]


def approach(
    function: Function, x: Array, heights: Array, peaks: NDArray[np.intp]
) -> tuple[Array, Array]:
    """Close in on `peaks` of a log density until each is resolved. Return all points tried.

    A peak is left once 20 times its rise above the points beside it would not make it count.
    """
    around = peaks[:, None] + np.array([-1, 0, 1])
    trio, levels = x[around], heights[around]
    tried, found = [x[:0]], [x[:0]]
    for _ in range(40):
        busy = _unfinished(trio, levels, flatness=2)
        hoped = levels[busy, 1] + 20 * (levels[busy, 1] - levels[busy].min(axis=1))
        if not (busy := busy[hoped > levels.max(initial=-np.inf) - 100]).size:
            break
        left, top, right = trio[busy].T[:, :, None]
        points = np.hstack(
            [top + (end - top) * np.array([0.25, 0.5, 0.75]) for end in (left, right)]
        )
        tried.append(points.ravel())
        found.append(_keep_highest(function, points, trio, levels, busy).ravel())
    return np.concatenate(tried), np.concatenate(found)


def _unfinished(trio: Array, levels: Array, flatness: float) -> NDArray[np.intp]:
    wide = trio[:, 2] - trio[:, 0] > 4 * np.spacing(np.abs(trio[:, 1]))
    return np.flatnonzero(wide & (levels[:, 1] - levels.min(axis=1) > flatness))


def _keep_highest(
    function: Function, new: Array, trio: Array, levels: Array, busy: NDArray[np.intp]
) -> Array:
    """Replace each busy trio by its highest point and that point's neighbours, with `new` added."""
    new = np.clip(new, trio[busy, :1], trio[busy, 2:])
    found = function(new.ravel()).reshape(new.shape)
    # The best point so far comes first, so that it wins a tie.
    points = np.hstack([trio[busy][:, [1, 0, 2]], new])
    values = np.hstack([levels[busy][:, [1, 0, 2]], found])
    rows, best = np.arange(busy.size), values.argmax(axis=1)
    offsets = points - points[rows, best, None]
    before = np.where(offsets < 0, offsets, -np.inf).argmax(axis=1)
    after = np.where(offsets > 0, offsets, np.inf).argmin(axis=1)
    keep = rows[:, None], np.stack([before, best, after], axis=1)
    trio[busy], levels[busy] = points[keep], values[keep]
    return found
