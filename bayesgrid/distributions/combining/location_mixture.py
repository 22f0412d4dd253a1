"""The sum of a quantity that has a density and an independent one that has masses."""

import math
from functools import partial

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions.continuous import LANDMARK_LEVELS, Continuous
from bayesgrid.distributions.discrete import Discrete
from bayesgrid.numerics.convolution import thinned
from bayesgrid.numerics.search import Function, solve

MOST_COPIES = 2000
_PAIRS_AT_ONCE = 2**18


class LocationMixture(Continuous):
    """A copy of `density` moved to each value of `masses`, and weighted by its mass."""

    def __init__(self, density: Continuous, masses: Discrete, name: str) -> None:
        likely = masses.mass > (0 if np.count_nonzero(masses.mass) <= MOST_COPIES else 1e-18)
        if likely.sum() > MOST_COPIES:
            raise ValueError(
                f"A density can be combined with at most {MOST_COPIES:,} values, not "
                f"{likely.sum():,}. Use draws, as in a.sample(100_000) + b.sample(100_000)."
            )
        self._density, self._masses, self._name = density, masses, name
        self._shifts, self._weights = masses._numbers[likely], masses.mass[likely]
        low, high = (self._shifts[[0, -1]] + density.support).tolist()
        self.support = low, high

    def __repr__(self) -> str:
        return self._name

    def mean(self) -> float:
        return self._density.mean() + self._masses.mean()

    def std(self) -> float:
        return math.hypot(self._density.std(), self._masses.std())

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        return self._density._draw(size, rng) + self._masses._draw(size, rng)

    def _offsets(self, z: Array) -> list[Array]:
        """Each z less each shift, in blocks of rows that fit in memory."""
        blocks = np.array_split(z, 1 + z.size * self._shifts.size // _PAIRS_AT_ONCE)
        return [block[:, None] - self._shifts for block in blocks]

    def _blend(self, function: Function, z: Array) -> Array:
        blocks = [function(x.ravel()).reshape(x.shape) @ self._weights for x in self._offsets(z)]
        return np.minimum(np.concatenate(blocks), 1)

    def _logpdf(self, z: Array) -> Array:
        blocks = []
        for x in self._offsets(z):
            logs = self._density._log_density(x.ravel()).reshape(x.shape)
            # Where one copy ends and the next begins, the shared point belongs to the next.
            low, high = self._density.support
            logs[(x == high) & (x == low).any(axis=1, keepdims=True)] = -np.inf
            blocks.append(np.logaddexp.reduce(logs + np.log(self._weights), axis=1))
        return np.concatenate(blocks)

    def _rough_cdf(self, z: Array) -> Array:
        return self._blend(self._density._rough_cdf, z)

    def _cdf(self, z: Array) -> Array:
        result = self._rough_cdf(z)
        result[result < 1e-4] = self._blend(self._density._cdf, z[result < 1e-4])
        return result

    def _sf(self, z: Array) -> Array:
        result = 1 - self._rough_cdf(z)
        result[result < 1e-4] = self._blend(self._density._sf, z[result < 1e-4])
        return result

    def _quantile(self, p: Array) -> Array:
        inner = (p > 0) & (p < 1)
        result = np.where(p > 0, self.support[1], self.support[0])
        low, high = self._density._quantile(p[inner]) + self._shifts[[0, -1], None]
        result[inner] = solve(partial(self._miss, p=p[inner]), low, high)
        return result

    @property
    def corners(self) -> Array:
        return np.unique(np.add.outer(self._shifts, self._density.corners))

    @property
    def _noise(self) -> float:  # type: ignore[override]
        return self._density._noise

    def _with_turning_points(self, x: Array, heights: Array, sign: int) -> tuple[Array, Array]:
        # Points that differ by rounding alone have equal heights, which would pass for peaks.
        apart = np.append(True, np.diff(x) > 1e-13 * (np.abs(x[1:]) + np.ptp(self._shifts)))
        found, tops = super()._with_turning_points(x[apart], heights[apart], sign)
        x, first = np.unique(np.append(x, found), return_index=True)
        return x, np.append(heights, tops)[first]

    def _trace(self) -> Array:
        marks = self._density.landmarks
        marks = thinned(marks, self._density._log_density(marks))
        marks = np.union1d(marks, self._density._quantile(LANDMARK_LEVELS[10:-10]))
        # Of the shifts that lie closer together than the landmarks do, use only one.
        points = [np.nextafter(self.corners, side) for side in (-np.inf, np.inf)]
        for mark, gap in zip(marks, np.gradient(marks), strict=True):
            _, first = np.unique(np.round(2 * self._shifts / gap), return_index=True)
            points.append(mark + self._shifts[first])
        traced = np.concatenate(points)
        return np.clip(traced[np.abs(traced) < 1e300], *self.support)
