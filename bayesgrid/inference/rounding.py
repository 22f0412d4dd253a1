"""Refuse a posterior that rounding in the user's model has turned into a staircase."""

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.models import Data
from bayesgrid.numerics.edges import edges_with_mass, ends_in_rounding, jump_sizes
from bayesgrid.numerics.find_mass import Survey

USE_LOGS = (
    "Check the units and any outliers, or write the log likelihood yourself, with functions "
    "such as scipy.special.log_expit, and give it as bg.Likelihood(function, log=True)."
)
_MOST_ROUNDING = 1e-5  # In the log likelihood. Its average effect is far smaller.


def typical_values(x: Array, log_mass: Array) -> Array:
    """Return three of the sorted `x`: the median, and the ends of the middle 96%."""
    below = np.cumsum(np.exp(log_mass - log_mass.max()))
    return x[below.searchsorted(below[-1] * np.array([0.02, 0.5, 0.98]))]


def check_rounding(data: Data, typical: Array) -> float:
    """Return the model's rounding error at `typical` values of θ, if it is harmless."""
    if (error := data.rounding_error(typical)) > _MOST_ROUNDING:
        raise _blurred(typical[1], error)
    return error


def check_steps(data: Data, plan: Survey, typical: Array) -> None:
    """Refuse a likelihood that moves in small steps, if further out it is rounded to zero."""
    if plan.heights.min() > -np.inf:
        return
    # A narrow posterior may span one step alone. Then its tails hold others, and none is fine.
    jumps = jump_sizes(data.log_weight, *plan.runs()[0])
    if jumps.size < 2 or jumps.min() < 0.02:
        jumps = jump_sizes(data.log_weight, typical[0], typical[-1])
    small = jumps[(jumps > _MOST_ROUNDING) & (jumps < 0.7)]  # Rounding's largest step is log 2.
    if small.size < 2:
        return
    logs = data.log_weight(plan.x)
    for edge, inside, outside in edges_with_mass(data.log_weight, plan.x, logs, np.inf):
        if ends_in_rounding(data.log_weight, edge, inside - outside):
            raise _blurred(typical[1], small.max())


def _blurred(theta: float, error: float) -> ValueError:
    return ValueError(
        f"Around θ = {theta:.4g}, a probability in the model is too near 1, and rounding changes "
        f"the likelihood by about {error:.0e} of itself. {USE_LOGS}"
    )
