"""A prior for two named parameters, and the data: prior × likelihood at any pair."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Discrete
from bayesgrid.distributions.internal.from_scipy import SciPyMasses
from bayesgrid.inference.joint.priors import (
    Dependent,
    Prior,
    log_height,
    names_in,
    read_priors,
    support_of,
    typical_values,
)
from bayesgrid.models.base import Data, ImpossibleError
from bayesgrid.models.combined import combine
from bayesgrid.numerics.plane import Plane
from bayesgrid.numerics.plane_integral import whole_numbers
from bayesgrid.numerics.plane_variable import Variable

_KINDS = "NormalData with no std, or a ModelData or Likelihood of two named arguments"
_SIZES = 10.0 ** np.array([-4, -2, -1, 0, 1, 2, 4])
_LEVELS = np.array([0.02, 0.15, 0.32, 0.5, 0.68, 0.85, 0.98])


@dataclass(frozen=True)
class JointModel:
    """The two priors, and all the data so far."""

    names: tuple[str, ...]
    priors: tuple[Prior, ...]
    data: Data

    @classmethod
    def of(cls, priors: Mapping[Any, Any], data: Any) -> "JointModel":
        """Check a dict of priors against the data."""
        check_names(names_in(priors), data)
        return cls(names_in(priors), read_priors(priors), data)

    def adding(self, data: Any) -> "JointModel":
        """The same model with more data."""
        check_names(self.names, data)
        return replace(self, data=combine(self.data, data))

    def position(self, name: str) -> int:
        """Whether `name` is the first parameter (0) or the second (1)."""
        if name not in self.names:
            raise ValueError(f"There is no parameter {name!r}: they are {_listed(self.names)}.")
        return self.names.index(name)

    # Prior × likelihood

    def log_prior(self, x: Array, y: Array) -> Array:
        """The log of the prior for the pair."""
        first, second = (
            prior.log_height(own, other) if isinstance(prior, Dependent) else log_height(prior, own)
            for prior, own, other in zip(self.priors, (x, y), (y, x), strict=True)
        )
        return first + second

    def in_data_order(self, pair: Sequence[Any]) -> list[Any]:
        """Put something for each parameter in the order of the data's own parameters."""
        return [pair[self.position(name)] for name in self.data.parameters]

    def log_likelihood(self, x: Array, y: Array) -> Array:
        """The log likelihood of all the data, less a constant."""
        x, y = np.broadcast_arrays(x, y)
        return self.data.log_weight(*self.in_data_order([x.ravel(), y.ravel()])).reshape(x.shape)

    def log_product(self, x: Array, y: Array, tried: list[Array] | None = None) -> Array:
        """Log prior plus log likelihood. A point at which either is infinite is left out.

        Rows of x, y and the sum are added to `tried`, for `check`.
        """
        logs = self.log_prior(x, y)
        allowed = np.isfinite(logs)
        if allowed.any():
            x, y = (np.broadcast_to(each, logs.shape)[allowed] for each in (x, y))
            logs[allowed] += self.log_likelihood(x, y)
            if tried is not None:
                tried.append(np.array([x, y, logs[allowed]]))
        return np.where(logs < np.inf, logs, -np.inf)

    def check(self, tried: list[Array], most: int = 4000) -> None:
        """Refuse if prior × likelihood cannot be trusted at the points tried, or is always zero."""
        points = np.hstack([np.empty((3, 0)), *tried])
        # The check is slow on very many points. It gets a share of each kind: finite, or not.
        kinds = points[:, np.isfinite(points[2])], points[:, ~np.isfinite(points[2])]
        x, y, logs = np.hstack([kind[:, :: 1 + kind.shape[1] // most] for kind in kinds])
        if logs.size:
            own = [None if isinstance(prior, Dependent) else prior for prior in self.priors]
            self.data.check(self.in_data_order(own), self.in_data_order([x, y]), logs)
        if not np.isfinite(logs).any():
            raise self.impossible()

    def impossible(self) -> ImpossibleError:
        """The error for priors under which the data cannot occur."""
        return ImpossibleError(
            f"Prior × likelihood is zero at every pair of {_listed(self.names)} that was tried. "
            "Check that the priors, and any bounds=, allow values that could give these data."
        )

    # The values that each parameter can take

    def range_of(self, k: int) -> tuple[float, float]:
        """The range of a parameter's prior, cut to the values that the model allows."""
        (low, high), name = support_of(self.priors[k]), self.names[k]
        parts = getattr(self.data, "parts", [self.data])
        if any(name in getattr(part, "positive", ()) for part in parts):
            low = max(low, 0)
        if low > high or (low == high and not self.is_discrete(k)):
            raise self.impossible()
        return low, high

    def check_allows(self, k: int, value: float) -> None:
        """Refuse a value that a parameter's own prior rules out."""
        prior = self.priors[k]
        if not isinstance(prior, Dependent) and log_height(prior, np.array([value])) == -np.inf:
            raise ValueError(f"The prior, {prior}, rules out {self.names[k]} = {value:g}.")

    def _examples(self, k: int) -> list[Any]:
        return getattr(self.priors[k], "examples", [self.priors[k]])

    def is_discrete(self, k: int) -> bool:
        """Whether a parameter has masses, and not a density."""
        return isinstance(self._examples(k)[0], Discrete)

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """Each parameter's range, with the values from which to search for the posterior."""
        variables = [self._variable(k) for k in (0, 1)]
        for k in (0, 1):
            if isinstance(self._examples(k)[0], SciPyMasses):
                values = whole_numbers(Plane(self.log_product, tuple(variables)), k)
                if values is None:
                    raise ValueError(
                        f"The posterior for {self.names[k]} spreads over too many whole numbers to "
                        "list. Give it a density, or list the values that matter in bg.Discrete."
                    )
                variables[k] = variables[k]._replace(points=values)
        return tuple(variables)

    def _variable(self, k: int) -> Variable:
        prior, (low, high), examples = self.priors[k], self.range_of(k), self._examples(k)
        if isinstance(examples[0], SciPyMasses):
            return Variable(low, high, typical_values(prior, _LEVELS), listed=True)
        if self.is_discrete(k):
            listed = np.unique(np.concatenate([each.values for each in examples]))
            return Variable(listed[0], listed[-1], listed, listed=True)
        origin = next((end for end in (low, high) if math.isfinite(end)), 0)
        guesses = [typical_values(prior, _LEVELS), origin - _SIZES, [0], origin + _SIZES]
        if isinstance(prior, Continuous):
            guesses.append(prior.corners[:32])
        values = getattr(self.data, "values", None)
        if values is not None and values.size:  # A parameter is often a location or a scale.
            sample = np.sort(values[:: 1 + values.size // 1000])
            guesses += [sample[np.linspace(0, sample.size - 1, 5).astype(int)], [sample.std()]]
        points = np.unique(np.concatenate(guesses))
        return Variable(low, high, points[(points > low) & (points < high) & (abs(points) < 1e60)])

    def draw_from_prior(self, size: int, rng: np.random.Generator) -> list[Array]:
        """Return `size` pairs from the prior."""
        k = int(isinstance(self.priors[0], Dependent))
        first: Any = self.priors[k]
        x, second = first.sample(size, rng).values, self.priors[1 - k]
        y = (
            second.draw(x, rng)
            if isinstance(second, Dependent)
            else second.sample(size, rng).values
        )
        return [x, y][:: -1 if k else 1]


def check_names(names: tuple[str, ...], data: Any) -> None:
    """Refuse data whose parameters are not the two that have priors."""
    if not isinstance(data, Data):
        raise TypeError(f"data must be a {_KINDS}, not {type(data).__name__}.")
    if len(data.parameters) == 1:
        raise TypeError(
            f"{data} has one parameter, so give its prior alone, not in a dict (masses on values "
            f"are a bg.Discrete). Two parameters need a {_KINDS}."
        )
    if len(set(names)) > 2:
        raise ValueError(
            f"The kit takes one or two parameters, but there are priors for {len(names)}. For "
            "more, use a sampler such as PyMC or Stan, and give its output to bg.Draws."
        )
    if len(names) != 2 or set(data.parameters) != set(names):
        raise ValueError(
            f"The model's parameters are {_listed(data.parameters)}, but the priors are for "
            f"{_listed(names)}. Give one prior for each, under the same name."
        )


def _listed(names: Sequence[str]) -> str:
    return " and ".join(map(repr, names)) or "none"
