"""Replace a long sum of terms by Chebyshev polynomials, wherever the terms are smooth.

A log likelihood has a term for each observation. Near the posterior most terms are smooth, and
25 values of each give its polynomial. Terms with a kink or a jump there are still evaluated.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from bayesgrid.numerics.search import Function
from bayesgrid.text.checks import Array

DEGREE = 24
# Chebyshev points from 0 to 1. They include both ends, so that no jump can hide beside one.
NODES = (1 - np.cos(np.linspace(0, np.pi, DEGREE + 1))) / 2
TO_SERIES = np.linalg.inv(chebyshev.chebvander(2 * NODES - 1, DEGREE)).T
# From a series on a range to the series of the same polynomial on each eighth of it.
_EIGHTHS = (np.arange(8)[:, None] + NODES) / 8
_TO_EIGHTHS = chebyshev.chebvander(2 * _EIGHTHS - 1, DEGREE).transpose(2, 0, 1) @ TO_SERIES
_POINTS_AT_ONCE = 2**14
_WORTH_IT = 30  # The least cost for each point that interpolation can reduce.


class Sum(NamedTuple):
    """A function that adds up `length` terms, at a total `cost` in density evaluations."""

    total: Function
    term: Callable[[Array, NDArray[np.intp]], Array]  # The numbered term at each point.
    length: int
    cost: float


def interpolate(exact: Sum, stretches: list[tuple[float, float]]) -> Function:
    """Return the sum as a function that is quick on the first few `stretches`."""
    if exact.cost < _WORTH_IT:
        return exact.total
    if exact.cost < 500:  # Fewer calls matter more than fewer points.
        stretches = [(min(stretches)[0], max(stretches)[1])]
    for low, high in reversed(stretches[:6]):
        exact = exact._replace(total=InterpolatedSum(exact, low, high))
    return exact.total


class InterpolatedSum:
    """The same function as `exact`, to about 1e-10, and quick from `low` to `high`.

    The range is cut into eighths while many terms are not smooth on a part of it.
    """

    def __init__(self, exact: Sum, low: float, high: float) -> None:
        self.exact, self.low, self.high = exact, low, high
        self.series = np.zeros((1, NODES.size))  # Of the smooth terms' sum, on each part.
        # Each term that no polynomial holds yet, and the part on which it is missing.
        part, term = np.zeros(exact.length, np.intp), np.arange(exact.length)
        for parts in (1, 8, 64):
            x = low + (high - low) * (part[:, None] + NODES) / parts
            values = exact.term(x.ravel(), term.repeat(NODES.size)).reshape(x.shape)
            series = values @ TO_SERIES
            misfit = np.abs(series[:, -4:]).max(axis=1)
            smooth = np.isfinite(misfit) & (misfit < 1e-11 + 1e-14 * np.abs(series[:, 0]))
            sums = [np.bincount(part[smooth], column, parts) for column in series[smooth].T]
            self.series += np.transpose(sums)
            part, term = part[~smooth], term[~smooth]
            if parts == 64 or term.size * exact.cost / exact.length / parts < 12:
                break
            self.series = np.tensordot(self.series, _TO_EIGHTHS, 1).reshape(-1, NODES.size)
            part, term = (8 * part[:, None] + np.arange(8)).ravel(), term.repeat(8)
        order = np.argsort(part, kind="stable")
        self.left_out, self.starts = term[order], part[order].searchsorted(np.arange(parts + 1))

    def __call__(self, x: Array) -> Array:
        result = np.empty(x.size)
        inside = (x >= self.low) & (x <= self.high)
        if not inside.all():
            result[~inside] = self.exact.total(x[~inside])
        places = np.flatnonzero(inside)
        for start in range(0, places.size, _POINTS_AT_ONCE):
            chunk = places[start : start + _POINTS_AT_ONCE]
            result[chunk] = self._within(x[chunk])
        return np.fmax(result, -np.inf)

    def _within(self, x: Array) -> Array:
        position = (x - self.low) / (self.high - self.low) * len(self.series)
        part = np.minimum(position.astype(np.intp), len(self.series) - 1)
        series = self.series.T.take(part, axis=1) if len(self.series) > 1 else self.series[0]
        result: Any = chebyshev.chebval(2 * (position - part) - 1, series, tensor=False)
        counts = np.diff(self.starts)[part]
        if counts.any():
            point = np.arange(x.size).repeat(counts)
            ranks = np.arange(point.size) + (self.starts[part + 1] - counts.cumsum())[point]
            result += np.bincount(point, self.exact.term(x[point], self.left_out[ranks]), x.size)
        return result
