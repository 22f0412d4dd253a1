"""Integrate a density of two variables: along lines of one, and then across the lines.

Each line finds its own peak and width, so a thin ridge, a funnel and a slanting edge need no
special care. It is done in both orders, which gives both marginals, and the totals must agree.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy

from bayesgrid.common.types import Array
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.numerics.plane_curve import Curve
from bayesgrid.numerics.plane_lines import SHAPE, TOTAL, LineFunction, Lines, centred, shape_floor
from bayesgrid.numerics.plane_peaks import Peaks, PlaneFunction, derivatives, find_peaks
from bayesgrid.numerics.plane_variable import Stretch, Variable

_AGREEMENT = 5e-5  # Between the logs of the two totals.
_LINES_AT_ONCE = 2000
_LONGEST_RIDGE = 1e11  # In widths. Beyond this, rounding alone ends a ridge.


class IntegralError(ValueError):
    """The density cannot be integrated."""


class InfiniteMassError(IntegralError):
    """The mass has no limit as the variable `axis` approaches `end`."""

    def __init__(self, axis: int, end: float) -> None:
        self.axis, self.end = axis, end


class TooRoughError(IntegralError):
    """The polynomials do not converge."""


class TooNarrowError(IntegralError):
    """Floating-point numbers cannot resolve the variable `axis` near `place`."""

    def __init__(self, axis: int, place: float) -> None:
        self.axis, self.place = axis, place


class MissedMassError(IntegralError):
    """The two orders of integration disagree, by this `share` of the mass."""

    def __init__(self, share: float) -> None:
        self.share = share


class Plane(NamedTuple):
    """A log density, and its two variables."""

    log_density: PlaneFunction
    variables: tuple[Variable, ...]

    def height(self, u: Array, v: Array) -> Array:
        """The log density on the free scales, and -inf beyond their limits."""
        first, second = self.variables
        a, b = np.clip(u, *first.limits), np.clip(v, *second.limits)
        logs = self.log_density(first.value(a), second.value(b))
        return np.where(
            (a == u) & (b == v), logs + first.log_slope(a) + second.log_slope(b), -np.inf
        )

    def along(self, k: int, held: Array) -> LineFunction:
        """The height along lines, on each of which variable `k` is held at one of `held`."""
        return lambda line, v: self.height(*(held[line], v)[:: -1 if k else 1])

    def peaks(self) -> Peaks:
        """Find the peaks of `height`.

        A variable with two ends is searched on its own scale, since a logit would bend a ridge.
        """
        first, second = variables = self.variables
        is_plain = [math.isfinite(each.high - each.low) for each in variables]

        def height(a: Array, b: Array) -> Array:
            u, v = first.free(a) if is_plain[0] else a, second.free(b) if is_plain[1] else b
            return self.height(np.fmax(u, -np.inf), np.fmax(v, -np.inf))

        points = [v.points if is_plain[k] else v.free(v.points) for k, v in enumerate(variables)]
        found = find_peaks(height, *points) or find_peaks(height, *map(_denser, points))
        if found is None:
            raise NoMassError
        for k in np.flatnonzero(is_plain):
            found.places[:, k] = variables[k].free(found.places[:, k])
            slopes = np.exp(variables[k].log_slope(found.places[:, k]))
            found.widths[:, k] = np.minimum(found.widths[:, k] / slopes, 4)
        return found


class Sweep:
    """Lines on which variable `k` is held, each with a guess at where its mass lies.

    The guesses come from `peaks` of the density, or with none from the best of the other
    variable's points.
    """

    def __init__(self, plane: Plane, k: int, peaks: Peaks | None = None) -> None:
        self.plane, self.k, self._peaks = plane, k, peaks
        self.held, self.free = plane.variables[k], plane.variables[1 - k]
        self.log_total = -math.inf  # Roughly, once it is known.
        self.crest: list[Array] = []  # For each line so far: u, its centre, width and log total.
        self.other_crest: Array | None = None
        if peaks and not self.free.listed:
            hessians = derivatives(plane.height, peaks.places, peaks.widths)[1]
            slopes = -hessians[:, 0, 1] / hessians[:, 1 - k, 1 - k]
            slopes = np.where(hessians[:, 1 - k, 1 - k] < -1e-3, slopes, 0)
            self._slopes = slopes * peaks.widths[:, 1 - k] / peaks.widths[:, k]

    def _ridge(self, peak: Any, u: Array) -> Array:
        """Where the ridge through a peak is expected to cross the line at `u`."""
        assert self._peaks
        slope, places = self._slopes[peak], self._peaks.places[peak]
        held, free = self.held, self.free
        u0, v0 = places[..., self.k], places[..., 1 - self.k]
        # A ridge is taken to be straight in the variables themselves, while it stays in range.
        run = (held.value(u) - held.value(u0)) * np.exp(free.log_slope(v0) - held.log_slope(u0))
        straight = free.free(free.value(v0) + slope * run)
        return np.where(np.isfinite(straight), straight, v0 + np.arcsinh(slope * (u - u0)))

    def _guesses(self, u: Array) -> tuple[Array, Array]:
        if not self._peaks:
            tried = self.free.free(self.free.points)
            best = self.plane.along(self.k, u)(np.arange(u.size)[:, None], tried).argmax(axis=1)
            return tried[best, None], np.gradient(tried)[best, None] / 4
        centres = self._ridge(slice(None), u[:, None])
        widths = np.broadcast_to(self._peaks.widths[:, 1 - self.k], centres.shape)
        if self.other_crest is not None:
            # The first and the last place at which the other sweep's crest crosses each line.
            v, at = self.other_crest[:2]
            crossings = np.diff(at > u[:, None])
            gap = np.column_stack([crossings.argmax(1), v.size - 2 - crossings[:, ::-1].argmax(1)])
            share = np.nan_to_num((u[:, None] - at[gap]) / np.diff(at)[gap]).clip(0, 1)
            centres = np.hstack([centres, v[gap] + share * np.diff(v)[gap]])
            widths = np.hstack([widths, np.diff(v)[gap] / 4])
        return centres, widths

    def peaks_on(self, u: Array) -> tuple[Array, Array]:
        """Return the centres and widths of each line's peaks, as `Lines` takes them."""
        centres, widths = self._guesses(u)
        along = self.plane.along(self.k, u.repeat(centres.shape[1]))
        found = centred(along, self.free, centres.ravel(), widths.ravel())
        return _heaviest_first(*(column.reshape(centres.shape) for column in found))

    def lines(self, u: Array, floor: Any = -np.inf) -> Lines:
        """Integrate along the line at each `u`."""
        return Lines(self.plane.along(self.k, u), self.free, *self.peaks_on(u), TOTAL, floor)

    def log_totals(self, u: Array, floor: Any = -np.inf, log_widths: Any = 0) -> Array:
        """Return the log of the integral, or the sum, along the line at each `u`.

        `log_widths` is the log of the stretch of u that each line stands for.
        """
        floor, log_widths = np.broadcast_arrays(floor, log_widths, u)[:2]
        parts = np.array_split(np.arange(u.size), math.ceil(u.size / _LINES_AT_ONCE))
        return np.concatenate([self._log_totals(u[i], floor[i], log_widths[i]) for i in parts])

    def _log_totals(self, u: Array, floor: Array, log_widths: Array) -> Array:
        if self.free.listed:
            logs = self.plane.along(self.k, u)(np.arange(u.size)[:, None], self.free.points)
            return scipy.special.logsumexp(logs, axis=1)
        lines = self.lines(u, floor)
        self.crest.append(np.array([u, *lines.stretch[1:], lines.log_totals]))
        log_masses = lines.log_totals + log_widths
        _check(lines, 1 - self.k, log_masses > max(self.log_total, log_masses.max()) - 20)
        return lines.log_totals

    def conditional(self, log_density: PlaneFunction, x: float) -> Curve:
        """Return `log_density` as a function of the other variable, with this one at `x`."""

        def along(_: np.ndarray, v: Array) -> Array:
            inside = np.clip(v, *self.free.limits)
            pair = np.array(x), self.free.value(inside)
            logs = log_density(*pair[:: -1 if self.k else 1])
            return np.where(v == inside, logs + self.free.log_slope(inside), -np.inf)

        guesses = self.peaks_on(self.held.free(np.array([x])).clip(*self.held.limits))
        return _curve(Lines(along, self.free, *guesses, SHAPE), 1 - self.k)

    def marginal(self) -> Curve:
        """Return the density of the held variable."""
        assert self._peaks
        peaks, k = self._peaks, self.k
        found = peaks.places[:, k], peaks.widths[:, k], peaks.heights
        noise = 0.0
        if not self.free.listed:
            noise = self.free.resolution(peaks.places[0, 1 - k]) / peaks.widths[0, 1 - k]
            found = centred(self._rough_totals, self.held, *found[:2])
            if found[1][0] > _LONGEST_RIDGE * peaks.widths[0, k] and not self.held.has_end:
                raise InfiniteMassError(k, math.inf)
            # A marginal that is infinite at one point looks narrower than it is.
            found = found[0], np.maximum(found[1], peaks.widths[:, k] / 4), found[2]
        self.log_total = float(peaks.log_masses.max())
        centres, widths = _heaviest_first(*(column[None] for column in found))
        stretch = Stretch(self.held, centres[0, 0], widths[0, 0])

        def across(_: np.ndarray, u: Array) -> Array:
            t = stretch.stretched(u.ravel())
            floor = self.log_total + shape_floor(t) - stretch.log_slope(t)
            return self.log_totals(u.ravel(), floor, stretch.log_slope(t)).reshape(u.shape)

        return _curve(Lines(across, self.held, centres, widths, SHAPE, noise=min(noise, 0.01)), k)

    def _rough_totals(self, peak: np.ndarray, u: Array) -> Array:
        """Laplace's approximation to the log totals, on lines across the ridge of each peak."""
        assert self._peaks
        guesses = np.broadcast_arrays(self._ridge(peak, u), self._peaks.widths[peak, 1 - self.k])
        along = self.plane.along(self.k, u.ravel())
        _, widths, heights = centred(along, self.free, *(each.ravel() for each in guesses))
        return (heights + np.log(widths)).reshape(u.shape)


