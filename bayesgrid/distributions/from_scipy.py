"""Accept SciPy's distributions, frozen or new-style, wherever one of ours is accepted."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from bayesgrid.distributions.base import Distribution
from bayesgrid.distributions.continuous import LANDMARK_LEVELS, Continuous, too_heavy
from bayesgrid.distributions.discrete import Discrete
from bayesgrid.distributions.families import Beta, Gamma, Normal, Triangle, Uniform
from bayesgrid.text.checks import Array
from bayesgrid.text.formatting import format_argument

MOST_VALUES = 2**21
# An unknown shape needs a closer look than a named family does.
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
    if isinstance(source, list | tuple | range) or getattr(source, "ndim", 0):
        raise TypeError(
            "Expected a distribution, but got bare numbers. If they are weights, give their "
            "values too: bg.Discrete(np.linspace(0, 1, len(weights)), weights). If they are "
            "equally likely values, write bg.Discrete(values); if draws, bg.Draws(draws)."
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


def _arguments(frozen: Any) -> dict[str, Any]:
    names = [*(frozen.dist.shapes or "").replace(",", " ").split(), "loc", "scale"]
    return dict(zip(names, frozen.args, strict=False)) | frozen.kwds


def _describe(source: Any) -> str:
    if not hasattr(source, "dist"):
        return type(source).__name__ if " at 0x" in str(source) else " ".join(str(source).split())
    arguments = (
        f"{name}={format_argument(x) if np.isscalar(x) else x}"  # type: ignore[arg-type]
        for name, x in _arguments(source).items()
    )
    return f"scipy.stats.{source.dist.name}({', '.join(arguments)})"


def _family(source: Any) -> Continuous | None:
    """Our own version of a frozen distribution, so that conjugate pairs are recognised."""
    if not hasattr(source, "dist"):
        return None
    given = _arguments(source)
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
    return SciPyMasses(source, 64).covering(np.zeros_like)


class SciPyMasses(Discrete):
    """A SciPy distribution on whole numbers, listed out to `reach` on each side of its median."""

    def __init__(self, source: Any, reach: int) -> None:
        self._source, self._reach = source, reach
        (low, high), centre = map(float, source.support()), float(source.median())
        values = np.arange(max(low, centre - reach), min(high, centre + reach) + 1)
        self._cut_ends = np.array([0, -1])[[values[0] > low, values[-1] < high]]
        with np.errstate(all="ignore"):
            self._fill(values, source.logpmf(values))

    def covering(self, log_likelihood: Callable[[Array], Array]) -> "SciPyMasses":
        """List more values, until those left out are negligible even after these data."""
        logs = np.fmax(self.log_mass + log_likelihood(self.values), -np.inf)
        if (logs[self._cut_ends] < logs.max() - 700).all():
            return self
        if self.values.size < MOST_VALUES:
            return SciPyMasses(self._source, 4 * self._reach).covering(log_likelihood)
        if logs.max() == -np.inf:
            return self
        raise ValueError(
            f"{_describe(self._source)} spreads over more than the limit of {MOST_VALUES:,} "
            "values. Use a continuous distribution, or list the values that matter in bg.Discrete."
        )


class SciPyDensity(Continuous):
    """A continuous SciPy distribution behind the bayesgrid verbs."""

    def __init__(self, source: Any, low: float, high: float) -> None:
        self.source, self.support = source, (low, high)

    def __repr__(self) -> str:
        return _describe(self.source)

    @cached_property
    def _moments(self) -> tuple[float, float]:
        with np.errstate(all="ignore"):
            spread = _method(self.source, "std", "standard_deviation")()
            return float(self.source.mean()), float(spread)

    def mean(self) -> float:
        if not math.isfinite(self._moments[0]):
            raise too_heavy("mean")
        return self._moments[0]

    def std(self) -> float:
        if not math.isfinite(self._moments[1]):
            raise too_heavy("standard deviation")
        return self._moments[1]

    def _trace(self) -> Array:
        return self._quantile(_CLOSE_LEVELS)

    def _logpdf(self, x: Array) -> Array:
        return self.source.logpdf(x)

    def _cdf(self, x: Array) -> Array:
        return self.source.cdf(x)

    def _sf(self, x: Array) -> Array:
        return _method(self.source, "sf", "ccdf")(x)

    def _quantile(self, p: Array) -> Array:
        return _method(self.source, "ppf", "icdf")(p)
