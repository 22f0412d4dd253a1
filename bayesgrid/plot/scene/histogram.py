"""Bin sorted draws, with no comb pattern where they are tied."""

from __future__ import annotations

import numpy as np

from bayesgrid.text.checks import Array


def tied_values(ordered: Array) -> tuple[Array, Array]:
    """Return the distinct values and their counts if most draws are tied, and otherwise none.

    Differences due to rounding are ignored.
    """
    dust = 1e-13 * np.abs(ordered[[0, -1]]).max() if ordered.size else 0
    rises = np.diff(ordered) > dust
    if np.count_nonzero(rises) + 1 > ordered.size / 2:
        return ordered[:0], ordered[:0]
    starts = np.concatenate([[0], np.flatnonzero(rises) + 1])
    return ordered[starts], np.diff(starts, append=ordered.size).astype(float)


def histogram(ordered: Array, values: Array, xlim: tuple[float, float]) -> tuple[Array, Array]:
    """Return bin edges and densities for the `ordered` draws.

    `values` are the distinct draws within `xlim` if many are tied, and otherwise empty.
    """
    low, high = max(xlim[0], ordered[0]), min(xlim[1], ordered[-1])
    if not low < high:
        return np.array(xlim), np.zeros(1)
    # Freedman and Diaconis's width, kept between what can be seen and what shows a shape.
    quartiles = ordered[[ordered.size // 4, 3 * ordered.size // 4]]
    wanted = 2 * (quartiles[1] - quartiles[0]) / ordered.size ** (1 / 3)
    widest = (high - low) / min(2 * ordered.size ** (1 / 3), 50)
    width = max(min(wanted, widest), (xlim[1] - xlim[0]) / 80)
    if values.size < 2:
        edges = np.linspace(low, high, max(round((high - low) / width), 1) + 1)
    else:
        edges = _edges_between(values, width)
    below = np.searchsorted(ordered, edges)
    below[-1] = np.searchsorted(ordered, edges[-1], side="right")
    density = np.diff(below) / ordered.size / np.diff(edges)
    return np.clip(edges, ordered[0], ordered[-1]), density


def _edges_between(values: Array, width: float) -> Array:
    """Return edges midway between tied values, so that no bin catches an unfair share."""
    gaps = np.diff(values)
    step = float(np.median(gaps))
    width = max(round(width / step), 1) * step
    edges = np.arange(values[0] - step / 2, values[-1] + width, width)
    gap = np.clip(np.searchsorted(values, edges) - 1, 0, gaps.size - 1)
    inside = (edges > values[0]) & (edges < values[-1])
    # A gap much wider than the one before it is empty space, and keeps its own empty bins.
    regular = gaps[gap] <= np.maximum(width, 1.5 * gaps[np.maximum(gap - 1, 0)])
    return np.unique(np.where(inside & regular, values[gap] + gaps[gap] / 2, edges))
