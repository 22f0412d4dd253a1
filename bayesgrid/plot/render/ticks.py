"""Where the ticks of an axis go and how they read, for both writers."""

import math
from functools import lru_cache

from matplotlib.ticker import MaxNLocator

from bayesgrid.plot.render.style import TICK_TEXT, text_width

Ticks = tuple[tuple[float, str], ...]

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@lru_cache(maxsize=512)
def ticks(low: float, high: float, pixels: float, across: bool, whole: bool = False) -> Ticks:
    """Return as many (position, text) pairs as fit in an axis that runs `across` or up."""
    low, high = sorted([low, high])
    slack = (high - low) * 1e-9
    most = min(max(int(pixels / (46 if across else 42)), 3), 10)
    for bins in range(most, 0, -1):
        locator = MaxNLocator(bins, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=2 - whole)
        every = locator.tick_values(low, high)
        places = [float(x) for x in every if low - slack <= x <= high + slack]
        step = float(every[1] - every[0])
        texts = [_tick_text(x, step, max(abs(low), abs(high))) for x in places]
        widest = max((text_width(text, TICK_TEXT) for text in texts), default=0)
        if not across or widest + 14 <= pixels * step / (high - low):
            break
    return tuple(zip(places, texts, strict=True))


def _tick_text(value: float, step: float, largest: float) -> str:
    if abs(value) < step * 1e-6:
        return "0"
    last_digit = math.floor(math.log10(step) + 1e-3)
    if 1e-3 <= largest < 1e6 or 1e3 * step < largest < 1e15:
        text = f"{value:,.{max(-last_digit, 0)}f}"
    else:
        power = math.floor(math.log10(abs(value)) + 1e-12)
        digits, exponent = f"{value:.{max(power - last_digit, 0)}e}".split("e")
        text = f"{digits}×10{str(int(exponent)).translate(_RAISED)}"
    return text.replace("-", "−")
