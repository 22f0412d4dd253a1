"""Find the peaks of a log density of two variables, whatever their place and width."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bayesgrid.common.types import Array

# Takes two arrays that broadcast, and gives -inf wherever the density is zero.
PlaneFunction = Callable[[Array, Array], Array]

_RUNGS = 2.0 ** np.array([-12, -9, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 12])
_STEPS = np.concatenate([[0], _RUNGS, -_RUNGS])
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)[:, None, None]
_RAYS = 1.4 ** np.arange(42)[:, None] * np.cos(_ANGLES - [0, np.pi / 2])
_MOST_STARTS, _MOST_ROWS = 12, 256
_FARTHEST = 1e100


class Variable(NamedTuple):
    """A variable's range, and points worth trying. If `listed`, it takes only those values."""

    low: float
    high: float
    points: Array
    listed: bool = False


class Peaks(NamedTuple):
    """Local maxima, the heaviest first. Each array has a row for a peak and a column for x and y.

    A width is about one standard deviation with the other variable held fixed. A length is about
    one with it free, and is far greater on a slanting ridge.
    """

    places: Array
    widths: Array
    lengths: Array


def local_maxima(heights: Array) -> np.ndarray:
    """Mark the finite entries of a table that none of their eight neighbours exceeds."""
    padded = np.pad(heights, 1, constant_values=-np.inf)
    rows = np.maximum(np.maximum(padded[:-2], padded[1:-1]), padded[2:])
    around = np.maximum(np.maximum(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])
    return (heights >= around) & (heights > -np.inf)


