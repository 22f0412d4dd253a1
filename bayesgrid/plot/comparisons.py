"""Plots that set several distributions against each other."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayesgrid.common.formatting import format_percent
from bayesgrid.distributions import Distribution, as_distribution
from bayesgrid.inference import posterior
from bayesgrid.plot.render.axes import draw
from bayesgrid.plot.render.style import shorten
from bayesgrid.plot.scene import regions
from bayesgrid.plot.scene.marks import Label, Mark, Markers, Panel, Scene
from bayesgrid.plot.scene.named import MOST_ROWS, by_name, named_bars
from bayesgrid.plot.scene.ranges import Range, checked_range, view
from bayesgrid.plot.scene.shape_of import shape_of
from bayesgrid.plot.scene.shapes import Shape, ceiling_of
from bayesgrid.plot.scene.updating import name_labels
from bayesgrid.plot.scene.wording import in_words, numbers

_OVERLAY_COLORS = ["posterior", "accent", "purple", "ink", "sky", "likelihood", "prior", "muted"]


def grid(
    grid: Any,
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
        From `bg.grid`, or a marginal. For its probabilities undivided, use `density`.
    exact : distribution, optional
        The default is the posterior for the grid's own prior and data. A marginal has none, and
        is drawn alone. See `density` for the other keywords.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> coarse = bg.grid(bg.Beta(1, 1), bg.BinomialData(successes=14, trials=17), points=21)
    >>> [label.get_text() for label in bg.plot.grid(coarse).texts]
    ['true density', 'grid of 21 points']
    """
    if getattr(grid, "route", None) != "grid":
        raise TypeError(f"This plot needs a grid from bg.grid(prior, data), not {grid!r}.")
    if exact is None and grid.data:
        exact = posterior(grid.prior, grid.data)
    both = [grid] if exact is None else [grid, as_distribution(exact)]
    xlim = checked_range(xlim) or view(*both)
    shapes = [shape_of(d, xlim, density=True) for d in both]
    name = f"grid of {grid.values.size:,} points"
    panel = shapes[0].panel(
        grid_marks(name, *shapes),
        xlabel=xlabel,
        ylabel="probability ÷ step",
        title=title or "",
        ylim=(0, ceiling_of(shapes)),
    )
    rough, *true = numbers(*(d.median() for d in both), scale=xlim[1] - xlim[0])
    alt = f"A {name} for {xlabel}, whose median is {rough}."
    if true:
        alt += f" Over it is the true density, whose median is {true[0]}."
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
    xlim = checked_range(xlim) or view(*named.values())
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
    medians = numbers(*(d.median() for d in named.values()), scale=xlim[1] - xlim[0])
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
    texts = numbers(*ends, scale=min(each.width for each in found.values()))
    marks: list[Mark] = []
    for row, (name, post) in enumerate(posts.items()):
        marks += regions.interval_row(found[name], -row, texts[2 * row : 2 * row + 2])
        marks.append(Markers(post.median(), -row, "posterior", radius=7))
    heading = f"Posterior median and {format_percent(mass)} equal-tailed interval, by prior"
    margin = (max(ends) - min(ends)) * (0.06 + 0.025 * len(texts[0])) or 1.0
    panel = Panel(
        marks,
        checked_range(xlim) or (min(ends) - margin, max(ends) + margin),
        (0.4 - len(posts), 0.6),
        xlabel,
        ylabel="",
        title=heading if title is None else title,
        yticks=tuple((-row, shorten(name, 230)) for row, name in enumerate(posts)),
    )
    listed = "; ".join(f"{name}, {in_words(each)}" for name, each in found.items())
    return draw(Scene([panel], f"{heading}: {listed}.", height=100 + 44 * len(posts)), ax)


def grid_marks(name: str, bars: Shape, truth: Shape | None = None) -> list[Mark]:
    """Return a grid's shape under the true density, both labelled."""
    marks = bars.shade(-np.inf, np.inf) + bars.outline()
    if truth:
        marks += regions.reference_line(truth, "true density", 0.6)
    if bars.x.size:
        marks.append(Label(bars.x[bars.y.argmax()], bars.top, name, "posterior"))
    return marks


def _named(distributions: Any, most: int) -> dict[str, Distribution]:
    if not isinstance(distributions, Mapping):
        raise TypeError('Give a dict of names and distributions, such as {"flat": bg.Beta(1, 1)}.')
    if not 1 <= len(distributions) <= most:
        raise ValueError(f"This plot takes 1 to {most} distributions, not {len(distributions)}.")
    return {str(name): as_distribution(d) for name, d in distributions.items()}
