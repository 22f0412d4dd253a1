"""A column of θ values that broadcasts with a pandas column as it would with an array."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bayesgrid.common.types import Array


class Column(np.ndarray):
    """An array that takes arithmetic over from a Series, which refuses a second axis."""

    __pandas_priority__ = 5000  # Above a DataFrame's, so pandas leaves the operation to this class.

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if "out" in options:
            options["out"] = tuple(map(np.asarray, options["out"]))
        return _as_column(getattr(ufunc, method)(*map(_plain, inputs), **options))

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return _as_column(super().__array_function__(function, types, args, kwargs))


def columns(theta: Sequence[Array]) -> list[Column]:
    """Return a copy of each flat array as a column."""
    return [x[:, None].copy().view(Column) for x in theta]


def _plain(operand: Any) -> Any:
    return np.asarray(operand) if hasattr(operand, "__pandas_priority__") else operand


def _as_column(result: Any) -> Any:
    return result.view(Column) if type(result) is np.ndarray else result
