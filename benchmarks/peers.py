"""The kit's calculations beside the fastest peer at each, on several problems.

Each side starts from the prior's parameters and the raw data, and the two must agree. The kit is
called with its defaults, so it also chooses and checks the grid that the peer is given.
"""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import integrate, stats
from timing import medians, milliseconds, print_header, print_row

import bayesgrid as bg

PRELIZ_PYTHON = Path(__file__).parents[1] / "build" / "preliz" / "bin" / "python"
MASS = 0.97
COUNTS = np.array([4, 7, 2, 5, 6, 3])
HEIGHTS = np.array([1.3, 2.9, 2.2, 0.8, 1.9])


@dataclass
class Problem:
    name: str
    ours: Callable[[], tuple[Any, Any]]
    product: Callable[[Any], Any]  # Prior × likelihood, as a SciPy user writes it.
    bounds: tuple[float, float]
    threshold: float


LOGNORMAL = stats.lognorm(1, scale=3)
PROBLEMS = [
    Problem(
        "triangle, 14 of 17",
        lambda: (bg.Triangle(0, 1, mode=2 / 3), bg.BinomialData(14, 17)),
        lambda x: stats.triang.pdf(x, 2 / 3) * stats.binom.pmf(14, 17, x),
        (0, 1),
        0.75,
    ),
    Problem(
        "normal, 212 of 640",
        lambda: (bg.Normal(0.5, 0.2), bg.BinomialData(212, 640)),
        lambda x: stats.norm.pdf(x, 0.5, 0.2) * stats.binom.pmf(212, 640, x),
        (0, 1),
        0.3505,
    ),
    Problem(
        "SciPy lognormal, 6 counts",
        lambda: (LOGNORMAL, bg.PoissonData(COUNTS)),
        lambda x: LOGNORMAL.pdf(x) * stats.poisson.pmf(COUNTS.sum(), COUNTS.size * x),
        (0, 15),
        5,
    ),
    Problem(
        "gamma, 5 measurements",
        lambda: (bg.Gamma(2, rate=0.5), bg.NormalData(HEIGHTS, std=1)),
        lambda x: stats.gamma.pdf(x, 2, scale=2) * stats.norm.pdf(HEIGHTS.mean(), x, 5**-0.5),
        (0, 6),
        2,
    ),
]


def five_summaries(d: bg.Distribution, problem: Problem) -> list[float]:
    return [d.mean(), d.median(), d.mode(), *d.eti(MASS), d.prob(above=problem.threshold)]


def our_posterior(problem: Problem) -> list[float]:
    return five_summaries(bg.posterior(*problem.ours()), problem)


def simpson_posterior(problem: Problem, points: int) -> list[float]:
    """Simpson's rule, with a parabola through the highest three points for the mode."""
    x = np.linspace(*problem.bounds, points)
    height = problem.product(x)
    cdf = integrate.cumulative_simpson(height, dx=x[1] - x[0], initial=0)
    mean = integrate.simpson(x * height, dx=x[1] - x[0]) / cdf[-1]
    top = height.argmax()
    left, middle, right = height[top - 1 : top + 2]
    mode = x[top] + (x[1] - x[0]) * (right - left) / (4 * middle - 2 * left - 2 * right)
    median, low, high = np.interp([0.5, (1 - MASS) / 2, (1 + MASS) / 2], cdf / cdf[-1], x)
    return [mean, median, mode, low, high, 1 - np.interp(problem.threshold, x, cdf / cdf[-1])]


def enough_points(problem: Problem) -> int:
    """The fewest points at which Simpson's rule is as right as the kit: to 1e-7 of the spread."""
    within = 1e-7 * np.array([1, 1, 1000, 1, 1, 1]) * bg.posterior(*problem.ours()).std()
    within[-1] = 1e-7
    for points in (1001, 2001, 5001, 10_001, 20_001, 50_001, 100_001, 200_001):
        error = np.subtract(simpson_posterior(problem, points), our_posterior(problem))
        if (np.abs(error) < within).all():
            return points
    raise AssertionError(f"The two disagree on {problem.name}.")


def our_grid(problem: Problem) -> list[float]:
    return five_summaries(bg.grid(*problem.ours()), problem)


def pmf_of(problem: Problem) -> Any:
    from empiricaldist import Pmf

    theta = np.linspace(*problem.bounds, 1001)
    pmf = Pmf(problem.product(theta), theta)
    pmf.normalize()
    return pmf


def empiricaldist_grid(problem: Problem) -> list[float]:
    pmf = pmf_of(problem)
    tail = pmf.prob_gt(problem.threshold)
    return [pmf.mean(), pmf.median(), pmf.mode(), *pmf.credible_interval(MASS), tail]


def our_draws(problem: Problem) -> list[float]:
    d = bg.grid(*problem.ours()).sample(100_000, seed=1)
    return [*d.hpdi(MASS), *d.eti(MASS), d.median(), d.mean(), d.prob(above=problem.threshold)]


def arviz_draws(problem: Problem) -> list[float]:
    import arviz

    pmf = pmf_of(problem)
    d = np.random.default_rng(1).choice(pmf.qs, 100_000, p=pmf.ps)
    ends = [*arviz.hdi(d, MASS), *np.quantile(d, [(1 - MASS) / 2, (1 + MASS) / 2])]
    return [*ends, np.median(d), d.mean(), np.mean(d > problem.threshold)]


def race(job: str, case: str, ours: Callable, peer: str, theirs: Callable) -> None:
    np.testing.assert_allclose(ours(), theirs(), rtol=0.03)
    our_time, their_time = medians(ours, theirs, seconds=1)
    times = milliseconds(our_time), peer, milliseconds(their_time)
    print_row(job, case, *times, f"{their_time / our_time:.1f}x")


def race_preliz() -> None:
    import preliz

    for a, b in [(15, 4), (2.5, 40), (300, 700)]:
        race(
            "HPDI",
            f"Beta({a}, {b})",
            lambda a=a, b=b: tuple(bg.Beta(a, b).hpdi(0.89)),
            "PreliZ",
            lambda a=a, b=b: preliz.Beta(a, b).hdi(0.89, fmt="none"),
        )


def in_new_process(code: str) -> Callable[[], int]:
    return lambda: subprocess.run([sys.executable, "-c", code], check=True).returncode


def main() -> None:
    print_header("job", "problem", "bayesgrid, ms", "peer", "peer, ms", "ratio")
    for problem in PROBLEMS:
        points = enough_points(problem)
        peer = f"Simpson, {points:,} points", partial(simpson_posterior, problem, points)
        race("posterior, five summaries", problem.name, partial(our_posterior, problem), *peer)
    for job, ours, peer, theirs in [
        ("grid, five summaries", our_grid, "empiricaldist", empiricaldist_grid),
        ("grid, draws, summaries", our_draws, "empiricaldist, ArviZ", arviz_draws),
    ]:
        for problem in PROBLEMS:
            race(job, problem.name, partial(ours, problem), peer, partial(theirs, problem))
    sys.stdout.flush()
    subprocess.run([PRELIZ_PYTHON, __file__, "preliz"], check=True)
    for name, prior in [("triangle", "Triangle(0, 1, mode=2/3)"), ("flat", "Beta(1, 1)")]:
        code = (
            f"import bayesgrid as bg; bg.posterior(bg.{prior}, bg.BinomialData(14, 17)).eti(0.97)"
        )
        peer = "importing empiricaldist", in_new_process("import empiricaldist")
        race("new process to first interval", f"{name}, 14 of 17", in_new_process(code), *peer)


if __name__ == "__main__":
    race_preliz() if sys.argv[1:] == ["preliz"] else main()
