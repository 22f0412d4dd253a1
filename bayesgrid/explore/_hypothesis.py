"""The probability of a hypothesis, beside the p-value."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.distributions import Distribution
from bayesgrid.explore.common import inputs
from bayesgrid.explore.common.priors import adjustable_prior
from bayesgrid.explore.common.sliders import handle, round_values, slider
from bayesgrid.explore.widget.controls import Drag
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.models.statistic import Statistic
from bayesgrid.plot import Label, Panel, Scene
from bayesgrid.plot.scene.ranges import Range, view
from bayesgrid.plot.scene.regions import beyond_labels, dashed_line, two_areas
from bayesgrid.plot.scene.shape_of import MOST_BARS, of_masses, shape_of
from bayesgrid.plot.scene.shapes import Shape, stepped_ceiling
from bayesgrid.plot.scene.updating import name_labels
from bayesgrid.plot.scene.wording import probability


def hypothesis(
    prior: Any = None, data: Any = None, threshold: float | None = None, *, xlabel: str = "θ"
) -> Explorer:
    """Drag the threshold of H₀: θ ≤ threshold, and compare P(H₀ | data) with the p-value.

    The controls are ``threshold``, ``prior_mean`` (for a Beta, Gamma or Normal prior) and
    ``prior_weight``. ``result`` is a dict of ``"p_null"``, ``"p_alternative"`` and the
    one-sided ``"p_value"``, which is None for `ModelData`.

    Parameters
    ----------
    prior, data : optional
        As for `bg.posterior`. The defaults are a flat prior and 14 successes in 17 trials.
    threshold : float, optional
        Where to start. The default is 0.5 for a probability, if the posterior is near it.
    xlabel : str
        The parameter's name.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> result = bg.explore.hypothesis().result
    >>> round(result["p_null"], 4), round(result["p_value"], 4)
    (0.0038, 0.0064)
    """
    prior, data = inputs.problem(prior, data)
    post, statistic = inputs.updated(prior, data), data.statistic()
    if threshold is None:
        usable = view(post) if data.bounds == (0, 1) else (0, 0)
        threshold = inputs.cut_point(post, 0.5, usable)
    threshold = checks.number(threshold, "threshold")
    if not data.bounds[0] <= threshold <= data.bounds[1]:
        raise ValueError("threshold must be from {:g} to {:g}, as θ is.".format(*data.bounds))
    low, high = np.clip(view(post, include=[threshold]), *data.bounds).tolist()
    opening = shape_of(post, (low, high))
    symbol = inputs.symbol(xlabel)
    prior_controls, build_prior = adjustable_prior(prior, (low, high))

    @lru_cache(8)
    def posterior_at(**values: float) -> tuple[Distribution, Shape, Shape]:
        before = build_prior(**values)
        after = inputs.updated(before, data)
        return after, shape_of(after, (low, high)), shape_of(before, (low, high))

    def draw(threshold: float, **values: float) -> tuple[Scene, dict[str, float | None]]:
        after, shape, prior_shape = posterior_at(**values)
        p_null, p_other = after.prob(at_most=threshold), after.prob(above=threshold)
        ceiling = stepped_ceiling(1.7 * opening.top, shape, prior_shape, room=1.2)
        top = 0.76 * ceiling
        marks = two_areas(shape, (-math.inf, threshold), "accent", "posterior")
        marks += [*prior_shape.line("prior", dash="dashed", width=2), *handle(threshold, top)]
        marks += [
            Label(low, ceiling, f"H₀\n{probability(p_null)}", "accent", leader=False),
            Label(high, ceiling, f"H₁\n{probability(p_other)}", "posterior", leader=False),
            *name_labels([prior_shape, shape], ["prior", "posterior"], ["prior", "posterior"], top),
            *beyond_labels(after, opening.xlim, ceiling / 2),
        ]
        title = f"Given the data, where is {symbol}?"
        panels = [opening.panel(marks, xlabel=xlabel, ylim=(0, ceiling), title=title, weight=1.15)]
        null = f"H₀: {symbol} ≤ {threshold:.10g}"
        caption = f"Given the data, {null} has probability {probability(p_null)}. "
        p_value = None
        if statistic:
            p_value = float(statistic.at_least(statistic.observed, threshold))
            panels.append(_outcomes_panel(statistic, threshold, (low, high), p_value))
            caption += (
                f"The p-value, {probability(p_value)}, answers another question: how often "
                f"would {symbol} = {threshold:.10g} give a result this high?"
            )
        else:
            caption += "There is no p-value here, since these data name no test statistic."
        alt = f"The posterior of {xlabel} split at a threshold"
        alt += ", beside the outcomes that the threshold would give." if statistic else "."
        result = {"p_null": p_null, "p_alternative": p_other, "p_value": p_value}
        return Scene(panels, alt, caption), result

    places = [x for x in round_values((low, high)) if data.bounds[0] < x < data.bounds[1]]
    controls = prior_controls | {"threshold": slider("threshold", places, threshold)}
    return Explorer(draw, controls, Drag("threshold"))


def _outcomes_panel(statistic: Statistic, theta: float, thetas: Range, p_value: float) -> Panel:
    """Return the distribution of the outcome at `theta`, on axes that suit all of `thetas`."""
    seen, middle = statistic.observed, sum(thetas) / 2
    low, high = statistic.reach([*thetas, middle], 2)
    limits = min(low, seen), max(high, seen)
    # Each height is a difference of two tail probabilities, divided by the step between them.
    step = statistic.step or statistic.moments(middle)[1] / 100
    x = statistic.outcomes(limits, MOST_BARS + 1)
    if x.size > MOST_BARS:
        x = np.union1d(x, statistic.outcomes(statistic.reach(theta, 4), 100))
    mass = statistic.at_least(x, theta) - statistic.at_least(x + step, theta)
    shape = of_masses(x, mass / step, limits, ylabel="probability" if statistic.step else "density")
    ceiling = stepped_ceiling(0.8 / statistic.moments(middle)[1], shape)
    marks = two_areas(shape, (seen, math.inf), "purple", "muted")
    text, top = f"seen: {seen:.6g}\np: {probability(p_value)}", 0.8 * ceiling
    marks += [dashed_line(seen, top, "purple"), Label(seen, top, text, "purple")]
    title = f"If it is {theta:.10g}, what data come?"
    return shape.panel(marks, xlabel=statistic.name, ylim=(0, ceiling), title=title)
