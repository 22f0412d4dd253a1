"""The distribution of future data."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from bayesgrid.distributions import (
    Beta,
    Continuous,
    Discrete,
    Distribution,
    Draws,
    Gamma,
    Mixture,
    Normal,
    as_distribution,
)
from bayesgrid.distributions.base import Seed
from bayesgrid.distributions.integrated import Integrated
from bayesgrid.models.base import BinomialData, Data, NormalData, PoissonData
from bayesgrid.models.custom import ModelData
from bayesgrid.text import checks
from bayesgrid.text.checks import Array

MOST_OUTCOMES = 1_000_000
SIMULATIONS = 100_000
# SciPy takes about a millisecond to build each distribution for a model that takes no arrays.
SLOW_SIMULATIONS = 4000
_NO_MASS = "The distribution has no mass on the values that θ can take."


def predictive(
    posterior: Any,
    data: Data,
    *,
    trials: int | None = None,
    periods: float | None = None,
    seed: Seed = None,
) -> Distribution:
    """Return the distribution of new data, averaged over the uncertainty in θ.

    Parameters
    ----------
    posterior : distribution
        By any route. Give a prior to get the prior predictive distribution.
    data : BinomialData, PoissonData, NormalData or ModelData
        Names the model. Its observations are not used again.
    trials : int, optional
        For binomial data, the number of new trials; by default, as many as in `data`.
    periods : float, optional
        For Poisson data, the number of new periods whose total is predicted; by default 1.
    seed : int, optional
        For the cases that are simulated.

    Returns
    -------
    Distribution
        For counts, an exact `Discrete` of up to a million outcomes. For normal data with a
        normal posterior, a `Normal`. Otherwise 100,000 `Draws` of one new observation (4,000
        if the model takes only one θ at a time).

    Examples
    --------
    >>> import bayesgrid as bg
    >>> future = bg.predictive(bg.Beta(15, 4), bg.BinomialData(14, 17), trials=10)
    >>> round(future.prob(at_least=8), 4)
    0.6422
    """
    belief = as_distribution(posterior)
    if not isinstance(data, Data):
        raise TypeError(f"data must be the data object, not {type(data).__name__}.")
    for name, given, kind in (("trials", trials, BinomialData), ("periods", periods, PoissonData)):
        if given is not None and not isinstance(data, kind):
            raise TypeError(f"{name}= applies to {kind.__name__}, not {type(data).__name__}.")
    if isinstance(belief, Draws) and (
        belief.min() < data.bounds[0] or belief.max() > data.bounds[1]
    ):
        raise ValueError(
            "θ lies from {:g} to {:g}, but the draws run from {:g} to {:g}.".format(
                *data.bounds, *belief.support
            )
        )
    with np.errstate(all="ignore"):
        if isinstance(data, BinomialData):
            trials = data.trials if trials is None else trials
            return _successes(belief, checks.whole(trials, "trials", most=MOST_OUTCOMES))
        if isinstance(data, PoissonData):
            return _events(belief, checks.positive(1 if periods is None else periods, "periods"))
    if isinstance(data, NormalData) and isinstance(belief, Normal):
        return Normal(belief.mean(), math.hypot(belief.std(), data.std))
    return _simulate(belief, data, seed)


def _successes(belief: Distribution, trials: int) -> Discrete:
    counts = np.arange(trials + 1.0)
    if isinstance(belief, Beta):
        k = counts[:-1]
        ratios = (trials - k) * (belief.a + k) / ((k + 1) * (belief.b + (trials - k - 1)))
        return _from_ratios(counts, ratios)
    ways = -scipy.special.betaln(counts + 1, trials - counts + 1) - math.log(trials + 1)

    def log_chance(k: Any, theta: Array) -> Array:
        return ways[k] + k * _log(theta) + (trials - k) * _log(1 - theta)

    # Each outcome's probability is a bump in θ; these points are evenly spaced in bump widths.
    cuts = np.sin(np.linspace(0, np.pi / 2, math.isqrt(trials) + 2)) ** 2
    theta, weights = _atoms(belief, (0.0, 1.0), cuts)
    return _average(log_chance, theta, weights, trials * theta, trials)


def _events(belief: Distribution, periods: float) -> Discrete:
    rate = max(belief.quantile(1 - 1e-14) * periods, 0)
    if not rate < MOST_OUTCOMES:
        raise ValueError(
            f"The predicted count could reach {rate:.3g}, but the limit is {MOST_OUTCOMES:,}. "
            "Predict for fewer periods, or from a narrower distribution."
        )
    most = math.ceil(rate + _reach(rate))
    counts = np.arange(most + 1.0)
    if isinstance(belief, Gamma):
        k = counts[:-1]
        return _from_ratios(counts, (belief.shape + k) / (k + 1) / (1 + belief.rate / periods))
    factorials = scipy.special.gammaln(counts + 1)

    def log_chance(k: Any, theta: Array) -> Array:
        return k * _log(theta * periods) - theta * periods - factorials[k]

    cuts = np.arange(math.isqrt(most) + 2.0) ** 2 / periods
    theta, weights = _atoms(belief, (0.0, most / periods), cuts)
    return _average(log_chance, theta, weights, periods * theta, most)


def _log(x: Array) -> Array:
    """A log whose value at 0 is finite, so that 0 × log 0 is 0."""
    return np.maximum(np.log(x), -1e300 / MOST_OUTCOMES)


def _reach(mean: float) -> float:
    """How far from its mean a count can be before its probability is below about 1e-30."""
    return 12 * math.sqrt(mean) + 40


def _from_ratios(counts: Array, ratios: Array) -> Discrete:
    return Discrete.from_logs(counts, np.concatenate([[0], np.cumsum(np.log(ratios))]))


def _atoms(belief: Distribution, bounds: tuple[float, float], cuts: Array) -> tuple[Array, Array]:
    """Sorted values of θ within `bounds`, with weights that stand in for the distribution."""
    low, high = max(belief.support[0], bounds[0]), min(belief.support[1], bounds[1])
    if isinstance(belief, Mixture):
        parts = [_atoms(part, bounds, cuts) for part in belief.parts]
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
    elif isinstance(belief, Discrete):
        theta, weights = belief.values, belief.mass
    else:
        theta, weights = np.unique(np.asarray(belief), return_counts=True)
    kept = np.flatnonzero((theta >= low) & (theta <= high) & (weights > 0))
    kept = kept[np.argsort(theta[kept], kind="stable")]
    return theta[kept], weights[kept]


def _average(
    log_chance: Callable[[Any, Array], Array], theta: Array, weights: Array, means: Array, most: int
) -> Discrete:
    """Average the model's probabilities over θ, skipping counts that a θ cannot reach."""
    if not theta.size:
        raise ValueError(_NO_MASS)
    mass = np.zeros(most + 1)
    rows = max(64, 2**16 // (most + 1))
    for start in range(0, theta.size, rows):
        part = slice(start, start + rows)
        first, last = means[part][[0, -1]]
        reach = _reach(last)
        k = np.arange(max(0, math.floor(first - reach)), min(most, math.ceil(last + reach)) + 1)
        mass[k] += weights[part] @ np.exp(log_chance(k, theta[part, None]))
    return Discrete.from_logs(np.arange(most + 1.0), np.log(mass))


def _simulate(belief: Distribution, data: Any, seed: Seed) -> Draws:
    rng, stream = belief._random_stream(seed)
    theta = belief.sample(SIMULATIONS, rng).values
    if not isinstance(data, ModelData):
        return Draws.sampled(rng.normal(theta, data.std), None, stream)
    if data.has_covariates:
        raise ValueError(
            "This model differs from one observation to the next. To predict, give a ModelData "
            "whose model describes the one new observation."
        )
    theta = theta[data.accepts(theta)]
    if not theta.size:
        raise ValueError(_NO_MASS)

    def observe(source: Any) -> Any:
        if isinstance(source, Distribution):
            return source.sample(1, rng)[0]
        return source.rvs(random_state=rng) if hasattr(source, "rvs") else source.sample(rng=rng)

    try:
        values: Array = np.asarray(observe(data.model(theta.copy())), dtype=float).reshape(
            theta.shape
        )
    except (TypeError, ValueError):  # The model takes one θ at a time.
        values = np.array([observe(data.model(x)) for x in theta[:SLOW_SIMULATIONS]], float).ravel()
    return Draws.sampled(values, None, stream)
