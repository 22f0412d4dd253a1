"""Counts of events at a steady rate. The conjugate prior is the Gamma."""

import math
import numbers
from functools import cached_property
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from bayesgrid.common import checks
from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Distribution, Gamma
from bayesgrid.distributions.base import Seed
from bayesgrid.models import counts
from bayesgrid.models.base import SPREAD, Data, check_each, listed
from bayesgrid.models.outcomes import read_numbers
from bayesgrid.models.statistic import Statistic
from bayesgrid.numerics.special import gamma_cdf, log_poisson

MOST_EVENTS = 10**12


class PoissonData(Data):
    """Counts of events, at a rate of θ for each period or unit of exposure.

    Parameters
    ----------
    values : int or array_like
        One count, or one for each period.
    exposure : float or array_like, default 1
        The time, area or population behind each count; one number serves for all.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.posterior(bg.Gamma(2, rate=1), bg.PoissonData([10, 12, 11, 14, 13]))
    Gamma(shape=62, rate=6)
    >>> bg.posterior(bg.Gamma(3, rate=5), bg.PoissonData(3, exposure=2))
    Gamma(shape=6, rate=7)
    """

    bounds = (0.0, math.inf)
    amounts = ("exposure", "periods")
    most_resized = 20_000

    def __init__(self, values: ArrayLike, exposure: ArrayLike = 1) -> None:
        self.values = read_numbers(values, "values")
        self.size = self.values.size
        wrong = (self.values < 0) | (self.values % 1 != 0)
        check_each(wrong, self.values, "Counts must be whole numbers and cannot be negative")
        if isinstance(exposure, numbers.Real):
            given = np.full(self.size, checks.positive(exposure, "exposure"))
        else:
            given = read_numbers(exposure, "exposure")
            check_each(given <= 0, given, "Each exposure must be greater than 0")
        if given.size != self.size:
            raise ValueError(
                f"There are {self.size:,} counts but {given.size:,} exposures. Give a list with "
                "one for each count, or a single number that holds for every count."
            )
        self.exposure = given
        self.total = checks.whole(self.values.sum(), "The total count", most=MOST_EVENTS)
        self._time = float(given.sum())
        self.average = self.total / self._time if self.size else 1.0

    def __repr__(self) -> str:
        exposure = f", exposure={listed(self.exposure)}" * bool((self.exposure != 1).any())
        return f"PoissonData({listed(self.values)}{exposure})"

    def _log_likelihood(self, *theta: Array) -> Array:
        return log_poisson(self.total, self._time * theta[0])

    @cached_property
    def log_offset(self) -> float:  # type: ignore[override]
        # Given their total, the counts are multinomial.
        ways = math.lgamma(self.total + 1) - scipy.special.gammaln(self.values + 1).sum()
        return float(ways + self.values @ np.log(self.exposure / self._time))

    @property
    def landmarks(self) -> Array:
        return (self.total + 1 + math.sqrt(self.total + 1) * SPREAD) / (self._time or 1)

    def conjugate(self, prior: Continuous) -> Continuous | None:
        if isinstance(prior, Gamma):
            return Gamma(prior.shape + self.total, rate=prior.rate + self._time)
        return None

    def pooled(self, other: Data) -> Data | None:
        if isinstance(other, PoissonData) and self.total + other.total <= MOST_EVENTS:
            values = np.append(self.values, other.values)
            return PoissonData(values, np.append(self.exposure, other.exposure))
        return None

    def predict(self, belief: Distribution, seed: Seed, **amount: float) -> Distribution:
        time = math.prod(checks.positive(size, name) for name, size in amount.items())
        largest_mean = max(belief.quantile(1 - 1e-14) * time, 0)
        if not largest_mean < counts.MOST_OUTCOMES:
            raise ValueError(
                f"The predicted count could reach {largest_mean:.3g}, but the limit is "
                f"{counts.MOST_OUTCOMES:,}. Predict for fewer periods or less exposure, or from "
                "a narrower distribution."
            )
        most = math.ceil(largest_mean + counts.reach(largest_mean))
        if isinstance(belief, Gamma):  # The negative binomial distribution.
            k = np.arange(float(most))
            return counts.from_ratios((belief.shape + k) / (k + 1) / (1 + belief.rate / time))
        log_factorials = scipy.special.gammaln(np.arange(most + 1.0) + 1)

        def log_pmf(k: Any, theta: Array) -> Array:
            return k * counts.finite_log(theta * time) - theta * time - log_factorials[k]

        cuts = np.minimum(np.arange(math.isqrt(most) + 2.0) ** 2, most) / time
        return counts.averaged(log_pmf, belief, cuts, time, most)

    def resized(self, size: int, average: float | None = None) -> Data:
        rate = self.average if average is None else average
        each = self._time / self.size if self.size else 1.0
        return PoissonData(np.diff(np.round(rate * each * np.arange(size + 1))), each)

    def statistic(self) -> Statistic | None:
        return TotalCount(self.total, self._time) if self.size else None


class TotalCount(Statistic):
    """The total count, with Garwood's exact interval. `size` is the total exposure."""

    name = "total count"

    def moments(self, theta: Any) -> tuple[Any, Any]:
        return self.size * theta, np.sqrt(self.size * theta)

    def at_least(self, outcome: Any, theta: Any) -> Array:
        with np.errstate(all="ignore"):  # An outcome past every interval is infinite.
            tail = gamma_cdf(np.maximum(outcome, 1), self.size * theta)
        return np.where(outcome <= 0, 1.0, tail)

    def confidence(self, outcome: Array, tail: float) -> tuple[Array, Array]:
        low = np.where(outcome > 0, scipy.special.gammaincinv(np.maximum(outcome, 1), tail), 0)
        return low / self.size, scipy.special.gammainccinv(outcome + 1, tail) / self.size

    def log_likelihood(self, outcome: Array, theta: Array) -> Array:
        return scipy.special.xlogy(outcome, theta) - self.size * theta
