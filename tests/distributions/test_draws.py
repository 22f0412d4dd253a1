"""Draws: R's rules, array behaviour, and standard errors that match the real spread."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats

import bayesgrid as bg

GRID = bg.grid(bg.Triangle(0, 1, mode=2 / 3), bg.BinomialData(14, 17))
TWO_PEAKS = bg.Mixture([bg.Normal(-3, 0.5), bg.Normal(3, 0.5)], [0.6, 0.4])
seeds = pytest.mark.parametrize("seed", range(5))


@given(st.lists(st.integers(-50, 50), min_size=20, max_size=45), st.floats(0.05, 0.95))
def test_rules_of_r(values, mass):
    ordered, count = sorted(values), int(len(values) * mass)
    windows = list(zip(ordered, ordered[count:], strict=False))
    draws = bg.Draws(values)
    assert tuple(draws.hpdi(mass)) == min(windows, key=lambda ends: ends[1] - ends[0])
    assert draws.quantile(mass) == pytest.approx(np.quantile(values, mass))
    assert draws.std() == pytest.approx(np.std(values, ddof=1))


@seeds
def test_two_peaks(seed):
    draws = TWO_PEAKS.sample(100_000, seed)
    pieces = draws.hpdi(0.95).pieces
    np.testing.assert_allclose(pieces, [(-4.026748, -1.973252), (2.077244, 3.922756)], atol=0.08)
    assert sum(((draws >= a) & (draws <= b)).sum() for a, b in pieces) == 95_001
    assert draws.mode() == pytest.approx(-3, abs=0.1)
    assert len(TWO_PEAKS.sample(500, seed).hpdi(0.95).pieces) == 2


@seeds
@pytest.mark.parametrize(
    ("source", "mass", "pieces"),
    [
        (bg.Beta(0.5, 0.5), 0.9, 2),
        (TWO_PEAKS, 0.2, 1),
        (bg.Mixture([bg.Normal(-1.5, 1), bg.Normal(1.5, 1)], [1, 1]), 0.95, 1),
        (bg.Mixture([bg.Normal(x, 1) for x in (0, 3, 20)], [1, 1, 1]), 0.95, 2),
        (bg.Mixture([bg.Normal(x, 1) for x in (0, 10, 20)], [1, 1, 1]), 0.95, 3),
        (bg.Discrete({0: 1, 1: 2, 2: 1, 10: 2, 11: 2}), 0.95, 2),
        (bg.Discrete({0: 5, 1: 1, 2: 1, 3: 5}), 0.95, 1),
    ],
)
def test_splits_only_at_a_clear_gap(source, mass, pieces, seed):
    assert len(source.sample(50_000, seed).hpdi(mass).pieces) == pieces


@pytest.mark.parametrize("size", [60, 300, 5000])
@pytest.mark.parametrize(
    "source", [stats.cauchy(), stats.uniform(), stats.lognorm(2), stats.poisson(3), GRID]
)
def test_one_peak_never_splits(source, size):
    source = bg.as_distribution(source)
    assert {len(source.sample(size, seed).hpdi(0.9).pieces) for seed in range(60)} == {1}


@seeds
def test_heavy_tails_ties_and_counts(seed):
    rng = np.random.default_rng(seed)
    cauchy = bg.Draws(rng.standard_cauchy(100_000))
    assert tuple(cauchy.hpdi(0.95)) == pytest.approx((-12.7, 12.7), abs=2.5)
    assert cauchy.mode() == pytest.approx(0, abs=0.15)
    assert "mean" not in cauchy.standard_errors(0.95)
    assert GRID.sample(100_000, seed).mode() == pytest.approx(7 / 9, abs=0.015)
    counts = bg.Draws(rng.poisson(3, 10_000))
    assert counts.hpdi(0.95).pieces == ((0, 6),)
    assert counts.mode() in (2, 3)


def test_constant_few_and_chains():
    constant = bg.Draws([0.4] * 50)
    assert (*constant.hpdi(0.95), constant.mode()) == (0.4, 0.4, 0.4)
    with pytest.warns(UserWarning, match="5 draws are too few to hold 95%"):
        bg.Draws([1, 2, 3, 4, 5]).hpdi(0.95)
    with pytest.raises(ValueError, match="from_chains"):
        bg.Draws(np.zeros((4, 1000)))
    assert len(bg.Draws(np.zeros((4000, 1)))) == 4000


def test_acts_like_an_array():
    values = np.array([0.2, 0.5, 0.8, 0.9])
    draws = bg.Draws(values)
    for function in (
        np.mean,
        np.std,
        np.median,
        np.max,
        np.sum,
        len,
        max,
        lambda x: np.quantile(x, 0.3),
    ):
        assert function(draws) == function(values)
    assert np.mean(draws > 0.75) == 0.5
    assert draws[draws > 0.75].tolist() == [0.8, 0.9]
    assert plt.hist(draws, bins=2)[0].tolist() == [2, 2]
    assert (
        pd.DataFrame({"theta": draws}).theta.tolist() == pd.Series(draws).tolist() == list(values)
    )
    assert np.log(draws / (1 - draws)).median() == pytest.approx(np.log(4) / 2)
    alias = draws
    alias += 1
    assert (draws.mean(), alias.mean()) == pytest.approx((0.6, 1.6))


def test_infinite_odds_keep_their_quantiles():
    draws = bg.Draws([0.5] * 8 + [1, 1])
    odds = draws / (1 - draws)
    assert (odds.median(), odds.quantile(0.95), *odds.hpdi(0.5)) == (1, np.inf, 1, 1)
    assert np.isnan(odds.summary(0.5).mean)
    with pytest.raises(ValueError, match="log has no answer for 8"):
        np.log(draws - 0.6)


def test_one_seed_for_two_groups_gives_independent_draws():
    a, b = bg.Normal(1, 3).sample(20_000, seed=1), bg.Normal(0, 4).sample(20_000, seed=1)
    assert (a - b).std() == pytest.approx(5, rel=0.03)
    twin = bg.Normal(1, 3).sample(20_000, seed=1)
    assert (a == twin).all()
    with pytest.raises(ValueError, match="own seed"):
        a - twin
    with pytest.raises(ValueError, match="same number"):
        a - bg.Draws([1, 2])


def chain(seed):
    """A Markov chain in which each draw keeps 80% of the one before."""
    noise = np.random.default_rng(seed).normal(size=8100)
    return bg.Draws(signal.lfilter([1], [1, -0.8], noise)[100:])


@pytest.mark.parametrize(
    "sample",
    [
        lambda seed: bg.Beta(15, 4).sample(4000, seed),
        lambda seed: bg.Gamma(0.7, rate=1).sample(4000, seed),
        lambda seed: GRID.sample(10_000, seed),
        chain,
    ],
    ids=["beta", "skewed", "grid", "chain"],
)
def test_standard_errors_match_the_spread_over_seeds(sample):
    estimates, errors = [], []
    for seed in range(400):
        draws = sample(seed)
        estimates.append([draws.mean(), draws.median(), *draws.eti(0.9), draws.prob(above=0.75)])
        errors.append([*draws.standard_errors(0.9).values(), draws.prob_error(above=0.75)])
    # 400 seeds measure a spread to about 3.5%.
    claimed = np.sqrt(np.mean(np.square(errors), axis=0))
    np.testing.assert_allclose(claimed, np.std(estimates, axis=0), rtol=0.14)


def test_no_standard_error_where_none_can_be_trusted():
    errors = bg.Normal(0, 1).sample(100, 0).summary(0.95).errors
    assert list(errors) == ["mean", "median"]
    assert bg.Normal(0, 1).sample(100, 0).prob_error(above=9) is None


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (bg.Normal(1e6, 1), bg.Normal(1e6 + 3, 1)),
        (bg.Discrete({0: 5, 1: 5}), bg.Discrete({0: 6, 1: 5})),
    ],
)
def test_similar_distributions_get_different_streams(a, b):
    assert abs(np.corrcoef(a.sample(5000, seed=1), b.sample(5000, seed=1))[0, 1]) < 0.07


def test_differences_of_grid_draws_keep_their_ties():
    grid = bg.grid(bg.Beta(1, 1), bg.BinomialData(14, 17), points=21)
    a, b = grid.sample(5000, seed=1), grid.sample(5000, seed=2)
    steps = np.round(20 * a.values) - np.round(20 * b.values)
    assert (a - b).prob(at_least=0.05) == np.mean(steps >= 1)
    assert (100 * (a - b)).prob(above=5) == np.mean(steps > 1)


@pytest.mark.parametrize("seed", range(20))
def test_a_sticky_chain_does_not_split(seed):
    rng, x, chain = np.random.default_rng(seed), 0.0, []
    for step, hurdle in zip(rng.normal(0, 25, 5000), rng.exponential(2, 5000), strict=True):
        x += step * ((x + step) ** 2 - x**2 < hurdle)
        chain.append(x)
    assert len(bg.Draws(chain).hpdi(0.95).pieces) == 1


def ratio_of_grids(seed):
    a, b = (bg.grid(bg.Beta(1, 1), bg.BinomialData(y, 10), points=101) for y in (3, 6))
    return a.sample(100_000, seed) / b.sample(100_000, seed)


@seeds
def test_ties_are_not_gaps(seed):
    assert tuple(ratio_of_grids(seed).hpdi(0.9)) == pytest.approx((0.146, 1.036), abs=0.04)
    rng = np.random.default_rng(seed)
    original = rng.normal(size=500)
    for resampled in (bg.Draws(original).sample(50_000, seed), rng.choice(original, 50_000)):
        assert {len(bg.Draws(resampled).hpdi(mass).pieces) for mass in (0.5, 0.9)} == {1}
    product = bg.Discrete(range(1, 21)).sample(9000, seed) * rng.integers(1, 21, 9000)
    assert len(product.hpdi(0.9).pieces) == 1


@seeds
def test_atoms_beside_a_density(seed):
    rng = np.random.default_rng(seed)
    clipped = bg.Draws(rng.normal(size=100_000).clip(-1, 1))
    assert clipped.hpdi(0.3).pieces == ((-1, -1), (1, 1))
    middle = stats.norm.ppf(0.5 + (0.9 - 2 * stats.norm.sf(1)) / 2)
    expected = [(-1, -1), (-middle, middle), (1, 1)]
    np.testing.assert_allclose(clipped.hpdi(0.9).pieces, expected, atol=0.06)
    hurdle = bg.Draws(rng.normal(size=100_000).clip(0))
    assert tuple(hurdle.hpdi(0.9)) == pytest.approx((0, stats.norm.ppf(0.9)), abs=0.03)


@seeds
@pytest.mark.parametrize("sign", [1, -1])
def test_a_mode_at_the_edge_lies_inside_the_hpdi(seed, sign):
    draws = sign * abs(bg.Draws(np.random.default_rng(seed).standard_cauchy(20_000)))
    assert abs(draws.mode()) < 0.1
    assert all(draws.mode() in draws.hpdi(mass) for mass in (0.3, 0.5, 0.89, 0.95))


def test_dividing_by_draws_of_zero():
    for values in ([0, 1, 2, 3] * 50, [0, 0, 0, 0.5, 0.7], [0] * 20, [-0.0, 0, 0.3, 0.4, 0.5] * 9):
        table = (1 / bg.Draws(values)).summary(0.5)
        assert "dividing by draws that are zero" in repr(table)


def columns_of_chains(seed, length=1000, count=4):
    """Chains in which each draw keeps 90% of the one before, with a variance of 5.26."""
    noise = np.random.default_rng(seed).normal(size=(length + 100, count))
    return signal.lfilter([1], [1, -0.9], noise, axis=0)[100:]


def coverage(sample, true_mean=0):
    """How often the mean is within 1.96 standard errors of the truth; 200 seeds measure ±1.5%."""
    means = [(d.mean(), d.standard_errors(0.9)["mean"]) for d in map(sample, range(200))]
    return np.mean([abs(mean - true_mean) < 1.96 * error for mean, error in means])


def simulated(seed):
    parent = bg.Normal(0, 1).sample(500, seed)
    noise = np.random.default_rng(seed).normal(size=(500, 10))
    return bg.Draws.simulated(parent, parent.values[:, None] + noise)


@pytest.mark.filterwarnings("ignore:The chains disagree")
@pytest.mark.parametrize(
    "sample",
    [
        lambda seed: 2 * bg.Draws.from_chains(columns_of_chains(seed).T, chain_axis=0),
        lambda seed: bg.Normal(0, 1).sample(200, seed).sample(3000, seed),
        simulated,
        lambda seed: bg.Draws(columns_of_chains(seed).ravel()),
        lambda seed: bg.Draws.from_chains(columns_of_chains(seed, 100, 100), chain_axis=1),
    ],
    ids=["chains", "resampled", "simulated", "interleaved", "many"],
)
def test_standard_errors_cover_at_their_rate(sample):
    assert 0.905 <= coverage(sample) <= 0.99


def test_chains_that_disagree_are_reported():
    agreeing = np.random.default_rng(0).normal(size=(4, 500))
    assert not bg.Draws.from_chains(agreeing, chain_axis=0).summary(0.9).notes
    last = np.array([[0], [0], [0], [1]])
    for chains in (agreeing + last, agreeing * (1 + 3 * last), agreeing + np.linspace(0, 2, 500)):
        with pytest.warns(UserWarning, match="chains disagree"):
            draws = bg.Draws.from_chains(chains, chain_axis=0)
        assert "R-hat" in repr((draws + 1).summary(0.9))


def test_the_axis_of_chains_is_never_guessed():
    class Labelled(np.ndarray):
        dims = ("draw", "chain")

    chains = np.random.default_rng(0).normal(size=(1000, 4))
    assert (bg.Draws.from_chains(chains.view(Labelled)).values == chains.T.ravel()).all()
    for call, message in [
        (lambda: bg.Draws.from_chains(chains), "Say which axis"),
        (lambda: bg.Draws.from_chains(chains[:, :3], chain_axis=0), "the other axis"),
        (lambda: bg.Draws.from_chains(chains.view(Labelled), chain_axis=0), "axes are"),
        (lambda: bg.Draws.from_chains(np.dstack([chains, chains]), chain_axis=1), "one quantity"),
        (lambda: bg.Draws.from_chains([[1, 2, 3, 4], [1, 2]], chain_axis=0), "same length"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            call()


def test_simulated_counts_have_a_pmf():
    data = bg.ModelData([4, 7], lambda rate: stats.poisson(rate))
    predicted = bg.predictive(bg.posterior(bg.Gamma(2, rate=1), data), seed=1)
    assert predicted.pmf(6) == np.mean(predicted.values == 6) > 0
    assert (predicted / 10).pmf([0.3, 0.35]).tolist() == [np.mean(predicted.values == 3), 0]
    with pytest.raises(bg.UndefinedError, match=r"d\.prob"):
        bg.Normal(0, 1).sample(100).pmf(0)
