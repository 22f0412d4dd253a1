"""The triangular family."""

import math

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.types import Array
from bayesgrid.distributions.families.base import Family


class Triangle(Family):
    """A density that rises in a straight line from `low` to `mode`, and falls to `high`.

    Parameters
    ----------
    low, high : float
        Its ends.
    mode : float
        Its peak, kept as the attribute `peak`. It may be one of the ends.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> round(bg.Triangle(0, 1, mode=2/3).mean(), 4)
    0.5556
    """

    _peaks_are_corners = True
    _example = "Triangle(0, 1, mode=0.5)"

    def __init__(self, low: float, high: float, *, mode: float) -> None:
        self.low, self.high = self.support = checks.ordered(low, high)
        self.peak = checks.number(mode, "mode")
        if not self.low <= self.peak <= self.high:
            raise ValueError(
                f"The mode must lie from low to high ({self.low:g} to {self.high:g}), "
                f"but is {self.peak:g}."
            )
        self._rise, self._fall = self.peak - self.low, self.high - self.peak
        self._width = self.high - self.low

    def _arguments(self) -> dict[str, float]:
        return {"low": self.low, "high": self.high, "mode": self.peak}

    @property
    def corners(self) -> Array:
        return np.array([self.low, self.peak, self.high])

    def mean(self) -> float:
        return (self.low + self.peak + self.high) / 3

    def std(self) -> float:
        return math.sqrt((self._width**2 - self._rise * self._fall) / 18)

    def _logpdf(self, x: Array) -> Array:
        # Where the peak is an end, one side gives 0/0 there, which fmin passes over.
        height = np.fmin((x - self.low) / self._rise, (self.high - x) / self._fall)
        return np.log(height * (2 / self._width))

    def _area(self, distance: Array, near: float, far: float) -> Array:
        """The area within `distance` of one end, whose own side of the peak is `near` long."""
        past = distance - near
        area = np.where(past > 0, near + past * (2 - past / far), distance**2 / near)
        return area / self._width

    def _cdf(self, x: Array) -> Array:
        return self._area(x - self.low, self._rise, self._fall)

    def _sf(self, x: Array) -> Array:
        return self._area(self.high - x, self._fall, self._rise)

    def _quantile(self, p: Array) -> Array:
        rising = self.low + np.sqrt(p * self._width * self._rise)
        falling = self.high - np.sqrt((1 - p) * self._width * self._fall)
        return np.clip(np.where(p * self._width <= self._rise, rising, falling), *self.support)