def _heaviest_first(centres: Array, widths: Array, heights: Array) -> tuple[Array, Array]:
    """Sort each row's peaks by mass, and put NaN for the negligible and the repeated."""
    log_masses = heights + np.log(widths)
    order = np.argsort(-log_masses, axis=1, kind="stable")
    centres, widths, log_masses = (
        np.take_along_axis(column, order, axis=1) for column in (centres, widths, log_masses)
    )
    for j in range(1, centres.shape[1]):
        near = np.abs(centres[:, :j] - centres[:, j, None]) < 3 * widths[:, :j]
        repeated = (near & (widths[:, :j] < 5 * widths[:, j, None])).any(axis=1)
        centres[repeated | ~(log_masses[:, j] > log_masses[:, 0] - 30), j] = np.nan
    return centres, widths


def _check(lines: Lines, axis: int, matters: np.ndarray) -> None:
    """Refuse if a line that matters could not be integrated."""
    variable = lines.stretch.variable
    for side in np.flatnonzero(lines.infinite[matters].any(axis=0)):
        raise InfiniteMassError(axis, variable[side])
    if lines.rough[matters].any():
        raise TooRoughError
    if (narrow := matters & (lines.noise > 0.1)).any():
        raise TooNarrowError(axis, float(variable.value(lines.stretch.centre)[narrow][0]))


