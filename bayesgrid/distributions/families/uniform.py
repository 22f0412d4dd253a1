"""The uniform family."""

import math

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.types import Array
from bayesgrid.distributions.families.base import Family


class Uniform(Family):
    """The flat distribution from `low` to `high`.

    Parameters
    ----------
    low, high : float
        Finite ends. For a flat prior with no ends, use `Density`.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.Uniform(0, 4).prob(above=3)
    0.25
    """

    _example = "Uniform(low=0, high=1)"

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = self.support = checks.ordered(low, high)
        self._width = self.high - self.low

    def _arguments(self) -> dict[str, float]:
        return {"low": self.low, "high": self.high}

    def mean(self) -> float:
        return (self.low + self.high) / 2

    def std(self) -> float:
        return self._width / math.sqrt(12)

    def _logpdf(self, x: Array) -> Array:
        return np.full(x.shape, -math.log(self._width))

    def _cdf(self, x: Array) -> Array:
        return (x - self.low) / self._width

    def _sf(self, x: Array) -> Array:
        return (self.high - x) / self._width

    def _quantile(self, p: Array) -> Array:
        return np.interp(p, [0, 1], self.support)
