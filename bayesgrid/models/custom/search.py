"""Find and integrate a posterior whose likelihood is a user's function, which may peak anywhere."""

import contextlib
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous
from bayesgrid.distributions.internal.integrated import Integrated
from bayesgrid.models.base import Data, Range, log_product
from bayesgrid.models.custom import rounding, zeros
from bayesgrid.models.custom.long_sums import WORTH_IT, Terms, interpolate
from bayesgrid.numerics.find_mass import NoMassError, Survey, survey
from bayesgrid.numerics.quadrature import RoughError
from bayesgrid.numerics.search import Function

if TYPE_CHECKING:
    from bayesgrid.models.custom.user_model import UserModel


def times(
    data: Data, models: Sequence["UserModel"], terms: Terms, prior: Continuous, support: Range
) -> Integrated:
    """Return `Data.times` for data whose log likelihood, `terms`, holds the user's `models`."""
    spreads = _spreads(prior, support)
    low, high = spreads[0][[0, -1]]
    hints = np.concatenate([prior.landmarks, data.landmarks, [2 * low - high, 2 * high - low]])
    kernel = partial(log_product, prior, data.log_weight)
    plan = None
    with contextlib.suppress(NoMassError):
        plan = survey(kernel, *support, hints, terms.cost, spreads)
    if plan is None:
        tried = np.unique(hints.clip(*support))
        _check(data, prior, tried, np.full(tried.size, -np.inf))
        raise data.impossible(prior)
    _check(data, prior, plan.x, plan.heights)
    noise = rounding.check_around_peak(data, models, plan)

    kernel = partial(log_product, prior, _quick_likelihood(prior, terms, plan, noise))
    name = f"Posterior({prior}, {data})"
    result = Integrated(kernel, support, np.append(hints, plan.x), prior.corners, name, terms.cost)
    try:
        result.fit(plan)
    except RoughError as error:
        raise RoughError(
            f"{error} A model can be rough through rounding. {zeros.USE_LOGS}"
        ) from None
    return result


def one_term(data: Data, cost: float) -> Terms:
    """Return a log likelihood whose terms cannot be taken apart."""
    return Terms(data.log_weight, partial(_whole, data), 1, cost)


def _whole(data: Data, theta: Array, which: Any) -> Array:
    return data.log_weight(theta)


def _check(data: Data, prior: Continuous, x: Array, logs: Array) -> None:
    if logs.min() == -np.inf:
        allowed = prior.log_weight(x) > -np.inf
        data.check([prior], [x[allowed]], logs[allowed])


def _quick_likelihood(prior: Continuous, terms: Terms, plan: Survey, noise: float) -> Function:
    """The log likelihood as polynomials, if they agree with it at the points of the survey."""
    if terms.cost < WORTH_IT:
        return terms.total
    quick = interpolate(terms._replace(noise=noise), plan)
    return quick if plan.agrees_with(partial(log_product, prior, quick), noise) else terms.total


def _spreads(prior: Continuous, support: Range) -> list[Array]:
    """Two ways to spread points over the prior: evenly in θ, and evenly in its probability."""
    x = np.clip(prior.landmarks, *support)
    if not prior.is_proper:
        return [x]
    x = np.interp(np.linspace(1e-4, 1 - 1e-4, 33), prior._rough_cdf(prior.landmarks), x)
    return [x[[0, -1]], x]
