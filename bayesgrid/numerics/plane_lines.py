"""Integrate many densities of one variable at once: one for each line across the plane.

The log density is a Chebyshev polynomial on each of a few panels, and panels are added and
divided until they hold the mass. A log needs far fewer points than the density itself would, and
each round makes one call for all the lines. SciPy's integrators do neither.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from bayesgrid.common.types import Array
from bayesgrid.numerics.chebyshev import Rule
from bayesgrid.numerics.plane_variable import Stretch, Variable

# Takes line numbers and points on the free scale, which broadcast. Gives the log density there.
LineFunction = Callable[[np.ndarray, Array], Array]

RULE = Rule(10)
_FINE, _HALF_FINE = Rule(48), Rule(24)
_CELLS = np.linspace(0, 1, 129)
_TO_FINE, _TO_CELLS = (
    RULE.to_series @ chebyshev.chebvander(2 * x - 1, RULE.degree).T
    for x in (_FINE.nodes, (_CELLS[1:] + _CELLS[:-1]) / 2)
)
_STENCIL = np.array([-40, -6, -1.5, 0, 1.5, 6, 40])
_MOST_PANELS = 400  # On one line.


class Goal(NamedTuple):
    """How closely to follow a density."""

    # The first panels' ends, in widths from each peak. They are lopsided, so that no node falls
    # on the peak itself, where a density may be infinite.
    edges: Array
    tolerance: float  # For one panel's error, as a share of the line's total.
    depth: float  # The tails are followed until the log density has fallen this far.
    keeps_shape: bool  # Whether the tails must be right relative to themselves.


TOTAL = Goal(np.array([-7.5, 0.1, 7.5]), 1e-5, 13, False)
SHAPE = Goal(np.array([-11.5, -3.1, 2.9, 11.5]), 3e-6, 36, True)


def centred(
    function: LineFunction, variable: Variable, centres: Array, widths: Array
) -> tuple[Array, Array, Array]:
    """Improve a guess at a peak on each line. Return the centres, widths and heights.

    A width is about one standard deviation. Each round puts a parabola through the highest of a
    few points and its two neighbours.
    """
    centres, widths = np.clip(centres, *variable.limits), widths.copy()
    heights, busy = np.empty(centres.size), np.arange(centres.size)
    for _ in range(12):
        width = np.clip(widths[busy], variable.resolution(centres[busy]), np.ptp(variable.limits))
        logs = function(busy[:, None], centres[busy, None] + width[:, None] * _STENCIL)
        each, last = np.arange(busy.size), _STENCIL.size - 1
        best = np.where(logs[:, last // 2] == logs.max(axis=1), last // 2, logs.argmax(axis=1))
        heights[busy] = logs[each, best]
        sides = np.clip([best - 1, best + 1], 0, last)
        gaps, drops = np.abs(_STENCIL[sides] - _STENCIL[best]), heights[busy] - logs[each, sides]
        curvature = 2 * (drops / gaps).sum(axis=0) / gaps.sum(axis=0)
        shift = (drops[0] / gaps[0]) / curvature - gaps[0] / 2
        # Beside a zero or a steep wall no parabola fits, so the gentler side gives the width.
        smooth = np.isfinite(shift) & (drops.max(axis=0) < 20 * drops.min(axis=0) + 20)
        gentler = np.fmax(*(gaps / np.sqrt(2 * drops)))
        factor = np.where(smooth, curvature**-0.5, np.where(gentler > 0, gentler, 0.03))
        level = logs > heights[busy, None] - 2
        reach = (np.abs(_STENCIL - _STENCIL[best, None]) * level).max(axis=1)
        # A flat top that ends within the stencil is no wider than its level part.
        flat = ~smooth & ~level[:, 0] & ~level[:, last] & (reach > 0)
        factor = np.where(flat, np.minimum(factor, reach), factor)
        lost = (best == 0) | (best == last) | (heights[busy] == -np.inf)
        factor = np.where(lost, 30, np.minimum(factor, 1000))
        centres[busy] += width * (_STENCIL[best] + np.where(smooth, shift, 0))
        widths[busy] = width * factor
        busy = busy[lost | (np.abs(np.log(factor / gaps.min(axis=0) * 1.5)) > 1.3)]
        if not busy.size:
            break
    return centres, np.maximum(widths, variable.resolution(centres)), heights


class _Panels(NamedTuple):
    """Each array has a row for each panel."""

    line: np.ndarray
    left: Array
    right: Array
    logs: Array  # The log density on the stretched scale, at the nodes.
    misfit: Array  # The polynomial's error.
    log_mass: Array
    log_error: Array

    def take(self, which: Any) -> "_Panels":
        return _Panels(*(column[which] for column in self))


class Lines:
    """The integral of ``exp(function)`` along each of several lines.

    `centres` and `widths` have a row for each line and a column for each of its peaks, the
    heaviest first; NaN stands for none. A line whose log total is well below its `floor` is
    integrated roughly. `noise` is the rounding error of `function`, beyond that of its argument.

    Attributes
    ----------
    log_totals : numpy.ndarray
        The log of each integral.
    infinite : numpy.ndarray
        For each line and each of its two ends, whether the integral has no limit there.
    rough : numpy.ndarray
        Whether the polynomials failed to converge on the line.
    """

    def __init__(
        self,
        function: LineFunction,
        variable: Variable,
        centres: Array,
        widths: Array,
        goal: Goal,
        floor: Any = -np.inf,
        noise: float = 0,
    ) -> None:
        self._function, self._goal, self._floor = function, goal, floor
        self.stretch = Stretch(variable, centres[:, 0], widths[:, 0])
        self.noise = noise + variable.resolution(centres[:, 0]) / widths[:, 0]
        self.panels = self._measure(*self._first_panels(centres, widths))
        for _ in range(60):
            self.log_totals = self._add_up(self.panels.log_mass)
            unfit = self._unfit()
            crowded = np.bincount(self.panels.line, minlength=len(centres)) > _MOST_PANELS
            unfit &= ~crowded[self.panels.line]
            if goal.keeps_shape and self._is_rising():
                unfit[:] = False  # Follow the tail first: the integral may have no limit.
            new = [_divided(self.panels.take(unfit)), self._extension(0), self._extension(1)]
            line, left, right = map(np.concatenate, zip(*new, strict=True))
            if not line.size:
                break
            both = zip(self.panels.take(~unfit), self._measure(line, left, right), strict=True)
            self.panels = _Panels(*map(np.concatenate, both))
        self.panels = self.panels.take(np.lexsort((self.panels.left, self.panels.line)))
        self.rough = np.bincount(self.panels.line, self._unfit(), len(centres)) > 0
        self._add_tails()

    def _first_panels(self, centres: Array, widths: Array) -> tuple[np.ndarray, Array, Array]:
        variable, stretch = self.stretch.variable, self.stretch.take(np.arange(len(centres)))
        edges = centres[:, :, None] + widths[:, :, None] * self._goal.edges
        edges = np.sort(stretch.stretched(edges.reshape(len(centres), -1).clip(*variable.limits)))
        # Further out on a plain scale, sums such as a + b lose all their digits.
        reach = 40 if variable.has_end else 23
        self._ends = np.column_stack([edges[:, 0], np.nanmax(edges, axis=1)])
        wanted = np.maximum(np.abs(self._ends) + 4, reach) * [-1, 1]
        self._limits = wanted.clip(*stretch.stretched(np.array(variable.limits)).T[:, :, None])
        line, column = np.nonzero(edges[:, 1:] > edges[:, :-1])
        return line, edges[line, column], edges[line, column + 1]

    def _measure(self, line: np.ndarray, left: Array, right: Array) -> _Panels:
        t, stretch = left[:, None] + (right - left)[:, None] * RULE.nodes, self.stretch.take(line)
        u = stretch.free(t).clip(*stretch.variable.limits)
        logs = self._function(line[:, None], u) + stretch.log_slope(t)
        top = np.maximum(logs.max(axis=1), -1e300)
        relative = logs - top[:, None]
        sizes = np.abs(relative @ RULE.to_series)
        last, earlier = sizes[:, -2:].max(axis=1), sizes[:, -6:-4].max(axis=1)
        # Where the coefficients shrink fast, those left out are smaller still. At a kink, not.
        decay = np.where(last < earlier / 10, np.maximum(last / earlier, 0.005), 1)
        misfit = np.fmin(last * decay, np.inf)
        misfit = np.maximum(misfit - 1e-14 * np.abs(top) - 4 * self.noise[line], 0)
        heights = np.exp(relative @ _TO_FINE)
        area, check = heights @ _FINE.weights, heights[:, ::2] @ _HALF_FINE.weights
        # A panel that no polynomial fits counts for nothing, and all that it may hold is error.
        fits = (misfit < 0.1) & (area < np.inf)
        area, error = np.where(fits, [area, area * (misfit + (check / area - 1) ** 2)], [[0], [10]])
        log_scale = logs.max(axis=1) + np.log(right - left)
        misfit[~fits] = np.inf
        return _Panels(line, left, right, logs, misfit, *(log_scale + np.log([area, error])))

    def _add_up(self, logs: Array) -> Array:
        totals = np.full(self.noise.size, -np.inf)
        np.logaddexp.at(totals, self.panels.line, logs)
        return totals

    def _unfit(self) -> np.ndarray:
        """Which panels need dividing."""
        panels, goal = self.panels, self._goal
        totals = np.maximum(self.log_totals, self._add_up(panels.log_error) - 5)
        sharing = np.clip(np.bincount(panels.line, minlength=totals.size) / 5, 1, 10)
        allowed = goal.tolerance / sharing * _slack(self._floor - totals) + self.noise
        unfit = panels.log_error > (totals + np.log(allowed))[panels.line]
        if goal.keeps_shape:
            top = panels.logs.max(axis=1) - totals[panels.line]
            nearest = np.maximum(np.maximum(panels.left, -panels.right), 0)
            misshapen = panels.misfit > 1e-4 * _slack(shape_floor(nearest) - top)
            unfit |= misshapen & (top > -goal.depth) & (panels.right - panels.left > 0.3)
        return unfit

    def _outermost(self, side: int) -> tuple[_Panels, Array]:
        """Each line's first or last panel, and its logs from the line's end inwards."""
        edge = self.panels.right if side else self.panels.left
        panels = self.panels.take(edge == self._ends[self.panels.line, side])
        return panels, panels.logs[:, ::-1] if side else panels.logs

    def _is_rising(self) -> bool:
        """Whether the density is at its highest at one of the first line's ends."""
        at_ends = (self._outermost(side)[1][0, 0] for side in (0, 1))
        return bool(max(at_ends) == self.panels.logs.max() > -np.inf)

    def _extension(self, side: int) -> tuple[np.ndarray, Array, Array]:
        """A further panel for each line whose density is still high, or rising, at this end."""
        panels, logs = self._outermost(side)
        tops = self._add_up(self.panels.logs.max(axis=1))[panels.line]
        excess = logs[:, 0] - tops + self._goal.depth
        decay = (logs[:, 1] - logs[:, 0]) / (RULE.nodes[1] * (panels.right - panels.left))
        wanted = ((excess > 0) | (decay < 0)) & (self._ends != self._limits)[panels.line, side]
        line, needed = panels.line[wanted], np.where(decay > 0, excess / decay, np.inf)[wanted]
        old = self._ends[line, side]
        step = np.minimum(needed + 0.3, np.maximum(1.5 * np.abs(old), 1))
        new = (old + (step if side else -step)).clip(*self._limits[line].T)
        self._ends[line, side] = new
        return line, np.minimum(old, new), np.maximum(old, new)

    def _add_tails(self) -> None:
        """Beyond each end, take the density to be a power law."""
        self.infinite = np.zeros((self.noise.size, 2), bool)
        for side in (0, 1):
            panels, logs = self._outermost(side)
            decay = (logs[:, RULE.degree // 2] - logs[:, 0]) / (panels.right - panels.left) * 2
            at_limit = (self._ends == self._limits)[panels.line, side] & (logs[:, 0] > -np.inf)
            self.infinite[panels.line, side] = at_limit & ~(decay > 1e-4)
            tails = np.where(decay > 1e-4, logs[:, 0] - np.log(decay), -np.inf)
            np.logaddexp.at(self.log_totals, panels.line, np.fmax(tails, -np.inf))

    def cdfs(self) -> list[tuple[Array, Array]]:
        """Return each line's CDF as a table: the probabilities, and the values of x."""
        panels = self.panels
        t = panels.left[:, None] + (panels.right - panels.left)[:, None] * _CELLS
        x = self.stretch.variable.value(self.stretch.take(panels.line).free(t))
        heights = np.exp((panels.logs - panels.logs.max(axis=1, keepdims=True)) @ _TO_CELLS)
        shares = np.exp(panels.log_mass - self.log_totals[panels.line])
        masses = np.nan_to_num(heights * (shares / heights.sum(axis=1))[:, None])
        masses = np.pad(masses, ((0, 0), (1, 0)))
        starts = panels.line.searchsorted(np.arange(1, self.noise.size))
        return [
            (mass.cumsum() / mass.sum(), values.ravel())
            for mass, values in zip(np.split(masses, starts), np.split(x, starts), strict=True)
        ]


def shape_floor(t: Array) -> Array:
    """The log density, less its total, above which a tail matters to quantiles or moments."""
    return -20 - 5 * np.abs(t)


def _slack(depth: Array) -> Array:
    """The factor by which a tolerance is loosened, this far below its floor."""
    return np.fmin(np.exp(np.fmax(depth, 0) / 5), 1e4)


def _divided(panels: _Panels) -> tuple[np.ndarray, Array, Array]:
    """Halve each panel; or, if one gap between its nodes holds a jump, cut that gap out."""
    steps = np.abs(np.diff(np.fmax(panels.logs - panels.logs.max(axis=1, keepdims=True), -50)))
    gap = steps.argmax(axis=1)[:, None] + [0, 1]
    jumps = steps.max(axis=1, keepdims=True) > 0.7 * steps.sum(axis=1, keepdims=True)
    left, right = panels.left[:, None], panels.right[:, None]
    cuts = np.where(jumps, RULE.nodes[gap], 0.5)
    edges = np.hstack([left, np.where(cuts == 1, right, left + (right - left) * cuts), right])
    row, column = np.nonzero(edges[:, 1:] > edges[:, :-1])
    return panels.line[row], edges[row, column], edges[row, column + 1]
