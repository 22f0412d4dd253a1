"""A prior of one's own, from any function."""

import math
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.errors import UndefinedError
from bayesgrid.common.formatting import format_argument
from bayesgrid.common.functions import NO_NUMBER, SavedFunction
from bayesgrid.common.types import Array, read_only
from bayesgrid.distributions.continuous import log_within
from bayesgrid.distributions.internal.integrated import Integrated
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.numerics.search import local_peaks


class Density(Integrated):
    """The distribution whose density is proportional to `function`.

    Parameters
    ----------
    function : callable
        Gives a height of 0 or more for one value or for an array. Its area need not be 1. If
        the area is infinite (an improper prior) it has no summaries of its own, but it can
        still give a proper posterior.
    low, high : float
        Where it is defined; either may be infinite.

    Notes
    -----
    A function can only be probed, so a spike narrower than a ten-thousandth of the range can
    go unseen. Give such a spike as a part of a `Mixture`.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> round(bg.Density(lambda theta: theta**2, 0, 1).mean(), 6)
    0.75
    """

    def __init__(self, function: Callable[[Any], Any], low: float, high: float) -> None:
        if not callable(function):
            raise TypeError("Density needs a function, as in Density(lambda x: x**2, 0, 1).")
        support = checks.ordered(low, high, infinite=True)
        probes = _probes(*support)
        with np.errstate(all="ignore"):
            saved = SavedFunction(function)
            heights = saved.at_each(probes)
            _check_defined(saved, probes, heights, math.isfinite(support[1] - support[0]))
            _check_heights(probes, heights)
            hints = np.concatenate([probes[::50], _features(probes, heights)])

        name = getattr(function, "__name__", "<lambda>").replace("<lambda>", "function")
        ends = "low={}, high={}".format(*map(format_argument, support))
        super().__init__(
            partial(_log_of, saved), support, hints, probes[:0], f"Density({name}, {ends})"
        )
        try:
            self.is_proper = math.isfinite(self.panels.log_total)
        except UndefinedError:
            self.is_proper = False
        except NoMassError:
            raise ValueError(
                f"The function is zero wherever it was tried, from {low:g} to {high:g}. If it "
                "has one narrow peak, move low and high closer to it."
            ) from None

    def log_weight(self, x: Array) -> Array:
        return log_within(self._log_kernel, x, self.support)

    @cached_property
    def landmarks(self) -> Array:
        # Keep the probes too: data can make a feature matter where the prior has little mass.
        points = np.union1d(self._hints, self._trace() if self.is_proper else [])
        return read_only(points[np.isfinite(points)])


def _probes(low: float, high: float) -> Array:
    """Points to try, mostly round numbers, since that is where people put a narrow feature."""
    if math.isfinite(high - low):
        steps = np.arange(1, 10_000)
        return np.unique((low * (10_000 - steps) + high * steps) / 10_000)
    sizes = (10.0 ** np.arange(-6, 6)[:, None] * np.arange(100, 1000)).ravel()
    origin = next((end for end in (low, high) if math.isfinite(end)), 0.0)
    points = np.unique(origin + np.concatenate([-sizes[::-1], [0], sizes]))
    return points[(points > low) & (points < high)]


def _log_of(function: SavedFunction, x: Array) -> Array:
    return np.fmax(np.log(function.at_each(x)), -np.inf)


def _check_heights(x: Array, heights: Array) -> None:
    top = heights[np.isfinite(heights)].max(initial=0)
    if (negative := heights < -1e-12 * top).any():
        first = negative.argmax()
        raise ValueError(
            f"A density cannot be negative, but the function gives {heights[first]:g} at "
            f"{x[first]:g}. If it is a log density, take np.exp of it."
        )
    if 0 < top < 1e-290:
        raise ValueError(
            f"The function is at most {top:.1e}, too small for floating-point numbers to keep "
            "its shape. Work out its log, subtract the largest value, and then take np.exp."
        )


def _check_defined(function: SavedFunction, x: Array, heights: Array, is_bounded: bool) -> None:
    """Refuse a function that fails on a stretch. At one point alone, as with 0/0, it may."""
    finite = np.isfinite(heights)
    failed = ~finite[1:] & ~finite[:-1]
    # This raises the function's own error. Only far out on an endless range may arithmetic fail.
    tolerated = NO_NUMBER if is_bounded else (ArithmeticError, ValueError)
    function.at_each(x[:-1][failed], tolerated=tolerated)
    # Overflow is harmless once the function has fallen to nearly 0.
    large = finite & (heights > 1e-12 * heights[finite].max(initial=0))
    fatal = failed & (np.r_[False, large[:-2]] | np.r_[large[2:], False] | ~finite.any())
    if fatal.any():
        first = fatal.argmax()
        function.at_each(x[[first]], tolerated=NO_NUMBER)
        raise ValueError(
            f"The function gives {heights[first]} at {x[first]:g}, so it cannot be normalised. "
            "It must give a finite number from low to high."
        )


def _features(x: Array, heights: Array) -> Array:
    """The probes at and beside each peak, trough and sudden bend."""
    logs = np.log(np.fmax(heights, 5e-324))
    slopes = np.diff(logs) / np.diff(x)
    bends = np.r_[0, np.abs(np.diff(slopes)) * (x[2:] - x[:-2]), 0]
    background = np.minimum(np.roll(bends, 10), np.roll(bends, -10))
    sudden = bends > 200 * background + 1e-6
    turns = np.concatenate([local_peaks(logs), local_peaks(-logs)])
    found = np.concatenate([np.flatnonzero(sudden), turns[bends[turns] > 1e-10]])
    return x[np.unique(np.clip(found[:, None] + [-1, 0, 1], 0, x.size - 1))]
