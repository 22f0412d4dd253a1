"""The numbers in lecture 8 agree with SciPy and with closed forms."""

import numpy as np
from scipy import optimize, special, stats

from tests.lectures.claims import missing


def beta_through(median, upper):
    def misses(logs):
        return special.betainc(*np.exp(logs), [median, upper]) - [0.5, 0.9]

    return np.exp(optimize.fsolve(misses, [0.1, 0.1]))


HERS, COACH, SURE = beta_through(0.6, 0.8), beta_through(0.75, 0.85), beta_through(0.5, 0.52)
BY_HER, BY_DOUBTER = stats.betabinom(17, *HERS), stats.betabinom(17, 50, 50)
CLAIMS = [
    ("a = {:.2f}, b = {:.2f}", *HERS),
    ("a probability of {:.2f} to P.S. doing no better", stats.beta(*HERS).cdf(0.5)),
    ("about {:.0f} trials", sum(HERS)),
    ("P(successes ≥ 14) = {:.3f}", BY_HER.sf(13)),
    ("Beta}}({:.3f}, {:.3f})", *beta_through(0.5, 0.99)),
    ("run from {:.0f} to {:.0f}, because", *stats.betabinom(17, *SURE).interval(0.9)),
    ("run from {:.0f} to {:.0f}, a far", *stats.betabinom(200, *SURE).interval(0.9)),
    ("from {:.3f} to {:.3f}. What", *special.expit([-5, 5])),
    ("a step of {:.2f} in", special.expit(1) - 0.5),
    ("is only {:.2f}.", special.expit(5) - special.expit(4)),
    ("log-odds from −{0:.1f} to {0:.1f} give", np.log(1.5)),
    ("above {:.1f} mean", np.log(9)),
    ("θ > 0.9) = {:.2f}", 1 - np.log(9) / 5),
    ("interval: [{:.0f}, {:.0f}]", *stats.nbinom(4, 0.5).interval(0.89)),
    ("expects {:.0f} to {:.0f} falls", *stats.nbinom(4, 0.5).interval(0.89)),
    ("= {:.1f}$, and the large", 7 / 1.25),
    ("(1 + 5) = {:.1f}", 64 / 6),
    ("the evidence: {:.4f}", BY_HER.pmf(14)),
    ("flat {:.4f} doubter {:.4f}", 1 / 18, BY_DOUBTER.pmf(14)),
    ("by about {:.0f} to 1", BY_HER.pmf(14) / BY_DOUBTER.pmf(14)),
    ("over him by about {:.0f} to 1", 1 / 18 / BY_DOUBTER.pmf(14)),
    ("evidence is 1/{:.0f} whatever", 1 / stats.betabinom(17, 1, 1).pmf(3)),
    ("about {:.0f} throws", sum(COACH)),
    ("of {:.3f}, more than the 1 in {:.0f}", stats.betabinom(10, *COACH).pmf(10), 0.75**-10),
    ("{:.3f} to no falls", (0.01 / 1.01) ** 0.01),
    ("by {:.3f} to {:.3f}", BY_DOUBTER.pmf(9), 1 / 18),
]


def test_the_page_says_what_is_true():
    assert missing("08", CLAIMS) == []
