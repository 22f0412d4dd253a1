"""The Beta family."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy

from bayesgrid.common import checks
from bayesgrid.common.types import Array
from bayesgrid.distributions.families import matching
from bayesgrid.distributions.families.base import Family, the_one
from bayesgrid.numerics.special import LARGE_COUNT, log_beta_density


class Beta(Family):
    """The Beta distribution on 0 to 1, with density proportional to θ^(a−1) (1−θ)^(b−1).

    Parameters
    ----------
    a, b : float
        Positive shapes. ``Beta(1, 1)`` is flat.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.Beta(3, 1).mean()
    0.75
    """

    support = parameter_range = (0.0, 1.0)
    _peaks_are_corners = True
    _example = "Beta(a=2, b=3), or Beta.matching(mean=0.4, std=0.2)"

    def __init__(self, a: float, b: float) -> None:
        self.a, self.b = checks.positive(a, "a"), checks.positive(b, "b")

    @classmethod
    def matching(
        cls,
        *,
        mean: float | None = None,
        mode: float | None = None,
        std: float | None = None,
        weight: float | None = None,
        quantiles: Mapping[float, float] | None = None,
        **misnamed: Any,
    ) -> "Beta":
        """Return the Beta that has any two of the facts below.

        If two fit, it is the one with a peak inside the range. If none does, or that does not
        settle it, the error says why.

        Parameters
        ----------
        mean, mode, std : float, optional
            What you believe of θ.
        weight : float, optional
            a + b, the number of observations that the prior is worth.
        quantiles : dict, optional
            One or two probabilities, each with the value that has so much below it.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Beta.matching(mean=2/3, quantiles={0.95: 0.9})
        Beta(a=5.26847, b=2.63423)
        """
        given = {"mode": mode, "mean": mean, "weight": weight, "std": std}
        facts = matching.two_facts("Beta", cls.support, quantiles, given, misnamed)
        return the_one([cls(a, b) for a, b in matching.beta(*facts)])

    def _arguments(self) -> dict[str, float]:
        return {"a": self.a, "b": self.b}

    @property
    def corners(self) -> Array:
        turns = (self.a - 1) * (self.b - 1) > 0
        return np.array([0, (self.a - 1) / (self.a + self.b - 2) if turns else 0, 1.0])

    def mean(self) -> float:
        return self.a / (self.a + self.b)

    def std(self) -> float:
        total = self.a + self.b
        return math.sqrt(self.a * self.b / (total + 1)) / total

    def _logpdf(self, x: Array) -> Array:
        return log_beta_density(self.a, self.b, x)

    def _cdf(self, x: Array) -> Array:
        return scipy.special.betainc(self.a, self.b, x)

    def _sf(self, x: Array) -> Array:
        return scipy.special.betaincc(self.a, self.b, x)

    def _quantile(self, p: Array) -> Array:
        x = scipy.special.betaincinv(self.a, self.b, p)
        return x if self.a + self.b < LARGE_COUNT else self._verified(x, p)

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        return rng.beta(self.a, self.b, size)
