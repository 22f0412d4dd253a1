"""Grid approximation: choose the points, and warn if they are poor."""

import contextlib
import math
import warnings
from typing import Any

import numpy as np

from bayesgrid.distributions import Continuous, Discrete
from bayesgrid.inference.exact import checked, overlap, update, update_masses
from bayesgrid.inference.grid_distribution import Grid
from bayesgrid.inference.grid_warnings import SHARP, Fit, GridWarning, drift, stretch
from bayesgrid.models.base import Data
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.numerics.quadrature import RoughError
from bayesgrid.text import checks

MOST_POINTS = 10_000_001
USUAL_POINTS, MOST_DEFAULT = 1001, 1_000_001


def grid(
    prior: Any, data: Data, points: int | None = None, bounds: tuple[float, float] | None = None
) -> Grid:
    """Approximate the posterior on evenly spaced points, just as one would by hand.

    Parameters
    ----------
    prior : distribution
        Any prior. A discrete one, or an earlier grid, brings its own points.
    data : BinomialData, PoissonData, NormalData or ModelData
        The observations.
    points : int, optional
        How many, up to 10,000,001. The default is 1,001, or more if that would blur a spike,
        a jump or a heavy-tailed posterior.
    bounds : (float, float), optional
        The first and last points. The default is the parameter's whole range if it is finite
        and 1,001 points resolve the posterior there, or else the stretch that holds it.

    Warns
    -----
    GridWarning
        If the grid cuts off or blurs the posterior. The grid is still the one asked for.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> grid = bg.grid(bg.Triangle(0, 1, mode=2/3), bg.BinomialData(14, 17))
    >>> grid
    Grid(1,001 points from 0 to 1)
    >>> round(grid.prob(above=0.75), 4), round(grid.prob(at_least=0.75), 4)
    (0.555, 0.5592)
    """
    prior = checked(prior, data)
    if points is not None:
        points = checks.whole(points, "points", least=2, most=MOST_POINTS)
    if bounds is not None:
        bounds = checks.ordered(*checks.pair(bounds, "bounds"))
    truth = None
    with np.errstate(all="ignore"):
        if isinstance(prior, Discrete):
            result = _on_own_points(prior, data, points, bounds)
        elif bounds:
            result = Grid.spanning(prior, data, bounds, points or USUAL_POINTS)
        else:
            result, truth = _chosen(prior, data, points)
        # A model for whole numbers alone has a good grid, but no density to judge it by.
        with contextlib.suppress(NoMassError, RoughError):
            truth = None if result._plainly_fits else truth or result._truth
        complaint = Fit.measure(result, truth).complaint(result, truth) if truth else ""
    if complaint:
        warnings.warn(complaint, GridWarning, stacklevel=2)
    return result


def _on_own_points(
    prior: Discrete, data: Data, points: int | None, bounds: tuple[float, float] | None
) -> Grid:
    if points not in (None, prior.values.size) or bounds not in (None, prior.support):
        raise ValueError(
            f"The prior, {prior}, has mass only on its own points. Leave out points= and bounds=."
        )
    update_masses(prior, data)  # For its checks.
    return Grid(prior, data, prior.values)


def _chosen(prior: Continuous, data: Data, points: int | None) -> tuple[Grid, Continuous | None]:
    """A grid on the parameter's whole range if the usual points resolve the posterior there.

    Otherwise on the stretch that holds it. Also returns the true posterior, if it was needed.
    """
    allowed = overlap(prior, data)
    ends = data.bounds if math.isfinite(data.bounds[1] - data.bounds[0]) else allowed
    usual = truth = None
    if math.isfinite(ends[1] - ends[0]):
        with contextlib.suppress(NoMassError):
            usual = Grid.spanning(prior, data, ends, USUAL_POINTS)
    if not (usual and usual._plainly_fits and usual.mass.max() <= SHARP):
        truth = update(prior, data)
        if not (usual and Fit.measure(usual, truth).is_sharp):
            usual, ends = None, stretch(truth)
        if not points:
            return _fine_enough(prior, data, ends, truth), truth
    if usual and points in (None, USUAL_POINTS):
        return usual, truth
    return Grid.spanning(prior, data, ends, points or USUAL_POINTS), truth


def _fine_enough(
    prior: Continuous, data: Data, ends: tuple[float, float], truth: Continuous
) -> Grid:
    """The first grid that is right to its own step or, failing that, the nearest to it.

    The error from a jump shrinks no faster than the step, but depends on where the jump falls
    between two points. So a few more points can mend what ten times as many cannot. An end
    piled with mass is such a jump too, so every other try starts half a step inside the ends.
    """
    sharp: list[tuple[float, Grid]] = []
    for base, tries in ((USUAL_POINTS, 100), (10_001, 40), (100_001, 8), (MOST_DEFAULT, 1)):
        for turn in range(tries):
            count = base + turn * (turn + 1) // 2
            inset = (ends[1] - ends[0]) / count / 2 * (turn % 2)
            try:
                trial = Grid.spanning(prior, data, (ends[0] + inset, ends[1] - inset), count)
            except NoMassError:
                break
            fit = Fit.measure(trial, truth)
            if fit.heaviest > 1.5 * SHARP:
                break
            if fit.is_sharp:
                sharp.append((drift(trial, truth), trial))
                if sharp[-1][0] <= 1:
                    return trial
        if sharp:
            return min(sharp, key=lambda entry: entry[0])[1]
    return Grid.spanning(prior, data, ends, MOST_DEFAULT)
