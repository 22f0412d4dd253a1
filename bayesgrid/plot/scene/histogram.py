"""Probabilities of separate values, pooled into bins."""

import math
from collections.abc import Iterable
from typing import Literal

import numpy as np

from bayesgrid.common.types import Array


class Bins:
    """Sorted `values` with the probability `mass` of each, and the `edges` that divide them."""

    def __init__(self, values: Array, mass: Array, edges: Array) -> None:
        self.values, self.edges = values, edges
        self._totals = np.append(0, np.cumsum(mass))
        self._below_edges = np.append(self._below(edges[:-1]), self._below(edges[-1], "right"))
        self.density = np.diff(self._below_edges) / np.diff(edges)

    def _below(self, x: Array | float, side: Literal["left", "right"] = "left") -> Array:
        return self._totals[np.searchsorted(self.values, x, side)]

    def span(self, low: float, high: float) -> tuple[float, float]:
        """Return the ends of the area that equals the probability from `low` to `high`, included.

        A bin that holds an end is divided in proportion to its probability on each side.
        """
        below = np.array([self._below(low), self._below(high, "right")])
        start, stop = np.interp(below, self._below_edges, self.edges)
        return start, stop


def even_edges(ordered: Array, least_width: float) -> Array:
    """Return edges for sorted draws by Rice's rule, but no closer than about `least_width`."""
    by_rice = math.ceil(2 * ordered.size ** (1 / 3))
    most = max(round((ordered[-1] - ordered[0]) / least_width), 1)
    return np.linspace(ordered[0], ordered[-1], min(by_rice, most) + 1)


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
    # A very narrow last bin would show as a spike, so it joins the one before.
    edges = np.arange(first + width, min(values[-1], last - width / 2), width)
    gap = np.searchsorted(values, edges) - 1
    # A gap much wider than the one before it is empty space, and keeps its empty bins.
    regular = gaps[gap] <= np.maximum(width, 1.5 * gaps[np.maximum(gap - 1, 0)])
    return np.unique([first, *np.where(regular, values[gap] + gaps[gap] / 2, edges), last])
