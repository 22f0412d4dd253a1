"""Two parameters, beside the 201 by 201 mesh that a student writes, given good bounds.

Each job ends with the mean and standard deviation of both marginals. Times are CPU times. A ratio
is the mesh's time over the kit's.
"""

import statistics
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import special, stats
from timing import milliseconds, print_header, print_row

import bayesgrid as bg

NORMAL_PRIORS = {"mean": stats.norm(178, 20), "std": stats.uniform(0, 50)}
LINE_PRIORS = {"a": stats.norm(0, 10), "b": stats.norm(0, 20)}


def by_hand(priors: dict, log_density: Callable, bounds: dict) -> list[float]:
    axes = [np.linspace(*ends, 201) for ends in bounds.values()]
    x, y = np.meshgrid(*axes, indexing="ij")
    first, second = priors.values()
    logs = first.logpdf(x) + second.logpdf(y) + log_density(x[..., None], y[..., None]).sum(-1)
    mass = np.exp(logs - logs.max())
    mass /= mass.sum()
    means = [(mass * values).sum() for values in (x, y)]
    stds = [(mass * (v - m) ** 2).sum() ** 0.5 for v, m in zip((x, y), means, strict=True)]
    return means + stds


def by_kit(route: Callable, priors: dict, make_data: Callable) -> list[float]:
    joint = route(priors, make_data())
    marginals = [joint.marginal(name) for name in priors]
    return [d.mean() for d in marginals] + [d.std() for d in marginals]


def cpu_times(*jobs: Callable, turns: int = 5) -> list[float]:
    """Each job's median CPU time, with the jobs taking turns."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(turns):
        for job, record in zip(jobs, times, strict=True):
            start = time.process_time()
            job()
            record.append(time.process_time() - start)
    return [statistics.median(record) for record in times]


def peak_megabytes(job: Callable) -> str:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:,.0f}"


def heights(size: int) -> np.ndarray:
    return np.random.default_rng(size).normal(155, 8, size)


def good_bounds(priors: dict, make_data: Callable) -> dict:
    joint = bg.posterior(priors, make_data())
    return {name: tuple(joint.marginal(name).quantile([1e-5, 1 - 1e-5])) for name in priors}


def compare(name: str, priors: dict, values: np.ndarray, model: Callable, make_data=None) -> None:
    make_data = make_data or partial(bg.ModelData, values, model)
    bounds = good_bounds(priors, make_data)

    def log_density(x, y):
        source = model(x, y)
        return source.logpmf(values) if hasattr(source.dist, "pmf") else source.logpdf(values)

    jobs = [partial(by_hand, priors, log_density, bounds)]
    jobs += [partial(by_kit, route, priors, make_data) for route in (bg.posterior, bg.grid)]
    for job in jobs[1:]:
        assert np.allclose(job(), jobs[0](), rtol=0.01)
    hand, *ours = cpu_times(*jobs)
    cells = [text for each in ours for text in (milliseconds(each), f"{hand / each:.1f}")]
    print_row(name, milliseconds(hand), *cells)


def normal(mean, std):
    return stats.norm(mean, std)


def student(mean, std):
    return stats.t(4, mean, std)


def student_with_an_if(mean, std):
    return stats.t(4, mean, std if std > 0 else np.nan)


def main() -> None:
    print_header("data", "mesh, ms", "exact, ms", "ratio", "default grid, ms", "ratio")
    for size in (8, 200, 1000):
        values = heights(size)
        data = partial(bg.NormalData, values)
        compare(f"`NormalData`, {size:,}", NORMAL_PRIORS, values, normal, data)
    for size in (200, 1000):
        compare(f"`ModelData`, normal, {size:,}", NORMAL_PRIORS, heights(size), normal)
    for size in (30, 200):
        compare(f"`ModelData`, Student t, {size}", NORMAL_PRIORS, heights(size), student)
    for size in (20, 200):
        x = np.linspace(-1, 1, size)
        deaths = np.random.default_rng(size).binomial(5, special.expit(0.5 + 2 * x))

        def logistic(a, b, x=x):
            return stats.binom(5, special.expit(a + b * x))

        compare(f"`ModelData`, logistic, {size}", LINE_PRIORS, deaths, logistic)

    print()
    print_header("one pair at a time, 30 values", "exact, ms", "default grid, ms")
    values = heights(30)
    summed = bg.Likelihood(lambda mean, std: stats.t.logpdf(values, 4, mean, std).sum(), log=True)
    with_if = bg.ModelData(values, student_with_an_if)
    for name, slow in (("`Likelihood` with `.sum()`", summed), ("`ModelData` with `if`", with_if)):
        jobs = [partial(route, NORMAL_PRIORS, slow) for route in (bg.posterior, bg.grid)]
        print_row(name, *map(milliseconds, cpu_times(*jobs, turns=1)))

    print()
    print_header("exact", "ms", "peak MB", "one array of the mesh, MB")
    for name, size, make in (
        ("`NormalData`", 1_000_000, bg.NormalData),
        ("`ModelData`", 10_000, partial(bg.ModelData, model=normal)),
    ):
        job = partial(by_kit, bg.posterior, NORMAL_PRIORS, partial(make, heights(size)))
        cells = milliseconds(*cpu_times(job, turns=1)), peak_megabytes(job)
        print_row(f"{name}, {size:,}", *cells, f"{201**2 * size * 8e-6:,.0f}")

    print()
    print_header("explorer", "ms for each frame")
    logistic_joint = bg.posterior(LINE_PRIORS, bg.ModelData(deaths, logistic))
    for name, joint in (("the lecture's", None), ("logistic, 200", logistic_joint)):
        explorer = bg.explore.joint(joint)
        ((control, stops),) = explorer.choices.items()
        start = time.process_time()
        for stop in stops:
            explorer.set(**{control: stop})
            bg.plot.to_svg(explorer.scene)
        print_row(name, milliseconds((time.process_time() - start) / len(stops)))


if __name__ == "__main__":
    main()
