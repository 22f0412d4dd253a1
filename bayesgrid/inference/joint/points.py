"""Choose a joint grid's points, when the user gives no bounds or no number of them."""

import contextlib
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import UndefinedError
from bayesgrid.inference.joint.model import JointModel
from bayesgrid.inference.joint.zeros import check_zeros
from bayesgrid.numerics import plane_mesh
from bayesgrid.numerics.plane_mesh import Axis, Mesh
from bayesgrid.numerics.plane_peaks import find_peaks

MOST_EVEN = 801
CENTRE = (
    "If the model has an intercept and a slope, centre the predictor, as in a + b * (x - x.mean())."
)


class RidgeError(ValueError):
    """The posterior is a ridge too thin for a default grid."""


class Layout(NamedTuple):
    """A joint grid's axes, and what was learnt in choosing them."""

    axes: tuple[Axis, ...]
    # Log prior × likelihood on the axes, if it has been worked out already.
    logs: Array | None = None
    # A parameter's moments exist up to this power.
    tail_powers: tuple[float, ...] = (math.inf, math.inf)
    # The user's bounds= and points=; empty for a default grid.
    request: Mapping[str, Any] = {}


def default_layout(
    model: JointModel, truth: Mesh, powers: tuple[float, ...] = (math.inf, math.inf)
) -> Layout:
    """Round, evenly spaced values if they are accurate. If not, steps that vary with the need."""
    # Finer steps come first, where points cost little.
    for steps_per_std in (13,) if not model.data.has_one_peak else (25, 13):
        first, second = (_round_axis(truth, k, steps_per_std) for k in (0, 1))
        if first and second and min(powers) > 2.05:
            even = Mesh.of(model.log_product, (first, second))
            if _agrees(even, truth):
                return Layout(even.axes, even.logs)
            break
    with contextlib.suppress(plane_mesh.UnresolvedError):  # It has all the lines that it may.
        truth = plane_mesh.refine(model.log_product, truth, fine=True)
    kept = [slice(None) if truth.axes[k].listed else truth.held(k, 1e-14, 1e-14) for k in (0, 1)]
    axes = tuple(
        axis if axis.listed else Axis.uneven(axis.values[part])
        for axis, part in zip(truth.axes, kept, strict=True)
    )
    return Layout(axes, truth.logs[*kept], powers)


def true_posterior(model: JointModel) -> tuple[Mesh, tuple[float, ...]]:
    """Find the posterior and integrate it, or say why that cannot be done."""
    variables = model.variables()
    peaks = find_peaks(model.log_product, variables)
    if peaks is None:
        raise model.no_mass()
    try:
        truth, powers = plane_mesh.integrate(model.log_product, variables, peaks)
    except plane_mesh.InfiniteMassError as error:
        raise UndefinedError(
            "The posterior cannot be normalised: its total is infinite as "
            f"{model.names[error.axis]} goes to {error.end:g}. These data cannot make up for "
            "such a prior. Use proper priors, or more data."
        ) from None
    except plane_mesh.TooNarrowError:
        raise UndefinedError(
            "The posterior cannot be normalised: it piles up on a stretch too narrow for "
            "floating-point numbers. Are all the observations equal?"
        ) from None
    except plane_mesh.UnresolvedError:
        endless = (
            " If the data speak only of a combination of the two, the ridge has no end, and the "
            "posterior cannot be normalised without proper priors."
        )
        raise RidgeError(
            "The posterior is a ridge too thin for a grid: once {} is known, {} is all but "
            "fixed. ".format(*model.names)
            + CENTRE
            + endless * (not all(prior.is_proper for prior in model.priors))
        ) from None
    check_zeros(model, truth)
    return truth, powers


def stretch(truth: Mesh, k: int, steps_per_std: int = 13) -> tuple[float, float, float]:
    """Round ends that hold nearly all of one parameter's mass and variance, and a round step."""
    values, mass = truth.axes[k].values, truth.margins[k]
    first, last = values[truth.held(k, mass=1e-5, variance=5e-4)][[0, -1]]
    # The step is small enough for quantiles, and for the detail that the mesh had to follow.
    lower, upper = np.interp([0.25, 0.75], np.cumsum(mass) - mass / 2, values)
    step = min(min(truth.moments(k)[1], upper - lower) / steps_per_std, mass @ truth.axes[k].widths)
    digits = -math.floor(math.log10(step))
    step = max(n for n in (1, 2, 2.5, 5) if n <= step * 10.0**digits * 1.001) * 10.0**-digits
    low = round(math.floor(first / (10 * step)) * 10 * step, digits)
    high = round(math.ceil(last / (10 * step)) * 10 * step, digits)
    return max(low, float(values[0])), min(high, float(values[-1])), step


def _round_axis(truth: Mesh, k: int, steps_per_std: int) -> Axis | None:
    if truth.axes[k].listed:
        return truth.axes[k]
    low, high, step = stretch(truth, k, steps_per_std)
    count = math.ceil((high - low) / step - 0.01) + 1
    fits = count <= MOST_EVEN and step > 8 * math.ulp(max(-low, high))
    return Axis.even(low, high, count) if fits else None


def _agrees(even: Mesh, truth: Mesh) -> bool:
    """Whether an even grid has the true means and standard deviations, and no blur."""
    for k in (0, 1):
        true = truth.moments(k)
        if not np.abs(np.subtract(even.moments(k), true)).max() <= 0.005 * true[1]:
            return False
        if not even.axes[k].listed and even.margins[k].max() > 0.1:
            return False
    return True


def slice_layout(model: JointModel, whole: Layout, held: int) -> Layout:
    """One row or column through a grid, for a model in which the parameter `held` is known.

    A grid that the user chose keeps its points. A default one gets points that suit the slice.
    """
    free, known = whole.axes[1 - held], Axis.of_list(np.array(model.priors[held].support[:1]))
    mesh = Mesh.of(model.log_product, (free, known) if held else (known, free))
    if whole.request or free.listed:
        return Layout(mesh.axes, mesh.logs)
    mass, scores = mesh.margins[1 - held], mesh.scores(1 - held)
    if not (free.step and mass.max() < 0.5 and (mass * (1 + scores**2))[[0, -1]].max() < 1e-5):
        return default_layout(model, *true_posterior(model))
    if mass.max() < 0.03:
        return Layout(mesh.axes, mesh.logs)
    uneven = Axis.uneven(free.values)
    mesh = Mesh((uneven, known) if held else (known, uneven), mesh.logs)
    return default_layout(model, plane_mesh.refine(model.log_product, mesh))
