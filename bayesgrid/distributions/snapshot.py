"""Keep a user's function from changing when a later cell or loop reuses a variable."""

import contextlib
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np


def snapshot(value: Any, callers: tuple[FunctionType, ...] = ()) -> Any:
    """Return a copy of a function that keeps the present values of the names it reads.

    The lists, dicts and arrays among them are copied too, and so are helper functions from
    the same notebook or module.
    """
    if isinstance(value, list | dict | np.ndarray):
        return value.copy()
    if not isinstance(value, FunctionType) or value in callers:
        return value
    if callers and value.__globals__ is not callers[0].__globals__:
        return value
    callers = (*callers, value)

    def copied(cell: CellType) -> CellType:
        with contextlib.suppress(ValueError):  # The name has no value yet.
            return CellType(snapshot(cell.cell_contents, callers))
        return cell

    names = {"__builtins__", "__name__", "__package__", *_names(value.__code__)}
    scope = {name: snapshot(x, callers) for name, x in value.__globals__.items() if name in names}
    cells = tuple(map(copied, value.__closure__ or ()))
    copy = FunctionType(value.__code__, scope, value.__name__, value.__defaults__, cells)
    copy.__kwdefaults__ = value.__kwdefaults__
    return copy


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
