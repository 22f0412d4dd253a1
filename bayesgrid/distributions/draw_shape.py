"""The mode and the highest-density set of sorted draws."""

import math
from itertools import pairwise

import numpy as np

from bayesgrid.distributions.interval import Pieces
from bayesgrid.text.checks import Array

_FEWEST_TO_SPLIT = 50


def narrowest(draws: Array, count: int) -> tuple[float, float]:
    """Return the first narrowest window that holds `count` of the sorted draws."""
    widths = draws[count - 1 :] - draws[: draws.size - count + 1]
    if not math.isfinite(draws[-1] - draws[0]):
        widths = np.fmin(widths, np.inf)
    start = int(widths.argmin())
    return float(draws[start]), float(draws[start + count - 1])


def highest_pieces(draws: Array, mass: float, clump: float) -> Pieces:
    """Return R's HDInterval window, or several where that is clearly shorter.

    `clump` is how many times a typical draw was repeated in a row.
    """
    count = min(math.floor(draws.size * mass) + 1, draws.size)
    whole = (narrowest(draws, count),)
    if draws.size < _FEWEST_TO_SPLIT or not 0 < draws[-1] - draws[0] < math.inf:
        return whole
    cuts = _cuts(draws, clump)
    stride = math.ceil(draws.size / 20_000)
    while cuts:
        thinned = _untied(draws, np.arange(0.0, draws.size, stride))
        segments = np.split(thinned, [math.ceil(cut / stride) for cut in cuts])
        shares, spacing = _share_out(segments, count / stride)
        spacing /= stride
        parts = np.split(draws, cuts)
        counts = _round_to_total(shares * stride, [part.size for part in parts], count)
        pieces = {i: narrowest(parts[i], n) for i, n in enumerate(counts) if n}
        # A valley that stands above the waterline leaves only a chance gap between draws.
        for (index, before), (_, after) in pairwise(pieces.items()):
            shores = [draws.searchsorted(before[1], "right") - 1, draws.searchsorted(after[0])]
            if np.ptp(_untied(draws, np.array(shores))) < 10 * spacing:
                del cuts[index]
                break
        else:
            saved = whole[0][1] - whole[0][0] - sum(high - low for low, high in pieces.values())
            chance = 3 * math.sqrt(clump * (draws.size - count + 1)) * spacing
            return tuple(pieces.values()) if len(pieces) > 1 and saved > chance else whole
    return whole


def _untied(draws: Array, ranks: Array) -> Array:
    """The draws at `ranks`, with ties spread over the space between neighbouring values.

    A space about twice as wide as those beside it stays empty.
    """
    rounding = 1e-14 * max(abs(draws[draws.size // 4]), abs(draws[-1 - draws.size // 4]))
    values = draws[ranks.astype(np.intp)]

    def first_rank(x: Array) -> np.ndarray:
        return draws.searchsorted(x - rounding)

    def next_rank(x: Array) -> np.ndarray:
        return draws.searchsorted(x + rounding, "right")

    start, stop = first_rank(values), next_rank(values)
    if (stop - start).max() == 1:
        return values
    lower, upper = draws.take(start - 1, mode="clip"), draws.take(stop, mode="clip")
    below, above = values - lower, upper - values
    further_below = lower - draws.take(first_rank(lower) - 1, mode="clip")
    further_above = draws.take(next_rank(upper), mode="clip") - upper

    def half(space: Array, beside: Array) -> Array:
        return np.where(((space > 1.9 * beside) & (beside > 0)) | (space == 0), beside, space) / 2

    left = half(below, np.maximum(further_below, above))
    right = half(above, np.maximum(further_above, below))
    spread = values - left + (left + right) * (ranks - start + 0.5) / (stop - start)
    return np.where(stop - start > 1, spread, values)


def _cuts(draws: Array, clump: float) -> list[int]:
    """The ranks at which the draws thin out, by more than chance, between two peaks."""
    block = max(8, int(math.sqrt(draws.size * clump)))
    log_widths = np.log(np.diff(_untied(draws, np.arange(0.0, draws.size, block))))
    # The log of a block's width has a standard error of sqrt(clump / block).
    valleys = _valleys(log_widths, max(5 * math.sqrt(2 * clump / block), math.log(1.5)))
    widest = [np.diff(draws[k * block : (k + 1) * block + 1]).argmax() for k in valleys]
    return [int(k * block + offset) + 1 for k, offset in zip(valleys, widest, strict=True)]


def _valleys(log_widths: Array, depth: float, offset: int = 0) -> list[int]:
    """The blocks that are wider by `depth` than some block on each side."""
    if log_widths.size < 3:
        return []
    before = np.minimum.accumulate(log_widths)
    after = np.minimum.accumulate(log_widths[::-1])[::-1]
    prominence = log_widths - np.maximum(before, after)
    best = int(prominence.argmax())
    if not prominence[best] > depth:
        return []
    left = _valleys(log_widths[:best], depth, offset)
    return [*left, offset + best, *_valleys(log_widths[best + 1 :], depth, offset + best + 1)]


def _share_out(segments: list[Array], count: float) -> tuple[Array, float]:
    """Share `count` draws among the segments so that one waterline cuts them all.

    Also returns the spacing between draws at that waterline.
    """

    def taken(spacing: float) -> Array:
        counts = []
        for segment in segments:
            profit = spacing * np.arange(segment.size) - (segment - segment[0])
            end = int((profit - np.minimum.accumulate(profit)).argmax())
            counts.append(end - int(profit[: end + 1].argmin()) + 1)
        return np.array(counts, dtype=float)

    high = 2 * float(segments[-1][-1] - segments[0][0])
    low = high * 1e-18
    for _ in range(16):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if taken(middle).sum() < count else (low, middle)
    few, many = taken(low), taken(high)
    blend = (count - few.sum()) / max(many.sum() - few.sum(), 1)
    return few + (many - few) * blend, high


def _round_to_total(shares: Array, sizes: list[int], total: int) -> list[int]:
    """Round the shares to whole draws that add up to `total`; a lone draw is no piece."""
    counts = np.where(shares < 2, 0, np.minimum(shares.astype(int), sizes))
    for index in np.argsort(-shares):
        counts[index] = min(sizes[index], counts[index] + total - counts.sum())
    return counts.tolist()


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
    kernel = np.exp(-0.5 * np.linspace(-4, 4, 321) ** 2)
    # Mirror the draws at both ends, so that a peak at an edge is not smoothed away.
    smooth = np.convolve(np.pad(np.diff(below), 160, mode="symmetric"), kernel, mode="valid")
    return float(np.linspace(start, stop, smooth.size)[smooth.argmax()])
