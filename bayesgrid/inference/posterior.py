"""The true posterior."""

from typing import Any

from bayesgrid.distributions import Discrete, Distribution
from bayesgrid.inference.exact import checked, update, update_masses
from bayesgrid.inference.grid import grid
from bayesgrid.inference.grid_distribution import Grid
from bayesgrid.models.base import Data


def posterior(prior: Any, data: Data) -> Distribution:
    """Return the true posterior, with nothing to tune.

    It is the conjugate family where there is one, discrete for a discrete prior, and otherwise
    integrated numerically. A prior wider than the parameter's range is cut to that range.

    Parameters
    ----------
    prior : distribution
        Any bayesgrid prior, a SciPy distribution, or an earlier posterior or grid.
    data : BinomialData, PoissonData, NormalData or ModelData
        The observations.

    Raises
    ------
    ValueError
        If the prior rules out the data, or the posterior cannot be normalised.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> data = bg.BinomialData(successes=14, trials=17)
    >>> bg.posterior(bg.Beta(1, 1), data)
    Beta(a=15, b=4)
    >>> bg.posterior(bg.Triangle(0, 1, mode=2/3), data).hpdi(0.97)
    97% HPDI: [0.567, 0.932]
    """
    prior = checked(prior, data)
    if isinstance(prior, Grid):
        return grid(prior, data)
    return update_masses(prior, data) if isinstance(prior, Discrete) else update(prior, data)
