"""Probabilities for an explorer's sentence and labels, never rounded to certainty."""

from bayesgrid.text.formatting import format_percent, format_probability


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
