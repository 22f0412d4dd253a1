"""The explorers' frequentist sums stay right at counts where SciPy's functions are not."""

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg
from bayesgrid.explore.common.credible import credible_intervals


def test_intervals_for_a_thousand_successes_in_a_billion():
    trials, outcomes = 10**9, np.array([999.0, 1000])
    sampling = bg.BinomialData(1000, trials).statistic()
    low, high = sampling.confidence(outcomes, 0.05)
    assert stats.binom.sf(outcomes - 1, trials, low) == pytest.approx(0.05)
    assert stats.binom.cdf(outcomes, trials, high) == pytest.approx(0.05)
    low, high = credible_intervals(sampling, bg.Beta(1, 1), outcomes, 0.05)
    assert stats.binom.sf(outcomes, trials + 1, low) == pytest.approx(0.05)
    assert stats.binom.cdf(outcomes, trials + 1, high) == pytest.approx(0.05)


def test_p_value_of_a_huge_count():
    count, rate = 30_000_000, 29_970_000
    with mp.workdps(30):
        first = mp.exp(count * mp.log(rate) - rate - mp.loggamma(count + 1))
    expected = float(first) * (1 + np.cumprod(rate / (count + np.arange(1, 50_000))).sum())
    found = bg.PoissonData([count]).statistic().at_least(count, rate)
    assert found == pytest.approx(expected, rel=1e-6, abs=0)


@pytest.mark.parametrize("exposure", [1, 2.5])
def test_poisson_confidence_limits_leave_out_their_tail(exposure):
    outcomes = np.array([1.0, 4, 30])
    low, high = bg.PoissonData([3, 1], exposure).statistic().confidence(outcomes, 0.05)
    assert stats.poisson.sf(outcomes - 1, 2 * exposure * low) == pytest.approx(0.05)
    assert stats.poisson.cdf(outcomes, 2 * exposure * high) == pytest.approx(0.05)


def test_the_observed_rate_of_waiting_times_is_inverse_gamma():
    statistic = bg.ExponentialData([0.5, 1.2, 0.9]).statistic()
    outcomes, true = np.array([0.4, 3 / 2.6, 9]), stats.invgamma(3, scale=3 * 1.5)
    assert statistic.at_least(outcomes, 1.5) == pytest.approx(true.sf(outcomes))
    assert statistic.quantile(1.5, true.cdf(outcomes)) == pytest.approx(outcomes)
    low, high = statistic.confidence(outcomes, 0.05)
    assert stats.invgamma.sf(outcomes, 3, scale=3 * low) == pytest.approx(0.05)
    assert stats.invgamma.cdf(outcomes, 3, scale=3 * high) == pytest.approx(0.05)
