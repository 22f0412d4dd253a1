"""The problem that an explorer opens on, and the variations of it that its sliders make."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from bayesgrid.distributions import (
    Beta,
    Continuous,
    Density,
    Discrete,
    Distribution,
    Draws,
    Gamma,
    Normal,
    Triangle,
    UndefinedError,
    Uniform,
    as_distribution,
)
from bayesgrid.distributions.integrated import Integrated
from bayesgrid.explore.common.sliders import ladder, round_values, slider
from bayesgrid.inference import Grid, posterior
from bayesgrid.inference.discrete_posterior import update_masses
from bayesgrid.inference.grid import three_steps
from bayesgrid.inference.history import checked
from bayesgrid.models import BinomialData, Data
from bayesgrid.plot.scene.ranges import Range, bulk
from bayesgrid.text.checks import Array

# The lecture's example: 14 choices of the house that was not burning, in 17 trials.
DATA = BinomialData(successes=14, trials=17)
FLAT = Beta(1, 1)
TRIANGLE = Triangle(0, 1, mode=2 / 3)

POINTS = [3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 16, 21, 26, 31, 41, 51, 76, 101, 201, 501, 1001]
_SIZES = [0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200]
_BETA_WEIGHTS = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 40, 50, 60, 80, 100, 150, 200]
_FACTORS = [0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10, 20, 50]


def distribution(d: Any) -> Distribution:
    """Return the user's distribution, or else the lecture's posterior."""
    return posterior(FLAT, DATA) if d is None else as_distribution(d)


def problem(prior: Any, data: Any, usual_prior: Continuous = FLAT) -> tuple[Any, Data]:
    """Return the user's prior and data, with the lecture's for whichever is missing."""
    if prior is None and isinstance(data, Data) and data.stated_bounds != FLAT.support:
        raise ValueError(
            f"Give a prior to go with {type(data).__name__}: the lecture's is for a probability."
        )
    data = DATA if data is None else data
    prior = checked(usual_prior if prior is None else prior, data)
    if isinstance(prior, Discrete):
        prior = prior.covering(data.log_weight_on)
    return (FLAT if prior == Uniform(0, 1) else prior), data


def updated(prior: Any, data: Data) -> Distribution:
    """Return the posterior, without the warning that a coarse grid as prior would give."""
    return grid_of(prior, data) if isinstance(prior, Grid) else posterior(prior, data)


def grid_of(prior: Any, data: Data, bounds: Range = (0, 1), points: int = 2) -> Grid:
    """Return the grid that `bg.grid` would, with no warning however poor it is."""
    if isinstance(prior, Discrete):
        return update_masses(prior, data, Grid)
    return three_steps(prior, data, bounds, points)


def adjustable_prior(prior: Any, xlim: Range) -> tuple[dict[str, Any], Callable[..., Any]]:
    """Return sliders that open on `prior`, and the function from their values to a prior.

    A Beta's weight is a + b, the number of trials that it is worth. Other weights are
    multiples of the prior's own. Outside the conjugate families the weight is a power to
    which the prior is raised, so that 0 is flat.
    """
    if not isinstance(prior, Beta | Gamma | Normal):
        flat = [0] if math.isfinite(prior.support[1] - prior.support[0]) else []
        weights = ladder("prior weight", flat + _FACTORS, 1, "×")
        return {"prior_weight": weights}, lru_cache(32)(
            lambda prior_weight: reshaped(prior, power=prior_weight)
        )
    mean, (low, high) = prior.mean(), prior.support
    if isinstance(prior, Beta):
        weight = prior.a + prior.b
        more = [weight * factor for factor in _FACTORS if weight * factor > _BETA_WEIGHTS[-1]]
        weights = ladder("prior weight", _BETA_WEIGHTS + more, weight)
    else:
        weight, weights = 1, ladder("prior weight", _FACTORS, 1, "×")

    def build(prior_weight: float, prior_mean: float = mean) -> Distribution:
        if (prior_mean, prior_weight) == (mean, weight):
            return prior
        if isinstance(prior, Beta):
            return Beta(prior_mean * prior_weight, (1 - prior_mean) * prior_weight)
        if isinstance(prior, Gamma):
            return Gamma(prior_mean * prior.rate * prior_weight, rate=prior.rate * prior_weight)
        return Normal(prior_mean, prior.std() / math.sqrt(prior_weight))

    means = slider("prior mean", [x for x in round_values(xlim) if low < x < high], mean)
    return {"prior_mean": means, "prior_weight": weights}, build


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


def trials_slider(data: Data, least: int = 0, most: float = math.inf) -> Any:
    """Return a slider for the number of observations, set to the data's own."""
    size = data.size
    sizes = {*_SIZES, *(round(size * factor) for factor in _FACTORS if factor <= 10)}
    if size > _SIZES[-1]:
        sizes -= set(_SIZES[1:])
    kept = [n for n in sizes if data.most_resized and least <= n <= min(most, data.most_resized)]
    return ladder(f"{data.unit}s", kept, max(size, least))


def resized(data: Data, size: int, average: float | None = None) -> Data:
    """Return `size` observations like `data`; the data themselves if nothing has changed."""
    same = size == data.size and average in (None, data.average)
    return data if same else data.resized(size, average)


def symbol(xlabel: str) -> str:
    """Return the parameter's name for use within a sentence or formula: θ if it is long."""
    return xlabel if 0 < len(xlabel) <= 6 else "θ"


def cut_point(post: Distribution, usual: float, usable: Range) -> float:
    """Return the lecture's `usual` value if it is `usable`, or else a round one in `post`."""
    if usable[0] < usual < usable[1]:
        return usual
    low, high = bulk(post)
    quartile = post.quantile(0.25)
    return min(
        round_values((low, high), 20) if low < high else [low], key=lambda x: abs(x - quartile)
    )


def atoms(d: Distribution) -> tuple[Array, Array]:
    """Return sorted values and weights that stand in for `d` in an average."""
    if isinstance(d, Discrete):
        return d.values, d.mass
    if isinstance(d, Draws):
        return d.sorted, np.full(d.size, 1 / d.size)
    # Slices of probability, thinner towards the tails.
    edges = np.sin(np.linspace(0, np.pi / 2, 2001)) ** 2
    return d.quantile((edges[1:] + edges[:-1]) / 2), np.diff(edges)
