"""Successes in independent trials. The conjugate prior is the Beta."""

import math
from typing import Any

import numpy as np
import scipy

from bayesgrid.common import checks
from bayesgrid.common.types import Array
from bayesgrid.distributions import Beta, Continuous, Distribution, Uniform
from bayesgrid.distributions.base import Seed
from bayesgrid.models import counts
from bayesgrid.models.base import SPREAD, Data
from bayesgrid.models.outcomes import count_outcomes
from bayesgrid.models.statistic import Statistic
from bayesgrid.numerics.special import LARGE_COUNT, log_beta_density

MOST_TRIALS = 10**9


class BinomialData(Data):
    """Successes in independent trials, each with the probability θ.

    Parameters
    ----------
    successes, trials : int
        Up to a billion trials.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.BinomialData(successes=14, trials=17).failures
    3
    """

    bounds = (0.0, 1.0)
    amounts = ("trials",)
    unit, most_resized = "trial", MOST_TRIALS
    average_name, average_label = "share", "share of successes"

    def __init__(self, successes: int, trials: int) -> None:
        self.trials = self.size = checks.whole(trials, "trials", most=MOST_TRIALS)
        self.successes = checks.whole(successes, "successes", most=MOST_TRIALS)
        self.failures = self.trials - self.successes
        if self.failures < 0:
            raise ValueError(
                f"There cannot be more successes ({self.successes:,}) than trials "
                f"({self.trials:,}). Are they swapped?"
            )
        self.average = self.successes / self.trials if self.trials else 0.5

    @classmethod
    def from_outcomes(cls, outcomes: Any, success: Any = None) -> "BinomialData":
        """Count the successes in a record of trials.

        Parameters
        ----------
        outcomes : str or array_like
            Text such as ``"N N B"``, ``"n, N, b"`` or ``"NNB"``, or a list or column. Letter
            case and blank entries are ignored.
        success : optional
            The label that counts as a success. Not needed for True/False or 1/0.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.BinomialData.from_outcomes("N N B n", success="N")
        BinomialData(successes=3, trials=4)
        """
        return cls(*count_outcomes(outcomes, success))

    def __repr__(self) -> str:
        return f"BinomialData(successes={self.successes}, trials={self.trials})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BinomialData) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash((self.successes, self.trials))

    def _log_likelihood(self, *theta: Array) -> Array:
        shape = log_beta_density(self.successes + 1, self.failures + 1, *theta)
        return shape - math.log(self.trials + 1)

    @property
    def landmarks(self) -> Array:
        shape = Beta(self.successes + 1, self.failures + 1)
        return shape.mean() + shape.std() * SPREAD

    def conjugate(self, prior: Continuous) -> Continuous | None:
        if isinstance(prior, Uniform) and prior.low <= 0 and prior.high >= 1:
            prior = Beta(1, 1)
        if isinstance(prior, Beta):
            return Beta(prior.a + self.successes, prior.b + self.failures)
        return None

    def pooled(self, other: Data) -> Data | None:
        if isinstance(other, BinomialData) and self.trials + other.trials <= MOST_TRIALS:
            return BinomialData(self.successes + other.successes, self.trials + other.trials)
        return None

    def predict(self, belief: Distribution, seed: Seed, **amount: float) -> Distribution:
        n = checks.whole(amount.get("trials", self.trials), "trials", most=counts.MOST_OUTCOMES)
        k = np.arange(n + 1.0)
        if isinstance(belief, Beta):  # The beta-binomial distribution.
            k = k[:-1]
            return counts.from_ratios((n - k) * (belief.a + k) / (k + 1) / (belief.b + (n - k - 1)))
        log_ways = -scipy.special.betaln(k + 1, n - k + 1) - math.log(n + 1)

        def log_pmf(k: Any, theta: Array) -> Array:
            failures = (n - k) * counts.finite_log(1 - theta)
            return log_ways[k] + k * counts.finite_log(theta) + failures

        cuts = np.sin(np.linspace(0, np.pi / 2, math.isqrt(n) + 2)) ** 2
        return counts.averaged(log_pmf, belief, cuts, n, n)

    def resized(self, size: int, average: float | None = None) -> Data:
        return BinomialData(round((self.average if average is None else average) * size), size)

    def statistic(self) -> Statistic | None:
        return Successes(self.successes, self.trials) if self.trials else None

    def in_brief(self) -> str:
        return f"{self.successes:,} of {self.trials:,}" if self.trials else "no data"


class Successes(Statistic):
    """The number of successes, with the Clopper–Pearson interval."""

    name = "successes"

    def __init__(self, observed: float, size: float) -> None:
        super().__init__(observed, size)
        self.limits = (0.0, size)

    def moments(self, theta: Any) -> tuple[Any, Any]:
        return self.size * theta, np.sqrt(self.size * theta * (1 - theta))

    def at_least(self, outcome: Any, theta: Any) -> Array:
        k = np.clip(outcome, 1, self.size)
        tail = scipy.special.betainc(k, self.size - k + 1, theta)
        return np.where(outcome <= 0, 1.0, np.where(outcome > self.size, 0.0, tail))

    def confidence(self, outcome: Array, tail: float) -> tuple[Array, Array]:
        failures = self.size - outcome
        low = _beta_quantile(np.maximum(outcome, 1), failures + 1, tail)
        high = _beta_quantile(outcome + 1, np.maximum(failures, 1), 1 - tail)
        return np.where(outcome > 0, low, 0), np.where(failures > 0, high, 1)

    def log_likelihood(self, outcome: Array, theta: Array) -> Array:
        failures = scipy.special.xlog1py(self.size - outcome, -theta)
        return scipy.special.xlogy(outcome, theta) + failures

    def conjugate_interval(
        self, prior: Any, outcome: Array, tail: float
    ) -> tuple[Array, Array] | None:
        if not isinstance(prior, Beta):
            return None
        a, b = prior.a + outcome, prior.b + self.size - outcome
        return _beta_quantile(a, b, tail), _beta_quantile(a, b, 1 - tail)


def _beta_quantile(a: Array, b: Array, p: float) -> Array:
    """SciPy's quantile for many shapes at once, with `Beta`'s own wherever that one is wrong."""
    x = scipy.special.betaincinv(a, b, p)
    error = np.abs(scipy.special.betainc(a, b, x) - p)
    wrong = (a + b >= LARGE_COUNT) & (error > 1e-5 * min(p, 1 - p))
    x[wrong] = [Beta(*shapes).quantile(p) for shapes in zip(a[wrong], b[wrong], strict=True)]
    return x
