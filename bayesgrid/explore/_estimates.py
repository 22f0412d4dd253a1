"""Which loss each point estimate minimises."""

import math
from functools import cache
from typing import Any

import numpy as np
from ipywidgets import ToggleButtons

from bayesgrid.common.types import Array
from bayesgrid.distributions import Distribution, UndefinedError
from bayesgrid.explore.common import inputs
from bayesgrid.explore.common.sliders import handle, round_step, round_values, slider
from bayesgrid.explore.widget.controls import Drag
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.plot import Curve, Label, Markers, Panel, Scene, segments
from bayesgrid.plot.scene.marks import Mark
from bayesgrid.plot.scene.ranges import bulk, close_view, tolerance
from bayesgrid.plot.scene.regions import area_label
from bayesgrid.plot.scene.shape_of import shape_of
from bayesgrid.plot.scene.shapes import Shape
from bayesgrid.plot.scene.wording import numbers, percent, probability
from bayesgrid.plot.summaries import ESTIMATE_STYLES, point_estimates

_BEST = {"squared": "mean", "absolute": "median", "all-or-nothing": "mode"}


def estimates(d: Any = None, *, xlabel: str = "θ") -> Explorer:
    """Drag a guess, and see what it is expected to cost under three kinds of loss.

    The controls are ``loss`` and ``guess``. ``result`` is the expected loss. All-or-nothing
    loss is 1 for missing by more than a narrow margin, and otherwise 0. The best guess is named
    only once the slider has reached it.

    Parameters
    ----------
    d : distribution, optional
        Any distribution, grid or draws. The default is the lecture's Beta(15, 4).
    xlabel : str
        The parameter's name.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> explorer = bg.explore.estimates()
    >>> explorer.set(loss="squared", guess=15 / 19)
    >>> round(explorer.result, 5)  # the posterior variance
    0.00831
    """
    d = inputs.distribution(d)
    found = point_estimates(d)
    shape = shape_of(d, close_view(d, found.values()))
    (low, high), separate = shape.xlim, shape.has_bars
    margin = 0.0 if separate else round_step(high - low, 60)
    places = round_values(shape.xlim) + (shape.x.tolist() if separate else [])
    start = min(places, key=lambda x: abs(x - d.quantile(0.15)))
    guesses = slider("your guess", round_values(shape.xlim), start, *found.values(), *places)
    xs = np.array([x for _, x in guesses.options])
    scale = np.ptp(bulk(d)) or high - low
    losses = cache(lambda loss: _expected_loss(d, loss, margin, xs))

    def draw(loss: str, guess: float) -> tuple[Scene, float]:
        curve, name = losses(loss), _BEST[loss]
        cost, color = float(curve[np.searchsorted(xs, guess)]), ESTIMATE_STYLES[name][0]
        shown, best = numbers(guess, found.get(name, guess), scale=scale)
        above = _penalty_marks(shape, d, loss, guess, margin) + handle(guess, shape.top * 1.15)
        above.insert(0, Label(guess, shape.top * 1.15, f"guess {shown}", side="left"))

        ylim = _loss_limits(curve, loss)
        below: list[Mark] = [Curve(xs, curve, color), Markers(guess, cost, radius=7)]
        write = probability if loss == "all-or-nothing" else "{:.3g}".format
        caption = f"Your guess, {shown}, has an expected loss of {write(cost)}"
        if loss == "all-or-nothing":
            caption += ": the chance of missing" + f" by more than {margin:g}" * (margin > 0)
        at = found.get(name, guess)
        least = curve[np.abs(xs - at).argmin()]
        if name not in found:
            caption += ". No one guess is best, since there is no single mode."
        elif abs(guess - at) < round_step(high - low) or cost <= least:
            below += [segments(at, ylim[0], at, ylim[1], color=color, dash="dashed", width=1.5)]
            below += [Label(at, 0.2 * ylim[0] + 0.8 * ylim[1], f"{name} {best}", color, "right")]
            lead = "As the margin shrinks, the" if name == "mode" and margin else "The"
            caption += f". {lead} best guess is the {name}, {best}, with a loss of {write(least)}."
        else:
            caption += ". Can you find a guess that costs less?"
        panels = [
            shape.panel(above, xlabel="", ylim=(0, shape.top * 1.35)),
            Panel(below, shape.xlim, ylim, xlabel, "expected loss", whole_x=shape.whole),
        ]
        alt = f"The distribution of {xlabel} with a guess, above the expected loss of every guess."
        return Scene(panels, alt, caption, height=360, stacked=True), cost

    opening = "all-or-nothing"
    for loss in ("absolute", "squared"):
        try:
            losses(loss)
        except ValueError:
            break
        opening = loss
    kinds = ToggleButtons(options=list(_BEST), value=opening, description="loss")
    return Explorer(draw, {"loss": kinds, "guess": guesses}, Drag("guess"))


def _expected_loss(d: Distribution, loss: str, margin: float, guesses: Array) -> Array:
    """Return the expected loss of each of the sorted `guesses`."""
    first, last = guesses[[0, -1]]
    if loss == "all-or-nothing":
        return 1 - (d.cdf(guesses + margin) - d.cdf(guesses - margin - tolerance((first, last))))
    try:
        mean, variance = d.mean(), d.std() ** 2 if loss == "squared" else 0.0
    except UndefinedError:
        mean = variance = math.inf
    if not math.isfinite(mean + variance):
        raise ValueError(
            f"The tails are so heavy that every guess has an infinite expected {loss} loss. "
            "Try another loss."
        )
    if loss == "squared":
        return variance + (guesses - mean) ** 2
    # The slope of the expected absolute loss is P(θ < guess) − P(θ > guess).
    x = np.union1d(guesses, np.linspace(first, last, 2001))
    rises = (2 * d.cdf((x[1:] + x[:-1]) / 2) - 1) * np.diff(x)
    at_first = d.expect(lambda theta: abs(theta - first))
    return at_first + np.interp(guesses, x, np.append(0, np.cumsum(rises)))


def _loss_limits(curve: Array, loss: str) -> tuple[float, float]:
    if loss == "all-or-nothing":
        depth = 1 - curve.min() or 1.0
        return max(1 - 1.25 * depth, 0), 1 + 0.1 * depth
    return 0.0, 1.1 * float(curve.max())


def _penalty_marks(
    shape: Shape, d: Distribution, loss: str, guess: float, margin: float
) -> list[Mark]:
    """Return the distribution, marked to show what this loss depends on."""
    color = ESTIMATE_STYLES[_BEST[loss]][0]
    low, high = shape.xlim
    if loss == "all-or-nothing":
        reach = margin or tolerance(shape.xlim)
        return shape.filled() + shape.shade(guess - reach, guess + reach, color, 0.7)
    if loss == "absolute":
        marks = shape.shade(low, guess, "muted", 0.3) + shape.shade(guess, high, opacity=0.2)
        sides = [(low, guess, d.prob(below=guess)), (guess, high, d.prob(above=guess))]
        labels = [area_label(shape, a, b, percent(p)) for a, b, p in sides]
        return [*marks, *shape.outline(), *labels]
    x = np.clip(guess + (high - low) * np.linspace(-0.36, 0.36, 61), low, high)
    parabola = shape.top * (3 * (x - guess) / (high - low)) ** 2
    arms = [guess - (high - low) / 4, guess + (high - low) / 4]
    side = min((x for x in arms if low <= x <= high), key=shape.height)
    label = Label(side, shape.top * (3 / 4) ** 2, "loss (scaled)", color)
    return [*shape.filled(), Curve(x, parabola, color, "dotted", 2), label]
