"""Named families, in closed form."""

import math
from abc import abstractmethod
from functools import partial

import numpy as np
import scipy

from bayesgrid.distributions.continuous import Continuous
from bayesgrid.numerics.search import solve
from bayesgrid.numerics.special import LARGE_COUNT, gamma_cdf, log_beta_density, log_poisson
from bayesgrid.text import checks
from bayesgrid.text.checks import Array
from bayesgrid.text.formatting import format_argument


class Family(Continuous):
    """A distribution that a name and a few numbers describe."""

    @abstractmethod
    def _arguments(self) -> dict[str, float]: ...

    def _turning_points(self, x: Array, heights: Array) -> Array:
        return x[:0]  # The corners already include them.

    def _verified(self, x: Array, p: Array) -> Array:
        """Solve again where SciPy's quantiles `x` are wrong, as some are at large counts."""
        miss, slope = self._miss(x, p)
        wrong = (p > 0) & (p < 1) & ~(np.abs(miss) <= 1e-7 + 2 * slope * np.spacing(x))
        if wrong.any():
            reach = self.mean() + self.std() * np.array([[-1000], [1000]])
            low, high = np.clip(reach, *self.support) * np.ones(wrong.sum())
            x[wrong] = solve(partial(self._miss, p=p[wrong]), low, high)
        return x

    def __repr__(self) -> str:
        arguments = (f"{name}={format_argument(x)}" for name, x in self._arguments().items())
        return f"{type(self).__name__}({', '.join(arguments)})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._arguments() == other._arguments()

    def __hash__(self) -> int:
        return hash((type(self), *self._arguments().values()))


class Beta(Family):
    """The Beta distribution on 0 to 1, with density proportional to θ^(a−1) (1−θ)^(b−1).

    Parameters
    ----------
    a, b : float
        Positive shapes. ``Beta(1, 1)`` is flat.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.Beta(3, 1).mean()
    0.75
    """

    support = parameter_range = (0.0, 1.0)

    def __init__(self, a: float, b: float) -> None:
        self.a, self.b = checks.positive(a, "a"), checks.positive(b, "b")

    def _arguments(self) -> dict[str, float]:
        return {"a": self.a, "b": self.b}

    @property
    def corners(self) -> Array:
        turns = (self.a - 1) * (self.b - 1) > 0
        return np.array([0, (self.a - 1) / (self.a + self.b - 2) if turns else 0, 1.0])

    def mean(self) -> float:
        return self.a / (self.a + self.b)

    def std(self) -> float:
        total = self.a + self.b
        return math.sqrt(self.a * self.b / (total + 1)) / total

    def _logpdf(self, x: Array) -> Array:
        return log_beta_density(self.a, self.b, x)

    def _cdf(self, x: Array) -> Array:
        return scipy.special.betainc(self.a, self.b, np.clip(x, 0, 1))

    def _sf(self, x: Array) -> Array:
        return scipy.special.betaincc(self.a, self.b, np.clip(x, 0, 1))

    def _quantile(self, p: Array) -> Array:
        x = scipy.special.betaincinv(self.a, self.b, p)
        return x if self.a + self.b < LARGE_COUNT else self._verified(x, p)

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        return rng.beta(self.a, self.b, size)


class Gamma(Family):
    """The Gamma distribution on θ ≥ 0, with density proportional to θ^(shape−1) exp(−rate θ).

    Parameters
    ----------
    shape : float
        Positive.
    rate : float
        Positive, and always named, because other tools take its inverse, the scale.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.Gamma(3, rate=2).mean()
    1.5
    """

    support = parameter_range = (0.0, math.inf)

    def __init__(self, shape: float, *unnamed: float, rate: float | None = None) -> None:
        if unnamed or rate is None:
            raise TypeError(
                "Name the rate, as in Gamma(3, rate=2): books differ on whether the second "
                "number is a rate or a scale. For a scale s, write rate=1/s."
            )
        self.shape, self.rate = checks.positive(shape, "shape"), checks.positive(rate, "rate")

    def _arguments(self) -> dict[str, float]:
        return {"shape": self.shape, "rate": self.rate}

    @property
    def corners(self) -> Array:
        return np.array([0, max(self.shape - 1, 0) / self.rate])

    def mean(self) -> float:
        return self.shape / self.rate

    def std(self) -> float:
        return math.sqrt(self.shape) / self.rate

    def _logpdf(self, x: Array) -> Array:
        return log_poisson(self.shape - 1, self.rate * x) + math.log(self.rate)

    def _cdf(self, x: Array) -> Array:
        return gamma_cdf(self.shape, self.rate * np.maximum(x, 0))

    def _sf(self, x: Array) -> Array:
        upper = scipy.special.gammaincc(self.shape, self.rate * np.maximum(x, 0))
        return np.where(upper < 0.5, upper, 1 - self._cdf(x))

    def _quantile(self, p: Array) -> Array:
        x = scipy.special.gammaincinv(self.shape, p) / self.rate
        return x if self.shape < LARGE_COUNT else self._verified(x, p)

    def _draw(self, size: int, rng: np.random.Generator) -> Array:
        return rng.standard_gamma(self.shape, size) / self.rate


