"""Observations from a SciPy distribution that the user chooses."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.common.functions import REJECTIONS
from bayesgrid.common.types import Array
from bayesgrid.distributions import Distribution, as_distribution
from bayesgrid.distributions.internal.from_scipy import arguments_of, is_discrete
from bayesgrid.models.base import SIMULATIONS, Data, listed
from bayesgrid.models.custom.user_model import UserModel
from bayesgrid.models.outcomes import read_numbers
from bayesgrid.numerics.long_sums import Sum

_TERMS_AT_ONCE = 2**16
_CALL_COST = 5000  # Building one SciPy distribution takes as long as this many densities.
_SLOW_SIMULATIONS = 4000


class ModelData(UserModel):
    """Independent observations from any SciPy distribution, with one parameter or two.

    Parameters
    ----------
    values : array_like
        The observations.
    model : callable
        Takes θ and returns the SciPy distribution of an observation. Its parameters may be
        arrays with an entry for each observation, as in ``stats.norm(theta * x, 1)``. A θ that
        SciPy rejects, such as a negative scale, has likelihood 0. A model with two arguments
        needs a `grid` with a prior for each.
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
        _check_is_model(model)
        super().__init__(model, bounds)
        self.model = self._function
        with np.errstate(all="ignore"):
            self.has_covariates, self._takes_arrays = self._try_model()
        if self.has_covariates:
            self._distinct, counts = self.values, np.ones(self.size, int)
        else:
            self._distinct, counts = np.unique(self.values, return_counts=True)
        self._counts = counts.astype(float)
        self.cost = max(self._distinct.size, 1) + _CALL_COST * (not self._takes_arrays)
        self.most_resized = 200 if self.size and not self.has_covariates else 0
        self._simulations = SIMULATIONS if self._takes_arrays else _SLOW_SIMULATIONS

    def __repr__(self) -> str:
        return f"ModelData({listed(self.values)})"

    def _source(self, *theta: Any) -> Any:
        """The model's distribution at `theta`, or None if it rejects that."""
        try:
            return self.model(*theta)
        except REJECTIONS:
            return None

    def _try_model(self) -> tuple[bool, bool]:
        """Whether the model differs between observations, and whether it takes a column of θ."""
        typical = self.values[:1].tolist()
        first = np.array([0.3, 0.6, 7, -0.4, 200, 0, 1, *typical, *self._inner_points()])
        columns = [first, np.abs(np.roll(first, -1))][: len(self.parameters)]
        differs = False
        for row, theta in enumerate(zip(*columns, strict=True)):
            try:
                source = self._source(*theta)
            except TypeError:  # A model of named hypotheses takes no number.
                source = None
            if source is None:
                continue
            described = np.size(_log_density(source, 0.0))
            if described not in (1, self.size):
                raise ValueError(
                    f"The model describes {described:,} observations, but there are {self.size:,}."
                )
            differs = described > 1
            values = self.values if differs else np.array(typical or [0.0])
            alone = _log_density(source, values)
            if not np.isfinite(alone).any():
                continue
            try:
                together = _log_density(self.model(*(x[:, None] for x in columns)), values)
            except (TypeError, *REJECTIONS):
                break
            # A model that uses np.sum or np.mean can take a column and mix its values up.
            fits = np.shape(together) == (first.size, values.size)
            return differs, fits and np.allclose(together[row], alone, equal_nan=True)
        return differs, False

    def _inner_points(self) -> list[float]:
        """Values of θ to try if the usual ones are all rejected."""
        if self._given and np.isfinite(self._given).all():
            return [sum(self._given) / 2]
        return [30, 1e3, 1e6]

    def _terms(self, theta: tuple[Array, ...], values: Array) -> Array:
        """The log density of `values`, with a row for each θ; NaN where the model rejects it."""
        if self._takes_arrays and (source := self._source(*(x[:, None].copy() for x in theta))):
            return _log_density(source, values)
        rows = np.broadcast_to(values, (theta[0].size, values.shape[-1]))
        sources = zip(map(self._source, *theta), rows, strict=True)
        return np.array([row * np.nan if s is None else _log_density(s, row) for s, row in sources])

    def _total(self, *theta: Array) -> Array:
        result = np.zeros(theta[0].size)
        rows = max(1, _TERMS_AT_ONCE // max(self._distinct.size, 1))
        for start in range(0, result.size if self.size else 0, rows):
            chunk = tuple(x[start : start + rows] for x in theta)
            result[start : start + rows] = self._terms(chunk, self._distinct) @ self._counts
        return result

    def as_sum(self) -> Sum:
        if self.has_covariates or not self._takes_arrays:
            return super().as_sum()
        return Sum(self.log_weight, self._term, self._distinct.size, self.cost)

    def _term(self, theta: Array, which: Any) -> Array:
        result = np.empty(theta.size)
        for start in range(0, theta.size, _TERMS_AT_ONCE):
            part = slice(start, start + _TERMS_AT_ONCE)
            values = self._distinct[which[part], None]
            result[part] = self._terms((self._held(theta[part]),), values)[:, 0]
        return result * self._counts[which]

    def _rejects(self, theta: Array) -> np.ndarray:
        if self.has_covariates:
            return super()._rejects(theta)
        return np.isnan(self._terms((theta,), np.zeros(1))).ravel()

    @cached_property
    def landmarks(self) -> Array:
        # Where θ is a location, the peaks and kinks are at or between the values.
        x = np.unique(self.values)
        if x.size > 128 or (x.size > 33 and self.has_covariates):
            x = x[np.linspace(0, x.size - 1, 33).astype(int)]
        midpoints = (x[1:] + x[:-1]) / 2 if x.size < 33 else x[:0]
        return np.concatenate([x, midpoints, (x[:1] + x[-1:]) / 2])

    def _total_for(self, name: str) -> float:
        return float(_log_density(self.model(name), self.values).sum())

    def pooled(self, other: Data) -> Data | None:
        if not isinstance(other, ModelData) or self.has_covariates or other.has_covariates:
            return None
        if (self.model, self._given) != (other.model, other._given):
            return None
        return ModelData(np.append(self.values, other.values), self.model, self._given)

    def rounding_error(self, theta: Array) -> float:
        # Move each argument by its last bit. That matters where a probability is very near 1.
        squares = np.zeros(theta.size)
        for index, source in enumerate(map(self._source, theta)):
            if not (hasattr(source, "dist") and is_discrete(source)):
                break
            given, logs = arguments_of(source), source.logpmf(self._distinct)
            for name, x in given.items():
                if np.any(np.mod(x, 1)):  # Whole numbers are exact.
                    moved = given | {name: np.nextafter(np.asarray(x, float), 0)}
                    change = (source.dist.logpmf(self._distinct, **moved) - logs) * self._counts
                    squares[index] += np.square(change[np.isfinite(change)]).sum()
        return float(np.sqrt(squares.max()))

    def why_impossible(self, theta: Array) -> str:
        terms = self._terms((theta[:: max(theta.size // 30, 1)],), self._distinct)
        if np.isnan(terms).all():
            return super().why_impossible(theta) or (
                "The model rejects every θ that was tried. Check its parameters for missing "
                "values. If θ can only be a whole number, use a Discrete prior."
            )
        if (broken := np.isnan(terms).all(axis=0)).any():
            return (
                f"The model gives NaN for the observation at position {broken.argmax()}, "
                "whatever θ is. Is one of its covariates missing?"
            )
        if (excluded := ~(terms > -np.inf).any(axis=0)).any():
            value = self._distinct[excluded.argmax()]
            return (
                f"At every θ tried, the density of the observation {value:g} is zero, or too "
                "small for a floating-point number. Check the prior, the units and any outliers, "
                "or give the log likelihood as bg.Likelihood(function, log=True)."
            )
        return ""

    def simulate(self, rng: np.random.Generator, *theta: Array) -> Array:
        if self.has_covariates:
            raise ValueError(
                "This model differs from one observation to the next. To predict, give a "
                "ModelData whose model describes the one new observation."
            )

        def observe(source: Any) -> Any:
            if isinstance(source, Distribution):
                return source.sample(1, rng)[0]
            if hasattr(source, "rvs"):
                return source.rvs(random_state=rng)
            return source.sample(rng=rng)

        if self._takes_arrays:
            return np.asarray(
                observe(self.model(*(x[:, None].copy() for x in theta))), float
            ).ravel()
        return np.array([observe(source) for source in map(self.model, *theta)], float).ravel()

    def resized(self, size: int, average: float | None = None) -> Data:
        if self.has_covariates:
            return self
        return ModelData(np.resize(self.values, size), self.model, self._given)

    def repeated(self, theta: float, rng: np.random.Generator) -> Data:
        if self.has_covariates:
            return super().repeated(theta, rng)
        values = as_distribution(self.model(theta)).quantile(rng.random(self.size))
        return ModelData(values, self.model, self._given)


def _check_is_model(model: Any) -> None:
    if not callable(model):
        raise TypeError("model must be a function, as in lambda theta: stats.expon(0, theta).")
    # A family such as stats.poisson has one parameter. Others also have a location and a scale.
    if hasattr(model, "numargs") and not (is_discrete(model) and model.numargs == 1):
        raise TypeError(
            f"stats.{model.name} is a whole family, and does not say which of its parameters is "
            f"θ. Write that out, as in lambda theta: stats.{model.name}("
            f"{'..., ' * bool(model.numargs)}{'loc' if is_discrete(model) else 'scale'}=theta)."
        )


def _log_density(source: Any, values: Any) -> Array:
    if not (hasattr(source, "logpdf") or hasattr(source, "logpmf")):
        raise TypeError(
            "model must return a SciPy distribution, as in lambda theta: stats.cauchy(loc=theta), "
            f"but it returned {type(source).__name__}. If it gives the likelihood itself, use "
            "bg.Likelihood."
        )
    if not hasattr(source, "support"):
        raise TypeError(
            "The model is multivariate, but each observation of a ModelData is one number. Use "
            "bg.Likelihood(lambda theta: model(theta).logpdf(values).sum(), log=True)."
        )
    return (source.logpmf if is_discrete(source) else source.logpdf)(values)
