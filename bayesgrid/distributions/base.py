"""The verbs that every distribution answers, whichever route it came by."""

import math
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.common import checks
from bayesgrid.common.errors import UndefinedError
from bayesgrid.common.functions import SavedFunction
from bayesgrid.common.types import Array, Immutable
from bayesgrid.distributions.combining.operators import Operators, arithmetic
from bayesgrid.distributions.internal.dependence import Parameter
from bayesgrid.distributions.internal.region import Region
from bayesgrid.distributions.interval import Interval, Pieces
from bayesgrid.distributions.summary import Summary

if TYPE_CHECKING:
    from bayesgrid.distributions.draws import Draws

MOST_DRAWS = 50_000_000
_DRAWS_AT_ONCE = 2**18
Seed = int | np.random.Generator | None


def elementwise(function: Callable[[Array], Array], x: ArrayLike) -> Any:
    """Apply a function of flat arrays: a number gives a float, an array keeps its shape."""
    points = np.asarray(x, dtype=float)
    if np.isnan(points).any():
        raise ValueError("Expected numbers, but got NaN or None.")
    with np.errstate(all="ignore"):
        result = function(points.ravel())
    return result.reshape(points.shape) if points.ndim else float(result[0])


class Distribution(Operators, Immutable, ABC):
    """What priors, posteriors, grids and draws have in common.

    They take ``+``, ``-``, ``*`` and ``/`` with a number or with an independent distribution.
    Two that are multiplied or divided must be positive, unless both are draws.

    Attributes
    ----------
    support : (float, float)
        The smallest and largest possible values.
    route : str
        ``"exact"``, ``"grid"`` or ``"draws"``.
    prior, data
        For a posterior, a grid or their draws: the first prior, and all the data of every update
        since. Otherwise None.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> post = bg.Beta(15, 4)
    >>> [round(x, 4) for x in (post.mean(), post.median(), post.mode(), post.std())]
    [0.7895, 0.7998, 0.8235, 0.0912]
    >>> (post / bg.Beta(10, 9)).eti(0.89)
    89% equal-tailed interval: [1.04, 2.35]
    """

    route = "exact"
    is_proper = True  # False only for a `Density` whose area is infinite.
    support: tuple[float, float]
    # The values that the model allows at all, such as 0 to 1 for a probability.
    parameter_range: tuple[float, float] = (-math.inf, math.inf)
    prior: Any = None
    data: Any = None
    _updates: tuple[Any, ...] = ()  # The data of each update, in order.
    _notes: tuple[str, ...] = ()  # Cautions to print under a summary.
    _made_from: tuple[object, ...] = ()  # For a marginal, the joint distribution,
    _parameter_name = ""  # and which of its parameters this is.

    @abstractmethod
    def mean(self) -> float:
        """Return the mean, or raise `UndefinedError` if the tails are too heavy for one."""

    @abstractmethod
    def std(self) -> float:
        """Return the standard deviation, or raise `UndefinedError` if there is none."""

    @abstractmethod
    def mode(self) -> float:
        """Return the most probable value (the MAP estimate), or raise `UndefinedError`."""

    @abstractmethod
    def _cdf(self, x: Array) -> Array: ...

    @abstractmethod
    def _sf(self, x: Array) -> Array: ...

    @abstractmethod
    def _quantile(self, p: Array) -> Array: ...

    @abstractmethod
    def _prob(self, region: Region) -> float: ...

    @abstractmethod
    def _highest(self, mass: float) -> Pieces: ...

    @abstractmethod
    def _expect(self, function: SavedFunction) -> float: ...

    @abstractmethod
    def _transform(self, function: SavedFunction) -> "Distribution": ...

    def _mass_at(self, x: Array) -> Array:
        """The probability of exactly each `x`."""
        return np.zeros_like(x)

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        return self._quantile(rng.random(size))

    def covering(self, log_likelihood: Callable[[Array], Array]) -> Any:
        """Return this prior; if it has too many values to list, those that matter after data."""
        return self

    def var(self) -> float:
        """Return the variance, which is the square of `std`."""
        return self.std() ** 2

    def expect(self, function: Callable[[Any], Any]) -> float:
        """Return the expected value of ``function(θ)``, or raise `UndefinedError`.

        Examples
        --------
        >>> import numpy as np
        >>> import bayesgrid as bg
        >>> round(bg.Beta(15, 4).expect(np.log), 4)
        -0.2435
        """
        with np.errstate(all="ignore"):
            return self._expect(_saved(function))

    def transform(self, function: Callable[[Any], Any]) -> "Distribution":
        """Return the distribution of ``function(θ)``, by the same route.

        For a density the function must keep rising or keep falling. For masses, a grid or draws
        it can be anything.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Beta(15, 4).transform(lambda theta: theta / (1 - theta)).hpdi(0.89)
        89% HPDI: [1.06, 8.78]
        """
        with np.errstate(all="ignore"):
            return self._transform(_saved(function))._derived_from(self)

    @cached_property
    def _origins(self) -> frozenset[object]:
        """Tokens for the sources of randomness. Two distributions that share one are dependent."""
        return frozenset(self._made_from or [object()])

    @cached_property
    def _parameters(self) -> frozenset[Parameter]:
        """The parameters of joint distributions that this was made from."""
        name = self._parameter_name or object()
        return frozenset(Parameter(joint, name, object()) for joint in self._made_from)

    def _derived_from(self, *parents: "Distribution") -> Self:
        self.__dict__["_parameters"] = frozenset().union(*(each._parameters for each in parents))
        self.__dict__["_origins"] = frozenset().union(*(parent._origins for parent in parents))
        return self

    def median(self) -> float:
        """Return the value with half of the probability on each side."""
        with np.errstate(all="ignore"):
            return float(self._quantile(np.array([0.5]))[0])

    def cdf(self, x: ArrayLike) -> Any:
        """Return P(θ ≤ x) for a number or an array.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Uniform(0, 4).cdf([1, 2])
        array([0.25, 0.5 ])
        """
        return elementwise(self._cdf, x)

    def sf(self, x: ArrayLike) -> Any:
        """Return P(θ > x), which stays accurate where ``1 - cdf(x)`` would round to 0.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> f"{bg.Beta(1, 100).sf(0.5):.4e}"
        '7.8886e-31'
        """
        return elementwise(self._sf, x)

    def quantile(self, p: ArrayLike) -> Any:
        """Return the value with probability `p` at or below it, for a number or an array.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Beta(15, 4).quantile([0.055, 0.945]).round(4)
        array([0.6288, 0.9178])
        """
        p = np.asarray(p, dtype=float)
        outside = (p < 0) | (p > 1)
        if outside.any():
            checks.share(p[outside][0], "A quantile's probability")
        return elementwise(self._quantile, p)

    def prob(
        self,
        *unnamed: float,
        above: "float | Distribution | None" = None,
        at_least: "float | Distribution | None" = None,
        below: "float | Distribution | None" = None,
        at_most: "float | Distribution | None" = None,
    ) -> float:
        """Return the probability of a tail or of a stretch between two values.

        Parameters
        ----------
        above, at_least : float or distribution, optional
            The lower end: θ > above, or θ ≥ at_least. A distribution is taken to be independent
            of this one, except that two sets of draws are compared pair by pair.
        below, at_most : float or distribution, optional
            The upper end: θ < below, or θ ≤ at_most.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> round(bg.Beta(15, 4).prob(at_most=0.5), 5)
        0.00377
        >>> round(bg.Beta(15, 4).prob(above=bg.Beta(10, 9)), 4)
        0.9625
        """
        if unnamed:
            raise TypeError(
                "Name the side, as in prob(above=0.5), or below=, at_least= or at_most=. For one "
                "value, use pdf(0.5) or pmf(0.5)."
            )
        with np.errstate(all="ignore"):
            other, region = Region.read(above, at_least, below, at_most)
            result = self._prob(region) if other is None else arithmetic().prob(self, other, region)
        if math.isnan(result):
            raise UndefinedError(f"The cumulative probabilities of {self} are NaN there.")
        return min(1.0, max(0.0, float(result)))

    def interval(self, mass: float, *, lower_tail: float) -> Interval:
        """Return the interval that holds `mass` and leaves `lower_tail` below it.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Beta(15, 4).interval(0.89, lower_tail=0.11)
        89% credible interval: [0.672, 1.000]
        """
        mass, lower_tail = checks.share(mass), checks.number(lower_tail, "lower_tail")
        upper_tail = 1 - mass - lower_tail
        if min(lower_tail, upper_tail) < -1e-15:
            raise ValueError(
                f"With a mass of {mass:g}, lower_tail must be from 0 to {1 - mass:g}, "
                f"not {lower_tail:g}."
            )
        ends = [max(lower_tail, 0), lower_tail + mass if upper_tail > 1e-15 else 1]
        with np.errstate(all="ignore"):
            low, high = self._quantile(np.array(ends, dtype=float)).tolist()
        return Interval(((low, high),), mass)

    def eti(self, mass: float) -> Interval:
        """Return the equal-tailed interval: it leaves the same probability on each side.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Beta(15, 4).eti(0.89)
        89% equal-tailed interval: [0.629, 0.918]
        """
        mass = checks.share(mass)
        pieces = self.interval(mass, lower_tail=(1 - mass) / 2).pieces
        return Interval(pieces, mass, "equal-tailed interval")

    def hpdi(self, mass: float) -> Interval:
        """Return the highest posterior density set: the shortest that holds `mass`.

        With several peaks it can come in several `pieces`.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Beta(15, 4).hpdi(0.89)
        89% HPDI: [0.654, 0.935]
        """
        mass = checks.share(mass)
        with np.errstate(all="ignore"):
            return Interval(self._highest(mass), mass, "HPDI")

    def summary(self, mass: float) -> Summary:
        """Return the point estimates and both intervals as one table.

        For draws the table also gives Monte Carlo standard errors.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Beta(15, 4).summary(0.89)
        Beta(a=15, b=4)
        mean                   0.7895
        median                 0.7998
        mode                   0.8235
        std                    0.0912
        89% equal-tailed low   0.6288
        89% equal-tailed high  0.9178
        89% HPDI low           0.6539
        89% HPDI high          0.9346
        """
        return Summary(self, checks.share(mass))

    def standard_errors(self, mass: float) -> dict[str, float]:
        """Return the Monte Carlo standard errors of `summary`; only draws have any.

        The keys are ``mean``, ``median``, ``eti_low`` and ``eti_high``. One that cannot be
        estimated is left out.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> round(bg.Normal(0, 1).sample(10_000, seed=1).standard_errors(0.9)["mean"], 3)
        0.01
        """
        return {}

    def sample(self, size: int, seed: Seed = None) -> "Draws":
        """Return `size` independent draws.

        Parameters
        ----------
        size : int
            How many, up to 50 million.
        seed : int or numpy.random.Generator, optional
            The same whole number gives the same draws again, so equal distributions with one
            seed give identical draws. To compare several that may be equal, pass them all one
            ``np.random.default_rng(1)``. Unequal ones give independent draws even from one seed.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> bg.Beta(15, 4).sample(1000, seed=1)
        Draws(1,000 values)
        """
        from bayesgrid.distributions.draws import Draws  # Draws is itself a Distribution.

        size = checks.whole(size, "The number of draws", least=1, most=MOST_DRAWS)
        rng, stream = self._random_stream(seed)
        with np.errstate(all="ignore"):
            if size <= _DRAWS_AT_ONCE:
                values = np.asarray(self._draw(size, rng), dtype=float)
            else:  # In batches, to bound the memory used.
                values = np.empty(size)
                for batch in np.split(values, range(_DRAWS_AT_ONCE, size, _DRAWS_AT_ONCE)):
                    batch[:] = self._draw(batch.size, rng)
        return Draws.sampled(values, self, stream, pairing=object())

    def _random_stream(self, seed: Seed) -> tuple[np.random.Generator, object]:
        """Return the generator that `sample` uses, and a key for its stream if it is seeded."""
        if seed is None or isinstance(seed, np.random.Generator):
            return np.random.default_rng(seed), None
        # Rounded, so that every platform agrees, yet different for any two that differ visibly.
        with np.errstate(all="ignore"):
            x = self._quantile(np.array([0.3183, 0.7854]))
            low, high = x.tolist()
            traits = [low, high - low, *self._cdf(x)]
        fingerprint = f"{low / (high - low or 1):z.3f}" + " ".join(f"{t:z.6e}" for t in traits)
        stream = checks.whole(seed, "seed", most=2**128), zlib.crc32(fingerprint.encode())
        return np.random.default_rng(stream), stream


def _saved(function: Any) -> SavedFunction:
    if not callable(function):
        raise TypeError(f"Give a function, such as lambda x: x**2, not {function!r:.60}.")
    return SavedFunction(function)
