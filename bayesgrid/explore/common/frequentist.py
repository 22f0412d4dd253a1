"""What a repeat of the study could give: the frequentist side of two explorers.

Binomial, Poisson and normal data each come down to one outcome: the number of successes, the
total count or the average. Everything here takes arrays of outcomes or of θ.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from scipy import special

from bayesgrid.distributions import Beta, Discrete
from bayesgrid.inference import BinomialData, NormalData, PoissonData
from bayesgrid.numerics.special import LARGE_COUNT, gamma_cdf
from bayesgrid.plot.scene.ranges import Range
from bayesgrid.text.checks import Array

_PRIOR_LEVELS = special.ndtr(np.linspace(-5.5, 5.5, 70))


class Sampling(ABC):
    """The distribution of a study's outcome, given θ."""

    name: str
    step = 1.0  # between neighbouring outcomes; 0 if they are continuous
    limits = (0.0, math.inf)

    def __init__(self, data: Any) -> None:
        self.data, self.size = data, data.size

    @property
    @abstractmethod
    def observed(self) -> float:
        """The outcome in the data."""

    @abstractmethod
    def moments(self, theta: Any) -> tuple[Any, Any]:
        """Return the outcome's mean and standard deviation."""

    @abstractmethod
    def at_least(self, outcome: Any, theta: Any) -> Array:
        """Return the probability of this outcome or a larger one."""

    @abstractmethod
    def confidence(self, outcome: Array, tail: float) -> tuple[Array, Array]:
        """Return the exact confidence interval that misses at most `tail` on each side."""

    @abstractmethod
    def log_likelihood(self, outcome: Array, theta: Array) -> Array:
        """Return the log likelihood, up to terms that are free of θ."""

    def reach(self, thetas: Any, spread: float = 6) -> Range:
        """Return the least and greatest outcomes within `spread` standard deviations."""
        mean, std = self.moments(np.asarray(thetas, float))
        room = spread * (std + self.step / 2)
        ends = np.clip([np.min(mean - room), np.max(mean + room)], *self.limits)
        return (math.floor(ends[0]), math.ceil(ends[1])) if self.step else (ends[0], ends[1])

    def outcomes(self, limits: Range, most: int) -> Array:
        """Return every outcome within `limits`, or `most` of them if there are more."""
        spread = np.linspace(*limits, most)
        return np.unique(np.round(spread)) if self.step else spread

    def draw(self, theta: Array, luck: Array) -> Array:
        """Return the outcomes at the quantiles `luck`, which move smoothly with θ."""
        low, high = (np.full(theta.shape, float(end)) for end in self.reach(theta, 9))
        while (low < high).any():
            middle = np.ceil((low + high) / 2)
            reached = self.at_least(middle, theta) >= 1 - luck
            low, high = (
                np.where(reached, middle, low),
                np.where(reached, high, np.maximum(middle - 1, low)),
            )
        return low

    def credible(self, prior: Any, outcome: Array, tail: float) -> tuple[Array, Array]:
        """Return each outcome's equal-tailed interval, by one fine grid for each."""
        distinct, back = np.unique(outcome, return_inverse=True)
        with np.errstate(all="ignore"):
            if isinstance(prior, Discrete):
                logs = prior.log_mass + self.log_likelihood(distinct[:, None], prior.values)
                below = _running_share(logs)
                low, high = (prior.values[(below < p).sum(axis=1)] for p in (tail, 1 - tail))
                return low[back], high[back]
            edges = self._cells(prior, distinct)
            theta = (edges[:, 1:] + edges[:, :-1]) / 2
            logs = prior.log_weight(theta.ravel()).reshape(theta.shape) + np.log(np.diff(edges))
            below = _running_share(logs + self.log_likelihood(distinct[:, None], theta))
        ends = [
            np.interp([tail, 1 - tail], np.append(0, p), x)
            for p, x in zip(below, edges, strict=True)
        ]
        low, high = np.transpose(ends)
        return low[back], high[back]

    def _cells(self, prior: Any, outcome: Array) -> Array:
        """Return edges that resolve the prior, each likelihood and the stretch between them."""
        own = np.concatenate([prior.quantile(_PRIOR_LEVELS), prior.corners])
        own = own[np.isfinite(own)]
        low, high = self.confidence(outcome, 1e-7)
        parts = [
            np.tile(own, (outcome.size, 1)),
            np.linspace(low, high, 130, axis=1),
            np.linspace(np.median(own), (low + high) / 2, 50, axis=1),
        ]
        return np.sort(np.clip(np.hstack(parts), *prior.support), axis=1)


