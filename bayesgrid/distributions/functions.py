"""Apply the function that a user gives to `transform` or `expect`."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from bayesgrid.text.checks import Array
from bayesgrid.text.functions import SavedFunction


class UserFunction:
    """A copy of a function of one value, which takes arrays even if the original does not."""

    @np.errstate(all="ignore")
    def __init__(self, function: Callable[[Any], Any], examples: Array) -> None:
        self.name = getattr(function, "__name__", "<lambda>").replace("<lambda>", "function")
        self._function = SavedFunction(function)
        singly = self._one_by_one(examples)
        try:
            together = self._at_once(examples)
        except (TypeError, ValueError, AttributeError):  # It has an `if`, or uses the math module.
            together = None
        self._takes_arrays = together is not None
        if together is not None and not np.allclose(together, singly, 1e-6, 0, equal_nan=True):
            raise ValueError(
                "The function gives different answers for a value alone and in an array. It must "
                "depend on one value only: work out any sum, mean or maximum beforehand."
            )

    def _at_once(self, x: Array) -> Array:
        return np.array(np.broadcast_to(self._function(x.copy()), x.shape), dtype=float)

    def _at_one(self, x: np.float64) -> float:
        try:
            result = self._function(x)
        except OverflowError:  # The math module raises errors where NumPy gives inf and NaN.
            return math.inf
        except (ZeroDivisionError, ValueError):
            return math.nan
        if result is None or isinstance(result, str) or np.ndim(result):
            raise TypeError(f"The function must return one number, but at {x:g} gives {result!r}.")
        return float(result)

    def _one_by_one(self, x: Array) -> Array:
        return np.fromiter(map(self._at_one, x), float, x.size)

    @np.errstate(all="ignore")
    def __call__(self, x: Array) -> Array:
        return self._at_once(x) if self._takes_arrays else self._one_by_one(x)


def no_answer(x: float, result: float) -> ValueError:
    """The error for a function that fails at a value that has probability."""
    return ValueError(
        f"The function gives {result} at {x:g}, which this distribution allows. It must give a "
        "finite number wherever there is probability."
    )
