"""Find where an unnormalised density keeps its mass, before any of it is integrated."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayesgrid.common.errors import UndefinedError
from bayesgrid.common.types import Array
from bayesgrid.numerics.search import Function, approach, local_peaks

# Distances to try: every power of 4 at everyday scales, and every sixth one beyond.
_SCALES = np.exp2(2 * np.union1d(np.arange(-150, 151, 6), np.arange(-24, 25))).astype(np.float64)
_CAP_STEPS = np.array([1.0, 4, 16])
_MOST_PEAKS = 2000
_GOLDEN = (math.sqrt(5) - 1) / 2
# A stretch is skipped if it holds under e^-40 of the mass, and under e^-28 of the variance.
_LOG_MASS_SKIPPED, _LOG_VARIANCE_SKIPPED = -40, -28


class NoMassError(ValueError):
    """The density is zero wherever it was tried."""


class Cap(NamedTuple):
    """The sliver beside a finite end, or the tail towards an infinite one, as a power law.

    Floats cannot reach into either. The mass between the end and a point at distance d from
    `origin` is ``mass * (d / d_edge) ** power``, so `power` is negative for a tail.
    """

    origin: float
    edge: float
    power: float
    log_mass: float
    log_doubt: float

    def share(self, x: Array) -> Array:
        """The part of the cap's mass that lies between the end and `x`."""
        ratio = np.maximum((x - self.origin) / (self.edge - self.origin), 0)
        return np.minimum(ratio**self.power, 1)

    def locate(self, share: Array) -> Array:
        """Invert `share`."""
        return self.origin + (self.edge - self.origin) * share ** (1 / self.power)

    def moment(self, centre: float, order: int) -> float:
        """The cap's mean of (x - centre) ** order, which is infinite for too heavy a tail."""
        if self.power > 0:
            return (self.edge - centre) ** order
        if -self.power <= order + 1e-6:
            return math.inf
        return self.edge**order * self.power / (self.power + order)


class Survey(NamedTuple):
    """The points tried, the stretches worth integrating, and the caps at the two ends."""

    x: Array
    heights: Array
    left: Array
    right: Array
    caps: tuple[Cap, Cap]
    centre: float
    spread: float

    def log_leverage(self, left: Array, right: Array) -> Array:
        """How much more a stretch counts towards the variance than towards the mass."""
        distance = np.maximum(np.abs(left - self.centre), np.abs(right - self.centre))
        return 2 * np.log(np.maximum(distance / self.spread, 1))

    def rough_masses(self) -> tuple[Array, Array]:
        """Return the middle of each gap between the points, and the log of its least mass."""
        lower = np.minimum(self.heights[:-1], self.heights[1:])
        return (self.x[:-1] + self.x[1:]) / 2, lower + np.log(np.diff(self.x))

    def runs(self) -> list[tuple[float, float]]:
        """Return the stretches, joined where they touch; the highest first."""
        starts = np.flatnonzero(np.append(True, self.left[1:] > self.right[:-1]))
        tops = np.maximum.reduceat(self.heights[self.x.searchsorted(self.left)], starts)
        ends = np.stack([self.left[starts], np.maximum.reduceat(self.right, starts)], axis=1)
        return [(low, high) for low, high in ends[np.argsort(-tops)].tolist()]

    def agrees_with(self, log_density: Function, noise: float) -> bool:
        """Return whether another function has the same heights on the stretches."""
        heights = self.heights[self.x.searchsorted(self.left)]
        return np.allclose(log_density(self.left), heights, rtol=1e-13, atol=1e-8 + 3 * noise)


def without_poles(log_density: Function) -> Function:
    """Return the same function, but zero where it is infinite. A single point holds no mass."""

    def finite(x: Array) -> Array:
        logs = log_density(x)
        return np.where(logs < np.inf, logs, -np.inf)

    return finite


def can_resolve(low: float, high: float) -> bool:
    """Whether there are enough floats from `low` to `high` to integrate over."""
    ends = [abs(end) for end in (low, high) if math.isfinite(end)]
    return (
        high - low > max(1e-280, 1e4 * math.ulp(max(ends, default=0))) and max([0, *ends]) < 1e200
    )


