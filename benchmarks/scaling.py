"""Every function and plot at its usual size, and at ten and a hundred times that."""

import io
import tracemalloc
from collections.abc import Callable
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
from scipy import stats
from timing import medians, milliseconds, print_header, print_row

import bayesgrid as bg

PRIOR, DATA = bg.Triangle(0, 1, mode=0.4), bg.BinomialData(23, 41)
POST = bg.posterior(PRIOR, DATA)
TWO_PEAKS = bg.Mixture([bg.Normal(-3, 0.5), bg.Normal(3, 0.5)], [0.6, 0.4])
RNG = np.random.default_rng(0)
Job = Callable[[], object]


def cauchy(size: int) -> bg.ModelData:
    return bg.ModelData(RNG.standard_cauchy(size), model=lambda theta: stats.cauchy(loc=theta))


def on_draws(action: Callable, source: bg.Distribution = POST) -> Callable[[int], Job]:
    """Start each run from unsorted draws."""

    def prepare(size: int) -> Job:
        values = source.sample(size, seed=0).values
        return lambda: action(bg.Draws(values))

    return prepare


def on_grid(action: Callable) -> Callable[[int], Job]:
    return lambda points: lambda: action(bg.grid(PRIOR, DATA, points))


def on_trials(action: Callable) -> Callable[[int], Job]:
    return lambda trials: lambda: action(bg.BinomialData(trials * 2 // 3, trials))


def drawn(plot: Callable, *arguments: object, **options: object) -> Callable:
    """Make a plot and render it, as a notebook does."""

    def draw(first: object) -> None:
        plot(first, *arguments, **options)
        plt.savefig(io.BytesIO(), format="png")
        plt.close()

    return draw


def solved(prior: object, data: object) -> object:
    return bg.posterior(prior, data).summary(0.9)


PLOTS = {
    "density": drawn(bg.plot.density),
    "estimates": drawn(bg.plot.estimates),
    "interval": drawn(bg.plot.interval, 0.9),
    "intervals": drawn(bg.plot.intervals, 0.9),
    "hpdi": drawn(bg.plot.hpdi, 0.9),
    "hpdi_and_eti": drawn(bg.plot.hpdi_and_eti, 0.9),
    "probability": drawn(bg.plot.probability, above=0.6),
    "hypothesis": drawn(bg.plot.hypothesis, null_at_most=0.5),
    "overlay": drawn(lambda d: bg.plot.overlay({"a": d, "b": POST})),
    "predictive_check": drawn(bg.plot.predictive_check, 0.6),
}
JOBS: list[tuple[str, str, int, Callable[[int], Job]]] = [
    (
        "`from_outcomes`",
        "outcomes",
        1000,
        lambda n: partial(bg.BinomialData.from_outcomes, "N B " * (n // 2), "N"),
    ),
    (
        "`read_counts`",
        "rows",
        100,
        lambda n: partial(bg.read_counts, "group,successes,trials\n" + "a,3,10\n" * n, ["a"]),
    ),
    ("`posterior`, binomial", "trials", 1000, on_trials(partial(solved, PRIOR))),
    (
        "`posterior`, Poisson",
        "values",
        1000,
        lambda n: lambda: solved(stats.lognorm(1), bg.PoissonData(np.arange(n) % 7)),
    ),
    (
        "`posterior`, `ModelData`",
        "values",
        100,
        lambda n: partial(solved, bg.Normal(0, 9), cauchy(n)),
    ),
    (
        "`posterior`, `Density`",
        "trials",
        1000,
        on_trials(lambda data: solved(bg.Density(np.cos, 0, 1), data)),
    ),
    ("`grid`, `ModelData`", "values", 100, lambda n: partial(bg.grid, bg.Normal(0, 9), cauchy(n))),
    ("`grid`, `summary`", "points", 1000, on_grid(lambda grid: grid.summary(0.9))),
    ("`grid`, `table`", "points", 1000, on_grid(lambda grid: grid.table())),
    ("`sample`, grid", "draws", 100_000, lambda n: partial(bg.grid(PRIOR, DATA).sample, n)),
    ("`sample`, posterior", "draws", 100_000, lambda n: partial(POST.sample, n)),
    ("`summary`", "draws", 100_000, on_draws(lambda d: d.summary(0.9))),
    ("`hpdi`, two peaks", "draws", 100_000, on_draws(lambda d: d.hpdi(0.9), TWO_PEAKS)),
    ("`compare`", "draws", 100_000, on_draws(lambda d: bg.compare(POST, d, above=0.6))),
    (
        "`hypothesis_test`",
        "draws",
        100_000,
        on_draws(partial(bg.hypothesis_test, null_at_most=0.5)),
    ),
    ("`predictive`", "new trials", 100, lambda n: partial(bg.predictive, POST, DATA, trials=n)),
    ("`predictive`", "draws", 100_000, on_draws(lambda d: bg.predictive(d, DATA))),
    ("`plot.update`", "trials", 1000, on_trials(drawn(partial(bg.plot.update, PRIOR)))),
    (
        "`plot.sensitivity`",
        "trials",
        1000,
        on_trials(drawn(partial(bg.plot.sensitivity, {"a": PRIOR}), 0.9)),
    ),
    ("`plot.grid`", "points", 1000, on_grid(drawn(bg.plot.grid))),
    ("`plot.hpdi`", "points", 1000, on_grid(PLOTS["hpdi"])),
    *((f"`plot.{name}`", "draws", 100_000, on_draws(plot)) for name, plot in PLOTS.items()),
]


def peak_megabytes(job: Job) -> str:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:,.0f}"


def main() -> None:
    plt.switch_backend("agg")
    print_header("job", "usual size", "1x, ms", "10x, ms", "100x, ms", "100x, peak MB")
    for name, unit, size, prepare in JOBS:
        jobs = [prepare(size * factor) for factor in (1, 10, 100)]
        times = map(milliseconds, medians(*jobs, seconds=0.2))
        print_row(name, f"{size:,} {unit}", *times, peak_megabytes(jobs[-1]))
    largest = partial(bg.grid, bg.Normal(0, 9), cauchy(10_000), points=100_000)
    print(f"\n`ModelData`, 10,000 values on 100,000 points: peak {peak_megabytes(largest)} MB.")


if __name__ == "__main__":
    main()
