"""The sum of two independent quantities that have densities."""

import math
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
import scipy

from bayesgrid.common.errors import UndefinedError
from bayesgrid.common.types import Array
from bayesgrid.distributions.base import Region
from bayesgrid.distributions.continuous import Continuous
from bayesgrid.distributions.families import Family
from bayesgrid.distributions.internal.integrated import Integrated
from bayesgrid.distributions.mixture import Mixture
from bayesgrid.numerics.convolution import Term, convolve, thinned
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.numerics.interpolation import Interpolant
from bayesgrid.numerics.search import Function, local_peaks, solve

# One integral gives a probability above this to six digits; a smaller one needs the whole density.
_SMALL = 1e-4
_MOST_ONE_BY_ONE = 8
_SCORES = np.linspace(-4.2, 4.2, 29)


class SumOfDensities(Continuous):
    """The distribution of X + Y.

    A few probabilities or quantiles are integrated one by one, which is quick. Anything more
    goes to an interpolation of the whole density, made once.
    """

    def __init__(self, x: Continuous, y: Continuous, name: str) -> None:
        # The second term's CDF is evaluated often, and a family's is the quickest.
        self._x, self._y = (y, x) if isinstance(x, Family) else (x, y)
        self._name = name
        self.support = x.support[0] + y.support[0], x.support[1] + y.support[1]

    def __repr__(self) -> str:
        return self._name

    def mean(self) -> float:
        return self._x.mean() + self._y.mean()

    def std(self) -> float:
        return math.hypot(self._x.std(), self._y.std())

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        return self._x._draw(size, rng) + self._y._draw(size, rng)

    @cached_property
    def _terms(self) -> tuple[Term, Term]:
        return _term(self._x), _term(self._y)

    def _integrate(self, z: Array, cumulative: bool) -> Array:
        return convolve(*self._terms, z, cumulative)

    def _prob(self, region: Region) -> float:
        ends = np.array([region.low, region.high])
        below = np.where(ends > self.support[0], 1.0, 0.0)
        inside = (ends > self.support[0]) & (ends < self.support[1])
        below[inside] = np.exp(self._integrate(ends[inside], True))
        result = float(below[1] - below[0])
        return result if result > _SMALL else self._whole._prob(region)

    @cached_property
    def _rough_table(self) -> tuple[Array, Array]:
        """Sums of the terms' quantiles, in order, and roughly the probability below each."""
        levels, weights = scipy.special.ndtr(_SCORES), np.exp(-(_SCORES**2) / 2)
        sums = np.add.outer(self._x._quantile(levels), self._y._quantile(levels)).ravel()
        order = np.argsort(sums)
        shares = np.outer(weights, weights).ravel()[order] / weights.sum() ** 2
        return sums[order], shares.cumsum() - shares / 2

    def _quantile(self, p: Array) -> Array:
        if p.size > _MOST_ONE_BY_ONE or (np.minimum(p, 1 - p) < _SMALL).any():
            return self._whole._quantile(p)
        sums, below = self._rough_table
        guess = np.interp(p, below, sums)
        reach = np.maximum(guess - sums[0], sums[-1] - guess)
        scale = 1e4 * np.minimum(p, 1 - p)  # The last Newton step is taken from within 1e-6.

        def miss(z: Array) -> tuple[Array, Array]:
            excess = np.exp(self._integrate(z, True)) - p
            return excess / scale, np.exp(self._integrate(z, False)) / scale

        return solve(miss, guess - reach, guess + reach)

    @cached_property
    def corners(self) -> Array:
        sums = np.add.outer(_breaks(self._x), _breaks(self._y))
        return np.union1d(sums, self.support)

    @cached_property
    @np.errstate(all="ignore")
    def _whole(self) -> Continuous:
        """The density, in stretches that end wherever it may be infinite."""
        (x, y), (first, second) = (self._x, self._y), self._terms
        poles = np.add.outer(*(c.corners[c._log_density(c.corners) == np.inf] for c in (x, y)))
        hints = np.concatenate(
            [
                np.add.outer(_peaks(first), second.edges).ravel(),
                np.add.outer(_peaks(second), first.edges).ravel(),
                self._rough_table[0][::20],
            ]
        )
        parts, log_masses = [], []
        for ends in pairwise(np.union1d(poles, self.support).tolist()):
            part = _interpolated(
                partial(self._integrate, cumulative=False), ends, hints, self.corners
            )
            try:
                log_masses.append(part.panels.log_total)
            except NoMassError:
                continue
            parts.append(part)
        if not abs(np.exp(log_masses).sum() - 1) < 1e-6:
            raise UndefinedError(
                f"The density of {self} is too sharp to be integrated accurately. Use draws, "
                "as in a.sample(100_000) + b.sample(100_000)."
            )
        return parts[0] if len(parts) == 1 else Mixture.from_logs(parts, np.array(log_masses))

    _noise = 1e-9

    def _trace(self) -> Array:
        return self._whole.landmarks

    def _logpdf(self, z: Array) -> Array:
        return self._whole._log_density(z)

    def _rough_cdf(self, z: Array) -> Array:
        return self._whole._rough_cdf(z)

    def _cdf(self, z: Array) -> Array:
        return self._whole._cdf(z)

    def _sf(self, z: Array) -> Array:
        return self._whole._sf(z)


def _interpolated(
    log_density: Function, ends: tuple[float, float], hints: Array, corners: Array
) -> Integrated:
    fit = Interpolant(log_density, *ends, hints, corners)
    return Integrated(fit, ends, np.append(fit.edges, hints), corners)


def _breaks(d: Continuous) -> Array:
    return np.unique(d.corners[np.isfinite(d.corners)])


def _term(d: Continuous) -> Term:
    x, breaks = d.landmarks, _breaks(d)
    if d._is_slow:
        d = _interpolated(d._log_density, d.support, x, breaks)
    return Term(d._log_density, d._rough_cdf, np.union1d(thinned(x, d._log_density(x)), breaks))


def _peaks(term: Term) -> Array:
    heights = np.pad(term.log_density(term.edges), 1, constant_values=-np.inf)
    return term.edges[local_peaks(heights) - 1]
