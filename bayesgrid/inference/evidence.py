"""The marginal likelihood."""

import math
from typing import Any

import numpy as np

from bayesgrid.distributions import Continuous, Discrete
from bayesgrid.inference import zeros
from bayesgrid.inference.exact import log_normaliser, update
from bayesgrid.inference.history import History, checked
from bayesgrid.models import Data
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.numerics.special import log_sum


def evidence(prior: Any, data: Data, *, log: bool = False) -> float:
    """Return the marginal likelihood: the likelihood averaged over the prior, constants included.

    The ratio of two priors' evidence is their Bayes factor. A prior wider than the parameter's
    range is cut to that range, as in `posterior`.

    Parameters
    ----------
    prior : distribution
        Any proper prior, or an earlier posterior, grid or draws.
    data : BinomialData, PoissonData, NormalData, ExponentialData, ModelData or Likelihood
        The observations.
    log : bool, default False
        Return its natural log, which does not underflow with much data.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> round(bg.evidence(bg.Beta(1, 1), bg.BinomialData(14, 17)), 5)  # 1/18
    0.05556
    """
    if getattr(prior, "route", "") == "draws":  # The average over the draws.
        prior = Discrete(prior.values)
    prior = checked(prior, data)
    if not prior.is_proper:
        raise ValueError(
            f"{prior} has an infinite area, so its scale is arbitrary and it gives no evidence. "
            "Use a proper prior."
        )
    try:
        with np.errstate(all="ignore"):
            result = _log_evidence(prior, data)
    except NoMassError:
        if data.cost:  # The zero may come from rounding, or from a mistake in the model.
            raise
        result = -math.inf
    if not log and math.isfinite(result) and abs(result) > 700:
        raise ValueError(
            f"The evidence is exp({result:,.1f}), which a floating-point number cannot hold. "
            "Use log=True, and subtract where you would divide."
        )
    return result if log else math.exp(result)


def _log_evidence(prior: Continuous | Discrete, data: Data) -> float:
    if isinstance(prior, Continuous):
        history = History.of(prior, data)
        return log_average_likelihood(prior, data, update(history.prior, history.data))
    listed = prior.covering(data.log_weight_on)
    logs = listed.log_mass + data.log_weight_on(listed.values, listed.names)
    zeros.check_values(listed, data, logs)
    low, high = data.stated_bounds
    share = 1 if prior.names else prior.prob(at_least=low, at_most=high)
    return log_sum(logs) + data.log_offset - math.log(share)


def log_average_likelihood(prior: Continuous, data: Data, posterior: Continuous) -> float:
    """Return the log evidence, given the true posterior."""
    low, high = data.range_under(prior)
    share = prior.prob(at_least=low, at_most=high)
    return log_normaliser(prior, data, posterior) + data.log_offset - math.log(share)
