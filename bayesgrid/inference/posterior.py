"""The true posterior."""

from collections.abc import Mapping
from typing import Any

from bayesgrid.common.progress import shows_progress
from bayesgrid.distributions import Discrete
from bayesgrid.inference.discrete_posterior import DiscretePosterior, Grid, update_masses
from bayesgrid.inference.exact import update
from bayesgrid.inference.grid import grid
from bayesgrid.inference.history import History, checked
from bayesgrid.inference.joint import Joint, joint_posterior
from bayesgrid.models import Data


@shows_progress
def posterior(prior: Any, data: Data) -> Any:
    """Return the true posterior, with nothing to tune.

    It is the conjugate family where there is one, discrete for a discrete prior, and otherwise
    integrated numerically. A prior wider than the parameter's range is cut to that range.

    The result keeps its `prior` and `data`. After several updates they are the first prior and
    all the data, so updating in steps gives the same as updating at once.

    Parameters
    ----------
    prior : distribution or dict
        Any bayesgrid prior, a SciPy distribution, or an earlier posterior or grid. For two
        parameters, a dict with a prior for each name, or an earlier `Joint`. One of the two
        may be a function that takes the other parameter and returns a distribution.
    data : Data
        The observations with their model, such as a `BinomialData` or a `ModelData`.

    Returns
    -------
    Distribution or Joint
        A `Joint` is for two parameters.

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
    >>> post = bg.posterior(bg.Triangle(0, 1, mode=2/3), data)
    >>> post.hpdi(0.97)
    97% HPDI: [0.567, 0.932]
    >>> bg.posterior(post, bg.BinomialData(1, 3)).data
    BinomialData(successes=15, trials=20)
    """
    if isinstance(prior, Mapping | Joint):
        return joint_posterior(prior, data)
    prior = checked(prior, data)
    if isinstance(prior, Grid):
        return grid(prior, data)
    if isinstance(prior, Discrete):
        return update_masses(prior, data, DiscretePosterior)
    history = History.of(prior, data)
    return history.record(update(history.prior, history.data))
