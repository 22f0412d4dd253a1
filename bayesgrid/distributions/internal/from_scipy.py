"""Accept SciPy's distributions, frozen or new-style, wherever one of ours is accepted."""

import math
import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from bayesgrid.common.formatting import format_argument
from bayesgrid.common.functions import Saved
from bayesgrid.common.types import Array
from bayesgrid.distributions.base import Distribution, Region
from bayesgrid.distributions.continuous import LANDMARK_LEVELS, Continuous, finite, limit_at_end
from bayesgrid.distributions.discrete import Discrete
from bayesgrid.distributions.families import Beta, Gamma, Normal, Triangle, Uniform

MOST_VALUES = 2**21
_LEFT_OUT = 1e-7  # The most probability that may lie beyond them.
# A density of unknown shape needs more landmarks than a named family does.
_CLOSE_LEVELS = np.union1d(LANDMARK_LEVELS, np.arange(1, 128) / 128)


def as_distribution(source: Any) -> Distribution:
    """Return `source` as a bayesgrid distribution.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> from scipy import stats
    >>> bg.as_distribution(stats.gamma(3, scale=0.5))
    Gamma(shape=3, rate=2)
    """
    if isinstance(source, Distribution):
        return source
    if isinstance(source, type) or getattr(source, "numargs", False):
        raise TypeError("Give the distribution its parameters, as in bg.Beta(2, 2).")
    if isinstance(source, list | tuple | range) or getattr(source, "ndim", 0) > 0:
        raise TypeError(
            "Expected a distribution, but got bare numbers. If they are weights, give their "
            "values too: bg.Discrete(np.linspace(0, 1, len(weights)), weights). If they are "
            "equally likely values, write bg.Discrete(values); if draws, bg.Draws(draws)."
        )
    if hasattr(source, "marginal") and hasattr(source, "given"):
        raise TypeError(
            f"This takes one parameter, but {source!r} has two. Choose one with .marginal(name), "
            "or draw both with bg.plot.joint."
        )
    if not (hasattr(source, "support") and hasattr(source, "cdf")):
        raise TypeError(
            f"Expected a distribution, such as bg.Beta(2, 2) or one from scipy.stats, but got "
            f"{type(source).__name__}. Wrap a function in bg.Density, and a dict of weights in "
            "bg.Discrete."
        )
    ends = np.asarray(source.support(), dtype=float)
    if ends.shape != (2,) or np.isnan(ends).any():
        raise ValueError(
            f"The parameters of {_describe(source)} are not valid: each must be one number "
            "that the family allows."
        )
    if is_discrete(source):
        return _tabulate(source)
    return _family(source) or SciPyDensity(source, *ends.tolist())


def is_discrete(source: Any) -> bool:
    """Whether a SciPy distribution has masses and not a density."""
    lineage = [parent.__name__ for parent in type(source).__mro__]
    return "DiscreteDistribution" in lineage or not hasattr(source, "logpdf")


def _method(source: Any, frozen_name: str, new_name: str) -> Any:
    return getattr(source, frozen_name, None) or getattr(source, new_name)


def arguments_of(frozen: Any) -> dict[str, Any]:
    """The arguments of a frozen SciPy distribution, by name."""
    names = [*(frozen.dist.shapes or "").replace(",", " ").split(), "loc", "scale"]
    return dict(zip(names, frozen.args, strict=False)) | frozen.kwds


def _describe(source: Any) -> str:
    if not hasattr(source, "dist"):
        return type(source).__name__ if " at 0x" in str(source) else " ".join(str(source).split())
    arguments = (
        f"{name}={format_argument(x) if np.isscalar(x) else x}"  # type: ignore[arg-type]
        for name, x in arguments_of(source).items()
    )
    return f"scipy.stats.{source.dist.name}({', '.join(arguments)})"


def _family(source: Any) -> Continuous | None:
    """Our own version of a frozen distribution, so that conjugate pairs are recognised."""
    if not hasattr(source, "dist"):
        return None
    given = arguments_of(source)
    loc, scale = given.get("loc", 0), given.get("scale", 1)
    match source.dist.name:
        case "norm":
            return Normal(loc, scale)
        case "uniform":
            return Uniform(loc, loc + scale)
        case "triang":
            return Triangle(loc, loc + scale, mode=loc + scale * given["c"])
        case "beta" if (loc, scale) == (0, 1):
            return Beta(given["a"], given["b"])
        case "gamma" | "expon" if loc == 0:
            return Gamma(given.get("a", 1), rate=1 / scale)
    return None


def _tabulate(source: Any) -> Discrete:
    listed = getattr(source, "dist", source)
    if hasattr(listed, "xk"):
        values = listed.xk + (source.support()[0] - listed.xk[0])
        return Discrete(dict(zip(values, listed.pk, strict=True)))
    return SciPyMasses(source)


class _FromSciPy:
    """Holds a SciPy distribution. All but its frozen families are copied, since they can change."""

    def __init__(self, source: Any) -> None:
        name = getattr(getattr(source, "dist", None), "name", "")
        is_family = type(getattr(source, "dist", None)) is type(getattr(scipy.stats, name, 0))
        self._source_or_copy = source if is_family else Saved(source)

    @property
    def source(self) -> Any:
        return getattr(self._source_or_copy, "__wrapped__", self._source_or_copy)

    def __repr__(self) -> str:
        return _describe(self.source)


