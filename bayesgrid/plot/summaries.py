"""Plots of one distribution: its density, point estimates, intervals and probabilities."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayesgrid.distributions import Distribution, Interval, UndefinedError, as_distribution
from bayesgrid.plot.render.axes import draw
from bayesgrid.plot.scene import regions
from bayesgrid.plot.scene.marks import Label, Mark, Panel, Scene, Side, segments
from bayesgrid.plot.scene.named import by_name, named_bars
from bayesgrid.plot.scene.ranges import Range, bulk, checked_range, close_view, view
from bayesgrid.plot.scene.shapes import Shape, shape_of
from bayesgrid.text.formatting import format_percent

ESTIMATE_STYLES = {
    "mean": ("accent", "solid"),
    "median": ("ink", "dashed"),
    "mode": ("purple", "dotted"),
}


def density(
    d: Any,
    *,
    xlabel: str = "θ",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a distribution: a curve for a density, bars for a grid, a histogram for draws.

    Parameters
    ----------
    d : distribution
        A prior, posterior, grid, draws or SciPy distribution. Named hypotheses get a level
        bar each, here and in `overlay` and `update`; the other plots need numbers.
    xlabel : str
        The parameter's name.
    title : str, optional
        Replaces the plot's own title; ``""`` leaves it out.
    xlim : (float, float), optional
        The stretch to show. The default holds all but the far tails.
    ax : matplotlib.axes.Axes, optional
        Where to draw; axes that hold a plot already widen to show both. The default is a
        new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.plot.density(bg.Beta(15, 4)).get_xlim() == (0, 1)
    True
    """
    d = as_distribution(d)
    if masses := by_name(d):
        return draw(named_bars({"": masses}, ["posterior"], xlabel, title), ax)
    shape = fitted_shape(d, xlim)
    low, median, high = regions.numbers(*d.quantile([0.05, 0.5, 0.95]))
    alt = (
        f"The distribution of {xlabel}. Its median is {median}, "
        f"and its middle 90% runs from {low} to {high}."
    )
    marks = shape.filled() + regions.beyond_labels(d, shape, -np.inf, np.inf)
    return draw(Scene([shape.panel(marks, xlabel=xlabel, title=title or "")], alt), ax)


