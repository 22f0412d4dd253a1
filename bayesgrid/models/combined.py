"""The data of several updates, as one."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Distribution
from bayesgrid.distributions.internal.integrated import Integrated
from bayesgrid.distributions.internal.listed import Names
from bayesgrid.models.base import Data, Priors, Range
from bayesgrid.models.custom import search, zeros
from bayesgrid.models.custom.user_model import UserModel

_MOST_REMEMBERED = 5000


def combine(earlier: Data, later: Data) -> Data:
    """Return two independent sets of data as one, pooling those that have the same model."""
    parts = list(_parts(earlier))
    for new in _parts(later):
        for index, part in enumerate(parts):
            if pooled := part.pooled(new):
                parts[index] = pooled
                break
        else:
            parts.append(new)
    if len(parts) == 1:
        return parts[0]
    result = CombinedData(parts)
    if isinstance(earlier, CombinedData) and earlier.parts == result.parts[: len(earlier.parts)]:
        result._sums.update(earlier._sums)
    return result


def _parts(data: Data) -> tuple[Data, ...]:
    return data.parts if isinstance(data, CombinedData) else (data,)


def _common(ranges: Iterable[Range]) -> Range:
    lows, highs = zip(*ranges, strict=True)
    return max(lows), min(highs)


class CombinedData(Data):
    """Independent data from different models of the same θ. Their likelihoods multiply."""

    def __init__(self, parts: Iterable[Data]) -> None:
        self.parts = tuple(parts)
        self.parameters = self.parts[0].parameters
        self.size = sum(part.size for part in self.parts)
        self.has_one_peak = all(part.has_one_peak for part in self.parts)
        self._custom = [p for p in self.parts if isinstance(p, UserModel) and not p.hypotheses]
        self.log_offset = sum(part.log_offset for part in self.parts)
        # For each θ tried: how many of the parts have been added up there, and their sum.
        self._sums: dict[float, tuple[int, float]] = {}

    def __repr__(self) -> str:
        if len(self.parts) > 3:
            return f"{len(self.parts):,} sets of data"
        return " and ".join(map(repr, self.parts))

    @cached_property
    def bounds(self) -> Range:  # type: ignore[override]
        return _common(part.bounds for part in self.parts)

    def range_under(self, prior: Distribution, *, certain: bool = False) -> Range:
        return _common(part.range_under(prior, certain=certain) for part in self.parts)

    def log_weight(self, *theta: Array) -> Array:
        return np.fmax(self._log_likelihood(*theta), -np.inf)

    def _log_likelihood(self, *theta: Array) -> Array:
        if len(theta) == 1 and theta[0].size < _MOST_REMEMBERED and self._custom:
            return self._remembered(theta[0])
        total = np.zeros(theta[0].size)
        for part in self.parts:
            # Two models may name the same two parameters in a different order.
            order = map(self.parameters.index, part.parameters) if len(theta) > 1 else [0]
            total += part.log_weight(*(theta[index] for index in order))
        return total

    def _remembered(self, theta: Array) -> Array:
        """Each update tries much the same θ as the last, where only its new part is needed."""
        keys = theta.tolist()
        done, total = np.array([self._sums.get(x, (0, 0.0)) for x in keys]).reshape(-1, 2).T
        for index in range(int(done.min(initial=len(self.parts))), len(self.parts)):
            total[done <= index] += self.parts[index].log_weight(theta[done <= index])
        if len(self._sums) > _MOST_REMEMBERED:
            self._sums.clear()
        self._sums.update(zip(keys, ((len(self.parts), x) for x in total.tolist()), strict=True))
        return total

    def log_weight_on(self, values: Array, names: Names = None) -> Array:
        return np.sum([part.log_weight_on(values, names) for part in self.parts], axis=0)

    @property
    def landmarks(self) -> Array:
        # A new θ must be tried in every part, so only some of a long series add theirs.
        traced = self.parts[:128] + self.parts[128::32]
        x = np.unique(np.concatenate([part.landmarks for part in traced]))
        return x[:: x.size // 256 + 1]

    def conjugate(self, prior: Continuous) -> Continuous | None:
        for part in self.parts:
            if not (updated := part.conjugate(prior)):
                return None
            prior = updated
        return prior

    def times(self, prior: Continuous, support: Range) -> Integrated:
        if not self._custom:
            return super().times(prior, support)
        terms = search.one_term(self, sum(model.cost for model in self._custom))
        return search.times(self, self._custom, terms, prior, support)

    def check(self, priors: Priors, theta: Sequence[Array], logs: Array) -> None:
        if self._custom:
            zeros.check(self, self._custom, priors, theta, logs)
