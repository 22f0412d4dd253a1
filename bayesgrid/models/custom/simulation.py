"""Draw new observations from a user's model."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bayesgrid.common.functions import NO_NUMBER, one_by_one
from bayesgrid.common.types import Array
from bayesgrid.distributions import Distribution
from bayesgrid.models.custom.columns import by_columns, columns
from bayesgrid.models.custom.returned import log_density


def observations(
    model: Callable[..., Any], rng: np.random.Generator, theta: Sequence[Array], typical: float
) -> Array:
    """Return one draw for each θ, or NaN where the model has no distribution.

    The density of a `typical` observation shows where that is, and whether columns of θ will do.
    """

    def draw_at(*point: float) -> float:
        source = model(*point)
        return math.nan if math.isnan(_one_density(source, typical)) else _draw(source, rng)[0]

    logs = by_columns(
        lambda *column: log_density(model(*column), typical).ravel(),
        lambda *point: _one_density(model(*point), typical),
        theta,
        1,
    )
    if logs is None:
        return one_by_one(draw_at, theta, NO_NUMBER)
    new, taken = np.full(logs.size, np.nan), ~np.isnan(logs)
    if taken.any():
        source = model(*columns([x[taken] for x in theta]))
        new[taken] = _draw(source, rng, (taken.sum(), 1))
    return new


def _one_density(source: Any, value: float) -> float:
    logs = log_density(source, value)
    if logs.size > 1:
        raise ValueError(
            "This model differs from one observation to the next. To predict, give a "
            "ModelData whose model describes the one new observation."
        )
    return logs.item()


def _draw(source: Any, rng: np.random.Generator, shape: tuple[int, ...] = (1,)) -> Array:
    """Draws in this shape, which a model that leaves θ out would not give by itself."""
    if isinstance(source, Distribution):
        return source.sample(shape[0], rng).values
    if hasattr(source, "rvs"):
        return np.asarray(source.rvs(size=shape, random_state=rng), float).ravel()
    each = np.shape(source.median())  # SciPy's newer distributions add their own shape.
    return np.asarray(source.sample(() if each else shape, rng=rng), float).ravel()
