"""Measurements with normal errors. With a known spread, the conjugate prior is the Normal."""

import math
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from bayesgrid.common import checks
from bayesgrid.common.formatting import format_argument
from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Distribution, Normal
from bayesgrid.distributions.base import Seed
from bayesgrid.models.base import SPREAD, Data, listed
from bayesgrid.models.outcomes import read_numbers
from bayesgrid.models.statistic import Statistic

_LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2


class NormalData(Data):
    """Measurements of a mean θ, with normal errors.

    Parameters
    ----------
    values : array_like
        The measurements.
    std : float, optional
        The known standard deviation of one measurement. Without it, the model has two
        parameters, "mean" and "std", and needs a dict with a prior for each.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.posterior(bg.Normal(0, 1), bg.NormalData([3, 4, 5], std=1))
    Normal(mean=3, std=0.5)
    """

    most_resized = 10**9
    positive = ("std",)  # With two parameters, a prior for these is cut to positive values.
    values: Array | None

    def __init__(self, values: ArrayLike, *, std: float | None = None) -> None:
        self.values = numbers = read_numbers(values, "values")
        self.std = None if std is None else checks.positive(std, "std")
        self.size = numbers.size
        self.average = float(numbers.mean()) if self.size else 0.0
        self._squares = float(np.square(numbers - self.average).sum())
        if self.std is None:
            self.parameters = ("mean", "std")
            self.log_offset = -self.size * _LOG_ROOT_TWO_PI
        else:
            self.log_offset = float(Normal(self.average, self.std).logpdf(numbers).sum())

    @classmethod
    def from_summary(
        cls, *, mean: float, size: int, std: float | None = None, sample_std: float | None = None
    ) -> "NormalData":
        """Take measurements of which only a summary is given, with `std` or with `sample_std`.

        Parameters
        ----------
        mean : float
            Their average.
        size : int
            How many there were.
        std : float, optional
            The known standard deviation of one measurement. Where only the average's standard
            error is given, pass that, with ``size=1``.
        sample_std : float, optional
            Their own standard deviation, with ``size - 1`` as the divisor. The true one is then
            unknown, and the model has two parameters, "mean" and "std".

        Examples
        --------
        >>> import bayesgrid as bg
        >>> data = bg.NormalData.from_summary(mean=17.2, size=20, std=3.98)
        >>> round(bg.posterior(bg.Normal(18, 1.56), data).mean(), 2)
        17.4
        """
        if (std is None) == (sample_std is None):
            raise TypeError(
                "Give either std=, if the standard deviation of one measurement is known, or "
                "sample_std=, if it was worked out from these measurements."
            )
        data = cls.__new__(cls)
        data.values, data.average = None, checks.number(mean, "mean")
        data.size = checks.whole(size, "size", least=2 if std is None else 1, most=cls.most_resized)
        data.std = None if std is None else checks.positive(std, "std")
        if data.std:
            data.log_offset = -math.log(data._error) - _LOG_ROOT_TWO_PI  # For the average alone.
        else:
            data._squares = (data.size - 1) * checks.positive(sample_std, "sample_std") ** 2
            data.parameters, data.log_offset = ("mean", "std"), -data.size * _LOG_ROOT_TWO_PI
        return data

    def __repr__(self) -> str:
        std = "" if self.std is None else f", std={format_argument(self.std)}"
        if self.values is not None:
            return f"NormalData({listed(self.values)}{std})"
        std = std or f", sample_std={format_argument(math.sqrt(self._squares / (self.size - 1)))}"
        mean = format_argument(self.average)
        return f"NormalData.from_summary(mean={mean}, size={self.size}{std})"

    @property
    def _error(self) -> float:
        """The standard error of the average."""
        return (self.std or math.nan) / math.sqrt(self.size) if self.size else math.inf

    def _log_likelihood(self, *theta: Array) -> Array:
        if self.std:
            return -0.5 * ((theta[0] - self.average) / self._error) ** 2
        mean, std = theta
        squares = self._squares + self.size * (mean - self.average) ** 2
        return -self.size * np.log(std) - squares / (2 * std**2)

    @property
    def landmarks(self) -> Array:
        return self.average + self._error * SPREAD if self.size else np.empty(0)

    def conjugate(self, prior: Continuous) -> Continuous | None:
        if not isinstance(prior, Normal):
            return None
        odds = (prior.std() / self._error) ** 2  # The data's precision over the prior's.
        mean = (prior.mean() + odds * self.average) / (1 + odds)
        return Normal(mean, prior.std() / math.sqrt(1 + odds))

    def pooled(self, other: Data) -> Data | None:
        if not isinstance(other, NormalData) or other.std != self.std:
            return None
        if self.values is not None and other.values is not None:
            return NormalData(np.append(self.values, other.values), std=self.std)
        size = self.size + other.size
        mean = self.average + (other.average - self.average) * other.size / size
        return self.from_summary(mean=mean, size=size, std=self.std) if self.std else None

    def simulate(self, rng: np.random.Generator, *theta: Array) -> Array:
        return rng.normal(theta[0], self.std or theta[1])

    def predict(self, belief: Distribution, seed: Seed, **amount: float) -> Distribution:
        if isinstance(belief, Normal) and self.std:
            return Normal(belief.mean(), math.hypot(belief.std(), self.std))
        return super().predict(belief, seed, **amount)

    def resized(self, size: int, average: float | None = None) -> Data:
        if not (size and self.std):
            return NormalData([], std=self.std)
        mean = self.average if average is None else average
        return self.from_summary(mean=mean, size=size, std=self.std)

    def statistic(self) -> Statistic | None:
        return Average(self.average, self._error) if self.size else None


class Average(Statistic):
    """The average, with the z interval."""

    name = "average"
    step = 0.0
    limits = (-math.inf, math.inf)

    def __init__(self, observed: float, error: float) -> None:
        self.observed, self.error = observed, error

    def moments(self, theta: Any) -> tuple[Any, Any]:
        return theta, self.error

    def at_least(self, outcome: Any, theta: Any) -> Array:
        return scipy.special.ndtr((theta - outcome) / self.error)

    def confidence(self, outcome: Array, tail: float) -> tuple[Array, Array]:
        half = -scipy.special.ndtri(tail) * self.error
        return outcome - half, outcome + half

    def log_likelihood(self, outcome: Array, theta: Array) -> Array:
        return -0.5 * ((theta - outcome) / self.error) ** 2

    def quantile(self, theta: Array, p: Array) -> Array:
        return theta + scipy.special.ndtri(p) * self.error
