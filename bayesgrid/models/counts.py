"""The predictive distribution of a count, for the binomial and Poisson models."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Discrete, Distribution, Mixture
from bayesgrid.distributions.internal.integrated import Integrated
from bayesgrid.models.base import NO_MASS

MOST_OUTCOMES = 1_000_000


def finite_log(x: Array) -> Array:
    """Return a log whose value at 0 is finite, so that 0 × log 0 is 0."""
    return np.maximum(np.log(x), -1e300 / MOST_OUTCOMES)


def reach(mean: float) -> float:
    """Return how far from its mean a count can be before its probability is below about 1e-30."""
    return 12 * math.sqrt(mean) + 40


def from_ratios(ratios: Array) -> Discrete:
    """Return the distribution on 0, 1, 2, ... in which P(k + 1) / P(k) is ``ratios[k]``."""
    return Discrete.from_logs(np.arange(ratios.size + 1.0), np.r_[0, np.cumsum(np.log(ratios))])


def averaged(
    log_pmf: Callable[[Any, Array], Array],
    belief: Distribution,
    cuts: Array,
    exposure: float,
    most: int,
) -> Discrete:
    """Return the average over θ of ``exp(log_pmf(k, θ))``, for counts k from 0 to `most`.

    The mean count is θ × `exposure`. `cuts` span the range of θ, about one standard error apart.
    """
    theta, weights = _nodes(belief, cuts)
    if not theta.size:
        raise ValueError(NO_MASS)
    mass = np.zeros(most + 1)
    rows = max(64, 2**16 // (most + 1))
    for start in range(0, theta.size, rows):
        part = slice(start, start + rows)
        first, last = exposure * theta[part][[0, -1]]
        room = reach(last)
        k = np.arange(max(0, math.floor(first - room)), min(most, math.ceil(last + room)) + 1)
        mass[k] += weights[part] @ np.exp(log_pmf(k, theta[part, None]))
    return Discrete.from_logs(np.arange(most + 1.0), np.log(mass))


def _nodes(belief: Any, cuts: Array) -> tuple[Array, Array]:
    """Sorted values of θ within the cuts, and their quadrature weights."""
    low, high = max(belief.support[0], cuts[0]), min(belief.support[1], cuts[-1])
    if isinstance(belief, Mixture):
        parts = [_nodes(part, cuts) for part in belief.parts]
        theta = np.concatenate([x for x, _ in parts])
        weights = np.concatenate(
            [w * share for (_, w), share in zip(parts, belief.weights, strict=True)]
        )
    elif isinstance(belief, Continuous):
        share = belief.prob(above=low, below=high) if low < high else 0
        if not share:
            return cuts[:0], cuts[:0]
        part = Integrated(
            belief.log_weight, (low, high), np.append(belief.landmarks, cuts), belief.corners
        )
        theta, weights = part.panels.nodes()
        weights = weights * share
    else:
        theta, weights = belief._atoms
    kept = np.flatnonzero((theta >= low) & (theta <= high) & (weights > 0))
    kept = kept[np.argsort(theta[kept], kind="stable")]
    return theta[kept], weights[kept]
