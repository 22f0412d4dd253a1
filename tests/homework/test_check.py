"""What a check accepts, and what it says."""

import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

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


def test_a_mistake_that_is_clearly_nearer_is_named_alone(say):
    mistakes = {"swapped": 0.0956, "wrong_tail": 0.0994}
    one = say(0.1221, 0.09542, within=0.0037, mistakes=mistakes)
    assert "swapped" in one and "wrong tail" not in one
    assert "More than one" in say(0.1221, 0.09751, within=0.0037, mistakes=mistakes)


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


@pytest.mark.parametrize(
    ("expected", "options", "inside", "outside"),
    [
        (0.2567, {}, 0.2572, 0.25726),
        (1234.5, {}, 1229.5, 1229),
        ((0.02, 0.31), {}, (0.0205, 0.31), (0.0206, 0.31)),
        (0.2567, {"within": 0.02}, 0.2767, 0.278),
        ((1, 5), {"within": [0.1, 1]}, (1.1, 6), (1.11, 5)),
        # Shifting a normal by d moves its CDF by at most 2Φ(d/2) − 1: 0.0096 and 0.0108 here.
        (stats.norm(0, 1), {}, stats.norm(0.024, 1), stats.norm(0.027, 1)),
        (stats.norm(0, 1), {"within": 0.1}, stats.norm(0.24, 1), stats.norm(0.27, 1)),
    ],
)
def test_the_tolerance_is_the_stated_one(say, expected, options, inside, outside):
    assert say(expected, inside, **options).startswith("✓")
    assert say(expected, outside, **options).startswith("✗")


def test_a_named_mistake_inside_the_tolerance_is_wrong(say):
    options = {"within": 0.05, "mistakes": {"This holds 90%.": (4.55, 7.35)}}
    assert "holds 90%" in say((4.55, 7.3), (4.55, 7.35), **options)
    assert say((4.55, 7.3), (4.5, 7.25), **options).startswith("✓")
    assert say(0.2504, 0.25, mistakes={"swapped": 0.25}).startswith("✓")  # three digits of the key


@pytest.mark.parametrize(
    ("wrong", "slip"),
    [(1e-9, 0), (1 - 1e-9, 1), (0.9993, 1), (0.0004, 0), (0.003, 0.0034), (0.0, 0)],
)
@pytest.mark.parametrize("within", [None, 0.0001])
def test_a_mistake_near_0_or_1_is_not_blamed_for_another(say, wrong, slip, within):
    assert "swapped" not in say(0.4321, slip, within=within, mistakes={"swapped": wrong})


def test_a_mistake_near_0_is_named_when_it_is_made(say):
    assert "swapped" in say(0.4321, 1.23e-9, mistakes={"swapped": 1.2301e-9})
    assert "swapped" in say(5, 0, mistakes={"swapped": 0})


@pytest.mark.parametrize("value", ["b", "(b)", "B.", " b) ", "[B]", "“B”", "Option B", ["b"]])
def test_a_letter_passes_however_it_is_typed(say, value):
    assert say("B", value).startswith("✓")
    assert say("(B)", value).startswith("✓")
    assert "Not that one." in say("A", value, mistakes={"Not that one.": "B"})


@pytest.mark.parametrize("value", ["a", "a, b", "ab", "not b", "-b", 2])
def test_another_choice_is_wrong(say, value):
    assert say("B", value).startswith("✗")


def test_a_set_of_letters_passes_in_any_order_and_a_ranking_does_not(say):
    for value in ("A and C", "c, a", "ca", ["C", "A"], {"a", "c"}):
        assert say({"A", "C"}, value).startswith("✓")
    assert say({"A", "C"}, "A").startswith("✗")
    assert say("B, A, C", "(b) (a) (c)").startswith("✓")
    assert say("B, A, C", "A, B, C").startswith("✗")


def by_hand(points, a=15, b=4):
    theta = np.linspace(0, 1, points)
    return bg.Discrete(theta, stats.beta.pdf(theta, a, b))


