"""What the density of any rising or falling function of θ takes from that of θ."""

import math
from abc import abstractmethod
from functools import cached_property

import numpy as np

from bayesgrid.common.formatting import format_argument
from bayesgrid.common.types import Array
from bayesgrid.distributions.base import Region
from bayesgrid.distributions.continuous import Continuous, finite
from bayesgrid.numerics.search import Function


class ChangeOfVariable(Continuous):
    """The distribution of ``_forward(θ)``, where θ has the distribution `_base`."""

    _base: Continuous
    _sign: int  # 1 if the function rises, and -1 if it falls.

    @abstractmethod
    def _forward(self, x: Array) -> Array: ...

    @abstractmethod
    def _inverse(self, y: Array) -> Array: ...

    @np.errstate(all="ignore")
    def _mapped_support(self) -> tuple[float, float]:
        low, high = sorted(self._forward(np.array(self._base.support)).tolist())
        return low, high

    def _back(self, y: Array) -> Array:
        # Rounding must not carry an end of the support inside or outside it.
        low, high = self._base.support[:: self._sign]
        x = np.where(y >= self.support[1], high, self._inverse(y))
        return np.where(y <= self.support[0], low, x)

    @property
    def corners(self) -> Array:
        corners = self._forward(self._base.corners)
        return corners[~np.isnan(corners)]

    @property
    def _noise(self) -> float:  # type: ignore[override]
        return self._base._noise

    @property
    def _is_slow(self) -> bool:  # type: ignore[override]
        return self._base._is_slow

    def _trace(self) -> Array:
        return np.clip(self._forward(self._base.landmarks), *self.support)

    def _rough_cdf(self, y: Array) -> Array:
        below = self._base._rough_cdf(self._back(y))
        return below if self._sign > 0 else 1 - below

    def _cdf(self, y: Array) -> Array:
        return (self._base._cdf if self._sign > 0 else self._base._sf)(self._back(y))

    def _sf(self, y: Array) -> Array:
        return (self._base._sf if self._sign > 0 else self._base._cdf)(self._back(y))

    def _prob(self, region: Region) -> float:
        return self._base._prob(Region(*np.sort(self._back(np.array(region[:2])))))

    def _quantile(self, p: Array) -> Array:
        y = self._forward(self._base._quantile(p if self._sign > 0 else 1 - p))
        return np.where(p == 0, self.support[0], np.where(p == 1, self.support[1], y))

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        return self._forward(self._base._draw(size, rng))

    @cached_property
    @np.errstate(all="ignore")
    def _mean(self) -> float:
        median = self.median()  # Measuring from here keeps the digits of a narrow distribution.
        return median + self._base._average(lambda x: self._forward(x) - median)

    @cached_property
    @np.errstate(all="ignore")
    def _std(self) -> float:
        if not math.isfinite(self._mean):
            return math.inf
        return math.exp(self._base._log_average(lambda x: self._forward(x) - self._mean, 2) / 2)

    def mean(self) -> float:
        return finite(self._mean, "mean")

    def std(self) -> float:
        return finite(self._std, "standard deviation")

    def _average(self, function: Function) -> float:
        return self._base._average(lambda x: function(self._forward(x)))

    def _log_average(self, function: Function, power: int) -> float:
        return self._base._log_average(lambda x: function(self._forward(x)), power)


class Linear(ChangeOfVariable):
    """The distribution of ``shift + scale * θ``."""

    def __init__(self, base: Continuous, shift: float, scale: float) -> None:
        self._base, self._shift, self._scale = base, shift, scale
        self._sign = 1 if scale > 0 else -1
        self.support = self._mapped_support()

    def __repr__(self) -> str:
        size, sign = abs(self._scale), "+" if self._scale > 0 else "-"
        term = f"{self._base}" if size == 1 else f"{format_argument(size)} * {self._base}"
        if self._shift:
            return f"({format_argument(self._shift)} {sign} {term})"
        return f"({sign.strip('+')}{term})"

    def _linear(self, shift: float, scale: float) -> Continuous:
        return Linear(self._base, shift + scale * self._shift, scale * self._scale)

    def _forward(self, x: Array) -> Array:
        return self._shift + self._scale * x

    def _inverse(self, y: Array) -> Array:
        return (y - self._shift) / self._scale

    def mean(self) -> float:
        return self._shift + self._scale * self._base.mean()

    def std(self) -> float:
        return abs(self._scale) * self._base.std()

    def _logpdf(self, y: Array) -> Array:
        return self._base._log_density(self._back(y)) - math.log(abs(self._scale))
