"""A copy of a function that a user wrote, and its values on arrays."""

import contextlib
import inspect
import io
import pickle
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from bayesgrid.common.progress import advance, shows_progress
from bayesgrid.common.types import Array

Errors = tuple[type[Exception], ...]


class WholeNumbersError(ValueError):
    """A function that takes whole numbers was given a fraction."""


# Python raises these where NumPy gives an infinity or NaN. They are no mistake of the user's.
NO_NUMBER: Errors = (OverflowError, WholeNumbersError)
# The errors to expect at a value far outside those that the function was written for.
REJECTIONS: Errors = (ArithmeticError, LookupError, ValueError)


def _dumps(original: Any) -> bytes:
    import cloudpickle

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, obj: Any) -> Any:
            # SciPy's Normal(mu=1, sigma=2) comes back as a standard normal before version 2.
            if type(obj).__name__ == "Normal" and type(obj).__module__.startswith("scipy."):
                return partial(obj.__class__, mu=obj.mu, sigma=obj.sigma), ()
            return super().reducer_override(obj)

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
                raise WholeNumbersError(
                    f"{error}. For whole numbers, use a Discrete prior."
                ) from None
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

    def at_one(self, *values: Any) -> float:
        """Return the function's number at one value of each argument."""
        result = self(*values)
        if result is None:
            raise TypeError(f"The function returns nothing at {values[0]}. Is a `return` missing?")
        if np.size(result) != 1:
            raise TypeError(
                f"The function must give one number for each value, but gave {np.size(result):,}. "
                "If there is one for each observation, multiply them, or add up their logs."
            )
        return np.asarray(result, dtype=float).item()

    def at_each(self, *arrays: Array, tolerated: Errors = REJECTIONS) -> Array:
        """Return `at_one` at each position of flat arrays, or NaN where its error is `tolerated`.

        One call on the whole arrays stands in for that loop if it passes the spot checks.
        """
        results = self._at_once(arrays)
        if results is not None:
            spots = spots_to_check(results)
            alone = one_by_one(self.at_one, [array[spots] for array in arrays], tolerated)
            agree = np.isclose(alone, results[spots], rtol=1e-6, atol=1e-300, equal_nan=True)
            if agree.all() and np.isfinite(alone[0]):
                return results
            # Arrays that happen to be as long as the function's own data broadcast with them.
            if self._at_once([np.append(array, array[0]) for array in arrays]) is not None:
                if agree.all():
                    return results
                if np.isfinite(results[spot := spots[agree.argmin()]]):
                    raise _whole_array(arrays[0][spot], alone[agree.argmin()], results[spot])
        return one_by_one(self.at_one, arrays, tolerated)

    def _at_once(self, arrays: Sequence[Array]) -> Array | None:
        """The result of one call on whole arrays, if that gives a number for each position."""
        if arrays[0].size > 1:
            # A function with an `if`, or one that uses the math module, refuses an array.
            with contextlib.suppress(Exception):
                results = np.asarray(self(*(array.copy() for array in arrays)), dtype=float)
                if results.shape == arrays[0].shape:
                    advance(results.size)
                    return results
        return None


@shows_progress
def one_by_one(function: Callable[..., float], arrays: Sequence[Array], tolerated: Errors) -> Array:
    """Call `function` at each position of flat arrays. A `tolerated` error gives NaN."""
    results = np.full(len(arrays[0]), np.nan)
    for position, values in enumerate(zip(*arrays, strict=True)):
        try:
            results[position] = function(*values)
        except tolerated:
            pass
        except Exception as error:
            error.add_note(f"The function was called with {', '.join(f'{x:g}' for x in values)}.")
            raise
        advance(1)
    return results


def spots_to_check(results: Array) -> list[int]:
    """Return the positions of the highest result, another finite one, and one that is not."""
    is_finite = np.isfinite(results)
    finite, others = np.flatnonzero(is_finite), np.flatnonzero(~is_finite)
    spots = [finite[results[finite].argmax()], finite[finite.size // 3]] if finite.size else []
    if len(set(spots)) == 1:
        spots[1] = finite[-1]
    return list(dict.fromkeys([*spots, *others[others.size // 2 :][:1]]))


def _whole_array(x: float, alone: float, within: float) -> ValueError:
    return ValueError(
        f"At {x:g} the function gives {alone:g} for that value alone, but {within:g} within an "
        "array. It must not look at the whole array, as np.sum and np.max do, or draw random "
        "numbers. It need not be normalised."
    )


def no_answer(x: float, result: float) -> ValueError:
    """The error for a function that fails at a value that has probability."""
    return ValueError(
        f"The function gives {result} at {x:g}, which this distribution allows. It must give a "
        "finite number wherever there is probability."
    )
