"""The marginal likelihood."""

import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg


def test_a_discrete_prior_is_cut_to_the_range_of_theta():
    expected = stats.binom.pmf(2, 3, [0.25, 0.5]).mean()
    assert bg.evidence(bg.Discrete([0.25, 0.5, 2]), bg.BinomialData(2, 3)) == pytest.approx(
        expected
    )


def test_a_grid_that_is_too_coarse_for_the_new_data_says_so():
    grid = bg.grid(bg.Beta(1, 1), bg.BinomialData(3, 100))
    with pytest.warns(bg.GridWarning, match=r"-19\.0799 for the true posterior") as caught:
        bg.evidence(grid, bg.BinomialData(30, 100_000), log=True)
    assert caught[0].filename == __file__
    expected = stats.betabinom.pmf(5, 100, 4, 98)
    assert bg.evidence(grid, bg.BinomialData(5, 100)) == pytest.approx(expected)


def test_draws_that_are_too_few_for_the_new_data_say_so():
    draws = bg.Draws(np.random.default_rng(0).beta(4, 98, 20_000))
    with pytest.warns(UserWarning, match="rests on about 1 of"):
        bg.evidence(draws, bg.BinomialData(30, 100_000), log=True)
    expected = stats.betabinom.pmf(5, 100, 4, 98)
    assert bg.evidence(draws, bg.BinomialData(5, 100)) == pytest.approx(expected, rel=0.02)
