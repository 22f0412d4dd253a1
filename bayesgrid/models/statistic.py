"""The sampling distribution of a model's sufficient statistic: the frequentist side of a model."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from bayesgrid.common.types import Array


class Statistic(ABC):
    """A study's outcome, such as its number of successes, which tends to rise with θ.

    Every method takes arrays of outcomes or of θ.
    """

    name: str
    step = 1.0  # Between neighbouring outcomes; 0 if they are continuous.
    limits = (0.0, math.inf)

    def __init__(self, observed: float, size: float) -> None:
        self.observed, self.size = observed, size

    @abstractmethod
    def moments(self, theta: Any) -> tuple[Any, Any]:
        """Return the outcome's centre and standard deviation."""

    @abstractmethod
    def at_least(self, outcome: Any, theta: Any) -> Array:
        """Return the probability of this outcome or a larger one."""

    @abstractmethod
    def confidence(self, outcome: Array, tail: float) -> tuple[Array, Array]:
        """Return the exact confidence interval that misses at most `tail` on each side."""

    @abstractmethod
    def log_likelihood(self, outcome: Array, theta: Array) -> Array:
        """Return the log likelihood, up to terms that are free of θ."""

    def conjugate_interval(
        self, prior: Any, outcome: Array, tail: float
    ) -> tuple[Array, Array] | None:
        """Return the equal-tailed credible interval, if it has a closed form for `prior`."""
        return None

    def reach(self, thetas: Any, spread: float = 6) -> tuple[float, float]:
        """Return the least and greatest outcomes within `spread` standard deviations."""
        mean, std = self.moments(np.asarray(thetas, float))
        room = spread * (std + self.step / 2)
        ends = np.clip([np.min(mean - room), np.max(mean + room)], *self.limits)
        return (math.floor(ends[0]), math.ceil(ends[1])) if self.step else (ends[0], ends[1])

    def outcomes(self, limits: tuple[float, float], most: int) -> Array:
        """Return every outcome within `limits`, or `most` of them if there are more."""
        spread = np.linspace(*limits, most)
        return np.unique(np.round(spread)) if self.step else spread

    def quantile(self, theta: Array, p: Array) -> Array:
        """Return the outcome's quantiles; for whole numbers, by bisection."""
        low, high = (np.full(theta.shape, float(end)) for end in self.reach(theta, 9))
        while (low < high).any():
            middle = np.ceil((low + high) / 2)
            reached = self.at_least(middle, theta) >= 1 - p
            low, high = (
                np.where(reached, middle, low),
                np.where(reached, high, np.maximum(middle - 1, low)),
            )
        return low
