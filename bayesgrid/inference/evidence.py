"""The marginal likelihood."""

import math
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from bayesgrid.common.progress import shows_progress
from bayesgrid.distributions import Continuous, Discrete, Draws
from bayesgrid.inference.discrete_posterior import Grid, check_product
from bayesgrid.inference.exact import log_normaliser, update
from bayesgrid.inference.grid_warnings import GridWarning
from bayesgrid.inference.history import History, checked
from bayesgrid.inference.joint import Joint, joint_log_evidence
from bayesgrid.inference.posterior import posterior
from bayesgrid.models import Data
from bayesgrid.models.base import ImpossibleError
from bayesgrid.numerics.special import log_sum


@shows_progress
def evidence(prior: Any, data: Data, *, log: bool = False) -> float:
    """Return the marginal likelihood: the likelihood averaged over the prior, constants included.

    The ratio of two priors' evidence is their Bayes factor. A prior wider than the parameter's
    range is cut to that range, as in `posterior`.

    Parameters
    ----------
    prior : distribution or dict
        Any proper prior, or an earlier posterior, grid or draws. For two parameters, a dict of
        priors as for `posterior`, or an earlier `Joint`.
    data : Data
        The observations with their model, such as a `BinomialData` or a `ModelData`.
    log : bool, default False
        Return its natural log, which does not underflow with much data.

    Warns
    -----
    GridWarning
        If the prior is a grid, and the sum over its points is over 1% from the true evidence.
    UserWarning
        If the prior is draws, and under 30 of them carry most of the likelihood.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> round(bg.evidence(bg.Beta(1, 1), bg.BinomialData(14, 17)), 5)  # 1/18
    0.05556
    """
    if isinstance(prior, Mapping | Joint):
        return _as_asked(joint_log_evidence(prior, data), log)
    draws = prior if isinstance(prior, Draws) else None
    prior = checked(prior if draws is None else Discrete(draws.values), data)
    if not prior.is_proper:
        raise ValueError(
            f"{prior} has an infinite area, so its scale is arbitrary and it gives no evidence. "
            "Use a proper prior."
        )
    result = _log_evidence(prior, data)
    if isinstance(prior, Grid) and prior._truth:
        _compare(result, _log_evidence(prior._truth, data, History.of(prior, data)))
    if draws is not None and math.isfinite(result):
        _check_enough(draws, data)
    if hasattr(prior, "_check_update") and math.isfinite(result):
        posterior(prior, data)  # A Joint's marginal warns if the data reach beyond it.
    return _as_asked(result, log)


def _as_asked(result: float, log: bool) -> float:
    if not log and math.isfinite(result) and abs(result) > 700:
        raise ValueError(
            f"The evidence is exp({result:,.1f}), which a floating-point number cannot hold. "
            "Use log=True, and subtract where you would divide."
        )
    return result if log else math.exp(result)


@np.errstate(all="ignore")
def _log_evidence(
    prior: Continuous | Discrete, data: Data, history: History | None = None
) -> float:
    try:
        if isinstance(prior, Continuous):
            first, everything, _ = history or History.of(prior, data)
            return log_average_likelihood(prior, data, update(first, everything))
        listed = prior.covering(data.log_weight_on)
        logs = listed.log_mass + data.log_weight_on(listed.values, listed.names)
        check_product(listed, data, logs)
    except ImpossibleError:
        return -math.inf
    return log_sum(logs) + data.log_offset - _log_share(prior, data)


def log_average_likelihood(prior: Continuous, data: Data, posterior: Continuous) -> float:
    """Return the log evidence, given the true posterior."""
    return log_normaliser(prior, data, posterior) + data.log_offset - _log_share(prior, data)


def _log_share(prior: Continuous | Discrete, data: Data) -> float:
    """The log of the prior's probability within the range of θ."""
    if getattr(prior, "names", None):
        return 0.0
    low, high = data.range_under(prior, certain=True)
    return math.log(prior.prob(at_least=low, at_most=high))


@np.errstate(all="ignore")
def _check_enough(draws: Draws, data: Data) -> None:
    """Warn if few draws have much likelihood, by Kish's effective sample size."""
    values, counts = np.unique(draws.values, return_counts=True)
    logs = data.log_weight_on(values)
    weights = np.exp(logs - logs.max())
    effective = (counts @ weights) ** 2 / (counts @ weights**2)
    if effective < min(30, draws.size / 2):
        warnings.warn(
            f"The evidence rests on about {effective:.0f} of the {draws.size:,} draws, and may be "
            "far out. Use the distribution that they came from, or many more draws.",
            stacklevel=5,
        )


def _compare(on_grid: float, true: float) -> None:
    if abs(on_grid - true) > 0.01:
        warnings.warn(
            f"The grid is too coarse or too short for these data: the log evidence is "
            f"{on_grid:.6g} on its points, and {true:.6g} for the true posterior. Give "
            "bg.posterior's result as the prior.",
            GridWarning,
            stacklevel=4,
        )
