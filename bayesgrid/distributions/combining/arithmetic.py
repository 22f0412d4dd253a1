"""Add, subtract, multiply, divide and compare two independent distributions, without sampling.

The result takes the rougher route of the two: draws, then a grid, then exact.
"""

import math
import operator
import zlib
from typing import Any

import numpy as np
import scipy

from bayesgrid.common import checks
from bayesgrid.common.types import Array
from bayesgrid.distributions.base import Distribution, Region
from bayesgrid.distributions.combining.location_mixture import LocationMixture
from bayesgrid.distributions.combining.on_grids import has_cells, product_on_grid, sum_on_grid
from bayesgrid.distributions.combining.product_of_densities import ProductOfDensities
from bayesgrid.distributions.combining.sum_of_densities import SumOfDensities
from bayesgrid.distributions.continuous import Continuous
from bayesgrid.distributions.discrete import Discrete
from bayesgrid.distributions.draws import Draws
from bayesgrid.distributions.families import Normal
from bayesgrid.distributions.internal import dependence
from bayesgrid.distributions.internal.from_scipy import as_distribution
from bayesgrid.distributions.internal.listed import merge, without_rounding_error

MOST_PAIRS = 10_000_000
MOST_EVEN_PAIRS = 10_000_000_000
_PAIRS_WITH_DRAWS = 200_000
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


@np.errstate(all="ignore")
def combine(first: Any, symbol: str, second: Any) -> Distribution:
    """Return the distribution of ``first + second``, or with another `symbol`.

    Either may be a number.
    """
    if _is_number(first) or _is_number(second):
        d = second if _is_number(first) else first
        return _with_number(first, symbol, second)._derived_from(d)
    a, b = _independent(first, second)
    return _combine(a, symbol, b)._derived_from(a, b)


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
    return _combine(a, "-", b)._prob(region)


def _is_number(value: Any) -> bool:
    """Whether `value` is meant as one. NumPy passes its numbers as arrays with no axes."""
    return np.isscalar(value) or (isinstance(value, np.ndarray) and not value.ndim)


def _with_number(first: Any, symbol: str, second: Any) -> Distribution:
    number_is_first = _is_number(first)
    number, d = (first, second) if number_is_first else (second, first)
    number = checks.number(number, "What a distribution is combined with")
    match symbol, number_is_first:
        case "+", _:
            return d._linear(number, 1)
        case "-", True:
            return d._linear(number, -1)
        case "-", False:
            return d._linear(-number, 1)
        case "/", True:
            _check_positive(d, is_divisor=True)
            return _with_number(number, "*", d.transform(np.reciprocal))
        case "/", False if not number:
            raise ZeroDivisionError("A distribution cannot be divided by 0.")
        case "*", _ if not number and isinstance(d, Continuous):
            return Discrete([0])
    return d._linear(0, number if symbol == "*" else 1 / number)


def _independent(first: Any, second: Any) -> tuple[Distribution, Distribution]:
    a, b = as_distribution(first), as_distribution(second)
    dependence.check_parameters([a, b])
    if a._origins & b._origins:
        raise ValueError(
            "These two come from one distribution, so they are not independent. For a function "
            "of one quantity, write d.transform(lambda x: x / (1 - x)); for two parameters, pair "
            "their joint draws. For a second, independent quantity, such as another die, make the "
            "distribution a second time."
        )
    return a, b


def _combine(a: Any, symbol: str, b: Any) -> Distribution:
    if symbol in "*/":
        _check_positive(a)
        _check_positive(b, is_divisor=symbol == "/")
    operation, name = _OPERATIONS[symbol], f"({a} {symbol} {b})"
    if isinstance(a, Draws):
        return Draws.simulated(a, operation(a.values[:, None], _stratified(a, b)))
    if isinstance(b, Draws):
        return Draws.simulated(b, operation(_stratified(b, a), b.values[:, None]))
    sign = 1 if symbol in "+*" else -1
    return _sum(a, b, sign, name) if symbol in "+-" else _product(a, b, sign, name)


def _sum(a: Any, b: Any, sign: int, name: str) -> Distribution:
    if has_cells(a) or has_cells(b):
        return sum_on_grid(a, b, sign)
    match a, b if sign > 0 else b._linear(0, -1):
        case Discrete() as x, Discrete() as y:
            return _sum_of_masses(x, y)
        case (Discrete() as masses, Continuous() as density) | (
            Continuous() as density,
            Discrete() as masses,
        ):
            if masses._numbers.size == 1:
                return density._linear(masses.mean(), 1)
            return LocationMixture(density, masses, name)
        case Normal() as x, Normal() as y:
            return Normal(x.mean() + y.mean(), math.hypot(x.std(), y.std()))
        case x, y:
            return SumOfDensities(x, y, name)


def _product(a: Any, b: Any, power: int, name: str) -> Distribution:
    masses = [d for d in (a, b) if isinstance(d, Discrete) and not has_cells(d)]
    if len(masses) == 2:
        return _product_of_masses(a, b, power)
    if masses and masses[0].pmf(0):
        raise ValueError(
            f"{masses[0]} can be exactly 0, so the result has a mass at 0 beside a density. "
            "Use draws: a.sample(100_000) * b.sample(100_000)."
        )
    if has_cells(a) or has_cells(b):
        return product_on_grid(a, b, power)
    return ProductOfDensities(a, b, power, name)


def _check_positive(d: Distribution, is_divisor: bool = False) -> None:
    if (d.support[0] if isinstance(d, Continuous) else d.quantile(0)) < 0:
        raise ValueError(
            f"Only positive quantities can be multiplied or divided, and {d} can be negative. "
            "Use draws: a.sample(100_000) * b.sample(100_000)."
        )
    # A grid's point 0 stands for the values just above it.
    if is_divisor and not has_cells(d) and d._mass_at(np.zeros(1))[0]:
        raise ZeroDivisionError(f"{d} can be exactly 0, so nothing can be divided by it.")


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
    _check_pairs(pairs)
    error = np.add.outer(1e-15 * np.abs(x), 1e-15 * np.abs(y)).ravel()
    values, mass = merge(np.add.outer(x, y).ravel(), np.outer(a.mass, b.mass).ravel(), error)
    return Discrete._from_masses(values, mass, moments)


def _product_of_masses(a: Discrete, b: Discrete, power: int) -> Discrete:
    x, y = a.values[a.mass > 0], b.values[b.mass > 0]
    _check_pairs(x.size * y.size)
    values = (np.multiply if power > 0 else np.divide).outer(x, y).ravel()
    mass = np.outer(a.mass[a.mass > 0], b.mass[b.mass > 0]).ravel()
    moments = min(a._moments, b._moments) if power > 0 else a._moments
    return Discrete._from_masses(*merge(values, mass, 1e-15 * values), moments)


def _check_pairs(pairs: int) -> None:
    if pairs > MOST_PAIRS:
        raise ValueError(
            f"There are {pairs:,} pairs of values, too many to list. Use draws, as in "
            "a.sample(100_000) + b.sample(100_000)."
        )
