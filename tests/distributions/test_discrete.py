"""Lists of values, named hypotheses, and SciPy's distributions on whole numbers."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import bayesgrid as bg

BOWLS = bg.Discrete({"bowl 2": 2, "bowl 1": 3})


def test_every_way_to_list_values():
    for d in (
        bg.Discrete([2, 1], [3, 1]),
        bg.Discrete([2, 2, 1, 2]),
        bg.Discrete(x for x in (2.0, 2, 1, 2)),
        bg.Discrete(weights={1: 1, 2: 3}),
        bg.Discrete(pd.Series([2, 2, 1, 2]).value_counts()),
        bg.Discrete(pd.Series([1, 2]), pd.Series([0.25, 0.75])),
    ):
        assert (d.values.tolist(), d.mass.tolist()) == ([1, 2], [0.25, 0.75])


def test_a_die_picked_at_random():
    dice = [bg.Discrete(range(1, sides + 1)) for sides in (4, 6, 8)]
    assert bg.Mixture(dice, [1, 1, 1]).pmf(1) == pytest.approx(13 / 72)
    assert bg.Mixture([BOWLS, bg.Discrete(["bowl 1"])], [1, 1]).pmf("bowl 1") == pytest.approx(0.8)


def test_the_last_bit_of_arange():
    prior = bg.Discrete(np.arange(0.5, 1.001, 0.05))
    assert bg.posterior(prior, bg.BinomialData(10, 10)).mean() == pytest.approx(0.9376402)
    assert bg.Discrete(np.arange(-5, 5.05, 0.1)).pmf(0) == pytest.approx(1 / 101)
    assert bg.Discrete([0.1 * 3, 0.3, 0.7]).pmf(0.3) == pytest.approx(2 / 3)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.integers(-900, 900), st.integers(1, 25), st.integers(3, 3000), st.integers(0, 4))
def test_arange_gives_the_decimals_that_were_meant(start, step, count, decimals):
    unit = 10**decimals
    values = np.arange(start / unit, (start + step * (count - 0.5)) / unit, step / unit)
    assert (bg.Discrete(values).values == (start + step * np.arange(count)) / unit).all()
    assert bg.Discrete(values).pmf(values).sum() == pytest.approx(1)


@pytest.mark.parametrize("values", [[1e-300, 1e-20, 1 / 3, 1], [1e15, 1e15 + 1, 1e15 + 2], [1e300]])
def test_other_values_are_left_alone(values):
    assert bg.Discrete(values).values.tolist() == values


def test_names():
    assert (BOWLS.names, BOWLS.mode(), BOWLS.pmf("bowl 1")) == (("bowl 2", "bowl 1"), "bowl 1", 0.6)
    assert BOWLS.pmf(["bowl 1", "bowl 2"]).tolist() == [0.6, 0.4]
    assert np.mean(BOWLS.sample(10_000, seed=1) == "bowl 1") == pytest.approx(0.6, abs=0.02)
    assert repr(BOWLS) == "Discrete({'bowl 2': 0.4, 'bowl 1': 0.6})"


@pytest.mark.parametrize(
    "verb", ["mean()", "var()", "median()", "hpdi(0.9)", "prob(above=0)", "cdf(1)"]
)
def test_names_are_not_numbers(verb):
    with pytest.raises(bg.UndefinedError, match=r"\.pmf\('bowl 2'\)"):
        eval(f"BOWLS.{verb}")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: BOWLS.pmf("bowl 3"), "not one of the names"),
        (lambda: bg.Discrete(["a", "b"]).mode(), "equally probable"),
        (lambda: BOWLS.pmf(0), "not one of the names"),
        (lambda: bg.Discrete({"a": 1, 2: 1}), "all numbers or all names"),
        (lambda: bg.Discrete([1, 2], [1]), "2 values but 1 weights"),
        (lambda: bg.Discrete([]), "empty"),
        (lambda: bg.Discrete(6), "list of values"),
        (lambda: bg.Discrete({1: 2}, [1]), "not a dict"),
        (lambda: bg.Discrete(pd.Series([0.2, 0.8])), "values or weights"),
        (lambda: bg.as_distribution(stats.zipf(2)).median(), "more than the limit"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize("prior", [stats.geom(1e-4), stats.zipf(2)], ids=["geom", "zipf"])
def test_a_wide_prior_with_data_that_confine_it(prior):
    data = bg.ModelData([2, 1, 0], lambda n: stats.binom(n, 1 / 365))
    n = np.arange(1, 30_000)
    product = prior.pmf(n) * stats.binom(n, 1 / 365).pmf([[2], [1], [0]]).prod(axis=0)
    assert bg.posterior(prior, data).mean() == pytest.approx(n @ product / product.sum())
    assert bg.evidence(prior, data) == pytest.approx(product.sum())
    assert bg.as_distribution(prior).prob(above=10, at_most=99) == pytest.approx(
        prior.pmf(n[10:99]).sum()
    )


def test_a_posterior_with_too_heavy_a_tail_has_no_std():
    post = bg.posterior(stats.zipf(2), bg.Likelihood(lambda n: (n >= 60) / n))
    n = np.arange(60.0, 1e5)
    assert post.median() == n[np.cumsum(n**-3).searchsorted((n**-3).sum() / 2)]
    with pytest.raises(bg.UndefinedError):
        post.std()
