"""The explorers' frequentist sums stay right at counts where SciPy's functions are not."""

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg
from bayesgrid.explore.common.frequentist import sampling_of


def test_intervals_for_a_thousand_successes_in_a_billion():
    trials, outcomes = 10**9, np.array([999.0, 1000])
    sampling = sampling_of(bg.BinomialData(1000, trials))
    low, high = sampling.confidence(outcomes, 0.05)
    assert stats.binom.sf(outcomes - 1, trials, low) == pytest.approx(0.05)
    assert stats.binom.cdf(outcomes, trials, high) == pytest.approx(0.05)
    low, high = sampling.credible(bg.Beta(1, 1), outcomes, 0.05)
    assert stats.binom.sf(outcomes, trials + 1, low) == pytest.approx(0.05)
    assert stats.binom.cdf(outcomes, trials + 1, high) == pytest.approx(0.05)


def test_p_value_of_a_huge_count():
    count, rate = 30_000_000, 29_970_000
    with mp.workdps(30):
        first = mp.exp(count * mp.log(rate) - rate - mp.loggamma(count + 1))
    expected = float(first) * (1 + np.cumprod(rate / (count + np.arange(1, 50_000))).sum())
    found = sampling_of(bg.PoissonData([count])).at_least(count, rate)
    assert found == pytest.approx(expected, rel=1e-6, abs=0)
