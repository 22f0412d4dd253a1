"""The normal approximation at the mode, also called Laplace's or the quadratic approximation."""

import math
from typing import Any

import numpy as np

from bayesgrid.distributions import Continuous, Normal, UndefinedError, as_distribution
from bayesgrid.inference.discrete_posterior import exact_source


def normal_approximation(posterior: Any) -> Normal:
    """Return the Normal that has the same mode, and the same curvature of the log density there.

    Parameters
    ----------
    posterior : distribution
        One with a density, or a grid or draws that came from one.

    Raises
    ------
    UndefinedError
        If the peak is at an edge, has a kink or is flat, so that it has no curvature.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.normal_approximation(bg.posterior(bg.Beta(1, 1), bg.BinomialData(6, 9)))
    Normal(mean=0.666667, std=0.157135)
    """
    density = exact_source(as_distribution(posterior))
    if not isinstance(density, Continuous):
        raise UndefinedError(
            f"{density} has no density, and so no curvature. For a Normal with the same mean "
            "and spread, write bg.Normal(d.mean(), d.std())."
        )
    mode = density.mode()
    if mode in density.support:
        raise UndefinedError(
            f"The mode, {mode:g}, is at the edge of the range, where a Normal cannot fit. Use "
            "the posterior itself."
        )
    # Central differences at ever smaller steps, improved by Richardson extrapolation.
    steps = density.eti(0.5).width * 0.5 ** np.arange(40)
    with np.errstate(all="ignore"):
        drops = (
            2 * density.logpdf(mode) - density.logpdf(mode - steps) - density.logpdf(mode + steps)
        )
        plain = np.where(drops > 1e4 * density._noise, drops, np.nan) / steps**2
        curvatures = (4 * plain[1:] - plain[:-1]) / 3
        changes = np.nan_to_num(np.abs(curvatures[1:] / curvatures[:-1] - 1), nan=np.inf)
    best = changes.argmin()
    if not changes[best] < 1e-3:
        raise UndefinedError(
            f"At the mode, {mode:g}, the density has a kink, a jump or a flat top, so it has no "
            "curvature for a Normal to match. Use the posterior itself."
        )
    return Normal(mode, 1 / math.sqrt(curvatures[best + 1]))
