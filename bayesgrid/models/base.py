"""Observations, together with the model that gives their likelihood."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from bayesgrid.distributions import Beta, Continuous, Gamma, Normal, Uniform
from bayesgrid.distributions.base import elementwise
from bayesgrid.distributions.continuous import log_within
from bayesgrid.models.outcomes import count_outcomes, read_numbers
from bayesgrid.numerics.special import log_beta_density, log_poisson
from bayesgrid.text import checks
from bayesgrid.text.checks import Array, Immutable
from bayesgrid.text.formatting import format_argument

MOST_TRIALS = 10**9
# Distances from a likelihood's peak, in standard errors, at which to look for the posterior.
_SPREAD = np.array([-9, -6, -4, -2.5, -1, 0, 1, 2.5, 4, 6, 9])


class Data(Immutable, ABC):
    """What the four kinds of data have in common.

    Attributes
    ----------
    size : int
        The number of observations.
    bounds : (float, float)
        The range of the parameter θ.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> round(bg.BinomialData(successes=1, trials=2).likelihood(0.5), 6)
    0.5
    """

    size: int
    bounds: tuple[float, float] = (-math.inf, math.inf)

    @abstractmethod
    def _log_likelihood(self, theta: Array) -> Array: ...

    @property
    @abstractmethod
    def landmarks(self) -> Array:
        """Values of θ near which the likelihood may peak."""

    def log_weight(self, theta: Array) -> Array:
        """Return the log likelihood for a flat array, less the constant `log_offset`."""
        return log_within(self._log_likelihood, theta, self.bounds)

    def log_weight_if_underflowed(self, theta: Array) -> Array:
        """Return the most that `log_weight` could be where it has underflowed; elsewhere -inf."""
        return np.full(theta.size, -np.inf)

    def why_impossible(self) -> str:
        """Return a sentence that may explain a likelihood of zero everywhere."""
        return ""

    @property
    def scan_size(self) -> int:
        """How many values of θ to search for peaks that `landmarks` cannot foresee."""
        return 0

    @property
    def log_offset(self) -> float:
        """The part of the log likelihood that is free of θ, kept apart to save digits."""
        return 0.0

    def conjugate(self, prior: Continuous) -> Continuous | None:
        """Return the posterior if it belongs to the prior's family."""
        return None

    def log_likelihood(self, theta: ArrayLike) -> Any:
        """Return the log likelihood, for a number or an array; -inf outside `bounds`."""
        return elementwise(self.log_weight, theta) + self.log_offset

    def likelihood(self, theta: ArrayLike) -> Any:
        """Return the probability or density of these data, for a number or an array of θ."""
        return elementwise(lambda x: np.exp(self.log_weight(x) + self.log_offset), theta)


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

    def __init__(self, successes: int, trials: int) -> None:
        self.trials = self.size = checks.whole(trials, "trials", most=MOST_TRIALS)
        self.successes = checks.whole(successes, "successes", most=MOST_TRIALS)
        self.failures = self.trials - self.successes
        if self.failures < 0:
            raise ValueError(
                f"There cannot be more successes ({self.successes:,}) than trials "
                f"({self.trials:,}). Are they swapped?"
            )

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

    def _log_likelihood(self, theta: Array) -> Array:
        shape = log_beta_density(self.successes + 1, self.failures + 1, theta)
        return shape - math.log(self.trials + 1)

    @property
    def landmarks(self) -> Array:
        shape = Beta(self.successes + 1, self.failures + 1)
        return shape.mean() + shape.std() * _SPREAD

    def conjugate(self, prior: Continuous) -> Continuous | None:
        if isinstance(prior, Uniform) and prior.low <= 0 and prior.high >= 1:
            prior = Beta(1, 1)
        if isinstance(prior, Beta):
            return Beta(prior.a + self.successes, prior.b + self.failures)
        return None


class Observations(Data):
    """Data given as one number for each observation."""

    def __init__(self, values: Any) -> None:
        self.values = read_numbers(values, "values")
        self.size = self.values.size

    def _listed(self) -> str:
        if self.size > 8:
            return f"{self.size:,} values"
        return f"[{', '.join(map(format_argument, self.values))}]"


class PoissonData(Observations):
    """Counts of events in equal periods, at a rate of θ for each period.

    Parameters
    ----------
    values : array_like
        One count for each period.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.posterior(bg.Gamma(2, rate=1), bg.PoissonData([10, 12, 11, 14, 13]))
    Gamma(shape=62, rate=6)
    """

    bounds = (0.0, math.inf)

    def __init__(self, values: ArrayLike) -> None:
        super().__init__(values)
        if (wrong := (self.values < 0) | (self.values % 1 != 0)).any():
            raise ValueError(
                "Counts must be whole numbers and cannot be negative, but position "
                f"{wrong.argmax()} holds {self.values[wrong.argmax()]:g}."
            )
        self.total = checks.whole(self.values.sum(), "The total count", most=1000 * MOST_TRIALS)

    def __repr__(self) -> str:
        return f"PoissonData({self._listed()})"

    def _log_likelihood(self, theta: Array) -> Array:
        return log_poisson(self.total, self.size * theta)

    @cached_property
    def log_offset(self) -> float:
        ways = math.lgamma(self.total + 1) - float(scipy.special.gammaln(self.values + 1).sum())
        return ways - self.total * math.log(self.size or 1)

    @property
    def landmarks(self) -> Array:
        return (self.total + 1 + math.sqrt(self.total + 1) * _SPREAD) / (self.size or 1)

    def conjugate(self, prior: Continuous) -> Continuous | None:
        if isinstance(prior, Gamma):
            return Gamma(prior.shape + self.total, rate=prior.rate + self.size)
        return None


class NormalData(Observations):
    """Measurements of a mean θ, with normal errors of a known standard deviation.

    Parameters
    ----------
    values : array_like
        The measurements.
    std : float
        The standard deviation of one measurement.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.posterior(bg.Normal(0, 1), bg.NormalData([3, 4, 5], std=1))
    Normal(mean=3, std=0.5)
    """

    def __init__(self, values: ArrayLike, *, std: float) -> None:
        super().__init__(values)
        self.std = checks.positive(std, "std")
        self._average = float(self.values.mean()) if self.size else 0.0

    def __repr__(self) -> str:
        return f"NormalData({self._listed()}, std={format_argument(self.std)})"

    def _log_likelihood(self, theta: Array) -> Array:
        return -0.5 * self.size * ((theta - self._average) / self.std) ** 2

    @cached_property
    def log_offset(self) -> float:
        return float(Normal(self._average, self.std).logpdf(self.values).sum())

    @property
    def landmarks(self) -> Array:
        return self._average + self.std / math.sqrt(self.size or 1) * _SPREAD

    def conjugate(self, prior: Continuous) -> Continuous | None:
        if not isinstance(prior, Normal):
            return None
        odds = self.size * (prior.std() / self.std) ** 2  # The data's precision over the prior's.
        mean = (prior.mean() + odds * self._average) / (1 + odds)
        return Normal(mean, prior.std() / math.sqrt(1 + odds))
