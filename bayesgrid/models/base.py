"""What every kind of data offers. A model subclasses `Data` and overrides what applies to it."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.common.formatting import format_argument
from bayesgrid.common.types import Array, Immutable
from bayesgrid.distributions import Continuous, Distribution, Draws
from bayesgrid.distributions.base import Seed, elementwise
from bayesgrid.distributions.continuous import log_within
from bayesgrid.distributions.internal.listed import Names
from bayesgrid.models.statistic import Statistic
from bayesgrid.numerics.long_sums import Sum

SIMULATIONS = 100_000
# Distances from a likelihood's peak, in standard errors, at which to look for the posterior.
SPREAD = np.array([-9, -6, -4, -2.5, -1, 0, 1, 2.5, 4, 6, 9])
NO_MASS = "The distribution has no mass on the values that θ can take."


class Data(Immutable, ABC):
    """Observations, together with the model that gives their likelihood.

    Attributes
    ----------
    size : int
        The number of observations.
    bounds : (float, float)
        The range of the parameter θ.
    parameters : tuple of str
        The names of the model's parameters. There are one or two.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> round(bg.BinomialData(successes=1, trials=2).likelihood(0.5), 6)
    0.5
    """

    size: int
    bounds: tuple[float, float] = (-math.inf, math.inf)
    parameters: tuple[str, ...] = ("theta",)
    hypotheses: tuple[Any, ...] = ()  # The only values or names that have a likelihood, if few.
    log_offset = 0.0  # The part of the log likelihood that is free of θ, kept apart to save digits.

    # The likelihood

    @abstractmethod
    def _log_likelihood(self, *theta: Array) -> Array:
        """The log likelihood less `log_offset`, for flat arrays within `bounds`."""

    @property
    @abstractmethod
    def landmarks(self) -> Array:
        """Values of θ near which the likelihood may peak."""

    def log_weight(self, *theta: Array) -> Array:
        """Return the log likelihood less `log_offset`, given a flat array for each parameter."""
        if len(theta) == 1:
            return log_within(self._log_likelihood, theta[0], self.bounds)
        return np.fmax(self._log_likelihood(*theta), -np.inf)

    def log_weight_on(self, values: Array, names: Names = None) -> Array:
        """Return `log_weight` at a discrete prior's values, or for its names."""
        if names:
            raise TypeError(
                f"{self} needs a number for θ, but the prior's hypotheses are names. Use their "
                f"values, as in bg.Discrete({{0.5: 1, 0.9: 1}}), or give each name its "
                f"likelihood, as in bg.Likelihood({{{names[0]!r}: 0.75, ...}})."
            )
        return self.log_weight(values)

    def log_likelihood(self, theta: ArrayLike) -> Any:
        """Return the log likelihood, for a number or an array; -inf outside `bounds`."""
        self.check_one_parameter()
        return elementwise(self.log_weight, theta) + self.log_offset

    def likelihood(self, theta: ArrayLike) -> Any:
        """Return the probability or density of these data, for a number or an array of θ."""
        self.check_one_parameter()
        return elementwise(lambda x: np.exp(self.log_weight(x) + self.log_offset), theta)

    def check_one_parameter(self) -> None:
        """Refuse a model with two parameters."""
        if len(self.parameters) > 1:
            priors = ", ".join(f'"{name}": prior_{name}' for name in self.parameters)
            raise TypeError(
                f"{self} has two unknown parameters, {' and '.join(self.parameters)}. Fix the "
                f"value of one, or use a grid with a prior for each: bg.grid({{{priors}}}, data). "
                "Two parameters have the grid and its draws, and no exact route."
            )

    # Updating

    def conjugate(self, prior: Continuous) -> Continuous | None:
        """Return the posterior if it belongs to the prior's family."""
        return None

    def pooled(self, other: "Data") -> "Data | None":
        """Return these data and `other` as one, if they have the same model."""
        return None

    # A likelihood that can only be probed. The built-in ones are cheap and have one peak.

    cost: float = 0  # Density evaluations for each θ; 0 for a formula with one peak.
    log = False  # Whether it is a log that the user wrote, whose terms cannot be examined.

    def as_sum(self) -> Sum:
        """Return `log_weight` as a sum of terms."""
        return Sum(self.log_weight, self._only_term, 1, self.cost)

    def _only_term(self, theta: Array, which: Any) -> Array:
        return self.log_weight(theta)

    @property
    def stated_bounds(self) -> tuple[float, float]:
        """The range of θ that is known without calling a user's function."""
        return self.bounds

    def range_under(self, prior: Continuous) -> tuple[float, float]:
        """Return the range of θ, having looked wherever `prior` has mass."""
        return self.bounds

    def accepts(self, theta: Array) -> np.ndarray:
        """Return which values of θ the model takes."""
        return (theta >= self.bounds[0]) & (theta <= self.bounds[1])

    def overflows(self, theta: float) -> bool:
        """Return whether the model's own calculation overflows or underflows at `theta`."""
        return False

    def rounding_error(self, theta: Array) -> float:
        """Return the most that rounding in the model can move the log likelihood at these θ."""
        return 0.0

    def check_zeros(self, theta: Array) -> None:
        """Refuse if the likelihood is zero at these θ through a mistake in the model."""

    def why_impossible(self, theta: Array) -> str:
        """Return a sentence that may explain a likelihood of zero at all of these θ."""
        return ""

    # New data

    amounts: tuple[str, ...] = ()  # The keywords that say how much new data `predict` is for.
    _simulations = SIMULATIONS

    def simulate(self, rng: np.random.Generator, *theta: Array) -> Array:
        """Return one new observation for each θ."""
        raise TypeError(
            f"{self} does not say how one new observation is distributed. Give data whose "
            "model does, such as a BinomialData or a ModelData."
        )

    def predict(self, belief: Distribution, seed: Seed, **amount: float) -> Distribution:
        """Return the distribution of one new observation, by simulation."""
        rng, stream = belief._random_stream(seed)
        if isinstance(belief, Draws):
            if not self.accepts(belief.values).all():
                raise ValueError("The model rejects some of the draws. Are they draws of θ?")
            theta = belief.values.repeat(max(self._simulations // belief.size, 1))
            return Draws.simulated(belief, self.simulate(rng, theta).reshape(belief.size, -1))
        theta = belief.sample(self._simulations, rng).values
        accepted = self.accepts(theta)
        if any(map(self.overflows, np.sort(theta[~accepted])[:: max((~accepted).sum() - 1, 1)])):
            raise ValueError("The model's calculation overflows at some probable values of θ.")
        theta = theta[accepted]
        if not theta.size:
            raise ValueError(NO_MASS)
        return Draws.sampled(self.simulate(rng, theta), None, stream)

    # What the explorers vary

    unit = "observation"
    average = math.nan  # The estimate of θ that a slider moves, if there is one.
    average_name, average_label = "average", "their average"
    most_resized = 0  # The largest size that `resized` gives; 0 if the size is fixed.

    def resized(self, size: int, average: float | None = None) -> "Data":
        """Return `size` observations like these, with the same `average` unless one is given."""
        return self

    def statistic(self) -> Statistic | None:
        """Return the sampling distribution of the sufficient statistic, if there is one."""
        return None

    def repeated(self, theta: float, rng: np.random.Generator) -> "Data":
        """Return a simulated repeat of the study. Models with a `statistic` need none."""
        raise ValueError("Repeating a study needs a model that is the same for every observation.")

    def in_brief(self) -> str:
        """Return a few words for the data, such as "6 observations"."""
        return f"{self.size:,} {self.unit}{'s' * (self.size > 1)}" if self.size else "no data"


def listed(values: Array) -> str:
    """Return a few values as a list, and many as their number."""
    if values.size > 8:
        return f"{values.size:,} values"
    return f"[{', '.join(map(format_argument, values))}]"


def check_each(wrong: np.ndarray, values: Array, rule: str) -> None:
    """Refuse the first value that breaks `rule`."""
    if wrong.any():
        raise ValueError(f"{rule}, but position {wrong.argmax()} holds {values[wrong.argmax()]:g}.")
