"""The arithmetic operators of a distribution."""

import importlib
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesgrid.distributions.internal.first_guesses import (
    missing_attribute,
    refuse_arithmetic,
    refuse_comparison,
)

if TYPE_CHECKING:
    from bayesgrid.distributions.base import Distribution

_SYMBOLS = {np.add: "+", np.subtract: "-", np.multiply: "*", np.divide: "/"}


class Operators:
    """Gives a distribution +, -, * and /. Any other operator is refused."""

    def __add__(self, other: Any) -> "Distribution":
        return arithmetic().combine(self, "+", other)

    def __sub__(self, other: Any) -> "Distribution":
        return arithmetic().combine(self, "-", other)

    def __mul__(self, other: Any) -> "Distribution":
        return arithmetic().combine(self, "*", other)

    def __truediv__(self, other: Any) -> "Distribution":
        return arithmetic().combine(self, "/", other)

    def __radd__(self, other: Any) -> "Distribution":
        return arithmetic().combine(other, "+", self)

    def __rsub__(self, other: Any) -> "Distribution":
        return arithmetic().combine(other, "-", self)

    def __rmul__(self, other: Any) -> "Distribution":
        return arithmetic().combine(other, "*", self)

    def __rtruediv__(self, other: Any) -> "Distribution":
        return arithmetic().combine(other, "/", self)

    def __neg__(self) -> "Distribution":
        return self * -1

    __lt__ = __le__ = __gt__ = __ge__ = refuse_comparison
    __pow__ = __rpow__ = __floordiv__ = __mod__ = __abs__ = refuse_arithmetic

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        if ufunc in _SYMBOLS and method == "__call__":
            return arithmetic().combine(inputs[0], _SYMBOLS[ufunc], inputs[1])
        if ufunc in (np.equal, np.not_equal):
            return ufunc is np.not_equal
        if ufunc in (np.less, np.less_equal, np.greater, np.greater_equal):
            refuse_comparison()
        refuse_arithmetic()

    if not TYPE_CHECKING:  # A type checker would take this to allow any attribute.

        def __getattr__(self, name: str) -> Any:
            raise missing_attribute(self, name)


def arithmetic() -> Any:
    """The module for arithmetic and comparisons, which imports every kind of distribution."""
    return importlib.import_module("bayesgrid.distributions.combining.arithmetic")
