"""Turn two uniform numbers into a pair from a density on the plane (Rosenblatt's transformation).

The first number picks a quantile of one variable. The second picks a quantile of the other,
which is interpolated between the two nearest of some lines that have been integrated.
"""

import math
from collections.abc import Callable

import numpy as np
import scipy

from bayesgrid.common.types import Array
from bayesgrid.numerics.plane_sweep import Sweep

_LATTICE_POINTS = 2**17
_TRIED = (np.arange(256) + 0.5) / 256
_TOLERANCE = 3e-5  # For the probability that is misplaced between two lines.


def lattice() -> tuple[Array, Array]:
    """Return points spread over the unit square, so evenly that they measure an area to 2e-4."""
    ranks = np.arange(_LATTICE_POINTS) + 0.5
    return ranks / _LATTICE_POINTS, ranks * (math.sqrt(5) - 1) / 2 % 1


class ConditionalQuantiles:
    """Quantiles along the lines of `sweep`. `quantile` gives those of its held variable."""

    def __init__(self, sweep: Sweep, quantile: Callable[[Array], Array]) -> None:
        self._sweep, self._quantile = sweep, quantile
        self._tables: dict[float, tuple[Array, Array]] = {}
        if not sweep.held.listed:
            self._refine(np.linspace(-5.5, 5.5, 12))

    def _add(self, x: Array) -> None:
        """Tabulate the CDF on each new line that has any mass."""
        x, held = np.setdiff1d(x, list(self._tables)), self._sweep.held
        if x.size:
            lines = self._sweep.lines(held.free(x).clip(*held.limits))
            found = zip(x.tolist(), lines.cdfs(), lines.log_totals, strict=True)
            self._tables.update({at: table for at, table, log in found if log > -np.inf})

    def _refine(self, scores: Array) -> None:
        """Put a line between each two, for as long as interpolation fails to predict it."""
        self._add(self._quantile(scipy.special.ndtr(scores)))
        left, right = scores[:-1], scores[1:]
        while left.size:
            middle = (left + right) / 2
            x = self._quantile(scipy.special.ndtr(middle))
            guesses = self._other(x.repeat(_TRIED.size), np.tile(_TRIED, x.size))
            self._add(x)
            errors = [
                np.abs(np.interp(y, *self._tables[at][::-1]) - _TRIED).max()
                if at in self._tables
                else 0
                for at, y in zip(x.tolist(), guesses.reshape(x.size, -1), strict=True)
            ]
            masses = scipy.special.ndtr(right) - scipy.special.ndtr(left)
            # A wide gap is divided anyway, since its middle may agree by chance.
            unfit = (masses * errors > _TOLERANCE) | (masses > 0.1)
            left, right = (
                np.append(left[unfit], middle[unfit]),
                np.append(middle[unfit], right[unfit]),
            )

    def _other(self, x: Array, q: Array) -> Array:
        """The quantile `q` of the other variable, at each `x`."""
        known = np.array(sorted(self._tables))
        before = (known.searchsorted(x, "right") - 1).clip(0)
        order = np.argsort(before, kind="stable")
        groups = np.split(order, before[order].searchsorted(np.arange(1, known.size)))
        y = np.empty(x.size)
        for start, stop, rows in zip(known, np.append(known[1:], np.inf), groups, strict=True):
            y[rows] = np.interp(q[rows], *self._tables[start])
            if stop < np.inf and not self._sweep.held.listed:
                share = ((x[rows] - start) / (stop - start)).clip(0)
                y[rows] += share * (np.interp(q[rows], *self._tables[stop]) - y[rows])
        return y

    def pairs(self, p: Array, q: Array) -> tuple[Array, Array]:
        """Return the pairs, in the plane's order, for which `p` and `q` are the probabilities."""
        x = self._quantile(p)
        if self._sweep.held.listed:
            self._add(x)
        y = self._other(x, q)
        return (y, x) if self._sweep.k else (x, y)
