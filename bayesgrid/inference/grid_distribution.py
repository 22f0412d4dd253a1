"""A posterior on given points: multiply prior by likelihood, and normalise."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bayesgrid.distributions import Continuous, Discrete
from bayesgrid.inference.exact import NEAR_UNDERFLOW, overlap, update
from bayesgrid.inference.grid_warnings import plainly_fits, probe_points
from bayesgrid.models.base import Data
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.text.checks import Array, read_only
from bayesgrid.text.formatting import format_argument

if TYPE_CHECKING:
    import pandas as pd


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

    @np.errstate(all="ignore")
    def __init__(self, prior: Continuous | Discrete, data: Data, values: Array) -> None:
        self.prior, self.data, self.parameter_range = prior, data, data.bounds
        self.step = float(values[-1] - values[0]) / (values.size - 1) if values.size > 1 else 1.0
        # One call serves both the grid and its check: calling SciPy has a high fixed cost.
        probes = probe_points(prior, data, values) if isinstance(prior, Continuous) else values[:0]
        points = np.concatenate([values, probes])
        log_prior, log_likelihood = _log_prior(prior, points, self.step), data.log_weight(points)
        logs = np.fmax(log_prior + log_likelihood, -np.inf)
        on_grid = slice(values.size)
        self._log_prior, self._log_likelihood = log_prior[on_grid], log_likelihood[on_grid]
        self._logs = logs[on_grid]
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
        if isinstance(prior, Continuous) or prior._widths is not None:
            self._widths = np.full(values.size, self.step)
        self._plainly_fits = (
            isinstance(prior, Continuous)
            and prior.is_proper
            and self._log_prior[self.mass.argmax()] > NEAR_UNDERFLOW
            and plainly_fits(
                self, probes, logs[values.size :] - self._logs.max(), overlap(prior, data)
            )
        )

    @classmethod
    def spanning(
        cls, prior: Continuous, data: Data, ends: tuple[float, float], count: int
    ) -> "Grid":
        """Lay `count` evenly spaced points between `ends`, with no warning if they are poor."""
        if (ends[1] - ends[0]) / count < 2 * math.ulp(max(-ends[0], ends[1])):
            raise ValueError(f"There are not {count:,} floating-point numbers within the bounds.")
        # Unlike linspace, this gives 0.7 and not 0.7000000000000001.
        steps = np.arange(count, dtype=float)
        values = (ends[0] * steps[::-1] + ends[1] * steps) / (count - 1)
        values[0], values[-1] = ends
        return cls(prior, data, values)

    def __repr__(self) -> str:
        low, high = map(format_argument, self.support)
        return f"Grid({self.values.size:,} points from {low} to {high})"

    @cached_property
    def density(self) -> Array:
        return read_only(self.mass / self.step)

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


def _log_prior(prior: Continuous | Discrete, values: Array, step: float) -> Array:
    if isinstance(prior, Discrete):
        return prior.log_mass - (math.log(step) if isinstance(prior, Grid) else 0)
    logs = prior.log_weight(values)
    # An infinite density cannot be multiplied out, so use its average over the point's cell.
    for index in np.flatnonzero(logs == np.inf):
        cell = values[index] + np.array([-step, step]) / 2
        beside = prior.log_weight(cell)
        logs[index] = beside.max()
        if prior.is_proper:
            scale = logs[index] - prior.logpdf(cell[beside.argmax()])
            logs[index] = scale + np.log(prior.prob(above=cell[0], below=cell[1]) / step)
    return logs
