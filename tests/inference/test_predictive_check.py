"""The predictive check of a class's counts."""

import pandas as pd
import pytest
from scipy import stats

import bayesgrid as bg


def check(counts, prior=None):
    rows = pd.DataFrame(counts, columns=["successes", "trials"]).assign(group="a")
    return bg.predictive_check(prior or bg.Beta(1, 1), rows, seed=1)


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        ([(1, 10), (9, 10)] * 5, "misfit: rows differ more"),
        ([(5, 10)] * 10, "misfit: rows more alike"),
        ([(y, 10) for y in (2, 3, 4, 4, 5, 5, 6, 6, 7, 8)], "no sign of misfit"),
        ([(50, 100)], "no check"),
        ([(1, 1), (0, 1)] * 10, "no check"),
    ],
)
def test_it_tells_apart_classes_with_the_same_share_of_successes(counts, verdict):
    total, spread = str(check(counts)).splitlines()[-2:]
    assert "no sign of misfit" in total
    assert verdict in spread


@pytest.mark.parametrize(("a", "b", "side"), [(2000, 8000, "higher"), (8000, 2000, "lower")])
def test_the_replicas_totals_are_beta_binomial(a, b, side):
    table = check([(1, 2)] * 250, bg.Beta(a, b))
    exact = stats.betabinom(500, a + 250, b + 250).ppf([0.025, 0.975])
    assert list(table.to_frame().loc["a: total"])[:3] == pytest.approx([250, *exact], abs=2)
    assert f"misfit: {side} than the prior allows" in str(table)


def test_totals_alone_are_refused():
    with pytest.raises(TypeError, match="read_counts"):
        bg.predictive_check(bg.Beta(1, 1), bg.BinomialData(14, 17))


COUNTS = [(y, 10) for y in (2, 3, 4, 4, 5, 5, 6, 6, 7, 8)]


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: pd.concat(
            [rows, pd.DataFrame([[0, 0, "a"], [0, 0, "b"]], columns=rows.columns)]
        ),
        lambda rows: rows.astype({"successes": float, "trials": float}),
        lambda rows: rows.convert_dtypes(),
        lambda rows: rows.astype({"group": pd.CategoricalDtype(["unused", "a"])}),
    ],
    ids=["0 in 0", "floats", "nullable", "categories"],
)
def test_a_table_of_one_s_own_gives_the_same_verdict(change):
    rows = pd.DataFrame(COUNTS, columns=["successes", "trials"]).assign(group="a")
    assert str(bg.predictive_check(bg.Beta(1, 1), change(rows), seed=1)) == str(check(COUNTS))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((11, 10), "11 of 10"),
        ((0.5, 10), "0.5 of 10"),
        ((-1, 10), "-1 of"),
        ((None, 10), "missing"),
    ],
)
def test_an_impossible_row_is_named(row, message):
    with pytest.raises(ValueError, match=message):
        check([*COUNTS, row])
