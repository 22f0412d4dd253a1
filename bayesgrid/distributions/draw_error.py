"""Monte Carlo standard errors. Each is None where the draws cannot support one."""

import math

import numpy as np

from bayesgrid.text.checks import Array

_FEWEST_EFFECTIVE = 30
_FEWEST_IN_TAIL = 10


def effective_size(series: np.ndarray) -> float:
    """How many independent draws a chain is worth, by Geyer's initial positive sequence."""
    batch = math.ceil(series.size / 4095)
    means = series[: series.size // batch * batch].reshape(-1, batch).mean(axis=1)
    spectrum = np.abs(np.fft.rfft(means - means.mean(), 2 << means.size.bit_length())) ** 2
    covariances = np.fft.irfft(spectrum)[: means.size // 2 * 2] / means.size
    pairs = covariances[::2] + covariances[1::2]
    positive = pairs[: np.append(pairs <= 0, True).argmax()]
    long_run = 2 * np.minimum.accumulate(positive).sum() - covariances[:1].sum()
    return float(series.var() * means.size / long_run) if long_run > 0 else float(series.size)


def of_mean(ordered: Array, effective: float) -> float | None:
    """The standard error of the mean, unless the tails suggest an infinite variance."""
    if effective < _FEWEST_EFFECTIVE or not 0 < ordered[-1] - ordered[0] < math.inf:
        return None
    count = math.isqrt(ordered.size) + 1
    extremes = np.concatenate([ordered[:count], ordered[-count:]]) - ordered[ordered.size // 2]
    distances = np.sort(np.abs(extremes))[-count:]
    # Hill's estimate of 1 / (tail index); the variance is finite when it is below 1/2.
    if distances[0] > 0 and np.log(distances[1:] / distances[0]).mean() > 0.45 + 1 / count:
        return None
    return float(ordered.std(ddof=1)) / math.sqrt(effective)


def of_proportion(p: float, effective: float) -> float | None:
    """The standard error of the proportion `p` of the draws."""
    if effective < _FEWEST_EFFECTIVE or not 0 < p < 1:
        return None
    return math.sqrt(p * (1 - p) / effective)


def of_quantile(ordered: Array, p: float, effective: float) -> float | None:
    """The spread of the draws whose ranks could, by chance, have been the quantile's."""
    error = of_proportion(p, effective)
    if error is None or min(p, 1 - p) * effective < _FEWEST_IN_TAIL:
        return None
    centre, spread = p * (ordered.size - 1), error * ordered.size
    reach = 3 * spread if min(p, 1 - p) > 6 * error else 2.5 * spread
    ranks = np.arange(max(0, round(centre - reach)), min(ordered.size, round(centre + reach) + 1))
    nearby = ordered[ranks]
    if not 0 < nearby[-1] - nearby[0] < math.inf:
        return None
    return math.sqrt(np.cov(nearby, aweights=np.exp(-0.5 * ((ranks - centre) / spread) ** 2)))