FORMS = {
    "the kit's": lambda a, b: bg.Beta(a, b),
    "SciPy's": lambda a, b: stats.beta(a, b),
    "a density": lambda a, b: bg.Density(lambda x: x ** (a - 1) * (1 - x) ** (b - 1), 0, 1),
    "a grid": lambda a, b: bg.grid(bg.Beta(1, 1), bg.BinomialData(a - 1, a + b - 2)),
    "a grid by hand": lambda a, b: by_hand(101, a, b),
    "draws": lambda a, b: bg.Draws(np.random.default_rng(0).beta(a, b, 100_000)),
}


@pytest.mark.parametrize("key", ["the kit's", "SciPy's", "a grid"])
@pytest.mark.parametrize("form", FORMS)
def test_a_posterior_passes_by_any_route(say, key, form):
    options = {"mistakes": {"swapped": FORMS[key](4, 15)}}
    assert say(FORMS[key](15, 4), FORMS[form](15, 4), **options).startswith("✓")
    assert "swapped" in say(FORMS[key](15, 4), FORMS[form](4, 15), **options)
    assert "Read the question" in say(FORMS[key](15, 4), FORMS[form](14, 4), **options)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (by_hand(11), "finer grid"),
        (bg.Discrete([stats.beta(15, 4).median()]), "finer grid"),
        (bg.Normal(15 / 19, 0.0912), "Read the question"),
        (by_hand(101).mass, "bg.Discrete(values, masses)"),
        (stats.beta, "parameters"),
        (stats.beta(-1, 2), "not valid"),
    ],
)
def test_what_is_not_the_posterior_is_explained(say, value, words):
    assert words in say(bg.Beta(15, 4), value)


def test_a_distribution_of_counts(say):
    key = stats.binom(20, 0.5)
    draws = bg.Draws(np.random.default_rng(0).binomial(20, 0.5, 100_000))
    for value in (bg.Discrete(range(21), key.pmf(range(21))), draws, stats.binom(20, 0.5)):
        assert say(key, value).startswith("✓")
    assert say(key, bg.Discrete(range(1, 22), key.pmf(range(21)))).startswith("✗")
    assert "not a density" in say(key, stats.norm(10, 5**0.5))


def test_a_discrete_key_still_takes_its_masses(say):
    key = bg.Discrete({0.1: 1, 0.2: 3})
    assert say(key, [0.25, 0.75]).startswith("✓")
    assert say(key, bg.Discrete({0.1: 0.255, 0.2: 0.745})).startswith("✗")
    assert say(key, bg.Discrete({5: 1, 6: 3})).startswith("✗")


def test_named_hypotheses_pass_in_any_order(say):
    key = bg.Discrete({"loaded": 3, "fair": 1})
    assert say(key, bg.Discrete({"Fair": 1, "loaded": 3})).startswith("✓")
    assert say(key, bg.Discrete({"fair": 3, "loaded": 1})).startswith("✗")
    assert say([0.75, 0.25], key).startswith("✓")


@given(st.floats(0.3, 500), st.floats(1e-6, 1e6), st.floats(-1e3, 1e3))
def test_a_saved_distribution_is_judged_alike_on_any_scale(shape, scale, shift):
    shift *= scale * (shape > 2)
    key = Key.from_json(Key.build(stats.gamma(shape, shift, scale), None, {}).to_json())
    for factor, is_right in [(1, True), (1.2, False)]:
        saved = json.dumps(as_answer(stats.gamma(shape, shift, factor * scale)).to_json())
        assert key.accepts(Answer.from_json(json.loads(saved))) == is_right


def test_a_mistake_is_carried_into_later_questions(capsys):
    hw = Homework("test")
    hw.expect("q1", (3, 1), mistakes={"swapped": (1, 3), "forgot_prior": (2, 0)})
    hw.expect("q2", lambda a, b: bg.Beta(a, b).mean(), using="q1")
    hw.expect("q3", lambda a, b: a + b, using="q1")
    capsys.readouterr()
    hw.check("q2", 0.25)
    assert "swapped" in capsys.readouterr().out
    assert [str(wrong) for wrong in hw.keys["q3"].mistakes.values()] == ["2"]
    with pytest.raises(ValueError, match="No earlier question"):
        hw.expect("q4", abs, using="q9")
