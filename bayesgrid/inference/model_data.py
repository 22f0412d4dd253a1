"""Observations from a model that the user supplies."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..distributions.checks import Array
from ..distributions.convert import is_discrete
from ..distributions.snapshot import snapshot
from .data import Observations


class ModelData(Observations):
    """Independent observations from any model with one parameter.

    Parameters
    ----------
    values : array_like
        The observations.
    model : callable
        Takes θ and returns the SciPy distribution of one observation. A θ that SciPy rejects,
        such as a negative scale, has likelihood 0.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> from scipy import stats
    >>> data = bg.ModelData([4.1, 5.2, 4.8], model=lambda theta: stats.cauchy(loc=theta))
    >>> round(bg.posterior(bg.Normal(0, 20), data).median(), 1)
    4.7
    """

    _CHUNK = 2**18  # Log densities held in memory at once.

    def __init__(self, values: ArrayLike, model: Callable[[Any], Any]) -> None:
        super().__init__(values)
        if not callable(model):
            raise TypeError("model must be a function, as in lambda theta: stats.expon(0, theta).")
        self.model = snapshot(model)
        self._distinct, counts = np.unique(self.values, return_counts=True)
        self._counts = counts.astype(float)

    def __repr__(self) -> str:
        return f"ModelData({self._listed()})"

    def _log_terms(self, theta: Any) -> Array:
        source = self.model(theta)
        if not (hasattr(source, "logpdf") or hasattr(source, "logpmf")):
            raise TypeError(
                "model must return a SciPy distribution, as in lambda theta: "
                f"stats.cauchy(loc=theta), but it returned {type(source).__name__}."
            )
        return (source.logpmf if is_discrete(source) else source.logpdf)(self._distinct)

    def _log_likelihood(self, theta: Array) -> Array:
        return self._combine(theta, lambda terms: (terms * self._counts).sum(axis=-1))

    def least_log_term(self, theta: Array) -> Array:
        return self._combine(theta, lambda terms: terms.min(axis=-1))

    def _combine(self, theta: Array, reduce: Callable[[Array], Array]) -> Array:
        result = np.zeros(theta.size)
        rows = max(1, self._CHUNK // max(self._distinct.size, 1))
        for start in range(0, theta.size if self.size else 0, rows):
            chunk = theta[start : start + rows]
            try:
                terms = self._log_terms(chunk[:, None].copy())
            except (TypeError, ValueError):  # The model takes one θ at a time.
                terms = np.array([self._terms_at(x) for x in chunk])
            result[start : start + rows] = reduce(terms)
        return result

    def _terms_at(self, theta: float) -> Array:
        try:
            return self._log_terms(theta)
        except (ArithmeticError, ValueError):  # The model rejects this θ.
            return np.full(self._distinct.size, -np.inf)

    @cached_property
    def landmarks(self) -> Array:
        if not self.size:
            return self.values
        # θ is often a location, a scale or a rate, so try the values and their inverses.
        values = self._distinct
        if values.size > 128:
            values = np.quantile(self.values, np.linspace(0, 1, 129))
        between = np.linspace(values[0], values[-1], 33)
        points = np.concatenate([values, (values[1:] + values[:-1]) / 2, between])
        return np.concatenate(
            [points, 1 / between[np.abs(between) > 1e-300], np.linspace(-1, 1, 21)]
        )
