"""Sliders that change a prior, and the priors that they make."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import (
    Beta,
    Density,
    Discrete,
    Distribution,
    Gamma,
    Normal,
    Triangle,
    UndefinedError,
)
from bayesgrid.distributions.internal.integrated import Integrated
from bayesgrid.explore.common.sliders import round_values, slider, uneven_slider
from bayesgrid.plot.scene.ranges import Range

_BETA_WEIGHTS = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 40, 50, 60, 80, 100, 150, 200]
_FACTORS = [0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10, 20, 50]
_WITH_MEAN_AND_WEIGHT: dict[type, Callable[[Any, float, float], Distribution]] = {
    Beta: lambda _, mean, weight: Beta(mean * weight, (1 - mean) * weight),
    Gamma: lambda own, mean, weight: Gamma(mean * own.rate * weight, rate=own.rate * weight),
    Normal: lambda own, mean, weight: Normal(mean, own.std() / math.sqrt(weight)),
}


def adjustable_prior(prior: Any, xlim: Range) -> tuple[dict[str, Any], Callable[..., Any]]:
    """Return sliders that open on `prior`, and the function from their values to a prior.

    A Beta's weight is a + b, the number of trials that it is worth. Other weights are
    multiples of the prior's own. Outside the conjugate families the weight is a power to
    which the prior is raised, so that 0 is flat.
    """
    if type(prior) not in _WITH_MEAN_AND_WEIGHT:
        weights = uneven_slider("prior weight", _powers(prior), 1, "×")
        return {"prior_weight": weights}, lru_cache(32)(
            lambda prior_weight: reshaped(prior, power=prior_weight)
        )
    mean, (low, high) = prior.mean(), prior.support
    if isinstance(prior, Beta):
        weight = prior.a + prior.b
        more = [weight * factor for factor in _FACTORS if weight * factor > _BETA_WEIGHTS[-1]]
        weights = uneven_slider("prior weight", _BETA_WEIGHTS + more, weight)
    else:
        weight, weights = 1, uneven_slider("prior weight", _FACTORS, 1, "×")

    def build(prior_weight: float, prior_mean: float = mean) -> Distribution:
        if (prior_mean, prior_weight) == (mean, weight):
            return prior
        return _WITH_MEAN_AND_WEIGHT[type(prior)](prior, prior_mean, prior_weight)

    means = slider("prior mean", [x for x in round_values(xlim) if low < x < high], mean)
    return {"prior_mean": means, "prior_weight": weights}, build


def movable_peak(prior: Triangle, xlim: Range) -> tuple[dict[str, Any], Callable[..., Any]]:
    """Return a slider for a triangle's peak, and the function from its value to a prior."""
    peaks = [x for x in round_values(xlim) if prior.low <= x <= prior.high]
    controls = {"peak": slider("triangle's peak", peaks, prior.peak)}
    return controls, lambda peak: Triangle(prior.low, prior.high, mode=peak)


@np.errstate(all="ignore")
def _powers(prior: Any) -> list[float]:
    """Return the powers that change the prior: none if it is flat."""
    logs = prior.log_mass if isinstance(prior, Discrete) else prior.log_weight(prior.landmarks)
    if np.ptp(logs[np.isfinite(logs)]) < 1e-9:
        return []
    return [0, *_FACTORS] if math.isfinite(prior.support[1] - prior.support[0]) else _FACTORS


def reshaped(prior: Any, *, power: float = 1, cut: float = math.inf) -> Any:
    """Return `prior` raised to `power`, and made zero above `cut`."""
    low, high = prior.support
    if power == 1 and cut >= high:
        return prior
    nothing_left = ValueError(f"That rules out every value the prior allows: it starts at {low:g}.")
    if isinstance(prior, Discrete):
        kept = (prior.values <= cut) & np.isfinite(prior.log_mass)
        if not kept.any():
            raise nothing_left
        return Discrete.from_logs(prior.values[kept], power * prior.log_mass[kept])
    if cut <= low:
        raise nothing_left

    def log_kernel(x: Array) -> Array:
        return np.fmax(power * prior.log_weight(x), -np.inf)

    name = f"{prior}" + f" to the power {power:g}" * (power != 1) + f" up to {cut:g}" * (cut < high)
    result = Integrated(log_kernel, (low, min(high, cut)), prior.landmarks, prior.corners, name)
    try:
        _ = result.panels
    except UndefinedError:  # Its area is infinite, which only a Density allows.
        return Density(lambda x: np.exp(log_kernel(x)), low, min(high, cut))
    return result