class _Successes(Sampling):
    name = "successes"

    def __init__(self, data: BinomialData) -> None:
        super().__init__(data)
        self.limits = (0.0, data.trials)

    @property
    def observed(self) -> float:
        return self.data.successes

    def moments(self, theta: Any) -> tuple[Any, Any]:
        return self.size * theta, np.sqrt(self.size * theta * (1 - theta))

    def at_least(self, outcome: Any, theta: Any) -> Array:
        k = np.clip(outcome, 1, self.size)
        tail = special.betainc(k, self.size - k + 1, theta)
        return np.where(outcome <= 0, 1.0, np.where(outcome > self.size, 0.0, tail))

    def confidence(self, outcome: Array, tail: float) -> tuple[Array, Array]:
        failures = self.size - outcome
        low = _beta_quantile(np.maximum(outcome, 1), failures + 1, tail)
        high = _beta_quantile(outcome + 1, np.maximum(failures, 1), 1 - tail)
        return np.where(outcome > 0, low, 0), np.where(failures > 0, high, 1)

    def log_likelihood(self, outcome: Array, theta: Array) -> Array:
        return special.xlogy(outcome, theta) + special.xlog1py(self.size - outcome, -theta)

    def credible(self, prior: Any, outcome: Array, tail: float) -> tuple[Array, Array]:
        if not isinstance(prior, Beta):
            return super().credible(prior, outcome, tail)
        a, b = prior.a + outcome, prior.b + self.size - outcome
        return _beta_quantile(a, b, tail), _beta_quantile(a, b, 1 - tail)


class _Total(Sampling):
    name = "total count"

    @property
    def observed(self) -> float:
        return self.data.total

    def moments(self, theta: Any) -> tuple[Any, Any]:
        return self.size * theta, np.sqrt(self.size * theta)

    def at_least(self, outcome: Any, theta: Any) -> Array:
        with np.errstate(all="ignore"):  # An outcome past every interval is infinite.
            tail = gamma_cdf(np.maximum(outcome, 1), self.size * theta)
        return np.where(outcome <= 0, 1.0, tail)

    def confidence(self, outcome: Array, tail: float) -> tuple[Array, Array]:
        low = np.where(outcome > 0, special.gammaincinv(np.maximum(outcome, 1), tail), 0)
        return low / self.size, special.gammainccinv(outcome + 1, tail) / self.size

    def log_likelihood(self, outcome: Array, theta: Array) -> Array:
        return special.xlogy(outcome, theta) - self.size * theta


class _Average(Sampling):
    name = "average"
    step = 0.0
    limits = (-math.inf, math.inf)

    @property
    def observed(self) -> float:
        return float(self.data.values.mean())

    @property
    def _error(self) -> float:
        return self.data.std / math.sqrt(self.size)

    def moments(self, theta: Any) -> tuple[Any, Any]:
        return theta, self._error

    def at_least(self, outcome: Any, theta: Any) -> Array:
        return special.ndtr((theta - outcome) / self._error)

    def confidence(self, outcome: Array, tail: float) -> tuple[Array, Array]:
        half = -special.ndtri(tail) * self._error
        return outcome - half, outcome + half

    def log_likelihood(self, outcome: Array, theta: Array) -> Array:
        return -0.5 * ((theta - outcome) / self._error) ** 2

    def draw(self, theta: Array, luck: Array) -> Array:
        return theta + special.ndtri(luck) * self._error


def sampling_of(data: Any) -> Sampling | None:
    """Return the sampling distribution, or None for no data or a model of the user's own."""
    kinds: dict[type, Any] = {BinomialData: _Successes, PoissonData: _Total, NormalData: _Average}
    return kinds[type(data)](data) if data.size and type(data) in kinds else None


def _beta_quantile(a: Array, b: Array, p: float) -> Array:
    """SciPy's quantile for many shapes at once, with `Beta`'s own wherever that one is wrong."""
    x = special.betaincinv(a, b, p)
    wrong = (a + b >= LARGE_COUNT) & (np.abs(special.betainc(a, b, x) - p) > 1e-5 * min(p, 1 - p))
    x[wrong] = [Beta(*shapes).quantile(p) for shapes in zip(a[wrong], b[wrong], strict=True)]
    return x


def _running_share(logs: Array) -> Array:
    """Return each row's cumulative weights, ending in 1. A row with no weight is left even."""
    logs = np.where(np.isfinite(logs), logs, -1e300)
    totals = np.cumsum(np.exp(logs - logs.max(axis=1, keepdims=True)), axis=1)
    return totals / totals[:, -1:]
