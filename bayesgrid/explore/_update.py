"""How prior and likelihood combine."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from ipywidgets import SelectionSlider

from bayesgrid.distributions import Distribution
from bayesgrid.explore.common import inputs
from bayesgrid.explore.common.priors import adjustable_prior, reshaped
from bayesgrid.explore.common.sliders import round_values, slider
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.plot import Band, Label, Scene
from bayesgrid.plot.scene.marks import Mark
from bayesgrid.plot.scene.ranges import Range
from bayesgrid.plot.scene.regions import beyond_labels
from bayesgrid.plot.scene.shapes import stepped_ceiling
from bayesgrid.plot.scene.updating import update_marks, update_shapes, update_view
from bayesgrid.plot.scene.wording import in_words, numbers


def update(prior: Any = None, data: Any = None, *, xlabel: str = "θ") -> Explorer:
    """Move the prior and the data, and watch the posterior follow.

    The controls are ``prior_mean`` (for a Beta, Gamma or Normal prior), ``prior_weight``,
    ``trials``, ``share`` of successes (``average`` for counts and measurements) and
    ``rule_out_above``, which makes the prior zero beyond a point. ``result`` is the posterior.

    Parameters
    ----------
    prior, data : optional
        As for `bg.posterior`. The defaults are a flat prior and 14 successes in 17 trials.
    xlabel : str
        The parameter's name.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> explorer = bg.explore.update()
    >>> explorer.set(prior_weight=20)
    >>> explorer.result
    Beta(a=24, b=13)
    """
    prior, data = inputs.problem(prior, data)
    post = inputs.updated(prior, data)
    xlim = update_view(prior, data, post)
    opening = update_shapes(prior, data, post, xlim)
    usual = max(2.0 * opening["posterior"].top, *(1.2 * shape.top for shape in opening.values()))
    drawn_xlim = min(s.xlim[0] for s in opening.values()), max(s.xlim[1] for s in opening.values())
    prior_controls, build_prior = adjustable_prior(prior, xlim)

    @lru_cache(32)
    def prior_at(cut: float, **values: float) -> Distribution:
        return reshaped(build_prior(**values), cut=cut)

    def draw(trials: int, rule_out_above: float, **values: float) -> tuple[Scene, Distribution]:
        seen = inputs.resized(data, trials, values.pop(data.average_name, None))
        before = prior_at(rule_out_above, **values)
        after = inputs.updated(before, seen)
        shapes = update_shapes(before, seen, after, xlim)
        ceiling = stepped_ceiling(usual, *shapes.values())
        marks = update_marks(shapes, ceiling) + beyond_labels(after, drawn_xlim, ceiling / 2)
        marks = _ruled_out(rule_out_above, drawn_xlim, ceiling, marks)
        panel = opening["posterior"].panel(marks, xlabel=xlabel, xlim=drawn_xlim, ylim=(0, ceiling))
        alt = f"The prior, the scaled likelihood and the posterior of {xlabel}."
        caption = _caption(before, seen, after, xlim)
        if rule_out_above < math.inf:
            caption += f" Above {rule_out_above:.10g} the prior is zero, so the posterior is too."
        return Scene([panel], alt, caption), after

    controls = prior_controls | {"trials": inputs.trials_slider(data)}
    if not math.isnan(data.average):
        controls[data.average_name] = slider(data.average_label, round_values(xlim), data.average)
    cuts = slider("rule out above", round_values(xlim, 20)[1:-1], sum(xlim) / 2).options
    controls["rule_out_above"] = SelectionSlider(
        options=[*cuts, ("nothing", math.inf)], value=math.inf, description="rule out above"
    )
    averages = controls.keys() & {data.average_name}
    unused = dict.fromkeys(averages, lambda values: values["trials"] == 0)
    return Explorer(draw, controls, disabled=unused)


def _ruled_out(cut: float, xlim: Range, ceiling: float, marks: list[Mark]) -> list[Mark]:
    if cut == math.inf:
        return marks
    shadow = Band([cut, xlim[1]], [ceiling, ceiling], "muted", 0.15)
    note = Label((cut + xlim[1]) / 2, ceiling, "ruled out", "muted", "below", leader=False)
    return [shadow, *marks, note]


def _caption(before: Distribution, seen: Any, after: Distribution, xlim: Range) -> str:
    interval, scale = after.eti(0.89), (xlim[1] - xlim[0]) / 2
    medians = numbers(after.median(), before.median() if before.is_proper else np.inf, scale=scale)
    start = f"The prior's median is {medians[1]}. " if before.is_proper else ""
    return (
        f"{start}With {seen.in_brief()}, the posterior's median is {medians[0]} "
        f"and its 89% interval is {in_words(interval, scale)}."
    )
