"""Posteriors on a list of values, which can show their working as a Bayes table."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from bayesgrid.common.types import Array, read_only
from bayesgrid.distributions import Continuous, Discrete
from bayesgrid.distributions.discrete import normalised
from bayesgrid.inference.exact import update
from bayesgrid.inference.history import History
from bayesgrid.models import Data

if TYPE_CHECKING:
    import pandas as pd


class DiscretePosterior(Discrete):
    """The posterior from a discrete prior. `posterior` makes one.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.posterior(bg.Discrete([0.5, 1]), bg.BinomialData(2, 2))
    Discrete({0.5: 0.2, 1: 0.8})
    """

    def __init__(
        self, values: Array, mass: Array, log_mass: Array, log_prior: Array, log_likelihood: Array
    ) -> None:
        self._fill(values, mass, log_mass)
        self._log_prior, self._log_likelihood = log_prior, log_likelihood

    def table(self) -> "pd.DataFrame":
        """Return the working as a DataFrame: theta, prior, likelihood, unnormalized, posterior.

        After several updates it shows the last. With much data the middle columns underflow to
        0, as they would by hand. The posterior column is computed from logs and stays right.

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
                "hypothesis" if self.names else "theta": self.names or self.values,
                "prior": np.exp(self._log_prior),
                "likelihood": np.exp(self._log_likelihood),
                "unnormalized": np.exp(self._log_prior + self._log_likelihood),
                "posterior": self.mass,
            }
        return pd.DataFrame(columns)


class Grid(DiscretePosterior):
    """A posterior approximated by a mass on each grid point. `grid` makes one.

    Attributes
    ----------
    values, mass : numpy.ndarray
        The points, and the probability of each.
    density : numpy.ndarray
        The mass divided by the step, which is comparable with a true density.
    step : float
        The distance between neighbouring points.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> grid = bg.grid(bg.Beta(1, 1), bg.BinomialData(13, 16), points=21)
    >>> print(grid.mass.max().round(3), grid.density.max().round(1))
    0.209 4.2
    """

    route = "grid"
    _follows_truth = False  # Whether its quantiles are already known to be right to a step.

    @cached_property
    def step(self) -> float:
        low, high = self.support
        return (high - low) / (self.values.size - 1) if high > low else 1.0

    @cached_property
    def density(self) -> Array:
        return read_only(self.mass / (self.step if self._widths is None else self._widths))

    @cached_property
    def _truth(self) -> Continuous | None:
        """The posterior that this grid approximates, unless the prior was truly discrete."""
        return update(self.prior, self.data) if isinstance(self.prior, Continuous) else None


def exact_source(distribution: Any) -> Any:
    """Return the distribution behind a grid or draws, as far back as it is known."""
    if distribution.route == "draws" and distribution.source is not None:
        return exact_source(distribution.source)
    return (distribution._truth or distribution) if isinstance(distribution, Grid) else distribution


Kind = TypeVar("Kind", bound=DiscretePosterior)


@np.errstate(all="ignore")
def update_masses(prior: Discrete, data: Data, kind: type[Kind]) -> Kind:
    """Return the posterior on a discrete prior's own values."""
    first, everything, _ = history = History.of(prior, data)
    start, new = prior, data
    if isinstance(first, Discrete):
        # A prior on all whole numbers lists as many of them as the data need.
        listed = first.covering(everything.log_weight_on)
        if prior is first or not np.array_equal(listed.values, prior.values):
            start, new = listed, everything
    log_likelihood = new.log_weight_on(start.values, start.names)
    log_product = np.fmax(start.log_mass + log_likelihood, -np.inf)
    check_product(start, new, log_product)
    # An earlier grid's column is a density, like the prior's that it came from.
    log_prior = start.log_mass - (0 if start._widths is None else np.log(start._widths))
    mass, log_mass = normalised(log_product)
    result = kind(start.values, mass, log_mass, log_prior, log_likelihood + new.log_offset)
    result.names, result.parameter_range = start.names, _common_range(prior, data)
    result._widths, result._moments = start._widths, start._moments_of(result)
    return history.record(result)


def check_product(prior: Discrete, data: Data, logs: Array) -> None:
    """Refuse prior × likelihood, given as `logs` at the prior's values, if it is no posterior."""
    if not prior.names:
        allowed = prior.log_mass > -np.inf
        data.check([prior], [prior.values[allowed]], logs[allowed])
    if logs.max() == np.inf:
        raise ValueError(f"The likelihood is infinite at θ = {prior.values[logs.argmax()]:g}.")
    if logs.max() == -np.inf:
        raise data.impossible(prior)


def _common_range(prior: Discrete, data: Data) -> tuple[float, float]:
    earlier = prior.parameter_range if prior.data else (-math.inf, math.inf)
    low, high = data.range_under(prior)
    return max(low, earlier[0]), min(high, earlier[1])
