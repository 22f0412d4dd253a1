"""Round numbers for reading. Results themselves are never rounded."""

import math
from itertools import pairwise

SMALLEST_SHOWN = 1e-300


def format_together(*numbers: float, resolution: float | None = None) -> list[str]:
    """Write numbers to the same decimal place, with enough digits to tell them apart.

    Parameters
    ----------
    *numbers : float
        The numbers. Three digits of their spread are shown.
    resolution : float, optional
        Show the digits down to this size instead.

    Examples
    --------
    >>> format_together(0.6288166, 0.917794)
    ['0.629', '0.918']
    >>> format_together(0.299502, 0.301299)
    ['0.29950', '0.30130']
    """
    finite = sorted({float(x) for x in numbers if math.isfinite(x)}) or [0.0]
    largest = max(-finite[0], finite[-1])
    if resolution:
        decimals = -_exponent(max(resolution, 1e-15 * largest))
        largest = max(largest, min(1000 * resolution, 1))
    elif largest < 1e9 and all(x.is_integer() for x in finite):
        decimals = 0
    else:
        spread = finite[-1] - finite[0]
        scale = min(spread, largest) if spread > 1e-14 * largest else largest
        decimals = 2 - _exponent(scale * 0.9999)  # So that 0 to 1 gets three decimals.
        for left, right in pairwise(finite):
            if right - left > max(1e-9 * spread, 1e-14 * largest):
                decimals = max(decimals, -_exponent(right - left))
    return [_write(x, decimals, largest) for x in numbers]


def format_probability(p: float) -> str:
    """Write a probability so that it shows as 0 or 1 only when it is.

    Examples
    --------
    >>> [format_probability(p) for p in (0.557111, 0.0037689, 0.9962311, 7.8886e-31, 0.9999996)]
    ['0.557', '0.00377', '0.996', '7.89e-31', '0.9999996']
    """
    if p <= 0 or p >= 1:
        return f"{p:.0f}"
    if p < 0.5:
        return f"{p:#.3g}"
    return f"{p:.{max(3, -_exponent(1 - p))}f}"


def format_percent(mass: float) -> str:
    """Write a mass as a percentage.

    Examples
    --------
    >>> format_percent(0.89), format_percent(0.055)
    ('89%', '5.5%')
    """
    return f"{100 * mass:.10g}%" if mass > 0.999 else f"{100 * mass:.4g}%"


def format_argument(x: float) -> str:
    """Write a parameter as it would be typed: whole numbers in full, others to six digits."""
    if abs(x) < 1e15 and float(x).is_integer():
        return f"{x:z.0f}"
    return f"{x:.{max(6, _exponent(abs(x)) + 4) if math.isfinite(x) else 6}g}"


def _exponent(x: float) -> int:
    # The nudge keeps 0.1 and 0.09999999999999998 in the same decade.
    return math.floor(math.log10(x) + 1e-9)


def _write(x: float, decimals: int, largest: float) -> str:
    if math.isinf(x):
        return "∞" if x > 0 else "-∞"
    if largest >= 1e9 or 0 < largest < 1e-4:
        x = round(float(x), decimals)
        return f"{x:.{max(0, decimals + _exponent(abs(x)))}e}" if x else "0"
    return f"{x:z.{max(0, decimals)}f}"
