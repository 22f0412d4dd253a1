"""What `grid` and `predictive` do with two parameters."""

import contextlib
import math
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.distributions import Discrete, Draws
from bayesgrid.distributions.base import Seed
from bayesgrid.inference.grid_warnings import GridWarning
from bayesgrid.inference.joint.draws import random_stream
from bayesgrid.inference.joint.grid_warnings import complaint, plainly_fits
from bayesgrid.inference.joint.model import JointModel, check_names
from bayesgrid.inference.joint.points import (
    Layout,
    RidgeError,
    default_layout,
    stretch,
    true_posterior,
)
from bayesgrid.inference.joint.posterior import Joint
from bayesgrid.inference.joint.zeros import check_zeros
from bayesgrid.numerics.plane_mesh import Axis

USUAL_POINTS, MOST_PAIRS = 201, 10_000_001


@np.errstate(all="ignore")
def joint_grid(prior: Mapping[str, Any] | Joint, data: Any, points: Any, bounds: Any) -> Joint:
    """Lay a grid for two parameters, and warn if one that the user chose is poor."""
    if isinstance(prior, Joint):
        # Prior × likelihood is worked out afresh from all the data, so a default grid can move.
        model, earlier = prior._model.adding(data), prior._layout.request
    else:
        model, earlier = JointModel.of(prior, data), {}
    counts = {**earlier.get("points", {}), **_read_points(model, points)}
    ends = {**earlier.get("bounds", {}), **_read_bounds(model, bounds)}
    lists = {
        name: Axis.of_list(own.values)
        for name, own in zip(model.names, model.priors, strict=True)
        if isinstance(own, Discrete)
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
        return Joint(model, Layout(tuple(lists.values())))
    if not (counts or ends):
        return Joint(model, default_layout(model, *true_posterior(model)))

    truth, axes = None, []
    for k, name in enumerate(model.names):
        if name in lists:
            axes.append(lists[name])
        elif name in ends:
            low, high = ends[name]
            axes.append(Axis.even(low, high, sizes[k]))
        else:
            truth = truth or true_posterior(model)[0]
            low, high, _ = stretch(truth, k)
            axes.append(Axis.even(low, high, sizes[k]))
    joint = Joint(model, Layout(tuple(axes), request={"points": counts, "bounds": ends}))
    check_zeros(model, joint._mesh)
    if truth or not plainly_fits(model, joint._mesh):
        with contextlib.suppress(RidgeError):
            truth = truth or true_posterior(model)[0]
        if message := complaint(model.names, joint._mesh, truth):
            warnings.warn(message, GridWarning, stacklevel=5)
    return joint


def _read_points(model: JointModel, points: Any) -> dict[str, int]:
    """One number serves for each parameter that has a density."""
    if points is not None and not isinstance(points, Mapping):
        if np.ndim(points):
            raise TypeError(
                'points must be one number, or one for each name: {{"{}": 101, "{}": 51}}.'.format(
                    *model.names
                )
            )
        named = zip(model.names, model.priors, strict=True)
        names = [name for name, prior in named if not isinstance(prior, Discrete)]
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


@np.errstate(all="ignore")
def joint_predictive(belief: Mapping[str, Any] | Joint, data: Any, seed: Seed) -> Draws:
    """Draw pairs from a joint grid or from two priors, and one new observation for each pair."""
    pairs: Mapping[str, Draws]
    advice = ""
    if isinstance(belief, Joint):
        check_names(belief.parameters, data)
        rng, stream = random_stream(map(belief.marginal, belief.parameters), seed)
        pairs = belief.sample(data.simulations, rng)
    else:
        priors = dict(zip(belief, JointModel.of(belief, data).priors, strict=True))
        rng, stream = random_stream(priors.values(), seed)
        pairs = {name: prior.sample(data.simulations, rng) for name, prior in priors.items()}
        advice = " Do the priors allow values that the model rejects, such as a negative std?"
    try:
        values = data.simulate(rng, *(pairs[name].values for name in data.parameters))
        if not np.isfinite(values).all():
            raise ValueError("The model has no distribution at some of the pairs")
    except ValueError as error:
        raise ValueError(f"{str(error).rstrip('.')}.{advice}") from None
    return Draws.sampled(values, None, stream)
