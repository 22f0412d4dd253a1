"""Bayes' rule for a prior with a density: in closed form, or by integration."""

import math
from functools import partial
from typing import Any

import numpy as np

from ..distributions import Continuous, Discrete, Draws, Mixture, UndefinedError, as_distribution
from ..distributions.checks import Array
from ..distributions.integrated import Integrated
from ..distributions.survey import NoMassError
from .data import Data


def checked(prior: Any, data: Any) -> Continuous | Discrete:
    """Return the prior as one of ours, after checking both arguments."""
    if isinstance(prior, Data):
        raise TypeError("The prior comes first, then the data.")
    if not isinstance(data, Data):
        raise TypeError(
            "data must be a BinomialData, PoissonData, NormalData or ModelData, which says how "
            f"the observations depend on θ, not {type(data).__name__}."
        )
    prior = as_distribution(prior)
    if isinstance(prior, Draws):
        raise TypeError(
            "Draws cannot serve as a prior, since they say nothing of the values between "
            "them. Use the posterior or the grid that they came from."
        )
    return prior


def impossible(prior: Continuous | Discrete, data: Data) -> NoMassError:
    """The error for data that the prior rules out."""
    return NoMassError(
        f"There is no posterior: the prior, {prior}, is zero wherever the likelihood of {data} "
        "is not. Choose a prior that allows the values of θ that could give these data."
    )


def overlap(prior: Continuous, data: Data) -> tuple[float, float]:
    """The values of θ that both the prior and the model allow."""
    low, high = max(prior.support[0], data.bounds[0]), min(prior.support[1], data.bounds[1])
    if low >= high:
        raise impossible(prior, data)
    return low, high


def log_product(prior: Continuous, data: Data, theta: Array) -> Array:
    """Log prior plus log likelihood, up to a constant."""
    return np.fmax(prior.log_weight(theta) + data.log_weight(theta), -np.inf)


def update(prior: Continuous, data: Data) -> Continuous:
    """Return the true posterior."""
    support = overlap(prior, data)
    if not data.size and support == prior.support and prior.is_proper:
        return prior
    if conjugate := data.conjugate(prior):
        return conjugate
    if isinstance(prior, Mixture):
        return _update_parts(prior, data)
    result = Integrated(
        partial(log_product, prior, data),
        support,
        np.concatenate([prior.landmarks, data.landmarks]),
        prior.corners,
        f"Posterior({prior}, {data})",
    )
    result.parameter_range = data.bounds
    try:
        _ = result.panels
    except NoMassError:
        raise impossible(prior, data) from None
    except UndefinedError as error:
        reason = str(error).removeprefix("The density")
        raise UndefinedError(f"The posterior from {prior} and {data}{reason}") from None
    _check_for_underflow(prior, data, result)
    return result


def _check_for_underflow(prior: Continuous, data: Data, posterior: Integrated) -> None:
    """Refuse a posterior that is pressed against the point where a factor rounds to zero."""
    panels, (low, high) = posterior.panels, posterior.support
    if panels.log_total > -600:
        return
    held = panels.left[panels.masses > 1e-9]
    probes = data.landmarks[(data.landmarks > low) & (data.landmarks < high)]
    with np.errstate(all="ignore"):
        for name, logs in (("prior", prior.log_weight), ("model", data.least_log_term)):
            if (np.abs(logs(held) + 745) < 45).any() and (logs(probes) == -np.inf).any():
                raise ValueError(
                    f"The {name}'s density is too small for a floating-point number where the "
                    "posterior lies, so the prior and the data are in extreme conflict. Check "
                    f"the units and any outliers, or give the {name} heavier tails."
                )


def _update_parts(prior: Mixture, data: Data) -> Mixture:
    """Update each part, and weigh it by how well it predicted the data."""
    parts, log_weights = [], []
    for part, log_weight in zip(prior.parts, prior.log_weights, strict=True):
        try:
            parts.append(update(part, data))
        except NoMassError:
            continue
        log_weights.append(log_weight + log_evidence(part, data, parts[-1]))
    if not parts:
        raise impossible(prior, data)
    return Mixture.from_logs(parts, np.array(log_weights))


def log_evidence(prior: Continuous, data: Data, posterior: Continuous) -> float:
    """The log of the average `data.log_weight` under the prior.

    By Bayes' rule it is prior × likelihood / posterior at any θ; this takes the θ where the
    posterior is highest and finite.
    """
    theta = posterior.landmarks
    with np.errstate(all="ignore"):
        heights = posterior.logpdf(theta)
        logs = prior.logpdf(theta) + data.log_weight(theta) - heights
    return float(logs[np.where(np.isfinite(logs), heights, -math.inf).argmax()])
