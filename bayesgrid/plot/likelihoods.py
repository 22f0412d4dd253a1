"""Plots of the likelihood: alone, and between the prior and the posterior."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayesgrid.distributions import Density, Discrete, Distribution, UndefinedError, as_distribution
from bayesgrid.inference import posterior
from bayesgrid.models.base import Data
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.plot.render.axes import draw
from bayesgrid.plot.scene import regions
from bayesgrid.plot.scene.marks import Label, Scene
from bayesgrid.plot.scene.named import by_name, named_bars
from bayesgrid.plot.scene.ranges import Range, bulk, checked_range, view
from bayesgrid.plot.scene.shapes import ceiling_of, of_curve, of_masses, shape_of
from bayesgrid.plot.scene.updating import update_marks, update_shapes, update_view
from bayesgrid.text.checks import Array

_LARGEST_LOG = 600  # Floats end near exp(±709).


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
    prior = as_distribution(prior)
    if isinstance(prior, Discrete):  # It may have too many values to list them all.
        prior = prior.covering(data.log_weight_on)
    if names := by_name(prior):
        scaled = posterior(Discrete(list(names)), data)
        series = {
            "prior": names,
            "likelihood (scaled)": by_name(scaled),
            "posterior": by_name(post),
        }
        return draw(named_bars(series, ["prior", "likelihood", "posterior"], xlabel, title), ax)
    xlim = update_view(prior, data, post) if xlim is None else checked_range(xlim)
    shapes = update_shapes(prior, data, post, xlim)
    ceiling = ceiling_of(shapes.values())
    panel = shapes["posterior"].panel(
        update_marks(shapes, ceiling), xlabel=xlabel, title=title or "", ylim=(0, ceiling)
    )
    low, high = regions.numbers(*post.quantile([0.05, 0.95]))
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
    not fall away on both sides needs `xlim`. See `density` for keywords.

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
    xlim = None if xlim is None else checked_range(xlim)
    if data.hypotheses:
        equal = Discrete(data.hypotheses)
        logs = data.log_weight_on(equal.values, equal.names)
        if logs.max() == -np.inf:
            raise ValueError("The likelihood is zero under every hypothesis.")
        heights, ylabel = _heights(logs + data.log_offset)
        if equal.names:
            series = {"": dict(zip(equal.names, heights, strict=True))}
            return draw(named_bars(series, ["likelihood"], xlabel, title, ylabel), ax)
        scaled: Distribution = Discrete.from_logs(equal.values, logs)
        shape = of_masses(equal.values, heights, xlim or view(equal))
    else:
        scaled = _under_a_flat_prior(data, xlim)
        outline = shape_of(scaled, xlim or view(scaled))
        x = np.unique(np.clip(outline.x, *scaled.support))
        heights, ylabel = _heights(data.log_likelihood(x))
        shape = of_curve(x, heights, outline.xlim)

    marks, alt = shape.filled("likelihood"), f"The likelihood of {xlabel}."
    best = None
    with suppress(UndefinedError):
        best = scaled.mode()
    # Beyond a limit of the user's choosing, the likelihood may go on rising.
    if best is not None and (best in data.bounds or best not in (xlim or ())):
        text = f"highest at {regions.numbers(best, scale=np.ptp(bulk(scaled)))[0]}"
        top = shape.height(best)
        marks += [regions.rule(best, top, "likelihood"), Label(best, top, text, "likelihood")]
        alt += f" It is {text}."
    return draw(
        Scene([shape.panel(marks, xlabel=xlabel, ylabel=ylabel, title=title or "")], alt), ax
    )


def _under_a_flat_prior(data: Data, xlim: Range | None) -> Distribution:
    """Return the likelihood as a distribution, which knows where its peaks and tails are."""
    try:
        scaled = posterior(Density(lambda theta: 1, *(xlim or data.bounds)), data)
        scaled.median()
    except UndefinedError as error:
        raise ValueError(
            "This likelihood does not fall away on both sides, so say which values of θ to "
            "show, as in xlim=(0, 10)."
        ) from error
    except NoMassError as error:
        raise ValueError(
            f"There is no stretch of θ{' within xlim' if xlim else ''} on which the likelihood of "
            f"{data} is above zero. If θ takes only whole numbers or names, list them, as in "
            "bg.plot.update(bg.Discrete(range(1, 50)), data)."
        ) from error
    return scaled


def _heights(logs: Array) -> tuple[Array, str]:
    """Return the likelihood from its logs, and the name of its axis."""
    highest = logs[np.isfinite(logs)].max(initial=-np.inf)
    if abs(highest) < _LARGEST_LOG:
        return np.exp(logs), "likelihood"
    return np.exp(logs - highest), "likelihood ÷ its highest"
