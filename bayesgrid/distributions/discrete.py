"""Distributions on a list of values."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.common.errors import UndefinedError
from bayesgrid.common.formatting import format_argument
from bayesgrid.common.functions import NO_NUMBER, SavedFunction, no_answer
from bayesgrid.common.types import Array
from bayesgrid.distributions.base import Distribution, Region, Seed, elementwise
from bayesgrid.distributions.continuous import too_heavy
from bayesgrid.distributions.internal.listed import Names, merge, read_weights, runs
from bayesgrid.distributions.interval import Pieces
from bayesgrid.numerics.search import pick

# Masses closer than this, relatively, differ by rounding alone.
_TIE = 1e-11


def normalised(log_weights: Array) -> tuple[Array, Array]:
    """Divide weights by their sum. Return the masses, and their logs, which cannot underflow."""
    shifted = log_weights - log_weights.max()
    weights = np.exp(shifted)
    total = weights.sum()
    return weights / total, shifted - math.log(total)


class Discrete(Distribution):
    """A distribution that puts a mass on each of a list of values, or of named hypotheses.

    Parameters
    ----------
    values : sequence or mapping
        Numbers or names; or a dict of each with its weight. A repeated value adds up its weights.
    weights : sequence of float, optional
        One for each value, rescaled to add up to 1. By default they are equal.

    Attributes
    ----------
    values, mass : numpy.ndarray
        The values in increasing order, and the probability of each.
    names : tuple of str, or None
        The names in the order given; `values` are then their positions. Names have `pmf`,
        `mode`, `sample`, `expect` and `transform`, but no mean, quantiles or intervals.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> coin = bg.Discrete([0.5, 0.9], [3, 1])
    >>> coin.prob(above=0.5), coin.prob(at_least=0.5)
    (0.25, 1.0)
    >>> bg.Discrete({"fair": 3, "bent": 1}).mode()
    'fair'
    """

    names: Names = None
    # Where the values stand for a density, as a grid's do: the width of each one's cell.
    _widths: Array | None = None
    # Of the mean and the variance, how many exist. A list of values may stop short of the tails.
    _moments = 2

    def __init__(self, values: Any = None, weights: Any = None) -> None:
        values, names, totals = read_weights(values, weights)
        self._fill(values, totals / totals.sum())
        self.names = names

    def _fill(self, values: Array, mass: Array, log_mass: Array | None = None) -> None:
        """Set the sorted values, and their masses, which add up to 1."""
        self.values, self.mass = values, mass
        with np.errstate(divide="ignore"):
            self.log_mass = np.log(mass) if log_mass is None else log_mass
        self.support = float(values[0]), float(values[-1])

    @staticmethod
    def from_logs(values: Array, log_weights: Array) -> "Discrete":
        """Build one from sorted values and log weights, which may be too small for a float."""
        result = Discrete.__new__(Discrete)
        result._fill(values, *normalised(log_weights))
        return result

    @classmethod
    def _from_masses(
        cls, values: Array, masses: Array, moments: int, widths: Array | None = None
    ) -> "Discrete":
        result = cls.__new__(cls)
        result._fill(values, masses / masses.sum())
        result._moments, result._widths = moments, widths
        return result

    def _moments_of(self, posterior: "Discrete") -> int:
        """How many moments exist for a posterior on these values."""
        return 2

    @property
    def route(self) -> str:  # type: ignore[override]
        return "exact" if self._widths is None else "grid"

    @property
    def density(self) -> Array:
        if self._widths is None:
            raise AttributeError("density")
        return self.mass / self._widths

    def __repr__(self) -> str:
        size, (low, high) = self.values.size, map(format_argument, self.support)
        if self.route == "grid" and not self.names:
            return f"Grid({size:,} points from {low} to {high})"
        if size > 6:
            kind = "names" if self.names else f"values from {low} to {high}"
            return f"Discrete({size:,} {kind})"
        labels = map(repr, self.names) if self.names else map(format_argument, self.values)
        pairs = zip(labels, self.mass, strict=True)
        return "Discrete({" + ", ".join(f"{x}: {mass:.4g}" for x, mass in pairs) + "})"

    @property
    def _numbers(self) -> Array:
        """The values, for a verb that makes no sense of names."""
        if self.names:
            raise UndefinedError(
                "Names have no size or order, so they have no mean, quantiles, intervals or sums. "
                f"Use .pmf({self.names[0]!r}) or .mode(), or give each name a number with "
                ".transform(function)."
            )
        return self.values

    @property
    def _atoms(self) -> tuple[Array, Array]:
        """The values that have a probability of their own, and that probability."""
        return self._numbers, self.mass

    @property
    def _heights(self) -> Array:
        return self.mass if self._widths is None else self.density

    @cached_property
    def _below(self) -> Array:
        """The mass of the first k values, for k from 0."""
        totals = np.zeros(self.mass.size + 1)
        self.mass.cumsum(out=totals[1:])
        return totals / totals[-1]

    @cached_property
    def _slack(self) -> float:
        """How far rounding may have moved a value, so that 0.30000000000000004 counts as 0.3."""
        closest = (self.values[1:] - self.values[:-1]).min(initial=np.inf)
        largest = max(-self.support[0], self.support[1])
        return min(max(10, self.values.size) * math.ulp(largest), closest / 4)

    def _rank(self, x: Any, including: bool) -> Any:
        if including:
            return self._numbers.searchsorted(x + self._slack, "right")
        return self._numbers.searchsorted(x - self._slack, "left")

    def pmf(self, x: ArrayLike) -> Any:
        """Return the probability of exactly `x`: a number, a name, or a list of them.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Discrete({1: 1, 2: 3}).pmf([1, 1.5, 2])
        array([0.25, 0.  , 0.75])
        """
        if not self.names:
            return elementwise(self._mass_at, x)
        for name in np.ravel(np.asarray(x, dtype=object)):
            if name not in self.names:
                raise ValueError(f"{name!r} is not one of the names {self.names}.")
        return elementwise(lambda at: self.mass[at.astype(int)], np.vectorize(self.names.index)(x))

    def _mass_at(self, x: Array) -> Array:
        rank = self._rank(x, True)
        return np.where(rank > self._rank(x, False), self.mass[rank - 1], 0)

    def mean(self) -> float:
        if self._moments < 1:
            raise too_heavy("mean")
        return float((self._numbers * self.mass).sum())

    def std(self) -> float:
        if self._moments < 2:
            raise too_heavy("standard deviation")
        return math.sqrt(((self.values - self.mean()) ** 2 * self.mass).sum())

    def mode(self) -> Any:
        """Return the value, or name, with the most mass; of tied values, the first."""
        heights = self._heights
        highest = heights >= heights.max() * (1 - _TIE)
        if highest.size > 2 and highest.all():
            raise UndefinedError("There is no single mode: the distribution is flat.")
        if self.names and highest.sum() > 1:
            tied = " and ".join(map(repr, np.array(self.names)[highest].tolist()))
            raise UndefinedError(f"There is no single mode: {tied} are equally probable.")
        first = int(highest.argmax())
        return self.names[first] if self.names else float(self.values[first])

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
        if 1 in p:
            ranks[p == 1] = np.flatnonzero(self.mass)[-1]
        return self._numbers[ranks]

    def _highest(self, mass: float) -> Pieces:
        heights = np.round(self._heights / self._heights.max(), 11)
        order = np.argsort(-heights, kind="stable")
        count = int(self.mass[order].cumsum().searchsorted(mass * (1 - 1e-13))) + 1
        level = heights[order[min(count, order.size) - 1]]
        chosen = heights > level
        # Of the values tied at the cut-off, take those nearest the top.
        tied = np.flatnonzero(heights == level)
        if tied.size > 1:
            centre = np.flatnonzero(heights == 1).mean()
            tied = tied[np.argsort(np.abs(tied - centre), kind="stable")]
        chosen[tied[: count - np.count_nonzero(chosen)]] = True
        first, last = runs(chosen)
        return tuple(zip(self._numbers[first].tolist(), self.values[last].tolist(), strict=True))

    def expect(self, function: Callable[[Any], Any]) -> float:
        return self.transform(function).mean() if self.names else super().expect(function)

    def _expect(self, function: SavedFunction) -> float:
        return self._with_results(function, function.at_each(self.values)).mean()

    def transform(self, function: Callable[[Any], Any]) -> Distribution:
        if self.names and callable(function):
            return Discrete(list(map(function, self.names)), self.mass)._derived_from(self)
        return super().transform(function)

    def _transform(self, function: SavedFunction) -> "Discrete":
        # Imported here, since that module imports this one.
        from bayesgrid.distributions.combining.on_grids import transformed_grid

        if self._widths is not None:
            return transformed_grid(self, self._widths, function)
        return self._with_results(function, function.at_each(self.values))

    def _linear(self, shift: float, scale: float) -> "Discrete":
        """The distribution of ``shift + scale * θ``."""
        from bayesgrid.distributions.combining.on_grids import DerivedGrid

        scaled = scale * self._numbers
        values, mass = merge(shift + scaled, self.mass, 1e-15 * (abs(shift) + np.abs(scaled)))
        if self._widths is None or values.size < scaled.size:
            return Discrete._from_masses(values, mass, self._moments)
        widths = abs(scale) * self._widths[:: 1 if scale > 0 else -1]
        return DerivedGrid._from_masses(values, mass, self._moments, widths)

    def _with_results(self, function: SavedFunction, results: Array) -> "Discrete":
        """Move each mass to the function's result there. A value with no mass needs no result."""
        usable = np.isfinite(results)
        if (lost := ~usable & (self.mass > 0)).any():
            function.at_each(self.values[lost][:1], tolerated=NO_NUMBER)  # Raises its own error.
            raise no_answer(self.values[lost][0], results[lost][0])
        results = results[usable]
        values, masses = merge(results, self.mass[usable], 1e-14 * np.abs(results))
        return Discrete._from_masses(values, masses, self._moments)

    def sample(self, size: int, seed: Seed = None) -> Any:
        """Return `size` independent draws; for names, an array of them."""
        if not self.names:
            return super().sample(size, seed)
        positions = self.from_logs(self.values, self.log_mass).sample(size, seed)
        return np.array(self.names)[positions.values.astype(int)]

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        draws = rng.random(size)
        # Large temporary arrays are slow to allocate, so work in blocks.
        for block in np.array_split(draws, 1 + size // max(2**15, 8 * self.values.size)):
            block[:] = self.values.take(pick(self._below[1:], block))
        return draws
