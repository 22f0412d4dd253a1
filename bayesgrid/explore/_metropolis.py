"""How a Metropolis chain depends on its step size, its start and its length."""

import math
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Draws
from bayesgrid.distributions.draws.errors import Dependence
from bayesgrid.explore.common import inputs
from bayesgrid.explore.common.sliders import knob, round_values, seed_slider, slider, uneven_slider
from bayesgrid.explore.widget.controls import Drag
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.inference import posterior
from bayesgrid.inference.discrete_posterior import exact_source
from bayesgrid.plot import Contour, Curve, Label, Panel, Scene
from bayesgrid.plot.scene.marks import Mark
from bayesgrid.plot.scene.ranges import Range, stepped, view
from bayesgrid.plot.scene.shape_of import shape_of
from bayesgrid.plot.scene.shapes import Shape
from bayesgrid.plot.scene.wording import in_words, numbers

_LENGTHS = [20, 50, 100, 200, 500, 1000, 2000, 5000]
_BINS = 50
_TRACE_RUNS = 250  # A longer trace is drawn as the lowest and highest value of each of these.


def metropolis(
    d: Any = None, *, step: float | None = None, start: float | None = None, xlabel: str = "θ"
) -> Explorer:
    """Run a Metropolis chain, and see its trace beside its histogram and the true density.

    The controls are ``step``, ``start``, ``length`` and ``seed``. ``result`` is a dict of the
    ``"chain"`` (its position after each proposal, with no warm-up left out), the share of
    proposals ``"accepted"`` and the ``"effective_size"`` for its mean.

    Parameters
    ----------
    d : distribution, optional
        One with a density, or a grid or draws that came from one. The default is the lecture's
        posterior, from the triangle prior and 14 successes in 17 trials.
    step : float, optional
        The standard deviation of the normal jump that is proposed. The default is a round number
        near twice the interquartile range.
    start : float, optional
        Where the chain begins. The default is a round number near the median.
    xlabel : str
        The parameter's name.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> explorer = bg.explore.metropolis(bg.Normal(0, 1))
    >>> explorer.set(step=2, length=5000)
    >>> round(explorer.result["accepted"], 1)
    0.5
    """
    target = _with_density(posterior(inputs.TRIANGLE, inputs.DATA) if d is None else d)
    own_start = [] if start is None else [checks.number(start, "start")]
    if own_start and not target.logpdf(own_start[0]) > -math.inf:
        raise ValueError(f"A chain cannot start at {start:g}, where the density is zero.")
    limits = _limits(target, own_start)
    truth, interval = shape_of(target, limits), target.eti(0.89)
    logpdf = _tabulated_logpdf(target, limits)

    @lru_cache(8)
    def longest_chain(step: float, start: float, seed: int) -> Array:
        return _walk(logpdf, start, step, seed)

    def draw(step: float, start: float, length: int, seed: int) -> tuple[Scene, dict[str, Any]]:
        path = longest_chain(step, start, seed)[: length + 1]
        chain, moves = path[1:], int(np.count_nonzero(np.diff(path)))
        # A chain that has hardly moved has too few values for its autocorrelation to be estimated.
        effective = min(Dependence().effective_size(chain), moves + 1)
        title = f"{moves / length:.1%} accepted; effective size {effective:,.0f}"
        panels = [_trace_panel(path, limits, xlabel, title), _histogram_panel(chain, truth)]
        ends = numbers(*Draws(chain).quantile([0.055, 0.945]), scale=interval.width)
        caption = (
            f"The chain accepted {moves:,} of {length:,} proposals, and its effective size is "
            f"{effective:,.0f}. Its 89% interval is {ends[0]} to {ends[1]}; the true one is "
            f"{in_words(interval, interval.width)}."
        )
        alt = f"The trace of a chain for {xlabel}, beside its histogram and the true density."
        result = {"chain": chain.copy(), "accepted": moves / length, "effective_size": effective}
        return Scene(panels, alt, caption), result

    controls = {
        "step": _step_slider(target, step),
        "start": _start_slider(target, limits, own_start),
        "length": uneven_slider("length", _LENGTHS, 1000),
        "seed": seed_slider(),
    }
    return Explorer(draw, controls, Drag("start", axis="y"))


def _with_density(d: Any) -> Continuous:
    target = exact_source(inputs.distribution(d))
    if not isinstance(target, Continuous):
        raise ValueError(
            f"Metropolis needs a density, but {target} has only separate values. Give it a "
            "posterior from a continuous prior, such as bg.posterior(bg.Beta(1, 1), data)."
        )
    return target


