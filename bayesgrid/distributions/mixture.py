"""A weighted blend of densities."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.common import checks
from bayesgrid.common.types import Array
from bayesgrid.distributions.base import Region
from bayesgrid.distributions.continuous import Continuous
from bayesgrid.distributions.discrete import Discrete
from bayesgrid.distributions.internal.from_scipy import as_distribution
from bayesgrid.numerics.search import solve
from bayesgrid.numerics.special import log_sum


class Mixture(Continuous):
    """A blend of distributions, for beliefs such as "either near 0.2 or near 0.8".

    Parameters
    ----------
    parts : sequence of distributions
        Each has a density. Or each is discrete, and the result is then a `Discrete`.
    weights : sequence of float
        One for each part; they are rescaled to add up to 1.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.Mixture([bg.Normal(-3, 0.5), bg.Normal(3, 0.5)], [0.6, 0.4]).hpdi(0.95)
    95% HPDI: [-4.03, -1.97] and [2.08, 3.92]
    """

    def __new__(cls, parts: Any = None, weights: Any = None) -> Any:
        listed = list(map(as_distribution, parts)) if isinstance(parts, Sequence) else []
        masses = [part for part in listed if isinstance(part, Discrete)]
        if not masses or len(masses) < len(listed):
            return super().__new__(cls)
        shares = _shares(parts, weights)
        return Discrete(
            [x for part in masses for x in part.names or part.values.tolist()],
            np.concatenate([share * part.mass for share, part in zip(shares, masses, strict=True)]),
        )

    def __init__(self, parts: Sequence[Any], weights: ArrayLike) -> None:
        shares = _shares(parts, weights)
        densities = []
        for part in map(as_distribution, parts):
            if not isinstance(part, Continuous):
                raise TypeError(
                    f"Each part of a Mixture needs a density, and {part} has none. To give one "
                    "value a probability of its own, use hypothesis_test(..., null_equals=)."
                )
            densities.append(part)
        with np.errstate(divide="ignore"):
            self._fill(densities, np.log(shares))

    @classmethod
    def from_logs(cls, parts: Sequence[Continuous], log_weights: Array) -> "Mixture":
        """Build a mixture from log weights, which may be too small for a float."""
        mixture = cls.__new__(cls)
        mixture._fill(parts, log_weights)
        return mixture

    def _fill(self, parts: Sequence[Continuous], log_weights: Array) -> None:
        used = log_weights > -np.inf
        self.parts = tuple(part for part, kept in zip(parts, used, strict=True) if kept)
        shifted = log_weights[used] - log_weights.max()
        self.log_weights = shifted - log_sum(shifted)
        self.weights = np.exp(self.log_weights)
        self.support = _hull([part.support for part in self.parts])
        self.parameter_range = _hull([part.parameter_range for part in self.parts])

    def __repr__(self) -> str:
        weights = ", ".join(f"{weight:.3g}" for weight in self.weights)
        return f"Mixture({list(self.parts)}, weights=[{weights}])"

    def _blend(self, verb: Callable[[Continuous], Any]) -> Any:
        return self.weights @ np.array([verb(part) for part in self.parts])

    @property
    def corners(self) -> Array:
        return np.concatenate([part.corners for part in self.parts])

    @property
    def _noise(self) -> float:  # type: ignore[override]
        return max(1e-12, float(self._blend(lambda part: part._noise)))

    def _trace(self) -> Array:
        ends = np.array([part.support for part in self.parts])
        ends = ends[np.isfinite(ends)]
        sides = [np.nextafter(ends, side) for side in (-np.inf, np.inf)]
        landmarks = [part.landmarks for part in self.parts]
        return np.clip(np.concatenate([*sides, *landmarks]), *self.support)

    def mean(self) -> float:
        return float(self._blend(lambda part: part.mean()))

    def std(self) -> float:
        within = self._blend(lambda part: part.std() ** 2)
        mean = self.mean()
        return math.sqrt(within + self._blend(lambda part: (part.mean() - mean) ** 2))

    def _logpdf(self, x: Array) -> Array:
        logs = np.array([part._log_density(x) for part in self.parts])
        # Where one part ends and the next begins, the shared point belongs to the next.
        starts = {part.support[0] for part in self.parts}
        for row, part in zip(logs, self.parts, strict=True):
            if part.support[1] in starts:
                row[x == part.support[1]] = -np.inf
        return np.logaddexp.reduce(logs + self.log_weights[:, None], axis=0)

    def _cdf(self, x: Array) -> Array:
        return np.minimum(self._blend(lambda part: part._cdf(x)), 1)

    def _rough_cdf(self, x: Array) -> Array:
        return self._blend(lambda part: part._rough_cdf(x))

    def _sf(self, x: Array) -> Array:
        return np.minimum(self._blend(lambda part: part._sf(x)), 1)

    def _prob(self, region: Region) -> float:
        return float(self._blend(lambda part: part._prob(region)))

    def _quantile(self, p: Array) -> Array:
        inner = (p > 0) & (p < 1)
        result = np.where(p > 0, self.support[1], self.support[0])
        each = np.array([part._quantile(p[inner]) for part in self.parts])
        result[inner] = solve(partial(self._miss, p=p[inner]), each.min(axis=0), each.max(axis=0))
        return result

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        chosen = np.searchsorted(np.cumsum(self.weights)[:-1], rng.random(size), side="right")
        values = np.empty(size)
        for index, part in enumerate(self.parts):
            slots = np.flatnonzero(chosen == index)
            if slots.size:
                values[slots] = part._draw(slots.size, rng)
        return values


def _shares(parts: Any, weights: ArrayLike) -> Array:
    if not isinstance(parts, Sequence):
        raise TypeError("Give the parts as a list: Mixture([first, second], [0.6, 0.4]).")
    shares = checks.weights_column(weights)
    if len(parts) != shares.size:
        raise ValueError(f"There are {len(parts)} parts but {shares.size} weights.")
    return shares


def _hull(ranges: list[tuple[float, float]]) -> tuple[float, float]:
    return min(low for low, _ in ranges), max(high for _, high in ranges)
