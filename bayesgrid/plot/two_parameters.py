"""The plot of a posterior for two parameters."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from bayesgrid.common.formatting import format_percent
from bayesgrid.common.types import Array
from bayesgrid.inference.joint import Joint
from bayesgrid.plot.render.axes import draw
from bayesgrid.plot.render.ticks import ticks
from bayesgrid.plot.scene.contours import checked_masses, density_regions, marginal_line
from bayesgrid.plot.scene.marks import Contour, Curve, Panel, Scene
from bayesgrid.plot.scene.ranges import Range
from bayesgrid.plot.scene.wording import in_words


def joint(
    joint: Joint,
    masses: float | Sequence[float] = (0.5, 0.89),
    *,
    xlabel: str | None = None,
    ylabel: str | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Plot a joint posterior's highest-density regions, with its marginals along the sides.

    Parameters
    ----------
    joint : Joint
        A posterior for two parameters. The first runs across and the second up.
    masses : float or list of float
        The probability within each contour.
    xlabel, ylabel : str, optional
        Replace the parameters' names.
    title : str, optional
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        In the parameters' own units, so that draws or a true value can be added.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> priors = {"mean": bg.Normal(10, 5), "std": bg.Uniform(0, 5)}
    >>> joint = bg.posterior(priors, bg.NormalData([9.1, 10.4, 8.7, 11.2, 9.9, 10.8, 9.5]))
    >>> bg.plot.joint(joint, [0.5, 0.89]).get_ylabel()
    'std'
    """
    shares = checked_masses(joint, masses)
    first, second = joint.parameters
    xlabel, ylabel = first if xlabel is None else xlabel, second if ylabel is None else ylabel
    marks, ((left, right), (bottom, top)) = density_regions(joint, shares, first)
    # The marginals stand in strips of the same axes, above and to the right of the contours.
    far_right, far_top = right + 0.14 * (right - left), top + 0.25 * (top - bottom)
    x, up = _strip(joint, first, (left, right), (top, far_top))
    y, out = _strip(joint, second, (bottom, top), (right, far_right))
    marks += [Contour(x, up, width=0), Curve(x[1:-1], up[1:-1], width=2)]
    marks += [Contour(out, y, width=0), Curve(out[1:-1], y[1:-1], width=2)]
    marks.append(Curve([left, right, right], [top, top, bottom], "muted", width=1))
    xticks, yticks = ticks(left, right, 580, True), ticks(bottom, top, 260, False)
    panel = Panel(
        marks, (left, far_right), (bottom, far_top), xlabel, ylabel, title, yticks, xticks
    )
    alt = (
        f"The joint distribution of {xlabel} and {ylabel}, with contours that hold "
        f"{' and '.join(map(format_percent, shares[::-1]))}, and the marginals along the sides. "
        f"The middle 90% of {xlabel} is {in_words(joint.marginal(first).eti(0.9))}, and of "
        f"{ylabel} {in_words(joint.marginal(second).eti(0.9))}."
    )
    return draw(Scene([panel], alt, height=400), ax)


def _strip(joint: Joint, name: str, along: Range, across: Range) -> tuple[Array, Array]:
    """A marginal's outline, scaled to stand on `across[0]` and stop short of `across[1]`."""
    values, heights = marginal_line(joint, name, joint.marginal(name))
    places = np.unique(np.clip(values, *along))
    heights = np.interp(places, values, heights)
    scaled = 0.92 * (across[1] - across[0]) * heights / heights.max()
    return np.pad(places, 1, "edge"), across[0] + np.pad(scaled, 1)
