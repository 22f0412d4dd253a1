"""Find the member of a family that has two stated facts, such as a mean and a quantile.

One fact leaves a curve of members. The other is checked along that curve, so that every
answer is found, and so is the reason when there is none.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import scipy

from bayesgrid.common import checks
from bayesgrid.common.types import Array
from bayesgrid.numerics.special import gamma_cdf

Pair = tuple[Any, Any]
# Positions along a curve. Two quantiles have one answer, so they need only a few.
_CLOSE = np.exp(np.linspace(np.log(1e-6), np.log(1e13), 600))
_SPARSE = np.array([1e-6, 1e-3, 0.1, 1, 4, 16, 100, 1e4, 1e6, 1e9, 1e13])


class Fact(NamedTuple):
    """A mean, mode, std or weight; or a quantile, with the probability `p` below it."""

    kind: str
    value: float
    p: float = np.nan

    def __str__(self) -> str:
        name = f"{self.p:g} quantile" if self.kind == "quantile" else self.kind
        return f"{name} {self.value:g}"


def two_facts(
    family: str, support: Pair, quantiles: Any, given: dict[str, Any], unknown: dict[str, Any]
) -> tuple[Fact, Fact]:
    """Check the arguments of `matching`, and return them in order, with quantiles last."""
    if unknown:
        raise TypeError(
            f"{family}.matching takes {', '.join(given)} and quantiles, not {', '.join(unknown)}. "
            "A median m is quantiles={0.5: m}, and a 90% interval is "
            "quantiles={0.05: low, 0.95: high}."
        )
    if not isinstance(quantiles, Mapping | None):
        raise TypeError(
            "Give each probability with the value that has so much below it, as in "
            "quantiles={0.5: 0.55, 0.9: 0.8}."
        )
    facts = [
        Fact(kind, (checks.number if kind in ("mean", "mode") else checks.positive)(x, kind))
        for kind, x in given.items()
        if x is not None
    ]
    points = [
        Fact("quantile", checks.number(x, "A quantile"), checks.share(p, "A quantile's level"))
        for p, x in (quantiles or {}).items()
    ]
    facts += sorted(points, key=lambda fact: fact.p)
    if len(facts) != 2:
        raise TypeError(
            f"A {family} has two parameters, so give two facts about it, not {len(facts)}: any "
            f"two of {', '.join(given)} and quantiles, such as mean=0.6, quantiles={{0.9: 0.8}}."
        )
    for fact in facts:
        if fact.kind not in ("std", "weight") and not support[0] < fact.value < support[1]:
            raise ValueError(
                f"No {family} has {fact}: it must lie strictly between {support[0]:g} and "
                f"{support[1]:g}."
            )
    first, second = facts
    if len(points) == 2 and first.value >= second.value:
        raise ValueError(
            f"No distribution has {first} and {second}: the quantiles are out of order. A larger "
            "probability needs a larger value."
        )
    return first, second


def normal(first: Fact, second: Fact) -> Pair:
    """Return the mean and std. Each fact is a linear equation in the two."""
    rows = {"mean": (1, 0), "mode": (1, 0), "std": (0, 1)}
    (a, b), (c, d) = (rows.get(f.kind) or (1, scipy.special.ndtri(f.p)) for f in (first, second))
    if a * d == b * c:
        raise ValueError(
            "A Normal's mean, median and mode are one number, so these facts say nothing of its "
            "spread. Give std, or another quantile."
        )
    std = (a * second.value - c * first.value) / (a * d - b * c)
    if std <= 0:
        raise ValueError(
            f"No Normal has {first} and {second}: quantiles above 0.5 lie above the mean, and "
            "those below 0.5 lie below it."
        )
    return (d * first.value - b * second.value) / (a * d - b * c), std


def beta(first: Fact, second: Fact) -> list[Pair]:
    """Return each (a, b) that has both facts."""
    x = first.value
    if first.kind == "std" and x >= 0.5:
        raise ValueError(f"No Beta has {first}: on 0 to 1, a std must be below 0.5.")

    def with_std(t: Array) -> Pair:
        mean = 0.5 + np.sqrt(0.25 - x**2) * (t - 1) / (t + 1)
        weight = mean * (1 - mean) / x**2 - 1
        return mean * weight, (1 - mean) * weight

    curves = {
        "mean": lambda t: (x * t, (1 - x) * t),
        "mode": lambda t: (1 + x * t, 1 + (1 - x) * t),
        "weight": lambda t: (x * t / (1 + t), x / (1 + t)),
        "std": with_std,
        "quantile": lambda t: (scipy.special.btdtria(first.p, t, x), t),
    }
    measures = {
        "mean": lambda a, b: a / (a + b),
        "std": lambda a, b: np.sqrt(a * b / (a + b + 1)) / (a + b),
        "weight": lambda a, b: a + b,
        "quantile": lambda a, b: scipy.special.betainc(a, b, second.value),
    }
    return _search("Beta", first, second, curves[first.kind], measures[second.kind])


def gamma(first: Fact, second: Fact) -> list[Pair]:
    """Return each (shape, rate) that has both facts."""
    x = first.value
    curves = {
        "mean": lambda t: (t, t / x),
        "mode": lambda t: (1 + t, t / x),
        "std": lambda t: (t, np.sqrt(t) / x),
        "quantile": lambda t: (t, scipy.special.gammaincinv(t, first.p) / x),
    }
    measures = {
        "mean": lambda shape, rate: shape / rate,
        "std": lambda shape, rate: np.sqrt(shape) / rate,
        "quantile": lambda shape, rate: gamma_cdf(shape, rate * second.value),
    }
    return _search("Gamma", first, second, curves[first.kind], measures[second.kind])


@np.errstate(all="ignore")
def _search(
    family: str,
    first: Fact,
    second: Fact,
    curve: Callable[[Any], Pair],
    measure: Callable[[Any, Any], Any],
) -> list[Pair]:
    """Return the points of `curve` at which `measure` agrees with the second fact."""
    is_quantile = second.kind == "quantile"
    target = second.p if is_quantile else second.value
    t = _SPARSE if first.kind == "quantile" else _CLOSE
    found = measure(*curve(t))
    t, found = t[np.isfinite(found)], found[np.isfinite(found)]
    if np.median(np.abs(found / target - 1)) < 1e-9:
        raise ValueError(
            f"Every {family} with {first} has {second}, so the two do not settle which is meant. "
            "Give a fact about its spread: std, or another quantile."
        )
    # Two answers can lie within one step, on either side of a turning point.
    if first.kind != "quantile" and not np.diff(found > target).any():
        nearest = np.clip(np.abs(found - target).argmin(), 1, t.size - 2)
        t = np.union1d(t, np.geomspace(t[nearest - 1], t[nearest + 1], 100)[1:-1])
        found = measure(*curve(t))
    crossings = np.flatnonzero(np.diff(found > target))
    if not crossings.size:
        what = f"the probability below {second.value:g}" if is_quantile else f"the {second.kind}"
        low, high = np.round([found.min(), found.max()], 5)
        raise ValueError(
            f"No {family} has {first} and {second}: with {first}, {what} can only be from "
            f"{low:.3g} to {high:.3g}."
        )

    def miss(log_t: float) -> float:
        return float(measure(*curve(np.exp(log_t))) - target)

    # The brackets are widened slightly, in case a root lies exactly on one of their ends.
    brackets = np.log(np.c_[t[crossings], t[crossings + 1]]) + np.array([-1e-9, 1e-9])
    roots = [scipy.optimize.brentq(miss, *bracket, xtol=1e-14) for bracket in brackets]
    # Twelve digits give Beta(9, 3), and not Beta(9.000000000000002, 3).
    return [tuple(float(f"{x:.12g}") for x in curve(np.exp(root))) for root in roots]
