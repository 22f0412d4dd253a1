"""Observations from a model that the user supplies."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.distributions import Distribution
from bayesgrid.distributions.from_scipy import is_discrete
from bayesgrid.distributions.snapshot import snapshot
from bayesgrid.models.base import Observations
from bayesgrid.text.checks import Array

_TERMS_AT_ONCE = 2**18
_USUAL_EDGES = np.array([-1.0, 0, 1, 2, 100])
_LOG_SMALLEST_FLOAT = -745.0
# The ways in which a model can turn down a θ.
_REJECTIONS = (ArithmeticError, LookupError, ValueError)


class ModelData(Observations):
    """Independent observations from any model with one parameter.

    Parameters
    ----------
    values : array_like
        The observations.
    model : callable
        Takes θ and returns the SciPy distribution of an observation. Its parameters may be
        arrays with an entry for each observation, as in ``stats.norm(theta * x, 1)``. A θ that
        SciPy rejects, such as a negative scale, has likelihood 0.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> from scipy import stats
    >>> data = bg.ModelData([4.1, 5.2, 4.8], model=lambda theta: stats.cauchy(loc=theta))
    >>> round(bg.posterior(bg.Normal(0, 20), data).median(), 1)
    4.7
    """

    def __init__(self, values: ArrayLike, model: Callable[[Any], Any]) -> None:
        super().__init__(values)
        if not callable(model):
            raise TypeError("model must be a function, as in lambda theta: stats.expon(0, theta).")
        self.model = snapshot(model)
        with np.errstate(all="ignore"):
            self.has_covariates = self._differs_between_observations()
        if self.has_covariates:
            self._distinct, self._counts = self.values, np.ones(self.size)
        else:
            self._distinct, counts = np.unique(self.values, return_counts=True)
            self._counts = counts.astype(float)

    def __repr__(self) -> str:
        return f"ModelData({self._listed()})"

    def _source(self, theta: Any) -> Any:
        """The model's distribution at `theta`, or None if it rejects that."""
        try:
            return self.model(theta)
        except _REJECTIONS:
            return None

    def _differs_between_observations(self) -> bool:
        for theta in np.array([0.5, 2, -0.5, 200, *self.values[:1]]):
            if (source := self._source(theta)) is not None:
                size = np.size(_log_chance(source, 0.0))
                if size not in (1, self.size):
                    raise ValueError(
                        f"The model describes {size:,} observations, but there are {self.size:,}."
                    )
                return size > 1
        return False

    @cached_property
    def _takes_arrays(self) -> bool:
        """Whether the model can be given a column of θ, which is far quicker than one at a time."""
        theta = np.array([0.3, 0.6, 7])
        try:
            together = _log_chance(self.model(theta[:, None]), self._distinct)
            apart = np.array([_log_chance(self.model(x), self._distinct) for x in theta])
        except (TypeError, *_REJECTIONS):
            return False
        # A model that uses np.sum or np.mean can take a column and mix its values up.
        return np.shape(together) == apart.shape and np.allclose(together, apart, equal_nan=True)

    def _total(self, theta: Array, terms_of: Callable[[Any, Array], Array]) -> Array:
        """Add up the observations' terms for each θ. NaN marks a θ that the model rejects."""
        result = np.zeros(theta.size)
        rows = max(1, _TERMS_AT_ONCE // max(self._distinct.size, 1))
        rejected = np.full(self._distinct.size, np.nan)
        for start in range(0, theta.size if self.size else 0, rows):
            chunk = theta[start : start + rows]
            if self._takes_arrays and (source := self._source(chunk[:, None].copy())) is not None:
                terms = terms_of(source, self._distinct)
            else:
                sources = map(self._source, chunk)
                terms = np.array(
                    [rejected if s is None else terms_of(s, self._distinct) for s in sources]
                )
            result[start : start + rows] = (terms * self._counts).sum(axis=-1)
        return result

    def why_impossible(self) -> str:
        try:
            self.model(np.float64(0.5))
        except _REJECTIONS as error:
            return f" At θ = 0.5 the model raised {error!r}."
        return ""

    def accepts(self, theta: Array) -> np.ndarray:
        """Return which values of θ the model takes."""
        inside = (theta > self.bounds[0]) & (theta < self.bounds[1])
        for edge in set(self.bounds) & {theta.min(), theta.max()}:
            with np.errstate(all="ignore"):
                inside[theta == edge] = ~np.isnan(self._total(np.array([edge]), _log_chance))
        return inside

    def _log_likelihood(self, theta: Array) -> Array:
        return self._total(np.clip(theta, *self._trusted), _log_chance)

    def log_weight_if_underflowed(self, theta: Array) -> Array:
        def generous_terms(source: Any, values: Array) -> Array:
            terms = _log_chance(source, values)
            low, high = source.support if isinstance(source, Distribution) else source.support()
            lost = (terms == -np.inf) & (values > low) & (values < high)
            return np.where(lost & (not is_discrete(source)), _LOG_SMALLEST_FLOAT, terms)

        zero = self.log_weight(theta) == -np.inf
        result = np.full(theta.size, -np.inf)
        result[zero] = np.fmax(self._total(theta[zero], generous_terms), -np.inf)
        return result

    @cached_property
    def bounds(self) -> tuple[float, float]:  # type: ignore[override]
        """The range of θ, where the model rejects everything past one of the usual edges."""
        tried = np.concatenate([_USUAL_EDGES - 1e-6, _USUAL_EDGES + 1e-6, [-1e3, -30, 30, 300]])
        with np.errstate(all="ignore"):
            valid = tried[~np.isnan(self._total(tried, _log_chance))]
        low, high = valid.min(initial=np.inf), valid.max(initial=-np.inf)
        return (
            float(round(low)) if low in _USUAL_EDGES + 1e-6 else -math.inf,
            float(round(high)) if high in _USUAL_EDGES - 1e-6 else math.inf,
        )

    @cached_property
    def _trusted(self) -> tuple[float, float]:
        """How far out θ can go before a level likelihood is lost to rounding or overflow.

        A negative binomial's is noise at a dispersion of 1e16, and would show false peaks.
        """
        rungs = 16 * np.abs(self.values).max(initial=1) * 4.0 ** np.arange(16)
        theta = np.multiply.outer([-rungs, rungs], 1 + np.array([0, -1e-9, 1e-9]))
        logs = self._total(theta.ravel(), _log_chance).reshape(theta.shape)
        limits = [-math.inf, math.inf]
        for side, (middle, before, after) in enumerate(logs.transpose(0, 2, 1)):
            smooth = np.abs(before + after - 2 * middle) <= 1e-9 * np.maximum(np.abs(middle), 1)
            first = int(smooth.argmin())
            if first < 2 or not abs(middle[first - 1] - middle[first - 2]) < 0.01:
                continue
            if math.isfinite(middle[first]) or self._overflows(theta[side, first, 0]):
                limits[side] = float(theta[side, first - 1, 0])
        return limits[0], limits[1]

    def _overflows(self, theta: np.float64) -> bool:
        try:
            with np.errstate(over="raise"):
                self.model(theta)
        except _REJECTIONS as error:
            return isinstance(error, ArithmeticError)
        return False

    @property
    def scan_size(self) -> int:
        return min(4001 if self._takes_arrays else 201, 400_000 // max(self._distinct.size, 1))

    @cached_property
    def landmarks(self) -> Array:
        if not self.size:
            return self.values
        # θ is often a location, a scale or a rate, so try the values and their inverses.
        values = np.unique(self.values)
        if values.size > 128:
            values = np.quantile(self.values, np.linspace(0, 1, 129))
        between = np.linspace(values[0], values[-1], 33)
        inverses = 1 / between[np.abs(between) > 1e-300]
        midway = (values[1:] + values[:-1]) / 2
        return np.concatenate([values, midway, between, inverses, np.linspace(-1, 1, 21)])


def _log_chance(source: Any, values: Any) -> Array:
    if not (hasattr(source, "logpdf") or hasattr(source, "logpmf")):
        raise TypeError(
            "model must return a SciPy distribution, as in lambda theta: "
            f"stats.cauchy(loc=theta), but it returned {type(source).__name__}."
        )
    return (source.logpmf if is_discrete(source) else source.logpdf)(values)
