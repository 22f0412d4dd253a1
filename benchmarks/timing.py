"""Time functions side by side, and print Markdown tables."""

import statistics
import time
from collections.abc import Callable


def medians(*jobs: Callable[[], object], seconds: float = 1.0) -> list[float]:
    """Return each job's median time in seconds.

    The jobs take turns, so that a busy machine slows all alike. Each turn is a short burst.
    """
    times: list[list[float]] = [[] for _ in jobs]
    for job in jobs:
        job()
    stop = time.perf_counter() + seconds
    while time.perf_counter() < stop or len(times[0]) < 3:
        for job, record in zip(jobs, times, strict=True):
            turn_ends = time.perf_counter() + 0.02
            while (start := time.perf_counter()) < turn_ends:
                job()
                record.append(time.perf_counter() - start)
    return [statistics.median(record) for record in times]


def milliseconds(seconds: float) -> str:
    """Write a time in milliseconds, to three digits or to the nearest one."""
    return f"{seconds * 1000:,.0f}" if seconds >= 0.1 else f"{seconds * 1000:.3g}"


def print_header(*names: str) -> None:
    """Start a table."""
    print_row(*names)
    print("|" + "---|" * len(names))


def print_row(*cells: str) -> None:
    """Print one row of a table."""
    print("| " + " | ".join(cells) + " |")
