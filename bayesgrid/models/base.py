"""What every kind of data offers. A model subclasses `Data` and overrides what applies to it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.common.formatting import format_argument
from bayesgrid.common.types import Array, Immutable
from bayesgrid.distributions import Continuous, Distribution, Draws
from bayesgrid.distributions.base import Seed, elementwise
from bayesgrid.distributions.continuous import log_within
from bayesgrid.distributions.internal.integrated import Integrated
from bayesgrid.distributions.internal.listed import Names
from bayesgrid.models.statistic import Statistic
from bayesgrid.numerics.find_mass import NoMassError, around_peak
from bayesgrid.numerics.search import Function

SIMULATIONS = 100_000
# Distances from a likelihood's peak, in standard errors, at which to look for the posterior.
SPREAD = np.array([-9, -6, -4, -2.5, -1, 0, 1, 2.5, 4, 6, 9])
NO_MASS = "The distribution has no mass on the values that θ can take."

Range = tuple[float, float]
Priors = Sequence[Distribution | None]  # For each parameter; None if it depends on the other.


class ImpossibleError(NoMassError):
    """The prior rules out every θ that could give the data."""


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
    bounds: Range = (-math.inf, math.inf)
    parameters: tuple[str, ...] = ("theta",)
    hypotheses: tuple[Any, ...] = ()  # The only values or names that have a likelihood, if few.
    log_offset = 0.0  # The part of the log likelihood that is free of θ, kept apart to save digits.
    has_one_peak = True  # Whether the likelihood rises to one peak and then falls.

    def __repr__(self) -> str:
        values = getattr(self, "values", None)
        return f"{type(self).__name__}({self.in_brief() if values is None else listed(values)})"

    # The likelihood

    @abstractmethod
    def _log_likelihood(self, *theta: Array) -> Array:
        """The log likelihood less `log_offset`, for flat arrays within `bounds`."""

    @cached_property
    def landmarks(self) -> Array:
        """Values of θ around each peak of the likelihood. A formula for them saves this search."""
        return around_peak(self.log_weight, *self.bounds)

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
        return elementwise(lambda x: np.exp(self.log_likelihood(x)), theta)

    def check_one_parameter(self) -> None:
        """Refuse a model with two parameters."""
        if len(self.parameters) > 1:
            priors = ", ".join(f'"{name}": prior_{name}' for name in self.parameters)
            raise TypeError(
                f"{self} has two unknown parameters, {' and '.join(self.parameters)}. Fix the "
                f"value of one, or give a prior for each: bg.posterior({{{priors}}}, data)."
            )

    # Updating

    def conjugate(self, prior: Continuous) -> Continuous | None:
        """Return the posterior if it belongs to the prior's family."""
        return None

    def pooled(self, other: "Data") -> "Data | None":
        """Return these data and `other` as one, if they have the same model."""
        return None

    def range_under(self, prior: Distribution, *, certain: bool = False) -> Range:
        """Return the range of θ, to which `prior` is cut. It must be `certain` for prior odds."""
        return self.bounds

    def times(self, prior: Continuous, support: Range) -> Integrated:
        """Return prior × likelihood on `support`, divided by its integral."""
        kernel = partial(log_product, prior, self.log_weight)
        hints = np.append(prior.landmarks, self.landmarks)
        result = Integrated(kernel, support, hints, prior.corners, f"Posterior({prior}, {self})")
        try:
            _ = result.panels
        except NoMassError:
            raise self.impossible(prior) from None
        return result

    def impossible(self, prior: Distribution) -> ImpossibleError:
        """Return the error for a prior under which these data cannot occur."""
        return ImpossibleError(
            f"There is no posterior: the prior, {prior}, is zero wherever the likelihood of {self} "
            "is not. Choose a prior that allows the values of θ that could give these data."
        )

    def check(self, priors: Priors, theta: Sequence[Array], logs: Array) -> None:
        """Refuse if prior × likelihood cannot be trusted. A formula always can be.

        `theta` has an array for each parameter, of points that the priors allow, and `logs` the
        log prior plus `log_weight` at each.
        """

    def check_defined(self, theta: Sequence[Array]) -> None:
        """Refuse pairs of two parameters that may lie outside their range."""

    # New data

    amounts: tuple[str, ...] = ()  # The keywords that say how much new data `predict` is for.
    simulations = SIMULATIONS

    def simulate(self, rng: np.random.Generator, *theta: Array) -> Array:
        """Return one new observation for each θ. It is not finite at a θ that gives none."""
        raise TypeError(
            f"{self} does not say how one new observation is distributed. Give data whose "
            "model does, as in predictive(post, bg.BinomialData(0, 0), trials=10) if θ is a "
            "probability of success."
        )

    def predict(self, belief: Distribution, seed: Seed, **amount: float) -> Distribution:
        """Return the distribution of one new observation, by simulation."""
        rng, stream = belief._random_stream(seed)
        if isinstance(belief, Draws):
            new = self.simulate(rng, belief.values.repeat(max(self.simulations // belief.size, 1)))
            if not np.isfinite(new).all():
                raise ValueError("The model rejects some of the draws. Are they draws of θ?")
            return Draws.simulated(belief, new.reshape(belief.size, -1))
        theta = belief.sample(self.simulations, rng).values
        low, high = self.range_under(belief)
        new = self.simulate(rng, theta[(theta >= low) & (theta <= high)])
        if not np.isfinite(new).any():
            raise ValueError(NO_MASS)
        return Draws.sampled(new[np.isfinite(new)], None, stream)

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


def log_product(prior: Continuous, log_likelihood: Function, theta: Array) -> Array:
    """Return the log of prior × likelihood, up to a constant."""
    return np.fmax(prior.log_weight(theta) + log_likelihood(theta), -np.inf)


def listed(values: Array) -> str:
    """Return a few values as a list, and many as their number."""
    if values.size > 8:
        return f"{values.size:,} values"
    return f"[{', '.join(map(format_argument, values))}]"


def check_each(wrong: np.ndarray, values: Array, rule: str) -> None:
    """Refuse the first value that breaks `rule`."""
    if wrong.any():
        raise ValueError(f"{rule}, but position {wrong.argmax()} holds {values[wrong.argmax()]:g}.")