class SciPyMasses(_FromSciPy, Discrete):
    """A SciPy distribution on whole numbers, whose values are listed only when they are needed.

    As a prior it may spread over too many to list, so long as the data confine θ.
    """

    def __getattr__(self, name: str) -> Any:
        if name in ("values", "mass", "log_mass", "support"):
            return getattr(self._listed, name)
        return super().__getattr__(name)  # type: ignore[misc]

    @cached_property
    def _listed(self) -> Discrete:
        if self.source.pmf(self.source.median() + MOST_VALUES) * MOST_VALUES > _LEFT_OUT:
            raise self._too_wide()
        listing = self.covering(np.zeros_like)
        listed = Discrete.from_logs(listing.values, listing.log_mass)
        listed._moments = listing._moments_of(listed)
        return listed

    @property
    def _moments(self) -> int:  # type: ignore[override]
        return self._listed._moments

    def _prob(self, region: Region) -> float:
        low = np.ceil(region.low) - 1 if region.has_low else np.floor(region.low)
        high = np.floor(region.high) if region.has_high else np.ceil(region.high) - 1
        below = self.source.cdf([low, high])
        above = _method(self.source, "sf", "ccdf")([low, high])
        return float(below[1] - below[0] if below[0] < 0.5 else above[0] - above[1])

    @np.errstate(all="ignore")
    def covering(self, log_likelihood: Callable[[Array], Array]) -> Discrete:
        """List values until those left out are negligible, even after these data."""
        reach = 64
        while True:
            listing = _Listing(self.source, reach)
            logs = np.fmax(listing.log_mass + log_likelihood(listing.values), -np.inf)
            edge = logs[listing.cut_ends].max(initial=-np.inf)
            if not listing.cut_ends.size or edge < logs.max() - 700:
                return listing
            if listing.values.size >= MOST_VALUES:
                break
            reach = min(4 * reach, MOST_VALUES)
        # A tail that falls as a power holds at most about `reach` times its first value.
        if logs.max() == -np.inf or edge + math.log(reach) < logs.max() + math.log(_LEFT_OUT):
            return listing
        raise self._too_wide()

    def _too_wide(self) -> ValueError:
        return ValueError(
            f"{self} spreads over more than the limit of {MOST_VALUES:,} values. Use a "
            "continuous distribution, or list the values that matter in bg.Discrete."
        )


class _Listing(Discrete):
    """The values within `reach` of the median. Their masses are SciPy's, and may not add to 1."""

    def __init__(self, source: Any, reach: int) -> None:
        (low, high), centre = map(float, source.support()), float(source.median())
        self.values = values = np.arange(max(low, centre - reach), min(high, centre + reach) + 1)
        self.log_mass = source.logpmf(values)
        self.mass = np.exp(self.log_mass)
        self.support = float(values[0]), float(values[-1])
        self.cut_ends = np.array([0, -1])[[values[0] > low, values[-1] < high]]

    def _moments_of(self, posterior: Discrete) -> int:
        left_out = posterior.mass[self.cut_ends].sum() * self.values.size
        distance = self.values.size / (posterior.std() or 1)
        return sum(left_out * distance**order < 1e-6 for order in (1, 2))


class SciPyDensity(_FromSciPy, Continuous):
    """A continuous SciPy distribution behind the bayesgrid verbs."""

    def __init__(self, source: Any, low: float, high: float) -> None:
        super().__init__(source)
        self.support = low, high

    @cached_property
    @np.errstate(all="ignore")
    def _moments(self) -> tuple[float, float]:
        spread = _method(self.source, "std", "standard_deviation")()
        return float(self.source.mean()), float(spread)

    def mean(self) -> float:
        return finite(self._moments[0], "mean")

    def std(self) -> float:
        return finite(self._moments[1], "standard deviation")

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        if hasattr(self.source, "rvs"):
            return self.source.rvs(size=size, random_state=rng)
        return self.source.sample(size, rng=rng)

    def _trace(self) -> Array:
        with warnings.catch_warnings(action="ignore"):  # SciPy can fail in the furthest tails.
            return self._quantile(_CLOSE_LEVELS)

    def _logpdf(self, x: Array) -> Array:
        logs = np.array(self.source.logpdf(x), dtype=float)
        if hasattr(self.source, "dist"):
            return logs
        # SciPy's newer objects leave out the ends of the support: take the limit from inside.
        for end, inward in zip(self.support, (1, -1), strict=True):
            if (at_end := (x == end) & ~(logs > -np.inf)).any():
                inside = end + inward * max(1e3 * math.ulp(end), 1e-100) * np.array([1, 4])
                logs[at_end] = limit_at_end(*self.source.logpdf(inside))
        return logs

    def _cdf(self, x: Array) -> Array:
        return self._filled(self.source.cdf(x), x, (0, 1))

    def _sf(self, x: Array) -> Array:
        return self._filled(_method(self.source, "sf", "ccdf")(x), x, (1, 0))

    def _filled(self, probabilities: Array, x: Array, at_ends: tuple[int, int]) -> Array:
        """SciPy's `truncate` gives NaN within rounding of an end."""
        if np.isnan(probabilities).any():
            for end, limit in zip(self.support, at_ends, strict=True):
                near = np.isclose(x, end, rtol=1e-13, atol=1e-300) & np.isnan(probabilities)
                probabilities = np.where(near, limit, probabilities)
        return probabilities

    def _quantile(self, p: Array) -> Array:
        return _method(self.source, "ppf", "icdf")(p)
