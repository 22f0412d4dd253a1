"""Plots of credible intervals."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from bayesgrid.common.formatting import format_percent
from bayesgrid.distributions import Distribution, Interval, as_distribution
from bayesgrid.plot.render.axes import draw
from bayesgrid.plot.scene import regions
from bayesgrid.plot.scene.marks import Panel, Scene
from bayesgrid.plot.scene.ranges import Range
from bayesgrid.plot.scene.shape_of import shape_of
from bayesgrid.plot.scene.wording import in_words, numbers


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
    widths = numbers(equal.width, highest.width, scale=equal.width)
    named = {
        f"{{}} equal-tailed: width {widths[0]}": equal,
        f"{{}} HPDI: width {widths[1]}": highest,
    }
    return draw(_intervals_scene(d, mass, named, xlabel, title, xlim), ax)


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
    shape = shape_of(d, xlim, ends)
    panels: list[Panel] = []
    sentences = []
    for name, found in named.items():
        heading = f"{percent} {name}" if alone else name.format(percent)
        sentences.append(f"{heading}{':' if alone else ','} {in_words(found)}")
        own_title = sentences[-1] if alone else f"{heading}\n{in_words(found)}"
        marks = regions.interval_marks(shape, regions.with_mass_held(d, found), labelled=alone)
        marks += regions.beyond_labels(d, shape.xlim, 0.1 * shape.top, found.pieces)
        shown = own_title if title is None else "" if panels else title
        ylabel = "" if panels else shape.ylabel
        panels.append(shape.panel(marks, xlabel=xlabel, ylabel=ylabel, title=shown))
    alt = f"The distribution of {xlabel}, shaded. {'. '.join(sentences)}."
    return Scene(panels, alt, height=340 if alone else 320)
