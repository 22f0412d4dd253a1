"""A prior chosen by two statements, beside the data that it predicts."""

import math
from typing import Any

import numpy as np

from bayesgrid.distributions import Beta, Distribution, Gamma, Normal, as_distribution
from bayesgrid.distributions.families import Family
from bayesgrid.explore.common.sliders import handle, round_values, slider, uneven_slider
from bayesgrid.explore.widget.controls import Drag
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.inference import predictive
from bayesgrid.models import BinomialData, PoissonData
from bayesgrid.plot import Label, Panel, Scene
from bayesgrid.plot.scene.ranges import Range, stepped, view
from bayesgrid.plot.scene.regions import beyond_labels
from bayesgrid.plot.scene.shape_of import shape_of
from bayesgrid.plot.scene.shapes import stepped_ceiling
from bayesgrid.plot.scene.wording import in_words

SURE = 0.9
_TRIALS = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200]
_FACTORS = [0.1, 0.25, 0.5, 2, 5, 10]


def prior(
    prior: Any = None,
    data: Any = None,
    *,
    trials: int | None = None,
    exposure: float | None = None,
    xlabel: str = "θ",
) -> Explorer:
    """Drag your best guess and a value that you are 90% sure θ is below, and see what they predict.

    The controls are ``guess`` (the prior's median), ``below`` (its 0.9 quantile), and
    ``trials`` or ``exposure`` for counts. ``result`` is the prior that fits them.

    Parameters
    ----------
    prior : distribution, optional
        Where to start. Its range sets the family: Beta within 0 to 1, Gamma above 0, and
        otherwise Normal. A prior of another shape is replaced by the one with its median and 0.9
        quantile, and the title says so. The default is a guess of 0.6, below 0.8.
    data, trials, exposure : optional
        What to predict, as for `bg.predictive`. The default is the trials of `data`, or the
        average exposure of its counts. With no data, the default for a Beta is 17 trials.
    xlabel : str
        The parameter's name.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> explorer = bg.explore.prior()
    >>> explorer.set(guess=0.5, below=0.9)
    >>> round(explorer.result.a, 6), round(explorer.result.b, 6)
    (1.0, 1.0)
    """
    if prior is None:
        if exposure is not None or getattr(data, "bounds", (0, 1)) != (0, 1):
            raise ValueError("Give a prior to start from: the lecture's is for a probability.")
        prior = Beta.matching(quantiles={0.5: 0.6, SURE: 0.8})
    given = as_distribution(prior)
    low, high = given.support
    family: Any = Normal if low < 0 else Beta if high <= 1 else Gamma
    median, upper = given.quantile([0.5, SURE]).tolist()
    if median == upper:
        raise ValueError(f"Start from a wider prior: {given} is {SURE:.0%} sure of its median.")
    if trials == 0:
        raise ValueError("There is nothing to predict with trials=0.")
    if trials is None and exposure is None:
        trials, exposure = _usual_amount(family, data)

    first = family.matching(quantiles={0.5: median, SURE: upper})
    reach = np.clip(median + np.array([-4, 4]) * (upper - median), *first.support)
    xlim = view(first, include=reach)
    usual_top = 1.6 * shape_of(first, xlim).top
    opening = predictive(first, data, trials=trials, exposure=exposure, seed=1)
    places = [x for x in round_values(xlim) if first.support[0] < x < first.support[1]]
    start = float(f"{median:.10g}"), float(f"{upper:.10g}")
    is_of_family = isinstance(given, family)
    title = "Your prior" if is_of_family else f"A {family.__name__} fitted to your prior"
    controls = {
        "guess": slider("my best guess", places[:-1], start[0]),
        "below": slider(f"{SURE:.0%} sure it is below", places[1:], start[1]),
    }
    if trials is not None:
        controls["trials"] = uneven_slider("trials", _TRIALS, trials)
    if exposure is not None:
        controls["exposure"] = uneven_slider("exposure", [exposure * k for k in _FACTORS], exposure)
    usual_xlim = view(opening)

    def draw(guess: float, below: float, **amount: Any) -> tuple[Scene, Distribution]:
        if below <= guess:
            raise ValueError(
                f"You are only 50% sure that it is below your best guess, {guess:.10g}. "
                f"The value that you are {SURE:.0%} sure of must be higher."
            )
        is_as_given = is_of_family and (guess, below) == start
        fitted: Any = given if is_as_given else family.matching(quantiles={0.5: guess, SURE: below})
        predicted = predictive(fitted, data, seed=1, **amount)
        middle = predicted.eti(SURE)
        if count := amount.get("trials"):
            name = f"successes in {count:,} trial{'s' * (count > 1)}"
            limits = 0.0, min(stepped((0, max(count * xlim[1], 5)), middle.high)[1], count)
        elif exposure:
            name = f"events in an exposure of {amount['exposure']:.6g}"
            limits = stepped((0, usual_xlim[1] * amount["exposure"] / exposure), middle.high)
        else:
            name, limits = "", stepped(usual_xlim, middle.low, middle.high)
        panels = [
            _prior_panel(fitted, guess, below, xlim, usual_top, xlabel, title),
            _predicted_panel(predicted, (middle.low, middle.high), limits, name or "new data"),
        ]
        caption = (
            f"The prior that fits is {_in_brief(fitted, guess)}. It is at least {SURE:.0%} sure of "
            f"{in_words(middle)} {name or 'for the new data'}."
        )
        alt = f"A prior for {xlabel} with two handles, beside the data that it predicts."
        return Scene(panels, alt, caption), fitted

    return Explorer(draw, controls, [Drag("guess"), Drag("below")])


