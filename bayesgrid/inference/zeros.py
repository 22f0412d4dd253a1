"""Refuse a posterior that zeros have cut into, unless they are true zeros of prior or model."""

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Discrete
from bayesgrid.inference.rounding import USE_LOGS, check_rounding, typical_values
from bayesgrid.models import Data
from bayesgrid.numerics.edges import edges_with_mass, ends_in_rounding
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.numerics.search import Function

_USE_DISCRETE = (
    "If θ can only be a whole number, use a Discrete prior, such as bg.Discrete(range(1, 1001))."
)


def impossible(prior: Continuous | Discrete, data: Data, tried: Array) -> NoMassError:
    """Return the error for data that have no probability at any of the values `tried`."""
    if tried.size:
        data.check_zeros(tried)
        if reason := data.why_impossible(tried):
            return NoMassError(f"There is no posterior from {prior} and {data}. {reason}")
    message = (
        f"There is no posterior: the prior, {prior}, is zero wherever the likelihood of {data} "
        "is not. Choose a prior that allows the values of θ that could give these data."
    )
    if data.cost:
        message += f" Or the likelihood may be too small for a floating-point number. {USE_LOGS}"
    return NoMassError(message)


def check_density(
    prior: Continuous, data: Data, log_product: Function, x: Array, logs: Array
) -> None:
    """Check the zeros of prior × likelihood, whose `logs` are known at the sorted `x`."""
    if logs.min() > -np.inf:
        return
    zero = x[logs == -np.inf]
    data.check_zeros(zero[prior.log_weight(zero) > -np.inf])
    top = logs.argmax()
    best, alone = x[top], np.isfinite(logs[max(top - 1, 0) : top + 2]).sum() == 1
    if alone and not data.accepts(best + np.array([-1e-9, 1e-9]) * (abs(best) or 1)).any():
        raise NoMassError(
            f"The model takes θ = {best:g}, but rejects the values around it. {_USE_DISCRETE}"
        )
    for edge, inside, outside in edges_with_mass(log_product, x, logs):
        if prior.log_weight(np.array([outside]))[0] > -np.inf:
            _check_model(data, log_product, edge, inside, outside)
        elif ends_in_rounding(prior.log_weight, edge, inside - outside):
            raise ValueError(
                f"Beyond θ = {edge:.4g}, where the posterior is still high, the prior's density "
                "is too small for a floating-point number. Check the units and any outliers, or "
                "use a prior with heavier tails or one of the kit's families."
            )


def check_values(prior: Discrete, data: Data, logs: Array) -> None:
    """Check the zeros of prior × likelihood, given its `logs` at a discrete prior's values."""
    allowed = prior.log_mass > -np.inf
    x, log_prior, logs = prior.values[allowed], prior.log_mass[allowed], logs[allowed]
    if logs.max() == np.inf:
        raise ValueError(f"The likelihood is infinite at θ = {x[logs.argmax()]:g}.")
    if logs.max() == -np.inf:
        raise impossible(prior, data, x[:0] if prior.names else x)
    if prior.names or not data.cost:
        return
    data.check_zeros(x[logs == -np.inf])

    def log_product(theta: Array) -> Array:
        return np.interp(theta, x, log_prior) + data.log_weight_on(np.clip(theta, x[0], x[-1]))

    for edge, inside, outside in edges_with_mass(log_product, x, logs):
        _check_model(data, log_product, edge, inside, outside)
    check_rounding(data, typical_values(x, logs))


def _check_model(data: Data, logs: Function, edge: float, inside: float, outside: float) -> None:
    if data.overflows(outside):
        cause = "the model's calculation overflows or underflows"
    elif ends_in_rounding(logs, edge, inside - outside):
        cause = "a probability in the model is too small for a floating-point number, or too near 1"
    else:
        return
    raise ValueError(
        f"Beyond θ = {edge:.4g}, where the posterior is still high, {cause}, and the likelihood "
        f"comes out as zero. {USE_LOGS}"
    )
