"""Call a model on a column of θ values, where that gives the same as one θ at a time."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bayesgrid.common.functions import one_by_one, spots_to_check
from bayesgrid.common.progress import advance
from bayesgrid.common.types import Array

TERMS_AT_ONCE = 2**16


class Column(np.ndarray):
    """Values of θ, one in each row, that stand for a single number.

    Arithmetic with a pandas Series gives a row for each θ, as it does with an array. A sum or a
    maximum would mix the rows, and is refused.
    """

    __pandas_priority__ = 5000  # Above a DataFrame's, so pandas leaves the operation to this class.

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__":
            raise TypeError("This would combine different values of θ.")
        if "out" in options:
            options["out"] = tuple(map(np.asarray, options["out"]))
        return _as_column(ufunc(*map(_plain, inputs), **options))

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return _as_column(super().__array_function__(function, types, args, kwargs))


def columns(theta: Sequence[Array]) -> list[Column]:
    """Return a copy of each flat array as a column."""
    return [x[:, None].copy().view(Column) for x in theta]


def by_columns(
    of_columns: Callable[..., Array],
    at_one: Callable[..., float],
    theta: Sequence[Array],
    length: int,
) -> Array | None:
    """Return `at_one` for each θ by calling `of_columns`, or None unless spot checks agree.

    Each θ takes `length` densities, which sets how many go in one column.
    """
    results, rows = np.empty(theta[0].size), max(1, TERMS_AT_ONCE // length)
    with contextlib.suppress(Exception):  # A model with an `if`, for one, refuses a column.
        for start in range(0, results.size, rows):
            part = slice(start, start + rows)
            results[part] = of_columns(*columns([x[part] for x in theta]))
            advance(results[part].size)
        spots = spots_to_check(results)
        alone = one_by_one(at_one, [x[spots] for x in theta], ())
        if np.allclose(alone, results[spots], rtol=1e-9, atol=1e-9, equal_nan=True):
            return results
    return None


def _plain(operand: Any) -> Any:
    return np.asarray(operand) if hasattr(operand, "__pandas_priority__") else operand


def _as_column(result: Any) -> Any:
    return result.view(Column) if type(result) is np.ndarray else result
