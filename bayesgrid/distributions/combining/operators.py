"""Operators on distributions, and errors that show the right line for a natural first guess."""

import importlib
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

if TYPE_CHECKING:
    from bayesgrid.distributions.base import Distribution

_WORDS = {
    "ppf icdf qbeta percentile quantiles": "d.quantile(0.9)",
    "isf": "d.quantile(1 - p)",
    "rvs draw draws random choice rbeta samples": "d.sample(10_000, seed=1)",
    "hdi hpd hdpi HDI HPDI hpd_interval": "d.hpdi(0.89)",
    "ci PI credible_interval confidence_interval": "d.eti(0.89) or d.hpdi(0.89)",
    "sd stdev sigma standard_deviation": "d.std()",
    "variance": "d.var()",
    "ccdf survival": "d.sf(x)",
    "pbeta": "d.cdf(x)",
    "map MAP max_prob": "d.mode(), or d.transform(function) to apply a function",
    "apply": "d.transform(function)",
    "moment expectation expected_value": "d.expect(function)",
    "describe stats": "d.summary(0.89)",
    "probability prob_gt prob_lt": "d.prob(above=x), or below=, at_least=, at_most=",
    "add_dist sub_dist": "d + other or d - other",
    "plot hist bar plot_pdf show": "bg.plot.density(d), or bg.plot.hpdi(d, 0.89)",
    "update": "bg.posterior(d, data)",
    "pdf pmf logpdf logpmf": "d.pdf(x) for a density, d.pmf(x) for masses, or d.prob(above=x)",
    "qs ps probs": "d.values and d.mass, for a grid or a Discrete",
    "alpha beta": "d.a and d.b, for a Beta",
}
_RIGHT_LINES = {word: line for words, line in _WORDS.items() for word in words.split()}


def _missing_attribute(owner: object, name: str) -> AttributeError:
    """The error for an attribute that a distribution lacks."""
    advice = f" In bayesgrid, write {_RIGHT_LINES[name]}." if name in _RIGHT_LINES else ""
    message = f"{type(owner).__name__!r} object has no attribute {name!r}.{advice}"
    return AttributeError(message, name=name, obj=None if advice else owner)


def _refuse_comparison(*operands: Any) -> NoReturn:
    """Explain what to write for ``d > 0.5``."""
    raise TypeError(
        "A distribution is not one number, so it is not above or below anything. Ask for the "
        "probability: d.prob(above=0.5), d.prob(below=0.5) or d.prob(above=other)."
    )


def _refuse_arithmetic(*operands: Any) -> NoReturn:
    """Explain what to write for ``d / (1 - d)``, ``a * b`` or ``np.log(d)``."""
    raise TypeError(
        "Distributions can only be added and subtracted. For a function of one, write "
        "d.transform(lambda x: x / (1 - x)). For a function of two, use draws: "
        "a.sample(100_000) / b.sample(100_000)."
    )


class Operators:
    """Gives a distribution + and -. Any other operator is refused."""

    def __add__(self, other: Any) -> "Distribution":
        return arithmetic().combine(self, other, 1)

    def __sub__(self, other: Any) -> "Distribution":
        return arithmetic().combine(self, other, -1)

    def __radd__(self, other: Any) -> "Distribution":
        return arithmetic().combine(other, self, 1)

    def __rsub__(self, other: Any) -> "Distribution":
        return arithmetic().combine(other, self, -1)

    __lt__ = __le__ = __gt__ = __ge__ = _refuse_comparison
    __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _refuse_arithmetic
    __pow__ = __rpow__ = __floordiv__ = __mod__ = __neg__ = __abs__ = _refuse_arithmetic

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        if ufunc in (np.add, np.subtract) and method == "__call__":
            return arithmetic().combine(*inputs, 1 if ufunc is np.add else -1)
        if ufunc in (np.equal, np.not_equal):
            return ufunc is np.not_equal
        if ufunc in (np.less, np.less_equal, np.greater, np.greater_equal):
            _refuse_comparison()
        _refuse_arithmetic()

    if not TYPE_CHECKING:  # A type checker would take this to allow any attribute.

        def __getattr__(self, name: str) -> Any:
            raise _missing_attribute(self, name)


def arithmetic() -> Any:
    """The module for sums and comparisons, which imports every kind of distribution."""
    return importlib.import_module("bayesgrid.distributions.combining.arithmetic")
