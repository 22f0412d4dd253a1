"""The prior for two parameters: one distribution for each, of which one may depend on the other."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import scipy

from bayesgrid.common.functions import SavedFunction
from bayesgrid.common.types import Array
from bayesgrid.distributions import Beta, Continuous, Discrete, Normal, as_distribution
from bayesgrid.distributions.internal.dependence import check_parameters
from bayesgrid.distributions.internal.from_scipy import SciPyMasses, is_discrete

Single = Continuous | Discrete
_LEVELS = np.array([1e-6, 0.02, 0.15, 0.5, 0.85, 0.98, 1 - 1e-6])


class Dependent:
    """The prior for `name`, as a function of the other parameter, whose prior is `parent`.

    `examples` are the distributions that it gives across the parent's range.
    """

    is_proper = True

    def __init__(self, name: str, function: Callable[[Any], Any], parent: Single) -> None:
        self.function = SavedFunction(function)
        self._log_height = SavedFunction(partial(_log_height_given, self.function))
        self.examples = [self._example(name, x) for x in typical_values(parent, _LEVELS)]

    def __repr__(self) -> str:
        return "a function of the other parameter"

    def _example(self, name: str, x: float) -> Single:
        try:
            example = _single(name, self.function(x))
            if not example.is_proper:
                raise ValueError("A prior that depends on the other parameter must be proper.")
        except Exception as error:
            error.add_note(f"The prior for {name} was given {x:g}, which the other prior allows.")
            raise
        return example

    def log_height(self, x: Array, given: Array) -> Array:
        """Return the log density, or mass, at each of `x` when the other parameter is `given`."""
        x, given = np.broadcast_arrays(x, given)
        logs = self._log_height.at_each(x.ravel(), given.ravel())
        return np.fmax(logs, -np.inf).reshape(x.shape)

    def draw(self, given: Array, rng: np.random.Generator) -> Array:
        """Return one value for each of `given`."""
        quantile = SavedFunction(partial(_quantile_given, self.function))
        return quantile.at_each(rng.random(given.size), given, tolerated=())


Prior = Single | Dependent


def _log_height_given(function: SavedFunction, x: Any, given: Any) -> Any:
    source = function(given)
    if isinstance(source, Discrete):
        return np.log(source.pmf(x))
    return source.logpmf(x) if is_discrete(source) else source.logpdf(x)


def _quantile_given(function: SavedFunction, p: Any, given: Any) -> Any:
    return _quantile(function(given), p)


def _quantile(source: Any, p: Any) -> Any:
    """The quantile of a SciPy distribution, in either style, or of one of the kit's."""
    return next(getattr(source, f) for f in ("ppf", "icdf", "quantile") if hasattr(source, f))(p)


def log_height(prior: Single, x: Array) -> Array:
    """Return the log of a prior's density, or of its mass."""
    if isinstance(prior, Continuous):
        return prior.log_weight(x.ravel()).reshape(x.shape)
    if isinstance(prior, SciPyMasses):
        return prior.source.logpmf(x)
    nearest = np.searchsorted((prior.values[1:] + prior.values[:-1]) / 2, x)
    listed = np.abs(prior.values[nearest] - x) <= 1e-14 * np.abs(x)
    return np.where(listed, prior.log_mass[nearest], -np.inf)


def support_of(prior: Prior) -> tuple[float, float]:
    """Return a prior's range. An end that moves with the other parameter counts as infinite."""
    if isinstance(prior, Dependent):
        lows, highs = map(set, zip(*map(support_of, prior.examples), strict=True))
        low = lows.pop() if len(lows) == 1 else -math.inf
        return low, highs.pop() if len(highs) == 1 else math.inf
    low, high = prior.source.support() if isinstance(prior, SciPyMasses) else prior.support
    return float(low), float(high)


