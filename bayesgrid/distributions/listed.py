"""Read the values, or the names, that a discrete distribution is given."""

from collections.abc import Set
from typing import Any

import numpy as np

from bayesgrid.text import checks
from bayesgrid.text.checks import Array

Names = tuple[str, ...] | None


def tally(values: Any, weights: Any) -> tuple[Array, Names, Array]:
    """Return the distinct values in order, their names if any, and the total weight of each."""
    if weights is None and hasattr(values, "items"):
        if type(getattr(values, "index", None)).__name__ == "RangeIndex":
            raise TypeError(
                "This column could hold values or weights. For values, write "
                "Discrete(list(column)); for weights, Discrete(values, column)."
            )
        pairs = list(values.items())
        values, weights = [value for value, _ in pairs], [weight for _, weight in pairs]
    elif isinstance(values, Set) and weights is None:
        values = sorted(values)
    if isinstance(values, str) or not np.iterable(values):
        raise TypeError(
            "Give a list of values, as in Discrete([0.5, 0.9]) or Discrete([0.5, 0.9], [3, 1]), "
            "or each value with its weight: Discrete({0.5: 3, 0.9: 1})."
        )
    given = checks.column(values, "values")
    if not given.size:
        raise ValueError("There are no values: the list is empty.")
    shares = np.ones(given.size) if weights is None else checks.weights_column(weights)
    if shares.size != given.size:
        raise ValueError(f"There are {given.size:,} values but {shares.size:,} weights.")

    if given.dtype.kind == "O" and any(isinstance(x, str) for x in given):
        if not all(isinstance(x, str) for x in given):
            raise TypeError("The values must be all numbers or all names, but these are a mix.")
        names = tuple(dict.fromkeys(map(str, given)))
        position = {name: index for index, name in enumerate(names)}
        totals = np.bincount([position[name] for name in given], shares)
        return np.arange(float(len(names))), names, totals.astype(float)
    distinct, totals = add_up(checks.numeric_column(given, "values"), shares)
    distinct, totals = add_up(as_typed(distinct), totals)
    return distinct, None, totals


def add_up(values: Array, weights: Array) -> tuple[Array, Array]:
    """Return the distinct values in increasing order, and the total weight of each."""
    distinct, slots = np.unique(values, return_inverse=True)
    return distinct, np.bincount(slots, weights).astype(float)


def even_step(values: Array) -> float | None:
    """Return the step between sorted values, if they are evenly spaced."""
    gaps = np.diff(values)
    return float(gaps.mean()) if gaps.size and np.ptp(gaps) <= 1e-6 * gaps[0] else None


@np.errstate(all="ignore")
def as_typed(values: Array) -> Array:
    """Round sorted values that miss a short decimal by floating-point error alone.

    `np.arange` gives 1.0000000000000004 for 1, which is no probability, and -2e-14 for 0. Its
    error grows with the number of steps and the size of the ends.
    """
    error = values.size * np.spacing(np.abs(values))
    if values.size > 2 and (step := even_step(values)):
        error = np.minimum(error.max(keepdims=True), 1e-4 * step)
    scale = 10.0 ** np.clip(np.floor(-np.log10(1e4 * error)), 0, 22)
    rounded = np.round(values * scale) / scale + 0.0  # Adding 0 turns -0 into 0.
    return np.where(np.abs(rounded - values) <= error, rounded, values)
