"""Keep a user's function from changing when a later cell or loop reuses a variable."""

import contextlib
from collections.abc import Callable, Iterator
from types import CellType, CodeType, FunctionType
from typing import Any


def snapshot(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Return a copy of `function` that keeps the present values of the names it reads."""
    if not isinstance(function, FunctionType):
        return function
    names = {"__builtins__", "__name__", "__package__", *_names(function.__code__)}
    scope = {name: x for name, x in function.__globals__.items() if name in names}
    cells = tuple(map(_copy, function.__closure__ or ()))
    copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, cells)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _copy(cell: CellType) -> CellType:
    with contextlib.suppress(ValueError):  # The name has no value yet.
        return CellType(cell.cell_contents)
    return cell
