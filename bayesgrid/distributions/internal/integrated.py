"""A distribution known only by its log density, and integrated numerically."""

import math
from functools import cached_property

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions.base import Region
from bayesgrid.distributions.continuous import Continuous, too_heavy
from bayesgrid.numerics.find_mass import NoMassError, Survey, can_resolve, survey
from bayesgrid.numerics.quadrature import Panels
from bayesgrid.numerics.search import Function

# A probability below this is integrated again on its own, to keep its relative accuracy.
_SMALL = 1e-4


class Integrated(Continuous):
    """The distribution whose density is proportional to ``exp(log_kernel(x))``.

    `hints` are points near anything narrow; `corners` are known kinks and jumps. `cost` is the
    number of densities that the kernel evaluates at each point.
    """

    def __init__(
        self,
        log_kernel: Function,
        support: tuple[float, float],
        hints: Array,
        corners: Array,
        name: str = "",
        cost: float = 0,
    ) -> None:
        self._cost = cost
        self._log_kernel, self.support, self._name = log_kernel, support, name
        corners = np.append(corners, support)
        self._corners = corners[(corners >= support[0]) & (corners <= support[1])]
        self._hints = np.append(hints, self._corners)

    def __repr__(self) -> str:
        return self._name

    @cached_property
    def panels(self) -> Panels:
        """The fitted density; asking for it raises an error if it cannot be normalised."""
        with np.errstate(all="ignore"):
            plan = survey(self._log_kernel, *self.support, self._hints, self._cost)
            return Panels(self._log_kernel, plan, self._cost)

    def fit(self, plan: Survey) -> None:
        """Fit the density now, from a survey that is already made."""
        self.panels = Panels(self._log_kernel, plan, self._cost)

    @property
    def corners(self) -> Array:
        return self._corners

    @property
    def _noise(self) -> float:  # type: ignore[override]
        return 1e-12 + 1e-15 * abs(self.panels.log_total)

    def _trace(self) -> Array:
        panels = self.panels
        matters = panels.masses > 1e-17
        left, width = panels.left[matters], panels.width[matters]
        # A panel that holds real mass can hold a whole peak, so look inside it too.
        heavy = (panels.masses[matters] > 1e-6) & (width > np.ptp(left) / 1000 * (left.size > 300))
        inner = left[heavy, None] + width[heavy, None] * np.array([0.25, 0.5, 0.75])
        edges = [
            cap.edge
            for cap, mass in zip(panels.caps, panels.cap_masses, strict=True)
            if mass > 1e-17
        ]
        return np.concatenate([left, panels.right[matters], inner.ravel(), edges])

    def _logpdf(self, x: Array) -> Array:
        logs = self._log_kernel(x) - self.panels.log_total
        # At an end the formula may give 0 × ∞ or 0/0: take the limit from inside.
        for end, cap in zip(self.support, self.panels.caps, strict=True):
            at_end = (x == end) & ~np.isfinite(logs)
            if at_end.any():
                level = self._log_kernel(np.array([cap.edge]))[0] - self.panels.log_total
                rises = cap.power < 0.999 and cap.log_mass > -math.inf
                logs[at_end] = math.inf if rises else level if cap.power < 1.001 else -math.inf
        return logs

    def mean(self) -> float:
        centre = float(self.panels.left[self.panels.masses.argmax()])
        mean = centre + self.panels.moment(centre, 1)
        if not math.isfinite(mean):
            raise too_heavy("mean")
        return mean

    def std(self) -> float:
        if any(math.isinf(cap.moment(0, 2)) for cap in self.panels.caps):
            raise too_heavy("standard deviation")
        return math.sqrt(self.panels.moment(self.mean(), 2))

    def _part(self, low: float, high: float) -> tuple["Integrated", float] | None:
        """This distribution from `low` to `high` alone, and the probability of that stretch."""
        low, high = max(low, self.support[0]), min(high, self.support[1])
        if not can_resolve(low, high):
            return None
        part = Integrated(self._log_kernel, (low, high), self._hints, self._corners, "", self._cost)
        try:
            return part, math.exp(part.panels.log_total - self.panels.log_total)
        except NoMassError:
            return part, 0.0
        except ValueError:  # Nothing but rounding noise is left this far out.
            return None

    def _rough_cdf(self, x: Array) -> Array:
        return self.panels.cdf(x)

    def _rough_quantile(self, p: Array) -> Array:
        return self.panels.quantile(p)

    def _tail(self, x: Array, upper: bool) -> Array:
        result = 1 - self.panels.cdf(x) if upper else self.panels.cdf(x)
        low, high = self.support
        result[x <= low], result[x >= high] = (1, 0) if upper else (0, 1)
        # Integrate the largest of these tails alone. Repeat for those that are small within it.
        small = np.flatnonzero((result < _SMALL) & (x > low) & (x < high))
        while small.size:
            ends = (x[small].min(), high) if upper else (low, x[small].max())
            if (found := self._part(*ends)) is None:
                break
            part, share = found
            if not share:
                result[small] = 0
                break
            within = 1 - part.panels.cdf(x[small]) if upper else part.panels.cdf(x[small])
            result[small] = share * within
            small = small[within < _SMALL]
        return result

    def _cdf(self, x: Array) -> Array:
        return self._tail(x, upper=False)

    def _sf(self, x: Array) -> Array:
        return self._tail(x, upper=True)

    def _prob(self, region: Region) -> float:
        below = self.panels.cdf(np.array([region.low, region.high]))
        rough = float(below[1] - below[0])
        if region.low <= self.support[0] and region.high >= self.support[1]:
            return 1.0
        found = self._part(region.low, region.high) if rough < _SMALL else None
        return found[1] if found else rough

    def _quantile(self, p: Array) -> Array:
        low, high = self.support
        result = np.where(p > 0, high, low)
        inner = (p > 0) & (p < 1)
        result[inner] = self.panels.quantile(p[inner])
        for upper, tail in enumerate((p, 1 - p)):
            far = inner & (tail < _SMALL**2)
            if not far.any():
                continue
            cut = self.panels.quantile(np.array([abs(upper - 2 * _SMALL**2)]))[0]
            found = self._part(cut, high) if upper else self._part(low, cut)
            if found and tail[far].max() < found[1] < _SMALL:
                result[far] = found[0]._quantile(np.abs(upper - tail[far] / found[1]))
        return result

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        return self.panels.quick_quantile(rng.random(size))
