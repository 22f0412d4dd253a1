"""Bayes' rule with no grid: on a discrete prior's values, in closed form, or by integration."""

import math
from functools import partial
from typing import Any

import numpy as np

from bayesgrid.distributions import (
    Continuous,
    Discrete,
    Draws,
    Mixture,
    UndefinedError,
    as_distribution,
)
from bayesgrid.distributions.from_scipy import SciPyMasses
from bayesgrid.distributions.integrated import Integrated
from bayesgrid.models.base import Data
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.numerics.search import local_peaks
from bayesgrid.text.checks import Array

NEAR_UNDERFLOW = -600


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
    if isinstance(prior, SciPyMasses):
        with np.errstate(all="ignore"):
            return prior.covering(data.log_weight)
    return prior


def impossible(prior: Continuous | Discrete, data: Data) -> NoMassError:
    """The error for data that the prior rules out."""
    return NoMassError(
        f"There is no posterior: the prior, {prior}, is zero wherever the likelihood of {data} "
        "is not. Choose a prior that allows the values of θ that could give these data."
        + data.why_impossible()
    )


@np.errstate(all="ignore")
def update_masses(prior: Discrete, data: Data) -> Discrete:
    """Return the posterior on a discrete prior's values."""
    logs = np.fmax(prior.log_mass + data.log_weight(prior.values), -np.inf)
    check_model_underflow(data, prior.values, prior.log_mass, logs.max())
    if not np.isfinite(logs.max()):
        raise impossible(prior, data)
    return Discrete.from_logs(prior.values, logs, data.bounds)


def overlap(prior: Continuous, data: Data) -> tuple[float, float]:
    """The values of θ that both the prior and the model allow."""
    low, high = max(prior.support[0], data.bounds[0]), min(prior.support[1], data.bounds[1])
    if low >= high:
        raise impossible(prior, data)
    return low, high


def log_product(prior: Continuous, data: Data, theta: Array) -> Array:
    """Log prior plus log likelihood, up to a constant."""
    return np.fmax(prior.log_weight(theta) + data.log_weight(theta), -np.inf)


@np.errstate(all="ignore")
def update(prior: Continuous, data: Data) -> Continuous:
    """Return the true posterior."""
    support = overlap(prior, data)
    if not data.size and support == prior.support and prior.is_proper:
        return prior
    if conjugate := data.conjugate(prior):
        return conjugate
    if isinstance(prior, Mixture):
        return _update_parts(prior, data)
    hints = _hints(prior, data, support)
    result = Integrated(
        partial(log_product, prior, data),
        support,
        hints,
        prior.corners,
        f"Posterior({prior}, {data})",
    )
    result.parameter_range = data.bounds
    try:
        _ = result.panels
    except NoMassError:
        check_model_underflow(data, hints, prior.log_weight(hints), -np.inf)
        raise impossible(prior, data) from None
    except UndefinedError as error:
        reason = str(error).removeprefix("The density")
        raise type(error)(f"The posterior from {prior} and {data}{reason}") from None
    _check_underflow(prior, data, result, hints)
    return result


def _hints(prior: Continuous, data: Data, support: tuple[float, float]) -> Array:
    """Points near which the posterior may have a peak."""
    hints = [prior.landmarks, data.landmarks]
    if data.scan_size > 2 and prior.is_proper:
        low, high = np.clip(prior.quantile([1e-4, 1 - 1e-4]), *support)
        x = np.linspace(low, high, data.scan_size)
        peaks = local_peaks(log_product(prior, data, x))
        hints += [x[peaks - 1], x[peaks], x[peaks + 1]]
    return np.concatenate(hints)


def _underflow(factor: str) -> ValueError:
    return ValueError(
        f"The {factor}'s density is too small for a floating-point number where the posterior "
        f"may lie. Check the units and any outliers, or give the {factor} heavier tails."
    )


def check_model_underflow(data: Data, theta: Array, log_prior: Array, best: float) -> None:
    """Refuse if a θ whose likelihood rounds to zero could rival the `best` log product."""
    if (
        best < NEAR_UNDERFLOW
        and (log_prior + data.log_weight_if_underflowed(theta) > best - 40).any()
    ):
        raise _underflow("model")


def _check_underflow(prior: Continuous, data: Data, posterior: Integrated, hints: Array) -> None:
    """Refuse a posterior that is pressed against the point where a factor rounds to zero."""
    panels = posterior.panels
    if panels.log_total > NEAR_UNDERFLOW:
        return
    held = panels.left[panels.masses > 1e-9]
    probes = np.clip(hints, panels.caps[0].edge, panels.caps[1].edge)
    log_prior = prior.log_weight(probes)
    if (np.abs(prior.log_weight(held) + 745) < 45).any() and log_prior.min() == -np.inf:
        raise _underflow("prior")
    check_model_underflow(data, probes, log_prior, log_product(prior, data, held).max())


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
