"""Distributions on a list of values."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.distributions.base import Distribution, Region, elementwise
from bayesgrid.distributions.interval import Pieces
from bayesgrid.numerics.search import pick
from bayesgrid.text import checks
from bayesgrid.text.checks import Array, UndefinedError
from bayesgrid.text.formatting import format_argument

# Masses closer than this, relatively, differ by rounding alone.
_TIE = 1e-11


class Discrete(Distribution):
    """A distribution that puts a mass on each of a list of values.

    Parameters
    ----------
    weights : mapping of float to float
        Each value with its weight; the weights are rescaled to add up to 1.

    Attributes
    ----------
    values, mass : numpy.ndarray
        The values in increasing order, and the probability of each.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> coin = bg.Discrete({0.5: 3, 0.9: 1})
    >>> coin.prob(above=0.5), coin.prob(at_least=0.5)
    (0.25, 1.0)
    """

    def __init__(self, weights: Mapping[float, float]) -> None:
        if not hasattr(weights, "items"):
            raise TypeError("Give each value with its weight: Discrete({0.5: 3, 0.9: 1}).")
        pairs = list(weights.items())
        shares = checks.weights_column([weight for _, weight in pairs])
        given = checks.numeric_column([value for value, _ in pairs], "values")
        values, slots = np.unique(given, return_inverse=True)
        shares = np.bincount(slots, shares).astype(float)
        with np.errstate(divide="ignore"):
            self._fill(values, np.log(shares), shares)

    @classmethod
    def from_logs(
        cls, values: Array, log_weights: Array, parameter_range: tuple[float, float] | None = None
    ) -> "Discrete":
        """Build one from sorted values and log weights, which may be too small for a float."""
        result = cls.__new__(cls)
        result._fill(values, log_weights)
        result.parameter_range = parameter_range or cls.parameter_range
        return result

    def _fill(self, values: Array, log_weights: Array, weights: Array | None = None) -> None:
        shifted = log_weights - log_weights.max()
        if weights is None:
            weights = np.exp(shifted)
        self.values = values
        self.mass = weights / weights.sum()
        self.log_mass = shifted + math.log(self.mass.max())
        self.support = float(values[0]), float(values[-1])

    def __repr__(self) -> str:
        if self.values.size > 6:
            low, high = map(format_argument, self.support)
            return f"Discrete({self.values.size:,} values from {low} to {high})"
        pairs = zip(map(format_argument, self.values), self.mass, strict=True)
        return "Discrete({" + ", ".join(f"{x}: {mass:.4g}" for x, mass in pairs) + "})"

    @cached_property
    def _below(self) -> Array:
        """The mass of the first k values, for k from 0."""
        totals = np.concatenate([[0], np.cumsum(self.mass)])
        return totals / totals[-1]

    @cached_property
    def _slack(self) -> float:
        """How far rounding may have moved a value, so that 0.30000000000000004 counts as 0.3."""
        closest = np.min(self.values[1:] - self.values[:-1], initial=np.inf)
        return min(2e-15 * max(-self.support[0], self.support[1]), closest / 4)

    def _rank(self, x: Any, including: bool) -> Any:
        if including:
            return self.values.searchsorted(x + self._slack, "right")
        return self.values.searchsorted(x - self._slack, "left")

    def pmf(self, x: ArrayLike) -> Any:
        """Return the probability of exactly `x`, for a number or an array.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Discrete({1: 1, 2: 3}).pmf([1, 1.5, 2])
        array([0.25, 0.  , 0.75])
        """

        def mass_at(points: Array) -> Array:
            rank = self._rank(points, True)
            return np.where(rank > self._rank(points, False), self.mass[rank - 1], 0)

        return elementwise(mass_at, x)

    def mean(self) -> float:
        return float((self.values * self.mass).sum())

    def std(self) -> float:
        return math.sqrt(((self.values - self.mean()) ** 2 * self.mass).sum())

    def mode(self) -> float:
        """Return the value with the most mass: the first, in a tie."""
        highest = self.mass >= self.mass.max() * (1 - _TIE)
        if highest.size > 2 and highest.all():
            raise UndefinedError("There is no single mode: the distribution is flat.")
        return float(self.values[highest.argmax()])

    def _cdf(self, x: Array) -> Array:
        return self._below[self._rank(x, True)]

    def _sf(self, x: Array) -> Array:
        above = np.append(np.cumsum(self.mass[::-1])[::-1], 0)
        return (above / above[0])[self._rank(x, True)]

    def _prob(self, region: Region) -> float:
        first = self._rank(region.low, not region.has_low)
        return float(self.mass[first : self._rank(region.high, region.has_high)].sum())

    def _quantile(self, p: Array) -> Array:
        ranks = self._below.searchsorted(np.maximum(p * (1 - 1e-13), 5e-324)) - 1
        if (p == 1).any():
            ranks[p == 1] = np.flatnonzero(self.mass)[-1]
        return self.values[ranks]

    def _highest(self, mass: float) -> Pieces:
        heights = np.round(self.mass / self.mass.max(), 11)
        order = np.argsort(-heights, kind="stable")
        count = int(self.mass[order].cumsum().searchsorted(mass * (1 - 1e-13))) + 1
        level = heights[order[min(count, order.size) - 1]]
        chosen = heights > level
        # Of the values tied at the waterline, take those nearest the top.
        tied = np.flatnonzero(heights == level)
        if tied.size > 1:
            centre = np.flatnonzero(heights == 1).mean()
            tied = tied[np.argsort(np.abs(tied - centre), kind="stable")]
        chosen[tied[: count - np.count_nonzero(chosen)]] = True
        ranks = np.flatnonzero(chosen)
        breaks = np.flatnonzero(ranks[1:] - ranks[:-1] > 1)
        lows, highs = [ranks[0], *ranks[breaks + 1]], [*ranks[breaks], ranks[-1]]
        return tuple(zip(self.values[lows].tolist(), self.values[highs].tolist(), strict=True))

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        return self.values.take(pick(self._below[1:], rng.random(size)))
