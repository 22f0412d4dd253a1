"""A plot of draws with its HPDI, from the array to a PNG, beside ArviZ and bare matplotlib.

Every side writes a picture of the same size, and is given CPU time in turn.
"""

import io
import statistics
import time
from collections.abc import Callable

import arviz as az
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from timing import milliseconds, print_header, print_row

import bayesgrid as bg

MASS = 0.89
INCHES, DPI = (760 / 96, 340 / 96), 192  # as a notebook shows the kit's plots
ROUNDS = 7


def with_the_kit(x: np.ndarray) -> Figure:
    return bg.plot.hpdi(bg.Draws(x), MASS).figure


def with_arviz(x: np.ndarray) -> Figure:
    data = az.from_dict({"posterior": {"θ": x[None]}})
    plot = az.plot_dist(
        data, ci_kind="hdi", ci_prob=MASS, backend="matplotlib", figure_kwargs={"figsize": INCHES}
    )
    return plot.viz["figure"].item()


def by_hand(x: np.ndarray) -> Figure:
    """A histogram, shaded between the ends of the narrowest window of sorted draws."""
    x, span = np.sort(x), int(MASS * x.size)
    start = np.argmin(x[span:] - x[:-span])
    low, high = x[start], x[start + span]
    figure, ax = plt.subplots(figsize=INCHES)
    ax.stairs(*np.histogram(x, 60, density=True), fill=True)
    ax.axvspan(low, high, alpha=0.3)
    ax.set(xlabel="θ", ylabel="density", title=f"89% HPDI: {low:.3f} to {high:.3f}")
    return figure


def seconds_to_png(plot: Callable[[np.ndarray], Figure], x: np.ndarray) -> float:
    start, file = time.process_time(), io.BytesIO()
    plot(x).savefig(file, format="png", dpi=DPI)
    plt.close("all")
    seconds = time.process_time() - start
    file.seek(0)
    assert plt.imread(file).shape[:2] == (680, 1520)
    return seconds


def main() -> None:
    plt.switch_backend("agg")
    rng = np.random.default_rng(0)
    samples = {f"{n:,} of a Beta": rng.beta(15, 4, n) for n in (1000, 100_000, 1_000_000)}
    samples["100,000 with two peaks"] = rng.normal(rng.choice([-3, 3], 100_000))
    samples["100,000 of a grid"] = rng.beta(15, 4, 100_000).round(3)
    print_header("draws", "kit, ms", "ArviZ, ms", "ratio", "matplotlib by hand, ms", "ratio")
    for name, x in samples.items():
        sides = (with_the_kit, with_arviz, by_hand)
        rounds = [[seconds_to_png(plot, x) for plot in sides] for _ in range(ROUNDS)]
        ours, *peers = map(statistics.median, zip(*rounds, strict=True))
        cells = [text for peer in peers for text in (milliseconds(peer), f"{peer / ours:.1f}")]
        print_row(name, milliseconds(ours), *cells)


if __name__ == "__main__":
    main()
