"""What the named families share."""

import inspect
from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, Self, TypeVar

import numpy as np

from bayesgrid.common.formatting import format_argument
from bayesgrid.common.types import Array
from bayesgrid.distributions.continuous import Continuous
from bayesgrid.numerics.search import solve

_Formula = Callable[[Any, Array], Array]


def _kept_to_support(formula: _Formula, at_low: float, at_high: float) -> _Formula:
    """Give a cumulative probability its limits at the ends of the support, and beyond them."""

    @np.errstate(all="ignore")
    def method(self: "Family", x: Array) -> Array:
        low, high = self.support
        return np.where(x <= low, at_low, np.where(x >= high, at_high, formula(self, x)))

    return method


class Family(Continuous):
    """A distribution that a name and a few numbers describe.

    Its formulas, `_logpdf`, `_cdf` and `_sf`, need only be right inside `support`.
    """

    _keywords: tuple[str, ...]
    _example = ""  # A call to show when an argument is misnamed.

    def __init_subclass__(cls) -> None:
        _, *arguments = inspect.signature(cls.__init__).parameters.values()
        cls._keywords = tuple(x.name for x in arguments if x.kind is not x.VAR_POSITIONAL)
        for name, at_low, at_high in [("_cdf", 0.0, 1.0), ("_sf", 1.0, 0.0)]:
            if name in vars(cls):
                setattr(cls, name, _kept_to_support(vars(cls)[name], at_low, at_high))

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        if wrong := [name for name in kwargs if name not in cls._keywords]:
            raise TypeError(
                f"{cls.__name__} takes {' and '.join(cls._keywords)}, not {' and '.join(wrong)}."
                + (f" Write {cls._example}." if cls._example else "")
            )
        return super().__new__(cls)

    @abstractmethod
    def _arguments(self) -> dict[str, float]:
        """The value of each argument, by name."""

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


_F = TypeVar("_F", bound=Family)


def the_one(matches: list[_F]) -> _F:
    """Of those that have the stated facts, the only one; or the only one with a peak inside."""
    peaked = [d for d in matches if not d.pdf(d.support).any()]
    if len(peaked or matches) > 1:
        raise ValueError(
            f"More than one fits: {' and '.join(map(repr, peaked or matches))}. Type the one that "
            "you mean, or give other facts."
        )
    return (peaked or matches)[0]
