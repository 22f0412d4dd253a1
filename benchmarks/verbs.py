"""`matching`, comparisons and sums, beside what a user would otherwise write.

Each side starts from the parameters, and the two must agree to the peer's own accuracy.
"""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats
from timing import medians, milliseconds, print_header, print_row

import bayesgrid as bg

PRELIZ_PYTHON = Path(__file__).parents[1] / "build" / "preliz" / "bin" / "python"
DRAWS = 100_000
RNG = np.random.default_rng(1)
Job = Callable[[], Any]
# Two groups: the kit's distributions, and NumPy's draws from them.
GROUPS: dict[str, tuple[Job, Job]] = {
    "Beta(15, 4), Beta(10, 9)": (
        lambda: (bg.Beta(15, 4), bg.Beta(10, 9)),
        lambda: (RNG.beta(15, 4, DRAWS), RNG.beta(10, 9, DRAWS)),
    ),
    "Beta(131, 9871), Beta(102, 9900)": (
        lambda: (bg.Beta(131, 9871), bg.Beta(102, 9900)),
        lambda: (RNG.beta(131, 9871, DRAWS), RNG.beta(102, 9900, DRAWS)),
    ),
    "Beta(0.5, 10.5), Beta(2.5, 8.5)": (
        lambda: (bg.Beta(0.5, 10.5), bg.Beta(2.5, 8.5)),
        lambda: (RNG.beta(0.5, 10.5, DRAWS), RNG.beta(2.5, 8.5, DRAWS)),
    ),
    "Gamma(6, rate=7), Gamma(40, rate=60)": (
        lambda: (bg.Gamma(6, rate=7), bg.Gamma(40, rate=60)),
        lambda: (RNG.gamma(6, 1 / 7, DRAWS), RNG.gamma(40, 1 / 60, DRAWS)),
    ),
    "Triangle(0, 1, mode=0.7), Normal(0.5, 0.1)": (
        lambda: (bg.Triangle(0, 1, mode=0.7), bg.Normal(0.5, 0.1)),
        lambda: (RNG.triangular(0, 0.7, 1, DRAWS), RNG.normal(0.5, 0.1, DRAWS)),
    ),
}


def race(job: str, problem: str, ours: Job, name: str, theirs: Job, within: float) -> None:
    np.testing.assert_allclose(ours(), theirs(), rtol=0, atol=within)
    mine, peers = medians(ours, theirs)
    print_row(job, problem, milliseconds(mine), name, milliseconds(peers), f"{peers / mine:.1f}x")


def race_numpy(problem: str, ours: Job, theirs: Job) -> None:
    def prob() -> float:
        a, b = ours()
        return a.prob(above=b)

    def interval() -> tuple[float, ...]:
        a, b = ours()
        return tuple((a - b).eti(0.89))

    def prob_of_draws() -> float:
        return np.greater(*theirs()).mean()

    def interval_of_draws() -> np.ndarray:
        return np.quantile(np.subtract(*theirs()), [0.055, 0.945])

    race("`a.prob(above=b)`", problem, prob, "NumPy draws", prob_of_draws, 0.01)
    within = np.ptp(interval()) / 50
    race("`(a - b).eti`", problem, interval, "NumPy draws", interval_of_draws, within)


def race_empiricaldist(kind: str, values: np.ndarray) -> None:
    from empiricaldist import Pmf

    weights = RNG.random((2, values.size))
    weights /= weights.sum(axis=1, keepdims=True)

    def ours() -> float:
        return (bg.Discrete(values, weights[0]) + bg.Discrete(values, weights[1])).std()

    def theirs() -> float:
        return Pmf(weights[0], values).add_dist(Pmf(weights[1], values)).std()

    race("`a + b`", f"{values.size:,} {kind}", ours, "empiricaldist", theirs, 1e-6)


def race_preliz() -> None:
    import preliz

    def quartiles(d: Any) -> Any:
        return d.quantile([0.25, 0.75]) if hasattr(d, "quantile") else d.ppf([0.25, 0.75])

    for family, true in [
        ("Beta", stats.beta(3.06, 2.56)),
        ("Beta", stats.beta(20, 300)),
        ("Gamma", stats.gamma(2.7, scale=0.22)),
        ("Normal", stats.norm(18, 1.56)),
    ]:
        low, median, high = true.ppf([0.25, 0.5, 0.75])
        ours = partial(getattr(bg, family).matching, quantiles={0.25: low, 0.75: high})

        def theirs(family: str = family, ends: tuple = (low, median, high)) -> Any:
            preliz.quartile(result := getattr(preliz, family)(), *ends, plot=False)
            return result

        race(
            "`matching`",
            f"{family}, quartiles {low:.3g} and {high:.3g}",
            lambda ours=ours: quartiles(ours()),
            "PreliZ `quartile`",
            lambda theirs=theirs: quartiles(theirs()),
            1e-3,
        )


def main() -> None:
    print_header("job", "problem", "bayesgrid, ms", "peer", "peer, ms", "ratio")
    for problem, sides in GROUPS.items():
        race_numpy(problem, *sides)
    race_empiricaldist("whole numbers", np.arange(100))
    race_empiricaldist("uneven values", np.sort(RNG.random(100)))
    race_empiricaldist("whole numbers", np.arange(10_000))
    sys.stdout.flush()
    subprocess.run([PRELIZ_PYTHON, __file__, "preliz"], check=True)


if __name__ == "__main__":
    race_preliz() if sys.argv[1:] == ["preliz"] else main()
