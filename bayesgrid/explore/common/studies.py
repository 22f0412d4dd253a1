"""Repeated studies, simulated and in the long run, for the coverage explorer."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from bayesgrid.distributions import Discrete, as_distribution
from bayesgrid.explore.common.frequentist import sampling_of
from bayesgrid.explore.common.setup import updated
from bayesgrid.inference import ModelData
from bayesgrid.text.checks import Array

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


def check_repeatable(prior: Any, data: Any) -> None:
    """Refuse a problem from which no new study can be simulated."""
    if isinstance(data, ModelData) and data.has_covariates:
        raise ValueError("Repeating a study needs a model that is the same for every observation.")
    if not prior.is_proper:
        raise ValueError("This prior has an infinite area, so no true value can be drawn from it.")


def repeat_study(prior: Any, data: Any, theta: float | None, mass: float, seed: int) -> Studies:
    """Simulate studies like `data`, at `theta` or else at values drawn from the prior."""
    check_repeatable(prior, data)
    sampling, rng = sampling_of(data), np.random.default_rng(seed)
    luck, place = rng.random((2, _STUDIES if sampling else _MODEL_STUDIES))
    true = prior.quantile(np.sort(place)) if theta is None else np.full(luck.size, theta)
    if sampling:
        return Studies(true, *sampling.credible(prior, sampling.draw(true, luck), (1 - mass) / 2))
    repeats = (as_distribution(data.model(x)).quantile(rng.random(data.size)) for x in true)
    found = [updated(prior, ModelData(values, data.model)).eti(mass) for values in repeats]
    return Studies(true, *np.transpose([(each.low, each.high) for each in found]))


def long_run(prior: Any, data: Any, mass: float, thetas: Array) -> LongRun | None:
    """Return the coverage at the sorted `thetas`, or None for a model of the user's own."""
    if not (sampling := sampling_of(data)):
        return None
    separate, tail = isinstance(prior, Discrete), (1 - mass) / 2
    reach = sampling.reach(np.append(thetas, prior.support if separate else []))
    # Between these outcomes, if there are others, the intervals' ends are interpolated.
    few = separate and prior.values.size <= 50
    outcomes = sampling.outcomes(reach, 4001 if few else 201)
    credible = sampling.credible(prior, outcomes, tail)

    def share(theta: Array, lows: Array, highs: Array) -> Array:
        # Both ends rise with the outcome, so the intervals that hold θ come from one run of them.
        dust = 1e-12 * (thetas[-1] - thetas[0])
        first = np.interp(theta - dust, highs, outcomes, right=np.inf)
        last = np.interp(theta + dust, lows, outcomes, left=-np.inf)
        if sampling.step:
            first, last = np.ceil(first), np.floor(last) + 1
        return np.fmax(sampling.at_least(first, theta) - sampling.at_least(last, theta), 0)

    # Given its data, each interval holds θ with probability `mass`, so that is the average
    # over the prior too. With a discrete prior the intervals hold somewhat more.
    average = float(share(prior.values, *credible) @ prior.mass) if separate else mass
    confidence = sampling.confidence(outcomes, tail)
    return LongRun(share(thetas, *credible), share(thetas, *confidence), average)
