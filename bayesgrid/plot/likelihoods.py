"""Plots of the likelihood: alone, and between the prior and the posterior."""

from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayesgrid.common.types import Array
from bayesgrid.distributions import Density, Discrete, Distribution, UndefinedError, as_distribution
from bayesgrid.inference import posterior
from bayesgrid.models.base import Data
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.plot.render.axes import draw
from bayesgrid.plot.scene import regions
from bayesgrid.plot.scene.marks import Label, Scene
from bayesgrid.plot.scene.named import by_name, named_bars
from bayesgrid.plot.scene.ranges import Range, bulk, checked_range, view
from bayesgrid.plot.scene.shape_of import of_curve, of_masses, shape_of
from bayesgrid.plot.scene.shapes import ceiling_of
from bayesgrid.plot.scene.updating import update_marks, update_shapes, update_view
from bayesgrid.plot.scene.wording import numbers

_LARGEST_LOG = 600  # Floats end near exp(±709).
_MOST_WHOLE = 1_000_000
_NEEDS_XLIM = "so say which values of θ to show, as in xlim=(0, 10)."


def update(
    prior: Any,
    data: Any,
    *,
    xlabel: str = "θ",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the prior, the likelihood scaled to a total of 1, and the posterior.

    See `density` for keywords.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> ax = bg.plot.update(bg.Beta(4, 4), bg.BinomialData(successes=14, trials=17))
    >>> [label.get_text() for label in ax.texts]
    ['posterior', 'likelihood (scaled)', 'prior']
    """
    post = posterior(prior, data)
    prior = as_distribution(prior).covering(data.log_weight_on)
    if names := by_name(prior):
        scaled = posterior(Discrete(list(names)), data)
        series = {
            "prior": names,
            "likelihood (scaled)": by_name(scaled),
            "posterior": by_name(post),
        }
        return draw(named_bars(series, ["prior", "likelihood", "posterior"], xlabel, title), ax)
    xlim = checked_range(xlim) or update_view(prior, data, post)
    shapes = update_shapes(prior, data, post, xlim)
    ceiling = ceiling_of(shapes.values())
    panel = shapes["posterior"].panel(
        update_marks(shapes, ceiling), xlabel=xlabel, title=title or "", ylim=(0, ceiling)
    )
    low, high = numbers(*post.quantile([0.05, 0.95]))
    alt = (
        f"The prior, the scaled likelihood and the posterior of {xlabel}. "
        f"The posterior's middle 90% runs from {low} to {high}."
    )
    return draw(Scene([panel], alt), ax)


@np.errstate(divide="ignore")
def likelihood(
    data: Data,
    *,
    xlabel: str = "θ",
    title: str | None = None,
    xlim: Range | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the likelihood of any data, and mark the maximum likelihood estimate.

    A likelihood too small or large for a float is divided by its highest value. One that does
    not fall away on both sides needs `xlim`. If the model takes only whole numbers, each gets a
    bar. See `density` for keywords.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.plot.likelihood(bg.BinomialData(successes=14, trials=17)).texts[0].get_text()
    'highest at 0.824'
    """
    if not isinstance(data, Data):
        raise TypeError(
            "This plot needs data, such as bg.BinomialData(successes=14, trials=17) or "
            f"bg.Likelihood(function), not {type(data).__name__}."
        )
    data.check_one_parameter()
    xlim = checked_range(xlim)
    scaled = None if data.hypotheses else _under_a_flat_prior(data, xlim)
    if scaled is None:
        equal = Discrete(data.hypotheses or _whole_numbers(data, xlim))
        logs = data.log_weight_on(equal.values, equal.names)
        if logs.max() == -np.inf:
            where = "under every hypothesis" if data.hypotheses else "at every θ that was tried"
            raise ValueError(f"The likelihood is zero {where}{' within xlim' if xlim else ''}.")
        heights, ylabel = _heights(logs + data.log_offset)
        if equal.names:
            series = {"": dict(zip(equal.names, heights, strict=True))}
            return draw(named_bars(series, ["likelihood"], xlabel, title, ylabel), ax)
        scaled = Discrete.from_logs(equal.values, logs)
        shape = of_masses(equal.values, heights, xlim or view(equal if data.hypotheses else scaled))
    else:
        outline = shape_of(scaled, xlim)
        x = np.unique(np.clip(outline.x, *scaled.support))
        with np.errstate(all="ignore"):
            heights, ylabel = _heights(data.log_weight(x) + data.log_offset)
        shape = of_curve(x, heights, outline.xlim)

    marks, alt = shape.filled("likelihood"), f"The likelihood of {xlabel}."
    best = None
    with suppress(UndefinedError):
        best = scaled.mode()
    # A maximum at an end of the user's xlim is not labelled: the true one may lie beyond it.
    if best is not None and (best in data.bounds or not xlim or xlim[0] < best < xlim[1]):
        text = f"highest at {numbers(best, scale=np.ptp(bulk(scaled)))[0]}"
        top = shape.height(best)
        marks += [
            regions.dashed_line(best, top, "likelihood"),
            Label(best, top, text, "likelihood"),
        ]
        alt += f" It is {text}."
    panel = shape.panel(marks, xlabel=xlabel, ylabel=ylabel, title=title or "")
    return draw(Scene([panel], alt), ax)


def _under_a_flat_prior(data: Data, xlim: Range | None) -> Distribution | None:
    """Return the likelihood scaled to an area of 1, or None if it has no area."""
    try:
        scaled = posterior(Density(lambda theta: 1, *(xlim or data.bounds)), data)
        scaled.median()
    except UndefinedError as error:
        raise ValueError(
            f"This likelihood does not fall away on both sides, {_NEEDS_XLIM}"
        ) from error
    except NoMassError:
        return None
    return scaled


def _whole_numbers(data: Data, xlim: Range | None) -> Array:
    """Return the whole numbers within `xlim`, or else from 0 to where the likelihood is low."""
    if xlim is None:
        tried = np.unique(np.geomspace(1, 2 * _MOST_WHOLE, 200).round())
        logs = data.log_weight_on(tried)
        xlim = 0, 1.1 * tried[logs > logs.max() - 8].max(initial=1)
    if xlim[1] - xlim[0] > _MOST_WHOLE:
        raise ValueError(f"There are over {_MOST_WHOLE:,} whole numbers to draw, {_NEEDS_XLIM}")
    return np.arange(np.floor(xlim[0]), np.ceil(xlim[1]) + 1)


def _heights(logs: Array) -> tuple[Array, str]:
    """Return the likelihood from its logs, and the name of its axis."""
    highest = logs[np.isfinite(logs)].max(initial=-np.inf)
    if abs(highest) < _LARGEST_LOG:
        return np.exp(logs), "likelihood"
    return np.exp(logs - highest), "likelihood ÷ its highest"
