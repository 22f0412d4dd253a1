"""What `ModelData` and `Likelihood` share: a user's function, and the range that it accepts."""

import math
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.functions import REJECTIONS, SavedFunction
from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous
from bayesgrid.distributions.continuous import log_within
from bayesgrid.distributions.internal.listed import Names
from bayesgrid.models.base import Data
from bayesgrid.numerics import edges

WHOLE_LINE = (-math.inf, math.inf)


class UserModel(Data):
    """Data whose likelihood comes from a function that can only be probed."""

    _given: tuple[float, float] | None = None  # The range of θ, if the user stated it.
    _last_range: tuple[Continuous | None, tuple[float, float]] = (None, WHOLE_LINE)

    def __init__(self, function: Callable[..., Any], bounds: tuple[float, float] | None) -> None:
        self._function = SavedFunction(function)
        self.parameters = names = self._function.argument_names()
        if len(names) > 2:
            raise TypeError(
                f"The function has {len(names)} parameters ({', '.join(names)}), and the kit "
                "takes one or two. For more, use a sampler such as PyMC or Stan."
            )
        if bounds is not None and len(names) > 1:
            raise TypeError("With two parameters, the priors give the range. Leave out bounds=.")
        if bounds is not None:
            self._given = checks.ordered(*checks.pair(bounds, "bounds"), infinite=True)

    @abstractmethod
    def _total(self, *theta: Array) -> Array:
        """The log likelihood for flat arrays, with NaN where the function rejects a value."""

    @abstractmethod
    def _total_for(self, name: str) -> float:
        """The log likelihood under a named hypothesis."""

    def _log_likelihood(self, *theta: Array) -> Array:
        return self._total(*theta) if len(theta) > 1 else self._total(self._held(theta[0]))

    def log_weight_on(self, values: Array, names: Names = None) -> Array:
        if names:
            return np.fmax([self._total_for(name) for name in names], -np.inf)
        return log_within(self._total, values, self.stated_bounds)

    @property
    def stated_bounds(self) -> tuple[float, float]:
        return self._given or WHOLE_LINE

    def log_weight(self, *theta: Array) -> Array:
        if len(theta) > 1:
            return super().log_weight(*theta)
        return log_within(self._log_likelihood, theta[0], self.stated_bounds)

    @cached_property
    @np.errstate(all="ignore")
    def _at_probes(self) -> Array:
        low, high = self.stated_bounds
        result = np.full(edges.PROBES.size, np.nan)
        inside = (low <= edges.PROBES) & (high >= edges.PROBES)
        result[inside] = self._total(edges.PROBES[inside])
        return result

    @cached_property
    @np.errstate(all="ignore")
    def _smooth_range(self) -> tuple[float, float]:
        if self._given and math.isfinite(self._given[1] - self._given[0]):
            return WHOLE_LINE
        return edges.smooth_range(self._total, self._at_probes, self.overflows)

    def _held(self, theta: Array) -> Array:
        """Move θ in to where a likelihood that has levelled off can still be calculated."""
        return np.clip(theta, *self._smooth_range)

    @cached_property
    @np.errstate(all="ignore")
    def bounds(self) -> tuple[float, float]:  # type: ignore[override]
        if self._given or len(self.parameters) > 1:
            return self.stated_bounds
        return edges.accepted_range(self._total, edges.PROBES, self._at_probes, self.overflows)

    def range_under(self, prior: Continuous) -> tuple[float, float]:
        if self._last_range[0] is not prior:
            self.__dict__["_last_range"] = prior, self._find_range(prior)
        return self._last_range[1]

    def _find_range(self, prior: Continuous) -> tuple[float, float]:
        if self._given or not np.isnan(self._at_probes).any():
            return self.bounds
        # The probes are far apart, and can miss a range such as 40 to 50.
        x = np.append(prior.landmarks, self.landmarks)
        if self.bounds != WHOLE_LINE:
            x = x[(x < self.bounds[0]) | (x > self.bounds[1])]
        logs = self._total(x)
        if np.isnan(logs).all():
            return self.bounds
        x, first = np.unique(np.append(edges.PROBES, x), return_index=True)
        logs = np.append(self._at_probes, logs)[first]
        return edges.accepted_range(self._total, x, logs, self.overflows)

    @np.errstate(all="ignore")
    def accepts(self, theta: Array) -> np.ndarray:
        low, high = self.stated_bounds
        inside = (theta >= low) & (theta <= high)
        inside[inside] = ~self._rejects(theta[inside])
        return inside

    def _rejects(self, theta: Array) -> np.ndarray:
        return np.isnan(self._total(theta))

    def overflows(self, theta: float) -> bool:
        return self._function.overflows(theta)

    def why_impossible(self, theta: Array) -> str:
        middle = theta[theta.size // 2]
        try:
            self._function(middle)
        except REJECTIONS as error:
            return f"At θ = {middle:g} the model raised {error!r}."
        return ""
