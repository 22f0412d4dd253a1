"""Distributions that have a density."""

import math
from abc import abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.common import checks
from bayesgrid.common.errors import UndefinedError
from bayesgrid.common.formatting import format_together
from bayesgrid.common.functions import NO_NUMBER, SavedFunction, no_answer
from bayesgrid.common.types import Array, read_only
from bayesgrid.distributions.base import Distribution, Region, elementwise
from bayesgrid.distributions.interval import Interval, Pieces
from bayesgrid.numerics.find_mass import NoMassError, survey
from bayesgrid.numerics.quadrature import Panels
from bayesgrid.numerics.search import Function, climb, local_peaks
from bayesgrid.numerics.waterline import Outline, highest_pieces, pieces_above

# The probabilities below the usual landmarks: close in the middle, and far into both tails.
_NORMAL_SCORES = np.sinh(np.linspace(-1, 1, 31) * np.arcsinh(7.9))
LANDMARK_LEVELS = np.array([math.erfc(-z / math.sqrt(2)) / 2 for z in _NORMAL_SCORES])
# A user's function may fail, or turn back, in tails that hold less probability than this.
NEGLIGIBLE = 1e-12


def too_heavy(quantity: str) -> UndefinedError:
    """The error for a moment that does not exist."""
    advice = "the median" if quantity == "mean" else "an interval"
    return UndefinedError(
        f"The {quantity} does not exist: the tails are too heavy. Use {advice} instead."
    )


def finite(moment: float, quantity: str) -> float:
    """Return a moment, if it exists."""
    if not math.isfinite(moment):
        raise too_heavy(quantity)
    return moment


