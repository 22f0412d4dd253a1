"""Add, subtract and compare two independent distributions, without sampling.

The result takes the rougher route of the two: draws, then a grid, then exact.
"""

import math
import zlib
from typing import Any

import numpy as np
import scipy

from bayesgrid.common import checks
from bayesgrid.common.types import Array
from bayesgrid.distributions.base import Distribution, Region
from bayesgrid.distributions.combining.location_mixture import LocationMixture
from bayesgrid.distributions.combining.on_grids import has_cells, sum_on_grid
from bayesgrid.distributions.combining.sum_of_densities import SumOfDensities
from bayesgrid.distributions.continuous import Continuous
from bayesgrid.distributions.discrete import Discrete
from bayesgrid.distributions.draws import Draws
from bayesgrid.distributions.families import Normal
from bayesgrid.distributions.internal.from_scipy import as_distribution
from bayesgrid.distributions.internal.listed import merge, without_rounding_error

MOST_PAIRS = 10_000_000
MOST_EVEN_PAIRS = 10_000_000_000
_PAIRS_WITH_DRAWS = 200_000


@np.errstate(all="ignore")
def combine(first: Any, second: Any, sign: int) -> Distribution:
    """Return the distribution of ``first + sign * second``. Either may be a number."""
    a, b = _independent(first, second)
    return _combine(a, b, sign)._derived_from(a, b)


def prob(a: Distribution, other: Any, region: Region) -> float:
    """Return the probability that ``a - other`` lies in `region`, which is one side of 0."""
    if isinstance(a, Draws) and isinstance(other, Draws) and a.size == other.size:
        return (a - other)._prob(region)
    a, b = _independent(a, other)
    above = region.low == 0
    or_equal = region.has_low if above else region.has_high
    larger, smaller = (a, b) if above else (b, a)
    if isinstance(smaller, Discrete | Draws):
        x, mass = smaller._atoms
        return float(mass @ (larger._sf(x) + (larger._mass_at(x) if or_equal else 0)))
    if isinstance(larger, Discrete | Draws):
        x, mass = larger._atoms
        return float(mass @ smaller._cdf(x))
    return _combine(a, b, -1)._prob(region)


def _independent(first: Any, second: Any) -> tuple[Distribution, Distribution]:
    a, b = (
        Discrete([checks.number(x, "What is added")]) if np.isscalar(x) else as_distribution(x)
        for x in (first, second)
    )
    if a._origins & b._origins:
        raise ValueError(
            "These two come from one distribution, so they are not independent. For a function "
            "of one quantity, write d.transform(function); for two parameters, pair "
            "their joint draws. For a second, independent quantity, such as another die, make the "
            "distribution a second time."
        )
    return a, b


def _combine(a: Distribution, b: Distribution, sign: int) -> Distribution:
    if isinstance(a, Draws):
        return Draws.simulated(a, a.values[:, None] + sign * _stratified(a, b))
    if isinstance(b, Draws):
        return Draws.simulated(b, _stratified(b, a) + sign * b.values[:, None])
    if has_cells(a) or has_cells(b):
        return sum_on_grid(a, b, sign)
    name = f"({a} {'+' if sign > 0 else '-'} {b})"
    match a, b if sign > 0 else b._shifted(0, -1):  # type: ignore[attr-defined]
        case Discrete() as x, Discrete() as y:
            return _sum_of_masses(x, y)
        case (Discrete() as masses, Continuous() as density) | (
            Continuous() as density,
            Discrete() as masses,
        ):
            if masses._numbers.size == 1:
                return density._shifted(masses.mean(), 1)
            return LocationMixture(density, masses, name)
        case Normal() as x, Normal() as y:
            return Normal(x.mean() + y.mean(), math.hypot(x.std(), y.std()))
        case x, y:
            return SumOfDensities(x, y, name)  # type: ignore[arg-type]


def _stratified(draws: Draws, other: Distribution) -> Array:
    """A row of values of `other` for each draw, by Latin hypercube sampling."""
    count = math.ceil(_PAIRS_WITH_DRAWS / draws.size)
    levels = (np.arange(count * draws.size) + 0.5) / (count * draws.size)
    if isinstance(other, Continuous):  # Its quantiles are slow, but smooth enough to interpolate.
        scores = scipy.special.ndtri(levels)
        knots = np.linspace(scores[0], scores[-1], 4001)
        values = np.interp(scores, knots, other._quantile(scipy.special.ndtr(knots)))
    else:
        values = other._quantile(levels)
    order = other._random_stream(zlib.crc32(draws.values.tobytes()))[0]
    return order.permuted(values.reshape(count, -1), axis=1).T


def _sum_of_masses(a: Discrete, b: Discrete) -> Discrete:
    x, y, moments = a._numbers, b._numbers, min(a._moments, b._moments)
    step = np.concatenate([x[1:] - x[:-1], y[1:] - y[:-1]]).min(initial=np.inf)
    pairs = x.size * y.size
    # Whole numbers, or any values with a common step, need no table of all the pairs.
    work = (1 + (x[-1] - x[0]) / step) * (1 + (y[-1] - y[0]) / step)
    if work <= min(100 * pairs, MOST_EVEN_PAIRS):
        counts = np.concatenate([x - x[0], y - y[0]]) / step
        slots = np.rint(counts).astype(np.intp)
        if np.abs(counts - slots).max() < 1e-7:
            mass: Any = np.convolve(
                np.bincount(slots[: x.size], a.mass), np.bincount(slots[x.size :], b.mass)
            )
            values = np.linspace(x[0] + y[0], x[-1] + y[-1], mass.size)
            values = without_rounding_error(values, 1e-15 * (max(-x[0], x[-1]) + max(-y[0], y[-1])))
            return Discrete._from_masses(values[mass > 0], mass[mass > 0], moments)
    if pairs > MOST_PAIRS:
        raise ValueError(
            f"There are {pairs:,} pairs of values, too many to add. Use draws: "
            "a.sample(100_000) + b.sample(100_000)."
        )
    error = np.add.outer(1e-15 * np.abs(x), 1e-15 * np.abs(y)).ravel()
    values, mass = merge(np.add.outer(x, y).ravel(), np.outer(a.mass, b.mass).ravel(), error)
    return Discrete._from_masses(values, mass, moments)
