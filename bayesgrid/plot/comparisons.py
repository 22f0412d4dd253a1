"""Plots that set several distributions against each other."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayesgrid.distributions import Distribution, as_distribution
from bayesgrid.inference import Grid, posterior
from bayesgrid.plot.render.axes import draw
from bayesgrid.plot.render.style import shorten
from bayesgrid.plot.scene import regions
from bayesgrid.plot.scene.marks import Label, Mark, Markers, Panel, Scene
from bayesgrid.plot.scene.named import MOST_ROWS, by_name, named_bars
from bayesgrid.plot.scene.ranges import Range, checked_range, view
from bayesgrid.plot.scene.shapes import Shape, ceiling_of, shape_of
from bayesgrid.plot.scene.updating import name_labels
from bayesgrid.text.formatting import format_percent

_OVERLAY_COLORS = ["posterior", "accent", "purple", "ink", "sky", "likelihood", "prior", "muted"]


def grid(
    grid: Grid,
    exact: Any = None,
    *,
    xlabel: str = "θ",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a grid's probabilities, each divided by the step, under the true density.

    Parameters
    ----------
    grid : Grid
        From `bg.grid`. For its probabilities undivided, use `density`.
    exact : distribution, optional
        The default is the posterior for the grid's own prior and data.
        See `density` for the other keywords.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> coarse = bg.grid(bg.Beta(1, 1), bg.BinomialData(successes=14, trials=17), points=21)
    >>> [label.get_text() for label in bg.plot.grid(coarse).texts]
    ['true density', 'grid of 21 points']
    """
    if not isinstance(grid, Grid):
        raise TypeError(f"This plot needs a grid from bg.grid(prior, data), not {grid!r}.")
    if exact is None and grid.data is None:
        raise ValueError("This grid has no prior and data of its own. Give its density as exact=.")
    exact = posterior(grid.prior, grid.data) if exact is None else as_distribution(exact)
    xlim = view(grid, exact) if xlim is None else checked_range(xlim)
    bars, truth = shape_of(grid, xlim, density=True), shape_of(exact, xlim, density=True)
    name = f"grid of {grid.values.size:,} points"
    panel = bars.panel(
        grid_marks(bars, truth, name),
        xlabel=xlabel,
        ylabel="probability ÷ step",
        title=title or "",
        ylim=(0, ceiling_of([bars, truth])),
    )
    rough, true = regions.numbers(grid.median(), exact.median(), scale=xlim[1] - xlim[0])
    alt = (
        f"A {name} under the true density of {xlabel}. "
        f"The grid's median is {rough}, and the true one is {true}."
    )
    return draw(Scene([panel], alt), ax)


