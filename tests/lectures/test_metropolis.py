"""The numbers in lecture 10 agree with SciPy, and with what theory says of a Metropolis chain."""

import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg
from tests.lectures.claims import missing
from tests.lectures.lecture_files import read, run
from tests.lectures.test_quoted_numbers import without_pictures

THETA = (np.arange(1000) + 0.5) / 1000


def height(theta):
    return stats.triang(2 / 3).pdf(theta) * stats.binom.pmf(14, 17, theta)


MASS = height(THETA) / height(THETA).sum()
MEAN = MASS @ THETA
STD = np.sqrt(MASS @ (THETA - MEAN) ** 2)


def in_the_long_run(step):
    """The share accepted, and a turn's worth in independent draws, from the transition matrix."""
    moves = stats.norm.pdf(THETA, THETA[:, None], step) / 1000
    moves *= np.minimum(1, MASS / MASS[:, None])
    accepted = moves.sum(axis=1)
    centred = THETA - MEAN
    summed = np.linalg.solve(np.diag(accepted) - moves + MASS, centred)  # over all lags
    return MASS @ accepted, STD**2 / (2 * MASS @ (centred * summed) - STD**2)


@pytest.fixture(scope="module")
def found():
    namespace = {}
    run(without_pictures(read("10")), namespace)
    return namespace


def test_the_exact_values():
    peak, few = 7 / 9, 5 / 6  # Above 2/3 the posterior is proportional to θ^14 (1 - θ)^4.
    std = (14 / peak**2 + 4 / (1 - peak) ** 2) ** -0.5
    ends = np.interp([0.055, 0.945], MASS.cumsum(), THETA + 0.0005)
    claims = [
        ("{} trillion cells", 200**6 // 10**12),
        ("by hand: mean {:.3f}, standard deviation {:.3f}", peak, std),
        ("with the kit: mean {:.3f}, standard deviation {:.3f}", peak, std),
        ("exact: mean {:.3f}, 89% equal-tailed interval: [{:.3f}, {:.3f}]", MEAN, *ends),
        ("[{:.3f}, {:.3f}]", *stats.norm.interval(0.89, peak, std)),
        ("gives {:.0%} to impossible", stats.norm.sf(1, few, np.sqrt(few * (1 - few) / 6))),
        ("near {:.2f} or near {:.2f}", 140 / 170, 30 / 170),
        ("the true one at {:.3f}", stats.beta(31, 141).ppf(0.11)),
        ("downhill, and is accepted with probability {:.3f}", height(0.75) / height(0.8)),
        ("second is accepted with probability {:.3f}", height(0.9) / height(0.8)),
        ("against the exact {:.3f}", STD),
    ]
    assert missing("10", claims) == []


def test_the_step_sizes(found):
    (timid, slow), (good, worth), (bold, stuck) = map(in_the_long_run, [0.005, 0.2, 5])
    assert missing("10", [("about {:.0%}, {:.0%} and {:.0%} of", timid, good, bold)]) == []
    assert worth > 10 * max(slow, stuck)
    assert 1 / 5 < worth < 1 / 4  # "a fifth to a quarter"
    assert found["effective"] / 500 == pytest.approx(worth, rel=0.3)
    assert found["error"] == pytest.approx(STD / np.sqrt(worth * 10_000), rel=0.15)
    assert found["draws"].mean() == pytest.approx(MEAN, abs=4 * found["error"])


def test_the_warm_up_from_a_poor_start(found):
    def turns_to_the_peak(step, length):
        rng = np.random.default_rng(0)
        chains = [
            found["metropolis"](found["log_post"], 0.05, step, length, rng) for _ in range(99)
        ]
        return np.median(np.argmax(np.array(chains) > 7 / 9, axis=1))

    assert turns_to_the_peak(0.02, 600) == pytest.approx(200, rel=0.2)  # "about 200 is typical"
    assert 0 < turns_to_the_peak(0.2, 100) < 36  # "within a few dozen"
    explorer = bg.explore.metropolis(found["exact"], step=0.02, start=0.05)
    assert 400 < np.argmax(explorer.result["chain"] > 7 / 9) < 500  # "over 400 turns"


def test_the_line_agrees_with_the_classical_results(found):
    flipper, weight = found["flipper"], found["weight"]
    fit, x = stats.linregress(flipper, weight), flipper - flipper.mean()
    s = fit.stderr * np.sqrt(x @ x)
    slope = stats.t(10, fit.slope, fit.stderr)
    spread = s * np.sqrt(1 + 1 / 12 + (220 - flipper.mean()) ** 2 / (x @ x))
    end_error = np.sqrt(0.055 * 0.945 / found["size"]) / slope.pdf(slope.ppf(0.055))
    others = flipper != 230
    claims = [
        ("by about {:.2f} kg", fit.slope),
        ("exact: {:.4f} to {:.4f}", *slope.interval(0.89)),
        ("standard error of about {:.3f}", end_error),
        (
            "About {:.1f} to {:.1f} kg",
            *stats.t.interval(0.89, 10, fit.intercept + 220 * fit.slope, spread),
        ),
        ("the slope would be {:.2f}", stats.linregress(flipper[others], weight[others]).slope),
    ]
    assert missing("10", claims) == []
    sigma = s * np.sqrt(10 / stats.chi2(10).median())
    assert np.exp(found["log_sigma"].median()) == pytest.approx(sigma, abs=0.01)
    assert tuple(found["beta"].eti(0.89)) == pytest.approx(slope.interval(0.89), abs=0.002)
    assert max(found["r_hat"](found["runs"][:, :, i]) for i in range(3)) < 1.01
