"""Turn what a student types into numbers, or say what is wrong with it."""

import math
import numbers
from collections.abc import Iterator, Mapping, Set
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgrid.common.types import Array


def number(value: Any, name: str, *, infinite: bool = False) -> float:
    """Return `value` as a float; it must be finite unless `infinite` is set."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, float | numbers.Real | Decimal):
        raise TypeError(f"{name} must be a single number, not {value!r:.60}.")
    result = float(value)
    if math.isnan(result) or (math.isinf(result) and not infinite):
        raise ValueError(f"{name} must be a finite number, not {result}.")
    return result


def positive(value: Any, name: str) -> float:
    """Return `value` as a float above zero."""
    result = number(value, name)
    if result <= 0:
        raise ValueError(f"{name} must be greater than 0, not {result:g}.")
    return result


def whole(value: Any, name: str, *, least: int = 0, most: int) -> int:
    """Return `value` as an int from `least` to `most`; 14.0 counts as 14."""
    result = number(value, name)
    if abs(result - round(result)) > 1e-9:
        raise ValueError(f"{name} must be a whole number, not {result!r}.")
    if result < least:
        bound = f"must be at least {least}" if least else "cannot be negative"
        raise ValueError(f"{name} {bound}, but is {result:g}.")
    if result > most:
        raise ValueError(f"{name} is {result:,.0f}, but the limit is {most:,}.")
    return int(value) if isinstance(value, numbers.Integral) else round(result)


def share(value: Any, name: str = "mass") -> float:
    """Return `value` as a probability strictly between 0 and 1."""
    result = number(value, name)
    if not 0 < result < 1:
        hint = f" For {result:g}%, write {result / 100:g}." if 1 < result < 100 else ""
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {result:g}.{hint}")
    return result


def ordered(low: Any, high: Any, *, infinite: bool = False) -> tuple[float, float]:
    """Return the ends of a range as floats, with `low` below `high`."""
    ends = number(low, "low", infinite=infinite), number(high, "high", infinite=infinite)
    if ends[0] >= ends[1]:
        raise ValueError(f"low must be less than high, but they are {ends[0]:g} and {ends[1]:g}.")
    return ends


def pair(value: Any, name: str) -> tuple[Any, Any]:
    """Unpack `value` as (low, high)."""
    try:
        low, high = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a pair (low, high), not {value!r:.60}.") from None
    return low, high


def column(values: Any, name: str) -> NDArray[Any]:
    """Return `values` as a one-dimensional array in which nothing is missing."""
    if isinstance(values, Mapping | Set):
        raise TypeError(f"Give {name} as a list or an array, not a {type(values).__name__}.")
    if isinstance(values, np.ma.MaskedArray):
        values = np.ma.filled(values.astype(float), np.nan)
    if isinstance(values, Iterator):
        values = list(values)
    array = np.asarray(values)
    if array.dtype.kind == "U":  # NumPy would have turned a NaN among words into "nan".
        array = np.asarray(values, dtype=object)
    if sum(length > 1 for length in array.shape) > 1:
        raise ValueError(
            f"{name} must be one column of values, but the shape is {array.shape}. Choose one."
        )
    array = array.ravel()
    if array.dtype.kind == "O":
        import pandas as pd

        missing = pd.isna(array)
    else:
        missing = array != array
    if missing.any():
        raise ValueError(
            f"{name} has {missing.sum():,} missing (NaN, None or NA) out of {array.size:,}, the "
            f"first at position {missing.argmax()}. Drop them with pd.Series(values).dropna()."
        )
    return array


def numeric_column(values: Any, name: str) -> Array:
    """Return a copy of `values` as a one-dimensional array of finite floats."""
    array = column(values, name)
    if array.dtype.kind not in "biufO":
        raise TypeError(f"{name} must be real numbers, not {array.dtype}.")
    try:
        result = array.astype(float)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must be a list or array of numbers: {error}.") from None
    finite = np.isfinite(result)
    if not finite.all():
        first = finite.argmin()
        raise ValueError(f"{name} must be finite, but position {first} holds {result[first]}.")
    return result


def weights_column(values: Any) -> Array:
    """Return weights that are not negative and not all zero."""
    weights = numeric_column(values, "weights")
    if (weights < 0).any():
        raise ValueError(f"weights cannot be negative, but one is {weights.min():g}.")
    if not weights.any():
        raise ValueError("At least one of the weights must be greater than 0.")
    return weights
