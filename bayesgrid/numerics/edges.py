"""Find the point at which a condition stops holding."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bayesgrid.common.types import Array


def last_accepted(accepts: Callable[[Array], NDArray[np.bool_]], good: float, bad: float) -> float:
    """Return the point from `good` to `bad` at which `accepts` turns false.

    It is found to 13 digits, and is a round number if one fits.
    """
    tolerance = 1e-13 * max(abs(good), abs(bad))
    while True:
        simplest = _shortest_decimal(good, bad)
        if abs(bad - good) <= 3 * tolerance:
            return simplest
        beside = np.clip(
            simplest + np.array([-tolerance, tolerance]), min(good, bad), max(good, bad)
        )
        x = np.union1d(np.linspace(good, bad, 9), beside)[:: 1 if good < bad else -1]
        first = int(np.append(accepts(x[1:-1]), False).argmin())
        good, bad = x[first : first + 2].tolist()


def _shortest_decimal(a: float, b: float) -> float:
    middle = (a + b) / 2
    rounded = (0.0, *(float(f"{middle:.{digits}g}") for digits in range(1, 18)))
    return next(x for x in rounded if min(a, b) <= x <= max(a, b))
