"""What `posterior`, `evidence` and `predictive` do with two parameters."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from bayesgrid.distributions import Continuous, Draws
from bayesgrid.distributions.base import Seed
from bayesgrid.inference.joint.base import Joint
from bayesgrid.inference.joint.draws import random_stream
from bayesgrid.inference.joint.exact import ExactJoint
from bayesgrid.inference.joint.grid import laid
from bayesgrid.inference.joint.model import JointModel, check_names
from bayesgrid.inference.joint.priors import Dependent, support_of
from bayesgrid.inference.joint.table import JointGrid
from bayesgrid.models.base import ImpossibleError

Belief = Mapping[Any, Any] | Joint


@np.errstate(all="ignore")
def joint_posterior(prior: Belief, data: Any) -> Joint:
    """Return the true posterior, from the first priors and all the data."""
    return _solved(prior._updated(data) if isinstance(prior, Joint) else JointModel.of(prior, data))


def _solved(model: JointModel) -> ExactJoint | JointGrid:
    if model.is_discrete(0) and model.is_discrete(1):
        return laid(model, {}, {})
    return ExactJoint(model)


def _log_total(model: JointModel) -> float:
    """The log of the integral of prior × likelihood."""
    return _solved(model)._log_total + model.data.log_offset


@np.errstate(all="ignore")
def joint_log_evidence(prior: Belief, data: Any) -> float:
    """Return the log of the likelihood, averaged over the prior."""
    model = prior._updated(data) if isinstance(prior, Joint) else JointModel.of(prior, data)
    if isinstance(prior, Joint) and model.data is not data:
        log_prior_area = _log_total(prior._model)
    else:
        log_prior_area = sum(_log_area(model, k) for k in (0, 1))
        pairs = model.draw_from_prior(500, np.random.default_rng(0))
        model.data.check_defined(model.in_data_order(pairs))
    try:
        return _log_total(model) - log_prior_area
    except ImpossibleError:
        return -math.inf


def _log_area(model: JointModel, k: int) -> float:
    """The log of the area under a prior's heights, within the range that the model allows."""
    prior, (low, high) = model.priors[k], model.range_of(k)
    if not prior.is_proper:
        raise ValueError(
            f"The prior for {model.names[k]} has an infinite area, so its scale is arbitrary and "
            "it gives no evidence. Use a proper prior."
        )
    is_cut = (low, high) != support_of(prior)
    if isinstance(prior, Dependent):
        if is_cut and any(each.prob(below=low) for each in prior.examples):
            raise ValueError(f"The prior for {model.names[k]} must keep above {low:g}.")
        return 0.0
    log_area = math.log(prior.prob(above=low)) if is_cut else 0.0
    if isinstance(prior, Continuous):  # A Density's own function need not be normalised.
        x = prior.quantile([0.3, 0.5, 0.7])
        log_area += float(np.nanmedian(prior.log_weight(x) - prior.logpdf(x)))
    return log_area


@np.errstate(all="ignore")
def joint_predictive(belief: Belief, data: Any, seed: Seed) -> Draws:
    """Draw pairs from a joint posterior or from two priors, and one new observation for each."""
    advice = ""
    if isinstance(belief, Joint):
        check_names(belief.parameters, data)
        rng, stream = random_stream(belief._marginals, seed)
        names, pair = belief.parameters, list(belief._draw(data.simulations, rng))
    else:
        model = JointModel.of(belief, data)
        singles = [getattr(prior, "examples", [prior])[0] for prior in model.priors]
        rng, stream = random_stream(singles, seed)
        names, pair = model.names, model.draw_from_prior(data.simulations, rng)
        advice = " Do the priors allow values that the model rejects, such as a negative std?"
    try:
        values = data.simulate(rng, *(pair[names.index(name)] for name in data.parameters))
        if not np.isfinite(values).all():
            raise ValueError("The model has no distribution at some of the pairs")
    except ValueError as error:
        raise ValueError(f"{str(error).rstrip('.')}.{advice}") from None
    return Draws.sampled(values, None, stream)
