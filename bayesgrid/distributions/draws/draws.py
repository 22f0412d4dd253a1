"""A sample from a distribution, which also behaves as an array."""

import math
import warnings
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.common import checks
from bayesgrid.common.errors import UndefinedError
from bayesgrid.common.formatting import format_percent
from bayesgrid.common.functions import NO_NUMBER, SavedFunction, no_answer
from bayesgrid.common.types import Array, read_only
from bayesgrid.distributions.base import Distribution, Region, elementwise
from bayesgrid.distributions.discrete import Discrete
from bayesgrid.distributions.draws import chains as markov
from bayesgrid.distributions.draws import errors
from bayesgrid.distributions.draws.array import DrawArray
from bayesgrid.distributions.draws.errors import Dependence
from bayesgrid.distributions.draws.hpdi import highest_pieces, tally
from bayesgrid.distributions.draws.mode import densest_value
from bayesgrid.distributions.interval import Interval, Pieces


class Draws(DrawArray):
    """Draws from any sampler. NumPy treats them as an array, and arithmetic gives draws again.

    Parameters
    ----------
    values : array_like
        One column of finite numbers, in the order drawn. Standard errors allow for the
        correlation in a Markov chain. Chains are recognised where xarray or pandas labels them,
        as from ``arviz.extract``. For a plain array of several, use `from_chains`.

    Attributes
    ----------
    values, sorted : numpy.ndarray
        The draws as given, and in increasing order.
    source : Distribution or None
        What they were drawn from, if by `sample`.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> draws = bg.Draws([1, 2, 4, 7, 11, 16, 22, 29, 37, 46])
    >>> draws.hpdi(0.78)
    78% HPDI: [1, 29]
    >>> (draws - 10).prob(above=0)
    0.6
    """

    route = "draws"
    source: Distribution | None = None

    def __init__(self, values: ArrayLike) -> None:
        self._fill(*markov.read_column(values))

    def _fill(self, values: ArrayLike, positions: np.ndarray | None) -> None:
        """Set the values. Each row of `positions`, if known, says where one chain's draws are."""
        self.values = checks.numeric_column(values, "draws")
        if not self.values.size:
            raise ValueError("There are no draws: the list is empty.")
        if positions is None:
            return
        rows = self.values[positions]
        dependence = Dependence(chains=len(rows), faults=markov.faults(rows))
        if not np.array_equal(positions.ravel(), np.arange(self.size)):
            # Shuffled draws keep their order, so that they still pair with other parameters'.
            effective = dependence.effective_size(rows.ravel())
            dependence = dependence._replace(chains=1, resampled_from=effective)
        self._dependence = dependence
        for note in dependence.faults:
            warnings.warn(note, stacklevel=3)

    @classmethod
    def from_chains(cls, chains: Any, chain_axis: int | None = None) -> "Draws":
        """Join several Markov chains of one quantity, and warn if they disagree or never move.

        Parameters
        ----------
        chains : array_like
            Two-dimensional, with each chain in the order drawn. A third axis of length 1, as
            from emcee, is ignored.
        chain_axis : {0, 1}
            0 if each row is a chain, as in PyMC; 1 if each column is, as in Stan and emcee. It
            can be left out only where xarray or pandas labels the chains.

        Examples
        --------
        >>> import numpy as np
        >>> import bayesgrid as bg
        >>> chains = np.random.default_rng(1).normal(size=(4, 1000))
        >>> bg.Draws.from_chains(chains, chain_axis=0)
        Draws(4,000 values in 4 chains)
        """
        draws = cls.__new__(cls)
        draws._fill(*markov.read_chains(chains, chain_axis))
        return draws

    @classmethod
    def sampled(
        cls,
        values: Array,
        source: Distribution | None,
        stream: object = None,
        pairing: object = None,
    ) -> "Draws":
        """Wrap independent draws that the kit has just made.

        Two parameters that were drawn together share one `pairing`.
        """
        draws = cls.__new__(cls)
        draws.values, draws.source = values, source
        if source is not None:
            draws.prior, draws.data, draws._updates = source.prior, source.data, source._updates
            draws.parameter_range = source.parameter_range
            draws._parameters = frozenset(x._replace(pairing=pairing) for x in source._parameters)
        upstream = source._effective(source.values) if isinstance(source, Draws) else math.inf
        faults = source._notes if isinstance(source, Draws) else ()
        draws._dependence = Dependence(independent=True, resampled_from=upstream, faults=faults)
        draws._from_points = isinstance(source, Discrete)
        draws._streams = ((stream, object()),) if stream else ()
        return draws

    @classmethod
    def simulated(cls, parent: "Draws", values: Array, stream: object = None) -> "Draws":
        """Wrap a row of simulations for each draw of `parent`, whose error they inherit."""
        rows = np.asarray(values, dtype=float).reshape(parent.size, -1)
        draws = cls.__new__(cls)
        draws.values = rows.flatten()
        draws._dependence = parent._dependence._replace(
            independent=parent._dependence.independent and rows.shape[1] == 1,
            repeats=parent._dependence.repeats * rows.shape[1],
        )
        draws._streams = parent._streams + (((stream, object()),) if stream else ())
        return draws._derived_from(parent)

    @cached_property
    def _notes(self) -> tuple[str, ...]:  # type: ignore[override]
        dependence = self._dependence
        return dependence.faults or markov.disagreement(self.values.reshape(dependence.chains, -1))

    def __repr__(self) -> str:
        chains = f" in {self._dependence.chains} chains" * (self._dependence.chains > 1)
        return f"Draws({self.size:,} value{'s' * (self.size > 1)}{chains})"

    @cached_property
    def sorted(self) -> Array:
        return read_only(np.sort(self.values))

    @cached_property
    def support(self) -> tuple[float, float]:  # type: ignore[override]
        return float(self.sorted[0]), float(self.sorted[-1])

    @property
    def _finite(self) -> Array:
        """The sorted draws, less any that arithmetic made infinite, as it does the odds of 1."""
        ordered = self.sorted
        return ordered[ordered.searchsorted(-np.inf, "right") : ordered.searchsorted(np.inf)]

    @cached_property
    def _tally(self) -> tuple[Array, np.ndarray]:
        return tally(self.sorted)

    @property
    def _atoms(self) -> tuple[Array, Array]:
        return self._tally[0], self._tally[1] / self.size

    def min(self) -> float:
        """Return the smallest draw."""
        return self.support[0]

    def max(self) -> float:
        """Return the largest draw."""
        return self.support[1]

    def pmf(self, x: ArrayLike) -> Any:
        """Return the share of the draws that equal `x`: for counts, or draws from a grid.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Draws([5, 6, 6, 8]).pmf([6, 7])
        array([0.5, 0. ])
        """
        if self._tally[0].size == self.size and not self._from_points and (self._finite % 1).any():
            raise UndefinedError(
                "These draws all differ, as those from a density do, so no one value has a "
                "probability. Ask for a stretch: d.prob(above=0.4, below=0.6)."
            )
        return elementwise(self._mass_at, x)

    def _expect(self, function: SavedFunction) -> float:
        return self._transform(function).mean()

    def _transform(self, function: SavedFunction) -> "Draws":
        results = function.at_each(self.values, tolerated=NO_NUMBER)
        if (lost := np.isnan(results)).any():
            raise no_answer(self.values[lost][0], math.nan)
        return self._computed(results, [self])

    def mean(self) -> float:
        with np.errstate(invalid="ignore"):
            mean = float(self.values.mean())
        if not math.isfinite(mean):
            raise self._infinite("mean or spread")
        return mean

    def _infinite(self, quantity: str) -> UndefinedError:
        return UndefinedError(
            f"{np.isinf(self.values).sum():,} of the draws are infinite, as from dividing by "
            f"draws that are zero, so there is no {quantity}."
        )

    def std(self) -> float:
        """Return the sample standard deviation, which divides by one less than the count."""
        if self.size < 2:
            raise UndefinedError("One draw has no standard deviation.")
        return math.sqrt(np.square(self.values - self.mean()).sum() / (self.size - 1))

    def mode(self) -> float:
        """Return the peak of the smoothed histogram or, for counts, the commonest value."""
        if self._finite.size <= self.size / 2:
            raise self._infinite("mode")
        with np.errstate(all="ignore"):
            return densest_value(self._finite)

    def _past(self, x: Any, direction: int) -> Any:
        """Move `x` past any draw that differs from it by rounding alone."""
        return x * (1 + direction * 1e-15 * np.sign(x)) + direction * self._rounding

    def _cdf(self, x: Array) -> Array:
        return self.sorted.searchsorted(self._past(x, 1), "right") / self.size

    def _sf(self, x: Array) -> Array:
        return (self.size - self.sorted.searchsorted(self._past(x, 1), "right")) / self.size

    def _mass_at(self, x: Array) -> Array:
        up_to = self.sorted.searchsorted(self._past(x, 1), "right")
        return (up_to - self.sorted.searchsorted(self._past(x, -1))) / self.size

    def _inside(self, region: Region) -> np.ndarray:
        low, high, values = region.low, region.high, self.values
        above = values >= self._past(low, -1) if region.has_low else values > self._past(low, 1)
        below = values <= self._past(high, 1) if region.has_high else values < self._past(high, -1)
        return above & below

    def _prob(self, region: Region) -> float:
        return int(np.count_nonzero(self._inside(region))) / self.size

    def _quantile(self, p: Array) -> Array:
        position = p * (self.size - 1)
        lower = self.sorted[np.floor(position).astype(np.intp)]
        upper = self.sorted[np.ceil(position).astype(np.intp)]
        between = lower + (upper - lower) * (position % 1)
        return np.where(np.isnan(between), lower, between)

    def _warn_if_too_few(self, mass: float) -> None:
        if self.size * (1 - mass) < 1 - 1e-9:
            warnings.warn(
                f"{self.size:,} draws are too few to hold {format_percent(mass)} and leave any "
                f"out. That takes at least {math.ceil(1 / (1 - mass) - 1e-9):,}, and thousands "
                "for steady ends.",
                stacklevel=4,
            )

    def interval(self, mass: float, *, lower_tail: float) -> Interval:
        self._warn_if_too_few(checks.share(mass))
        return super().interval(mass, lower_tail=lower_tail)

    def _highest(self, mass: float) -> Pieces:
        self._warn_if_too_few(mass)
        occurrences = self._dependence.occurrences(self.values)
        return highest_pieces(self.sorted, self._tally, mass, occurrences)

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        return rng.choice(self.values, size)

    def _effective(self, series: np.ndarray) -> float:
        return self._dependence.effective_size(series)

    def standard_errors(self, mass: float) -> dict[str, float]:
        tail = (1 - checks.share(mass)) / 2
        with np.errstate(all="ignore"):
            found = {"mean": errors.of_mean(self.sorted, self._effective(self.values))}
            for name, p in {"median": 0.5, "eti_low": tail, "eti_high": 1 - tail}.items():
                effective = self._effective(self.values <= self.quantile(p))
                found[name] = errors.of_quantile(self.sorted, p, effective)
        return {name: error for name, error in found.items() if error and error < math.inf}

    def prob_error(
        self,
        *,
        above: float | Distribution | None = None,
        at_least: float | Distribution | None = None,
        below: float | Distribution | None = None,
        at_most: float | Distribution | None = None,
    ) -> float | None:
        """Return the Monte Carlo standard error of `prob`; None if the draws cannot give one.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> round(bg.Normal(0, 1).sample(10_000, seed=1).prob_error(above=0), 4)
        0.005
        """
        other, region = Region.read(above, at_least, below, at_most)
        draws = self if other is None else self - other
        inside = draws._inside(region)
        return errors.of_proportion(float(inside.mean()), draws._effective(inside))
