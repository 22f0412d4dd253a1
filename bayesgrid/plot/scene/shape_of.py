"""Choose the shape in which to draw a distribution."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Discrete, Distribution, Draws
from bayesgrid.distributions.combining.on_grids import DerivedGrid
from bayesgrid.distributions.internal.listed import even_step
from bayesgrid.plot.scene.histogram import Bins, edges_between, even_edges, moved_to
from bayesgrid.plot.scene.ranges import Range, checked_range, view
from bayesgrid.plot.scene.shapes import BarChart, Histogram, Shape

MOST_BARS = 130
_MOST_BINS = 80
_MOST_POINTS = 1200  # on a line: about two for each pixel


def shape_of(
    d: Distribution, xlim: Range | None, cuts: Sequence[float] = (), *, density: bool = False
) -> Shape:
    """Return the shape of `d` within `xlim`, or else in a range that holds it and the `cuts`.

    A histogram has an edge at each cut. With `density`, the probabilities of separate values are
    divided by their spacing, so that they can share an axis with a density.
    """
    xlim = checked_range(xlim) or view(d, include=cuts)
    if isinstance(d, Discrete):
        return _of_discrete(d, xlim, density)
    if isinstance(d, Draws):
        return _of_draws(d, xlim, density, cuts)
    assert isinstance(d, Continuous)
    return _of_density(d, xlim)


def _of_density(d: Continuous, xlim: Range) -> Shape:
    low, high = np.clip(d.support, *xlim)
    marks = d.landmarks
    x = np.union1d(np.linspace(low, high, 240), marks[(marks > low) & (marks < high)])
    if d.is_proper:
        return of_curve(x, d.pdf(x), xlim)
    with np.errstate(all="ignore"):
        shape = of_curve(x, np.exp(d.log_weight(x)), xlim)
    # An improper density has no scale of its own, so choose one that fits the picture.
    scale = 1 / (shape.top * (xlim[1] - xlim[0]))
    return Shape(shape.x, shape.y * scale, xlim, shape.top * scale)


def _of_discrete(d: Discrete, xlim: Range, density: bool) -> Shape:
    shown = d.values[_within(d.values, xlim)]
    if density and isinstance(d, DerivedGrid) and shown.size <= MOST_BARS:
        return _bars(d.values, d.density, xlim, "density")  # Each point has a width of its own.
    if shown.size <= MOST_BARS or even_step(shown):
        return of_masses(d.values, d.mass, xlim, density=density)
    edges = edges_between(shown, (xlim[1] - xlim[0]) / _MOST_BINS)
    return of_bins(Bins(d.values, d.mass, edges), xlim)


def _of_draws(d: Draws, xlim: Range, density: bool, cuts: Iterable[float]) -> Shape:
    values, shares = d._atoms
    shown, distinct = d.sorted[_within(d.sorted, xlim)], values[_within(values, xlim)]
    tied, whole = distinct.size <= shown.size / 2, np.all(distinct == np.round(distinct))
    if distinct.size <= (40 if tied else 1) or (whole and np.ptp(distinct) < MOST_BARS):
        return of_masses(values, shares, xlim, density=density, ylabel="share of draws")
    edges = even_edges(shown, (xlim[1] - xlim[0]) / _MOST_BINS)
    edges = edges_between(distinct, edges[1] - edges[0]) if tied or whole else moved_to(edges, cuts)
    return of_bins(Bins(values, shares, edges), xlim)


def of_curve(x: Array, y: Array, xlim: Range) -> Shape:
    """Return the shape of a density that is zero outside `x`, and may be infinite in places."""
    away_from_poles = np.isfinite(y)
    for pole in x[~away_from_poles]:
        away_from_poles &= abs(x - pole) > (x[-1] - x[0]) / 100
    top = _top(y[away_from_poles])
    y = np.minimum(y, top * 1e6)
    if x[0] > xlim[0]:
        x, y = np.concatenate([[xlim[0], x[0]], x]), np.concatenate([[0, 0], y])
    if x[-1] < xlim[1]:
        x, y = np.concatenate([x, [x[-1], xlim[1]]]), np.concatenate([y, [0, 0]])
    return Shape(x, y, xlim, top)


def of_masses(
    values: Array, mass: Array, xlim: Range, *, density: bool = False, ylabel: str = "probability"
) -> Shape:
    """Return bars of height `mass`, or a line along their tops if they are too many to see."""
    shown, heights = _within(values, xlim), mass
    x = np.asarray(values[shown], float)
    if density:  # One divisor for all, so that equal probabilities keep equal heights.
        gaps = np.diff(x if x.size > 1 else values)
        heights, ylabel = mass / (np.median(gaps) if gaps.size else 1), "density"
    if x.size <= MOST_BARS:
        return _bars(values, heights, xlim, ylabel)
    y = heights[shown]
    if not (step := even_step(x)):
        return Shape(x, y, xlim, _top(y), ylabel)
    bins = Bins(values, mass, np.append(x - step / 2, x[-1] + step / 2))
    if x.size > _MOST_POINTS:  # Keep the highest of each run of points.
        run = math.ceil(x.size / _MOST_POINTS)
        kept = np.arange(0, x.size, run) + np.pad(y, (0, -x.size % run)).reshape(-1, run).argmax(1)
        x, y = x[kept], y[kept]
    x, y = np.concatenate([bins.edges[:1], x, bins.edges[-1:]]), np.pad(y, 1, "edge")
    return Shape(x, y, _widened(xlim, bins.edges), _top(y), ylabel, bins)


def of_bins(bins: Bins, xlim: Range) -> Histogram:
    """Return the outline of a histogram."""
    x, y = np.repeat(bins.edges, 2), np.concatenate([[0], np.repeat(bins.density, 2), [0]])
    return Histogram(x, y, _widened(xlim, x), _top(y), bins=bins)


def _bars(values: Array, heights: Array, xlim: Range, ylabel: str) -> BarChart:
    shown, span = _within(values, xlim), xlim[1] - xlim[0]
    x, y = np.asarray(values[shown], float), heights[shown]
    width = float(np.clip(0.8 * np.diff(x).min(initial=span), span / 200, span / 16))
    xlim = _widened(xlim, np.append(x - 0.75 * width, x + 0.75 * width))
    return BarChart(x, y, xlim, _top(y), ylabel, width=width)


def _widened(xlim: Range, points: Array) -> Range:
    return float(points.min(initial=xlim[0])), float(points.max(initial=xlim[1]))


def _within(ordered: Array, xlim: Range) -> slice:
    return slice(np.searchsorted(ordered, xlim[0]), np.searchsorted(ordered, xlim[1], "right"))


def _top(heights: Array) -> float:
    return float(heights.max(initial=0)) or 1.0