def _curve(lines: Lines, axis: int) -> Curve:
    _check(lines, axis, np.array([True]))
    if lines.log_totals[0] == -np.inf:
        raise NoMassError
    if lines.noise[0] > 0.01:
        raise TooNarrowError(axis, float(lines.stretch.variable.value(lines.stretch.centre)[0]))
    return Curve(lines)


def _denser(u: Array) -> Array:
    """Three more points between each two, and some beyond the ends."""
    between = np.interp(np.arange(4 * u.size - 3) / 4, np.arange(u.size), u)
    beyond = np.ptp(u) * np.array([0.01, 1, 100, 1e4])
    return np.unique(np.concatenate([u[0] - beyond, between, u[-1] + beyond]))


def whole_numbers(plane: Plane, k: int) -> Array | None:
    """List the values of variable `k` that matter, or return None if there are too many.

    The list grows outwards from the variable's points, until its ends add nothing to the variance.
    """
    variable, sweep = plane.variables[k], Sweep(plane, k)
    centre = variable.points[variable.points.size // 2]
    for reach in 64 * 2 ** np.arange(11):
        low, high = max(variable.low, centre - reach), min(variable.high, centre + reach)
        tried = np.unique(np.linspace(low, high, 17).round())
        logs = sweep.log_totals(tried)
        is_cut = np.array([low > variable.low, high < variable.high])
        if logs[[0, -1]][is_cut].max(initial=-np.inf) < logs.max() - 3 * math.log(reach) - 12:
            break
    else:
        if logs.max() > -np.inf:
            return None
    return np.arange(low, high + 1)


class Integral:
    """The integral of a density over the plane. At most one of its variables may be listed.

    `on_peaks` is called once the peaks have been found, and before the slow part.

    Attributes
    ----------
    log_total : float
        The log of the integral.
    marginals : list
        For each variable a `Curve`; or, if it is listed, the log of the integral at each value.
    sweeps : list of Sweep
        For each variable, the lines on which it is held.
    peaks : Peaks
        On the free scales.
    """

    def __init__(self, plane: Plane, on_peaks: Callable[[], None]) -> None:
        self.plane = plane
        listed = [k for k in (0, 1) if plane.variables[k].listed]
        totals = self._sum_over(listed[0], on_peaks) if listed else self._in_both_orders(on_peaks)
        if (gap := np.ptp(totals)) > _AGREEMENT + 10 * self._noise:
            raise MissedMassError(-math.expm1(-gap))
        self.log_total = float(np.mean(totals))

    def use(self, plane: Plane) -> None:
        """Make any later calls to another copy of the density."""
        self.plane = self.sweeps[0].plane = self.sweeps[1].plane = plane

    @property
    def widths_at_peak(self) -> list[float]:
        """Each variable's standard deviation at the heaviest peak, with the other held fixed."""
        pairs = zip(self.plane.variables, self.peaks.places[0], self.peaks.widths[0], strict=True)
        return [float(width * np.exp(each.log_slope(u))) for each, u, width in pairs]

    @property
    def _noise(self) -> float:
        curves = [each for each in self.marginals if isinstance(each, Curve)]
        return max(curve.noise + 1e-15 * abs(curve.log_total) for curve in curves)

    def _in_both_orders(self, on_peaks: Callable[[], None]) -> list[float]:
        plane = self.plane
        peaks = plane.peaks()
        on_peaks()
        for k, variable in enumerate(plane.variables):
            for side in np.flatnonzero(np.isclose(peaks.places[0, k], variable.limits, rtol=0.01)):
                raise InfiniteMassError(k, variable[side])
        self.peaks, self.sweeps = peaks, [Sweep(plane, k, peaks) for k in (0, 1)]
        self.marginals: list[Any] = [sweep.marginal() for sweep in self.sweeps]
        totals = [curve.log_total for curve in self.marginals]
        for k in np.argsort(totals):
            if np.ptp(totals) < _AGREEMENT + 10 * self._noise:
                break
            # A bent ridge crosses some lines twice. The other order shows where.
            crest = np.hstack(self.sweeps[1 - k].crest)
            crest = crest[:, crest[3] > -np.inf]
            self.sweeps[k].other_crest = crest[:, np.unique(crest[0], return_index=True)[1]]
            self.marginals[k] = self.sweeps[k].marginal()
            totals[k] = self.marginals[k].log_total
        return totals

    def _sum_over(self, k: int, on_peaks: Callable[[], None]) -> list[float]:
        """Integrate at each listed value. Each has a peak of its own in the other variable."""
        listed, sweep = self.plane.variables[k], Sweep(self.plane, k)
        logs = sweep.log_totals(listed.points)
        if logs.max() == -np.inf:
            raise NoMassError
        on_peaks()
        held = logs > logs.max() - 60
        values, centres, widths, _ = np.hstack(sweep.crest)[:, held]
        order = slice(None, None, -1 if k else 1)
        self.peaks = Peaks(
            np.column_stack([values, centres][order]),
            np.column_stack([np.ones(values.size), widths][order]),
            logs[held] - np.log(widths),
        )
        variables = listed._replace(points=values), sweep.free
        other = Sweep(self.plane._replace(variables=variables[order]), 1 - k, self.peaks)
        curve = other.marginal()
        self.sweeps, self.marginals = [sweep, other][order], [logs, curve][order]
        return [float(scipy.special.logsumexp(logs)), curve.log_total]
