"""Plots of one distribution, and of its point estimates."""

from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayesgrid.distributions import Distribution, UndefinedError, as_distribution
from bayesgrid.plot.render.axes import draw
from bayesgrid.plot.scene import regions
from bayesgrid.plot.scene.marks import Label, Scene, Side, segments
from bayesgrid.plot.scene.named import by_name, named_bars
from bayesgrid.plot.scene.ranges import Range, close_view
from bayesgrid.plot.scene.shape_of import shape_of
from bayesgrid.plot.scene.wording import numbers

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
        A prior, posterior, grid, draws or SciPy distribution. Named hypotheses get a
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
    shape = shape_of(d, xlim)
    low, median, high = numbers(*d.quantile([0.05, 0.5, 0.95]))
    alt = (
        f"The distribution of {xlabel}. Its median is {median}, "
        f"and its middle 90% runs from {low} to {high}."
    )
    marks = shape.filled() + regions.beyond_labels(d, shape.xlim, 0.1 * shape.top)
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
    spread = np.ptp(d.quantile([0.25, 0.75]))
    found = point_estimates(d)
    shape = shape_of(d, close_view(d, found.values()) if xlim is None else xlim)
    values = numbers(*found.values(), scale=spread)
    named = [f"{name} {value}" for name, value in zip(found, values, strict=True)]
    missing = " and no ".join(name for name in ESTIMATE_STYLES if name not in found)
    note = f"There is no single {missing}." if missing else ""
    # The labels point to the side with more room, and the lines get shorter towards that side,
    # so that each label passes above the other lines.
    side: Side = "right" if min(found.values()) + max(found.values()) < sum(shape.xlim) else "left"
    rising = sorted(found, key=found.__getitem__, reverse=side == "right")
    marks = shape.filled()
    for (name, x), text in zip(found.items(), named, strict=True):
        (color, dash), top = ESTIMATE_STYLES[name], shape.top * (1.1 + 0.13 * rising.index(name))
        marks.append(segments(x, 0, x, top, color=color, dash=dash, width=2.2))
        marks.append(Label(x, top, text, color, side))
    panel = shape.panel(
        marks, xlabel=xlabel, title=note if title is None else title, ylim=(0, shape.top * 1.45)
    )
    return draw(Scene([panel], f"The distribution of {xlabel}: {', '.join(named)}. {note}"), ax)


def point_estimates(d: Distribution) -> dict[str, float]:
    """Return those of the mean, median and mode that exist."""
    found = {}
    for name in ESTIMATE_STYLES:
        with suppress(UndefinedError):
            found[name] = float(getattr(d, name)())
    return found