def estimates(
    d: Any,
    *,
    xlabel: str = "θ",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Mark the mean, median and mode, or those of them that exist. See `density` for keywords.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> [label.get_text() for label in bg.plot.estimates(bg.Beta(15, 4)).texts]
    ['mean 0.789', 'median 0.800', 'mode 0.824']
    """
    d = as_distribution(d)
    spread = np.ptp(bulk(d))
    found = point_estimates(d)
    shape = fitted_shape(d, close_view(d, found.values()) if xlim is None else xlim)
    values = regions.numbers(*found.values(), scale=spread)
    named = [f"{name} {value}" for name, value in zip(found, values, strict=True)]
    missing = " and no ".join(name for name in ESTIMATE_STYLES if name not in found)
    note = f"There is no single {missing}." if missing else ""
    marks = shape.filled() + estimate_marks(shape, found, named)
    panel = shape.panel(
        marks, xlabel=xlabel, title=note if title is None else title, ylim=(0, shape.top * 1.35)
    )
    return draw(Scene([panel], f"The distribution of {xlabel}: {', '.join(named)}. {note}"), ax)


def interval(
    d: Any,
    mass: float,
    *,
    lower_tail: float | None = None,
    xlabel: str = "θ",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Shade a credible interval: equal-tailed, or with `lower_tail` of the probability below it.

    See `density` for the other keywords.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.plot.interval(bg.Beta(15, 4), 0.89).get_title("left")
    '89% equal-tailed interval: 0.629 to 0.918'
    """
    d = as_distribution(d)
    if lower_tail is None:
        named = {"equal-tailed interval": d.eti(mass)}
    else:
        named = {"credible interval": d.interval(mass, lower_tail=lower_tail)}
    return draw(_intervals_scene(d, mass, named, xlabel, title, xlim), ax)


def intervals(
    d: Any,
    mass: float,
    *,
    xlabel: str = "θ",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | Sequence[Axes] | None = None,
) -> Any:
    """Shade three intervals of the same mass: the middle one, the lowest and the highest.

    Returns an array of three Axes. See `density` for keywords.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> axes = bg.plot.intervals(bg.Beta(15, 4), 0.89)
    >>> [ax.get_title("left").splitlines()[1] for ax in axes]
    ['0.629 to 0.918', '0.000 to 0.896', '0.672 to 1.000']
    """
    d = as_distribution(d)
    named = {
        "Middle {}": d.eti(mass),
        "Lower {}": d.interval(mass, lower_tail=0),
        "Upper {}": d.interval(mass, lower_tail=1 - mass),
    }
    return draw(_intervals_scene(d, mass, named, xlabel, title, xlim), ax)


def hpdi(
    d: Any,
    mass: float,
    *,
    xlabel: str = "θ",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Shade the highest posterior density interval, in all its pieces.

    See `density` for keywords.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.plot.hpdi(bg.Beta(15, 4), 0.89).get_title("left")
    '89% HPDI: 0.654 to 0.935'
    """
    d = as_distribution(d)
    return draw(_intervals_scene(d, mass, {"HPDI": d.hpdi(mass)}, xlabel, title, xlim), ax)


def hpdi_and_eti(
    d: Any,
    mass: float,
    *,
    xlabel: str = "θ",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | Sequence[Axes] | None = None,
) -> Any:
    """Shade the equal-tailed interval and the HPDI side by side, with their widths.

    Returns an array of two Axes. See `density` for keywords.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> axes = bg.plot.hpdi_and_eti(bg.Beta(15, 4), 0.89)
    >>> [ax.get_title("left").splitlines()[0] for ax in axes]
    ['89% equal-tailed: width 0.289', '89% HPDI: width 0.281']
    """
    d = as_distribution(d)
    equal, highest = d.eti(mass), d.hpdi(mass)
    widths = regions.numbers(equal.width, highest.width, scale=equal.width)
    named = {
        f"{{}} equal-tailed: width {widths[0]}": equal,
        f"{{}} HPDI: width {widths[1]}": highest,
    }
    return draw(_intervals_scene(d, mass, named, xlabel, title, xlim), ax)


def point_estimates(d: Distribution) -> dict[str, float]:
    """Return those of the mean, median and mode that exist."""
    found = {}
    for name in ESTIMATE_STYLES:
        with suppress(UndefinedError):
            found[name] = float(getattr(d, name)())
    return found


def estimate_marks(shape: Shape, found: dict[str, float], texts: Iterable[str]) -> list[Mark]:
    """Return a labelled upright line for each estimate."""
    marks: list[Mark] = []
    ranks = np.argsort(np.argsort(list(found.values()), kind="stable"))
    for (name, x), text, rank in zip(found.items(), texts, ranks, strict=True):
        color, dash = ESTIMATE_STYLES[name]
        side: Side = "left" if rank == 0 else "right" if rank == len(found) - 1 else "above"
        top = shape.top * (1.17 if side == "above" else 1.1)
        marks += [segments(x, 0, x, top, color=color, dash=dash, width=2.2)]
        marks += [Label(x, top, text, color, side)]
    return marks


def fitted_shape(d: Distribution, xlim: Range | None, cuts: Sequence[float] = ()) -> Shape:
    """Return the shape of `d` within the user's `xlim`, or else in a range that holds `cuts`."""
    return shape_of(d, view(d, include=cuts) if xlim is None else checked_range(xlim), cuts=cuts)


def _intervals_scene(
    d: Distribution,
    mass: float,
    named: dict[str, Interval],
    xlabel: str,
    title: str | None,
    xlim: Range | None,
) -> Scene:
    """Return a panel for each interval. With several, each name has "{}" for the mass."""
    alone, percent = len(named) == 1, format_percent(mass)
    ends = [end for found in named.values() for piece in found.pieces for end in piece]
    shape = fitted_shape(d, xlim, ends)
    panels: list[Panel] = []
    sentences = []
    for name, found in named.items():
        heading = f"{percent} {name}" if alone else name.format(percent)
        sentences.append(f"{heading}{':' if alone else ','} {regions.in_words(found)}")
        own_title = sentences[-1] if alone else f"{heading}\n{regions.in_words(found)}"
        marks = regions.interval_marks(shape, found, labelled=alone)
        panels.append(
            shape.panel(
                marks + regions.beyond_labels(d, shape, found.low, found.high),
                xlabel=xlabel,
                ylabel="" if panels else shape.ylabel,
                title=own_title if title is None else "" if panels else title,
            )
        )
    alt = f"The distribution of {xlabel}, shaded. {'. '.join(sentences)}."
    return Scene(panels, alt, height=340 if alone else 320)