class Normal(Family):
    """The normal distribution, with density proportional to exp(−(θ − mean)² / (2 std²)).

    Parameters
    ----------
    mean : float
        Its centre.
    std : float
        Its standard deviation, not its variance.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.Normal(0, 1).eti(0.95)
    95% equal-tailed interval: [-1.96, 1.96]
    """

    support = (-math.inf, math.inf)

    def __init__(self, mean: float, std: float) -> None:
        self._mean, self._std = checks.number(mean, "mean"), checks.positive(std, "std")

    def _arguments(self) -> dict[str, float]:
        return {"mean": self._mean, "std": self._std}

    @property
    def corners(self) -> Array:
        return np.array([self._mean])

    def mean(self) -> float:
        return self._mean

    def std(self) -> float:
        return self._std

    def _logpdf(self, x: Array) -> Array:
        z = (x - self._mean) / self._std
        return -0.5 * z * z - math.log(self._std * math.sqrt(2 * math.pi))

    def _cdf(self, x: Array) -> Array:
        return scipy.special.ndtr((x - self._mean) / self._std)

    def _sf(self, x: Array) -> Array:
        return scipy.special.ndtr((self._mean - x) / self._std)

    def _quantile(self, p: Array) -> Array:
        return self._mean + self._std * scipy.special.ndtri(p)


class Uniform(Family):
    """The flat distribution from `low` to `high`.

    Parameters
    ----------
    low, high : float
        Finite ends. For a flat prior with no ends, use `Density`.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.Uniform(0, 4).prob(above=3)
    0.25
    """

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = self.support = checks.ordered(low, high)
        self._width = self.high - self.low

    def _arguments(self) -> dict[str, float]:
        return {"low": self.low, "high": self.high}

    def mean(self) -> float:
        return (self.low + self.high) / 2

    def std(self) -> float:
        return self._width / math.sqrt(12)

    def _logpdf(self, x: Array) -> Array:
        return np.full(x.shape, -math.log(self._width))

    def _cdf(self, x: Array) -> Array:
        return np.clip((x - self.low) / self._width, 0, 1)

    def _sf(self, x: Array) -> Array:
        return np.clip((self.high - x) / self._width, 0, 1)

    def _quantile(self, p: Array) -> Array:
        return np.interp(p, [0, 1], self.support)


class Triangle(Family):
    """A density that rises in a straight line from `low` to `mode`, and falls to `high`.

    Parameters
    ----------
    low, high : float
        Its ends.
    mode : float
        Its peak, kept as the attribute `peak`. It may be one of the ends.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> round(bg.Triangle(0, 1, mode=2/3).mean(), 4)
    0.5556
    """

    def __init__(self, low: float, high: float, *, mode: float) -> None:
        self.low, self.high = self.support = checks.ordered(low, high)
        self.peak = checks.number(mode, "mode")
        if not self.low <= self.peak <= self.high:
            raise ValueError(
                f"The mode must lie from low to high ({self.low:g} to {self.high:g}), "
                f"but is {self.peak:g}."
            )
        self._rise, self._fall = self.peak - self.low, self.high - self.peak
        self._width = self.high - self.low

    def _arguments(self) -> dict[str, float]:
        return {"low": self.low, "high": self.high, "mode": self.peak}

    @property
    def corners(self) -> Array:
        return np.array([self.low, self.peak, self.high])

    def mean(self) -> float:
        return (self.low + self.peak + self.high) / 3

    def std(self) -> float:
        return math.sqrt((self._width**2 - self._rise * self._fall) / 18)

    def _logpdf(self, x: Array) -> Array:
        # Where the peak is an end, one side gives 0/0 there, which fmin passes over.
        height = np.fmin((x - self.low) / self._rise, (self.high - x) / self._fall)
        return np.log(height * (2 / self._width))

    def _area(self, distance: Array, near: float, far: float) -> Array:
        """The area within `distance` of one end, whose own side of the peak is `near` long."""
        distance = np.clip(distance, 0, self._width)
        past = distance - near
        area = np.where(past > 0, near + past * (2 - past / far), distance**2 / (near or 1))
        return np.where(distance < self._width, area / self._width, 1)

    def _cdf(self, x: Array) -> Array:
        return self._area(x - self.low, self._rise, self._fall)

    def _sf(self, x: Array) -> Array:
        return self._area(self.high - x, self._fall, self._rise)

    def _quantile(self, p: Array) -> Array:
        rising = self.low + np.sqrt(p * self._width * self._rise)
        falling = self.high - np.sqrt((1 - p) * self._width * self._fall)
        return np.clip(np.where(p * self._width <= self._rise, rising, falling), *self.support)
