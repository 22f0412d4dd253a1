"""Errors that show the right line for what a user might try first."""

from typing import Any, NoReturn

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
    "mul_dist div_dist": "d * other or d / other",
    "plot hist bar plot_pdf show": "bg.plot.density(d), or bg.plot.hpdi(d, 0.89)",
    "update": "bg.posterior(d, data)",
    "pdf logpdf": "d.pmf(x) for masses, d.density for a grid, or d.prob(above=x)",
    "pmf": "d.pdf(x) for a density, or d.prob(above=x)",
    "logpmf": "np.log(d.pmf(x)) for masses, or d.logpdf(x) for a density",
    "qs ps probs": "d.values and d.mass, for a grid or a Discrete",
    "alpha beta": "d.a and d.b, for a Beta",
}
_RIGHT_LINES = {word: line for words, line in _WORDS.items() for word in words.split()}


def missing_attribute(owner: object, name: str) -> AttributeError:
    """The error for an attribute that a distribution lacks."""
    advice = f" In bayesgrid, write {_RIGHT_LINES[name]}." if name in _RIGHT_LINES else ""
    message = f"{type(owner).__name__!r} object has no attribute {name!r}.{advice}"
    return AttributeError(message, name=name, obj=None if advice else owner)


def refuse_comparison(*operands: Any) -> NoReturn:
    """Explain what to write for ``d > 0.5``."""
    raise TypeError(
        "A distribution is not one number, so it is not above or below anything. Ask for the "
        "probability: d.prob(above=0.5), d.prob(below=0.5) or d.prob(above=other)."
    )


def refuse_arithmetic(*operands: Any) -> NoReturn:
    """Explain what to write for ``d**2`` or ``np.log(d)``."""
    raise TypeError(
        "Distributions have only +, -, * and /. For any other function of one, write "
        "d.transform(lambda x: x**2). For one of two, use draws: "
        "np.hypot(a.sample(100_000), b.sample(100_000))."
    )
