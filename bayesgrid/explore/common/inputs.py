"""The distribution, or the prior and data, that an explorer opens on."""

from typing import Any

from bayesgrid.distributions import (
    Beta,
    Continuous,
    Discrete,
    Distribution,
    Triangle,
    Uniform,
    as_distribution,
)
from bayesgrid.explore.common.sliders import round_values, uneven_slider
from bayesgrid.inference import Grid, posterior
from bayesgrid.inference.discrete_posterior import update_masses
from bayesgrid.inference.grid import three_steps
from bayesgrid.inference.history import checked
from bayesgrid.models import BinomialData, Data
from bayesgrid.plot.scene.ranges import Range, bulk

# The lecture's example: 14 choices of the house that was not burning, in 17 trials.
DATA = BinomialData(successes=14, trials=17)
FLAT = Beta(1, 1)
TRIANGLE = Triangle(0, 1, mode=2 / 3)

POINTS = [3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 16, 21, 26, 31, 41, 51, 76, 101, 201, 501, 1001]
_SIZES = [0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200]
_FACTORS = [0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10]


def distribution(d: Any) -> Distribution:
    """Return the user's distribution, or else the lecture's posterior."""
    return posterior(FLAT, DATA) if d is None else _numeric(as_distribution(d))


def problem(prior: Any, data: Any, usual_prior: Continuous = FLAT) -> tuple[Any, Data]:
    """Return the user's prior and data, with the lecture's for whichever is missing."""
    if prior is None and isinstance(data, Data) and data.range_under(FLAT) != FLAT.support:
        raise ValueError(
            f"Give a prior to go with {type(data).__name__}: the lecture's is for a probability."
        )
    data = DATA if data is None else data
    prior = _numeric(checked(usual_prior if prior is None else prior, data))
    prior = prior.covering(data.log_weight_on)
    return (FLAT if prior == Uniform(0, 1) else prior), data


def _numeric(d: Any) -> Any:
    if getattr(d, "names", None):
        raise ValueError(
            "An explorer needs a parameter that is a number, but these hypotheses are names. "
            "Show a posterior of names with its .table(), or with bg.plot.density."
        )
    return d


def updated(prior: Any, data: Data) -> Distribution:
    """Return the posterior, without the warning that a coarse grid as prior would give."""
    return grid_of(prior, data) if isinstance(prior, Grid) else posterior(prior, data)


def grid_of(prior: Any, data: Data, bounds: Range = (0, 1), points: int = 2) -> Grid:
    """Return the grid that `bg.grid` would, with no warning however poor it is."""
    if isinstance(prior, Discrete):
        return update_masses(prior, data, Grid)
    return three_steps(prior, data, bounds, points)


def trials_slider(data: Data, least: int = 0) -> Any:
    """Return a slider for the number of observations, set to the data's own."""
    size = data.size
    sizes = {*_SIZES, *(round(size * factor) for factor in _FACTORS)}
    if size > _SIZES[-1]:
        sizes -= set(_SIZES[1:])
    kept = [n for n in sizes if data.most_resized and least <= n <= data.most_resized]
    return uneven_slider(f"{data.unit}s", kept, max(size, least))


def resized(data: Data, size: int, average: float | None = None) -> Data:
    """Return `size` observations like `data`; the data themselves if nothing has changed."""
    same = size == data.size and average in (None, data.average)
    return data if same else data.resized(size, average)


def symbol(xlabel: str) -> str:
    """Return the parameter's name for use within a sentence or formula: θ if it is long."""
    return xlabel if 0 < len(xlabel) <= 6 else "θ"


def cut_point(post: Distribution, usual: float, usable: Range) -> float:
    """Return the lecture's `usual` value if it is `usable`, or else a round one in `post`."""
    if usable[0] < usual < usable[1]:
        return usual
    low, high = bulk(post)
    quartile = post.quantile(0.25)
    return min(
        round_values((low, high), 20) if low < high else [low], key=lambda x: abs(x - quartile)
    )