def survey(
    log_density: Function,
    low: float,
    high: float,
    hints: Array,
    cost: float = 0,
    spreads: Sequence[Array] = (),
) -> Survey:
    """Try the hints and a range of scales, climb the peaks, and drop what is negligible.

    A function with a high `cost` is tried at fewer scales. One that may have many peaks is also
    scanned, at points shared out evenly between the neighbours in each of `spreads`.
    """
    if not can_resolve(low, high):
        raise ValueError(f"The range from {low!r} to {high!r} is too narrow to work with.")
    log_density = without_poles(log_density)
    x, ladders = _first_points(low, high, _SCALES[:: 3 if cost > 50 else 1], hints)
    x, heights = _scan(log_density, x, spreads, cost) if spreads else (x, log_density(x))
    top = heights.max()
    if top == -np.inf:
        raise NoMassError("The density is zero wherever it was tried.")
    caps = [
        _cap(end, ladder[:3], heights[x.searchsorted(ladder[:3]).clip(max=x.size - 1)], top)
        for end, ladder in zip((low, high), ladders, strict=True)
    ]

    peaks = local_peaks(heights)
    peaks = peaks[np.argsort(-heights[peaks])[:_MOST_PEAKS]]
    tried, found = approach(log_density, x, heights, peaks)
    if tried.size:
        x, order = np.unique(np.concatenate([x, tried]), return_index=True)
        heights = np.concatenate([heights, found])[order]

    left, right = x[:-1], x[1:]
    log_widths = np.log(right - left)
    at_least = np.minimum(heights[:-1], heights[1:]) + log_widths
    at_most = np.maximum(heights[:-1], heights[1:]) + log_widths
    if at_least.max() == -np.inf:
        at_least = at_most
    heaviest = at_least.argmax()
    centre, spread = float(left[heaviest]), float(right[heaviest] - left[heaviest])
    whole = Survey(x, heights, left, right, (caps[0], caps[1]), centre, spread)
    least = np.minimum(_LOG_MASS_SKIPPED, _LOG_VARIANCE_SKIPPED - whole.log_leverage(left, right))
    kept = at_most >= at_least[heaviest] + least
    return whole._replace(left=left[kept], right=right[kept])


def around_peak(log_function: Function, low: float, high: float) -> Array:
    """Return points that close in on the peak of a function that has only one."""
    x, _ = _first_points(low, high, _SCALES, np.empty(0))
    heights = log_function(x)
    tried, _ = approach(log_function, x, heights, local_peaks(heights))
    return np.append(x[heights.argmax()], tried)


def _first_points(
    low: float, high: float, scales: Array, hints: Array
) -> tuple[Array, tuple[Array, Array]]:
    """The hints and the points at each scale from zero and from the ends; and the last alone."""
    ladders = _ladder(low, high, scales), _ladder(high, low, scales)
    x = np.unique(np.concatenate([*ladders, -scales, [0], scales, hints]))
    return x[(x >= ladders[0][0]) & (x <= ladders[1][0])], ladders


def _scan(
    log_density: Function, fixed: Array, spreads: Sequence[Array], cost: float
) -> tuple[Array, Array]:
    """The heights at the `fixed` points, and at those scanned points at the top or foot of a peak.

    More points are scanned while the function is zero at all, or has a peak every few points.
    """
    x, heights, new = np.empty(0), np.empty(0), fixed
    done, count = 0, int(np.clip(30_000 / cost, 64, 4000))
    while True:
        shares = np.arange(done + 1, count + 1) * _GOLDEN % 1  # Irregular, so it cannot alias.
        pairs = zip(np.array_split(shares, len(spreads)), spreads, strict=True)
        new = np.concatenate([new, *(np.interp(p, np.linspace(0, 1, s.size), s) for p, s in pairs)])
        new = new.clip(fixed[0], fixed[-1])
        x, first = np.unique(np.append(x, new), return_index=True)
        heights = np.append(heights, log_density(new))[first]
        peaks = local_peaks(heights)
        peaks = peaks[heights[peaks] - np.minimum(heights[peaks - 1], heights[peaks + 1]) > 1e-6]
        scanned = heights[(x >= spreads[0][0]) & (x <= spreads[0][-1])]
        too_few = 5 * peaks.size > count or scanned.max(initial=-np.inf) == -np.inf
        if not too_few or count > (4000 if peaks.size else 1000):
            break
        done, count, new = count, 4 * count, new[:0]
    feet = np.flatnonzero(np.diff(heights < heights.max() - 60))
    kept = np.concatenate([x.searchsorted(fixed), peaks - 1, peaks, peaks + 1, feet, feet + 1])
    ranks = np.union1d(kept, heights.argmax())
    return x[ranks], heights[ranks]


def _ladder(end: float, other: float, scales: Array) -> Array:
    """Three points at a cap's edge, then points ever further from `end`."""
    inward = math.copysign(1, other - end)
    if math.isinf(end):
        reach = max(_SCALES[-1], abs(other) * 2**20 if math.isfinite(other) else 0)
        return -inward * reach / _CAP_STEPS
    width = abs(other - end)
    nearest = max(64 * abs(math.nextafter(end, other) - end), min(_SCALES[0], width * 2**-20))
    further = scales[(16 * nearest < scales) & (width / 2 > scales)]
    return end + inward * np.concatenate([nearest * _CAP_STEPS, further])


def _cap(end: float, x: Array, heights: Array, top: float) -> Cap:
    origin = end if math.isfinite(end) else 0.0
    sign = 1.0 if math.isfinite(end) else -1.0
    log_distances = np.log(np.abs(x - origin))
    # So far below the top, rounding swamps any slope.
    if not heights.min() > top - 1e6:
        return Cap(origin, float(x[0]), sign * 9, -math.inf, -math.inf)
    logs = heights + log_distances
    power, check = ((logs[1:] - logs[:-1]) / (log_distances[1:] - log_distances[:-1])).tolist()
    if sign * power < 1e-6:
        raise UndefinedError(
            f"The density cannot be normalised: its area is infinite towards {end:g}."
        )
    log_mass = float(logs[0]) - math.log(abs(power))
    doubt = min(abs(check / power - 1), 1)
    return Cap(origin, float(x[0]), power, log_mass, log_mass + float(np.log(doubt)))
