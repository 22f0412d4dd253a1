"""Plots of a probability as an area: one region, two hypotheses, a predictive check."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayesgrid.common import checks
from bayesgrid.distributions import Draws, as_distribution
from bayesgrid.distributions.internal.region import Region
from bayesgrid.inference import hypothesis_test
from bayesgrid.plot.render.axes import draw
from bayesgrid.plot.scene import regions
from bayesgrid.plot.scene.marks import Label, Scene
from bayesgrid.plot.scene.ranges import Range, tolerance
from bayesgrid.plot.scene.shape_of import shape_of
from bayesgrid.plot.scene.wording import numbers, probability_text, statement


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
    low, high, has_low, has_high = Region.named(above, at_least, below, at_most)
    p = d.prob(above=above, at_least=at_least, below=below, at_most=at_most)
    before, after = "≤" if has_low else "<", "≤" if has_high else "<"
    if above is None and at_least is None:
        event = f"{xlabel} {after} {high:.10g}"
    elif high == math.inf:
        event = f"{xlabel} {'≥' if has_low else '>'} {low:.10g}"
    else:
        event = f"{low:.10g} {before} {xlabel} {after} {high:.10g}"
    claim = statement(event, p, d)

    shape = shape_of(d, xlim, (low, high))
    # Move each end slightly, to take in or leave out a value that lies exactly on it.
    slack = tolerance(shape.xlim)
    start, stop = low + (-slack if has_low else slack), high + (slack if has_high else -slack)
    marks = shape.shade(start, stop) + shape.outline()
    if not shape.has_bars:
        marks += [regions.dashed_line(x, shape.top * 1.08) for x in (low, high) if math.isfinite(x)]
    marks.append(regions.area_label(shape, start, stop, probability_text(p, d)))
    marks += regions.beyond_labels(d, shape.xlim, 0.1 * shape.top, [(start, max(start, stop))])
    panel = shape.panel(marks, xlabel=xlabel, title=claim if title is None else title)
    return draw(Scene([panel], f"The distribution of {xlabel}, shaded to show {claim}."), ax)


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
    shape = shape_of(d, xlim, test.null_region)
    null, other = (
        f"{name}: {claim.replace('θ', xlabel)}\n{statement('', p, d)}"
        for name, claim, p in [
            ("H₀", test.null, test.p_null),
            ("H₁", test.alternative, test.p_alternative),
        ]
    )
    low, high = test.null_region
    marks = regions.two_areas(shape, (low, high), "accent", "posterior")
    marks += [regions.dashed_line(x, shape.top * 1.08) for x in (low, high) if math.isfinite(x)]
    roomier = low - shape.xlim[0] > shape.xlim[1] - high
    outside = (-math.inf, low) if roomier else (high, math.inf)
    # Each label stands above its own area, where there is room however thin that area is.
    for region, text, color in [((low, high), null, "accent"), (outside, other, "posterior")]:
        middle = np.mean(np.clip(region, *shape.xlim))
        marks.append(Label(float(middle), shape.top * 1.1, text, color, leader=False))
    marks += regions.beyond_labels(d, shape.xlim, 0.1 * shape.top)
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
    shape = shape_of(d, xlim, [observed])
    upper, lower = d.prob(at_least=observed), d.prob(at_most=observed)
    sign, tail = ("≥", (observed, math.inf)) if upper <= lower else ("≤", (-math.inf, observed))
    claim = statement(f"simulated {sign} observed", min(upper, lower), d)
    top, seen = shape.top * 1.08, f"observed {numbers(observed, scale=np.ptp(shape.xlim))[0]}"
    marks = regions.two_areas(shape, tail, "accent", "posterior")
    marks += [regions.dashed_line(observed, top, "accent"), Label(observed, top, seen, "accent")]
    marks += regions.beyond_labels(d, shape.xlim, 0.1 * shape.top, [tail])
    panel = shape.panel(marks, xlabel=xlabel, title=claim if title is None else title)
    alt = f"The predictive distribution of {xlabel}, with a line at the {seen}. {claim}."
    return draw(Scene([panel], alt), ax)