def overlay(
    distributions: Mapping[Any, Any],
    *,
    xlabel: str = "θ",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot up to eight named distributions on one pair of axes. See `density` for keywords.

    One named "prior" or "posterior" takes that colour. Beside a density or a grid, the
    probabilities of separate values are all divided by their usual spacing.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> ax = bg.plot.overlay({"treated": bg.Beta(15, 4), "control": bg.Beta(9, 10)})
    >>> [label.get_text() for label in ax.texts]
    ['treated', 'control']
    """
    named = _named(distributions, len(_OVERLAY_COLORS))
    roles = {"prior", "posterior"}
    spare = (color for color in _OVERLAY_COLORS if color not in roles & set(named))
    colors = [name if name in roles else next(spare) for name in named]
    masses = {name: by_name(d) for name, d in named.items()}
    if all(masses.values()):
        return draw(named_bars(masses, colors, xlabel, title), ax)
    if any(masses.values()):
        raise ValueError("Named hypotheses and numbers cannot share an axis. Plot them apart.")
    xlim = view(*named.values()) if xlim is None else checked_range(xlim)
    shapes = [shape_of(d, xlim) for d in named.values()]
    on_a_grid = any(d.route == "grid" for d in named.values())
    if on_a_grid or any(shape.ylabel == "density" for shape in shapes):
        shapes = [shape_of(d, xlim, density=True) for d in named.values()]
    marks: list[Mark] = []
    if sum(shape.has_bars for shape in shapes) < 2:  # Bars on top of bars cannot be read.
        for shape, color in zip(shapes, colors, strict=True):
            marks += shape.shade(-np.inf, np.inf, color, 0.08)
    for shape, color, dash in zip(shapes, colors, cycle(["solid", "dashed", "dotted"])):
        marks += shape.line(color, dash=dash)
    ceiling = ceiling_of(shapes)
    marks += name_labels(shapes, list(named), colors, ceiling)
    wide = (min(shape.xlim[0] for shape in shapes), max(shape.xlim[1] for shape in shapes))
    panel = shapes[0].panel(marks, xlabel=xlabel, title=title or "", xlim=wide, ylim=(0, ceiling))
    medians = regions.numbers(*(d.median() for d in named.values()), scale=xlim[1] - xlim[0])
    listed = "; ".join(f"{name}, {median}" for name, median in zip(named, medians, strict=True))
    return draw(Scene([panel], f"Distributions of {xlabel}, with these medians: {listed}."), ax)


def sensitivity(
    priors: Mapping[Any, Any],
    data: Any,
    mass: float,
    *,
    xlabel: str = "θ",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the posterior's median and equal-tailed interval under each named prior.

    See `density` for keywords.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> priors = {"flat": bg.Beta(1, 1), "sceptical": bg.Beta(10, 10)}
    >>> ax = bg.plot.sensitivity(priors, bg.BinomialData(successes=14, trials=17), 0.89)
    >>> [label.get_text() for label in ax.texts][:2]
    ['0.629', '0.918']
    """
    posts = {name: posterior(prior, data) for name, prior in _named(priors, MOST_ROWS).items()}
    found = {name: post.eti(mass) for name, post in posts.items()}
    ends = [end for interval in found.values() for end in interval]
    texts = regions.numbers(*ends, scale=min(each.width for each in found.values()))
    marks: list[Mark] = []
    for row, (name, post) in enumerate(posts.items()):
        marks += regions.interval_row(found[name], -row, texts[2 * row : 2 * row + 2])
        marks.append(Markers(post.median(), -row, "posterior", radius=7))
    heading = f"Posterior median and {format_percent(mass)} equal-tailed interval, by prior"
    margin = (max(ends) - min(ends)) * (0.06 + 0.025 * len(texts[0])) or 1.0
    panel = Panel(
        marks,
        (min(ends) - margin, max(ends) + margin) if xlim is None else checked_range(xlim),
        (0.4 - len(posts), 0.6),
        xlabel,
        ylabel="",
        title=heading if title is None else title,
        yticks=tuple((-row, shorten(name, 230)) for row, name in enumerate(posts)),
    )
    listed = "; ".join(f"{name}, {regions.in_words(each)}" for name, each in found.items())
    return draw(Scene([panel], f"{heading}: {listed}.", height=100 + 44 * len(posts)), ax)


def grid_marks(bars: Shape, truth: Shape, name: str) -> list[Mark]:
    """Return a grid's shape under the true density, both labelled."""
    marks = bars.shade(-np.inf, np.inf) + bars.body() + truth.line("ink", dash="dashed", width=2)
    flank = np.flatnonzero(truth.y >= 0.6 * truth.top)[:1]
    marks += [
        Label(truth.x[at], min(truth.y[at], truth.top), "true density", "ink", "left")
        for at in flank
    ]
    if bars.x.size:
        marks.append(Label(bars.x[bars.y.argmax()], bars.top, name, "posterior"))
    return marks


def _named(distributions: Any, most: int) -> dict[str, Distribution]:
    if not isinstance(distributions, Mapping):
        raise TypeError('Give a dict of names and distributions, such as {"flat": bg.Beta(1, 1)}.')
    if not 1 <= len(distributions) <= most:
        raise ValueError(f"This plot takes 1 to {most} distributions, not {len(distributions)}.")
    return {str(name): as_distribution(d) for name, d in distributions.items()}
