"""The part of a density that stands above a level.

The density is known on cells within which it only rises or only falls. Cells that the
level may cross are divided until a straight line describes each of them.
"""

from typing import NamedTuple

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.numerics.search import Function

Pieces = tuple[tuple[float, float], ...]

_DIVISIONS = np.linspace(0, 1, 49)[1:-1]
# Sloping the density this much away from its top picks one of the equally short sets that a
# plateau allows, and moves no other set noticeably.
_TILT = 1e-8
_EXTREME = 1e200


class Outline(NamedTuple):
    """A density's log height and CDF at sorted points that include every peak and trough."""

    x: Array
    heights: Array
    below: Array


def highest_pieces(outline: Outline, logpdf: Function, cdf: Function, mass: float) -> Pieces:
    """Return the set that holds `mass` and inside which the density is highest."""
    if outline.x.size < 3 and outline.below[0] > 0:  # Narrower than floats can resolve.
        return ((float(outline.x[0]), float(outline.x[-1])),)
    top = outline.heights[outline.heights < np.inf].max()
    summit = outline.below[outline.heights >= outline.heights.max() - 1e-12]
    centre = (summit[0] + summit[-1]) / 2
    while True:
        heights = np.round(outline.heights - top, 12) - _TILT * np.abs(outline.below - centre)
        cells = _Cells(outline, heights)
        floor, ceiling = cells.level(cells.lowest, mass), cells.level(cells.highest, mass)
        crossed = (cells.highest >= floor) & (cells.lowest <= ceiling)
        coarse = crossed & cells.coarse()
        if not coarse.any():
            break
        outline = _divide(outline, coarse, logpdf, cdf)
    levels = np.unique(np.concatenate([cells.lowest[crossed], cells.highest[crossed]]))[::-1]
    dry_mass = cells.masses[~crossed & (cells.lowest > ceiling)].sum()
    held = dry_mass + cells.dry_share(levels[:, None], crossed) @ cells.masses[crossed]
    return cells.pieces(float(np.interp(mass, held, levels)))


def pieces_above(outline: Outline, logpdf: Function, cdf: Function, level: float) -> Pieces:
    """Return the set on which the log density is at least `level`."""
    level = max(level - 1e-13, -_EXTREME / 2)
    while True:
        cells = _Cells(outline, outline.heights)
        coarse = (cells.highest >= level) & (cells.lowest < level) & cells.coarse()
        if not coarse.any():
            return cells.pieces(level)
        outline = _divide(outline, coarse, logpdf, cdf)


class _Cells:
    def __init__(self, outline: Outline, heights: Array) -> None:
        self.x = outline.x
        self.heights = np.clip(heights, -_EXTREME, _EXTREME)
        self.masses = np.maximum(outline.below[1:] - outline.below[:-1], 0)
        self.lowest = np.minimum(self.heights[:-1], self.heights[1:])
        self.highest = np.maximum(self.heights[:-1], self.heights[1:])

    def level(self, heights: Array, mass: float) -> float:
        """The height reached when cells are taken from the top until they hold `mass`."""
        order = np.argsort(-heights)
        last = int(self.masses[order].cumsum().searchsorted(mass))
        return heights[order[min(last, order.size - 1)]]

    def coarse(self) -> np.ndarray:
        """Which cells a straight line cannot yet describe, and can still be divided."""
        steep = (self.highest - self.lowest > 1e-3) & (self.masses > 1e-13)
        divisible = np.nextafter(self.x[:-1], np.inf) < self.x[1:]
        return (steep | (self.masses > 1e-4)) & divisible

    def dry_share(self, level: Array | float, which: np.ndarray) -> Array:
        rise = np.maximum(self.highest[which] - self.lowest[which], 1e-300)
        return np.clip((self.highest[which] - level) / rise, 0, 1)

    def pieces(self, level: float) -> Pieces:
        dry = self.heights >= level
        shores = np.flatnonzero(dry[:-1] != dry[1:])
        inland = np.where(dry[shores], shores, shores + 1)
        seaward = np.where(dry[shores], shores + 1, shores)
        reach = self.dry_share(level, shores) * (self.x[seaward] - self.x[inland])
        ends = [*self.x[:1][dry[:1]], *(self.x[inland] + reach), *self.x[-1:][dry[-1:]]]
        pieces: list[tuple[float, float]] = []
        for low, high in zip(ends[::2], ends[1::2], strict=True):
            if pieces and low - pieces[-1][1] <= 4 * np.spacing(abs(low)):
                low = pieces.pop()[0]
            pieces.append((float(low), float(high)))
        return tuple(piece for piece in pieces if piece[0] < piece[1]) or tuple(pieces)


def _divide(outline: Outline, cells: np.ndarray, logpdf: Function, cdf: Function) -> Outline:
    left, right = outline.x[:-1][cells, None], outline.x[1:][cells, None]
    new = (left + (right - left) * _DIVISIONS).ravel()
    x, first = np.unique(np.concatenate([outline.x, new]), return_index=True)
    heights = np.concatenate([outline.heights, logpdf(new)])
    return Outline(x, heights[first], np.concatenate([outline.below, cdf(new)])[first])
