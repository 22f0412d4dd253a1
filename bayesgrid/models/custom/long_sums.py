"""Replace a long sum of terms by Chebyshev polynomials, wherever the terms are smooth.

A log likelihood has a term for each observation. Near the posterior most terms are smooth, and
25 values of each give its polynomial. Terms with a kink or a jump there are still evaluated.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from bayesgrid.common.types import Array
from bayesgrid.numerics.chebyshev import RULE, Rule
from bayesgrid.numerics.find_mass import Survey
from bayesgrid.numerics.search import Function, local_peaks

_FINE_RULE = Rule(48)
_MOST_PARTS = 128
_POINTS_AT_ONCE = 2**14
WORTH_IT = 30  # The least cost for each point that interpolation can reduce.


class Terms(NamedTuple):
    """A sum of `length` terms, whose total takes `cost` density evaluations at each point."""

    total: Function
    term: Callable[[Array, NDArray[np.intp]], Array]  # The numbered term at each point.
    length: int
    cost: float
    noise: float = 0  # Its rounding error, which no polynomial need follow.


def interpolate(exact: Terms, plan: Survey) -> "InterpolatedSum":
    """Return the sum as a function that is quick where `plan` has found the most mass."""
    if exact.cost < 500:  # Fewer calls matter more than fewer points.
        low, high = plan.left[0], plan.right[-1]
        peaks = local_peaks(plan.heights[(plan.x >= low) & (plan.x <= high)]).size
        return InterpolatedSum(exact, low, high, peaks)
    highest, *others = plan.runs()[:6]
    for low, high in others:
        exact = exact._replace(total=InterpolatedSum(exact, low, high))
    return InterpolatedSum(exact, *highest)


class InterpolatedSum:
    """The same function as `exact`, to about 1e-10, and quick from `low` to `high`.

    The range starts with a part for every two `peaks`. The parts are cut into eighths while many
    terms are not smooth on them.
    """

    def __init__(self, exact: Terms, low: float, high: float, peaks: int = 1) -> None:
        self.exact, self.low, self.high = exact, low, high
        rule = _FINE_RULE if peaks > 2 else RULE
        parts = min(max(peaks + 1, 2) // 2, _MOST_PARTS)
        total = np.zeros((parts, rule.nodes.size))  # The series of the smooth terms, on each part.
        # Each term that no polynomial holds yet, and the part on which it is missing.
        part, term = np.divmod(np.arange(parts * exact.length), exact.length)
        while True:
            x = low + (high - low) * (part[:, None] + rule.nodes) / parts
            values = exact.term(x.ravel(), term.repeat(rule.nodes.size)).reshape(x.shape)
            series = values @ rule.to_series
            misfit = np.abs(series[:, -4:]).max(axis=1)
            allowed = 1e-11 + exact.noise / 4 + 1e-14 * np.abs(series[:, 0])
            smooth = np.isfinite(misfit) & (misfit < allowed)
            np.add.at(total, part[smooth], series[smooth])
            part, term = part[~smooth], term[~smooth]
            if 8 * parts > _MOST_PARTS or term.size * exact.cost / exact.length / parts < 12:
                break
            total, parts = rule.on_eighths(total), 8 * parts
            part, term = (8 * part[:, None] + np.arange(8)).ravel(), term.repeat(8)
        # On shorter pieces fewer coefficients are above rounding, so there is less to evaluate.
        pieces = rule.on_eighths(total)
        needed = (np.abs(pieces) > 1e-15 * np.abs(pieces[:, :1])).any(axis=0)
        self.pieces = pieces.T[: np.flatnonzero(needed).max(initial=0) + 1].copy()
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
        count = self.pieces.shape[1]
        position = (x - self.low) / (self.high - self.low) * count
        piece = np.minimum(position.astype(np.intp), count - 1)
        series, part = self.pieces.take(piece, axis=1), piece // 8
        result: Any = chebyshev.chebval(2 * (position - piece) - 1, series, tensor=False)
        counts = np.diff(self.starts)[part]
        if counts.any():
            point = np.arange(x.size).repeat(counts)
            ranks = np.arange(point.size) + (self.starts[part + 1] - counts.cumsum())[point]
            result += np.bincount(point, self.exact.term(x[point], self.left_out[ranks]), x.size)
        return result
