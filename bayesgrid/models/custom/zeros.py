"""Refuse a posterior that zeros have cut into, unless they are true zeros of prior or model."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import scipy

from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Discrete
from bayesgrid.distributions.internal.integrated import Integrated
from bayesgrid.models.base import Data, Priors, log_product
from bayesgrid.models.custom.rounding import LATEST, USE_LOGS, check_at_values
from bayesgrid.models.custom.steps import DEPTH, edges_with_mass, ends_in_rounding
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.numerics.search import Function

if TYPE_CHECKING:
    from bayesgrid.models.custom.user_model import UserModel

USE_DISCRETE = (
    "If θ can only be a whole number, use a Discrete prior, such as bg.Discrete(range(1, 1001))."
)
_PRIOR_TAIL = 1e-6  # An error further out in the prior is shown only beside the posterior's mass.
_MOST_EXAMINED = 200  # Of a density's zeros. All of a discrete prior's are examined.
_START = 100.0  # Of t on a segment. Steps are looked for up to ten times this many lengths back.


class _Line(NamedTuple):
    """A straight line through the parameters, and log prior × likelihood at sorted `t` on it."""

    point: Callable[[Any], Sequence[Any]]
    log_product: Function
    t: Array
    logs: Array


@np.errstate(all="ignore")
def check(
    data: Data, models: Sequence["UserModel"], priors: Priors, theta: Sequence[Array], logs: Array
) -> None:
    """Answer `Data.check` for data that hold the user's `models`."""
    finite = np.isfinite(logs)
    if not finite.all():
        in_bulk = np.all([_in_bulk(*pair) for pair in zip(priors, theta, strict=True)], axis=0)
        suspect = ~finite & in_bulk if finite.any() or in_bulk.any() else ~finite
        is_listed = all(isinstance(prior, Discrete) for prior in priors)
        chosen = _spread(np.flatnonzero(suspect), logs.size if is_listed else _MOST_EXAMINED)
        _examine(data, models, [x[chosen] for x in theta])
        if logs.max() == -np.inf:
            raise _no_mass(data, models, priors, [x[_spread(chosen, 30)] for x in theta])
    if not finite.any():
        return
    if not finite.all():
        if len(theta) == 1 and isinstance(priors[0], Continuous):
            _check_not_isolated(models, theta[0], logs)
        for line in _lines(data, priors, theta, np.where(finite, logs, -np.inf)):
            _check_line(data, models, priors, line, logs[finite].max() - DEPTH)
    if len(theta) == 1 and isinstance(priors[0], Discrete):
        check_at_values(models, theta[0][finite], logs[finite])


def check_prior(prior: Continuous, posterior: Integrated) -> None:
    """Refuse a posterior that is cut short where the prior's density underflows."""
    plan = posterior.panels.plan
    zero = plan.heights == -np.inf
    if not zero.any() or prior.log_weight(plan.x[zero]).min() > -np.inf:
        return
    logs = plan.heights - posterior.panels.log_total
    for edge, inside, outside in edges_with_mass(
        posterior.log_weight, plan.x, logs, logs.max() - DEPTH
    ):
        is_priors = prior.log_weight(np.array([outside]))[0] == -np.inf
        if is_priors and ends_in_rounding(prior.log_weight, edge, inside - outside):
            raise ValueError(
                f"Beyond θ = {edge:.4g}, where the posterior is still high, the prior's density "
                "is too small for a floating-point number. Check the units and any outliers, or "
                "use a prior with heavier tails or one of the kit's families."
            )


def _in_bulk(prior: Any, x: Array) -> np.ndarray:
    """Which values have real prior probability around them."""
    if isinstance(prior, Discrete):
        return np.ones(x.size, bool)
    if prior is None or not prior.is_proper:
        return np.zeros(x.size, bool)
    low, high = prior.quantile([_PRIOR_TAIL, 1 - _PRIOR_TAIL])
    return (x > low) & (x < high)


