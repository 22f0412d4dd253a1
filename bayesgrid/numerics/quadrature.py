"""Integrate a density by fitting a Chebyshev polynomial on each of many panels.

Panels are divided until the polynomials converge. They then give the CDF, quantiles and
moments with no further calls to the density.
"""

import math
from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev

from bayesgrid.common.errors import UndefinedError
from bayesgrid.common.types import Array
from bayesgrid.numerics.chebyshev import RULE
from bayesgrid.numerics.find_mass import Survey, without_poles
from bayesgrid.numerics.search import Function, pick, solve
from bayesgrid.numerics.special import log_sum

_ORDERS = np.arange(RULE.degree + 2)
_BASIS_AT_NODES = chebyshev.chebvander(2 * RULE.nodes - 1, RULE.degree + 1).T
_QUARTERS = np.linspace(0, 1, 5)
_MOST_PANELS = 100_000
_ROUGH_TOLERANCE = 2e-8
_CHUNK = 20_000


class RoughError(UndefinedError):
    """The polynomials do not converge on the density."""


class Panels:
    """A density on the stretches that `plan` has found, normalised.

    Probabilities are good to about 1e-11, or 1e-7 of themselves with dozens of kinks or jumps.
    """

    def __init__(self, log_density: Function, plan: Survey, cost: float = 0) -> None:
        left, right, logs, log_doubt = _refine(without_poles(log_density), plan, cost)
        order = np.argsort(left)
        self.left, self.right, logs = left[order], right[order], logs[order]
        self.width = self.right - self.left
        self.plan, self.caps = plan, plan.caps

        # Subtract the top first: the logs can be so large that adding to them loses digits.
        top = float(logs.max())
        areas = np.exp(logs - top + np.log(self.width)[:, None])
        cap_masses = np.exp([cap.log_mass - top for cap in self.caps])
        total = float((areas @ RULE.weights).sum() + cap_masses.sum())
        self.log_total = top + float(np.log(total))
        doubts = np.array([log_doubt, *(cap.log_doubt for cap in self.caps)])
        floats = self.width / np.spacing(np.maximum(-self.left, self.right))
        too_narrow = (
            floats[areas @ RULE.weights > 1e-12 * total].sum() < 1000
            and cap_masses.sum() < total / 2
        )
        if too_narrow or not log_sum(doubts) - self.log_total < math.log(1e-6):
            raise RoughError(
                "The density cannot be normalised accurately: somewhere it is infinite, too "
                "rough, or narrower than floating-point numbers can resolve. If θ can only be a "
                "whole number, use a Discrete prior."
            )
        self.areas, self.cap_masses = areas / total, cap_masses / total
        self.masses = self.areas @ RULE.weights
        self.before = self.cap_masses[0] + np.cumsum(self.masses) - self.masses
        self._area_series = self.areas @ RULE.to_area_series
        self._series = self.areas @ RULE.to_series

    def moment(self, centre: float, order: int) -> float:
        """The mean of (x - centre) ** order; infinite if it does not exist."""
        offsets = (self.left - centre)[:, None] + self.width[:, None] * RULE.nodes
        total = float(((self.areas * offsets**order) @ RULE.weights).sum())
        for cap, mass in zip(self.caps, self.cap_masses, strict=True):
            in_cap = cap.moment(centre, order)
            total += in_cap if math.isinf(in_cap) else float(mass) * in_cap
        return total

    def nodes(self) -> tuple[Array, Array]:
        """Sorted points and weights that average any smooth function over the density."""
        x = (self.left[:, None] + self.width[:, None] * RULE.nodes).ravel()
        weights = (self.areas * RULE.weights).ravel()
        first, last = self.caps
        return np.r_[first.edge, x, last.edge], np.r_[
            self.cap_masses[0], weights, self.cap_masses[1]
        ]

    def _within(self, panel: np.ndarray, position: Array) -> tuple[Array, Array]:
        """The mass of each panel up to a position from 0 to 1, and its slope there."""
        mass, slope = np.empty(panel.size), np.empty(panel.size)
        for start in range(0, panel.size, _CHUNK):
            part = slice(start, start + _CHUNK)
            basis = np.cos(np.arccos(2 * position[part, None] - 1) * _ORDERS)
            mass[part] = np.einsum("ij,ij->i", basis, self._area_series[panel[part]])
            slope[part] = np.einsum("ij,ij->i", basis[:, :-1], self._series[panel[part]])
        return mass, slope

    def cdf(self, x: Array) -> Array:
        """The probability at or below `x`."""
        panel = np.maximum(self.left.searchsorted(x, "right") - 1, 0)
        position = np.clip((x - self.left[panel]) / self.width[panel], 0, 1)
        result = self.before[panel] + self._within(panel, position)[0]
        first, last = self.caps
        if (early := x < first.edge).any():
            result[early] = self.cap_masses[0] * first.share(x[early])
        if (late := x > last.edge).any():
            result[late] = 1 - self.cap_masses[1] * last.share(x[late])
        return np.clip(result, 0, 1)

    def quantile(self, p: Array) -> Array:
        """Invert `cdf`."""
        panel = np.maximum(self.before.searchsorted(p) - 1, 0)
        masses = np.maximum(self.masses[panel], 1e-300)
        target = np.clip(p - self.before[panel], 0, masses)

        def miss(position: Array) -> tuple[Array, Array]:
            mass, slope = self._within(panel, position)
            return (mass - target) / masses, slope / masses

        start = (np.interp(p, *self._cdf_at_nodes) - panel).clip(0, 1)
        position = solve(miss, np.zeros(p.size), np.ones(p.size), start)
        return self._place_in_caps(self.left[panel] + self.width[panel] * position, p)

    @cached_property
    def _cdf_at_nodes(self) -> tuple[Array, Array]:
        """The CDF at every node, and the node's panel number plus its position in that panel."""
        below = self.before[:, None] + self._area_series @ _BASIS_AT_NODES
        return below.ravel(), (np.arange(self.left.size)[:, None] + RULE.nodes).ravel()

    def _place_in_caps(self, x: Array, p: Array) -> Array:
        for cap, mass, tail in zip(self.caps, self.cap_masses, (p, 1 - p), strict=True):
            if (inside := tail < mass).any():
                x[inside] = cap.locate(tail[inside] / mass)
        return x

    @cached_property
    def _slices(self) -> tuple[Array, Array, Array]:
        """Thin slices of the panels: the probability up to each one's end, that end, and dx/dp."""
        positions = np.linspace(0, 1, max(17, min(513, 2**21 // self.left.size)))
        heavy = self.masses > 1e-14
        within = (
            self._area_series[heavy] @ chebyshev.chebvander(2 * positions - 1, RULE.degree + 1).T
        )
        below = np.maximum.accumulate((self.before[heavy, None] + within).ravel())
        x = (self.left[heavy, None] + self.width[heavy, None] * positions).ravel()
        shares = np.diff(below)
        stretch = np.where(shares > 1e-15, np.diff(x) / shares, 0)
        return np.append(below[1:], 1), np.append(x[1:], x[-1]), np.append(stretch, 0)

    def quick_quantile(self, p: Array) -> Array:
        """Invert `cdf` by a table, to about a millionth in probability: enough for draws."""
        totals, ends, stretch = self._slices
        which = pick(totals, p)
        return self._place_in_caps(ends[which] - (totals[which] - p) * stretch[which], p)


def _refine(log_density: Function, plan: Survey, cost: float) -> tuple[Array, Array, Array, float]:
    """Return the panels' ends, the log density at their nodes, and the log of the error left."""
    left, right = plan.left, plan.right
    finished: list[tuple[Array, Array, Array]] = []
    log_finished = log_sum(np.array([cap.log_mass for cap in plan.caps]))
    log_doubts, highest, last_misfit = [-math.inf], -math.inf, left
    for depth in range(81):
        logs = _evaluate(log_density, left, right)
        tops = np.maximum(logs.max(axis=1), -1e300)
        values = np.exp(logs - tops[:, None])
        log_scales = tops + np.log(right - left)
        log_masses = log_scales + np.log(values @ RULE.weights)
        misfit = np.abs(values @ RULE.to_series[:, -4:]).max(axis=1)
        log_errors = log_scales + np.log(misfit)
        log_total = np.logaddexp(log_finished, log_sum(log_masses))
        highest, many = max(highest, tops.max()), depth > 0 and left.size > 60

        leverage = plan.log_leverage(left, right)
        done = misfit <= np.minimum(1e-11 + 2e-15 * np.abs(tops), 1e-4)
        if many:
            # With many kinks or jumps, each panel may err by a small share of the tail beyond it.
            log_tails = log_total + np.maximum(tops - highest, math.log(1e-5) - leverage)
            done |= log_errors <= log_tails + math.log(_ROUGH_TOLERANCE)
        done |= log_errors + leverage <= log_total + math.log(1e-12)
        stuck = ~done & (right - left <= 16 * np.spacing(np.maximum(-left, right)))
        # Most quarters of a panel with a kink or a jump fit far better. With noise, none does.
        noisy = many and np.median(misfit) > np.median(last_misfit) / 2
        last_misfit = misfit[~done]
        if depth == 80 or left.size > _MOST_PANELS or (noisy and left.size * cost > 40_000):
            stuck = ~done
        log_doubts.append(log_sum(log_errors[stuck]))
        done |= stuck
        finished.append((left[done], right[done], logs[done]))
        if done.all():
            break
        log_finished = np.logaddexp(log_finished, log_sum(log_masses[done]))
        edges = left[~done, None] + (right - left)[~done, None] * _QUARTERS
        edges[:, -1] = right[~done]
        left, right = edges[:, :-1].ravel(), edges[:, 1:].ravel()
    left, right, logs = (np.concatenate(arrays) for arrays in zip(*finished, strict=True))
    return left, right, logs, log_sum(np.array(log_doubts))


def _evaluate(log_density: Function, left: Array, right: Array) -> Array:
    """The log density at each panel's nodes."""
    offsets = (right - left)[:, None] * RULE.nodes
    # Stay one float inside, so that a jump at a panel's end is seen from the right side.
    first = np.nextafter(left, right)[:, None]
    last = np.maximum(np.nextafter(right, left)[:, None], first)
    x = np.minimum(np.maximum(left[:, None] + offsets, first), last)
    logs = log_density(x.ravel()).reshape(x.shape)
    # On a narrow panel a node falls noticeably between two floats: interpolate to it.
    spacing = np.spacing(np.maximum(-left, right))
    narrow = (right - left < 1e9 * spacing) & (right - left > 4 * spacing)
    if narrow.any():
        near, known = x[narrow], logs[narrow]
        shortfall = offsets[narrow] - (near - left[narrow, None])
        beside = np.nextafter(near, np.where(shortfall > 0, np.inf, -np.inf))
        outside = (beside < first[narrow]) | (beside > last[narrow])
        beside = np.where(outside, 2 * near - beside, beside)
        change = log_density(beside.ravel()).reshape(near.shape) - known
        smooth = np.abs(change) < 0.05
        logs[narrow] = known + np.where(smooth, change * shortfall / (beside - near), 0)
    return logs