def typical_values(prior: Prior, levels: Array) -> Array:
    """Return a prior's quantiles or, if it is improper, a few values within its range."""
    if isinstance(prior, Dependent):
        middle = levels[[1, levels.size // 2, -2]]
        found = [typical_values(each, middle) for each in prior.examples[1::2] or prior.examples]
        return np.unique(np.concatenate(found))
    if isinstance(prior, SciPyMasses):
        return np.unique(_quantile(prior.source, levels))
    if prior.is_proper:
        return np.unique(prior.quantile(levels))
    low, high = prior.support
    sizes = np.array([0.01, 1, 100])
    if math.isfinite(high - low):
        return low + (high - low) * sizes / (1 + sizes)
    if math.isinf(low) and math.isinf(high):
        return np.array([-1.0, 0.1, 1.0])
    return low + sizes if math.isfinite(low) else high - sizes


def names_in(priors: Mapping[Any, Any]) -> tuple[str, ...]:
    """Return the parameters that a dict of priors names."""
    return tuple(name for key in priors for name in (key if isinstance(key, tuple) else [key]))


def read_priors(priors: Mapping[Any, Any]) -> tuple[Prior, ...]:
    """Check a dict that names two parameters, and return the prior for each."""
    names, given = names_in(priors), list(priors.values())
    if len(given) == 1:
        first, function = _factorised(names, given[0])
        return first, Dependent(names[1], function, first)
    functions = [callable(each) and not hasattr(each, "cdf") for each in given]
    if all(functions):
        raise TypeError(
            "Both priors are functions. One of them must be a distribution, on which the other "
            "may depend. Wrap a function that gives a density's height in bg.Density."
        )
    if not any(functions):
        both = tuple(map(_single, names, given))
        check_parameters(both)
        return both
    k = functions.index(True)
    if SavedFunction(given[k]).argument_names() != (names[1 - k],):
        raise TypeError(
            f"The prior for {names[k]} is a function, so it must take {names[1 - k]} and return a "
            f"distribution, as in lambda {names[1 - k]}: stats.norm({names[1 - k]}, 1). Wrap a "
            "function that gives a density's height in bg.Density."
        )
    parent = _single(names[1 - k], given[1 - k])
    return (Dependent(names[k], given[k], parent), parent)[:: -1 if k else 1]


def _single(name: str, given: Any) -> Single:
    try:
        prior = as_distribution(given)
    except TypeError as error:
        raise TypeError(f"The prior for {name} is no distribution. {error}") from None
    if not isinstance(prior, Continuous | Discrete) or getattr(prior, "names", None):
        raise TypeError(
            f"The prior for {name} must be a density or masses on numbers, not {prior}."
        )
    return prior


def _factorised(names: Sequence[str], source: Any) -> tuple[Single, Callable[[Any], Any]]:
    """Split SciPy's distribution for a pair into that of the first, and the second given it."""
    if np.shape(getattr(source, "cov", 0)) == (2, 2):
        return Normal(source.mean[0], source.cov[0, 0] ** 0.5), partial(_normal_given, source)
    if hasattr(source, "df") and np.shape(getattr(source, "shape", 0)) == (2, 2):
        first = scipy.stats.t(source.df, source.loc[0], source.shape[0, 0] ** 0.5)
        return _single(names[0], first), partial(_t_given, source)
    if np.shape(getattr(source, "alpha", 0)) == (3,):
        a, b, c = source.alpha
        return Beta(a, b + c), lambda x: scipy.stats.beta(b, c, scale=1 - x)
    raise TypeError(
        "A prior for the pair ({0}, {1}) must be SciPy's multivariate_normal or multivariate_t in "
        "two dimensions, or its dirichlet of three shares. For any other, give {0} a prior, and "
        "{1} a function of {0} that returns a distribution.".format(*names)
    )


def _regression(centre: Array, matrix: Array, x: Any) -> tuple[Any, float]:
    """The second variable's centre when the first is `x`, and its remaining variance."""
    slope = matrix[0, 1] / matrix[0, 0]
    return centre[1] + slope * (x - centre[0]), matrix[1, 1] - slope * matrix[0, 1]


def _normal_given(source: Any, x: Any) -> Any:
    mean, variance = _regression(source.mean, source.cov, x)
    return scipy.stats.norm(mean, np.sqrt(variance))


def _t_given(source: Any, x: Any) -> Any:
    centre, variance = _regression(source.loc, source.shape, x)
    widening = (source.df + (x - source.loc[0]) ** 2 / source.shape[0, 0]) / (source.df + 1)
    return scipy.stats.t(source.df + 1, centre, np.sqrt(variance * widening))
