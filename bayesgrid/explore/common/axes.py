"""Keep a distribution on its axes as the controls change it, or say what is left off."""

from __future__ import annotations

from bayesgrid.distributions import Distribution
from bayesgrid.explore.common.wording import percent
from bayesgrid.plot.scene.marks import Label, Mark, Side
from bayesgrid.plot.scene.ranges import Range, stepped
from bayesgrid.plot.scene.shapes import Shape


def ceiling_for(usual: float, *shapes: Shape, room: float = 1.08) -> float:
    """Return the `usual` top of a y axis, doubled until there is `room` above every shape."""
    _, top = stepped((0, usual), *(room * shape.top for shape in shapes))
    return top if shapes[0].ylabel == "density" else min(top, max(room, 1.15))


def off_axis_labels(d: Distribution, xlim: Range, y: float) -> list[Mark]:
    """Return a label at each end of the x axis beyond which `d` has more than 2.5%."""
    labels: list[Mark] = []
    ends: list[tuple[float, float, str, Side]] = [
        (xlim[0], d.prob(below=xlim[0]), "← {}", "right"),
        (xlim[1], d.prob(above=xlim[1]), "{} →", "left"),
    ]
    for x, p, text, side in ends:
        if p > 0.025:
            labels.append(Label(x, y, text.format(percent(p)), "posterior", side, leader=False))
    return labels
