"""A user's own model, beside the 1,001-point grid that they would write in NumPy.

The hand-written grid is given good bounds, 8 standard deviations on each side. The kit is not.
Both start from the raw data, and must agree to two steps of that grid.
"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats
from timing import medians, milliseconds, print_header, print_row

import bayesgrid as bg

MASS = 0.97


def problem(kind: str, size: int) -> tuple[Any, Any, Any]:
    """Simulated values, the kit's model, and the log densities for a column of θ."""
    rng = np.random.default_rng(size)
    if kind == "smooth: Student t location":
        y = 3 + rng.standard_t(4, size)
        return y, lambda t: stats.t(4, t), lambda t: stats.t.logpdf(y, 4, t)
    if kind == "kinked: Laplace location":
        y = rng.laplace(3, 1, size)
        return y, lambda t: stats.laplace(t), lambda t: stats.laplace.logpdf(y, t)
    x = rng.uniform(0, 1, size)
    y = np.sin(9 * x) + rng.normal(size=size)
    return y, lambda t: stats.norm(np.sin(t * x)), lambda t: stats.norm.logpdf(y, np.sin(t * x))


def ours(route: Any, y: Any, model: Any, threshold: float) -> list[float]:
    d = route(bg.Normal(5, 10), bg.ModelData(y, model))
    return [d.mean(), d.median(), d.mode(), *d.eti(MASS), d.prob(above=threshold)]


def by_hand(log_densities: Any, bounds: tuple[float, float], threshold: float) -> list[float]:
    theta = np.linspace(*bounds, 1001)
    logs = stats.norm.logpdf(theta, 5, 10) + log_densities(theta[:, None]).sum(axis=1)
    mass = np.exp(logs - logs.max())
    mass /= mass.sum()
    median, low, high = theta[mass.cumsum().searchsorted([0.5, (1 - MASS) / 2, (1 + MASS) / 2])]
    return [theta @ mass, median, theta[mass.argmax()], low, high, mass[theta > threshold].sum()]


def logistic_jobs(x: Any, y: Any) -> dict[str, Any]:
    """A logistic regression on `x`, which is an array or a pandas column, written three ways."""
    prior = bg.Normal(0, 3)

    def log_likelihood(slope: float) -> float:
        return stats.bernoulli.logpmf(y, special.expit(slope * x)).sum()

    def line(a: float, b: float) -> Any:
        return stats.bernoulli(special.expit(a + b * x))

    return {
        "ModelData": lambda: bg.posterior(prior, bg.ModelData(y, lambda b: line(0, b))).mean(),
        "ModelData, two parameters": lambda: bg.grid(
            {"a": prior, "b": prior}, bg.ModelData(y, line)
        ),
        "Likelihood": lambda: bg.posterior(prior, bg.Likelihood(log_likelihood, log=True)).mean(),
    }


def race_pandas() -> None:
    print_header("model", "rows", "on a pandas column, ms", "on an array, ms", "ratio")
    for size in (23, 500):
        rng = np.random.default_rng(size)
        y = rng.random(size) < special.expit(x := rng.normal(size=size))
        on_array = logistic_jobs(x, y)
        for name, job in logistic_jobs(pd.Series(x), y).items():
            column, array = medians(job, on_array[name])
            times = milliseconds(column), milliseconds(array)
            print_row(name, f"{size:,}", *times, f"{array / column:.2f}x")


def main() -> None:
    print_header("job", "model", "values", "bayesgrid, ms", "by hand, ms", "ratio")
    kinds = ["smooth: Student t location", "kinked: Laplace location", "many peaks: a frequency"]
    for route, sizes in [(bg.posterior, [100, 1000, 20_000]), (bg.grid, [1000])]:
        for kind, size in ((kind, size) for kind in kinds for size in sizes):
            y, model, log_densities = problem(kind, size)
            post = bg.posterior(bg.Normal(5, 10), bg.ModelData(y, model))
            mean, std = post.mean(), post.std()
            first = partial(ours, route, y, model, mean)
            second = partial(by_hand, log_densities, (mean - 8 * std, mean + 8 * std), mean)
            np.testing.assert_allclose(first()[:5], second()[:5], rtol=0, atol=32 * std / 1000)
            our_time, their_time = medians(first, second)
            times = milliseconds(our_time), milliseconds(their_time)
            print_row(route.__name__, kind, f"{size:,}", *times, f"{their_time / our_time:.2f}x")
    print()
    race_pandas()


if __name__ == "__main__":
    main()
