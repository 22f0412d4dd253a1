"""One of the plane's two variables, and the changes of scale on which it is integrated.

There are three scales. The value x lies in the variable's range. The free scale u is x, a log or
a logit, and has no ends. The stretched scale t is even near a peak and logarithmic far from it,
so that any power law, in a tail or at a finite end, becomes a straight line in the log density.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from bayesgrid.common.types import Array

_FARTHEST = 1e100
_EVEN_WIDTHS = 3  # The stretched scale is nearly even for this many widths from its centre.


class Variable(NamedTuple):
    """A variable's range, and points worth trying. If `listed`, it takes only those values."""

    low: float
    high: float
    points: Array
    listed: bool = False

    @property
    def ends(self) -> tuple[float, float]:
        """The range."""
        return self.low, self.high

    @property
    def has_end(self) -> bool:
        """Whether the free scale is a log or a logit."""
        return not self.listed and (math.isfinite(self.low) or math.isfinite(self.high))

    @property
    def limits(self) -> tuple[float, float]:
        """The part of the free scale that floating-point numbers resolve."""
        if not self.has_end:
            return -_FARTHEST, _FARTHEST
        width = self.high - self.low
        low, high = (
            max(min(1e5 * math.ulp(end), 1e-4 * width), 1 / _FARTHEST)
            if math.isfinite(end)
            else 1 / _FARTHEST
            for end in (self.low, self.high)
        )
        unit = width if math.isfinite(width) else 1
        return math.log(low / unit), -math.log(high / unit)

    def free(self, x: Array) -> Any:
        """Return u for each x."""
        if not self.has_end:
            return x
        below = np.log(x - self.low) if math.isfinite(self.low) else 0
        return below - (np.log(self.high - x) if math.isfinite(self.high) else 0)

    def value(self, u: Array) -> Array:
        """Return x for each u."""
        if not self.has_end:
            return u
        if math.isinf(self.high - self.low):
            return self.low + np.exp(u) if math.isfinite(self.low) else self.high - np.exp(-u)
        distance = (self.high - self.low) / (1 + np.exp(np.abs(u)))
        return np.where(u < 0, self.low + distance, self.high - distance)

    def log_slope(self, u: Array) -> Any:
        """Return the log of dx/du."""
        if not self.has_end:
            return 0.0
        if math.isinf(self.high - self.low):
            return u if math.isfinite(self.low) else -u
        return math.log(self.high - self.low) - np.abs(u) - 2 * np.log1p(np.exp(-np.abs(u)))

    def resolution(self, u: Array) -> Array:
        """Return the smallest step in u that changes x."""
        in_x = np.spacing(np.abs(self.value(u))) / np.exp(self.log_slope(u))
        return np.maximum(in_x, np.spacing(np.abs(u)))


class Stretch(NamedTuple):
    """The stretched scale about a peak, whose `centre` and `width` are on the free scale."""

    variable: Variable
    centre: Any
    width: Any

    def take(self, rows: np.ndarray) -> "Stretch":
        """Of a stretch for each of many lines, return those for `rows`, as a column."""
        return Stretch(self.variable, self.centre[rows, None], self.width[rows, None])

    @property
    def _unit(self) -> Any:
        unit = _EVEN_WIDTHS * self.width
        return np.minimum(unit, 1) if self.variable.has_end else unit

    def stretched(self, u: Any) -> Any:
        """Return t for each u."""
        offset = u - self.centre
        return np.arcsinh((np.sinh(offset) if self.variable.has_end else offset) / self._unit)

    def free(self, t: Array) -> Array:
        """Return u for each t."""
        offset = self._unit * np.sinh(t)
        return self.centre + (np.arcsinh(offset) if self.variable.has_end else offset)

    def log_slope(self, t: Array) -> Array:
        """Return the log of du/dt."""
        slope = self._unit * np.cosh(t)
        if self.variable.has_end:
            slope = slope / np.hypot(1, self._unit * np.sinh(t))
        return np.log(slope)
