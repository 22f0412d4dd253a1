"""Refuse a posterior that rounding in a user's model has turned into steps."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.models.base import Data
from bayesgrid.models.custom.steps import edges_with_mass, ends_in_rounding, jump_sizes
from bayesgrid.numerics.find_mass import Survey

if TYPE_CHECKING:
    from bayesgrid.models.custom.user_model import UserModel

USE_LOGS = (
    "Check the units and any outliers, or write the log likelihood yourself, with functions "
    "such as scipy.special.log_expit, and give it as bg.Likelihood(function, log=True)."
)
_MOST_ROUNDING = 1e-5  # In the log likelihood. Its average effect is far smaller.
LATEST = 8  # The earlier models of a long series were checked at their own updates.


def check_around_peak(data: Data, models: Sequence["UserModel"], plan: Survey) -> float:
    """Return the rounding error of the log likelihood where `plan` has mass, if it is harmless."""
    typical = _typical_values(*plan.rough_masses())
    if noise := _checked_error(models, typical):  # It may be greater in the tails.
        noise = max(noise, min(_error(models, np.array(plan.runs()[0])), 1e-6))
    if models[-1].log and plan.heights.min() == -np.inf:
        _check_steps(data, plan, typical)
    return noise


def check_at_values(models: Sequence["UserModel"], x: Array, logs: Array) -> None:
    """Refuse rounding error where a discrete posterior, with these `logs` at `x`, has mass."""
    _checked_error(models, _typical_values(x, logs))


def _typical_values(x: Array, log_mass: Array) -> Array:
    """Three of the sorted `x`: the median, and the ends of the middle 96%."""
    below = np.cumsum(np.exp(log_mass - log_mass.max()))
    return x[below.searchsorted(below[-1] * np.array([0.02, 0.5, 0.98]))]


def _error(models: Sequence["UserModel"], theta: Array) -> float:
    return sum(model.rounding_error(theta) for model in models[-LATEST:])


def _checked_error(models: Sequence["UserModel"], typical: Array) -> float:
    if (error := _error(models, typical)) > _MOST_ROUNDING:
        raise _blurred(typical[1], error)
    return error


def _check_steps(data: Data, plan: Survey, typical: Array) -> None:
    """Refuse a likelihood that moves in small steps, if further out it is rounded to zero."""
    # Search the tails too, since a narrow posterior may span only one step. If the steps there
    # are small, there are too many for that search to separate: search the middle.
    jumps = jump_sizes(data.log_weight, *plan.runs()[0])
    if jumps.size < 2 or jumps.min() < 0.02:
        jumps = jump_sizes(data.log_weight, typical[0], typical[-1])
    small = jumps[(jumps > _MOST_ROUNDING) & (jumps < 0.7)]  # Rounding's largest step is log 2.
    if small.size < 2:
        return
    logs = data.log_weight(plan.x)
    for edge, inside, outside in edges_with_mass(data.log_weight, plan.x, logs, -np.inf):
        if ends_in_rounding(data.log_weight, edge, inside - outside):
            raise _blurred(typical[1], small.max())


def _blurred(theta: float, error: float) -> ValueError:
    return ValueError(
        f"Around θ = {theta:.4g}, a probability in the model is too near 1, and rounding changes "
        f"the likelihood by about {error:.0e} of itself. {USE_LOGS}"
    )
