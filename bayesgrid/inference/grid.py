"""Grid approximation: choose points, multiply prior by likelihood, normalise."""

import contextlib
import math
import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..distributions import Continuous, Discrete, checks
from ..distributions.checks import Array, read_only
from ..distributions.display import format_argument
from ..distributions.survey import NoMassError
from .data import Data
from .exact import checked, impossible, overlap, update
from .grid_fit import SHARP, Fit, GridWarning, drift, plainly_fits, stretch

if TYPE_CHECKING:
    import pandas as pd

MOST_POINTS = 10_000_001
USUAL_POINTS, MOST_DEFAULT = 1001, 1_000_001


class Grid(Discrete):
    """A posterior approximated by a mass on each grid point. `grid` makes one.

    Attributes
    ----------
    values, mass : numpy.ndarray
        The points, and the probability of each.
    density : numpy.ndarray
        The mass divided by the step, which is comparable with a true density.
    step : float
        The distance between neighbouring points.
    prior, data
        What it was made from.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> grid = bg.grid(bg.Beta(1, 1), bg.BinomialData(13, 16), points=21)
    >>> print(grid.mass.max().round(3), grid.density.max().round(1))
    0.209 4.2
    """

    route = "grid"

    def __init__(self, prior: Continuous | Discrete, data: Data, values: Array) -> None:
        self.prior, self.data, self.parameter_range = prior, data, data.bounds
        self.step = float(values[-1] - values[0]) / (values.size - 1) if values.size > 1 else 1.0
        self._log_prior = _log_prior(prior, values, self.step)
        self._log_likelihood = data.log_weight(values)
        self._logs = np.fmax(self._log_prior + self._log_likelihood, -np.inf)
        if self._logs.max() == np.inf:
            raise ValueError(
                f"The likelihood is infinite at the grid point {values[self._logs.argmax()]:g}. "
                "Choose bounds= that leave it out."
            )
        if self._logs.max() == -np.inf:
            raise NoMassError(
                f"Prior × likelihood is zero at all {values.size:,} grid points from "
                f"{values[0]:g} to {values[-1]:g}. Use other bounds or more points."
            )
        self._fill(values, self._logs)

    def __repr__(self) -> str:
        low, high = map(format_argument, self.support)
        return f"Grid({self.values.size:,} points from {low} to {high})"

    @cached_property
    def density(self) -> Array:
        return read_only(self.mass / self.step)

    @cached_property
    def _plainly_fits(self) -> bool:
        prior = self.prior
        return isinstance(prior, Continuous) and plainly_fits(self, self._logs, prior, self.data)

    @cached_property
    def _truth(self) -> Continuous | None:
        """The posterior that this grid approximates, unless the prior was truly discrete."""
        prior = self.prior._truth if isinstance(self.prior, Grid) else self.prior
        return update(prior, self.data) if isinstance(prior, Continuous) else None

    def table(self) -> "pd.DataFrame":
        """Return the working as a DataFrame: theta, prior, likelihood, unnormalized, posterior.

        With much data the middle columns underflow to 0, as they would by hand. The posterior
        column is computed from logs and stays right.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> grid = bg.grid(bg.Triangle(0, 1, mode=2/3), bg.BinomialData(14, 17))
        >>> [f"{x:.2e}" for x in grid.table().iloc[1]]
        ['1.00e-03', '3.00e-03', '6.78e-40', '2.03e-42', '3.02e-44']
        """
        import pandas as pd

        with np.errstate(over="ignore"):
            columns = {
                "theta": self.values,
                "prior": np.exp(self._log_prior),
                "likelihood": np.exp(self._log_likelihood + self.data.log_offset),
                "unnormalized": np.exp(self._logs + self.data.log_offset),
                "posterior": self.mass,
            }
        return pd.DataFrame(columns)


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
    with np.errstate(all="ignore"):
        if isinstance(prior, Discrete):
            result = _on_own_points(prior, data, points, bounds)
        elif bounds:
            overlap(prior, data)
            result = _laid(prior, data, bounds, points or USUAL_POINTS)
        else:
            result = _chosen(prior, data, points)
        truth = None if result._plainly_fits else result._truth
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
    try:
        return Grid(prior, data, prior.values)
    except NoMassError:
        raise impossible(prior, data) from None


def _laid(prior: Continuous, data: Data, ends: tuple[float, float], count: int) -> Grid:
    if (ends[1] - ends[0]) / count < 2 * math.ulp(max(-ends[0], ends[1])):
        raise ValueError(f"There are not {count:,} floating-point numbers within the bounds.")
    # Unlike linspace, this gives 0.7 and not 0.7000000000000001.
    steps = np.arange(count, dtype=float)
    values = (ends[0] * steps[::-1] + ends[1] * steps) / (count - 1)
    values[0], values[-1] = ends
    return Grid(prior, data, values)


def _chosen(prior: Continuous, data: Data, points: int | None) -> Grid:
    """The parameter's whole range if the usual grid resolves the posterior there, or less."""
    allowed = overlap(prior, data)
    whole = data.bounds if math.isfinite(data.bounds[1]) else allowed
    usual = None
    if math.isfinite(whole[1] - whole[0]):
        with contextlib.suppress(NoMassError):
            usual = _laid(prior, data, whole, USUAL_POINTS)
    if not (usual and usual._plainly_fits and usual.mass.max() <= SHARP):
        truth = update(prior, data)
        if not (usual and Fit.measure(usual, truth).is_sharp):
            ends = stretch(truth)
            if points:
                return _laid(prior, data, ends, points)
            return _fine_enough(prior, data, ends, truth)
        if not points and drift(usual, truth) > 1:
            return _fine_enough(prior, data, whole, truth)
    return _laid(prior, data, whole, points) if points and points != USUAL_POINTS else usual


def _fine_enough(
    prior: Continuous, data: Data, ends: tuple[float, float], truth: Continuous
) -> Grid:
    """The first grid that is right to its own step or, failing that, the nearest to it.

    The error from a jump shrinks no faster than the step, but depends on where the jump falls
    between two points. So a few more points can mend what ten times as many cannot.
    """
    sharp: list[tuple[float, Grid]] = []
    for base, tries in ((USUAL_POINTS, 100), (10_001, 40), (100_001, 8), (MOST_DEFAULT, 1)):
        for extra in range(tries):
            try:
                trial = _laid(prior, data, ends, base + extra * (extra + 1) // 2)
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
    return _laid(prior, data, ends, MOST_DEFAULT)


def _log_prior(prior: Continuous | Discrete, values: Array, step: float) -> Array:
    if isinstance(prior, Discrete):
        return prior.log_mass - (math.log(step) if isinstance(prior, Grid) else 0)
    logs = prior.log_weight(values)
    # An infinite density cannot be multiplied out, so use its average over the point's cell.
    for index in np.flatnonzero(logs == np.inf):
        cell = values[index] + np.array([-step, step]) / 2
        beside = prior.log_weight(cell)
        logs[index] = beside.max()
        if getattr(prior, "is_proper", True):
            scale = logs[index] - prior.logpdf(cell[beside.argmax()])
            logs[index] = scale + np.log(prior.prob(above=cell[0], below=cell[1]) / step)
    return logs
