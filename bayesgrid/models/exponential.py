"""Waiting times between events at a steady rate. The conjugate prior is the Gamma."""

import math
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Distribution, Gamma, as_distribution
from bayesgrid.distributions.base import Seed
from bayesgrid.models.base import SPREAD, Data, check_each
from bayesgrid.models.outcomes import read_numbers
from bayesgrid.models.poisson import PoissonData
from bayesgrid.models.statistic import Statistic
from bayesgrid.numerics.special import gamma_cdf, log_poisson


class ExponentialData(Data):
    """Waiting times with an exponential distribution. θ is the rate, so the mean wait is 1/θ.

    Parameters
    ----------
    values : array_like
        The waiting times.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.posterior(bg.Gamma(2, rate=1), bg.ExponentialData([0.5, 1.2, 0.9]))
    Gamma(shape=5, rate=3.6)
    """

    bounds = (0.0, math.inf)
    amounts = PoissonData.amounts
    average_label, most_resized = "observed rate", 20_000

    def __init__(self, values: ArrayLike) -> None:
        self.values = read_numbers(values, "values")
        check_each(self.values < 0, self.values, "Waiting times cannot be negative")
        self.size, self.total = self.values.size, float(self.values.sum())
        self.average = self.size / self.total if self.total else 1.0
        if self.total:
            self.log_offset = math.lgamma(self.size + 1) - self.size * math.log(self.total)

    def _log_likelihood(self, *theta: Array) -> Array:
        if not self.total:
            return scipy.special.xlogy(self.size, theta[0])
        # θ^n exp(−θ total) is proportional to the Poisson probability of n events in that time.
        return log_poisson(self.size, self.total * theta[0])

    @property
    def landmarks(self) -> Array:
        return (self.size + 1 + math.sqrt(self.size + 1) * SPREAD) / (self.total or 1)

    def conjugate(self, prior: Continuous) -> Continuous | None:
        if isinstance(prior, Gamma):
            return Gamma(prior.shape + self.size, rate=prior.rate + self.total)
        return None

    def pooled(self, other: Data) -> Data | None:
        if isinstance(other, ExponentialData):
            return ExponentialData(np.append(self.values, other.values))
        return None

    def simulate(self, rng: np.random.Generator, *theta: Array) -> Array:
        return rng.exponential(1 / theta[0])

    def predict(self, belief: Distribution, seed: Seed, **amount: float) -> Distribution:
        if amount:  # Exponential waits at the rate θ give Poisson counts at the same rate.
            return PoissonData([]).predict(belief, seed, **amount)
        if isinstance(belief, Gamma):
            return as_distribution(scipy.stats.lomax(belief.shape, scale=belief.rate))
        return super().predict(belief, seed)

    def resized(self, size: int, average: float | None = None) -> Data:
        rate = self.average if average is None else average
        if rate <= 0:
            raise ValueError("The observed rate must be greater than 0.")
        return ExponentialData(np.full(size, 1 / rate))

    def statistic(self) -> Statistic | None:
        return ObservedRate(self.average, self.size) if self.total else None


class ObservedRate(Statistic):
    """The number of waits over their total. θ × the total has a Gamma(size, 1) distribution."""

    name = "observed rate"
    step = 0.0

    def moments(self, theta: Any) -> tuple[Any, Any]:
        return theta, theta / math.sqrt(self.size)  # For many waits.

    def at_least(self, outcome: Any, theta: Any) -> Array:
        with np.errstate(all="ignore"):
            return np.where(outcome > 0, gamma_cdf(self.size, self.size * theta / outcome), 1.0)

    def confidence(self, outcome: Array, tail: float) -> tuple[Array, Array]:
        low, high = Gamma(self.size, rate=self.size).quantile([tail, 1 - tail])
        return low * outcome, high * outcome

    def log_likelihood(self, outcome: Array, theta: Array) -> Array:
        return self.size * (np.log(theta) - theta / outcome)

    def quantile(self, theta: Array, p: Array) -> Array:
        return self.size * theta / scipy.special.gammainccinv(self.size, p)

    def reach(self, thetas: Any, spread: float = 6) -> tuple[float, float]:
        ends = np.array([np.min(thetas), np.max(thetas)])
        low, high = self.quantile(ends, scipy.special.ndtr([-spread, spread])).tolist()
        return low, high

    def outcomes(self, limits: tuple[float, float], most: int) -> Array:
        return np.geomspace(limits[0] or 1e-4 * self.observed, limits[1], most)
