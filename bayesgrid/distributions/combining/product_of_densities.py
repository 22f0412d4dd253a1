"""The product or ratio of two positive quantities, through the sum of their logs."""

import math
from functools import cached_property

import numpy as np

from bayesgrid.common.errors import UndefinedError
from bayesgrid.common.functions import SavedFunction
from bayesgrid.common.types import Array
from bayesgrid.distributions.combining.change_of_variable import ChangeOfVariable
from bayesgrid.distributions.combining.location_mixture import LocationMixture
from bayesgrid.distributions.combining.sum_of_densities import SumOfDensities
from bayesgrid.distributions.continuous import Continuous, finite, limit_at_end
from bayesgrid.distributions.discrete import Discrete

Factor = Continuous | Discrete
_LARGEST_LOG = 600  # Not far beyond this, exp overflows.


class ProductOfDensities(ChangeOfVariable):
    """The distribution of ``a * b**power``, where `power` is 1 or -1. One may have masses."""

    _sign = 1

    def __init__(self, a: Factor, b: Factor, power: int, name: str) -> None:
        self._factors, self._name = ((a, 1), (b, power)), name
        self._unit = _unit(a) * _unit(b) ** power
        x, y = _log(a), _log(b)._linear(0, power)
        if isinstance(x, Discrete):
            self._base = LocationMixture(y, x, name)  # type: ignore[arg-type]
        elif isinstance(y, Discrete):
            self._base = LocationMixture(x, y, name)
        else:
            self._base = SumOfDensities(x, y, name)
        self.support = self._mapped_support()

    def __repr__(self) -> str:
        return self._name

    @np.errstate(all="ignore")
    def _forward(self, x: Array) -> Array:
        return self._unit * np.exp(x)

    def _inverse(self, y: Array) -> Array:
        return np.log(y / self._unit)

    def _logpdf(self, y: Array) -> Array:
        logs = self._base._log_density(self._back(y)) - np.log(y)
        if (y == 0).any():  # The formula gives 0/0 there: take the limit from inside.
            inside = self._rough_quantile(np.array([1e-9, 4e-9]))
            logs[y == 0] = limit_at_end(*self._logpdf(inside))
        return logs

    @cached_property
    @np.errstate(all="ignore")
    def _means(self) -> list[float]:
        return [_mean_of_power(d, power) for d, power in self._factors]

    def mean(self) -> float:
        return finite(math.prod(self._means), "mean")

    @np.errstate(all="ignore")
    def std(self) -> float:
        mean = finite(math.prod(self._means), "standard deviation")
        x, y = (
            _relative_variance(d, power, own_mean)
            for (d, power), own_mean in zip(self._factors, self._means, strict=True)
        )
        return finite(mean * math.sqrt(x + y + x * y), "standard deviation")


class _Log(ChangeOfVariable):
    """The distribution of ``log(θ / unit)``."""

    _sign = 1

    def __init__(self, base: Continuous, unit: float) -> None:
        if base._cdf(np.array([max(unit * math.exp(-_LARGEST_LOG), 1e-300)]))[0] > 1e-9:
            raise UndefinedError(
                f"{base} holds much of its probability closer to 0 than floating-point numbers "
                "can resolve, so it cannot be multiplied or divided."
            )
        self._base, self._unit = base, unit
        self.support = self._mapped_support()

    @np.errstate(all="ignore")
    def _forward(self, x: Array) -> Array:
        return np.log(np.maximum(x, 0) / self._unit)

    def _inverse(self, y: Array) -> Array:
        return self._unit * np.exp(y)

    def _logpdf(self, y: Array) -> Array:
        # Further out θ would underflow or overflow, so the tails go on as straight lines.
        within = np.clip(y, -_LARGEST_LOG, _LARGEST_LOG)
        logs = self._exact_logpdf(within)
        if (far := y != within).any():
            drop = self._exact_logpdf(0.99 * within[far]) - logs[far]
            logs[far] -= drop * (y[far] / within[far] - 1) / 0.01
        return logs

    def _exact_logpdf(self, y: Array) -> Array:
        x = self._back(y)
        return self._base._log_density(x) + np.log(x)


def _unit(d: Factor) -> float:
    """A unit in which no kink or end of `d` has a log near 0.

    Floats near 0 are finer than those of θ, so there the density of the log would have steps.
    """
    if isinstance(d, Discrete):
        return 1.0
    return 2 * float(d.corners.max(initial=d.median(), where=d.corners < np.inf))


def _log(d: Factor) -> Factor:
    return d._transform(SavedFunction(np.log)) if isinstance(d, Discrete) else _Log(d, _unit(d))


def _mean_of_power(d: Factor, power: int) -> float:
    """The mean of θ or of 1/θ; infinite if there is none."""
    try:
        return d.mean() if power > 0 else d.expect(np.reciprocal)
    except UndefinedError:
        return math.inf


def _relative_variance(d: Factor, power: int, mean: float) -> float:
    """The variance of θ or of 1/θ, over the square of its `mean`; infinite if there is none."""
    try:
        return (d.std() / mean) ** 2 if power > 0 else d.expect(lambda x: (1 / x / mean - 1) ** 2)
    except UndefinedError:
        return math.inf
