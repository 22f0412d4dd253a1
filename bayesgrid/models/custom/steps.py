"""Find where a log function falls to zero, and the steps that rounding leaves in it."""

import math
from collections.abc import Iterator

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.numerics.edges import last_accepted
from bayesgrid.numerics.search import Function

DEPTH = 25  # A zero matters if the log posterior beside it is within this much of its top.


def edges_with_mass(
    log_function: Function, x: Array, logs: Array, floor: float
) -> Iterator[tuple[float, float, float]]:
    """Yield each point at which a function falls to zero from a log height above `floor`.

    `logs` are its values at the sorted `x`. With each come the `x` on either side: the one
    where it is positive, then the one where it is zero.
    """
    alive = logs > -np.inf
    gaps = np.flatnonzero(alive[:-1] != alive[1:])
    good, bad = gaps + alive[gaps + 1], gaps + alive[gaps]
    rising = logs[good] >= logs[np.clip(2 * good - bad, 0, x.size - 1)]
    suspects = np.flatnonzero(rising | (logs[good] > floor - DEPTH))
    for index in suspects[np.argsort(-logs[good[suspects]])[:4]]:
        inside, outside = float(x[good[index]]), float(x[bad[index]])
        edge = last_accepted(lambda t: log_function(t) > -np.inf, inside, outside)
        nudge = math.copysign(1e-11 * max(abs(inside), abs(outside)), inside - outside)
        if log_function(np.array([edge + nudge]))[0] > floor:
            yield edge, inside, outside


def ends_in_rounding(log_function: Function, edge: float, inward: float) -> bool:
    """Return whether a function that is zero beyond `edge` has been rounded to zero.

    A number that is rounded away passes through 3, 2 and 1 times the smallest unit, so its log
    falls in steps, the last of which is log 2. The function is positive towards `edge + inward`.
    """
    distances = 10 * max(abs(edge), abs(inward)) * np.geomspace(1e-11, 1, 320)
    widths = np.diff(distances)
    slopes = np.diff(log_function(edge + math.copysign(1, inward) * distances)) / widths
    # How much more it rises in each cell than the slopes on either side suggest. The weights
    # allow for the growing widths, so that the curvature from much data leaves no excess.
    ratio = widths[1] / widths[0]
    excess = (slopes[1:-1] - (ratio * slopes[:-2] + slopes[2:]) / (1 + ratio)) * widths[1:-1]
    # Beside a step, both excesses are minus half of its own. Beside a kink they differ in sign.
    before, middle, after = excess[:-2], excess[1:-1], excess[2:]
    is_step = (middle > 0.2) & (np.abs(before - after) < 0.2 * middle) & (before < -0.4 * middle)
    steps = middle[is_step] / math.log(2)
    return bool(steps.size and (excess > 0.05).sum() > 1 and abs(steps[0] - round(steps[0])) < 0.02)


def jump_sizes(log_function: Function, low: float, high: float) -> Array:
    """Return the sizes of the jumps that 1,000 even steps from `low` to `high` show.

    A jump gives two second differences in a row that nearly cancel. A kink or a curve does not.
    """
    bends = np.diff(log_function(np.linspace(low, high, 1001)), 2)
    sizes = np.abs(np.diff(bends)) / 2
    return sizes[np.abs(bends[:-1] + bends[1:]) < sizes / 2]
