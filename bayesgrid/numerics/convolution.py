"""The density and the CDF of X + Y, by adaptive Clenshaw–Curtis quadrature along x + y = z.

`quadrature.py` fits one density and keeps its polynomials, for a CDF and quantiles. This does
thousands of integrals at once and keeps only their values. Its cells hold both x and y, so that
either term can be infinite at an end. The two share the rule in `chebyshev.py`.
"""

import math
from typing import NamedTuple

import numpy as np

from bayesgrid.common.errors import UndefinedError
from bayesgrid.common.types import Array
from bayesgrid.numerics.chebyshev import Rule
from bayesgrid.numerics.search import Function, local_peaks

RULE = Rule(16, margin=1e-11)  # A density may jump, or be infinite, at the ends of a cell.
# Uneven, to close in quickly on a peak at either end.
_SPLITS = np.array([0, 1 / 16, 1 / 2, 15 / 16, 1])
_TOLERANCE = 1e-8
_NARROWEST = 1e-11
_MOST_ROUNDS = 240
_CELLS_AT_ONCE = 4000


class Term(NamedTuple):
    """One of the two independent quantities. `edges` include its ends, kinks and peaks."""

    log_density: Function
    cdf: Function
    edges: Array


def thinned(x: Array, heights: Array) -> Array:
    """Keep those of the sorted points at which the log density peaks, or has changed much."""
    travelled = np.cumsum(np.fmin(np.abs(np.diff(heights, prepend=heights[0])), 4)) // 4
    kept = np.diff(travelled, prepend=-1) > 0
    peaks = local_peaks(heights)
    kept[peaks[heights[peaks] > np.minimum(heights[peaks - 1], heights[peaks + 1]) + 1e-7]] = True
    kept[-1] = True
    return x[kept]


def convolve(first: Term, second: Term, z: Array, cumulative: bool = False) -> Array:
    """Return the log density of the sum at each z or, if `cumulative`, the log of its CDF."""
    count = max(1, _CELLS_AT_ONCE // (first.edges.size + second.edges.size))
    parts = [
        _convolve(first, second, z[i : i + count], cumulative) for i in range(0, z.size, count)
    ]
    return np.concatenate([z[:0], *parts])


def _convolve(first: Term, second: Term, z: Array, cumulative: bool) -> Array:
    # Each cell keeps its ends as both x and y, since z − x may have lost the digits of y.
    own_x, own_y = (np.tile(term.edges, (z.size, 1)) for term in (first, second))
    x, y = np.hstack([own_x, z[:, None] - own_y]), np.hstack([z[:, None] - own_x, own_y])
    order = np.arange(z.size)[:, None], np.lexsort((-y, x))
    x, y, owner = x[order], y[order], np.arange(z.size)
    total = np.full(z.size, -np.inf)
    for round_ in range(_MOST_ROUNDS + 1):
        owner, x, y = owner.repeat(x.shape[1] - 1), _cells(x), _cells(y)
        sizes = np.abs(x).max(axis=1), np.abs(y).max(axis=1)
        log_width = np.log(np.fmax(np.where(sizes[0] < sizes[1], _step(x), -_step(y)), 0))
        logs_x = first.log_density(_at(x, RULE.nodes).ravel()).reshape(-1, RULE.nodes.size)
        points = _at(y, RULE.nodes).ravel()
        logs_y = np.log(second.cdf(points)) if cumulative else second.log_density(points)
        logs_y = logs_y.reshape(logs_x.shape)
        logs = np.fmax(logs_x + logs_y, -np.inf)
        logs[logs == np.inf] = -np.inf
        tops = np.maximum(logs.max(axis=1), -1e300)
        values = np.exp(logs - tops[:, None])
        log_masses = tops + log_width + np.log(values @ RULE.weights)
        misfit = np.abs(values @ RULE.to_series[:, -3:]).max(axis=1)

        # The outer nodes would exaggerate the total beside an infinite density. A CDF has only
        # absolute accuracy, so small values of it are not pursued.
        estimate = np.maximum(total, math.log(1e-4) if cumulative else -np.inf)
        np.logaddexp.at(estimate, owner, logs[:, 1:-1].max(axis=1) + log_width - 2)
        done = tops + log_width + np.log(misfit) <= estimate[owner] + math.log(_TOLERANCE)
        done |= misfit <= 1e-14 * np.abs(tops)
        narrow = log_width < np.log(_NARROWEST * np.maximum(*sizes))
        if (stuck := (~done & (round_ == _MOST_ROUNDS)) | (narrow & (tops > -1e300))).any():
            exact = _by_masses(
                first, second, x[stuck], y[stuck], logs_x[stuck], logs_y[stuck], cumulative
            )
            log_masses[stuck] = np.where(
                done[stuck] & (misfit[stuck] < 1e-4), log_masses[stuck], exact
            )
        done |= stuck
        np.logaddexp.at(total, owner[done], log_masses[done])
        if done.all():
            break
        owner, x, y = owner[~done], _split(x[~done]), _split(y[~done])
    return total


def _cells(edges: Array) -> Array:
    return np.stack([edges[:, :-1].ravel(), edges[:, 1:].ravel()], axis=1)


def _step(cells: Array) -> Array:
    return cells[:, 1] - cells[:, 0]


def _at(cells: Array, positions: Array) -> Array:
    return cells[:, :1] + _step(cells)[:, None] * positions


def _split(cells: Array) -> Array:
    edges = _at(cells, _SPLITS)
    edges[:, -1] = cells[:, 1]
    return edges


def _by_masses(
    first: Term, second: Term, x: Array, y: Array, logs_x: Array, logs_y: Array, cumulative: bool
) -> Array:
    """For cells too narrow to divide: the mass of the steeper term, times the other's height."""
    below_x, below_y = (term.cdf(v.ravel()).reshape(-1, 2) for term, v in ((first, x), (second, y)))
    mass_x, mass_y = np.abs(_step(below_x)), np.abs(_step(below_y))
    if cumulative:
        if (mass_x * mass_y).max() > 1e-6:
            raise UndefinedError(
                "Both distributions hold much of their probability closer to one value than "
                "floating-point numbers can resolve. Near 1, work with 1 − θ: swap a and b."
            )
        return np.log(mass_x * below_y.mean(axis=1))
    middle = RULE.degree // 2
    steeper_x = ~(np.ptp(logs_x, axis=1) < np.fmin(np.ptp(logs_y, axis=1), np.inf))
    logs = np.where(
        steeper_x, np.log(mass_x) + logs_y[:, middle], np.log(mass_y) + logs_x[:, middle]
    )
    return np.where(logs < np.inf, logs, -np.inf)
