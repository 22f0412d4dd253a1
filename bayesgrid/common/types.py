"""The array type, and objects that cannot be changed."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Immutable:
    """An object whose attributes are set once, and whose arrays are read-only."""

    def __setattr__(self, name: str, value: object) -> None:
        if name in self.__dict__ or callable(getattr(type(self), name, None)):
            raise AttributeError(f"A {type(self).__name__} cannot be changed. Make a new one.")
        self.__dict__[name] = read_only(value) if isinstance(value, np.ndarray) else value

    def __setstate__(self, state: dict[str, object]) -> None:
        for name, value in state.items():  # Unpickled arrays need locking again.
            self.__dict__[name] = read_only(value) if isinstance(value, np.ndarray) else value


def read_only(values: Array) -> Array:
    """Lock an array that the caller owns."""
    values.setflags(write=False)
    return values
