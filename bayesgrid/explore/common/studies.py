"""Repeated studies, simulated and in the long run, for the coverage explorer."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Discrete
from bayesgrid.explore.common.credible import credible_intervals
from bayesgrid.explore.common.inputs import updated

_STUDIES = 50
_MODEL_STUDIES = 12  # With ModelData, each study needs an integration of its own.


class Studies(NamedTuple):
    """Each study's true θ and the ends of its equal-tailed credible interval."""

    thetas: Array
    lows: Array
    highs: Array

    @property
    def hit(self) -> np.ndarray:
        return (self.lows <= self.thetas) & (self.thetas <= self.highs)


class LongRun(NamedTuple):
    """Each kind of interval's coverage at some θs, and the credible kind's over the prior."""

    credible: Array
    confidence: Array
    average: float


def check_proper(prior: Any) -> None:
    """Refuse a prior that cannot be sampled."""
    if not prior.is_proper:
        raise ValueError("This prior has an infinite area, so no true value can be drawn from it.")


def repeat_study(
    prior: Any, data: Any, theta: float | None, seed: int
) -> Callable[[float], Studies]:
    """Simulate studies like `data`, at `theta` or else at values drawn from the prior.

    Returns the function from a mass to their intervals.
    """
    check_proper(prior)
    statistic, rng = data.statistic(), np.random.default_rng(seed)
    levels, place = rng.random((2, _STUDIES if statistic else _MODEL_STUDIES))
    true = prior.quantile(np.sort(place)) if theta is None else np.full(levels.size, theta)
    if statistic:
        outcomes = statistic.quantile(true, levels)
        return lambda mass: Studies(
            true, *credible_intervals(statistic, prior, outcomes, (1 - mass) / 2)
        )
    posteriors = [updated(prior, data.repeated(x, rng)) for x in true]
    return lambda mass: Studies(true, *np.transpose([tuple(d.eti(mass)) for d in posteriors]))


def long_run(prior: Any, data: Any, mass: float, thetas: Array) -> LongRun | None:
    """Return the coverage at the sorted `thetas`, or None for a model of the user's own."""
    if not (statistic := data.statistic()):
        return None
    separate, tail = isinstance(prior, Discrete), (1 - mass) / 2
    reach = statistic.reach(np.append(thetas, prior.support if separate else []))
    # Intervals are computed for a limited number of outcomes, and interpolated between them.
    few = separate and prior.values.size <= 50
    outcomes = statistic.outcomes(reach, 4001 if few else 201)
    credible = credible_intervals(statistic, prior, outcomes, tail)

    def share(theta: Array, lows: Array, highs: Array) -> Array:
        # Both ends rise with the outcome, so the intervals that hold θ come from one run of them.
        slack = 1e-12 * (thetas[-1] - thetas[0])
        first = np.interp(theta - slack, highs, outcomes, right=np.inf)
        last = np.interp(theta + slack, lows, outcomes, left=-np.inf)
        if statistic.step:
            first, last = np.ceil(first), np.floor(last) + 1
        return np.fmax(statistic.at_least(first, theta) - statistic.at_least(last, theta), 0)

    # Given its data, each interval holds θ with probability `mass`, so that is the average
    # over the prior too. With a discrete prior the intervals hold somewhat more.
    average = float(share(prior.values, *credible) @ prior.mass) if separate else mass
    confidence = statistic.confidence(outcomes, tail)
    return LongRun(share(thetas, *credible), share(thetas, *confidence), average)
