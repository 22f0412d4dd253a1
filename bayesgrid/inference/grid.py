"""Grid approximation, in the lecture's three steps."""

import warnings
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.progress import shows_progress
from bayesgrid.distributions import Continuous, Discrete
from bayesgrid.distributions.discrete import normalised
from bayesgrid.inference import grid_choice, grid_points
from bayesgrid.inference.discrete_posterior import Grid, update_masses
from bayesgrid.inference.grid_warnings import GridWarning, complaint
from bayesgrid.inference.history import History, checked
from bayesgrid.inference.joint import Joint, joint_grid
from bayesgrid.models import Data
from bayesgrid.numerics.spacing import evenly_spaced

MOST_POINTS = 10_000_001


@np.errstate(all="ignore")
def three_steps(
    prior: Continuous, data: Data, bounds: tuple[float, float], points: int, averaged: bool = False
) -> Grid:
    """Return the grid posterior. It works in logs, so that tiny products do not round to 0."""
    # 1. Choose evenly spaced values of θ.
    theta = evenly_spaced(*bounds, points)
    # 2. Multiply the prior by the likelihood at each.
    log_prior = grid_points.log_prior(prior, theta, averaged)
    log_likelihood = data.log_weight(theta)
    log_product = np.fmax(log_prior + log_likelihood, -np.inf)
    grid_points.check(prior, data, theta, log_prior, log_product)
    # 3. Divide by the sum, so that the masses add up to 1.
    mass, log_mass = normalised(log_product)

    result = Grid(theta, mass, log_mass, log_prior, log_likelihood + data.log_offset)
    result.parameter_range = data.range_under(prior)
    result._widths = np.full(points, result.step)
    return History.of(prior, data).record(result)


@shows_progress
def grid(prior: Any, data: Data, points: Any = None, bounds: Any = None) -> Any:
    """Approximate the posterior on evenly spaced points, just as one would by hand.

    Parameters
    ----------
    prior : distribution or dict
        Any prior. A discrete one, or an earlier grid, brings its own points. For two parameters,
        a dict with a prior for each name, or an earlier `Joint`.
    data : Data
        The observations with their model, such as a `BinomialData` or a `ModelData`.
    points : int, optional
        How many, up to 10,000,001. The default is 1,001, or 2,001, 5,001 and so on if that
        would blur a spike or a heavy-tailed posterior.
    bounds : (float, float), optional
        The first and last points. The default is the parameter's whole range if it is finite
        and 1,001 points resolve the posterior there, or else the stretch that holds it.

    Returns
    -------
    Grid or Joint
        A `Joint` is for two parameters. Its `bounds` are a dict with a pair for each name, and
        its `points`, which may be a dict too, count the values of each.

    Warns
    -----
    GridWarning
        If the grid cuts off or blurs the posterior. The grid is still the one asked for.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> grid = bg.grid(bg.Triangle(0, 1, mode=2/3), bg.BinomialData(14, 17))
    >>> grid
    Grid(1,001 points from 0 to 1)
    >>> round(grid.prob(above=0.75), 4), round(grid.prob(at_least=0.75), 4)
    (0.555, 0.5592)
    """
    if isinstance(prior, Mapping | Joint):
        return joint_grid(prior, data, points, bounds)
    prior = checked(prior, data)
    if points is not None:
        points = checks.whole(points, "points", least=2, most=MOST_POINTS)
    if bounds is not None:
        bounds = checks.ordered(*checks.pair(bounds, "bounds"))
    lay = partial(three_steps, prior, data)
    is_default = not (points or bounds or isinstance(prior, Discrete))
    if is_default and (usual := grid_choice.usual(lay, prior, data)):
        return usual
    if isinstance(prior, Discrete):
        result = update_masses(prior, data, Grid)
        if points not in (None, result.values.size) or bounds not in (None, result.support):
            raise ValueError(
                f"The prior, {prior}, has mass only on its own points. Leave out points= and "
                "bounds=."
            )
    elif bounds:
        result = lay(bounds, points or grid_choice.USUAL_POINTS)
    else:
        result = grid_choice.chosen(lay, prior, data, points)
    if message := complaint(result, is_default):
        warnings.warn(message, GridWarning, stacklevel=3)
    return result
