"""How often a credible interval holds the truth."""

from functools import lru_cache
from typing import Any

import numpy as np
from ipywidgets import ToggleButtons

from bayesgrid.common.formatting import format_percent
from bayesgrid.common.types import Array
from bayesgrid.distributions import Discrete
from bayesgrid.explore.common import inputs
from bayesgrid.explore.common.priors import adjustable_prior
from bayesgrid.explore.common.sliders import handle, mass_slider, round_values, seed_slider, slider
from bayesgrid.explore.common.studies import LongRun, Studies, check_proper, long_run, repeat_study
from bayesgrid.explore.widget.controls import Drag
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.plot import Curve, Label, Markers, Panel, Scene, segments
from bayesgrid.plot.scene.marks import Mark
from bayesgrid.plot.scene.ranges import Range, bulk, view
from bayesgrid.plot.scene.updating import update_view
from bayesgrid.plot.scene.wording import percent

_FIXED, _DRAWN = "fixed", "drawn from the prior"
_PERCENTS = tuple((percent, str(percent)) for percent in range(0, 101, 25))


def coverage(
    prior: Any = None, data: Any = None, mass: float = 0.89, *, xlabel: str = "θ"
) -> Explorer:
    """Repeat the study, and count the equal-tailed credible intervals that hold the true θ.

    The controls are ``truth`` (fixed, or drawn from the prior), ``theta``, ``prior_weight``,
    ``trials``, ``mass`` and ``seed``. Beside the studies is the long-run coverage at each θ,
    of the credible interval and of the exact (for trials, Clopper–Pearson) confidence interval.
    `ModelData` gives 12 studies instead of 50, more slowly, and no long-run coverage.

    ``result`` is a dict: each study's ``"thetas"``, ``"lows"`` and ``"highs"``, the number of
    ``"hits"``, and the ``"long_run"`` coverage.

    Parameters
    ----------
    prior, data : optional
        As for `bg.posterior`; the data give the kind and size of the study. The defaults are
        a flat prior and 17 trials.
    mass : float
        The probability that the intervals hold at first.
    xlabel : str
        The parameter's name.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> explorer = bg.explore.coverage()
    >>> explorer.set(theta=0.75, prior_weight=20)
    >>> round(explorer.result["long_run"], 3)
    0.353
    """
    prior, data = inputs.problem(prior, data)
    if not data.most_resized:
        raise ValueError(
            "These data cannot simulate a repeat of the study, as a Likelihood or a model with "
            "covariates cannot. It takes a model that is the same for every observation."
        )
    check_proper(prior)
    prior = inputs.updated(prior, inputs.resized(data, 0))  # cut to the parameter's range
    post, symbol = inputs.updated(prior, data), inputs.symbol(xlabel)
    low, high = update_view(prior, data, post)
    room = 0.5 * np.ptp(bulk(post))
    low, high = np.clip([low - room, high + room], *data.bounds).tolist()
    # Whether most values drawn from the prior would fall off the axis.
    vague = np.ptp(view(prior)) > 1.5 * (high - low)
    thetas = round_values((low, high))
    if isinstance(prior, Discrete):
        shown = prior.values[(prior.values >= low) & (prior.values <= high)]
        thetas = shown[:: shown.size // 102 + 1].tolist()
    places = np.union1d(np.linspace(low, high, 301), thetas)
    prior_controls, build_prior = adjustable_prior(prior, (low, high))

    @lru_cache(8)
    def rates_at(weight: float, trials: int, mass: float) -> LongRun | None:
        before = build_prior(prior_weight=weight)
        return long_run(before, inputs.resized(data, trials), mass, places)

    @lru_cache(8)
    def studies_at(fixed: float | None, weight: float, trials: int, seed: int) -> Any:
        before = build_prior(prior_weight=weight)
        return repeat_study(before, inputs.resized(data, trials), fixed, seed)

    def draw(
        truth: str, theta: float, prior_weight: float, trials: int, mass: float, seed: int
    ) -> tuple[Scene, dict[str, Any]]:
        fixed = theta if truth == _FIXED else None
        studies = studies_at(fixed, prior_weight, trials, seed)(mass)
        hits, level = int(studies.hit.sum()), format_percent(mass)
        count = f"{hits} of {studies.hit.size}"
        title = f"{count} intervals hold {symbol}"
        panels = [_studies_panel(studies, fixed, vague, (low, high), xlabel, title)]
        setting = "drawn from the prior each time" if fixed is None else f"fixed at {theta:.10g}"
        caption = f"With {symbol} {setting}, {count} studies give a credible interval ({level})"
        caption += " that holds it."
        rate = None
        if rates := rates_at(prior_weight, trials, mass):
            rate = rates.average if fixed is None else float(rates.credible[places == theta][0])
            panels.append(_rates_panel(places, rates, mass, fixed, rate, symbol))
            caption += f" In the long run, {percent(rate)} do."
        if fixed is not None:
            caption += f" Only a confidence interval promises {level} at every {symbol}."
        alt = f"Credible intervals from repeated studies, marked where they miss the true {xlabel}."
        result = studies._asdict() | {"hits": hits, "long_run": rate}
        return Scene(panels, alt, caption, height=310), result

    median = post.median()
    controls = {
        "truth": ToggleButtons(options=[_FIXED, _DRAWN], description="the truth is"),
        "theta": slider("fixed value", thetas, min(thetas, key=lambda x: abs(x - median))),
        "prior_weight": prior_controls["prior_weight"],
        "trials": inputs.trials_slider(data, least=1),
        "mass": mass_slider(mass),
        "seed": seed_slider(),
    }
    unused = {"theta": lambda values: values["truth"] == _DRAWN}
    return Explorer(draw, controls, Drag("theta"), disabled=unused)


def _studies_panel(
    studies: Studies, fixed: float | None, vague: bool, xlim: Range, xlabel: str, title: str
) -> Panel:
    """Return one row for each study, thick and orange if its interval misses."""
    (true, lows, highs), hit = studies, studies.hit
    if vague and fixed is None:  # Move each true value to 0.
        true, lows, highs = 0 * true, lows - true, highs - true
        half = (xlim[1] - xlim[0]) / 2
        xlim, xlabel = (-half, half), "distance from the truth"
    rows = np.arange(1, hit.size + 1)
    marks: list[Mark] = []
    for kept, color, width in [(hit, "sky", 2), (~hit, "accent", 3.2)]:
        marks.append(
            segments(lows[kept], rows[kept], highs[kept], rows[kept], color=color, width=width)
        )
        single = kept & (lows == highs)  # An interval of one value has no length to see.
        marks.append(Markers(lows[single], rows[single], color, radius=3))
    marks += (
        [Markers(true, rows, radius=2.3)] if fixed is None else handle(fixed, 1.04 * hit.size + 1)
    )
    return Panel(marks, xlim, (0, 1.07 * hit.size + 1), xlabel, "studies", title, yticks=())


def _rates_panel(
    places: Array, rates: LongRun, mass: float, fixed: float | None, rate: float, symbol: str
) -> Panel:
    """Return the long-run coverage at every θ, with `rate` marked."""
    low, high, quarter = places[0], places[-1], places.size // 4
    credible, confidence = 100 * rates.credible, 100 * rates.confidence
    marks: list[Mark] = [
        segments(low, 100 * mass, high, 100 * mass, color="muted", dash="dashed", width=1.5),
        Curve(places, confidence, "purple", width=1.8),
        Curve(places, credible, width=2.2),
        Label(places[quarter], confidence[quarter], "confidence", "purple"),
        Label(places[2 * quarter], credible[2 * quarter], "credible", "posterior", "below"),
    ]
    if fixed is None:
        marks.append(segments(low, 100 * rate, high, 100 * rate, color="ink", width=2.5))
        marks.append(Label(places[-quarter], 100 * rate, "its average"))
    else:
        marks.append(Markers(fixed, 100 * rate, radius=7))
    title = "% that hold it in the long run"
    return Panel(marks, (low, high), (0, 118), f"true {symbol}", "", title, yticks=_PERCENTS)
