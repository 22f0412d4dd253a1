"""The highest-density set of sorted draws."""

import math
from itertools import pairwise

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions.interval import Pieces

_FEWEST_TO_SPLIT = 50
Piece = tuple[float, float]


def tally(draws: Array) -> tuple[Array, np.ndarray]:
    """Return the distinct values of sorted draws, up to rounding, and the count of each."""
    quartiles = np.abs(draws[[draws.size // 4, -1 - draws.size // 4]])
    rounding = 1e-14 * quartiles.max(initial=0, where=quartiles < np.inf)
    # Exact repeats go first, which is quick and often leaves few values.
    differs = draws[1:] > draws[:-1]
    values = draws if differs.all() else draws[np.append(True, differs)]
    differs = values[1:] > values[:-1] + rounding
    values = values if differs.all() else values[np.append(True, differs)]
    if values.size == draws.size:
        return draws, np.broadcast_to(1, draws.size)
    return values, np.diff(draws.searchsorted(values), append=draws.size)


def narrowest(draws: Array, count: int) -> tuple[float, float]:
    """Return the first narrowest window that holds `count` of the sorted draws."""
    widths = draws[count - 1 :] - draws[: draws.size - count + 1]
    if not math.isfinite(draws[-1] - draws[0]):
        widths = np.fmin(widths, np.inf)
    start = int(widths.argmin())
    return float(draws[start]), float(draws[start + count - 1])


def highest_pieces(
    draws: Array, tallied: tuple[Array, np.ndarray], mass: float, occurrences: float
) -> Pieces:
    """Return R's HDInterval window, or several pieces where that is clearly shorter.

    `occurrences` is how many times a typical draw was repeated, by a Markov chain or by resampling.
    """
    count = min(math.floor(draws.size * mass) + 1, draws.size)
    whole = narrowest(draws, count)
    if draws.size < _FEWEST_TO_SPLIT or not 0 < draws[-1] - draws[0] < math.inf:
        return (whole,)
    values, counts = tallied
    spread, points, left_out = draws, [], draws.size - count
    if values.size < draws.size:
        if step := _lattice_step(values, counts):
            # Do not split the set at the space between neighbouring whole numbers or grid points.
            block = _block_size(draws.size, occurrences)
            block_ends = _spread_out(values, counts, step, np.arange(0, draws.size, block))
            if not _thin_blocks(block_ends, occurrences / block):
                return (whole,)
            spread = _spread_out(values, counts, step, np.arange(draws.size))
        else:
            is_atom = (counts >= 10 * np.quantile(counts, 0.9)) & (counts > draws.size / 100)
            others = counts[~is_atom]
            occurrences = max(occurrences, float(others @ others / others.sum()))
            if counts[is_atom].sum() >= count:
                order = np.argsort(-counts, kind="stable")
                chosen = np.sort(values[order[: counts[order].cumsum().searchsorted(count) + 1]])
                return tuple((x, x) for x in chosen.tolist())
            if points := values[is_atom].tolist():
                draws = spread = draws[~is_atom.repeat(counts)]

    pieces, spacing = _between_valleys(draws, spread, draws.size - left_out, occurrences)
    # Three standard errors of the set's width.
    noise = 3 * math.sqrt(occurrences * (left_out + 1)) * spacing
    for x in points:
        pieces = _with_point(pieces, x, noise)
    saved = whole[1] - whole[0] - sum(high - low for low, high in pieces)
    return tuple(pieces) if len(pieces) > 1 and saved > noise else (whole,)


def _lattice_step(values: Array, counts: np.ndarray) -> float:
    """The step, if nearly every draw has a neighbouring value just one step away; otherwise 0."""
    gaps = np.diff(values, prepend=-np.inf, append=np.inf)
    nearest = np.minimum(gaps[:-1], gaps[1:])
    step = float(nearest.min())
    return step if counts[nearest < 1.001 * step].sum() > 0.9 * counts.sum() else 0.0


def _spread_out(values: Array, counts: np.ndarray, step: float, ranks: np.ndarray) -> Array:
    """The draws at these ranks, once equal draws are spread evenly over one `step`."""
    ends = counts.cumsum()
    which = ends.searchsorted(ranks, "right")
    return values[which] + step * ((ranks - ends[which]) / counts[which] + 0.5)


def _with_point(pieces: list[Piece], x: float, slack: float) -> list[Piece]:
    """Add one value to the pieces, joining it to any that lies within `slack`."""
    near = [piece for piece in pieces if piece[0] - slack <= x <= piece[1] + slack]
    ends = [x, *(end for piece in near for end in piece)]
    return sorted([*(piece for piece in pieces if piece not in near), (min(ends), max(ends))])


def _between_valleys(
    draws: Array, spread: Array, count: int, occurrences: float
) -> tuple[list[Piece], float]:
    """The shortest pieces that hold `count` draws, and the spacing of the draws at their ends.

    `spread` is the same draws with any ties spread out.
    """
    cuts = _cuts(spread, occurrences)
    stride = math.ceil(draws.size / 20_000)
    while cuts:
        segments = np.split(spread[::stride], [math.ceil(cut / stride) for cut in cuts])
        shares, spacing = _allocate(segments, count / stride)
        spacing /= stride
        parts = np.split(draws, cuts)
        counts = _round_to_total(shares * stride, [part.size for part in parts], count)
        pieces = {i: narrowest(parts[i], n) for i, n in enumerate(counts) if n}
        # A valley whose density is above the cut-off leaves only a chance gap between draws.
        for (index, before), (_, after) in pairwise(pieces.items()):
            last, first = draws.searchsorted(before[1], "right") - 1, draws.searchsorted(after[0])
            if spread[first] - spread[last] < 10 * spacing:
                del cuts[index]
                break
        else:
            return list(pieces.values()), spacing
    low, high = narrowest(draws, count)
    return [(low, high)], (high - low) / count


def _cuts(draws: Array, occurrences: float) -> list[int]:
    """The ranks at which the draws thin out, by more than chance, between two peaks."""
    block = _block_size(draws.size, occurrences)
    valleys = _thin_blocks(draws[::block], occurrences / block)
    widest = [np.diff(draws[k * block : (k + 1) * block + 1]).argmax() for k in valleys]
    return [int(k * block + offset) + 1 for k, offset in zip(valleys, widest, strict=True)]


def _block_size(size: int, occurrences: float) -> int:
    return max(8, int(math.sqrt(size * occurrences)))


def _thin_blocks(ends: Array, variance: float) -> list[int]:
    """The blocks that lie in a valley. `variance` is that of the log of a block's width."""
    return _valleys(np.log(np.diff(ends)), max(5 * math.sqrt(2 * variance), math.log(1.5)))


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


def _allocate(segments: list[Array], count: float) -> tuple[Array, float]:
    """Share `count` draws among the segments so that one density cut-off serves them all.

    Also returns the spacing between draws at that cut-off.
    """

    def taken(spacing: float) -> Array:
        counts = []
        for segment in segments:
            excess_mass = spacing * np.arange(segment.size) - (segment - segment[0])
            end = int((excess_mass - np.minimum.accumulate(excess_mass)).argmax())
            counts.append(end - int(excess_mass[: end + 1].argmin()) + 1)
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
    """Round the shares to whole draws that add up to `total`; a share under 2 becomes 0."""
    counts = np.where(shares < 2, 0, np.minimum(shares.astype(int), sizes))
    for index in np.argsort(-shares):
        counts[index] = min(sizes[index], counts[index] + total - counts.sum())
    return counts.tolist()
