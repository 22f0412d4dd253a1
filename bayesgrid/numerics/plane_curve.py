"""A log density of one variable, as the polynomials that were fitted along one line."""

import math

import numpy as np
from numpy.polynomial import chebyshev

from bayesgrid.common.types import Array
from bayesgrid.numerics.plane_lines import RULE, SHAPE, Lines, shape_floor
from bayesgrid.numerics.plane_variable import Stretch

_NEGLIGIBLE = -30  # A zero beyond a log density this low may be mere underflow.


class Curve:
    """The normalised log density that `lines`, which has one line, has fitted.

    Attributes
    ----------
    log_total : float
        The log of the integral, before it was normalised.
    support : (float, float)
        Where the density is not zero.
    points : numpy.ndarray
        Values that trace the density, among them the ends of the polynomials.
    accurate : (float, float)
        Beyond these values the density is tiny, and may be wrong relative to itself.
    """

    def __init__(self, lines: Lines) -> None:
        variable = lines.stretch.variable
        self._stretch = Stretch(variable, lines.stretch.centre[0], lines.stretch.width[0])
        self.log_total, self.noise = float(lines.log_totals[0]), float(lines.noise[0])
        held = np.flatnonzero(lines.panels.log_mass > self.log_total - SHAPE.depth)
        panels = lines.panels.take(slice(held[0], held[-1] + 1))
        self._edges = np.append(panels.left, panels.right[-1])
        t = panels.left[:, None] + np.diff(self._edges)[:, None] * RULE.nodes
        logs, self._is_zero = panels.logs - self.log_total, panels.misfit == np.inf
        # Without the Jacobian, a flat density is fitted exactly.
        self._series = np.where(self._is_zero[:, None], 0, logs - self._log_slope(t))
        self._series = self._series @ RULE.to_series

        ends, self._tails = [variable.low, variable.high], []
        for side, cut in ((0, held[0] > 0), (-1, held[-1] < lines.panels.left.size - 1)):
            if cut and logs[side, side] > _NEGLIGIBLE:
                ends[side] = float(self._value(self._edges[side]))
            outward = np.array([0, RULE.degree // 2, RULE.degree])[:: 1 if side else -1]
            self._tails.append(_tail(t[side, outward], (logs - self._log_slope(t))[side, outward]))
        self.support = ends[0], ends[1]
        self.points = self._value(np.append(t[:, :-1:3], t[-1, -1]))
        known = t[logs > shape_floor(t)][[0, -1]]
        low, high = np.where(known == self._edges[[0, -1]], ends, self._value(known)).tolist()
        self.accurate = low, high

    def _value(self, t: Array) -> Array:
        return self._stretch.variable.value(self._stretch.free(t))

    def _log_slope(self, t: Array) -> Array:
        """The log of dx/dt."""
        return self._stretch.log_slope(t) + self._stretch.variable.log_slope(self._stretch.free(t))

    def __call__(self, x: Array) -> Array:
        t = self._stretch.stretched(self._stretch.variable.free(x))
        within = np.clip(t, self._edges[0], self._edges[-1])
        panel = self._edges[1:-1].searchsorted(within)
        left, right = self._edges[panel], self._edges[panel + 1]
        position = 2 * (within - left) / (right - left) - 1
        logs = chebyshev.chebval(position, self._series[panel].T, tensor=False)
        for (slope, growth), distance in zip(self._tails, (within - t, t - within), strict=True):
            if slope and (far := distance > 0).any():
                far_out = np.expm1(growth * distance[far]) / growth if growth else distance[far]
                logs[far] += slope * far_out
        return np.where(self._is_zero[panel], -np.inf, logs)


def _tail(t: Array, logs: Array) -> tuple[float, float]:
    """From three points going outwards: the log density's slope, and that slope's growth rate.

    The rate is 0 for a power law, 1 for an exponential tail and 2 for a normal one.
    """
    step = abs(t[1] - t[0])
    inner, outer = (np.diff(logs) / step).tolist()
    if outer < 1.05 * inner < -0.01:
        growth = math.log(outer / inner) / step
        return outer * growth * step / -math.expm1(-growth * step), growth
    # Whether a moment exists turns on the exact power, which is usually a round number.
    nearest = round(2 * outer) / 2
    return nearest if abs(outer - nearest) < 2e-4 else outer, 0.0
