"""Plots of a probability as an area: one region, two hypotheses, a predictive check."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayesgrid.distributions import Draws, as_distribution
from bayesgrid.inference import hypothesis_test
from bayesgrid.plot.render.axes import draw
from bayesgrid.plot.scene import regions
from bayesgrid.plot.scene.marks import Label, Scene
from bayesgrid.plot.scene.ranges import Range
from bayesgrid.plot.summaries import fitted_shape
from bayesgrid.text import checks


def probability(
    d: Any,
    *,
    above: float | None = None,
    at_least: float | None = None,
    below: float | None = None,
    at_most: float | None = None,
    xlabel: str = "θ",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Shade the region whose probability ``d.prob`` gives. See `density` for other keywords.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.plot.probability(bg.Beta(15, 4), above=0.75).get_title("left")
    'P(θ > 0.75) = 0.694'
    """
    d = as_distribution(d)
    p = d.prob(above=above, at_least=at_least, below=below, at_most=at_most)
    low = next((x for x in (above, at_least) if x is not None), -math.inf)
    high = next((x for x in (below, at_most) if x is not None), math.inf)
    before, after = "≤" if above is None else "<", "≤" if below is None else "<"
    if high == math.inf:
        event = f"{xlabel} {'≥' if above is None else '>'} {low:.10g}"
    elif low == -math.inf:
        event = f"{xlabel} {after} {high:.10g}"
    else:
        event = f"{low:.10g} {before} {xlabel} {after} {high:.10g}"
    statement = regions.statement(event, p, d)

    shape = fitted_shape(d, xlim, (low, high))
    # Move each end slightly, to take in or leave out a value that lies exactly on it.
    hair = regions.hair(shape)
    start, stop = (
        low + (-hair if above is None else hair),
        high + (hair if below is None else -hair),
    )
    marks = shape.shade(start, stop) + shape.body()
    if not shape.has_bars:
        marks += [regions.rule(x, shape.top * 1.08) for x in (low, high) if math.isfinite(x)]
    marks.append(regions.area_label(shape, start, stop, regions.probability_text(p, d)))
    marks += regions.beyond_labels(d, shape, start, stop)
    panel = shape.panel(marks, xlabel=xlabel, title=statement if title is None else title)
    return draw(Scene([panel], f"The distribution of {xlabel}, shaded to show {statement}."), ax)


def hypothesis(
    d: Any,
    *,
    null_at_most: float | None = None,
    null_at_least: float | None = None,
    null_between: Range | None = None,
    xlabel: str = "θ",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Shade the areas of both hypotheses, stated as for `bg.hypothesis_test`.

    See `density` for the other keywords.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> ax = bg.plot.hypothesis(bg.Beta(15, 4), null_at_most=0.5)
    >>> ax.texts[0].get_text().splitlines()
    ['H₀: θ ≤ 0.5', 'P = 0.00377']
    """
    d = as_distribution(d)
    test = hypothesis_test(
        d, null_at_most=null_at_most, null_at_least=null_at_least, null_between=null_between
    )
    shape = fitted_shape(d, xlim, test.null_region)
    null, other = (
        f"{name}: {claim.replace('θ', xlabel)}\n{regions.statement('', p, d)}"
        for name, claim, p in [
            ("H₀", test.null, test.p_null),
            ("H₁", test.alternative, test.p_alternative),
        ]
    )
    low, high = test.null_region
    marks = regions.hypothesis_areas(shape, (low, high))
    marks += [regions.rule(x, shape.top * 1.08) for x in (low, high) if math.isfinite(x)]
    roomier = low - shape.xlim[0] > shape.xlim[1] - high
    outside = (-math.inf, low) if roomier else (high, math.inf)
    # Each label stands above its own area, where there is room however thin that area is.
    for region, text, color in [((low, high), null, "accent"), (outside, other, "posterior")]:
        middle = np.mean(np.clip(region, *shape.xlim))
        marks.append(Label(float(middle), shape.top * 1.1, text, color, leader=False))
    marks += regions.beyond_labels(d, shape, -math.inf, math.inf)
    alt = f"The distribution of {xlabel}, split into two areas. {null}. {other}."
    panel = shape.panel(marks, xlabel=xlabel, title=title or "", ylim=(0, 1.45 * shape.top))
    return draw(Scene([panel], alt.replace("\n", ", ")), ax)


def predictive_check(
    simulated: Any,
    observed: float,
    *,
    xlabel: str = "simulated value",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Mark what was observed among what the model predicts, and shade the nearer tail.

    Parameters
    ----------
    simulated : distribution or array
        A statistic's predictive distribution, or its values in simulated data sets.
    observed : float
        The same statistic in the real data. See `density` for the other keywords.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.plot.predictive_check([1, 2, 2, 3, 3, 3, 4, 4, 5, 6], 5).get_title("left")
    'P(simulated ≥ observed) = 0.200'
    """
    is_array = np.ndim(simulated) > 0 and not isinstance(simulated, Draws)
    d = Draws(simulated) if is_array else as_distribution(simulated)
    observed = checks.number(observed, "observed")
    shape = fitted_shape(d, xlim, [observed])
    upper, lower, hair = d.prob(at_least=observed), d.prob(at_most=observed), regions.hair(shape)
    sign, tail = (
        ("≥", (observed - hair, math.inf))
        if upper <= lower
        else ("≤", (-math.inf, observed + hair))
    )
    statement = regions.statement(f"simulated {sign} observed", min(upper, lower), d)
    top, seen = (
        shape.top * 1.08,
        f"observed {regions.numbers(observed, scale=shape.xlim[1] - shape.xlim[0])[0]}",
    )
    marks = shape.shade(-math.inf, math.inf, opacity=0.15) + shape.shade(*tail, "accent", 0.4)
    marks += [
        *shape.body(),
        regions.rule(observed, top, "accent"),
        Label(observed, top, seen, "accent"),
        *regions.beyond_labels(d, shape, *tail),
    ]
    panel = shape.panel(marks, xlabel=xlabel, title=statement if title is None else title)
    alt = f"The predictive distribution of {xlabel}, with a line at the {seen}. {statement}."
    return draw(Scene([panel], alt), ax)