def _usual_amount(family: type, data: Any) -> tuple[int | None, float | None]:
    """Return the trials and the exposure to predict when neither is given."""
    if isinstance(data, BinomialData):
        return data.trials or None, None
    if isinstance(data, PoissonData):
        return None, float(data.exposure.mean()) if data.size else 1.0
    return 17 if family is Beta and data is None else None, None


def _prior_panel(
    fitted: Distribution,
    guess: float,
    below: float,
    xlim: Range,
    usual_top: float,
    xlabel: str,
    title: str,
) -> Panel:
    shape = shape_of(fitted, xlim)
    ceiling = stepped_ceiling(usual_top, shape, room=1.45)
    marks = shape.shade(-math.inf, below, "prior", 0.25) + shape.outline("prior")
    # The handles differ in height, so that both can be seen when they are close.
    marks += [*handle(guess, 0.75 * ceiling), *handle(below, 0.9 * ceiling, "accent")]
    marks += [
        Label(guess, 0.75 * ceiling, "best guess", side="left"),
        Label(below, 0.9 * ceiling, f"{SURE:.0%} below", "accent", "left"),
    ]
    return shape.panel(marks, xlabel=xlabel, ylim=(0, ceiling), title=title)


def _predicted_panel(predicted: Distribution, middle: Range, xlim: Range, name: str) -> Panel:
    shape = shape_of(predicted, xlim)
    # Start from three times the height that evenly spread data would have.
    ceiling = stepped_ceiling(3 / (xlim[1] - xlim[0]), shape)
    marks = shape.shade(*middle, "purple") + shape.outline("purple")
    marks += beyond_labels(predicted, shape.xlim, ceiling / 2)
    return shape.panel(marks, xlabel=name, ylim=(0, ceiling), title="The data that it predicts")


def _in_brief(fitted: Family, guess: float) -> str:
    """Return the prior with four digits for each parameter, except a mean that is the guess."""
    texts = [
        f"{name}={x:.{10 if math.isclose(x, guess) else 4}g}"
        for name, x in fitted._arguments().items()
    ]
    return f"{type(fitted).__name__}({', '.join(texts)})"
