"""The normal approximation at the mode, also called Laplace's or the quadratic approximation."""

import math
from typing import Any

from bayesgrid.common.progress import shows_progress
from bayesgrid.distributions import Continuous, Normal, UndefinedError, as_distribution
from bayesgrid.inference.discrete_posterior import exact_source
from bayesgrid.inference.joint import Joint, joint_normal_approximation
from bayesgrid.numerics.derivatives import curvature


@shows_progress
def normal_approximation(posterior: Any) -> Any:
    """Return the Normal that has the same mode, and the same curvature of the log density there.

    Parameters
    ----------
    posterior : distribution or Joint
        One with a density, or a grid or draws that came from one.

    Returns
    -------
    Normal or Joint
        For two parameters, a `Joint` that is bivariate normal, as from `quap`.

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
    if isinstance(posterior, Joint):
        return joint_normal_approximation(posterior)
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
    bend = curvature(density.logpdf, mode, density.eti(0.5).width, density._noise)
    if math.isnan(bend):
        raise UndefinedError(
            f"At the mode, {mode:g}, the density has a kink, a jump or a flat top, so it has no "
            "curvature for a Normal to match. Use the posterior itself."
        )
    return Normal(mode, 1 / math.sqrt(bend))
