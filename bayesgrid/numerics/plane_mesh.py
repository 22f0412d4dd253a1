"""A table of a density of two variables."""

import math
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from bayesgrid.common.types import Array
from bayesgrid.numerics.chebyshev import Rule
from bayesgrid.numerics.plane_peaks import PlaneFunction
from bayesgrid.numerics.spacing import evenly_spaced


class Axis(NamedTuple):
    """Sorted values, and the width that each stands for: 1, if they are `listed`."""

    values: Array
    widths: Array
    step: float | None = None  # Only evenly spaced values have one.
    listed: bool = False

    @classmethod
    def even(cls, low: float, high: float, count: int) -> "Axis":
        """Evenly spaced values. The two ends have full weight, as they would by hand."""
        step = (high - low) / (count - 1)
        return cls(evenly_spaced(low, high, count), np.full(count, step), step)

    @classmethod
    def uneven(cls, values: Array) -> "Axis":
        """Any values, with the weights of the trapezoid rule."""
        halves = np.diff(values) / 2
        return cls(values, np.append(halves, 0) + np.append(0, halves))

    @classmethod
    def of_list(cls, values: Array) -> "Axis":
        """The values of a discrete variable."""
        return cls(values, np.ones(values.size), listed=True)


class Mesh:
    """A log density at every pair of values from two axes, and the probability of each pair."""

    def __init__(self, axes: tuple[Axis, ...], logs: Array) -> None:
        self.axes, self.logs = axes, logs
        mass = np.exp(logs - logs.max()) * np.outer(*(a.widths / a.widths.max() for a in axes))
        self.mass = mass / mass.sum()
        self.margins = self.mass.sum(axis=1), self.mass.sum(axis=0)

    def top(self) -> Array:
        """The pair of values with the highest density."""
        row, column = np.unravel_index(self.logs.argmax(), self.logs.shape)
        return np.array([self.axes[0].values[row], self.axes[1].values[column]])

    def log_totals(self, axis: int) -> Array:
        """The log of the density, added up over the other variable."""
        logs = self.logs.T if axis else self.logs
        tops = np.nan_to_num(logs.max(axis=1), neginf=0)  # Taken out, so that no row underflows.
        return tops + np.log(np.exp(logs - tops[:, None]) @ self.axes[1 - axis].widths)

    def is_ridge(self, share: float) -> bool:
        """Whether one point has over `share` of the mass of a typical row or column."""
        if any(axis.listed for axis in self.axes):
            return False
        return max(self.mass.max(axis=k).sum() for k in (0, 1)) > share

    def moments(self, axis: int) -> tuple[float, float]:
        """The mean and standard deviation of one variable."""
        values, mass = self.axes[axis].values, self.margins[axis]
        origin = values[mass.argmax()]  # Subtracted first, to keep the digits far from zero.
        shift = (values - origin) @ mass
        return float(origin + shift), math.sqrt((values - origin - shift) ** 2 @ mass)

    def scores(self, axis: int) -> Array:
        """One variable's values, in standard deviations from its mean."""
        mean, std = self.moments(axis)
        return (self.axes[axis].values - mean) / (std or 1)

    def correlation(self) -> float:
        """The correlation of the two variables."""
        return float(self.scores(0) @ self.mass @ self.scores(1))


def interpolated(function: PlaneFunction, x: Array, y: Array) -> Array | None:
    """Return `function` at each pair of `x` and `y`, from its values at far fewer.

    Returns None unless a Chebyshev polynomial in both variables fits it to about 1e-5.
    """
    for rule in (Rule(24), Rule(48)):
        across, up = (v[0] + (v[-1] - v[0]) * rule.nodes for v in (x, y))
        values = function(across[:, None], up[None, :])
        if not np.isfinite(values).all():
            break
        series = rule.to_series.T @ values @ rule.to_series
        if max(np.abs(series[-2:]).max(), np.abs(series[:, -2:]).max()) < 1e-5:
            first, second = (
                chebyshev.chebvander(2 * (v - v[0]) / (v[-1] - v[0]) - 1, rule.degree)
                for v in (x, y)
            )
            return first @ series @ second.T
    return None
