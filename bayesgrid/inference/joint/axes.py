"""Choose a table's values from the true marginals, and fill the table."""

import math
from typing import Any

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Discrete, UndefinedError
from bayesgrid.inference.joint.marginal import masses_on
from bayesgrid.inference.joint.model import JointModel
from bayesgrid.numerics.plane_mesh import Axis, Mesh, interpolated

MOST_EVEN = 801
_TAILS = np.array([1e-10, 1 - 1e-10, 1e-5, 1 - 1e-5])
# Probabilities whose normal scores are evenly spaced.
LEVELS = np.array([math.erfc(-z / math.sqrt(2)) / 2 for z in np.linspace(-4.8, 4.8, 161)])


def round_range(marginal: Any, most_step: float = math.inf) -> tuple[float, float, float]:
    """Return round ends that hold nearly all of a density, and a round step."""
    first, lower, upper, last = marginal.quantile([1e-5, 0.25, 0.75, 1 - 1e-5]).tolist()
    step = min((upper - lower) / 25, most_step)
    digits = -math.floor(math.log10(step))
    step = max(n for n in (1, 2, 2.5, 5) if n <= step * 10.0**digits * 1.001) * 10.0**-digits
    low = round(math.floor(first / (10 * step)) * 10 * step, digits)
    high = round(math.ceil(last / (10 * step)) * 10 * step, digits)
    return max(low, marginal.support[0]), min(high, marginal.support[1]), step


def even(marginal: Any, most_step: float = math.inf) -> Axis | None:
    """Return a discrete parameter's values, or round, even steps if they can follow the density."""
    if isinstance(marginal, Discrete):
        return Axis.of_list(marginal.values)
    far, near = (
        np.abs(marginal._rough_quantile(_TAILS) - marginal.median()).reshape(2, 2).max(axis=1)
    )
    if far > 8 * near:  # The tails are so heavy that a table would cut off much of a low moment.
        return None
    low, high, step = round_range(marginal, most_step)
    for stride in (1, 2):
        count = math.ceil((high - low) / (stride * step) - 0.01) + 1
        if count <= MOST_EVEN and step > 8 * math.ulp(max(-low, high)):
            axis = Axis.even(low, high, count)
            return axis if agrees(axis.values, marginal.pdf(axis.values), marginal) else None
    return None


def uneven(marginal: Any) -> Axis:
    """Return values that crowd where a density has its mass, and at the foot of each peak."""
    if isinstance(marginal, Discrete):
        return Axis.of_list(marginal.values)
    quantiles, marks = marginal.quantile(LEVELS), marginal.landmarks
    inside = (marks > quantiles[0]) & (marks < quantiles[-1])
    return Axis.uneven(np.union1d(quantiles, marks[inside]))


def for_picture(marginal: Any) -> Axis:
    """Return even steps if they serve, and otherwise uneven ones."""
    return even(marginal) or uneven(marginal)


def agrees(values: Array, weights: Array, truth: Any) -> bool:
    """Return whether weights on `values` have the true mean and std, and no blur."""
    mass = weights / weights.sum()
    try:
        scores = (values - truth.mean()) / (truth.std() or 1)
    except UndefinedError:
        return False
    if isinstance(truth, Discrete):
        return bool(np.abs(mass - truth.mass).max() < 0.002)
    return bool(max(abs(scores @ mass), abs(scores**2 @ mass - 1) / 2, mass.max() / 20) < 0.005)


def tabulate(model: JointModel, axes: tuple[Axis, ...]) -> Mesh:
    """Work out prior × likelihood on the axes. A user's function is interpolated, if smooth."""
    x, y = axes[0].values[:, None], axes[1].values[None, :]
    if not model.data.has_one_peak and not any(axis.listed for axis in axes):
        log_likelihood = interpolated(model.log_likelihood, x.ravel(), y.ravel())
        if log_likelihood is not None:
            logs = model.log_prior(x, y) + log_likelihood
            return Mesh(axes, np.where(logs < np.inf, logs, -np.inf))
    return Mesh(axes, model.log_product(x, y))


def slice_through(model: JointModel, k: int, value: float, free: Axis) -> Discrete:
    """Return the other parameter's masses on the axis `free`, when parameter `k` is known."""
    known = np.array([value])
    logs = model.log_product(free.values, known) if k else model.log_product(known, free.values)
    if logs.max() == -np.inf:
        raise ValueError(
            f"The posterior is zero at {model.names[k]} = {value:g}, whatever the other value."
        )
    return masses_on(model, 1 - k, free, logs)
