"""Integrate a density of two variables on a mesh whose lines crowd where they are needed."""

import math
from typing import NamedTuple

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.numerics.plane_peaks import Peaks, PlaneFunction, Variable
from bayesgrid.numerics.spacing import evenly_spaced

MOST_LINES = 1500
# A ridge that is this many times as long as it is wide would need more lines than that.
THINNEST = 100
# The error allowed between two lines, as a share of the mass and of the variances.
_TOLERANCE = 1e-4
_REACH = 1e9


class InfiniteMassError(ValueError):
    """The mass has no limit as the variable `axis` approaches `end`."""

    def __init__(self, axis: int, end: float) -> None:
        self.axis, self.end = axis, end


class UnresolvedError(ValueError):
    """The density has more detail than a mesh can follow, as on a thin slanting ridge."""


class TooNarrowError(ValueError):
    """The density changes between neighbouring floating-point numbers."""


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

    @classmethod
    def of(cls, log_density: PlaneFunction, axes: tuple[Axis, ...]) -> "Mesh":
        """Evaluate `log_density` on the axes."""
        return cls(axes, log_density(axes[0].values[:, None], axes[1].values[None, :]))

    def top(self) -> Array:
        """The pair of values with the highest density."""
        row, column = np.unravel_index(self.logs.argmax(), self.logs.shape)
        return np.array([self.axes[0].values[row], self.axes[1].values[column]])

    def held(self, axis: int, mass: float, variance: float) -> slice:
        """The values of one variable beyond which lie such shares of the mass and the variances."""
        table, own = self.mass.T if axis else self.mass, self.margins[axis]
        spread = own * self.scores(axis) ** 2 + table @ self.scores(1 - axis) ** 2
        shares = np.maximum(own / mass, spread / variance)
        first, last = (np.searchsorted(np.cumsum(shares[::way]), 1) for way in (1, -1))
        return slice(max(first - 1, 0), own.size - last + 1)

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


def integrate(
    log_density: PlaneFunction, variables: tuple[Variable, Variable], peaks: Peaks
) -> tuple[Mesh, tuple[float, ...]]:
    """Return a mesh that resolves the density, and for each variable the power of its tails.

    Moments exist up to that power: it is 1 for a Cauchy distribution.
    """
    axes = tuple(_first_axis(variables[k], *(part[:, k] for part in peaks)) for k in (0, 1))
    powers = tuple(
        _tail_power(log_density, axes, k, variables[k], peaks.places[0, k]) for k in (0, 1)
    )
    if (peaks.lengths[0] > THINNEST * peaks.widths[0]).all():
        raise UnresolvedError
    return refine(log_density, Mesh.of(log_density, axes)), powers


def _first_axis(variable: Variable, places: Array, widths: Array, lengths: Array) -> Axis:
    """Even steps across each peak, then ever longer ones out to the ends or the far tails."""
    if variable.listed:
        return Axis.of_list(variable.points)
    reach = _REACH * max(1, lengths[0], abs(places[0]), *np.abs(variable.points[[0, -1]]) / 1e6)
    cores = 5 * np.minimum(lengths, THINNEST * widths)

    def spacing(x: Array) -> Array:
        return widths[:, None] + np.maximum(np.abs(x - places[:, None]) - cores[:, None], 0)

    found = [np.array(variable[:2])]
    for k, (place, width, core) in enumerate(zip(places, widths, cores, strict=True)):
        rungs = core * 4.0 ** np.arange(0.25, math.log(reach / core, 4) + 1)
        offsets = np.append(np.arange(0, core, width / 2 if core < 40 * width else width), rungs)
        x = np.append(place - offsets, place + offsets)
        found.append(x[spacing(x).argmin(axis=0) == k])
    values = np.unique(np.concatenate(found))
    inside = np.isfinite(values) & (values >= variable.low) & (values <= variable.high)
    return Axis.uneven(values[inside])


