"""Take in a function that a user wrote."""

import contextlib
import inspect
import io
import math
import pickle
from typing import Any

import numpy as np

from bayesgrid.common import quick_scipy
from bayesgrid.common.types import Array

# The ways in which a function can turn down a value.
REJECTIONS = (ArithmeticError, LookupError, ValueError)


def _dumps(original: Any) -> bytes:
    import cloudpickle

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, obj: Any) -> Any:
            # SciPy's Normal(mu=1, sigma=2) would otherwise come back as a standard normal.
            if type(obj).__name__ == "Normal" and type(obj).__module__.startswith("scipy."):
                return object.__new__, (type(obj),), obj.__dict__
            return quick_scipy.reduction(obj) or super().reducer_override(obj)

    Pickler(buffer := io.BytesIO()).dump(original)
    return buffer.getvalue()


class Saved:
    """A copy of an object and of everything it reads, so that no later cell can change it."""

    def __init__(self, original: Any) -> None:
        if isinstance(original, Saved):
            self.__dict__ = original.__dict__
            return
        try:
            self.__setstate__(_dumps(original))
        except (TypeError, pickle.PicklingError) as error:
            raise TypeError(
                f"The function uses something that cannot be copied: {error}. Read the numbers "
                "into an array first, and use that array in the function."
            ) from None

    def __getstate__(self) -> bytes:
        return self._pickled

    def __setstate__(self, pickled: bytes) -> None:
        self._pickled, self.__wrapped__ = pickled, pickle.loads(pickled)


class SavedFunction(Saved):
    """A saved function, which can be applied to arrays even if it takes one value at a time."""

    @property
    def name(self) -> str:
        """What to call it in a description."""
        return getattr(self.__wrapped__, "__name__", "<lambda>").replace("<lambda>", "function")

    def __call__(self, *values: Any) -> Any:
        try:
            return self.__wrapped__(*values)
        except (TypeError, IndexError) as error:
            # math.comb, range and a list's index refuse 3.0 where they would take 3.
            if "integer" not in str(error) or not all(isinstance(x, float) for x in values):
                raise
            whole = [x.is_integer() and abs(x) < 1e6 for x in values]
            if not any(whole):
                raise ValueError(f"{error}. For whole numbers, use a Discrete prior.") from None
        return self.__wrapped__(*(int(x) if w else x for x, w in zip(values, whole, strict=True)))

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
        results = np.empty(())
        if arrays[0].size > 1:
            # A function with an `if`, or one that uses the math module, refuses an array.
            with contextlib.suppress(TypeError, AttributeError, *REJECTIONS):
                results = np.asarray(self(*(array.copy() for array in arrays)), dtype=float)
        if results.shape != arrays[0].shape:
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


def no_answer(x: float, result: float) -> ValueError:
    """The error for a function that fails at a value that has probability."""
    return ValueError(
        f"The function gives {result} at {x:g}, which this distribution allows. It must give a "
        "finite number wherever there is probability."
    )
