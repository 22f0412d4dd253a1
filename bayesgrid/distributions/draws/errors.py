"""Monte Carlo standard errors. Each is None where the draws cannot support one."""

import math
from typing import NamedTuple

import numpy as np

from bayesgrid.common.types import Array

_FEWEST_EFFECTIVE = 30
_FEWEST_IN_TAIL = 10
# Long chains are averaged in this many batches first, which is quicker and gives the same error.
_BATCHES = 4096, 256


class Dependence(NamedTuple):
    """How a set of draws depend on each other."""

    independent: bool = False
    chains: int = 1  # The draws are stored one chain after another.
    repeats: int = 1  # This many in a row were simulated from one draw of θ.
    resampled_from: float = math.inf  # The effective size of the draws that they were picked from.
    faults: tuple[str, ...] = ()  # What is wrong with the chains that they were computed from.

    def paired_with(self, other: "Dependence") -> "Dependence":
        """The dependence in a function of both sets of draws."""
        return Dependence(
            self.independent and other.independent,
            max(self.chains, other.chains),
            max(self.repeats, other.repeats),
            min(self.resampled_from, other.resampled_from),
            tuple(dict.fromkeys(self.faults + other.faults)),
        )

    def occurrences(self, values: Array) -> float:
        """How many times a typical draw occurs, through resampling or a chain's rejected moves."""
        resampled = 1 + values.size / self.resampled_from
        if self.independent:
            return resampled
        runs = np.diff(np.flatnonzero(np.diff(values[:100_000], prepend=np.nan, append=np.nan)))
        return resampled * float(runs @ runs / runs.sum())

    def effective_size(self, series: np.ndarray) -> float:
        """How many independent draws would give the mean of `series` as precisely."""
        own: float = series.size
        if not self.independent:
            own, coarse = (self._by_autocorrelation(series, count) for count in _BATCHES)
            # Chains that were interleaved, as by ravel(), are correlated only at longer lags.
            if coarse < own / 2 and series.size >= 1000:
                own = coarse
        return own / (1 + own / self.resampled_from)

    def _by_autocorrelation(self, series: np.ndarray, batches: int) -> float:
        """Geyer's initial monotone sequence, pooled over chains (Vehtari et al. 2021)."""
        chains = series.reshape(self.chains, -1)
        batch = self.repeats * math.ceil(series.size / self.repeats / batches)
        length = chains.shape[1] // batch
        if length < 4:  # Many short chains: their means are independent.
            spread = chains.mean(axis=1).var(ddof=1) if self.chains > 1 else 0
            return float(series.var() * self.chains / spread) if spread else 1.0
        means = chains[:, : length * batch].reshape(self.chains, length, batch).mean(axis=2)
        # About the overall mean, so that chains that disagree count as correlated.
        spectrum = np.abs(np.fft.rfft(means - means.mean(), 2 << (length - 1).bit_length())) ** 2
        covariances = np.fft.irfft(spectrum.mean(axis=0))[: length // 2 * 2] / length
        pairs = covariances[::2] + covariances[1::2]
        positive = pairs[: np.append(pairs <= 0, True).argmax()]
        long_run = 2 * np.minimum.accumulate(positive).sum() - covariances[0]
        # Negative correlation can make that sum 0 or less. The cap is the one that Stan uses.
        cap = series.size * max(math.log10(series.size), 1)
        return min(float(series.var() * means.size / long_run), cap) if long_run > 0 else cap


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
