"""Bayes' rule for a prior with a density: in closed form, or by numerical integration."""

import copy

import numpy as np

from bayesgrid.distributions import Continuous, Discrete, Mixture, UndefinedError
from bayesgrid.models import Data
from bayesgrid.models.base import Range
from bayesgrid.models.custom.zeros import check_prior
from bayesgrid.numerics.find_mass import NoMassError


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
        result = data.times(prior, support)
    except UndefinedError as error:
        reason = str(error).removeprefix("The density")
        raise type(error)(f"The posterior from {prior} and {data}{reason}") from None
    check_prior(prior, result)
    result.parameter_range = allowed
    return result


def overlap(prior: Continuous, data: Data, allowed: Range) -> Range:
    """Return the values of θ that the prior gives, within those `allowed` by the model."""
    low, high = max(prior.support[0], allowed[0]), min(prior.support[1], allowed[1])
    if low >= high:
        raise data.impossible(prior)
    return low, high


def _update_parts(prior: Mixture, data: Data) -> Mixture:
    """Update each part, and weigh it by how well it predicted the data."""
    parts, log_weights = [], []
    for part, log_weight in zip(prior.parts, prior.log_weights, strict=True):
        try:
            parts.append(update(part, data))
        except NoMassError:
            continue
        log_weights.append(log_weight + log_normaliser(part, data, parts[-1]))
    if len(parts) < len(prior.parts):  # Check that the likelihood is truly zero on those left out.
        x = [part.quantile([0.01, 0.5, 0.99]) for part in prior.parts]
        values = Discrete(np.union1d(x, [part.median() for part in parts]))
        data.check([values], [values.values], values.log_mass + data.log_weight_on(values.values))
    if not parts:
        raise data.impossible(prior)
    return Mixture.from_logs(parts, np.array(log_weights))


@np.errstate(all="ignore")
def log_normaliser(prior: Continuous, data: Data, posterior: Continuous) -> float:
    """Return the log of the integral of prior × likelihood, less ``data.log_offset``.

    By Bayes' rule it is prior × likelihood / posterior at any θ. This takes a θ where the
    posterior is high and all three are finite.
    """
    heights = posterior.logpdf(posterior.landmarks)
    highest = np.argsort(-np.where(heights < np.inf, heights, -np.inf))[:8]
    theta = posterior.landmarks[highest]
    logs = prior.logpdf(theta) + data.log_weight(theta) - heights[highest]
    return float(logs[np.isfinite(logs).argmax()])