def _limits(target: Continuous, include: list[float]) -> Range:
    """Return the usual view of the target, widened where a chain can go beyond it."""
    low, high = view(target, include=include)
    margin = 0.1 * (high - low)
    wider = np.clip([low - margin, high + margin], *target.support)
    return min(low, wider[0]), max(high, wider[1])


def _step_slider(target: Continuous, step: float | None) -> Any:
    """Return a slider over round step sizes, from far too small to far too large."""
    good = 2 * target.eti(0.5).width
    power = math.floor(math.log10(good))
    steps = [float(f"{k}e{p}") for p in range(power - 2, power + 3) for k in (1, 2, 5)]
    nearest = min(steps, key=lambda each: abs(math.log(each / good)))
    return uneven_slider(
        "step size", steps, nearest if step is None else checks.positive(step, "step")
    )


def _start_slider(target: Continuous, limits: Range, own: list[float]) -> Any:
    """Return a slider over round values at which the density is not zero."""
    values = np.array(round_values(limits, 20))
    starts = values[np.isfinite(target.logpdf(values))].tolist() or [target.mode()]
    median = target.median()
    return slider("start", starts, own[0] if own else min(starts, key=lambda x: abs(x - median)))


def _tabulated_logpdf(target: Continuous, limits: Range) -> Callable[[float], float]:
    """Return the log density as a straight line on each of about 5,000 cells.

    A chain needs one density at a time. Looking it up is far quicker than computing it.
    """
    low, high = limits
    beyond = (high - low) * np.geomspace(1e-3, 1e6, 400)
    quantiles = target.quantile(np.linspace(0.001, 0.999, 200))
    edges = np.concatenate([np.linspace(low, high, 4001), low - beyond, high + beyond, quantiles])
    edges = np.unique(np.clip(edges, *target.support))
    middles = (edges[:-1] + edges[1:]) / 2
    with np.errstate(all="ignore"):
        logs = np.nan_to_num(target.logpdf(middles), nan=-np.inf, posinf=-np.inf, neginf=-np.inf)
        slopes = np.nan_to_num(np.diff(target.logpdf(edges)) / np.diff(edges), posinf=0, neginf=0)
    outside = (0.0, -math.inf, 0.0)
    cells = [outside, *np.column_stack([middles, logs, slopes]).tolist(), outside]
    boundaries = edges.tolist()

    def logpdf(x: float) -> float:
        middle, log, slope = cells[bisect_right(boundaries, x)]
        return log + slope * (x - middle)

    return logpdf


def _walk(logpdf: Callable[[float], float], start: float, step: float, seed: int) -> Array:
    """Return the start, and the position after each proposal of the longest chain."""
    rng = np.random.default_rng(seed)
    jumps, log_uniforms = rng.normal(0, step, _LENGTHS[-1]), np.log(rng.random(_LENGTHS[-1]))
    here, log_here, path = start, logpdf(start), [start]
    for jump, log_uniform in zip(jumps.tolist(), log_uniforms.tolist(), strict=True):
        log_there = logpdf(here + jump)
        if log_uniform < log_there - log_here:
            here, log_here = here + jump, log_there
        path.append(here)
    return np.array(path)


def _trace_panel(path: Array, limits: Range, name: str, title: str) -> Panel:
    length = path.size - 1
    shown = np.arange(path.size)
    if length > 2 * _TRACE_RUNS:
        runs = path[1:].reshape(_TRACE_RUNS, -1)
        firsts = 1 + runs.shape[1] * np.arange(_TRACE_RUNS)
        shown = np.unique([0, *(firsts + runs.argmin(axis=1)), *(firsts + runs.argmax(axis=1))])
    marks = [Curve(shown, path[shown], width=1.3), knob(0, path[0])]
    return Panel(marks, (0, length), limits, "iteration", name, title, whole_x=True, weight=2.1)


def _histogram_panel(chain: Array, truth: Shape) -> Panel:
    """Return the histogram on its side, so that it shares the trace's vertical axis."""
    counts, edges = np.histogram(chain, _BINS, truth.xlim)
    heights = counts / (chain.size * np.diff(edges))
    outline = np.concatenate([[0], np.repeat(heights, 2), [0]])
    peak = truth.x[np.minimum(truth.y, truth.top).argmax()]
    marks: list[Mark] = [
        Contour(outline, np.repeat(edges, 2), opacity=0.35, width=1.2),
        Curve(truth.y, truth.x, "ink", "dashed", 2),
        Label(truth.top, peak, "true", side="right"),
    ]
    xlim = stepped((0, 1.6 * truth.top), heights.max())
    return Panel(marks, xlim, truth.xlim, "density", "", "Its histogram", yticks=())