def _tail_power(
    log_density: PlaneFunction, axes: tuple[Axis, ...], k: int, variable: Variable, centre: float
) -> float:
    """Fit a power law to the marginal density towards each end, and refuse an infinite mass."""
    if variable.listed:
        return math.inf
    others, widths = axes[1 - k][:2]
    if not axes[1 - k].listed:  # Midpoints miss the tip of a funnel, which holds no mass.
        others, widths = (others[1:] + others[:-1]) / 2, np.diff(others)
    ends, probes = variable[:2], []
    for end, last in zip(ends, axes[k].values[[0, -1]], strict=True):
        if math.isinf(end):
            probes.append(centre + (last - centre) / 4.0 ** np.array([7, 4]))
        else:
            nearest = max(abs(centre - end) / _REACH, 64 * math.ulp(end))
            probes.append(end + math.copysign(nearest, centre - end) * np.array([64, 1]))
    pair = np.concatenate([*probes, [centre]])[:, None], others[None, :]
    logs = log_density(*pair[:: -1 if k else 1])
    *heights, top = np.logaddexp.reduce(logs + np.log(widths), axis=1)
    power = math.inf
    for end, inner, outer in zip(ends, heights[::2], heights[1::2], strict=True):
        if outer > top - 1e6:  # Any lower, and rounding swamps the slope.
            decay = (inner - outer) / math.log(64) + (-1 if math.isinf(end) else 1)
            if decay < (0.02 if math.isinf(end) else 1e-4):
                raise InfiniteMassError(k, end)
            power = min(power, decay) if math.isinf(end) else power
    return power


def refine(log_density: PlaneFunction, mesh: Mesh, fine: bool = False) -> Mesh:
    """Add lines until the trapezoid rule is accurate and, if `fine`, quantiles are too."""
    for turn in range(400):
        k = turn % 2
        if k == 0:
            errors = [_errors(mesh, axis) for axis in (0, 1)]
            added = [_new_lines(mesh, axis, errors[axis], fine) for axis in (0, 1)]
            if not (added[0].size or added[1].size):
                if max(error.sum() for error in errors) > 0.05:
                    raise TooNarrowError
                return mesh
        if not added[k].size:
            continue
        values = mesh.axes[k].values
        if values.size + added[k].size > MOST_LINES:
            break
        x, y = (added[k] if axis == k else mesh.axes[axis].values for axis in (0, 1))
        order = np.argsort(np.append(values, added[k]))
        logs = np.concatenate([mesh.logs, log_density(x[:, None], y[None, :])], k).take(order, k)
        finer = Axis.uneven(np.append(values, added[k])[order])
        mesh = Mesh((mesh.axes[0], finer) if k else (finer, mesh.axes[1]), logs)
    raise UnresolvedError


def _errors(mesh: Mesh, k: int) -> Array:
    """Estimate the trapezoid rule's error in each gap of one axis, from second differences."""
    axis = mesh.axes[k]
    if axis.listed:
        return np.zeros(axis.values.size - 1)
    gaps = np.diff(axis.values)
    density = (mesh.mass.T if k else mesh.mass) / axis.widths[:, None]
    before, after = gaps[:-1], gaps[1:]
    share = (before / (before + after))[:, None]
    bends = np.abs(density[:-2] * (1 - share) + density[2:] * share - density[1:-1])
    # A far tail matters more to the variances than to the mass.
    bend = bends.sum(axis=1) * (1 + mesh.scores(k)[1:-1] ** 2) + bends @ mesh.scores(1 - k) ** 2
    ratio = np.clip(before / after, 1 / 16, 16)
    return np.maximum(np.append(bend * ratio, 0), np.append(0, bend / ratio)) * gaps / 12


def _new_lines(mesh: Mesh, k: int, errors: Array, fine: bool) -> Array:
    """The middles of the gaps that need dividing."""
    axis = mesh.axes[k]
    if axis.listed:
        return axis.values[:0]
    left, right = axis.values[:-1], axis.values[1:]
    density = mesh.margins[k] / axis.widths
    held = (density[1:] + density[:-1]) / 2 * (right - left)
    tail = np.minimum(np.cumsum(held), np.cumsum(held[::-1])[::-1])
    heavy = held > (np.clip(tail / 8, 2e-5, 0.01) if fine else np.maximum(0.75 * tail, 1e-5))
    middles = (left + right) / 2
    return middles[((errors > _TOLERANCE) | heavy) & (middles > left) & (middles < right)]
