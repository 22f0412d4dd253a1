"""Bayes' rule for a prior with a density: in closed form, or by numerical integration."""

import copy
import math
from functools import partial

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Discrete, Mixture, UndefinedError
from bayesgrid.distributions.internal.integrated import Integrated
from bayesgrid.inference import rounding, zeros
from bayesgrid.models import Data
from bayesgrid.numerics.find_mass import NoMassError, Survey, survey
from bayesgrid.numerics.long_sums import WORTH_IT, interpolate
from bayesgrid.numerics.quadrature import RoughError
from bayesgrid.numerics.search import Function


@np.errstate(all="ignore")
def update(prior: Continuous, data: Data) -> Continuous:
    """Return the true posterior, as a new object."""
    allowed = data.range_under(prior)
    support = overlap(prior, data, allowed)
    if not data.size and support == prior.support and prior.is_proper:
        return copy.copy(prior)
    if conjugate := data.conjugate(prior):
        return conjugate
    if isinstance(prior, Mixture):
        return _update_parts(prior, data)
    try:
        result = _integrate(prior, data, support)
    except UndefinedError as error:
        reason = str(error).removeprefix("The density")
        if data.cost and isinstance(error, RoughError):
            reason += f" A model can be rough through rounding. {rounding.USE_LOGS}"
        raise type(error)(f"The posterior from {prior} and {data}{reason}") from None
    result.parameter_range = allowed
    return result


def overlap(prior: Continuous, data: Data, allowed: tuple[float, float]) -> tuple[float, float]:
    """Return the values of θ that the prior gives, within those `allowed` by the model."""
    low, high = max(prior.support[0], allowed[0]), min(prior.support[1], allowed[1])
    if low >= high:
        raise zeros.impossible(prior, data, np.empty(0))
    return low, high


def _log_product(prior: Continuous, log_likelihood: Function, theta: Array) -> Array:
    return np.fmax(prior.log_weight(theta) + log_likelihood(theta), -np.inf)


def _integrate(prior: Continuous, data: Data, support: tuple[float, float]) -> Integrated:
    """Find where prior × likelihood has its mass, and integrate it there."""
    log_product = partial(_log_product, prior, data.log_weight)
    hints, spreads = np.append(prior.landmarks, data.landmarks), []
    if data.cost:  # A user's model can have peaks anywhere, and the prior's tails may matter.
        spreads = _bulk(prior, support)
        low, high = spreads[0][[0, -1]]
        hints = np.append(hints, [2 * low - high, 2 * high - low])
    try:
        plan = survey(log_product, *support, hints, data.cost, spreads)
    except NoMassError:
        tried = np.unique(np.clip(hints, *support))
        raise zeros.impossible(prior, data, tried[prior.log_weight(tried) > -np.inf]) from None
    zeros.check_density(prior, data, log_product, plan.x, plan.heights)
    if data.cost:
        log_product = partial(_log_product, prior, _quick_likelihood(prior, data, plan))
        hints = np.append(hints, plan.x)
    name = f"Posterior({prior}, {data})"
    result = Integrated(log_product, support, hints, prior.corners, name, data.cost)
    result.fit(plan)
    return result


def _quick_likelihood(prior: Continuous, data: Data, plan: Survey) -> Function:
    """A user's log likelihood, checked for rounding, and as polynomials where they fit."""
    typical = rounding.typical_values(*plan.rough_masses())
    noise = rounding.check_rounding(data, typical)
    if data.cost < WORTH_IT:
        return data.log_weight
    if noise:  # It may be greater in the tails.
        noise = max(noise, min(data.rounding_error(np.array(plan.runs()[0])), 1e-6))
    quick = interpolate(data.as_sum()._replace(noise=noise), plan)
    if quick.left_out.size and data.log:
        rounding.check_steps(data, plan, typical)
    agrees = plan.agrees_with(partial(_log_product, prior, quick), noise)
    return quick if agrees else data.log_weight


def _bulk(prior: Continuous, support: tuple[float, float]) -> list[Array]:
    """Two ways to spread points over the prior: evenly in θ, and evenly in its probability."""
    x = np.clip(prior.landmarks, *support)
    if not prior.is_proper:
        return [x]
    x = np.interp(np.linspace(1e-4, 1 - 1e-4, 33), prior._rough_cdf(prior.landmarks), x)
    return [x[[0, -1]], x]


def _update_parts(prior: Mixture, data: Data) -> Mixture:
    """Update each part, and weigh it by how well it predicted the data."""
    parts, log_weights = [], []
    for part, log_weight in zip(prior.parts, prior.log_weights, strict=True):
        try:
            parts.append(update(part, data))
        except NoMassError:
            continue
        log_weights.append(log_weight + log_normaliser(part, data, parts[-1]))
    if not parts:
        raise zeros.impossible(prior, data, prior.landmarks)
    if len(parts) < len(prior.parts):  # Was a part's likelihood zero through rounding alone?
        x = np.unique(np.concatenate([part.quantile([0.01, 0.5, 0.99]) for part in prior.parts]))
        x = np.union1d(x, [part.median() for part in parts])
        zeros.check_values(Discrete(x), data, data.log_weight_on(x))
    return Mixture.from_logs(parts, np.array(log_weights))


@np.errstate(all="ignore")
def log_normaliser(prior: Continuous, data: Data, posterior: Continuous) -> float:
    """Return the log of the integral of prior × likelihood, less ``data.log_offset``.

    By Bayes' rule it is prior × likelihood / posterior at any θ; this takes the θ where the
    posterior is highest and finite.
    """
    theta = posterior.landmarks
    heights = posterior.logpdf(theta)
    if data.cost:
        highest = np.argsort(-np.where(heights < np.inf, heights, -np.inf))[:8]
        theta, heights = theta[highest], heights[highest]
    logs = prior.logpdf(theta) + data.log_weight(theta) - heights
    return float(logs[np.where(np.isfinite(logs), heights, -math.inf).argmax()])
