"""Piecewise Chebyshev interpolation of a log density that is slow to evaluate.

Both axes are stretched, so that a power law at a finite end, and any common kind of tail, tend
to straight lines. Few pieces then reach far, and a straight line continues beyond them.

Nothing is integrated here: `quadrature.py` integrates the result.
"""

import math

import numpy as np
from numpy.polynomial import chebyshev

from bayesgrid.common.types import Array
from bayesgrid.numerics.convolution import RULE, thinned
from bayesgrid.numerics.search import Function

_REACH = np.array([1.0, 2, 4, 8, 12, 16, 20, 32, 64, 128, 220])
_LOWEST_FITTED = -1e6
_ZERO = -1e45  # Stands for the log of 0.
_TOLERANCE = 1e-8


class Interpolant:
    """A quick stand-in for `log_density` from `low` to `high`, good to about 1e-8.

    `hints` are points that trace the density, and `corners` are its kinks.
    """

    def __init__(
        self, log_density: Function, low: float, high: float, hints: Array, corners: Array
    ) -> None:
        self._low, self._high = low, high
        if math.isinf(low) and math.isinf(high):
            first, self._centre, last = np.quantile(hints, [0.4, 0.5, 0.6])
            self._scale = last - first
        t = self._stretch(hints)
        middle = np.median(t[np.isfinite(t)]) if np.isfinite(t).any() else 0.0
        x = np.union1d(hints, self._unstretch(middle + np.concatenate([-_REACH, [0], _REACH])))
        margins = [1e-9 * min(abs(end), high - low, np.ptp(hints)) for end in (low, high)]
        x = x[(x > low + margins[0]) & (x < high - margins[1])]
        heights = log_density(x)
        fitted = np.flatnonzero(heights > _LOWEST_FITTED)
        kept = slice(max(fitted[0] - 1, 0), fitted[-1] + 2) if fitted.size else slice(None)
        x, heights = x[kept], heights[kept]
        corners = corners[(corners > x[0]) & (corners < x[-1])]
        self._fit(log_density, np.unique(self._stretch(np.append(thinned(x, heights), corners))))

    def _stretch(self, x: Array) -> Array:
        low, high = self._low, self._high
        if math.isinf(low) and math.isinf(high):
            return np.arcsinh((x - self._centre) / self._scale)
        return np.log(x - low if low > -math.inf else 1) - np.log(
            high - x if high < math.inf else 1
        )

    def _unstretch(self, t: Array) -> Array:
        low, high = self._low, self._high
        if math.isinf(low) and math.isinf(high):
            return self._centre + self._scale * np.sinh(t)
        if math.isinf(high - low):
            return low + np.exp(t) if math.isfinite(low) else high - np.exp(-t)
        distance = (high - low) / (1 + np.exp(np.abs(t)))
        return np.where(t < 0, low + distance, high - distance)

    def _fit(self, log_density: Function, edges: Array) -> None:
        left, right = edges[:-1], edges[1:]
        finished = []
        for depth in range(50):
            x = self._unstretch(left[:, None] + (right - left)[:, None] * RULE.nodes)
            logs = np.fmax(log_density(x.ravel()).reshape(x.shape), _ZERO)
            values = 100 * np.arcsinh(logs / 100)
            series = values @ RULE.to_series
            misfit = np.abs(series[:, -3:]).max(axis=1)
            # Rounding x to a float moves the value by about this much.
            noise = np.fmin(np.abs(np.diff(values)), 1) * np.abs(np.spacing(x[:, 1:]) / np.diff(x))
            done = misfit <= _TOLERANCE + 4 * np.fmin(noise.max(axis=1), 1e-3)
            if depth >= 6 or left.size > 100:
                masses = np.exp(logs.max(axis=1)) * (x[:, -1] - x[:, 0])
                done |= np.minimum(misfit, 1) * masses < 1e-11
            done |= depth == 49 or left.size > 2000
            # Where the density drops to zero a polynomial would swing wildly: use a constant.
            series[misfit > 0.1] = (
                values[misfit > 0.1, RULE.degree // 2, None] * np.eye(RULE.degree + 1)[0]
            )
            finished.append((left[done], series[done]))
            if done.all():
                break
            left, right = left[~done], right[~done]
            middle = (left + right) / 2
            left, right = np.append(left, middle), np.append(middle, right)
        left, series = (np.concatenate(arrays) for arrays in zip(*finished, strict=True))
        order = np.argsort(left)
        self._edges, self._series = np.append(left[order], edges[-1]), series[order]
        ends = edges[[0, -1]]
        inward = np.array([1, -1]) * min(1, np.ptp(ends) / 100)
        self._slopes = (self._inside(ends + inward) - self._inside(ends)) / inward

    @property
    def edges(self) -> Array:
        """The points at which one polynomial gives way to the next."""
        return self._unstretch(self._edges)

    def _inside(self, t: Array) -> Array:
        cell = self._edges[1:-1].searchsorted(t)
        left, right = self._edges[cell], self._edges[cell + 1]
        position = 2 * (t - left) / (right - left) - 1
        return chebyshev.chebval(position, self._series[cell].T, tensor=False)

    def __call__(self, x: Array) -> Array:
        t = self._stretch(x)
        within = np.clip(t, self._edges[0], self._edges[-1])
        values = self._inside(within) + (t - within) * np.where(t < within, *self._slopes)
        logs = 100 * np.sinh(values / 100)
        return np.where(logs > _ZERO / 2, logs, -np.inf)
