"""What more data, more grid points and more draws each buy."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.formatting import format_probability
from bayesgrid.common.types import Array
from bayesgrid.distributions import Discrete
from bayesgrid.explore.common import inputs
from bayesgrid.explore.common.inputs import POINTS, grid_of
from bayesgrid.explore.common.sliders import seed_slider, uneven_slider
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.inference import Grid
from bayesgrid.plot import Band, Curve, Label, Markers, Panel, Scene, segments
from bayesgrid.plot.scene.histogram import Bins
from bayesgrid.plot.scene.marks import Mark
from bayesgrid.plot.scene.ranges import Range, bulk, stepped, tolerance, view
from bayesgrid.plot.scene.regions import dashed_line, reference_line
from bayesgrid.plot.scene.shape_of import of_bins, of_masses, shape_of
from bayesgrid.plot.scene.shapes import Shape, stepped_ceiling
from bayesgrid.plot.scene.wording import numbers, probability

_DRAWS = [size * 10**power for power in range(1, 6) for size in (1, 2, 3, 5, 7)] + [10**6]
_DECADES = ((1, "10"), (2, "100"), (3, "1,000"), (4, "10⁴"), (5, "10⁵"), (6, "10⁶"))


def monte_carlo(
    prior: Any = None, data: Any = None, above: float | None = None, *, xlabel: str = "θ"
) -> Explorer:
    """Estimate P(θ > above) from draws of a grid, and see where the error comes from.

    The controls are ``trials``, ``points``, ``draws`` and ``seed``. ``result`` is a dict of
    the probability by each route (``"exact"``, ``"grid"``, ``"draws"``), the draws'
    ``"standard_error"`` and the width of the true posterior's 89% interval (``"width"``).

    Parameters
    ----------
    prior, data : optional
        As for `bg.grid`. The defaults are the lecture's triangle and 14 successes in 17 trials.
    above : float, optional
        The default is the lecture's 0.75 where that is plausible.
    xlabel : str
        The parameter's name.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> explorer = bg.explore.monte_carlo()
    >>> explorer.set(points=1001)
    >>> round(explorer.result["exact"], 4), round(explorer.result["grid"], 4)
    (0.5571, 0.555)
    """
    prior, data = inputs.problem(prior, data, inputs.TRIANGLE)
    post, separate = inputs.updated(prior, data), isinstance(prior, Discrete)
    cut = (
        inputs.cut_point(post, 0.75, bulk(post)) if above is None else checks.number(above, "above")
    )
    least, symbol = math.ceil(data.size / 4), inputs.symbol(xlabel)
    vaguest = inputs.updated(prior, inputs.resized(data, least))
    low, high = np.clip(view(post, vaguest, include=[cut]), *data.bounds).tolist()
    opening = shape_of(post, (low, high))

    @lru_cache(8)
    def exact(trials: int) -> tuple[Any, Shape, float, float]:
        seen = inputs.resized(data, trials)
        truth = inputs.updated(prior, seen)
        return seen, shape_of(truth, (low, high)), truth.prob(above=cut), truth.eti(0.89).width

    def draw(trials: int, draws: int, seed: int, points: int = 0) -> tuple[Scene, dict[str, float]]:
        seen, truth, p_true, width = exact(trials)
        grid = grid_of(prior, seen, (low, high), points)
        # Each batch adds to the draws before it. Only the count at each point matters.
        sizes = np.array(_DRAWS[: _DRAWS.index(draws) + 1])
        batches = np.random.default_rng(seed).multinomial(np.diff(sizes, prepend=0), grid.mass)
        edge = cut + tolerance(truth.xlim)
        running = np.cumsum(batches[:, grid.values > edge].sum(axis=1)) / sizes
        p_grid, p_draws = min(grid.prob(above=cut), 1), float(running[-1])

        if separate:
            shape = of_masses(grid.values, batches.sum(axis=0) / draws, (low, high))
        else:
            shape = _histogram(grid, batches.sum(axis=0), edge, (low, high))
        ceiling = stepped_ceiling(2.2 * opening.top, shape, truth)
        marks = shape.shade(-math.inf, edge, "muted", 0.3)
        marks += shape.shade(edge, math.inf, opacity=0.5)
        marks.append(dashed_line(cut, 0.9 * ceiling, "muted"))
        marks.append(Label(cut, 0.9 * ceiling, f"{cut:.10g}", "muted"))
        marks += reference_line(truth, "true posterior", 0.4)
        title = f"{draws:,} draws from {grid.values.size:,} points"
        event = f"P({symbol} > {cut:.10g})"
        panels = [
            opening.panel(marks, xlabel=xlabel, ylim=(0, ceiling), title=title),
            _error_panel(sizes, running - p_true, p_grid, p_true, f"Error in {event}"),
        ]
        caption = (
            f"{event} is {probability(p_true)}; the grid says "
            f"{probability(p_grid)} and its draws {format_probability(p_draws)}. With "
            f"{seen.in_brief()}, the 89% interval is {numbers(width, scale=width)[0]} wide, "
            "however many draws you take."
        )
        alt = "Draws under the true posterior, beside their error as the draws grow in number."
        error = math.sqrt(p_grid * (1 - p_grid) / draws)
        result = {"exact": p_true, "grid": p_grid, "draws": p_draws, "standard_error": error}
        return Scene(panels, alt, caption), result | {"width": width}

    controls = {"trials": inputs.trials_slider(data, least)}
    if not separate:
        controls["points"] = uneven_slider("grid points", POINTS, 21)
    return Explorer(
        draw, controls | {"draws": uneven_slider("draws", _DRAWS, 1000), "seed": seed_slider()}
    )


def _histogram(grid: Grid, counts: Array, edge: float, xlim: Range) -> Shape:
    """Return the draws as bars. Points of a fine grid are pooled, though never across `edge`."""
    shares = counts / counts.sum()
    if shares.size <= 101:
        return of_masses(grid.values, shares, xlim, density=True)
    pooled = shares.size // min(80, 2 * math.isqrt(counts.sum()))
    first = int(np.searchsorted(grid.values, edge)) % pooled
    bounds = np.union1d([0, shares.size], np.arange(first, shares.size, pooled))
    return of_bins(Bins(grid.values, shares, grid.values[0] + (bounds - 0.5) * grid.step), xlim)


def _error_panel(sizes: Array, errors: Array, p_grid: float, p_true: float, title: str) -> Panel:
    """Return the running error, in a band of two standard errors around the grid's error."""
    offset, decades = p_grid - p_true, np.linspace(1, 6, 40)
    spread = 2 * np.sqrt(p_grid * (1 - p_grid) / 10**decades)
    last, gap = errors[-1], f"{offset:+.3f}".replace("-", "−")
    _, worst = stepped((0, 0.3), 1.1 * abs(offset), 1.1 * abs(last))
    marks: list[Mark] = [
        Band(decades, offset + spread, opacity=0.14, base=offset),
        Band(decades, offset - spread, opacity=0.14, base=offset),
        segments(1, 0, 6, 0, color="ink", dash="dashed", width=1.5),
        segments(1, offset, 6, offset, color="accent", width=2),
        Curve(np.log10(sizes), errors, width=2.5),
        Markers(np.log10(sizes[-1]), last, "posterior", radius=7),
        Label(6, offset, f"grid {gap}", "accent", "above" if offset > 0 else "below"),
        Label(6, 0, "truth", side="below" if offset > 0 else "above"),
        Label(np.log10(sizes[-1]), last, "draws", "posterior", "below"),
    ]
    return Panel(marks, (1, 6), (-worst, worst), "number of draws", "", title, xticks=_DECADES)
