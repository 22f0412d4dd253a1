"""The steps of grid approximation."""

from functools import lru_cache
from typing import Any

import numpy as np
from ipywidgets import ToggleButtons

from bayesgrid.common.types import Array
from bayesgrid.distributions import Discrete, Triangle
from bayesgrid.explore.common import inputs
from bayesgrid.explore.common.inputs import POINTS, grid_of
from bayesgrid.explore.common.priors import adjustable_prior, movable_peak
from bayesgrid.explore.common.sliders import knob, uneven_slider
from bayesgrid.explore.widget.controls import Drag
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.inference import Grid
from bayesgrid.plot import Curve, Label, Markers, Panel, Scene
from bayesgrid.plot.comparisons import grid_marks
from bayesgrid.plot.scene.marks import Mark
from bayesgrid.plot.scene.ranges import stepped
from bayesgrid.plot.scene.shape_of import of_masses, shape_of
from bayesgrid.plot.scene.shapes import Shape, stepped_ceiling
from bayesgrid.plot.scene.updating import update_view
from bayesgrid.plot.scene.wording import probability

# Each step's colour, title and y axis.
_STEPS = {
    "prior": ("prior", "The prior at each point", "density"),
    "likelihood": ("likelihood", "The likelihood at each point", "likelihood"),
    "product": ("purple", "Prior × likelihood", "product"),
    "normalised": ("posterior", "Each product ÷ their sum", "probability"),
}


def grid(prior: Any = None, data: Any = None, *, xlabel: str = "θ") -> Explorer:
    """Step through a grid approximation, moving the prior and the number of points.

    The controls are ``step``, ``points`` and the triangle's ``peak``; another prior has the
    sliders of `update` instead, and a discrete one keeps its own points. ``result`` is the grid.

    Parameters
    ----------
    prior, data : optional
        As for `bg.grid`. The defaults are the lecture's triangle and 14 successes in 17 trials.
    xlabel : str
        The parameter's name.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> explorer = bg.explore.grid()
    >>> explorer.set(points=1001)
    >>> round(explorer.result.prob(above=0.75), 4)
    0.555
    """
    prior, data = inputs.problem(prior, data, inputs.TRIANGLE)
    post = inputs.updated(prior, data)
    bounds = update_view(prior, data, post)
    drag = Drag("peak") if isinstance(prior, Triangle) else None
    controls, build_prior = (movable_peak if drag else adjustable_prior)(prior, bounds)
    if not (separate := isinstance(prior, Discrete)):
        controls["points"] = uneven_slider("grid points", POINTS, 21)

    @lru_cache(8)
    def exact(**values: float) -> tuple[Any, Shape]:
        before = build_prior(**values)
        return before, shape_of(inputs.updated(before, data), bounds, density=not separate)

    fine = grid_of(prior, data, bounds, POINTS[-1])
    # Large data make the likelihood underflow; then it is shown relative to its peak.
    peak = float(data.log_likelihood(fine.values).max())
    shift = peak if abs(peak) > 200 else 0.0
    usual = grid_of(prior, data, bounds, 21)
    # The usual height of each step's bars, so that its axis holds still as the controls move.
    tops = {step: heights.max() for step, heights in _columns(usual, shift).items()}
    tops["prior"] = max(tops["prior"], shape_of(prior, bounds).top if prior.is_proper else 0)
    tops["likelihood"] = np.exp(peak - shift)
    tops["product"] = min(2 * tops["product"], tops["prior"] * tops["likelihood"])
    tops["normalised"] = min(2 * tops["normalised"], 1)
    truth_top = shape_of(post, bounds, density=not separate).top
    margin = (bounds[1] - bounds[0]) / 25
    xlim = (bounds[0] - margin, bounds[1] + margin)

    def draw(step: str, points: int = 0, **values: float) -> tuple[Scene, Grid]:
        before, truth = exact(**values)
        result = grid_of(before, data, bounds, points)
        columns, (color, title, ylabel) = _columns(result, shift), _STEPS[step]
        marks = of_masses(result.values, columns[step], bounds).filled(color)
        ylim = stepped((0, 1.25 * tops[step]), 1.05 * columns[step].max())
        if result.values.size <= 51:
            marks.append(Markers(result.values, 0 * result.values, radius=2.5))
        if drag:
            marks += _triangle(before, tops[step], step)
        if shift and step in ("likelihood", "product"):
            ylabel += " (scaled)"
        if separate and step == "prior":
            ylabel = "probability"
        panels = [Panel(marks, xlim, ylim, xlabel, ylabel, title)]
        alt = f"Bars on a grid of {xlabel}. {title}."
        if not separate:
            bars = shape_of(result, bounds, density=True)
            marks = grid_marks("grid", bars, truth)
            ylim = (0, stepped_ceiling(1.45 * truth_top, bars, truth))
            panels.append(
                Panel(marks, xlim, ylim, xlabel, "probability ÷ step", "The result, as a density")
            )
            alt += " Beside them, the grid's posterior under the true density."
        return Scene(panels, alt, _caption(step, result, columns, shift, separate)), result

    steps = ToggleButtons(options=list(_STEPS), description="step")
    return Explorer(draw, {"step": steps} | controls, drag)


def _columns(result: Grid, shift: float) -> dict[str, Array]:
    prior = result.prior.mass if isinstance(result.prior, Discrete) else np.exp(result._log_prior)
    likelihood = np.exp(result.data.log_likelihood(result.values) - shift)
    return dict(zip(_STEPS, [prior, likelihood, prior * likelihood, result.mass], strict=True))


def _triangle(prior: Triangle, top: float, step: str) -> list[Mark]:
    """Return the triangle's outline with a knob on its peak, to drag in every step."""
    if step == "prior":
        top = prior.pdf(prior.peak)
    outline = Curve([prior.low, prior.peak, prior.high], [0, top, 0], "prior", "dashed", 1.5)
    name = "drag the peak" if step == "prior" else "prior (scaled)"
    return [outline, knob(prior.peak, top, "prior"), Label(prior.peak, top * 1.04, name, "prior")]


def _caption(
    step: str, result: Grid, columns: dict[str, Array], shift: float, separate: bool
) -> str:
    count, total = f"{result.values.size:,} points", columns[step].sum()
    if step == "prior" and separate:
        return f"The prior gives a probability to each of {count}, and these add up to 1."
    if step == "prior":
        return (
            f"Choose {count}, a step of {result.step:.3g} apart, and read off the prior at each. "
            f"These are densities, not probabilities: they add up to {total:.4g}."
        )
    if step == "likelihood":
        best = result.values[columns[step].argmax()]
        return (
            f"At each of the {count}, ask how likely that value makes the data "
            f"({result.data.in_brief()}). The likelihood is highest at {best:.6g}."
        )
    if step == "product":
        return (
            "Multiply prior by likelihood, point by point. The products have the posterior's "
            f"shape, but add up to {total:.3g}{' as scaled here' if shift else ''}."
        )
    tallest = (
        f"Divide by their sum, and the {count} share a probability of 1. "
        f"The tallest has {probability(result.mass.max())}"
    )
    if separate:
        return f"{tallest}."
    return (
        f"{tallest}, which shrinks with more points; ÷ the step it is a density of "
        f"{result.density.max():.3g}, which settles."
    )
