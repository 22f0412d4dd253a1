"""Find the peaks of a log density of two variables, whatever their place and width."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bayesgrid.common.types import Array

# Takes two arrays that broadcast, and gives -inf wherever the density is zero.
PlaneFunction = Callable[[Array, Array], Array]

_RUNGS = 2.0 ** np.array([-12, -8, -5, -3, -1, 0, 1, 3, 5, 8, 12])
_STEPS = np.concatenate([[0], _RUNGS, -_RUNGS])
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)[:, None, None]
_RAYS = 2 * 1.7 ** np.arange(22)[:, None] * np.cos(_ANGLES - [0, np.pi / 2])
_MOST_STARTS = 12
_FARTHEST = 1e100


class Peaks(NamedTuple):
    """Local maxima. `places` and `widths` have a row for each, and a column for x and for y.

    A width is about one standard deviation, with the other variable held fixed.
    """

    places: Array
    widths: Array
    heights: Array

    @property
    def log_masses(self) -> Array:
        """Roughly the log of the integral under each peak."""
        return self.heights + np.log(self.widths).sum(axis=1)


def local_maxima(heights: Array) -> np.ndarray:
    """Mark the finite entries of a table that none of their eight neighbours exceeds."""
    padded = np.pad(heights, 1, constant_values=-np.inf)
    rows = np.maximum(np.maximum(padded[:-2], padded[1:-1]), padded[2:])
    around = np.maximum(np.maximum(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])
    return (heights >= around) & (heights > -np.inf)


def find_peaks(function: PlaneFunction, x: Array, y: Array) -> Peaks | None:
    """Try every pair of `x` and `y`, and go up from the best. The heaviest peak comes first.

    Returns None if the density is zero at all the pairs.
    """
    table = function(x[:, None], y[None, :])
    best = np.flatnonzero(local_maxima(table))
    if not best.size:
        return None
    pairs = np.column_stack([x.repeat(y.size), np.tile(y, x.size)])
    best = best[np.argsort(-table.flat[best])[:_MOST_STARTS]]
    found = ascend(function, pairs[best], heights=table.flat[best])
    if ((found.places < pairs[0]) | (found.places > pairs[-1])).any():
        # The tip of a funnel is high but holds no mass. The table's heaviest cell serves better.
        heaviest = (table + np.log(np.outer(np.gradient(x), np.gradient(y)))).argmax()
        found = _measured(function, np.vstack([found.places, pairs[heaviest]]))
    found = _distinct(function, found)
    # Two peaks can lie between the same points of the table, so look around those found.
    for _ in range(3):
        if not (hills := hills_around(function, found.places, found.widths)).size:
            break
        known, both = found.heights.size, zip(found, ascend(function, hills), strict=True)
        found = _distinct(function, Peaks(*map(np.concatenate, both)))
        if found.heights.size == known:
            break
    return found


def hills_around(function: PlaneFunction, places: Array, widths: Array) -> Array:
    """Walk straight out from each of the first few peaks, and return the tops of any hills."""
    trials = places[:4, None, None] + _RAYS * widths[:4, None, None]
    logs = function(trials[..., 0], trials[..., 1])
    lowest = np.minimum.accumulate(logs, axis=2)
    risen = logs > lowest + 1 + 1e-6 * np.abs(logs)
    tops = risen & np.array([local_maxima(fan) for fan in logs])
    return trials[tops][np.argsort(-logs[tops])[:_MOST_STARTS]]


def _distinct(function: PlaneFunction, peaks: Peaks) -> Peaks:
    """Sort peaks by mass. Drop the negligible, and any with no dip between it and a heavier one."""
    order = np.argsort(-peaks.log_masses)
    order = order[peaks.log_masses[order] >= peaks.log_masses.max() - 30]
    if order.size > 1:
        places, heights = peaks.places[order], peaks.heights[order]
        later, earlier = np.tril_indices(order.size, -1)
        between = function(*(0.43 * places[later] + 0.57 * places[earlier]).T)
        joined = between > np.minimum(heights[later], heights[earlier]) - 0.5
        order = np.delete(order, later[joined])
    return Peaks(*(column[order] for column in peaks))


def _first_widths(places: Array) -> Array:
    return 2.0 ** np.floor(np.log2(np.where(places == 0, 1, np.abs(places))) - 4)


def _measured(function: PlaneFunction, places: Array) -> Peaks:
    """The width and height of the density at `places`, which need not be peaks."""
    widths = _first_widths(places)
    for axis in (0, 1):
        for _ in range(30):
            reach = _search_line(function, places, widths * (np.arange(2) == axis))[3]
            widths[:, axis] = np.clip(widths[:, axis] * reach, 1 / _FARTHEST, _FARTHEST)
            if (np.abs(np.log2(reach)) < 8).all():
                break
    return Peaks(places, widths, function(*places.T))


def ascend(
    function: PlaneFunction,
    starts: Array,
    free: tuple[int, ...] = (0, 1),
    tolerance: float = 0.03,
    heights: Array | None = None,
) -> Peaks:
    """Move uphill in the `free` variables from each start, until a round gains under `tolerance`.

    Each round searches along x, along y, and then along Newton's direction.
    """
    places, widths = starts.copy(), _first_widths(starts)
    heights = function(*starts.T) if heights is None else heights.copy()
    busy = np.arange(len(places))
    for _ in range(60):
        at, width, height = places[busy], widths[busy], heights[busy]
        for axis in free:
            at, height, moved, reach = _search_line(function, at, width * (np.arange(2) == axis))
            width[:, axis] *= np.maximum(reach, moved)
        width = np.clip(width, np.fmax(np.spacing(np.abs(at)), 1 / _FARTHEST), _FARTHEST)
        if len(free) == 2:
            slopes, hessians = derivatives(function, at, width)
            curvatures, axes = np.linalg.eigh(hessians)
            curvatures = np.maximum(np.abs(curvatures), 1e-14)
            newton = np.einsum("kij,kj,klj,kl->ki", axes, 1 / curvatures, axes, slopes) * width
            newton = np.where(newton.any(axis=1, keepdims=True), newton, at - places[busy])
            at, height, _, _ = _search_line(function, at, newton)
        rescaled = (np.abs(np.log2(width / widths[busy])) > 3).any(axis=1)
        unfinished = (height > heights[busy] + tolerance) | rescaled
        places[busy], widths[busy], heights[busy] = at, width, height
        busy = busy[unfinished & (np.abs(at) < _FARTHEST).all(axis=1)]
        if not busy.size:
            break
    return Peaks(places, widths, heights)


def _search_line(
    function: PlaneFunction, places: Array, directions: Array
) -> tuple[Array, Array, Array, Array]:
    """Try steps of many sizes both ways, and take the best.

    Returns the new places, their heights, the sizes of the steps, and the longest step over
    which the log density stays within 1 of where it began.
    """
    trials = places[:, None] + _STEPS[:, None] * directions[:, None]
    logs = function(trials[..., 0], trials[..., 1])
    level = np.abs(logs[:, 1:] - logs[:, :1]).reshape(len(places), 2, -1) <= 1
    reach = _RUNGS[np.maximum(level.cumprod(axis=2).sum(axis=2) - 1, 0)].max(axis=1)
    rows, best = np.arange(len(places)), logs.argmax(axis=1)
    return trials[rows, best], logs[rows, best], np.abs(_STEPS[best]), reach


def derivatives(function: PlaneFunction, places: Array, widths: Array) -> tuple[Array, Array]:
    """Return the gradient and the Hessian at each place, in units of its widths; 0 at an edge."""
    h = np.maximum(1 / 128, (2 * np.spacing(np.abs(places)) / widths).max(axis=1))
    x, y = (places + np.multiply.outer([-1, 0, 1], h[:, None] * widths)).T
    f = function(x[:, :, None], y[:, None, :])
    f = np.where(np.isfinite(f).all(axis=(1, 2), keepdims=True), f - f[:, 1:2, 1:2], 0).T
    slopes = np.array([f[1, 2] - f[1, 0], f[2, 1] - f[0, 1]]) / (2 * h)
    twist = (f[2, 2] - f[2, 0] - f[0, 2] + f[0, 0]) / 4
    hessians = np.array([[f[1, 2] + f[1, 0], twist], [twist, f[2, 1] + f[0, 1]]]) / h**2
    return slopes.T, np.nan_to_num(hessians.T)