def find_peaks(log_density: PlaneFunction, variables: tuple[Variable, Variable]) -> Peaks | None:
    """Try every pair of the variables' points, and climb from the best. None if all are zero."""

    def height(x: Array, y: Array) -> Array:
        # The Jacobian of a log scale moves a peak or a pole at a finite end to the inside.
        logs = log_density(x, y)
        for variable, values in zip(variables, (x, y), strict=True):
            for end in () if variable.listed else variable[:2]:
                logs = logs + (np.log(np.abs(values - end)) if np.isfinite(end) else 0)
        return np.fmax(logs, -np.inf)

    x, y = (v.points[:: 1 + v.points.size // _MOST_ROWS] for v in variables)
    table = height(x[:, None], y[None, :])
    if table.max() == -np.inf:
        return None
    starts = np.flatnonzero(local_maxima(table))
    starts = starts[np.argsort(-table.flat[starts])[:_MOST_STARTS]]
    for axis, variable in enumerate(variables):
        if variable.listed:  # Each listed value has a peak of its own.
            best = (table == table.max(axis=1 - axis, keepdims=True)) & (table > -np.inf)
            starts = np.union1d(starts, np.flatnonzero(best & (best.cumsum(axis=1 - axis) == 1)))
    rows, columns = np.unravel_index(starts, table.shape)
    free = [axis for axis, variable in enumerate(variables) if not variable.listed]
    found = _distinct(*climb(height, np.column_stack([x[rows], y[columns]]), free), free)
    # Two peaks can lie between the same points of the table, so look around those found.
    for _ in range(3 if len(free) == 2 else 0):
        if not (hills := hills_around(height, found[0], found[1])).size:
            break
        known, more = len(found[0]), climb(height, hills, free)
        places, widths, heights = map(np.concatenate, zip(found, more, strict=True))
        found = _distinct(places, widths, heights, free)
        if len(found[0]) == known:
            break
    places, widths, _ = found
    return Peaks(places, widths, _lengths(height, places, widths) if len(free) == 2 else widths)


def hills_around(function: PlaneFunction, places: Array, widths: Array) -> Array:
    """Walk straight out from each of the first few peaks, and return the tops of any hills."""
    trials = places[:4, None, None] + _RAYS * widths[:4, None, None]
    logs = function(trials[..., 0], trials[..., 1])
    lowest = np.minimum.accumulate(logs, axis=2)
    risen = logs > lowest + 1 + 1e-6 * np.abs(logs)
    tops = risen & np.array([local_maxima(fan) for fan in logs])
    return trials[tops][np.argsort(-logs[tops])[:_MOST_STARTS]]


def _distinct(
    places: Array, widths: Array, heights: Array, free: list[int]
) -> tuple[Array, Array, Array]:
    """Sort peaks by their mass, and drop the repeated and the negligible."""
    log_masses = heights + np.log(widths[:, free]).sum(axis=1)
    kept: list[int] = []
    for k in np.argsort(-log_masses):
        is_new = (np.abs(places[kept] - places[k]) > widths[kept])[:, free].any(axis=1).all()
        if not kept or (is_new and log_masses[k] > log_masses[kept[0]] - 30):
            kept.append(k)
    return places[kept], widths[kept], heights[kept]


def climb(
    function: PlaneFunction, starts: Array, free: list[int], tolerance: float = 1e-3
) -> tuple[Array, Array, Array]:
    """Move uphill in the `free` variables from each start; return places, widths and heights.

    Each round searches along x, along y, and then along Newton's direction.
    """
    places = starts.copy()
    widths = 2.0 ** np.floor(np.log2(np.where(places == 0, 1, np.abs(places))) - 4)
    heights = function(*places.T)
    busy = np.arange(len(places))
    for _ in range(60):
        at, width, height = places[busy], widths[busy], heights[busy]
        for axis in free:
            direction = width * (np.arange(2) == axis)
            at, height, moved, reaches = _search_line(function, at, direction)
            width[:, axis] *= np.maximum(reaches.max(axis=0), moved)
        width = np.clip(width, np.fmax(np.spacing(np.abs(at)), 1 / _FARTHEST), _FARTHEST)
        if len(free) == 2:
            slopes, curvatures, axes = _derivatives(function, at, width)
            newton = np.einsum("kij,kj,klj,kl->ki", axes, 1 / curvatures, axes, slopes) * width
            newton = np.where(newton.any(axis=1, keepdims=True), newton, at - places[busy])
            at, height, _, _ = _search_line(function, at, newton)
        rescaled = (np.abs(np.log2(width / widths[busy])) > 3).any(axis=1)
        unfinished = (height > heights[busy] + tolerance) | rescaled
        places[busy], widths[busy], heights[busy] = at, width, height
        busy = busy[unfinished & (np.abs(at) < _FARTHEST).all(axis=1)]
        if not busy.size:
            break
    return places, widths, heights


def _search_line(
    function: PlaneFunction, places: Array, directions: Array
) -> tuple[Array, Array, Array, Array]:
    """Try steps of many sizes both ways, and take the best.

    Returns the new places, their heights, the sizes of the steps and, for each way, the longest
    step over which the log density stays within 1 of where it began.
    """
    trials = places[:, None] + _STEPS[:, None] * directions[:, None]
    logs = function(trials[..., 0], trials[..., 1])
    level = np.abs(logs[:, 1:] - logs[:, :1]).reshape(len(places), 2, -1) <= 1
    reaches = _RUNGS[np.maximum(level.cumprod(axis=2).sum(axis=2) - 1, 0)].T
    rows, best = np.arange(len(places)), logs.argmax(axis=1)
    return trials[rows, best], logs[rows, best], np.abs(_STEPS[best]), reaches


def _derivatives(
    function: PlaneFunction, places: Array, widths: Array
) -> tuple[Array, Array, Array]:
    """The gradient, and the Hessian's eigenvalues (made positive) and eigenvectors, in widths."""
    h = np.maximum(1 / 128, (2 * np.spacing(np.abs(places)) / widths).max(axis=1))
    x, y = (places + np.multiply.outer([-1, 0, 1], h[:, None] * widths)).T
    f = function(x[:, :, None], y[:, None, :])
    f = np.where(np.isfinite(f).all(axis=(1, 2), keepdims=True), f - f[:, 1:2, 1:2], 0).T
    slopes = np.array([f[1, 2] - f[1, 0], f[2, 1] - f[0, 1]]) / (2 * h)
    twist = (f[2, 2] - f[2, 0] - f[0, 2] + f[0, 0]) / 4
    hessian = np.array([[f[1, 2] + f[1, 0], twist], [twist, f[2, 1] + f[0, 1]]]) / h**2
    curvatures, axes = np.linalg.eigh(np.nan_to_num(hessian.T))
    return slopes.T, np.maximum(np.abs(curvatures), 1e-14), axes


def _lengths(function: PlaneFunction, places: Array, widths: Array) -> Array:
    """Measure how far each peak runs in the direction in which it is flattest."""
    _, curvatures, axes = _derivatives(function, places, widths)
    flattest = axes[np.arange(len(places)), :, curvatures.argmin(axis=1)]
    flattest *= np.minimum(curvatures.min(axis=1) ** -0.5, 256)[:, None]
    reaches = _search_line(function, places, flattest * widths)[3].min(axis=0)
    return widths * np.maximum(np.abs(flattest) * reaches[:, None], 1)
