"""Posterior probabilities, odds and Bayes factors for two hypotheses."""

import math
from typing import Any

import numpy as np
import scipy

from bayesgrid.common import checks
from bayesgrid.common.formatting import SMALLEST_SHOWN
from bayesgrid.distributions import Continuous, Discrete, Distribution, Draws, as_distribution
from bayesgrid.inference.discrete_posterior import Grid, exact_source
from bayesgrid.inference.evidence import log_average_likelihood
from bayesgrid.inference.exact import update
from bayesgrid.inference.history import data_since, proportional
from bayesgrid.inference.hypothesis_table import Chances, HypothesisTest
from bayesgrid.models import Data

Range = tuple[float, float]
_EVERYTHING = (-math.inf, math.inf)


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
        For the Bayes factor. A posterior that the kit made knows its own, and refuses any other
        but an earlier stage of its updates. Give it for one that was typed in or drawn elsewhere.
    null_probability : float, optional
        With `null_equals`: the prior probability of that one value. The prior then spreads
        the rest over H1.
    data : optional
        All the data, for `null_equals` with draws from another sampler.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> post = bg.posterior(bg.Beta(1, 1), bg.BinomialData(14, 17))
    >>> bg.hypothesis_test(post, null_at_most=0.5)
    H0: θ ≤ 0.5 against H1: θ > 0.5
    P(H0 | data)                0.00377
    P(H1 | data)                  0.996
    posterior odds, H1 over H0      264
    prior odds, H1 over H0            1
    Bayes factor, H1 over H0        264
    >>> round(bg.hypothesis_test(post, null_equals=0.5, null_probability=0.5).p_null, 3)
    0.085
    """
    posterior = as_distribution(posterior)
    if getattr(posterior, "names", None):
        raise TypeError(
            "Named hypotheses need no test: .pmf(name) is the probability of each, and .table() "
            "shows the working. The ratio of two likelihoods there is their Bayes factor."
        )
    low, high = null = _null_region(null_at_most, null_at_least, null_between, null_equals)
    is_stated = prior is not None
    prior, data = _prior_and_data(posterior, prior, data)
    origin = (posterior.source or posterior) if isinstance(posterior, Draws) else posterior
    has_masses = isinstance(origin, Discrete) and origin._widths is None  # No grid of a density.
    if low == high and not has_masses:
        return _point_test(low, posterior, prior, null_probability, data)
    if null_probability is not None:
        raise ValueError(
            "null_probability is for null_equals with a continuous prior. Here the prior "
            "itself says how probable H0 is."
        )
    before = None
    if is_stated or (prior is not None and prior.is_proper):
        on_grid = isinstance(origin, Grid) and not has_masses
        region = _cells(origin, low, high) if on_grid else null
        before = _chances(prior, region, _range_of_theta(posterior, prior, data))
        if min(before) == 0 and is_stated:
            raise ValueError(
                f"The prior gives H{before.index(0)} no probability, so there is no Bayes "
                "factor. Choose a prior that allows both hypotheses, or leave out prior=."
            )
    return _interval_test(posterior, null, before if before and min(before) else None)


def _prior_and_data(posterior: Distribution, prior: Any, data: Data | None) -> tuple[Any, Any]:
    """The prior that the odds start from, and the data seen since."""
    if prior is not None:
        prior = as_distribution(prior)
    if data is not None and not isinstance(data, Data):
        raise TypeError(f"data must be the data object, not {type(data).__name__}.")
    if not posterior.data:
        return prior, data
    prior = posterior.prior if prior is None else exact_source(prior)
    own = data_since(prior, posterior)
    if data:
        x = posterior.quantile([0.1, 0.3, 0.5, 0.7, 0.9])
        with np.errstate(all="ignore"):
            if not proportional(data.log_weight(x), own.log_weight(x)):
                raise ValueError(f"This posterior came from {own}, not {data}. Leave out data=.")
    return prior, own


def _range_of_theta(posterior: Distribution, prior: Any, data: Data | None) -> Range:
    model = posterior.data or data
    return model.range_under(prior, certain=prior.is_proper) if model else posterior.parameter_range


def _cells(grid: Any, low: float, high: float) -> Range:
    """The stretch that the grid points in H0 stand for, so that both odds count the same θ."""
    first, last = grid._rank(low, False), grid._rank(high, True) - 1
    if first > last:
        return low, high
    start, stop = grid.values[first] - grid.step / 2, grid.values[last] + grid.step / 2
    return (start if first else min(low, start)), (
        stop if last < grid.values.size - 1 else max(high, stop)
    )


def _interval_test(posterior: Distribution, null: Range, before: Chances | None) -> HypothesisTest:
    after = _chances(posterior, null, _EVERYTHING)
    if isinstance(posterior, Draws):
        return HypothesisTest(null, after, before, (1 / posterior.size, f"1/{posterior.size:,}"))
    possible = _possible(posterior, *null)
    if not all(possible) and (truth := exact_source(posterior)) is not posterior:
        # A grid that has no point in one hypothesis does not make that one impossible.
        missed = _chances(truth, null, _EVERYTHING)[possible.index(False)]
        bound = min(float(f"{max(1.5 * missed, SMALLEST_SHOWN):.0e}"), 1)
        return HypothesisTest(null, after, before, (bound, f"{bound:g}"), _possible(truth, *null))
    return HypothesisTest(null, after, before, possible=possible)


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
    if probability is None or prior is None:
        also = ", together with the continuous prior= that holds under H1" if prior is None else ""
        raise ValueError(
            f"A continuous prior gives the single value {value:g} probability 0, and no data "
            "can raise a probability of 0. Either test a small range with null_between=, or "
            f"give that value a prior probability of its own, as in null_probability=0.5{also}."
        )
    if not (isinstance(prior, Continuous) and prior.is_proper):
        raise ValueError(
            f"A point null needs a proper prior density under H1, which {prior} is not. Give the "
            "distribution itself, such as bg.Beta(1, 1), and not draws or masses."
        )
    probability = checks.share(probability, "null_probability")
    first, last = _range_of_theta(posterior, prior, data)
    if not first <= value <= last:
        raise ValueError(f"θ lies from {first:g} to {last:g}, so it cannot be {value:g}.")
    log_factor, exact = math.nan, exact_source(posterior)
    if data:
        under_h1 = exact if posterior.data else update(prior, data)
        log_factor = log_average_likelihood(prior, data, under_h1) - data.log_likelihood(value)
    elif isinstance(exact, Continuous) and math.isfinite(prior.logpdf(value)):
        # Savage and Dickey's ratio, with the prior cut to the range of θ.
        share = prior.prob(at_least=first, at_most=last)
        log_factor = prior.logpdf(value) - math.log(share) - exact.logpdf(value)
    if math.isnan(log_factor):
        raise ValueError(f"The densities at {value:g} do not settle this test. Give data= too.")
    log_odds = log_factor - scipy.special.logit(probability)
    after = float(scipy.special.expit(-log_odds)), float(scipy.special.expit(log_odds))
    before = probability, 1 - probability
    return HypothesisTest((value, value), after, before, possible=(log_odds < math.inf, True))
