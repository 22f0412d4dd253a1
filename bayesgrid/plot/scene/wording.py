"""Numbers, intervals and probabilities as text for labels and sentences."""

import math

import numpy as np

from bayesgrid.common.formatting import format_percent, format_probability, format_together
from bayesgrid.distributions import Distribution, Draws, Interval

MOST_PIECES_NAMED = 3


def numbers(*values: float, scale: float = 0) -> list[str]:
    """Return the values with the same digits: three of `scale`, or else of their spread."""
    resolution = scale / 100 if 0 < scale < math.inf else None
    if all(float(value).is_integer() for value in values):
        resolution = None
    return [text.replace("-", "−") for text in format_together(*values, resolution=resolution)]


def in_words(interval: Interval, scale: float = 0) -> str:
    """Return "0.1 to 0.2 and 0.7 to 0.9", or a summary if there are many pieces."""
    if len(interval.pieces) > MOST_PIECES_NAMED:
        low, high = numbers(interval.low, interval.high)
        return f"{len(interval.pieces)} pieces from {low} to {high}"
    ends = numbers(*np.ravel(interval.pieces), scale=min(scale, 20 * interval.width))
    pairs = zip(ends[::2], ends[1::2], strict=True)
    return " and ".join(low if low == high else f"{low} to {high}" for low, high in pairs)


def probability_text(p: float, d: Distribution) -> str:
    """Return a probability as text. Draws that all fall on one side give only a bound."""
    if isinstance(d, Draws) and p in (0, 1):
        return f"> 1 − 1/{len(d):,}" if p else f"< 1/{len(d):,}"
    return format_probability(p)


def statement(event: str, p: float, d: Distribution) -> str:
    """Return "P(event) = 0.25", or "P = 0.25" for no event."""
    text = probability_text(p, d)
    return f"P({event})".removesuffix("()") + (" = " if text[0].isdigit() else " ") + text


def probability(p: float) -> str:
    """Write a probability, or a bound on one that is very near 0 or 1.

    Examples
    --------
    >>> [probability(p) for p in (0.557111, 0.0037689, 1e-30, 1.0)]
    ['0.557', '0.00377', 'under 0.0001', 'over 0.9999']
    """
    if p < 0.0001:
        return "under 0.0001"
    return "over 0.9999" if p > 0.9999 else format_probability(p)


def percent(p: float) -> str:
    """Write a probability as a percentage, or a bound on one that is very near 0 or 1.

    Examples
    --------
    >>> [percent(p) for p in (0.85714, 0.91, 0.0004, 0.9996)]
    ['85.7%', '91%', 'under 0.1%', 'over 99.9%']
    """
    if p < 0.001:
        return "under 0.1%"
    return "over 99.9%" if p > 0.999 else format_percent(round(p, 3))
