"""Functions, sums and products of grids, whose masses stand for a density."""

import numpy as np

from bayesgrid.common.errors import UndefinedError
from bayesgrid.common.functions import SavedFunction
from bayesgrid.common.types import Array
from bayesgrid.distributions.base import Distribution
from bayesgrid.distributions.continuous import Continuous
from bayesgrid.distributions.discrete import Discrete
from bayesgrid.distributions.internal.listed import without_rounding_error

_MOST_POINTS = 100_000
_MOST_TURNS = 100
_TAILS = (1e-15, 1e-9, 1e-4)


class DerivedGrid(Discrete):
    """A grid computed from others. Its points may be unevenly spaced."""


def transformed_grid(grid: Discrete, widths: Array, function: SavedFunction) -> Discrete:
    """Return the distribution of a function of θ, where `grid` stands for a density of θ."""
    y, moments = function.at_each(grid.values), grid._moments
    # Odds are infinite at the grid point 1, but not in the rest of its cell.
    for end, inward in ((0, 0.25), (-1, -0.25)):
        if not np.isfinite(y[end]) and grid.mass[end] > 0:
            y[end] = function.at_each(grid.values[[end]] + inward * widths[end])[0]
            moments = 0 if grid.mass[end] > 1e-12 else moments
    masses = grid._with_results(function, y)
    usable = np.isfinite(y)
    y, mass = y[usable], grid.mass[usable]
    direction = np.sign(np.diff(y))
    turns = np.flatnonzero(np.diff(direction)) + 1
    if y.size < 2 or turns.size > _MOST_TURNS or masses.values.size < y.size / (turns.size + 2):
        return masses  # The function has steps or flat stretches, so the result has no density.

    # Each stretch on which the function only rises or only falls adds to the density.
    density = np.zeros(masses.values.size)
    for run in np.split(np.arange(y.size), turns):
        if run.size > 1 and np.ptp(y[run]):
            run = run[np.argsort(y[run])]
            slack = 1e-13 * np.abs(y[run[[0, -1]]])
            inside = (masses.values >= y[run[0]] - slack[0]) & (
                masses.values <= y[run[-1]] + slack[1]
            )
            density += inside * np.interp(masses.values, y[run], mass[run] / np.gradient(y[run]))
    widths = masses.mass / density
    widths = np.where((widths > 0) & (widths < np.inf), widths, np.gradient(masses.values))
    return DerivedGrid._from_masses(masses.values, masses.mass, moments, widths)


def sum_on_grid(first: Distribution, second: Distribution, sign: int) -> Discrete:
    """Return ``first + sign * second`` at the step of the coarser grid among them."""
    terms = first, second
    step = max(_typical_step(term) for term in terms)
    for tail in _TAILS:  # Heavy tails are cut shorter, and then the step grows.
        ends = np.array([term.quantile([tail, 1 - tail]) for term in terms])
        if (reach := np.ptp(ends, axis=1).max()) <= step * _MOST_POINTS:
            break
    step = max(step, reach / _MOST_POINTS)
    (x, mass_x), (y, mass_y) = (_binned(*each, step) for each in zip(terms, ends, strict=True))
    mass = np.convolve(mass_x, mass_y[::sign])
    values = x[0] + (sign * y).min() + step * np.arange(mass.size)
    values = without_rounding_error(values, 1e-7 * step)
    return DerivedGrid._from_masses(
        values, mass, min(map(_moments, terms)), np.full(mass.size, step)
    )


def product_on_grid(first: Distribution, second: Distribution, power: int) -> Discrete:
    """Return ``first * second**power`` for positive quantities, from the sum of their logs."""
    logs = sum_on_grid(first.transform(np.log), second.transform(np.log), power)
    values = np.exp(logs.values)
    moments = min(_moments(first), _moments(second if power > 0 else 1 / second))
    return DerivedGrid._from_masses(values, logs.mass, moments, values * _typical_step(logs))


def has_cells(d: Distribution) -> bool:
    """Whether `d` is a grid that stands for a density."""
    return getattr(d, "_widths", None) is not None


def _typical_step(d: Distribution) -> float:
    if not isinstance(d, Discrete) or d._widths is None:
        return 0.0
    return float(d._widths[d.values.searchsorted(d.median())])


def _binned(d: Distribution, ends: Array, step: float) -> tuple[Array, Array]:
    """Points `step` apart that cover `ends` and include the median, with each one's mass."""
    centre = d.median()
    first, last = np.round((ends - centre) / step)
    edges = centre + step * (np.arange(first, last + 2) - 0.5)
    if isinstance(d, Discrete) and has_cells(d):  # Spread each mass evenly over its cell.
        x = d.values
        own = np.concatenate(
            [[1.5 * x[0] - x[1] / 2], (x[1:] + x[:-1]) / 2, [1.5 * x[-1] - x[-2] / 2]]
        )
        below = np.interp(edges, own, d._below)
    else:
        below = d._rough_cdf(edges) if isinstance(d, Continuous) else d.cdf(edges)
    return edges[:-1] + step / 2, np.maximum(np.diff(below), 0)


def _moments(d: Distribution) -> int:
    """How many of the mean and the variance exist."""
    for count, moment in enumerate((d.mean, d.std)):
        try:
            moment()
        except UndefinedError:
            return count
    return 2