class Continuous(Distribution):
    """A distribution with a density, on which single values have probability 0.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.Triangle(0, 1, mode=0.5).pdf([0.25, 0.5])
    array([1., 2.])
    """

    # How far rounding alone can move the log density.
    _noise = 1e-12
    _is_slow = False  # Whether the density is worth interpolating before it is used many times.
    _peaks_are_corners = False  # If `corners` lists every peak and trough, none is searched for.

    @abstractmethod
    def _logpdf(self, x: Array) -> Array:
        """The log density at points of the support."""

    def _log_density(self, x: Array) -> Array:
        return log_within(self._logpdf, x, self.support)

    def _rough_cdf(self, x: Array) -> Array:
        """The CDF, without extra work for the digits of tiny probabilities."""
        return self._cdf(x)

    def _rough_quantile(self, p: Array) -> Array:
        """The inverse of `_rough_cdf`."""
        return self._quantile(p)

    def logpdf(self, x: ArrayLike) -> Any:
        """Return the log of the density, for a number or an array."""
        return elementwise(self._log_density, x)

    def pdf(self, x: ArrayLike) -> Any:
        """Return the density, for a number or an array. It can exceed 1, or be infinite."""
        return elementwise(lambda points: np.exp(self._log_density(points)), x)

    def log_weight(self, x: Array) -> Array:
        """Return the log density up to a constant, which even an improper prior has."""
        return self._log_density(x)

    @property
    def corners(self) -> Array:
        """The known points at which the density has an end, a kink, a jump or a peak."""
        return np.array(self.support)

    @cached_property
    def landmarks(self) -> Array:
        """Sorted points at or near every peak and corner, and far into each tail."""
        with np.errstate(all="ignore"):
            points = np.unique(np.concatenate([self.corners, self._trace()]))
        return read_only(points[np.isfinite(points)])

    def _trace(self) -> Array:
        """The landmarks other than `corners`."""
        return self._quantile(LANDMARK_LEVELS)

    def _miss(self, x: Array, p: Array) -> tuple[Array, Array]:
        """How far the CDF at `x` is past `p`, relative to the nearer tail; and its slope."""
        tail = np.minimum(p, 1 - p)
        excess = (self._rough_cdf if p.min(initial=1) > 1e-4 else self._cdf)(x) - p
        if (upper := p > 1 - 1e-4).any():
            excess[upper] = tail[upper] - self._sf(x[upper])
        return excess / tail, np.exp(self._log_density(x)) / tail

    def _with_turning_points(self, x: Array, heights: Array, sign: int) -> tuple[Array, Array]:
        """Add the peaks (`sign` 1) or troughs (-1) that lie between the points `x`."""
        if self._peaks_are_corners:
            return x, heights

        def height(points: Array) -> Array:
            return sign * self._log_density(points)

        peaks = local_peaks(sign * heights)
        peaks = peaks[np.isfinite(heights[peaks])]
        summits, tops = climb(height, x, sign * heights, peaks, self._noise)
        if self._noise > 1e-11 and peaks.size:
            # Rounding error hides where a smooth peak is. Fit a parabola to points further off.
            reach = np.minimum(x[peaks + 1] - x[peaks], x[peaks] - x[peaks - 1]) / 4
            left, right = height(summits - reach), height(summits + reach)
            vertex = summits + reach * (right - left) / (2 * (2 * tops - left - right))
            at_vertex = height(vertex)
            better = (at_vertex >= tops - self._noise) & (np.abs(vertex - summits) <= 4 * reach)
            summits, tops = np.where(better, vertex, summits), np.where(better, at_vertex, tops)
        x, first = np.unique(np.append(x, summits), return_index=True)
        return x, np.append(heights, sign * tops)[first]

    @cached_property
    def _peaks_and_landmarks(self) -> tuple[Array, Array]:
        """Those points in order, and the log density at each."""
        return self._with_turning_points(self.landmarks, self._log_density(self.landmarks), 1)

    @cached_property
    def _outline(self) -> Outline:
        x, heights = self._with_turning_points(*self._peaks_and_landmarks, -1)
        return Outline(x, heights, self._rough_cdf(x))

    def _highest(self, mass: float) -> Pieces:
        return highest_pieces(self._outline, self._log_density, self._rough_cdf, mass)

    def region_above(self, level: float) -> Interval:
        """Return the set on which the density is at least `level`, with the mass it holds.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Triangle(0, 1, mode=0.5).region_above(1)
        75% HPDI: [0.250, 0.750]
        """
        if checks.number(level, "level") <= 0:
            return Interval((self.support,), 1.0, "HPDI")
        with np.errstate(all="ignore"):
            outline = self._outline
            pieces = pieces_above(outline, self._log_density, self._rough_cdf, math.log(level))
            below = self._rough_cdf(np.array(pieces).ravel())
        return Interval(pieces, float(np.sum(below[1::2] - below[::2])), "HPDI")

    def mode(self) -> float:
        """Return the highest point of the density, or raise `UndefinedError` if it has none."""
        with np.errstate(all="ignore"):
            x, heights = self._peaks_and_landmarks
        tied = np.flatnonzero(heights >= heights.max() - 10 * self._noise)
        # Two peaks are one unless the density dips between them by more than rounding.
        dips = np.cumsum(heights < heights.max() - 1e4 * self._noise)
        runs = np.split(tied, np.flatnonzero(np.diff(dips[tied])) + 1)
        for run in runs:
            held = np.exp(heights[run[0]]) * (x[run[-1]] - x[run[0]]) if run.size > 1 else 0
            if 0.01 < held < np.inf:
                low, high = format_together(x[run[0]], x[run[-1]])
                raise UndefinedError(
                    f"There is no single mode: the density is flat from {low} to {high}."
                )
        summits = [self._summit(x[run], heights[run]) for run in runs]
        if len(summits) > 1:
            places = " and ".join(format_together(*summits[:6]))
            ends = "both ends, " if tuple(summits) == self.support else ""
            raise UndefinedError(f"There is no single mode: the density peaks at {ends}{places}.")
        return summits[0]

    def _summit(self, x: Array, heights: Array) -> float:
        """Choose among neighbours that rounding cannot rank, preferring a known corner."""
        corners = x[np.isin(x, self.corners)]
        return float(corners[0] if corners.size else x[heights.argmax()])

    def _prob(self, region: Region) -> float:
        ends = np.array([region.low, region.high])
        below = self._cdf(ends)
        # Subtract in the nearer tail, where small probabilities keep their digits.
        return float(below[1] - below[0] if below[0] < 0.5 else -np.diff(self._sf(ends))[0])

    def _transform(self, function: SavedFunction) -> Distribution:
        # Imported here, since that module imports this one.
        from bayesgrid.distributions.combining.transformed import Transformed

        return Transformed(self, function)

    def _linear(self, shift: float, scale: float) -> "Continuous":
        """The distribution of ``shift + scale * θ``, where `scale` is not 0."""
        from bayesgrid.distributions.combining.change_of_variable import Linear

        return Linear(self, shift, scale)

    def _expect(self, function: SavedFunction) -> float:
        x = self._probes()
        self._check_defined(function, x, function.at_each(x))
        if not math.isfinite(average := self._average(function.at_each)):
            raise UndefinedError(
                "The expected value does not exist: the function is too large, too often."
            )
        return average

    def _probes(self) -> Array:
        """10,000 points, spread evenly between each landmark and the next."""
        marks = self.landmarks
        return np.interp(
            np.arange(0, marks.size, marks.size / 10_000), np.arange(marks.size), marks
        )

    def _check_defined(self, function: SavedFunction, x: Array, results: Array) -> None:
        """Refuse a function whose `results`, at the sorted `x`, are NaN where θ may lie."""
        failed = np.flatnonzero(np.isnan(results[1:]) & np.isnan(results[:-1]))
        lost = self._rough_cdf(x[failed + 1]) - self._rough_cdf(x[failed])
        if lost.sum() > NEGLIGIBLE:
            worst = x[[failed[lost.argmax()]]]
            function.at_each(worst, tolerated=NO_NUMBER)  # Raises its own error.
            raise no_answer(worst[0], math.nan)

    def _average(self, function: Function) -> float:
        """The mean of a function: that of its positive part, less that of its negative part."""
        positive = self._log_average(lambda x: np.maximum(function(x), 0), 1)
        negative = self._log_average(lambda x: np.minimum(function(x), 0), 1)
        return float(np.exp(positive) - np.exp(negative))

    def _log_average(self, function: Function, power: int) -> float:
        """The log of the mean of ``abs(function) ** power``; infinite if there is none."""
        x = self._probes()
        # A condition such as 0.49 < θ < 0.51 is zero except on a short stretch. Find its ends.
        starts = np.flatnonzero(np.diff(function(x) == 0))

        def log_integrand(x: Array) -> Array:
            return np.fmax(power * np.log(np.abs(function(x))) + self._log_density(x), -np.inf)

        try:
            hints = np.concatenate([self.landmarks, x[starts], x[starts + 1]])
            panels = Panels(log_integrand, survey(log_integrand, *self.support, hints))
        except NoMassError:
            return -math.inf
        except UndefinedError:
            return math.inf
        # If the integrand still matters where the function overflows, it has no finite area.
        held = panels.masses > 1e-9
        largest = np.abs(function(np.append(panels.left[held], panels.right[held])))
        return math.inf if (largest > 1e300).any() else panels.log_total


def log_within(function: Any, x: Array, bounds: tuple[float, float]) -> Array:
    """Evaluate a log density inside `bounds`; elsewhere, and where it is NaN, give -inf."""
    inside = (x >= max(bounds[0], -1e308)) & (x <= min(bounds[1], 1e308))
    if inside.all():
        return np.fmax(function(x), -np.inf)
    result = np.full(x.shape, -np.inf)
    if inside.any():
        result[inside] = np.fmax(function(x[inside]), -np.inf)
    return result


def limit_at_end(near: float, further: float) -> float:
    """The log density at an end, from its values just inside and four times as far inside."""
    if abs(near - further) > 1e-3:
        return math.copysign(math.inf, near - further)
    return float(near + (near - further) / 3 if math.isfinite(near) else near)
