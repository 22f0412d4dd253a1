"""A prior for each of two named parameters, and the data: prior × likelihood at any pair."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Discrete, as_distribution
from bayesgrid.models.base import Data
from bayesgrid.models.combined import combine
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.numerics.plane_peaks import Variable

_KINDS = "NormalData with no std, or a ModelData or Likelihood of two named arguments"
_MOST_LISTED = 50_000
_SIZES = 10.0 ** np.array([-6, -4, -2, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3, 4, 6])
_SCALES = np.concatenate([-_SIZES, [0], _SIZES])


@dataclass(frozen=True)
class JointModel:
    """Two independent priors, and all the data so far."""

    names: tuple[str, ...]
    priors: tuple[Continuous | Discrete, ...]
    data: Data

    def log_prior(self, x: Array, y: Array) -> Array:
        """The log of the product of the two priors."""
        return log_height(self.priors[0], x) + log_height(self.priors[1], y)

    def log_likelihood(self, x: Array, y: Array) -> Array:
        """The log likelihood of all the data, less a constant."""
        x, y = np.broadcast_arrays(x, y)
        named = dict(zip(self.names, (x.ravel(), y.ravel()), strict=True))
        return self.data.log_weight(*map(named.__getitem__, self.data.parameters)).reshape(x.shape)

    def log_product(self, x: Array, y: Array) -> Array:
        """Log prior plus log likelihood. A point at which either is infinite is left out."""
        logs = self.log_prior(x, y) + self.log_likelihood(x, y)
        return np.where(logs < np.inf, logs, -np.inf)

    @classmethod
    def of(cls, priors: Mapping[str, Any], data: Any) -> "JointModel":
        """Check a dict of priors against the data."""
        check_names(tuple(priors), data)
        ours = tuple(_checked_prior(name, prior) for name, prior in priors.items())
        return cls(tuple(priors), ours, data)._covering()

    def adding(self, data: Any) -> "JointModel":
        """The same model with more data."""
        check_names(self.names, data)
        return replace(self, data=combine(self.data, data))._covering()

    def _covering(self) -> "JointModel":
        """List enough values of a discrete prior that has infinitely many, such as a Poisson."""

        def best(k: int, values: Array) -> Array:
            if values.size > _MOST_LISTED:
                raise ValueError(
                    f"The prior for {self.names[k]} spreads over too many values for a grid of "
                    "two parameters. List those that matter in bg.Discrete."
                )
            others = self.variables()[1 - k].points
            pair = values[:, None], others[None, :: 1 + others.size // 100]
            return self.log_likelihood(*pair[:: -1 if k else 1]).max(axis=1)

        priors = (
            prior.covering(partial(best, k)) if isinstance(prior, Discrete) else prior
            for k, prior in enumerate(self.priors)
        )
        return replace(self, priors=tuple(priors))

    def holding(self, k: int, value: float) -> "JointModel":
        """The same model with one parameter known."""
        if log_height(self.priors[k], np.array([value]))[0] == -np.inf:
            raise ValueError(f"The prior, {self.priors[k]}, rules out {self.names[k]} = {value:g}.")
        priors = list(self.priors)
        priors[k] = Discrete.from_logs(np.array([value]), np.zeros(1))
        return replace(self, priors=tuple(priors))

    def position(self, name: str) -> int:
        """Whether `name` is the first parameter (0) or the second (1)."""
        if name not in self.names:
            raise ValueError(f"There is no parameter {name!r}: they are {_listed(self.names)}.")
        return self.names.index(name)

    def arguments_of(self, function: Callable[..., Any], arrays: Sequence[Array]) -> dict[str, Any]:
        """Match a user's function's arguments with the parameters, by name."""
        if not callable(function):
            raise TypeError(
                "Give a function, as in lambda {0}, {1}: {0} > {1}.".format(*self.names)
            )
        return {
            name: arrays[self.position(name)]
            for name, argument in inspect.signature(function).parameters.items()
            if name in self.names or argument.default is argument.empty
        }

    def no_mass(self) -> NoMassError:
        """The error for a table on which prior × likelihood is zero throughout."""
        return NoMassError(
            f"Prior × likelihood is zero at every pair of {_listed(self.names)} that was tried. "
            "Check that the priors, and any bounds=, allow values that could give these data. "
            "If a Likelihood is a log or a long product, give its log with log=True."
        )

    def variables(self) -> tuple[Variable, Variable]:
        """Each parameter's range, with the values from which to search for the posterior."""
        guesses = [_SCALES]
        values = getattr(self.data, "values", None)
        if values is not None and values.size:  # A parameter is often a location, scale or rate.
            sample = values[:: 1 + values.size // 1000]
            sizes = [sample.std(), 2 * np.ptp(sample), 1 / np.abs(sample).mean()]
            guesses += [np.quantile(sample, np.linspace(0, 1, 9)), np.array(sizes)]
        first, second = (_variable(prior, np.concatenate(guesses)) for prior in self.priors)
        return first, second


def check_names(names: tuple[str, ...], data: Any) -> None:
    """Refuse data whose parameters are not the two that have priors."""
    if not isinstance(data, Data):
        raise TypeError(f"data must be a {_KINDS}, not {type(data).__name__}.")
    if len(data.parameters) == 1:
        raise ValueError(
            f"{data} has one parameter, so give its prior alone, not in a dict (masses on values "
            f"are a bg.Discrete). Two parameters need a {_KINDS}."
        )
    if len(names) > 2:
        raise ValueError(
            f"A grid takes one or two parameters, but there are priors for {len(names)}. For "
            "more, use a sampler such as PyMC or Stan, and give its output to bg.Draws."
        )
    if set(data.parameters) != set(names):
        raise ValueError(
            f"The model's parameters are {_listed(data.parameters)}, but the priors are for "
            f"{_listed(names)}. Give one prior for each, under the same name."
        )


def _checked_prior(name: str, given: Any) -> Continuous | Discrete:
    try:
        prior = as_distribution(given)
    except TypeError as error:
        raise TypeError(f"The prior for {name} is no distribution. {error}") from None
    if not isinstance(prior, Continuous | Discrete) or getattr(prior, "names", None):
        raise TypeError(
            f"The prior for {name} must be a density or masses on numbers, not {prior}."
        )
    return prior


def log_height(prior: Continuous | Discrete, x: Array) -> Array:
    """The log of a prior's density, or of its mass."""
    if isinstance(prior, Continuous):
        return prior.log_weight(x.ravel()).reshape(x.shape)
    nearest = np.searchsorted((prior.values[1:] + prior.values[:-1]) / 2, x)
    listed = np.abs(prior.values[nearest] - x) <= 1e-14 * np.abs(x)
    return np.where(listed, prior.log_mass[nearest], -np.inf)


def _variable(prior: Continuous | Discrete, guesses: Array) -> Variable:
    if isinstance(prior, Discrete):
        return Variable(*prior.support, prior.values, listed=True)
    low, high = prior.support
    own = prior.quantile(np.linspace(0.02, 0.98, 17)) if prior.is_proper else low + _SIZES
    points = np.unique(np.concatenate([guesses, own, prior.corners[:32], high - _SIZES[5:6]]))
    return Variable(low, high, points[(points > low) & (points < high) & (np.abs(points) < 1e60)])


def _listed(names: Sequence[str]) -> str:
    return " and ".join(map(repr, names)) or "none"
