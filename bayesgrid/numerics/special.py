"""Log probabilities that keep their digits when counts run to billions."""

import math

import numpy as np
import scipy

from bayesgrid.common.types import Array

# Below this count the textbook formulas lose less than 1e-11 to cancellation.
LARGE_COUNT = 10_000


def log_poisson(count: float, rate: Array) -> Array:
    """Return log(rate**count * exp(-rate) / count!), for any real count above -1."""
    if count < LARGE_COUNT:
        return _times_log(count, rate) - rate - math.lgamma(count + 1)
    # Measure from the peak at rate = count, so that no two huge terms cancel.
    excess = (rate - count) / count
    log_ratio = np.where(excess > -0.5, np.log1p(excess), np.log(rate / count))
    return count * (log_ratio - excess) + _log_poisson_peak(count)


def log_beta_density(a: float, b: float, x: Array) -> Array:
    """Return the log density of Beta(a, b) at `x` from 0 to 1."""
    if a + b < LARGE_COUNT:
        upper = (b - 1) * np.log1p(-x) if b != 1 else 0
        return _times_log(a - 1, x) + upper - (math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b))
    # Two Poisson counts, given their total, are binomial.
    total = a + b - 2
    counts = log_poisson(a - 1, total * x) + log_poisson(b - 1, total * (1 - x))
    return counts - _log_poisson_peak(total) + math.log(total + 1)


def gamma_cdf(shape: float | Array, x: float | Array) -> Array:
    """Return the CDF of a Gamma with rate 1.

    For a large shape SciPy's series stops short in the lower tail (at a billion it is out by
    a factor of three), so that tail comes from Temme's uniform expansion, DLMF 8.12.
    """
    result = np.array(scipy.special.gammainc(shape, x))
    if np.max(shape) >= LARGE_COUNT:
        shapes, points = np.broadcast_arrays(shape, x)
        far = (shapes >= LARGE_COUNT) & (points > 0) & (points < shapes - 3 * np.sqrt(shapes))
        a = shapes[far]
        excess = points[far] / a - 1
        eta = -np.sqrt(2 * (excess - np.log1p(excess)))
        z = eta * np.sqrt(a)
        series = 1 / excess - 1 / eta - 1 / (540 * a)
        result[far] = scipy.special.ndtr(z) - series * np.exp(-z * z / 2) / np.sqrt(2 * np.pi * a)
    return result


def log_sum(logs: Array) -> float:
    """Return log(sum(exp(logs))) at a twentieth of the call overhead of SciPy's logsumexp."""
    top = logs.max(initial=-np.inf)
    return float(top + np.log(np.exp(logs - top).sum())) if math.isfinite(top) else float(top)


def _times_log(power: float, x: Array) -> Array:
    return power * np.log(x) if power else np.zeros_like(x)


def _log_poisson_peak(count: float) -> float:
    """Stirling's series for `log_poisson(count, count)`."""
    return -0.5 * math.log(2 * math.pi * count) - 1 / (12 * count) + 1 / (360 * count**3)
