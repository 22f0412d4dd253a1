"""The joint grid beside the 201 by 201 mesh that a student writes, given good bounds.

Each job ends with the mean and standard deviation of both marginals. Times are CPU times.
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


def by_kit(priors: dict, make_data: Callable, bounds: dict | None = None) -> list[float]:
    joint = bg.grid(priors, make_data(), bounds=bounds)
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
    joint = bg.grid(priors, make_data())
    return {name: tuple(joint.marginal(name).quantile([1e-5, 1 - 1e-5])) for name in priors}


def compare(name: str, priors: dict, values: np.ndarray, model: Callable, make_data=None) -> None:
    make_data = make_data or partial(bg.ModelData, values, model)
    bounds = good_bounds(priors, make_data)

    def log_density(x, y):
        source = model(x, y)
        return source.logpmf(values) if hasattr(source.dist, "pmf") else source.logpdf(values)

    jobs = [partial(by_hand, priors, log_density, bounds)]
    jobs += [partial(by_kit, priors, make_data, given) for given in (bounds, None)]
    for job in jobs[1:]:
        assert np.allclose(job(), jobs[0](), rtol=0.01)
    hand, *ours = cpu_times(*jobs)
    cells = [text for each in ours for text in (milliseconds(each), f"{hand / each:.1f}")]
    print_row(name, milliseconds(hand), *cells)


def normal(mean, std):
    return stats.norm(mean, std)


def student(mean, std):
    return stats.t(4, mean, std)


def main() -> None:
    print_header("data", "mesh, ms", "same points, ms", "ratio", "default grid, ms", "ratio")
    values = heights(350)
    compare("`NormalData`, 350", NORMAL_PRIORS, values, normal, partial(bg.NormalData, values))
    compare("`ModelData`, normal, 350", NORMAL_PRIORS, values, normal)
    compare("`ModelData`, Student t, 30", NORMAL_PRIORS, heights(30), student)
    for size in (4, 20, 100):
        x = np.linspace(-1, 1, size)
        deaths = np.random.default_rng(size).binomial(5, special.expit(0.5 + 2 * x))

        def logistic(a, b, x=x):
            return stats.binom(5, special.expit(a + b * x))

        compare(f"`ModelData`, logistic, {size}", LINE_PRIORS, deaths, logistic)

    print()
    print_header("default grid", "ms", "peak MB", "one array of the mesh, MB")
    for size in (350, 10_000, 1_000_000):
        job = partial(by_kit, NORMAL_PRIORS, partial(bg.NormalData, heights(size)))
        cells = milliseconds(*cpu_times(job)), peak_megabytes(job), f"{201**2 * size * 8e-6:,.0f}"
        print_row(f"`NormalData`, {size:,}", *cells)
    job = partial(by_kit, NORMAL_PRIORS, partial(bg.ModelData, heights(10_000), normal))
    start, peak = time.process_time(), peak_megabytes(job)
    print_row("`ModelData`, 10,000", milliseconds(time.process_time() - start), peak, "3,232")

    print()
    print_header("explorer", "ms for each frame")
    logistic_joint = bg.grid(LINE_PRIORS, bg.ModelData(deaths, logistic))
    for name, joint in (("the lecture's", None), ("logistic, 100", logistic_joint)):
        explorer = bg.explore.joint(joint)
        ((control, stops),) = explorer.choices.items()
        start = time.process_time()
        for stop in stops:
            explorer.set(**{control: stop})
            bg.plot.to_svg(explorer.scene)
        print_row(name, milliseconds((time.process_time() - start) / len(stops)))


if __name__ == "__main__":
    main()
