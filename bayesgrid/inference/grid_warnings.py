"""Say how far a grid is from the true posterior, when that matters."""

import contextlib
import math

import numpy as np

from bayesgrid.common.formatting import format_argument
from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, UndefinedError
from bayesgrid.inference.discrete_posterior import Grid
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.numerics.quadrature import RoughError

# The most mass that may be cut off, lie on one point, or be more than a step out of place.
CUT_OFF, BLURRED, MISPLACED = 1e-3, 1 / 3, 0.01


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


@np.errstate(all="ignore")
def complaint(grid: Grid, is_default: bool) -> str:
    """Return what is wrong with the grid and by how much; empty if nothing is."""
    if not isinstance(grid.prior, Continuous) or (not is_default and _clearly_fits(grid)):
        return ""
    try:
        truth = grid._truth
    except (NoMassError, RoughError):
        # A model for whole numbers has no density by which to judge a grid of whole numbers.
        if not (grid.values % 1).any() or np.isfinite(grid._log_likelihood[1:-1]).all():
            return ""
        raise
    assert truth
    message = "" if grid._follows_truth else Fit(grid.values, grid.mass, truth).describe()
    return message or (_moments_complaint(grid, truth) if is_default else "")


def _clearly_fits(grid: Grid) -> bool:
    return grid.mass.max() <= BLURRED and missed_share(grid) < CUT_OFF / 2


def missed_share(grid: Grid) -> float:
    """Return a bound on the posterior probability that the points miss, without the true posterior.

    Any prior probability that they miss, between them or beyond the ends, is multiplied by the
    most that the likelihood can be there. That needs a likelihood with one peak.
    """
    prior, data = grid.prior, grid.data
    if not (data.has_one_peak and prior.is_proper) or len(grid._updates) > 1:
        return math.inf
    heights = np.exp(grid._log_prior)
    likelihood = np.exp(grid._log_likelihood - grid._log_likelihood.max())
    starts = np.arange(0, heights.size - 1, 20)
    edges = [data.bounds[0], *grid.values[starts].tolist(), grid.support[1], data.bounds[1]]
    below = prior._rough_cdf(np.array(edges))
    true = below[1:] - below[:-1]
    shown = np.add.reduceat(heights[:-1] + heights[1:], starts) * (grid.step / 2)
    missed = (np.abs(true[1:-1] - shown) + 1e-15) @ np.maximum.reduceat(likelihood, starts)
    for side, inner in ((0, 1), (-1, -2)):
        if grid.support[side] not in (data.bounds[side], prior.support[side]):
            if likelihood[side] > likelihood[inner]:
                return math.inf
            missed += (abs(true[side]) + 1e-15) * likelihood[side]
    return float(missed / (grid.step * (heights @ likelihood)))


class Fit:
    """How masses on evenly spaced `values` differ from the part of the truth that they span.

    `cut_off`, `heaviest` and `misplaced` are shares of the mass.
    """

    def __init__(self, values: Array, mass: Array, truth: Continuous) -> None:
        self.truth, self.ends = truth, values[[0, -1]]
        self.step = (values[-1] - values[0]) / (values.size - 1)
        # A grid that stops half a step short of a true edge still stands for all of it.
        at_edge = np.abs(self.ends - truth.support) <= 0.501 * self.step
        first, last = truth._rough_cdf(np.where(at_edge, truth.support, self.ends))
        self.cut_off = 1 - last + first
        # No grid is fine enough for an infinite density, so such a point is excused.
        excused = truth.pdf(self.ends) == math.inf
        self.heaviest = mass[int(excused[0]) : values.size - excused[1]].max(initial=0)
        # Quantiles are right to a step if the grid's CDF at each point lies between the true
        # CDF there and at the next point.
        ranks = np.unique(values.searchsorted(truth.landmarks).clip(1, values.size - 1))
        shown, held = np.cumsum(mass)[ranks - 1], max(last - first, 1e-6)
        least, most = ((truth._rough_cdf(values[ranks + k]) - first) / held for k in (-1, 0))
        self.misplaced = max(np.max(least - shown), np.max(shown - most)) if held > 1e-6 else 0

    def describe(self, name: str = "") -> str:
        """Say what is wrong with the grid and by how much; empty if nothing is."""
        grid = f"The grid for {name}" if name else "The grid"
        span = "from {} to {}".format(*map(format_argument, self.ends))
        whole = f"{grid}, {span}," if name else f"{grid} {span}"
        sentences = []
        if self.cut_off > CUT_OFF:
            sentences.append(
                f"{whole} cuts off {self.cut_off:.1%} of the posterior. "
                "Widen bounds=, or leave it out."
            )
        if self.heaviest > BLURRED and self.cut_off < 0.999:
            sentences.append(
                f"{grid} is too coarse: with a step of {self.step:.3g}, one point holds "
                f"{self.heaviest:.1%} of the mass, while the middle half of the true posterior "
                f"is {self.truth.eti(0.5).width:.3g} wide. Use more points or narrower bounds."
            )
        elif self.misplaced > MISPLACED and self.cut_off < 0.5:
            sentences.append(
                f"{grid} is too coarse: a step of {self.step:.3g} blurs a narrow feature, and "
                f"misplaces {self.misplaced:.1%} of the mass. Use more points or narrower bounds."
            )
        return " ".join(sentences)


def moment_error(grid: Grid, truth: Continuous) -> float:
    """Return the larger error of the grid's mean and standard deviation, in steps."""
    errors = [0.0]
    with contextlib.suppress(UndefinedError):
        errors.append(abs(grid.mean() - truth.mean()))
        errors.append(abs(grid.std() - truth.std()))
    return max(errors) / grid.step


def _moments_complaint(grid: Grid, truth: Continuous) -> str:
    for name, found, true in (
        ("mean", grid.mean, truth.mean),
        ("standard deviation", grid.std, truth.std),
    ):
        try:
            error = found() - true()
        except UndefinedError:
            return (
                f"The posterior's tails are so heavy that it has no {name}. The grid's {name} "
                "depends on where the grid stops, so use its median and intervals."
            )
        if abs(error) > grid.step:
            return (
                f"The grid's {name} is {found():.6g}, which is {abs(error) / grid.step:.1f} "
                f"steps from the true {true():.6g}. Use bg.posterior for it."
            )
    return ""
