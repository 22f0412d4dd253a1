"""Choose the limits of an axis."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from bayesgrid.distributions import Distribution, Draws

Range = tuple[float, float]

_DOUBLINGS = 5


def bulk(d: Distribution) -> Range:
    """Return the stretch that holds nearly all of `d`, without the far end of a heavy tail."""
    ends = d.quantile([0.0005, 0.025, 0.975, 0.9995])
    if isinstance(d, Draws):
        ends = np.clip(ends, *d._finite[[0, -1]]) if d._finite.size else np.zeros(4)
    first, low, high, last = ends
    reach = 0.4 * (high - low) or math.inf
    return float(max(first, low - reach)), float(min(last, high + reach))


def view(*distributions: Distribution, include: Iterable[float] = ()) -> Range:
    """Return x limits that show the distributions and the finite points in `include`.

    They are the parameter's whole range where the distributions fill a fair part of it, so
    that pictures of one problem share an axis.
    """
    ends = [end for d in distributions for end in bulk(d)]
    ends += [x for x in include if math.isfinite(x)]
    low, high = min(ends), max(ends)
    if _is_point(low, high):
        half = 1.0 if float(low).is_integer() else abs(low) / 2
        return (max(low - half, 0.0) if low >= 0 else low - half), high + half
    limits = [end for d in distributions for end in _limits(d)]
    least, most = min(low, *limits), max(high, *limits)
    span = high - low
    if least >= 0 and most <= 1 and span >= 0.25:
        return 0.0, 1.0
    if span >= 0.25 * (most - least):
        return least, most
    start = least if low - least < 0.25 * span else low - 0.04 * span
    stop = most if most - high < 0.25 * span else high + 0.04 * span
    return float(start), float(stop)


def close_view(d: Distribution, include: Iterable[float] = ()) -> Range:
    """Return x limits that are zoomed in on `d`, to show small differences."""
    ends = [*bulk(d), *(x for x in include if math.isfinite(x))]
    low, high = view(d, include=ends)
    margin = math.inf if _is_point(min(ends), max(ends)) else (max(ends) - min(ends)) / 20
    return max(low, min(ends) - margin), min(high, max(ends) + margin)


def stepped(limits: Range, *needed: float) -> Range:
    """Return `limits`, doubled in length towards each side until they hold the `needed` values.

    An explorer's axis then holds still through most moves of a control. It doubles at most five
    times, and not at all for an infinite value.

    Examples
    --------
    >>> stepped((0, 10), 9), stepped((0, 10), 11), stepped((0, 10), -1, 25)
    ((0, 10), (0, 20), (-10, 40))
    """
    low, high = limits
    finite = [low, high, *filter(math.isfinite, needed)]

    def extra(beyond: float) -> float:
        doublings = math.ceil(math.log2(1 + beyond / (high - low)) - 1e-9)
        return (high - low) * (2 ** min(doublings, _DOUBLINGS) - 1)

    return low - extra(low - min(finite)), high + extra(max(finite) - high)


def tolerance(xlim: Range) -> float:
    """Return a distance too small to see, yet larger than the rounding error of a grid."""
    return (xlim[1] - xlim[0]) * 1e-9


def _is_point(low: float, high: float) -> bool:
    return math.isclose(low, high, rel_tol=1e-14)


def _limits(d: Distribution) -> Range:
    """Return the least and greatest values that the parameter could have."""
    low, high = map(float, d.support)
    if not isinstance(d, Draws) or (low >= 0 and high <= 1 and high - low >= 0.25):
        return low, high
    # The smallest and largest draws are not bounds. Draws that are all positive are bounded by 0.
    return max(0.0 if low >= 0 else -math.inf, d.parameter_range[0]), d.parameter_range[1]


def checked_range(xlim: Any) -> Range | None:
    """Return a user's `xlim` as two floats, if one was given."""
    if xlim is None:
        return None
    try:
        low, high = np.asarray(xlim, float)
        if -math.inf < low < high < math.inf:
            return float(low), float(high)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"xlim must be two finite numbers, the smaller first, not {xlim!r}.")
