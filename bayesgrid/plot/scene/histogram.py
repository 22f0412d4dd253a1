"""Probabilities of separate values, pooled into bins."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

import numpy as np

from bayesgrid.text.checks import Array


class Bins:
    """Sorted `values` with the probability `mass` of each, and the `edges` that divide them."""

    def __init__(self, values: Array, mass: Array, edges: Array) -> None:
        self.values, self.edges = values, edges
        self._totals = np.append(0, np.cumsum(mass))
        self._below_edges = np.append(self._below(edges[:-1]), self._below(edges[-1], "right"))
        self.density = np.diff(self._below_edges) / np.diff(edges)

    def _below(self, x: Array | float, side: Literal["left", "right"] = "left") -> Array:
        return self._totals[np.searchsorted(self.values, x, side)]

    def probability(self, low: float, high: float) -> float:
        """Return the probability of the values from `low` to `high`, both included."""
        return float(self._below(high, "right") - self._below(low))

    def span(self, low: float, high: float) -> tuple[float, float]:
        """Return the ends of the area that equals that probability.

        A bin that holds an end is divided in proportion to its probability on each side.
        """
        below = np.array([self._below(low), self._below(high, "right")])
        start, stop = np.interp(below, self._below_edges, self.edges)
        return start, stop


def tally(ordered: Array, tolerance: float) -> tuple[Array, Array]:
    """Return the distinct values of sorted draws and their shares, ignoring rounding errors."""
    starts = np.flatnonzero(np.append(True, ordered[1:] > ordered[:-1] + tolerance))
    return ordered[starts], np.diff(starts, append=ordered.size) / ordered.size


def even_edges(draws: Array, least_width: float) -> Array:
    """Return edges by Rice's rule, or fewer if the bins would be under `least_width`."""
    edges = np.histogram_bin_edges(draws, "rice")
    if edges[1] - edges[0] < least_width:
        return np.histogram_bin_edges(draws, max(round(np.ptp(edges) / least_width), 1))
    return edges


def moved_to(edges: Array, cuts: Iterable[float]) -> Array:
    """Return the edges, with the nearest inner one moved to each of the `cuts`."""
    edges = edges.copy()
    for cut in cuts:
        if 0 < (nearest := abs(edges - cut).argmin()) < edges.size - 1:
            edges[nearest] = cut
    return edges


def edges_between(values: Array, width: float) -> Array:
    """Return edges about `width` apart, each midway between two neighbouring `values`.

    Edges that ignore the values give some bins one value more than others, which looks
    like a comb.
    """
    gaps = np.diff(values)
    step = float(np.median(gaps))
    width = max(round(width / step), 1) * step
    first, last = values[0] - step / 2, values[-1] + step / 2
    edges = np.arange(first + width, values[-1], width)
    gap = np.searchsorted(values, edges) - 1
    # A gap much wider than the one before it is empty space, and keeps its empty bins.
    regular = gaps[gap] <= np.maximum(width, 1.5 * gaps[np.maximum(gap - 1, 0)])
    return np.unique([first, *np.where(regular, values[gap] + gaps[gap] / 2, edges), last])
