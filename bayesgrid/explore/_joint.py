"""How a conditional distribution differs from a marginal one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bayesgrid.common.formatting import format_argument, format_percent
from bayesgrid.common.types import Array
from bayesgrid.distributions import Distribution, Normal, Uniform
from bayesgrid.explore.common.sliders import knob, round_values, slider
from bayesgrid.explore.widget.controls import Drag
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.inference import Joint, posterior
from bayesgrid.models import NormalData
from bayesgrid.plot import Band, Curve, Label, Panel, Scene, segments
from bayesgrid.plot.scene.contours import (
    checked_masses,
    density_regions,
    is_discrete,
    marginal_line,
)
from bayesgrid.plot.scene.marks import Mark
from bayesgrid.plot.scene.ranges import stepped
from bayesgrid.plot.scene.wording import in_words

# Flipper lengths in millimetres: see notebooks/data/README.md.
_PENGUINS = [186, 195, 193, 181, 182, 185, 195, 184]


def joint(
    joint: Joint | None = None,
    masses: float | Sequence[float] = (0.5, 0.89),
    *,
    given: str | None = None,
) -> Explorer:
    """Drag a slice through a joint posterior, and see the conditional beside the marginal.

    The control has the name of the parameter that is held fixed. ``result`` is the conditional
    distribution of the other.

    Parameters
    ----------
    joint : Joint, optional
        A posterior for two parameters. The default is the lecture's, for eight penguins.
    masses : float or list of float
        The probability within each contour. The sentence gives intervals for the largest.
    given : str, optional
        The parameter to hold fixed, which runs up the picture. The default is the second.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> explorer = bg.explore.joint()
    >>> explorer.set(std=4)
    >>> round(explorer.result.std(), 2)
    1.41
    """
    if joint is None:
        joint = posterior({"mean": Normal(200, 20), "std": Uniform(0, 20)}, NormalData(_PENGUINS))
    shares = checked_masses(joint, masses)
    held = joint.parameters[1] if given is None else given
    known: Any = joint.marginal(held)
    (free,) = set(joint.parameters) - {held}
    marginal = joint.marginal(free)
    contours, (xlim, ylim) = density_regions(joint, shares, free)

    if is_discrete(joint, held):
        stops = [x for x in known.values.tolist() if ylim[0] <= x <= ylim[1] and known.pmf(x)]
    else:
        low, high = np.clip(known.quantile([1e-6, 1 - 1e-6]), *ylim)
        stops = round_values((low, high), 60)
    # Away from the middle, where the two curves would hide each other.
    start = stops[np.abs(np.subtract(stops, known.quantile(0.1))).argmin()]

    def line(d: Distribution) -> tuple[Array, Array]:
        """The outline of `d`, without the low tails that are out of view."""
        x, y = marginal_line(joint, free, d)
        kept = np.flatnonzero(((x >= xlim[0]) & (x <= xlim[1])) | (y > 0.15 * y.max()))
        return x[kept[0] : kept[-1] + 1], y[kept[0] : kept[-1] + 1]

    places, heights = line(marginal)
    overall = Curve(places, heights, "ink", "dashed", 2.5)
    ceiling = 1.6 * max(heights.max(), line(joint.given(**{held: start}))[1].max())
    shoulder = marginal.quantile(0.1)
    named = Label(shoulder, np.interp(shoulder, places, heights), "marginal", side="left")
    ylabel = "probability" if is_discrete(joint, free) else "density"
    percent, span = format_percent(shares[0]), xlim[1] - xlim[0]
    unknown = in_words(marginal.eti(shares[0]), span)

    def draw(**setting: float) -> tuple[Scene, Distribution]:
        value, conditional = setting[held], joint.given(**setting)
        text = f"{held} = {format_argument(value)}".replace("-", "−")
        x, y = line(conditional)
        cut = segments(xlim[0], value, xlim[1], value, color="accent", width=2.5)
        left = [*contours, cut, knob(0.95 * xlim[0] + 0.05 * xlim[1], value, "accent")]
        right: list[Mark] = [Band(x, y, "accent", 0.2), overall, Curve(x, y, "accent")]
        right += [Label(x[y.argmax()], y.max(), f"given {text}", "accent"), named]
        up = stepped((0, ceiling), y.max())
        panels = [
            Panel(left, xlim, ylim, free, held, "joint"),
            Panel(right, xlim, up, free, ylabel, "conditional and marginal"),
        ]
        caption = (
            f"Given {text}, the {percent} equal-tailed interval for {free} is "
            f"{in_words(conditional.eti(shares[0]), span)}. With {held} unknown, it is {unknown}."
        )
        alt = f"Contours of {free} and {held} cut by a slice, beside the distribution along it."
        return Scene(panels, alt, caption), conditional

    return Explorer(draw, {held: slider(held, stops, start)}, Drag(held, axis="y"))
