"""Prior, scaled likelihood and posterior on one pair of axes."""

from typing import Any

import numpy as np

from bayesgrid.distributions import Discrete, Distribution
from bayesgrid.plot.scene.marks import Label, Mark
from bayesgrid.plot.scene.ranges import Range, bulk, view
from bayesgrid.plot.scene.shape_of import of_curve, shape_of
from bayesgrid.plot.scene.shapes import HEADROOM, Shape


def update_view(prior: Distribution, data: Any, post: Distribution) -> Range:
    """Return x limits for all three curves, or for the posterior alone if it is very narrow."""
    low, high = bulk(post)
    likely = _likelihood_bulk(data, (low, high))
    both = [prior, post] if prior.is_proper else [post]
    for candidate in (view(*both, include=likely), view(post, include=likely)):
        start, stop = max(candidate[0], data.bounds[0]), min(candidate[1], data.bounds[1])
        if high - low > 0.04 * (stop - start) or low == high:
            return start, stop
    return view(post)


@np.errstate(all="ignore")
def _likelihood_bulk(data: Any, near: Range) -> tuple[float, ...]:
    """Return the ends of the stretch where the likelihood is high, searching out from `near`."""
    if not data.size:
        return ()
    centre, span = (near[0] + near[1]) / 2, (near[1] - near[0]) or 1.0
    steps = span * np.geomspace(1e-2, 1e5, 70)
    x = np.unique(np.clip(np.concatenate([centre - steps, centre + steps]), *data.bounds))
    for _ in range(3):
        logs = data.log_weight(x)
        high = np.flatnonzero(logs >= logs.max() - 5)
        x = np.linspace(x[max(high[0] - 1, 0)], x[min(high[-1] + 1, x.size - 1)], 80)
    return float(x[0]), float(x[-1])


@np.errstate(all="ignore")
def update_shapes(
    prior: Distribution, data: Any, post: Distribution, xlim: Range
) -> dict[str, Shape]:
    """Return the three shapes by name. The likelihood is scaled to a total of 1."""
    before, after = shape_of(prior, xlim), shape_of(post, xlim)
    if isinstance(prior, Discrete):
        likelihood = shape_of(
            Discrete.from_logs(prior.values, data.log_weight_on(prior.values)), xlim
        )
    else:
        low, high = np.clip(data.bounds, *xlim)
        x = np.union1d(np.linspace(low, high, 300), np.clip(after.x, low, high))
        logs = data.log_weight(x)
        heights = np.exp(logs - logs.max(initial=-1e300, where=logs < np.inf))
        likelihood = of_curve(x, heights / (np.trapezoid(heights, x) or 1), xlim)
    return {"prior": before, "likelihood": likelihood, "posterior": after}


def update_marks(shapes: dict[str, Shape], ceiling: float) -> list[Mark]:
    """Return the three shapes, each named where it stands clearest below `ceiling`."""
    prior, likelihood, post = shapes.values()
    marks = post.filled() + prior.line("prior", dash="dashed")
    marks += likelihood.line("likelihood", dash="dotted")
    names = ["prior", "likelihood (scaled)", "posterior"]
    return marks + name_labels(list(shapes.values()), names, list(shapes), ceiling)[::-1]


def name_labels(
    shapes: list[Shape], names: list[str], colors: list[str], ceiling: float
) -> list[Mark]:
    """Return a label for each shape, at the point where it is farthest from the others."""
    low, high = shapes[0].xlim
    labels: list[Mark] = []
    for index, (shape, name, color) in enumerate(zip(shapes, names, colors, strict=True)):
        x, y = shape.x, shape.y
        if not x.size:
            continue
        if not shape.has_bars:
            x = np.linspace(low, high, 200)[12:-12]
            x = np.append(x, shape.x[np.minimum(y, shape.top).argmax()])
            y = np.interp(x, shape.x, shape.y, left=0, right=0)
        gaps = [y - np.interp(x, o.x, o.y, 0, 0) for o in shapes if o is not shape and o.x.size]
        # Prefer to put the label where this curve is above the others.
        clearance = np.min([np.where(gap > 0, gap, -0.15 * gap) for gap in gaps] or [y], axis=0)
        # Curves that coincide are told apart by naming each on a different side, 70% of the way up.
        side = (x - low) / (high - low) * (-1) ** index
        off_height = abs(y - 0.7 * min(shape.top, ceiling))
        score = np.minimum(clearance, 0.3 * ceiling) - 0.1 * off_height + 0.05 * ceiling * side
        score -= ceiling * ((y > ceiling / HEADROOM * 1.1) | (y < 0.02 * min(shape.top, ceiling)))
        peak = y.argmax()
        clear_peak = clearance[peak] > 0.3 * y[peak] and np.ptp(y) > 0.5 * y[peak]
        best = peak if clear_peak and y[peak] < 0.9 * ceiling else score.argmax()
        labels.append(Label(x[best], min(y[best], ceiling), name, color))
    return labels
