"""The numbers in lecture 0a agree with exact fractions and with SciPy."""

from fractions import Fraction

import numpy as np
from scipy import stats

from tests.lectures.claims import missing


def ill_given(prevalence, if_ill, if_well):
    """Bayes' rule in odds form, for percentages."""
    odds = Fraction(prevalence, 100 - prevalence) * Fraction(if_ill, if_well)
    return float(odds / (1 + odds))


def table(values, prior=1):
    product = prior * stats.binom.pmf(14, 17, values)
    return product / product.sum()


def test_the_screening_test():
    once = ill_given(1, 90, 9)
    assert round(once, 7) == 0.0917431
    claims = [
        ("{:,} to be ill and {:,} to be well", 10_000 // 100, 10_000 * 99 // 100),
        ("holds {} **true positives** and {} **false", 100 * 90 // 100, 9900 * 9 // 100),
        ("90 out of {}, or {:.1%}", 90 + 891, once),
        ("they come to {:.2f}, by", 0.9 + 0.09),
        ("from 1% to {:.1%}, which", once),
        ("\\times 0.09}} = {:.4f}", once),
        ("90 of the {} positives are ill, which is {:.1%}", 90 + 81, ill_given(10, 90, 9)),
        ("from {:.1%} to {:.1%}. There", once, ill_given(1, 100, 9)),
        ("all {:.0f} false positives", 990 * 0.09),
        ("jumps to {:.1%}, because", ill_given(1, 90, 1)),
        ("fall from {:.0f} to {:.0f}", 990 * 0.09, 990 * 0.01),
        ("ill, {:.0f} are positive twice. Of the 891 who are well, about {:.0f}", 81, 891 * 0.09),
        ("0.0826 {:.4f}", ill_given(1, 90 * 90, 9 * 9)),
        (
            "It is {:.4f}: in the table of people, 10 of the {:,}",
            ill_given(1, 10, 91),
            10_000 - 981,
        ),
        ("about {0} of the 50,000", 50_000 // 10_000),
        ("about 1 in {}", 1 + 50_000 // 10_000),
    ]
    assert missing("00a", claims) == []


def test_five_hypotheses_and_101():
    values, fine = np.array([0.1, 0.3, 0.5, 0.7, 0.9]), table(np.arange(101) / 100)
    claims = [
        ("from 0.2 to {:.3f}", table(values)[2]),
        ("successes, which is {:.2f}", 14 / 17),
        ("a posterior probability of {:.2f}", table(values)[3]),
        ("Much less, about {:.2f}", fine[70]),
        ("P(θ = 0.7) = {:.3f}, P(θ > 0.5) = {:.3f}", fine[70], fine[51:].sum()),
        ("guessing a probability of {:.2f}", table(values, np.array([1, 1, 96, 1, 1]))[2]),
    ]
    assert missing("00a", claims) == []
