"""The mode of sorted draws."""

import math

import numpy as np
import scipy

from bayesgrid.common.types import Array
from bayesgrid.distributions.draws.hpdi import narrowest


def densest_value(draws: Array) -> float:
    """Return the peak of a kernel estimate or, among few distinct values, the commonest."""
    count = max(draws.size // 10, min(draws.size // 2 + 1, 100))
    low, high = narrowest(draws, count)
    # The standard deviation of a normal with a peak this high, times the best rate for a mode.
    bandwidth = (high - low) * draws.size / count / math.sqrt(2 * math.pi) * draws.size ** (-1 / 7)
    inside = draws[draws.searchsorted(low) : draws.searchsorted(high, "right")]
    distinct = np.count_nonzero(inside[1:] > inside[:-1]) + 1
    if distinct == 1 or (distinct <= inside.size / 2 and high - low > bandwidth * (distinct - 1)):
        values, counts = np.unique(draws, return_counts=True)
        return float(values[counts.argmax()])

    start = max(low - 16 * bandwidth, draws[0])
    stop = min(high + 16 * bandwidth, draws[-1])
    edges = np.linspace(start, stop, math.ceil(40 * (stop - start) / bandwidth) + 1)
    below = np.append(draws.searchsorted(edges[:-1]), draws.searchsorted(stop, "right"))
    # The draws are reflected at both ends, so that a peak at an edge is not smoothed away.
    smooth = scipy.ndimage.gaussian_filter1d(np.diff(below), 40, output=float, mode="reflect")
    peak = float(np.linspace(start, stop, smooth.size)[smooth.argmax()])
    if peak < draws[0] + bandwidth:
        return max(peak, _latest_start(draws, bandwidth))
    if peak > draws[-1] - bandwidth:
        return min(peak, -_latest_start(-draws[::-1], bandwidth))
    return peak


def _latest_start(draws: Array, bandwidth: float) -> float:
    """The latest start of an HPDI of 20% to 99%, among the draws within `bandwidth` of the first.

    By chance an HPDI starts a little inside a peak at the edge. The mode is kept within it.
    """
    near = int(draws.searchsorted(draws[0] + bandwidth))
    counts = np.floor(draws.size * (np.arange(20, 100) / 100)).astype(int)
    windows = (draws[count : count + near] for count in counts)
    return float(draws[max((ends - draws[: ends.size]).argmin() for ends in windows)])
