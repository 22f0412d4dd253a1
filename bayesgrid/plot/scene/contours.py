"""A joint posterior as marks: its highest-density regions, and a marginal's outline."""

from typing import Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.formatting import format_percent
from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous
from bayesgrid.inference.joint import Joint
from bayesgrid.plot.scene.marks import Contour, Label, Mark
from bayesgrid.plot.scene.ranges import Range

_MOST_BLOCKS = 40


def checked_masses(joint: Any, masses: Any) -> list[float]:
    """Check a plot's arguments, and return the masses from the largest down."""
    if not isinstance(joint, Joint):
        raise TypeError(
            "This needs a posterior for two parameters, as from "
            f'bg.posterior({{"mean": ..., "std": ...}}, data), not {type(joint).__name__}.'
        )
    shares = sorted({checks.share(mass) for mass in np.ravel(masses)}, reverse=True)
    if not shares:
        raise ValueError("Give at least one mass, as in [0.5, 0.89].")
    return shares


def density_regions(
    joint: Joint, masses: list[float], across: str
) -> tuple[list[Mark], list[Range]]:
    """Return the labelled regions that hold `masses`, and x and y limits that show them."""
    names = sorted(joint.parameters, key=lambda name: name != across)
    table = joint._surface
    logs, mass = np.maximum(table.log_density - table.log_density.max(), -1e3), table.mass
    order = np.argsort(-logs, axis=None)
    heights, held = logs.ravel()[order], np.cumsum(mass.ravel()[order])
    x, y, surface = table.x, table.y, logs
    if y.ndim == 1:
        first, second = joint.parameters
        (x, rows), (y, columns) = _places(joint, first, x.ravel()), _places(joint, second, y)
        x, surface = x[:, None], np.pad(logs, (0, 1), constant_values=-1e3)[np.ix_(rows, columns)]
    x, y = (each.T for each in np.broadcast_arrays(x, y))
    if across != joint.parameters[0]:
        x, y, surface = y.T, x.T, surface.T
    contours, labels = [], []
    for share in masses:
        level = heights[held[:-1].searchsorted(share)] - 1e-9
        contours.append(contour := Contour.above(x, y, surface, level))
        # A flat top or a heavy point cannot be divided, so the region then holds more.
        inside = float(mass[logs > level].sum())
        text = format_percent(share if inside < share + 0.01 else round(inside, 2))
        top = np.nanargmax(contour.y)
        labels.append(Label(np.take(contour.x, top), np.take(contour.y, top), text, "posterior"))
    limits = []
    for name, edge in zip(names, (contours[0].x, contours[0].y), strict=True):
        ends = np.array([np.nanmin(edge), np.nanmax(edge)])
        ends = np.append(ends, joint.marginal(name).quantile([0.03, 0.97]))
        margin = np.ptp(ends) / 4
        # The margin stops at an end of the prior's range, except above, where the labels go.
        least, most = (
            (-np.inf, np.inf) if is_discrete(joint, name) else joint.marginal(name).parameter_range
        )
        most += margin / 2 * (name != across)
        low, high = max(ends.min() - margin, least), min(ends.max() + margin, most)
        limits.append((float(low), float(high)))
    return [*contours, *labels], limits


def marginal_line(joint: Joint, name: str, d: Any) -> tuple[Array, Array]:
    """Return a line along a marginal or conditional `d`: its density, or a discrete one's bars."""
    if not is_discrete(joint, name):
        x = _traced(d) if isinstance(d, Continuous) else d.values
        density = d.pdf(x) if isinstance(d, Continuous) else d.density
        # A density that is infinite at an end is cut off at its height a little way in.
        margin = d.eti(0.98).width / 100
        inner = (x >= x[0] + margin) & (x <= x[-1] - margin)
        return x, np.minimum(density, 1.5 * density[inner].max(initial=0) or np.inf)
    x, index = _places(joint, name, d.values)
    return x, np.append(d.mass, 0)[index]


def _traced(d: Continuous) -> Array:
    """Points that follow a density's peaks, its middle and its tails."""
    quantiles = d.quantile([1e-5, 0.005, 0.995, 1 - 1e-5])
    marks = d.landmarks[(d.landmarks > quantiles[0]) & (d.landmarks < quantiles[-1])]
    x = np.unique(np.concatenate([quantiles, marks, np.linspace(quantiles[1], quantiles[2], 81)]))
    return np.union1d(x, (x[1:] + x[:-1]) / 2)


def is_discrete(joint: Joint, name: str) -> bool:
    """Return whether the parameter takes only the values that its prior lists."""
    return joint._model.is_discrete(joint.parameters.index(name))


def _places(joint: Joint, name: str, values: Array) -> tuple[Array, np.ndarray]:
    """Places on an axis, and the index of the grid value shown at each; -1 for none.

    A discrete parameter with few values gets a block for each, with nothing between them.
    """
    if not is_discrete(joint, name) or values.size > _MOST_BLOCKS:
        return values, np.arange(values.size)
    half = 0.4 * (np.diff(values).min() if values.size > 1 else abs(values[0]) or 1)
    places = np.add.outer(values, half * np.array([-1.001, -1, 1, 1.001]))
    return places.ravel(), np.where([0, 1, 1, 0], np.arange(values.size)[:, None], -1).ravel()
