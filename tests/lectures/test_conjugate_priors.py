"""The numbers in lecture 0b agree with dense sums, which use no conjugate rule."""

import numpy as np
from scipy import stats

from tests.lectures.claims import missing

SHARE, RATE, PRESSURE = (np.linspace(*ends, 20_001) for ends in [(0, 1), (0, 30), (50, 250)])
READINGS = np.array([128, 141, 119, 135, 124, 133])
DOCTOR = stats.norm(120, 5)


def moments(theta, weights):
    mean = np.average(theta, weights=weights)
    return mean, np.sqrt(np.average((theta - mean) ** 2, weights=weights))


def mean_share(a, b, successes=14, trials=17):
    weights = stats.beta.pdf(SHARE, a, b) * stats.binom.pmf(successes, trials, SHARE)
    return moments(SHARE, weights)[0]


def pressure(count, average, prior=DOCTOR):
    likelihood = stats.norm.pdf(average, PRESSURE, 10 / np.sqrt(count))
    return moments(PRESSURE, prior.pdf(PRESSURE) * likelihood)


def test_the_beta():
    means = [mean_share(a, a) for a in (2, 8.5, 50)]
    claims = [
        ("table {0:.3f}, algebra {0:.3f}", stats.beta.pdf(0.8, 15, 4)),
        ("in the 17 trials is {:.2f}", 14 / 17),
        ("Near {:.2f}, halfway", (0.5 + 14 / 17) / 2),
        ("Near {:.2f}, much closer", means[0]),
        ("a mean of {:.0f}/21", 21 * means[0]),
        *[("by hand {0:.3f}, with the kit {0:.3f}", mean) for mean in means],
        ("Its mean is {:.3f}: three quarters", mean_share(4, 6, 21, 30)),
    ]
    assert missing("00b", claims) == []


def test_the_gamma():
    manager, calls = stats.gamma.pdf(RATE, 6, scale=1 / 2), np.array([[5], [7], [4], [6]])
    counted = moments(RATE, manager * stats.poisson.pmf(calls, RATE).prod(axis=0))
    mean, std = moments(RATE, manager * RATE**3 * np.exp(-RATE * (0.1 + 0.3 + 0.1)))
    claims = [
        ("expects {:.0f} calls an hour", moments(RATE, manager)[0]),
        ("{} in all, or {} an hour", calls.sum(), calls.mean()),
        ("the mean moves to {:.2f}", counted[0]),
        ("({:.0f}, {:.1f})$, whose mean is {:.1f}", (mean / std) ** 2, mean / std**2, mean),
    ]
    assert missing("00b", claims) == []


def test_the_normal():
    average, cautious = READINGS.mean(), stats.t(3, 120, 5)
    claims = [
        ("The {} real ones average {:.0f}", len(READINGS), average),
        ("mean {:.1f}, standard deviation {:.2f}", *pressure(6, average)),
        ("It is at {:.0f}, exactly halfway", pressure(4, average)[0]),
        ("the posterior is at {:.1f}", pressure(60, average)[0]),
        ("back at {:.0f}", pressure(60, average, stats.norm(120, 5 / np.sqrt(10)))[0]),
        ("they averaged {:.0f}", average + 40),
        ("settles on {:.0f}", pressure(6, average + 40)[0]),
        ("as taken, normal prior: mean {:.1f}, std {:.1f}", *pressure(6, average)),
        ("as taken, t prior: mean {:.1f}, std {:.1f}", *pressure(6, average, cautious)),
        ("higher, normal prior: mean {:.1f}, std {:.1f}", *pressure(6, average + 40)),
        ("higher, t prior: mean {:.1f}, std {:.1f}", *pressure(6, average + 40, cautious)),
        ("deviation of {:.3g} mmHg", pressure(21, 130)[1]),
        ("gives $n = {}$", 10**2 // 2**2 - 4),
    ]
    assert missing("00b", claims) == []
