"""Integrate a density along lines on which one variable is held, and then across those lines.

Each line finds its own peak and width, so a thin ridge, a funnel and a slanting edge need no
special care.
"""

import math
from typing import Any

import numpy as np
import scipy

from bayesgrid.common.types import Array
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.numerics.plane import InfiniteMassError, Plane, TooNarrowError, TooRoughError
from bayesgrid.numerics.plane_curve import Curve
from bayesgrid.numerics.plane_lines import SHAPE, TOTAL, Lines, centred, shape_floor
from bayesgrid.numerics.plane_peaks import Peaks, PlaneFunction
from bayesgrid.numerics.plane_variable import Stretch

_LINES_AT_ONCE = 2000
_LONGEST_RIDGE = 1e11  # In widths. Beyond this, rounding alone ends a ridge.


class Sweep:
    """Lines on which variable `k` is held, each with a guess at where its mass lies.

    The guesses come from `peaks` of the density, or with none from the best of the other
    variable's points. `hessians` are those at the peaks, in units of their widths.
    """

    def __init__(
        self, plane: Plane, k: int, peaks: Peaks | None = None, hessians: Any = None
    ) -> None:
        self.plane, self.k, self._peaks = plane, k, peaks
        self.held, self.free = plane.variables[k], plane.variables[1 - k]
        self.log_total = -math.inf  # Roughly, once it is known.
        self.crest: list[Array] = []  # For each line so far: u, its centre, width and log total.
        self.other_crest: Array | None = None
        self._hessians = hessians
        if peaks and not self.free.listed:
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
            found = self._marginal_peaks()
        self.log_total = float(peaks.log_masses.max())
        centres, widths = _heaviest_first(*(column[None] for column in found))
        stretch = Stretch(self.held, centres[0, 0], widths[0, 0])

        def across(_: np.ndarray, u: Array) -> Array:
            t = stretch.stretched(u.ravel())
            floor = self.log_total + shape_floor(t) - stretch.log_slope(t)
            return self.log_totals(u.ravel(), floor, stretch.log_slope(t)).reshape(u.shape)

        return _curve(Lines(across, self.held, centres, widths, SHAPE, noise=min(noise, 0.01)), k)

    def _marginal_peaks(self) -> tuple[Array, Array, Array]:
        """The centres, widths and heights of the marginal density's peaks."""
        assert self._peaks
        (places, widths, heights), k = self._peaks, self.k
        curvatures = np.linalg.eigvalsh(-self._hessians)
        if heights.size == 1 and 0.02 < curvatures.min() <= curvatures.max() < 4:
            # One rounded peak: the normal approximation is a good enough guess.
            variance = np.linalg.inv(-self._hessians)[:, k, k]
            return places[:, k], widths[:, k] * np.sqrt(variance), heights
        centres, spreads, totals = centred(
            self._rough_totals, self.held, places[:, k], widths[:, k]
        )
        if spreads[0] > _LONGEST_RIDGE * widths[0, k] and not self.held.has_end:
            raise InfiniteMassError(k, math.inf)
        # A marginal that is infinite at one point looks narrower than it is.
        return centres, np.maximum(spreads, widths[:, k] / 4), totals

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
        raise InfiniteMassError(axis, variable.ends[side])
    if lines.rough[matters].any():
        raise TooRoughError
    if (narrow := matters & (lines.noise > 0.1)).any():
        raise TooNarrowError(axis, float(variable.value(lines.stretch.centre)[narrow][0]))


def _curve(lines: Lines, axis: int) -> Curve:
    _check(lines, axis, np.array([True]))
    if lines.log_totals[0] == -np.inf:
        raise NoMassError
    if lines.noise[0] + 1e-16 * abs(lines.log_totals[0]) > 0.01:
        raise TooNarrowError(axis, float(lines.stretch.variable.value(lines.stretch.centre)[0]))
    return Curve(lines)
