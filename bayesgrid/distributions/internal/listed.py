"""Lists of values or names: read them, and join values that differ by rounding alone."""

import math
from collections.abc import Set
from typing import Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.types import Array

Names = tuple[str, ...] | None


def read_weights(values: Any, weights: Any) -> tuple[Array, Names, Array]:
    """Return the distinct values in order, their names if any, and the total weight of each."""
    if values is None and hasattr(weights, "items"):
        values, weights = weights, None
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
    distinct, slots = np.unique(checks.numeric_column(given, "values"), return_inverse=True)
    sums: Array = np.bincount(slots, shares).astype(float)
    if given.dtype.kind not in "biu":
        distinct, sums = merge(distinct, sums, _arange_error(distinct))
    return distinct, None, sums


def merge(values: Array, weights: Array, error: Array) -> tuple[Array, Array]:
    """Sort computed values, and join those that differ by no more than their rounding `error`."""
    order = values.argsort()
    values, weights, error = values[order], weights[order], error[order]
    values = without_rounding_error(values, error)
    distinct = np.append(True, values[1:] - values[:-1] > np.maximum(error[1:], error[:-1]))
    if distinct.all():
        return values, weights
    return values[distinct], np.add.reduceat(weights, np.flatnonzero(distinct))


def even_step(values: Array) -> float | None:
    """Return the step between sorted values, if they are evenly spaced."""
    gaps = values[1:] - values[:-1]
    return float(gaps.mean()) if gaps.size and gaps.max() < gaps.min() * (1 + 1e-6) else None


def runs(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the first and the last index of each run of true entries."""
    padded = np.concatenate([[False], chosen, [False]])
    changes = np.flatnonzero(padded[1:] != padded[:-1])
    return changes[::2], changes[1::2] - 1


def _arange_error(values: Array) -> Array:
    """How far `np.arange` may have put each value from the one that was meant.

    It gives 1.0000000000000004 for 1, which is no probability, and -2e-14 for 0.
    """
    sizes = np.abs(values)
    if values.size > 2 and (step := even_step(values)):
        return np.full(values.size, min(values.size * math.ulp(sizes.max()), 1e-4 * step))
    return 1e-15 * sizes


def without_rounding_error(values: Array, error: Array | float) -> Array:
    """Round those values that miss a short decimal by no more than their rounding `error`."""
    decimals = -math.log10(1e4 * np.max(error) + 1e-22)
    scale = 10.0 ** max(math.floor(decimals), 0)
    rounded = np.rint(values * scale) / scale + 0.0  # Adding 0 turns -0 into 0.
    return np.where(np.abs(rounded - values) <= error, rounded, values)
