"""Judge how well a grid shows the true posterior, and where a default grid should lie."""

import contextlib
import math
from typing import NamedTuple

import numpy as np

from bayesgrid.distributions import Continuous, Discrete, UndefinedError
from bayesgrid.inference.exact import overlap
from bayesgrid.models.base import Data
from bayesgrid.text.checks import Array
from bayesgrid.text.formatting import format_argument

# The most mass that one point may hold: on a grid we choose, and before a user's is blurred.
SHARP, BLURRED = 0.1, 1 / 3


class GridWarning(UserWarning):
    """A grid cuts off or blurs the posterior.

    Examples
    --------
    >>> import warnings
    >>> import bayesgrid as bg
    >>> data = bg.PoissonData([10, 12, 11, 14, 13])
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     _ = bg.grid(bg.Gamma(2, rate=1), data, bounds=(0, 10))
    >>> print(str(caught[0].message).split(". ")[0])
    The grid from 0 to 10 cuts off 58.5% of the posterior
    """


def probe_points(prior: Continuous, data: Data, values: Array) -> Array:
    """The grid's ends and the landmarks of prior and likelihood: where `plainly_fits` looks."""
    low, high = overlap(prior, data)
    x = np.sort(np.concatenate([prior.landmarks, data.landmarks, values[[0, -1]]]))
    return x[(x >= low) & (x <= high)]


def plainly_fits(grid: Discrete, x: Array, logs: Array, allowed: tuple[float, float]) -> bool:
    """A quick sufficient test, which spares most grids the cost of the true posterior.

    `logs` is log prior × likelihood at the probe points `x`, less its top on the grid. It must
    show nothing between the points or beyond the ends.
    """
    if grid.mass.max() > BLURRED:
        return False
    # A jump, or an end that holds mass, moves the mean in proportion to its distance from it.
    mass, levers = grid.mass, np.abs(grid.values - grid.mean())
    bends = np.abs(mass[:-2] - 2 * mass[1:-1] + mass[2:])
    shift = bends @ levers[1:-1] + (mass[0] * levers[0] + mass[-1] * levers[-1]) / 2
    if shift > 0.75 * (grid.values[1] - grid.values[0]):
        return False
    values, (low, high) = grid.values, allowed
    heights = np.exp(logs) * mass.max()  # In units of mass for each step.
    after = values.searchsorted(x).clip(1, values.size - 1)
    neighbours = np.maximum(grid.mass[after - 1], grid.mass[after])
    inside = (x >= values[0]) & (x <= values[-1])
    if not (heights <= 1.2 * neighbours + 1e-6)[inside].all():
        return False
    beyond = ~(inside[:-1] & inside[1:])
    at_most = (np.maximum(heights[:-1], heights[1:]) * (x[1:] - x[:-1]))[beyond].sum()
    open_ends = (values[0] > low) * grid.mass[0] + (values[-1] < high) * grid.mass[-1]
    return bool(at_most < 1e-4 * (values[1] - values[0]) and open_ends < 1e-6)


class Fit(NamedTuple):
    """How a grid differs from the true posterior, as shares of the mass."""

    cut_off: float
    heaviest: float
    misplaced: float

    @classmethod
    def measure(cls, grid: Discrete, truth: Continuous) -> "Fit":
        """Compare a grid with the part of the true posterior that it spans."""
        values = grid.values
        # A grid that stops half a step short of a true edge still stands for all of it.
        ends, edges = np.array(grid.support), np.array(truth.support)
        at_edge = np.abs(ends - edges) <= 0.501 * (values[1] - values[0])
        first, last = truth._rough_cdf(np.where(at_edge, edges, ends))
        # No grid is fine enough for an infinite density, so such a point is excused.
        excused = [truth.pdf(end) == math.inf for end in grid.support]
        heaviest = grid.mass[int(excused[0]) : values.size - excused[1]].max(initial=0)
        # Quantiles are right to a step if the grid's CDF at each point lies between the true
        # CDF there and at the next point.
        ranks = np.unique(values.searchsorted(truth.landmarks).clip(1, values.size - 1))
        shown = np.cumsum(grid.mass)[ranks - 1]
        held = max(last - first, 1e-6)
        least, most = ((truth._rough_cdf(values[ranks + k]) - first) / held for k in (-1, 0))
        misplaced = max(np.max(least - shown), np.max(shown - most)) if held > 1e-6 else 0
        return cls(float(1 - last + first), float(heaviest), float(misplaced))

    @property
    def is_sharp(self) -> bool:
        """Whether the grid shows the posterior's shape, and its quantiles to a step."""
        return self.heaviest <= SHARP and self.misplaced <= 1e-4

    def complaint(self, grid: Discrete, truth: Continuous) -> str:
        """Say what is wrong with the grid and by how much; empty if nothing is."""
        low, high = map(format_argument, grid.support)
        step = grid.values[1] - grid.values[0]
        sentences = []
        if self.cut_off > 1e-3:
            sentences.append(
                f"The grid from {low} to {high} cuts off {self.cut_off:.1%} of the posterior. "
                "Widen bounds=, or leave it out."
            )
        if self.heaviest > BLURRED and self.cut_off < 0.999:
            sentences.append(
                f"The grid is too coarse: with a step of {step:.3g}, one point holds "
                f"{self.heaviest:.1%} of the mass, while the middle half of the true posterior "
                f"is {truth.eti(0.5).width:.3g} wide. Use more points or narrower bounds."
            )
        elif self.misplaced > 0.01 and self.cut_off < 0.5:
            sentences.append(
                f"The grid is too coarse: a step of {step:.3g} blurs a narrow feature, and "
                f"misplaces {self.misplaced:.1%} of the mass. Use more points or narrower bounds."
            )
        return " ".join(sentences)


def drift(grid: Discrete, truth: Continuous) -> float:
    """The larger error of the grid's mean and standard deviation, in steps."""
    errors = [0.0]
    with contextlib.suppress(UndefinedError):
        errors.append(abs(grid.mean() - truth.mean()))
        errors.append(abs(grid.std() - truth.std()))
    return max(errors) / (grid.values[1] - grid.values[0])


def stretch(truth: Continuous) -> tuple[float, float]:
    """Return round bounds that leave out a billionth on each side, or more of a heavy tail."""
    middle = truth.eti(0.5).width
    for tail in (1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4):
        low, high = truth.quantile([tail, 1 - tail]).tolist()
        if high - low < 5e4 * middle:
            break
    if not 1e-12 * max(-low, high) < high - low < math.inf:
        raise ValueError(
            "The posterior is too narrow or too wide for a grid of floating-point numbers. "
            "Use bg.posterior."
        )
    digits = 1 - math.floor(math.log10(high - low))
    unit = 10.0**-digits
    low = round(math.floor(low / unit) * unit, digits)
    high = round(math.ceil(high / unit) * unit, digits)
    return max(low, truth.support[0]), min(high, truth.support[1])
