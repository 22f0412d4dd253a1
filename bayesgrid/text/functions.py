"""Take in a function that a user wrote."""

import inspect
import math
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from bayesgrid.text.checks import Array

# The ways in which a function can turn down a value.
REJECTIONS = (ArithmeticError, LookupError, ValueError)


class SavedFunction:
    """A copy of a function and of everything it reads, so that no later cell can change it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        import cloudpickle

        if isinstance(function, SavedFunction):
            self.__dict__ = function.__dict__
            return
        try:
            self.__setstate__(cloudpickle.dumps(function))
        except (TypeError, pickle.PicklingError) as error:
            raise TypeError(
                f"The function uses something that cannot be copied: {error}. Read the numbers "
                "into an array first, and use that array in the function."
            ) from None

    def __getstate__(self) -> bytes:
        return self._pickled

    def __setstate__(self, pickled: bytes) -> None:
        self._pickled, self.__wrapped__ = pickled, pickle.loads(pickled)

    def __call__(self, *values: Any) -> Any:
        return self.__wrapped__(*values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SavedFunction) and self._pickled == other._pickled

    def __hash__(self) -> int:
        return hash(self._pickled)

    def argument_names(self) -> tuple[str, ...]:
        """Return the positional arguments that have no default; "theta" if none is named."""
        try:
            arguments = inspect.signature(self.__wrapped__).parameters.values()
        except ValueError:  # Some built-in functions have no signature.
            return ("theta",)
        positional = (each for each in arguments if each.kind < each.VAR_POSITIONAL)
        return tuple(each.name for each in positional if each.default is each.empty) or ("theta",)

    def overflows(self, value: float) -> bool:
        """Return whether the calculation overflows or underflows at `value`."""
        try:
            with np.errstate(all="ignore", over="raise", under="raise"):
                self(np.float64(value))
        except REJECTIONS as error:
            return isinstance(error, FloatingPointError | OverflowError)
        return False

    def at_one(self, *values: Any) -> float:
        """Return the function's number at one value of each argument; NaN if it rejects them."""
        try:
            result = self(*values)
        except REJECTIONS:
            return math.nan
        if result is None:
            raise TypeError(f"The function returns nothing at {values[0]}. Is a `return` missing?")
        if np.size(result) != 1:
            raise ValueError(
                f"The function must give one number for each value, but gave {np.size(result):,}. "
                "If there is one for each observation, multiply them, or add up their logs."
            )
        return np.asarray(result, dtype=float).item()

    def at_each(self, *arrays: Array) -> Array:
        """Return the function's number at each position of flat arrays, in one call if it can."""
        try:
            results = np.asarray(self(*(array.copy() for array in arrays)), dtype=float)
        except (TypeError, *REJECTIONS):  # It has an `if`, or uses the math module.
            results = np.empty(())
        if results.shape != arrays[0].shape or not results.size:
            return np.fromiter(map(self.at_one, *arrays), float, arrays[0].size)
        finite = np.flatnonzero(np.isfinite(results))
        for spot in (
            finite[[int(results[finite].argmax()), finite.size // 3]] if finite.size else ()
        ):
            alone = self.at_one(*(array[spot] for array in arrays))
            if not math.isclose(alone, results[spot], rel_tol=1e-6, abs_tol=1e-300):
                raise ValueError(
                    f"At {arrays[0][spot]:g} the function gives {alone:g} for that value alone, "
                    f"but {results[spot]:g} within an array. It must not look at the whole "
                    "array, as np.sum and np.max do, or draw random numbers. It need not be "
                    "normalised."
                )
        return results
