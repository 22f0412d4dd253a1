"""Observations from a SciPy distribution that the user chooses."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from bayesgrid.common.functions import NO_NUMBER, REJECTIONS, Errors, one_by_one
from bayesgrid.common.progress import advance
from bayesgrid.common.types import Array
from bayesgrid.distributions import as_distribution
from bayesgrid.models.base import SIMULATIONS, Data
from bayesgrid.models.custom import returned, simulation
from bayesgrid.models.custom.columns import TERMS_AT_ONCE, by_columns, columns
from bayesgrid.models.custom.long_sums import Terms
from bayesgrid.models.custom.returned import log_density
from bayesgrid.models.custom.user_model import UserModel
from bayesgrid.models.outcomes import read_numbers

_CALL_COST = 5000  # Building one SciPy distribution takes as long as this many densities.
_SLOW_SIMULATIONS = 4000


@dataclass
class _Seen:
    """What the model has done at some θ. It guides the speed of a call, and never its answer."""

    tried: bool = False
    covariates: bool = False
    refused_column: bool = False


class ModelData(UserModel):
    """Independent observations from any SciPy distribution, with one parameter or two.

    Parameters
    ----------
    values : array_like
        The observations.
    model : callable
        Takes θ and returns the SciPy distribution of an observation. Its parameters may be
        arrays with an entry for each observation, as in ``stats.norm(theta * x, 1)``. A θ that
        SciPy rejects, such as a negative scale, has likelihood 0. An error that the function
        raises where the prior has mass is passed on. Two arguments need a dict of two priors.
    bounds : (float, float), optional
        The range of θ. By default it is where the model gives a distribution.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> from scipy import stats
    >>> data = bg.ModelData([4.1, 5.2, 4.8], model=lambda theta: stats.cauchy(loc=theta))
    >>> round(bg.posterior(bg.Normal(0, 20), data).median(), 1)
    4.7
    """

    def __init__(
        self,
        values: ArrayLike,
        model: Callable[..., Any],
        bounds: tuple[float, float] | None = None,
    ) -> None:
        self.values = read_numbers(values, "values")
        self.size = self.values.size
        returned.check_is_model(model)
        super().__init__(model, bounds)
        self.model = self._function
        self._batches = self.values[None]  # A row for each update that has been pooled.
        self._distinct, self._counts = np.unique(self.values, return_counts=True)
        self._seen = _Seen()

    # The likelihood

    def _terms_at(self, *theta: Any) -> Array:
        """The log density of each observation, in order, at one value of each parameter."""
        source = self.model(*theta)
        if returned.has_covariates(source, self._batches.shape[1]):
            self._seen.covariates = True
            return log_density(source, self._batches).ravel()
        return log_density(source, self.values).ravel()

    def _total_at(self, *theta: Any) -> float:
        return float(self._terms_at(*theta).sum())

    def total(self, *theta: Array, tolerated: Errors = REJECTIONS) -> Array:
        if not self.size:
            return np.zeros(theta[0].size)
        logs = self._by_columns(theta) if theta[0].size > 3 else None
        return one_by_one(self._total_at, theta, tolerated) if logs is None else logs

    @property
    def _length(self) -> int:
        """How many densities one θ takes."""
        return self.size if self._seen.covariates else max(self._distinct.size, 1)

    def _row_totals(self, *theta: Array) -> Array:
        """The log likelihood for each row of a column of θ."""
        source = self.model(*theta)
        if self._distinct.size < self.size and not self._seen.covariates:
            with contextlib.suppress(ValueError):  # Covariates do not broadcast with fewer values.
                return log_density(source, self._distinct) @ self._counts
        return log_density(source, self._batches[:, None]).sum(axis=(0, 2))

    def _by_columns(self, theta: Sequence[Array]) -> Array | None:
        logs = by_columns(self._row_totals, self._total_at, theta, self._length)
        self._seen.tried = True
        self._seen.refused_column |= logs is None
        return logs

    @property
    @np.errstate(all="ignore")
    def _habits(self) -> _Seen:
        """What the model has done, once it has been tried somewhere."""
        if not self._seen.tried:
            self._by_columns([np.linspace(0.1, 0.9, 5).clip(*self._stated)] * len(self.parameters))
        return self._seen

    @property
    def cost(self) -> float:
        return _CALL_COST * self._habits.refused_column + self._length

    def terms(self) -> Terms:
        if self._habits.covariates or self._habits.refused_column:
            return super().terms()
        return Terms(self.log_weight, self._term, self._distinct.size, self.cost)

    def _term(self, theta: Array, which: Any) -> Array:
        """The numbered term at each θ. The polynomials made from these are checked by `total`."""
        result = np.full(theta.size, np.nan)
        theta = np.clip(theta, *self._smooth_range)
        with contextlib.suppress(*REJECTIONS):
            for start in range(0, theta.size, TERMS_AT_ONCE):
                part = slice(start, start + TERMS_AT_ONCE)
                source = self.model(*columns([theta[part]]))
                result[part] = log_density(source, self._distinct[which[part], None]).ravel()
                advance(result[part].size // self._distinct.size)
        return result * self._counts[which]

    @cached_property
    def landmarks(self) -> Array:
        # Where θ is a location, the peaks and kinks are at or between the values.
        x = self._distinct
        if x.size > 128:
            x = x[np.linspace(0, x.size - 1, 33).astype(int)]
        midpoints = (x[1:] + x[:-1]) / 2 if x.size < 33 else x[:0]
        return np.concatenate([x, midpoints, (x[:1] + x[-1:]) / 2])

    def pooled(self, other: Data) -> Data | None:
        if not isinstance(other, ModelData):
            return None
        if (self.model, self._given) != (other.model, other._given):
            return None
        both = ModelData(np.append(self.values, other.values), self.model, self._given)
        length = self._batches.shape[1]
        if length and length == other._batches.shape[1]:  # Each update may use the same covariates.
            vars(both)["_batches"] = both.values.reshape(-1, length)
        return both

    # Trouble

    def _computes_nan(self, *theta: float) -> bool:
        """Whether the function itself makes a NaN, as the log of a negative number does."""
        try:
            with np.errstate(invalid="raise"), scipy.special.errstate(domain="raise"):
                self.model(*map(np.float64, theta))
        except Exception:
            return True
        return False

    def _has_no_distribution(self, theta: float) -> bool:
        return not self._computes_nan(theta)

    def _find_mistake(self, theta: Sequence[Array], logs: Array) -> None:
        points = np.transpose(theta)
        rejected = points[np.isnan(logs)]
        infinite = np.zeros(self.size, int)
        for point in np.concatenate(
            [rejected[:: len(rejected) // 8 + 1], points[logs == np.inf][:3]]
        ):
            with contextlib.suppress(*NO_NUMBER):
                infinite += self._terms_at(*point) == np.inf
                missing = returned.missing_parameters(self.model(*point))
                if missing.any() and not missing.all() and not self._computes_nan(*point):
                    raise ValueError(
                        f"The model gives NaN for the observation at position {missing.argmax()}. "
                        "Is one of its covariates missing?"
                    )
        if infinite.max(initial=0) > 2 or (infinite.any() and len(theta) > 1):
            raise ValueError(
                f"The density of the observation {self.values[infinite.argmax()]:g} is infinite "
                "at values that the prior allows. If it was rounded or censored, give the "
                "probability of its range in a bg.Likelihood."
            )

    def rounding_error(self, theta: Array) -> float:
        def at_one(value: float) -> float:
            return returned.rounding_error(self.model(value), self._batches)

        return float(np.fmax.reduce(one_by_one(at_one, [theta], REJECTIONS), initial=0))

    def why_impossible(self, *theta: Array) -> str:
        if reason := super().why_impossible(*theta):
            return reason
        possible = np.zeros(self.size, bool)
        for point in zip(*theta, strict=True):
            with contextlib.suppress(*REJECTIONS):
                possible |= self._terms_at(*point) > -np.inf
        if possible.all():
            return ""
        return (
            f"At every θ tried, the density of the observation {self.values[possible.argmin()]:g} "
            "is zero, or too small for a floating-point number. Check the prior, the units and any "
            "outliers, or give the log likelihood as bg.Likelihood(function, log=True)."
        )

    # New data

    @property
    def simulations(self) -> int:  # type: ignore[override]
        return _SLOW_SIMULATIONS if self._habits.refused_column else SIMULATIONS

    def simulate(self, rng: np.random.Generator, *theta: Array) -> Array:
        new = simulation.observations(self.model, rng, theta, self.values[0] if self.size else 1.0)
        rejected = np.transpose(theta)[np.isnan(new)]
        if any(self.overflows(*point) for point in rejected[:20]):
            raise ValueError("The model's calculation overflows at some probable values of θ.")
        return new

    @property
    def most_resized(self) -> int:  # type: ignore[override]
        return 200 if self.size and not self._habits.covariates else 0

    def resized(self, size: int, average: float | None = None) -> Data:
        if self._habits.covariates:
            return self
        return ModelData(np.resize(self.values, size), self.model, self._given)

    def repeated(self, theta: float, rng: np.random.Generator) -> Data:
        if returned.has_covariates(source := self.model(theta), self._batches.shape[1]):
            return super().repeated(theta, rng)
        values = as_distribution(source).quantile(rng.random(self.size))
        return ModelData(values, self.model, self._given)
