"""What a check accepts, and what it says."""

import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bayesgrid as bg
from bayesgrid.homework import Homework
from bayesgrid.homework.check.answers import Answer, as_answer
from bayesgrid.homework.check.keys import Key
from bayesgrid.homework.check.record import seal, unseal


@pytest.fixture
def say(capsys):
    def check(expected, value, **options):
        hw = Homework("test")
        hw.expect("q", expected, **options)
        capsys.readouterr()
        hw.check("q", value)
        return capsys.readouterr().out

    return check


@pytest.mark.parametrize(
    "value",
    [
        0.25,
        np.float32(0.25),
        [0.25],
        (0.25,),
        np.array(0.25),
        np.array([[0.25]]),
        "0.25",
        pd.Series([0.25], index=["p"]),
        Fraction(1, 4),
        Decimal("0.25"),
        0.2504,
    ],
)
def test_a_number_passes_in_any_form(say, value):
    assert say(0.25, value).startswith("✓")


@pytest.mark.parametrize(
    "value",
    [
        (0.629, 0.918),
        [0.629, 0.918],
        np.array([0.629, 0.918]),
        {"low": 0.629, "high": 0.918},
        pd.Series([0.629, 0.918], index=[0.055, 0.945]),
        {"low": 0.629, "high": 0.918}.values(),
        pd.DataFrame({"θ": [0.629, 0.918]}),
        (np.array([0.629]), 0.918),
        bg.Beta(15, 4).eti(0.89),
    ],
)
def test_an_interval_passes_in_any_form(say, value):
    assert say((0.6288166, 0.9177940), value).startswith("✓")


def test_a_pmf_passes_as_a_distribution(say):
    assert say([0.25, 0.75], bg.Discrete({0.1: 1, 0.2: 3})).startswith("✓")


@pytest.mark.parametrize("value", [..., None, (..., ...), (0.1, ...), "", "  "])
def test_a_blank_is_not_answered_yet(say, value):
    assert "not answered yet" in say((0.1, 0.2), value)


@pytest.mark.parametrize(
    ("expected", "value", "words"),
    [
        (0.25, 25, "percentage"),
        (0.25, "25%", "percentage"),
        (0.25, "a quarter", "not text"),
        (0.1391, 14, "percentage"),
        ((0.25, 0.2), (0.25, bg.Beta(1, 3).median), "()"),
        ((0.1, 0.4), (10, 40), "percentage"),
        ([0.2, 0.3, 0.5], [2e-30, 3e-30, 5e-30], "not normalised"),
        ((0.1, 0.4), (0.4, 0.1), "wrong order"),
        (0.2567, 0.258, "close"),
        (0.2567, 0.26, "rounded"),
        ((0.1, 0.2, 0.3), (0.1, 0.2, 0.9), "the third number"),
        ((0.1, 0.4), 0.1, "asks for 2 numbers"),
        (0.25, np.zeros(100_000), "100,000 numbers"),
        (0.25, float("nan"), "nan"),
        (0.25, bg.Beta(1, 3), "Beta(a=1, b=3).\nThe question asks for one number"),
        (0.25, bg.Beta(1, 3).mean, "()"),
        (0.25, 0.25 + 1j, "complex"),
        (0.25, 1e308, "Read the question"),
        (1234, 1235, "Read the question"),
        ([0.5, 0.5], [0, 0], "Read the question"),
        ("median", 0.3, "a word"),
    ],
)
def test_a_wrong_answer_is_explained(say, expected, value, words):
    message = say(expected, value)
    assert message.startswith("✗")
    assert words in message


def test_a_word_passes_in_any_case(say):
    assert say("the median", " The  Median ").startswith("✓")
    assert "Not the mean." in say("median", "mean", mistakes={"Not the mean.": "mean"})


def test_mistakes_that_cannot_be_told_apart_are_both_offered(say):
    mistakes = {"swapped": 0.50, "wrong_tail": 0.52}
    both = say(0.1, 0.515, within=0.01, mistakes=mistakes)
    assert "More than one mistake" in both and "swapped" in both and "wrong tail" in both
    one = say(0.1, 0.52, mistakes=mistakes)
    assert "wrong tail" in one and "swapped" not in one


def test_a_check_does_not_tell_the_answer(say):
    assert "0.123" not in say(0.1234, 0.9)


@pytest.mark.parametrize(
    ("value", "options", "words"),
    [
        (0.1, {"mistakes": {"swaped": 0.9}}, "no built-in mistake"),
        (float("inf"), {}, "must be numbers"),
        (0.1, {"within": -1}, "within="),
        ((0.1, 0.2), {"within": [1, 2, 3]}, "within="),
    ],
)
def test_a_bad_key_is_refused(value, options, words):
    with pytest.raises(ValueError, match=words):
        Homework("test").expect("q", value, **options)


def test_a_damaged_seal_says_what_to_do():
    with pytest.raises(ValueError, match="fresh copy"):
        Homework("test").unseal(seal([])[:-9])


numbers = st.lists(st.floats(-1e9, 1e9).filter(lambda x: abs(x) > 1e-9), min_size=1, max_size=5)


@settings(derandomize=True, deadline=None, database=None)
@given(numbers)
def test_a_sealed_key_accepts_three_digits_and_refuses_two_percent(values):
    key = Key.from_json(unseal(seal([Key.build(values, None, {}).to_json()]))[0])
    assert key.accepts(as_answer(values))
    if any(key.within):
        assert key.accepts(as_answer([float(f"{x:.3g}") for x in values]))
    assert not key.accepts(as_answer(np.array(values) * 1.02))


@settings(derandomize=True, deadline=None, database=None)
@given(st.recursive(st.floats() | st.integers() | st.text() | st.none(), st.lists, max_leaves=5))
def test_anything_can_be_recorded_and_diagnosed(value):
    answer = as_answer(value)
    assert Answer.from_json(json.loads(json.dumps(answer.to_json(), allow_nan=False))) == answer
    assert isinstance(Key.build([0.25, 0.75], None, {"swapped": 1}).diagnose(answer), str)


def test_a_mistake_is_still_named_when_rounded(say):
    assert "wrong tail" in say(0.1391, 0.86, mistakes={"wrong_tail": 0.8609})
    assert "swapped" not in say(0.1391, 0, mistakes={"swapped": 0.004})
    assert "rounded" in say(0.136, 0.14, mistakes={"swapped": 0.143})


def test_none_is_explained(say):
    assert "missing return" in say(0.25, None)
