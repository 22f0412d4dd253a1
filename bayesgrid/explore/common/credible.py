"""The credible interval for each of many outcomes at once, for the coverage explorer."""

from typing import Any

import numpy as np
from scipy import special

from bayesgrid.common.types import Array
from bayesgrid.distributions import Discrete
from bayesgrid.models.statistic import Statistic

_PRIOR_LEVELS = special.ndtr(np.linspace(-5.5, 5.5, 70))


@np.errstate(all="ignore")
def credible_intervals(
    statistic: Statistic, prior: Any, outcomes: Array, tail: float
) -> tuple[Array, Array]:
    """Return each outcome's equal-tailed interval: in closed form, or by a fine grid for each."""
    if exact := statistic.conjugate_interval(prior, outcomes, tail):
        return exact
    distinct, back = np.unique(outcomes, return_inverse=True)
    if isinstance(prior, Discrete):
        below = _cdfs(prior.log_mass + statistic.log_likelihood(distinct[:, None], prior.values))
        low, high = (prior.values[(below < p).sum(axis=1)] for p in (tail, 1 - tail))
        return low[back], high[back]
    edges = _cell_edges(statistic, prior, distinct)
    theta = (edges[:, 1:] + edges[:, :-1]) / 2
    logs = prior.log_weight(theta.ravel()).reshape(theta.shape) + np.log(np.diff(edges))
    below = _cdfs(logs + statistic.log_likelihood(distinct[:, None], theta))
    ends = [
        np.interp([tail, 1 - tail], np.append(0, p), x) for p, x in zip(below, edges, strict=True)
    ]
    low, high = np.transpose(ends)
    return low[back], high[back]


def _cell_edges(statistic: Statistic, prior: Any, outcomes: Array) -> Array:
    """Edges that resolve the prior, each likelihood and the stretch between them."""
    own = np.concatenate([prior.quantile(_PRIOR_LEVELS), prior.corners])
    own = own[np.isfinite(own)]
    low, high = statistic.confidence(outcomes, 1e-7)
    parts = [
        np.tile(own, (outcomes.size, 1)),
        np.linspace(low, high, 130, axis=1),
        np.linspace(np.median(own), (low + high) / 2, 50, axis=1),
    ]
    return np.sort(np.clip(np.hstack(parts), *prior.support), axis=1)


def _cdfs(logs: Array) -> Array:
    """Each row's cumulative weights, ending in 1. A row with no weight is left even."""
    logs = np.where(np.isfinite(logs), logs, -1e300)
    totals = np.cumsum(np.exp(logs - logs.max(axis=1, keepdims=True)), axis=1)
    return totals / totals[:, -1:]