def _spread(positions: np.ndarray, most: int) -> np.ndarray:
    """At most that many of the positions, evenly spaced. The middle one comes first."""
    chosen = positions[:: positions.size // (most + 1) + 1]
    return np.roll(chosen, -(chosen.size // 2))


def _own(data: Data, model: "UserModel", theta: Sequence[Any]) -> Sequence[Any]:
    """The parameters in the order of one model's arguments."""
    if len(theta) == 1:
        return theta
    return [theta[data.parameters.index(name)] for name in model.parameters]


def _examine(data: Data, models: Sequence["UserModel"], theta: Sequence[Array]) -> None:
    if theta[0].size:
        for model in models[-LATEST:]:
            model.examine(*_own(data, model, theta))


def _no_mass(
    data: Data, models: Sequence["UserModel"], priors: Priors, theta: Sequence[Array]
) -> NoMassError:
    prior = priors[0] if len(priors) == 1 else "these priors"
    reasons = (model.why_impossible(*_own(data, model, theta)) for model in models)
    reason = next(filter(None, reasons), "") or (
        "The prior is zero wherever the likelihood is not, or the likelihood is too small for a "
        f"floating-point number. {USE_LOGS}"
    )
    return NoMassError(f"There is no posterior from {prior} and {data}. {reason}")


def _check_not_isolated(models: Sequence["UserModel"], x: Array, logs: Array) -> None:
    """Refuse a density whose highest point is one that the model takes alone."""
    top = logs.argmax()
    if np.isfinite(logs[max(top - 1, 0) : top + 2]).sum() == 1:
        beside = x[top] + np.array([-1e-9, 1e-9]) * (abs(x[top]) or 1)
        if any(np.isnan(model.total(beside)).all() for model in models):
            raise NoMassError(
                f"The model takes θ = {x[top]:g}, but rejects the values around it. {USE_DISCRETE}"
            )


def _lines(data: Data, priors: Priors, theta: Sequence[Array], logs: Array) -> Iterator[_Line]:
    """Lines that cross from the posterior's mass into its zeros. For one parameter, its axis."""
    if len(theta) == 1:
        prior: Any = priors[0]
        kind = _between_values if isinstance(prior, Discrete) else _of_density
        yield _Line(lambda t: [t], partial(kind, prior, data), theta[0], logs)
        return
    points, zero = np.transpose(theta), logs == -np.inf
    high = np.flatnonzero(logs > logs.max() - 2 * DEPTH)
    scale = np.maximum(np.subtract(*np.quantile(points[high], [0.75, 0.25], axis=0)), 1e-100)
    # Pair each high point with its nearest zero, if no other high point is nearer to that zero.
    distances, nearest = scipy.spatial.KDTree(points[high] / scale).query(points[zero] / scale)
    order = np.flatnonzero(np.isfinite(distances))
    order = order[np.argsort(distances[order])]
    nearest, first = np.unique(nearest[order], return_index=True)
    inside, outside = high[nearest], np.flatnonzero(zero)[order[first]]
    ranked = np.argsort(-logs[inside])
    for k in ranked[[rank for rank in (0, 3, 15, 63) if rank < ranked.size]]:
        yield _segment(data, points[inside[k]], points[outside[k]], logs[inside[k]])


def _of_density(prior: Continuous, data: Data, theta: Array) -> Array:
    return log_product(prior, data.log_weight, theta)


def _between_values(prior: Discrete, data: Data, theta: Array) -> Array:
    """Log prior × likelihood with the prior's masses interpolated, and θ kept to their span."""
    allowed = prior.log_mass > -np.inf
    x, log_mass = prior.values[allowed], prior.log_mass[allowed]
    return np.interp(theta, x, log_mass) + data.log_weight_on(theta.clip(x[0], x[-1]))


def _segment(data: Data, inside: Array, outside: Array, height: float) -> _Line:
    """The line from `inside` to `outside`, with the prior held constant."""

    def point(t: Any) -> Sequence[Any]:
        return [a + (b - a) * (t - _START) for a, b in zip(inside, outside, strict=True)]

    log_prior = height - data.log_weight(*inside[:, None])[0]
    ends, logs = _START + np.arange(2.0), np.array([height, -np.inf])
    return _Line(point, lambda t: log_prior + data.log_weight(*point(t)), ends, logs)


def _check_line(
    data: Data, models: Sequence["UserModel"], priors: Priors, line: _Line, floor: float
) -> None:
    """Look for an error, overflow or rounding where the line falls to zero from above `floor`."""

    def is_inner(t: float) -> bool:
        # The end of a density's range is a single point, and holds no probability.
        pairs = zip(priors, line.point(t), strict=True)
        return not any(isinstance(prior, Continuous) and x in prior.support for prior, x in pairs)

    high = np.convolve(line.logs > floor, [1, 0, 1])[1:-1] > 0
    beside = filter(is_inner, line.t[high & (line.logs == -np.inf)][:_MOST_EXAMINED])
    _examine(data, models, line.point(np.fromiter(beside, float)))
    for edge, inside, outside in edges_with_mass(line.log_product, line.t, line.logs, floor):
        if not is_inner(outside):
            continue
        _examine(data, models, line.point(np.array([outside])))
        if any(model.overflows(*_own(data, model, line.point(outside))) for model in models):
            cause = "the model's calculation overflows or underflows"
        elif ends_in_rounding(line.log_product, edge, inside - outside):
            cause = "a probability is too small for a floating-point number, or too near 1"
        else:
            continue
        names = data.parameters if len(priors) > 1 else ("θ",)
        place = (f"{name} = {x:.4g}" for name, x in zip(names, line.point(edge), strict=True))
        raise ValueError(
            f"Beyond {', '.join(place)}, where the posterior is still high, {cause}, and the "
            f"likelihood is zero only through rounding. {USE_LOGS}"
        )
