"""Data as people type it, and data that cannot be."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bayesgrid as bg

from_outcomes = bg.BinomialData.from_outcomes


@pytest.mark.parametrize(
    ("outcomes", "success"),
    [
        ("N N B N", "N"),
        ("n, N, b, n", "N"),
        ("NNBN", "n"),
        ("NN BN", "N"),
        ("NNB N", "N"),
        ("N\r\nN\n\nB\nN\n", "N"),
        ("N;N;B;N;", "N"),
        ("['N', 'N', 'B', 'N']", "N"),
        ("yes Yes no YES", "yes"),
        ("no fire, No Fire, fire, no fire", "no fire"),
        ("fire, no fire, fire, fire", "fire"),
        ("1101", None),
        ("1, 1, 0, 1", 1),
        ("TRUE TRUE FALSE TRUE", None),
        ([True, True, False, True], None),
        ([False, False, True, False], False),
        (np.array([1.0, 1, 0, 1]), 1),
        (pd.Series([" N", "n ", "B", "N"], index=[9, 8, 7, 6]), "N"),
        (pd.Series(list("NNBN"), dtype="category"), "N"),
        (pd.Series([True, True, False, True], dtype="boolean"), True),
        (pd.DataFrame({"choice": list("NNBN")}), "N"),
        (iter("NNBN"), "N"),
    ],
)
def test_outcomes_as_people_type_them(outcomes, success):
    assert from_outcomes(outcomes, success=success) == bg.BinomialData(3, 4)


def test_one_label_alone():
    assert from_outcomes("B B B", success="N") == bg.BinomialData(0, 3)
    assert from_outcomes("NNN", success="N") == bg.BinomialData(3, 3)
    assert from_outcomes("", success="N") == bg.BinomialData(0, 0)


@pytest.mark.parametrize(
    ("outcomes", "success", "message"),
    [
        ("N N B M N", "N", "'M'"),
        ("NNBMN", "N", "'M'"),
        ("N N B Nn N", "N", "'Nn'"),
        ("yes yse no", "yes", "'yse'"),
        ("N B", "X", "not among"),
        ("yes yes no", "y", "not among"),
        ("yes yes", "y", "not among"),
        ([True, True], "yes", "not among"),
        ("heads tails", None, "success="),
        ([0, 1, 2], None, "'2'"),
        (["N", None, "B", np.nan], "N", r"2 missing.*position 1.*dropna"),
    ],
)
def test_unclear_outcomes_are_named(outcomes, success, message):
    with pytest.raises(ValueError, match=message):
        from_outcomes(outcomes, success=success)


@pytest.mark.parametrize(
    "values",
    [
        "10, 12, 11",
        "10,12,11",
        "10 12\n11\n",
        "10;12;11",
        [10.0, "12", 11],
        pd.Series([10, 12, 11], dtype="Int64"),
    ],
)
def test_numbers_as_people_type_them(values):
    assert bg.PoissonData(values).values.tolist() == [10, 12, 11]


@pytest.mark.parametrize("text", ["1,5; 2,5", "1,200 950", "1,234", "1,5\n2,5"])
def test_an_ambiguous_comma_is_refused(text):
    with pytest.raises(ValueError, match="one number or two"):
        bg.NormalData(text, std=1)


@pytest.mark.parametrize("missing", [np.nan, None, pd.NA])
@pytest.mark.parametrize("make", [bg.Draws, bg.PoissonData, lambda x: bg.NormalData(x, std=1)])
def test_missing_values(make, missing):
    with pytest.raises(ValueError, match=r"2 missing.*position 1.*dropna"):
        make([1, missing, 2, missing])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: bg.BinomialData(18, 17), "more successes"),
        (lambda: bg.BinomialData(2.5, 17), "whole number"),
        (lambda: bg.BinomialData(-1, 17), "negative"),
        (lambda: bg.BinomialData(1, 10**9 + 1), "limit is 1,000,000,000"),
        (lambda: bg.PoissonData([3, -1]), "position 1 holds -1"),
        (lambda: bg.PoissonData([0.5]), "whole numbers"),
        (lambda: bg.NormalData([1, np.inf], std=1), "finite"),
        (lambda: bg.NormalData([1], std=0), "greater than 0"),
    ],
)
def test_impossible_data(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize("route", [bg.posterior, bg.grid])
@pytest.mark.parametrize(
    ("prior", "data"),
    [
        (bg.Uniform(2, 3), bg.BinomialData(1, 2)),
        (bg.Discrete({0: 1, 1: 1}), bg.BinomialData(1, 2)),
        (bg.Mixture([bg.Uniform(-2, -1), bg.Uniform(2, 3)], [1, 1]), bg.BinomialData(1, 2)),
        (bg.Uniform(0, 5), bg.ModelData([7], lambda theta: stats.uniform(0, theta))),
    ],
)
def test_a_prior_that_rules_out_the_data(route, prior, data):
    with pytest.raises(ValueError, match=r"zero wherever the likelihood|observation 7 is zero"):
        route(prior, data)


def test_whole_floats_and_no_data():
    assert bg.BinomialData(14.0, np.int64(17)) == bg.BinomialData(14, 17)
    prior = bg.Triangle(0, 1, mode=0.3)
    assert bg.posterior(prior, bg.BinomialData(0, 0)) == prior


def test_likelihoods_match_scipy():
    theta, values = np.array([0.2, 0.5, 0.9]), np.array([0, 2, 2, 1])
    pairs = [
        (bg.BinomialData(3, 10), stats.binom.pmf(3, 10, theta)),
        (bg.BinomialData(20_000, 40_000), stats.binom.pmf(20_000, 40_000, theta)),
        (bg.PoissonData(values), stats.poisson.pmf(values[:, None], theta).prod(axis=0)),
        (bg.NormalData(values, std=2), stats.norm.pdf(values[:, None], theta, 2).prod(axis=0)),
        (
            bg.ModelData(values, stats.poisson),
            stats.poisson.pmf(values[:, None], theta).prod(axis=0),
        ),
    ]
    for data, expected in pairs:
        np.testing.assert_allclose(data.likelihood(theta), expected, rtol=1e-10)


@pytest.mark.parametrize(
    "model",
    [
        lambda theta: stats.Normal(mu=theta, sigma=2),
        lambda theta: bg.Normal(theta, 2),
        lambda theta: stats.Normal(mu=float(theta), sigma=2),
    ],
)
def test_other_ways_to_write_a_model(model):
    post = bg.posterior(bg.Normal(0, 1), bg.ModelData([1, 2, 3, 6], model))
    assert (post.mean(), post.std()) == pytest.approx((1.5, 0.5**0.5))


def test_a_model_that_returns_a_number_is_explained():
    with pytest.raises(TypeError, match="must return a SciPy distribution"):
        bg.posterior(bg.Beta(1, 1), bg.ModelData([1], lambda theta: theta**2))


def test_the_callers_array_is_copied():
    values = np.array([1.0, 2.0])
    data = bg.PoissonData(values)
    values[0] = 9
    assert data.values.tolist() == [1, 2]
