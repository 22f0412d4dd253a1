"""Find roots and peaks of vectorised functions, many at a time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bayesgrid.text.checks import Array

Function = Callable[[Array], Array]


def solve(function: Callable[[Array], tuple[Array, Array]], low: Array, high: Array) -> Array:
    """Find where an increasing function crosses zero in each bracket.

    `function` gives values and slopes. Newton steps are taken while they stay in the bracket
    and shrink; otherwise the bracket is halved.
    """
    x, last_step = (low + high) / 2, high - low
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

    A table of equal slots settles most of them without a search.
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
    function: Function,
    x: Array,
    heights: Array,
    peaks: NDArray[np.intp],
    flatness: float,
    fan: int,
    hope: float = np.inf,
) -> tuple[Array, Array, Array]:
    """Close in on `peaks` until each is within `flatness` of the points beside it.

    Each round tries `fan` points on either side. A peak is left once `hope` times its rise
    above those points would not bring it near the highest. Returns the summits, then every
    point tried and its height.
    """
    around = peaks[:, None] + np.array([-1, 0, 1])
    trio, levels = x[around], heights[around]
    tried, found = [x[:0]], [x[:0]]
    steps = np.arange(1, fan + 1) / fan
    for _ in range(40):
        wide = trio[:, 2] - trio[:, 0] > 4 * np.spacing(np.abs(trio[:, 1]))
        rise = levels[:, 1] - levels.min(axis=1)
        contends = ~(levels[:, 1] + hope * rise < levels.max(initial=-np.inf) - 100)
        busy = np.flatnonzero(wide & (rise > flatness) & contends)
        if not busy.size:
            break
        left, top, right = trio[busy].T[:, :, None]
        points = np.hstack([top + (left - top) * steps[::-1], top, top + (right - top) * steps])
        points = np.clip(points, left, right)
        values = function(points.ravel()).reshape(points.shape)
        best = np.where(values.max(axis=1) > values[:, fan], values.argmax(axis=1), fan)
        keep = np.clip(best[:, None] + np.array([-1, 0, 1]), 0, 2 * fan)
        rows = np.arange(busy.size)[:, None]
        trio[busy], levels[busy] = points[rows, keep], values[rows, keep]
        tried.append(points.ravel())
        found.append(values.ravel())
    return trio[:, 1], np.concatenate(tried), np.concatenate(found)
