"""The normal family."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy

from bayesgrid.common import checks
from bayesgrid.common.types import Array
from bayesgrid.distributions.families import matching
from bayesgrid.distributions.families.base import Family


class Normal(Family):
    """The normal distribution, with density proportional to exp(−(θ − mean)² / (2 std²)).

    Parameters
    ----------
    mean : float
        Its centre.
    std : float
        Its standard deviation, not its variance.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.Normal(0, 1).eti(0.95)
    95% equal-tailed interval: [-1.96, 1.96]
    """

    support = (-math.inf, math.inf)
    _peaks_are_corners = True
    _example = "Normal(mean=0, std=1)"

    def __init__(self, mean: float, std: float) -> None:
        self._mean, self._std = checks.number(mean, "mean"), checks.positive(std, "std")

    @classmethod
    def matching(
        cls,
        *,
        mean: float | None = None,
        mode: float | None = None,
        std: float | None = None,
        quantiles: Mapping[float, float] | None = None,
        **misnamed: Any,
    ) -> "Normal":
        """Return the Normal that has any two of these facts, as in `Beta.matching`.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Normal.matching(quantiles={0.5: 18, 0.9: 20})
        Normal(mean=18, std=1.56061)
        """
        given = {"mode": mode, "mean": mean, "std": std}
        facts = matching.two_facts("Normal", cls.support, quantiles, given, misnamed)
        return cls(*matching.normal(*facts))

    def _arguments(self) -> dict[str, float]:
        return {"mean": self._mean, "std": self._std}

    @property
    def corners(self) -> Array:
        return np.array([self._mean])

    def mean(self) -> float:
        return self._mean

    def std(self) -> float:
        return self._std

    def _linear(self, shift: float, scale: float) -> "Normal":
        return Normal(shift + scale * self._mean, abs(scale) * self._std)

    def _logpdf(self, x: Array) -> Array:
        z = (x - self._mean) / self._std
        return -0.5 * z * z - math.log(self._std * math.sqrt(2 * math.pi))

    def _cdf(self, x: Array) -> Array:
        return scipy.special.ndtr((x - self._mean) / self._std)

    def _sf(self, x: Array) -> Array:
        return scipy.special.ndtr((self._mean - x) / self._std)

    def _quantile(self, p: Array) -> Array:
        return self._mean + self._std * scipy.special.ndtri(p)
