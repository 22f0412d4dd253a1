"""What `grid` does with two parameters."""

import math
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.functions import REJECTIONS
from bayesgrid.distributions import UndefinedError
from bayesgrid.inference.grid_warnings import GridWarning
from bayesgrid.inference.joint.axes import round_range
from bayesgrid.inference.joint.base import Joint
from bayesgrid.inference.joint.default_grid import DefaultGrid
from bayesgrid.inference.joint.exact import ExactJoint
from bayesgrid.inference.joint.grid_warnings import complaint
from bayesgrid.inference.joint.model import JointModel
from bayesgrid.inference.joint.table import JointGrid, three_steps
from bayesgrid.numerics.plane_mesh import Axis

USUAL_POINTS, MOST_PAIRS = 201, 10_000_001


@np.errstate(all="ignore")
def joint_grid(prior: Mapping[str, Any] | Joint, data: Any, points: Any, bounds: Any) -> Joint:
    """Lay a grid for two parameters, and warn if one that the user chose is poor."""
    # Prior × likelihood is worked out afresh from all the data, so a default grid can move.
    model = prior._updated(data) if isinstance(prior, Joint) else JointModel.of(prior, data)
    earlier = getattr(prior, "_request", {})
    counts = {**earlier.get("points", {}), **_read_points(model, points)}
    ends = {**earlier.get("bounds", {}), **_read_bounds(model, bounds)}
    return laid(model, counts, ends)


def laid(model: JointModel, counts: dict[str, int], ends: dict[str, Any]) -> JointGrid:
    """Return the grid that has these numbers of points and these ends, by name."""
    lists = {
        name: Axis.of_list(variable.points)
        for name, variable in zip(model.names, model.variables, strict=True)
        if variable.listed
    }
    for name in lists.keys() & (counts.keys() | ends.keys()):
        raise ValueError(
            f"The prior for {name} has mass only on its own points. Leave {name} out of points= "
            "and bounds=."
        )
    sizes = [
        lists[n].values.size if n in lists else counts.get(n, USUAL_POINTS) for n in model.names
    ]
    if math.prod(sizes) > MOST_PAIRS:
        raise ValueError(
            "{:,} by {:,} points make {:,} pairs, but the limit is {:,}. For two parameters, "
            "points= counts the values of each.".format(*sizes, math.prod(sizes), MOST_PAIRS)
        )
    if len(lists) == 2:
        return JointGrid(model, three_steps(model, tuple(lists.values())))
    if not (counts or ends):
        return DefaultGrid(ExactJoint(model))

    truth = None if len(lists) + len(ends) == 2 else ExactJoint(model)
    axes = []
    for name, size in zip(model.names, sizes, strict=True):
        if name in lists:
            axes.append(lists[name])
        else:
            low, high = ends.get(name) or round_range(truth and truth.marginal(name))[:2]
            axes.append(Axis.even(low, high, size))
    mesh = three_steps(model, tuple(axes))
    try:
        message = complaint(mesh, truth or ExactJoint(model))
    except REJECTIONS as error:  # Trouble away from the grid's points does not spoil them.
        if type(error) is UndefinedError:  # There is no posterior to approximate.
            raise
        message = f"This grid could not be checked against the true posterior. {error}"
    if message:
        warnings.warn(message, GridWarning, stacklevel=6)
    return JointGrid(model, mesh, {"points": counts, "bounds": ends})


def _read_points(model: JointModel, points: Any) -> dict[str, int]:
    """One number serves for each parameter that has a density."""
    if points is not None and not isinstance(points, Mapping):
        if np.ndim(points):
            raise TypeError(
                'points must be one number, or one for each name: {{"{}": 101, "{}": 51}}.'.format(
                    *model.names
                )
            )
        names = [name for k, name in enumerate(model.names) if not model.is_discrete(k)]
        points = dict.fromkeys(names or model.names, points)
    return {
        model.names[model.position(name)]: checks.whole(count, "points", least=2, most=MOST_PAIRS)
        for name, count in (points or {}).items()
    }


def _read_bounds(model: JointModel, bounds: Any) -> dict[str, tuple[float, float]]:
    if bounds is not None and not isinstance(bounds, Mapping):
        raise TypeError(
            'Give bounds by name: {{"{}": (low, high), "{}": (low, high)}}.'.format(*model.names)
        )
    return {
        model.names[model.position(name)]: checks.ordered(*checks.pair(pair, f"bounds for {name}"))
        for name, pair in (bounds or {}).items()
    }
