"""Priors from two facts."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import bayesgrid as bg


def test_exercises():
    for found, expected in [
        (bg.Beta.matching(mean=2 / 3, quantiles={0.95: 0.9}), (5.268468, 2.634234)),
        (bg.Beta.matching(quantiles={0.9: 0.8, 0.5: 0.55}), (3.059156, 2.560297)),
    ]:
        assert (found.a, found.b) == pytest.approx(expected, abs=1e-6)
    assert bg.Beta.matching(mode=0.8, weight=12) == bg.Beta(9, 3)
    assert bg.Beta.matching(mean=0.5, weight=2) == bg.Beta(1, 1)
    found = bg.Gamma.matching(mean=0.6, quantiles={0.975: 1.5})
    assert (found.shape, found.rate) == pytest.approx((2.692399, 4.487331), abs=1e-6)


def check_every_pair(family, true, facts, p):
    """Any two true facts lead back to `true`, alone or among the two that are shown."""
    facts |= {"mean": true.mean(), "std": true.std(), p: true.ppf(p), 0.99: true.ppf(0.99)}
    for pair in itertools.combinations(facts, 2):
        named = {key: facts[key] for key in pair if isinstance(key, str)}
        quantiles = {key: facts[key] for key in pair if key not in named}
        try:
            found = family.matching(**named, quantiles=quantiles)
        except ValueError as error:
            assert "More than one fits" in str(error) or "one number" in str(error)
        else:
            assert found.mean() == pytest.approx(true.mean(), abs=1e-5 * true.std())
            assert found.std() == pytest.approx(true.std(), rel=1e-5)


shapes = st.floats(0.1, 6).map(lambda x: 10**x)
levels = st.floats(0.01, 0.4)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(shapes, shapes, levels)
def test_beta(a, b, p):
    b = 1.01 * b if abs(a / b - 1) < 0.005 else b
    facts = {"mode": (a - 1) / (a + b - 2), "weight": a + b}
    check_every_pair(bg.Beta, stats.beta(a, b), facts, p)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(shapes, st.floats(-8, 8).map(lambda x: 10**x), levels)
def test_gamma_and_normal(shape, scale, p):
    check_every_pair(bg.Gamma, stats.gamma(shape, scale=scale), {"mode": (shape - 1) * scale}, p)
    check_every_pair(bg.Normal, stats.norm(shape * scale, scale), {"mode": shape * scale}, p)


def test_priors_with_no_peak_inside():
    flat = bg.Beta.matching(quantiles={0.25: 0.25, 0.9: 0.9})
    jeffreys = bg.Beta.matching(mean=0.5, std=8**-0.5)
    assert (flat.a, flat.b, jeffreys.a) == pytest.approx((1, 1, 0.5))
    true = stats.gamma(0.05)
    found = bg.Gamma.matching(quantiles={0.5: true.median(), 0.9: true.ppf(0.9)})
    assert (found.shape, found.rate) == pytest.approx((0.05, 1))


@pytest.mark.parametrize(
    ("family", "facts", "message"),
    [
        (bg.Beta, {"mean": 0.5, "std": 0.6}, r"the std can only be from 0 to 0\.5"),
        (bg.Beta, {"quantiles": {0.5: 0.8, 0.9: 0.6}}, "out of order"),
        (bg.Beta, {"mean": 0.9, "quantiles": {0.9: 0.5}}, "probability below 0.5 can only be"),
        (bg.Beta, {"mode": 0.8, "weight": 2}, "the weight can only be from 2"),
        (bg.Beta, {"mean": 0.5, "mode": 0.5}, "do not settle"),
        (bg.Beta, {"mean": 0.5, "quantiles": {0.5: 0.5}}, "do not settle"),
        (bg.Beta, {"weight": 10, "std": 0.12}, r"More than one fits: Beta\(.*and Beta\("),
        (bg.Beta, {"std": 0.7, "quantiles": {0.5: 0.5}}, "below 0.5"),
        (bg.Beta, {"mean": 60, "std": 0.1}, "between 0 and 1"),
        (bg.Beta, {"mean": 0.6, "quantiles": {95: 0.9}}, r"write 0\.95"),
        (bg.Beta, {"mean": 0.6}, "two facts"),
        (bg.Beta, {"mean": 0.6, "std": 0.1, "mode": 0.6}, "not 3"),
        (bg.Beta, {"median": 0.6, "sd": 0.1}, r"quantiles=\{0\.5: m\}"),
        (bg.Beta, {"quantiles": [0.2, 0.8]}, "each probability"),
        (bg.Gamma, {"mean": 1, "quantiles": {0.95: 5}}, r"More than one fits: Gamma\("),
        (bg.Gamma, {"mean": 1, "mode": 2}, "the mean can only be from 2"),
        (bg.Gamma, {"mean": 1, "weight": 2}, "not weight"),
        (bg.Normal, {"mean": 1, "quantiles": {0.9: 0}}, "lie above the mean"),
        (bg.Normal, {"mean": 1, "quantiles": {0.5: 1}}, "nothing of its spread"),
    ],
)
def test_no_answer_or_two(family, facts, message):
    with pytest.raises((ValueError, TypeError), match=message):
        family.matching(**facts)
