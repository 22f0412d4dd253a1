"""The distribution of a monotone function of a quantity that has a density."""

import math

import numpy as np

from bayesgrid.common.functions import SavedFunction, no_answer
from bayesgrid.common.types import Array
from bayesgrid.distributions.combining.change_of_variable import ChangeOfVariable
from bayesgrid.distributions.continuous import NEGLIGIBLE, Continuous, limit_at_end
from bayesgrid.numerics.derivatives import slope
from bayesgrid.numerics.monotone import invert

_END_LEVELS = np.array([[1e-7, 4e-7], [1 - 1e-7, 1 - 4e-7]])
_DISTANCES = 4.0 ** np.arange(-500, 501)


class Transformed(ChangeOfVariable):
    """The distribution of ``function(θ)``. Its density is that of θ over the function's slope."""

    _is_slow = True

    def __init__(self, base: Continuous, function: SavedFunction) -> None:
        self._base, self._function = base, function
        quartiles = base._quantile(np.array([0.25, 0.75]))
        first, third = function.at_each(quartiles)
        self._sign = -1 if third < first else 1
        self._x_spread, self._y_spread = float(np.ptp(quartiles)), float(abs(third - first))
        self._x, self._y = self._tabulate()
        self.support = tuple((self._sign * self._y[[0, -1]] + 0.0)[:: self._sign].tolist())

    def __repr__(self) -> str:
        return f"{self._base}.transform({self._function.name})"

    def _rising(self, x: Array) -> Array:
        return self._sign * self._function.at_each(x)

    def _tabulate(self) -> tuple[Array, Array]:
        """Tabulate the function as far as it is monotone, which must be almost everywhere."""
        base, marks = self._base, self._base.landmarks
        between = np.interp(np.arange(32 * marks.size) / 32, np.arange(marks.size), marks)
        ends = [end for end in base.support if math.isfinite(end)] or [0.0]
        far = [end + side * _DISTANCES for end in ends for side in (-1, 1)]
        x = np.unique(np.clip(np.concatenate([between, base.support, *far]), *base.support))
        y, below = self._rising(x), base._rough_cdf(x)
        base._check_defined(self._function, x, y)
        failed = np.isnan(y)
        x, y, below = x[~failed], y[~failed], below[~failed]
        if (lost := np.diff(below) * (np.isinf(y[1:]) | np.isinf(y[:-1]))).sum() > 1e-6:
            raise no_answer(x[lost.argmax() + np.isinf(y[lost.argmax() + 1])], math.inf)

        falls = np.flatnonzero(np.diff(y) < -self._rounding(y[1:]))
        first = falls[below[falls] < 0.5].max(initial=-1) + 1
        last = falls[below[falls] >= 0.5].min(initial=x.size - 1)
        if below[first] + 1 - below[last] > NEGLIGIBLE:
            raise _not_monotone("turns back", x[first if below[first] > NEGLIGIBLE else last])
        kept = slice(first, last + 1)
        # Treat the limit at an infinite end as the value at a very large x.
        x, y = np.clip(x[kept], -1e302, 1e302), np.maximum.accumulate(y[kept])
        self._refuse_flat(x, y, below[kept])
        return x, y

    def _rounding(self, y: Array) -> Array:
        return 1e-13 * np.fmin(np.abs(y) + self._y_spread, 1e300)

    def _refuse_flat(self, x: Array, y: Array, below: Array) -> None:
        """A flat stretch would give one value a probability, unless it is only rounding."""
        start, stop = np.flatnonzero(np.diff(np.r_[False, y[1:] == y[:-1], False])).reshape(-1, 2).T
        step = np.minimum(x[stop] - x[start], self._x_spread / 100)
        before, after = (
            self._rising(v.clip(x[0], x[-1])) for v in (x[start] - step, x[stop] + step)
        )
        abrupt = (after - before > 1e4 * self._rounding(y[start])) | (self._y_spread == 0)
        flat = abrupt & np.isfinite(y[start]) & (below[stop] - below[start] > NEGLIGIBLE)
        if flat.any():
            raise _not_monotone(
                "is flat", np.clip(self._base.median(), x[start[flat][0]], x[stop[flat][0]])
            )

    def _margin(self, end: float) -> float:
        """Closer than this to an end, rounding hides the function's slope."""
        return min(1e-7 * abs(end), 1e-5 * self._y_spread) if math.isfinite(end) else 0.0

    def _trace(self) -> Array:
        # Leave out points at which rounding, of θ or of the result, makes the density noisy.
        x = self._base.landmarks
        x = x[np.abs(x[:, None] - self._base.support).min(axis=1) > 1e-12 * np.abs(x)]
        y, (low, high) = self._forward(x), self.support
        return y[(y > low + self._margin(low)) & (y < high - self._margin(high))]

    @np.errstate(all="ignore")
    def _forward(self, x: Array) -> Array:
        return self._function.at_each(np.clip(x, self._x[0], self._x[-1]))

    def _inverse(self, y: Array) -> Array:
        return invert(self._rising, self._x, self._y, self._sign * y)

    @property
    def corners(self) -> Array:
        return np.append(super().corners, self.support)

    @property
    def _noise(self) -> float:  # type: ignore[override]
        return max(self._base._noise, 1e-10)

    def _log_height(self, x: Array) -> tuple[Array, Array]:
        """The log density of function(θ) at function(x), and the function's slope there."""
        steepness = np.abs(slope(self._rising, x, (self._x[0], self._x[-1]), self._x_spread))
        return self._base._log_density(x) - np.log(steepness), steepness

    def _logpdf(self, y: Array) -> Array:
        x = np.clip(self._back(y), self._x[0], self._x[-1])
        logs, steepness = self._log_height(x)
        # The function may jump over y.
        rounding = steepness * np.spacing(np.abs(x)) + np.spacing(np.abs(y))
        logs[np.abs(self._forward(x) - y) > 1e3 * rounding + 1e-9 * self._y_spread] = -np.inf
        for end, tails in zip(self.support[:: self._sign], _END_LEVELS, strict=True):
            if (near := np.abs(y - end) < self._margin(end)).any():
                logs[near] = self._power_law(end, np.abs(y[near] - end))
            if (y == end).any():
                logs[y == end] = limit_at_end(*self._log_height(self._base._quantile(tails))[0])
        return logs

    def _power_law(self, end: float, distance: Array) -> Array:
        """The log density within the margin, as the power law that holds the margin's mass."""
        is_low, margin = end == self.support[0], self._margin(end)
        edge = np.array([end + margin if is_low else end - margin])
        height = self._log_height(self._back(edge))[0]
        power = np.exp(height) * margin / (self._cdf if is_low else self._sf)(edge)
        return height + (power - 1) * np.log(distance / margin)


def _not_monotone(fault: str, x: float) -> ValueError:
    return ValueError(
        f"To transform a density, the function must keep rising or keep falling, but it {fault} "
        f"near {x:.3g}. Transform draws, as in d.sample(100_000).transform(function); or, for "
        "the mean alone, write d.expect(function)."
    )
