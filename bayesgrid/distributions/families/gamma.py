"""The Gamma family."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy

from bayesgrid.common import checks
from bayesgrid.common.types import Array
from bayesgrid.distributions.continuous import Continuous
from bayesgrid.distributions.families import matching
from bayesgrid.distributions.families.base import Family, the_one
from bayesgrid.numerics.special import LARGE_COUNT, gamma_cdf, log_poisson


class Gamma(Family):
    """The Gamma distribution on θ ≥ 0, with density proportional to θ^(shape−1) exp(−rate θ).

    Parameters
    ----------
    shape : float
        Positive.
    rate : float
        Positive, and always named, because other tools take its inverse, the scale.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.Gamma(3, rate=2).mean()
    1.5
    """

    support = parameter_range = (0.0, math.inf)
    _peaks_are_corners = True
    _example = "Gamma(3, rate=2), with rate=1/scale; or Gamma.matching(mean=0.6, std=0.4)"

    def __init__(self, shape: float, *unnamed: float, rate: float | None = None) -> None:
        if unnamed or rate is None:
            raise TypeError(
                "Name the rate, as in Gamma(3, rate=2): books differ on whether the second "
                "number is a rate or a scale. For a scale s, write rate=1/s."
            )
        self.shape, self.rate = checks.positive(shape, "shape"), checks.positive(rate, "rate")

    @classmethod
    def matching(
        cls,
        *,
        mean: float | None = None,
        mode: float | None = None,
        std: float | None = None,
        quantiles: Mapping[float, float] | None = None,
        **misnamed: Any,
    ) -> "Gamma":
        """Return the Gamma that has any two of these facts, as in `Beta.matching`.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Gamma.matching(mean=0.6, std=0.4)
        Gamma(shape=2.25, rate=3.75)
        """
        given = {"mode": mode, "mean": mean, "std": std}
        facts = matching.two_facts("Gamma", cls.support, quantiles, given, misnamed)
        return the_one([cls(shape, rate=rate) for shape, rate in matching.gamma(*facts)])

    def _arguments(self) -> dict[str, float]:
        return {"shape": self.shape, "rate": self.rate}

    @property
    def corners(self) -> Array:
        return np.array([0, max(self.shape - 1, 0) / self.rate])

    def mean(self) -> float:
        return self.shape / self.rate

    def std(self) -> float:
        return math.sqrt(self.shape) / self.rate

    def _linear(self, shift: float, scale: float) -> Continuous:
        if shift == 0 and scale > 0:
            return Gamma(self.shape, rate=self.rate / scale)
        return super()._linear(shift, scale)

    def _logpdf(self, x: Array) -> Array:
        return log_poisson(self.shape - 1, self.rate * x) + math.log(self.rate)

    def _cdf(self, x: Array) -> Array:
        return gamma_cdf(self.shape, self.rate * x)

    def _sf(self, x: Array) -> Array:
        upper = scipy.special.gammaincc(self.shape, self.rate * x)
        return np.where(upper < 0.5, upper, 1 - self._cdf(x))

    def _quantile(self, p: Array) -> Array:
        x = scipy.special.gammaincinv(self.shape, p) / self.rate
        return x if self.shape < LARGE_COUNT else self._verified(x, p)

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        return rng.standard_gamma(self.shape, size) / self.rate
