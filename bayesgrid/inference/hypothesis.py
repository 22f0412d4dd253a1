"""Posterior probabilities, odds and Bayes factors for two hypotheses."""

import math
from typing import Any

import numpy as np
import scipy

from bayesgrid.distributions import (
    Continuous,
    Discrete,
    Distribution,
    Draws,
    Table,
    as_distribution,
)
from bayesgrid.inference.exact import log_evidence, update
from bayesgrid.inference.grid_distribution import Grid
from bayesgrid.models.base import Data
from bayesgrid.text import checks
from bayesgrid.text.formatting import SMALLEST_SHOWN, format_argument, format_probability
from bayesgrid.text.table import Cell

Chances = tuple[float, float]


class HypothesisTest(Table):
    """The result of `hypothesis_test`.

    Attributes
    ----------
    p_null, p_alternative : float
        The posterior probabilities of H0 and H1.
    posterior_odds, prior_odds, bayes_factor : float or None
        Each is for H1 over H0. The last two are None without a prior. Odds from draws or a grid
        wholly on one side are None too, and the table gives a bound.
    null, alternative : str
        The hypotheses in symbols.
    null_region : (float, float)
        The values that H0 allows, ends included.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> round(bg.hypothesis_test(bg.Beta(15, 4), null_at_most=0.5).posterior_odds)
    264
    """

    def __init__(
        self,
        region: tuple[float, float],
        after: Chances,
        before: Chances | None,
        unseen_below: tuple[float, str] | None = None,
        possible: tuple[bool, bool] = (True, True),
    ) -> None:
        self.null_region = region
        self.null, self.alternative = _in_symbols(*region)
        self.p_null, self.p_alternative = after
        odds = _ratio(after[1], after[0])
        prior_odds = _ratio(before[1], before[0]) if before else None
        unseen = min(after) == 0 and bool(unseen_below)
        self.posterior_odds = None if unseen else odds
        self.prior_odds = prior_odds
        self.bayes_factor = odds / prior_odds if prior_odds and not unseen else None

        # A probability too small to see, in a float, a grid or draws, is shown as a bound.
        limit, limit_text = unseen_below or (SMALLEST_SHOWN, "1e-300")
        texts = [format_probability(p) if p < 1 or not min(after) else "1.000" for p in after]
        relation = ""
        for side in (0, 1):
            if after[side] < limit and possible[side]:
                texts[side], texts[1 - side] = (
                    f"less than {limit_text}",
                    f"more than 1 − {limit_text}",
                )
                relation = "less than " if side else "more than "
                odds = _ratio(limit, 1 - limit) if side else (1 - limit) / limit
        rows = {
            "P(H0 | data)": Cell(after[0], texts[0]),
            "P(H1 | data)": Cell(after[1], texts[1]),
            "posterior odds, H1 over H0": _odds_cell(self.posterior_odds, odds, relation),
        }
        if prior_odds:
            rows["prior odds, H1 over H0"] = _odds_cell(prior_odds, prior_odds, "")
            rows["Bayes factor, H1 over H0"] = _odds_cell(
                self.bayes_factor, odds / prior_odds, relation
            )
        super().__init__(f"H0: {self.null} against H1: {self.alternative}", {"value": rows})


def hypothesis_test(
    posterior: Any,
    *,
    null_at_most: float | None = None,
    null_at_least: float | None = None,
    null_between: tuple[float, float] | None = None,
    null_equals: float | None = None,
    prior: Any = None,
    null_probability: float | None = None,
    data: Data | None = None,
) -> HypothesisTest:
    """Weigh a null hypothesis H0 against the rest, H1.

    Parameters
    ----------
    posterior : distribution
        By any of the three routes.
    null_at_most, null_at_least, null_between, null_equals : float or (float, float)
        H0; give exactly one. Its ends belong to it.
    prior : distribution, optional
        The prior behind the posterior, for the Bayes factor.
    null_probability : float, optional
        With `null_equals`: the prior probability of that one value. `prior` then spreads the
        rest over H1.
    data : optional
        All the data, for `null_equals` with draws from another sampler.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.hypothesis_test(bg.Beta(15, 4), null_at_most=0.5, prior=bg.Beta(1, 1))
    H0: θ ≤ 0.5 against H1: θ > 0.5
    P(H0 | data)                0.00377
    P(H1 | data)                  0.996
    posterior odds, H1 over H0      264
    prior odds, H1 over H0            1
    Bayes factor, H1 over H0        264
    >>> test = bg.hypothesis_test(
    ...     bg.Beta(15, 4), null_equals=0.5, prior=bg.Beta(1, 1), null_probability=0.5
    ... )
    >>> round(test.p_null, 3)
    0.085
    """
    posterior = as_distribution(posterior)
    prior = None if prior is None else as_distribution(prior)
    low, high = region = _null_region(null_at_most, null_at_least, null_between, null_equals)
    origin = (posterior.source or posterior) if isinstance(posterior, Draws) else posterior
    has_masses = isinstance(origin, Discrete) and not (isinstance(origin, Grid) and origin._truth)
    if low == high and not has_masses:
        exact = origin._truth if isinstance(origin, Grid) else None
        return _point_test(low, exact or origin, prior, null_probability, data)
    if null_probability is not None:
        raise ValueError(
            "null_probability is for null_equals with a continuous prior. Here the prior "
            "itself says how probable H0 is."
        )
    before = None
    if prior is not None:
        before = _chances(prior, region, data.bounds if data else posterior.parameter_range)
        if min(before) == 0:
            raise ValueError(
                f"The prior gives H{before.index(0)} no probability, so there is no Bayes "
                "factor. Choose a prior that allows both hypotheses, or leave out prior=."
            )
    after = _chances(posterior, region, (-math.inf, math.inf))
    if isinstance(posterior, Draws):
        return HypothesisTest(region, after, before, (1 / posterior.size, f"1/{posterior.size:,}"))
    possible = _possible(posterior, low, high)
    if isinstance(posterior, Grid) and not all(possible) and posterior._truth:
        # The grid stops short of one hypothesis, which does not make that one impossible.
        missed = _chances(posterior._truth, region, (-math.inf, math.inf))[possible.index(False)]
        bound = float(f"{max(1.5 * missed, SMALLEST_SHOWN):.0e}")
        possible = _possible(posterior._truth, low, high)
        return HypothesisTest(
            region, after, before, (min(bound, 1), f"{min(bound, 1):g}"), possible
        )
    return HypothesisTest(region, after, before, possible=possible)


def _possible(posterior: Distribution, low: float, high: float) -> tuple[bool, bool]:
    """Whether H0 and H1 have any probability, so that a computed 0 is only underflow."""
    if isinstance(posterior, Discrete):
        values = posterior.values[posterior.log_mass > -np.inf]
        inside = (values >= low) & (values <= high)
        return bool(inside.any()), not inside.all()
    start, stop = posterior.support
    return low < stop and high > start, low > start or high < stop


def _null_region(at_most: Any, at_least: Any, between: Any, equals: Any) -> tuple[float, float]:
    if sum(x is not None for x in (at_most, at_least, between, equals)) != 1:
        raise TypeError(
            "State the null hypothesis with exactly one of null_at_most=, null_at_least=, "
            "null_between= and null_equals=."
        )
    if at_most is not None:
        return -math.inf, checks.number(at_most, "null_at_most")
    if at_least is not None:
        return checks.number(at_least, "null_at_least"), math.inf
    ends = (equals, equals) if between is None else checks.pair(between, "null_between")
    low, high = (checks.number(end, "The null value") for end in ends)
    return (low, high) if low == high else checks.ordered(low, high)


def _chances(
    source: Distribution, null: tuple[float, float], allowed: tuple[float, float]
) -> Chances:
    """P(H0) and P(H1) within `allowed`, each found directly so that a tiny one survives."""
    first, last = allowed
    low, high = max(null[0], first), min(null[1], last)
    if low > high:
        return 0.0, 1.0
    inside = source.prob(at_least=low, at_most=high)
    outside = source.prob(at_least=first, below=low) + source.prob(above=high, at_most=last)
    total = inside + outside or 1.0
    return inside / total, outside / total


def _point_test(
    value: float, posterior: Distribution, prior: Any, probability: Any, data: Data | None
) -> HypothesisTest:
    if probability is None or not isinstance(prior, Continuous):
        raise ValueError(
            f"A continuous prior gives the single value {value:g} probability 0, and no data "
            "can raise a probability of 0. Either test a small range with null_between=, or "
            "give that value a prior probability of its own, as in null_probability=0.5, "
            "together with the continuous prior= that holds under H1."
        )
    probability = checks.share(probability, "null_probability")
    first, last = data.bounds if data else posterior.parameter_range
    if not first <= value <= last:
        raise ValueError(f"θ lies from {first:g} to {last:g}, so it cannot be {value:g}.")
    log_factor = math.nan
    if data:
        with np.errstate(all="ignore"):
            at_null = float(data.log_weight(np.array([value]))[0])
        log_factor = log_evidence(prior, data, update(prior, data)) - at_null
    elif isinstance(posterior, Continuous) and math.isfinite(prior.logpdf(value)):
        log_factor = prior.logpdf(value) - posterior.logpdf(value)  # Savage and Dickey's ratio.
    if math.isnan(log_factor):
        raise ValueError(f"The densities at {value:g} do not settle this test. Give data= too.")
    log_factor -= math.log(prior.prob(at_least=first, at_most=last))
    log_odds = log_factor - scipy.special.logit(probability)
    after = float(scipy.special.expit(-log_odds)), float(scipy.special.expit(log_odds))
    before = probability, 1 - probability
    return HypothesisTest((value, value), after, before, possible=(log_odds < math.inf, True))


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else math.inf


def _odds_cell(value: float | None, shown: float, relation: str) -> Cell:
    text = f"{shown:,.0f}" if 999.5 <= shown < 1e6 else f"{shown:.3g}".replace("inf", "infinite")
    return Cell(math.nan if value is None else value, relation + text)


def _in_symbols(low: float, high: float) -> tuple[str, str]:
    start, stop = format_argument(low), format_argument(high)
    if low == high:
        return f"θ = {start}", f"θ ≠ {start}"
    if low == -math.inf:
        return f"θ ≤ {stop}", f"θ > {stop}"
    if high == math.inf:
        return f"θ ≥ {start}", f"θ < {start}"
    return f"{start} ≤ θ ≤ {stop}", f"θ < {start} or θ > {stop}"
