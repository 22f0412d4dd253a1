"""Put a scene on matplotlib axes, and show the figure in a notebook with its alt text."""

import io
from base64 import b64encode
from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from bayesgrid.plot.render.mpl import PIXELS_PER_INCH, add_axes, draw_panel
from bayesgrid.plot.render.style import WIDTH
from bayesgrid.plot.scene.marks import Scene

_DESCRIPTIONS: WeakKeyDictionary[Axes, str] = WeakKeyDictionary()
_SHARPNESS = 2  # image pixels for each pixel on the page
_UNSEEN = "position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)"


def draw(scene: Scene, ax: Axes | Sequence[Axes] | None = None) -> Any:
    """Draw a scene with matplotlib.

    Parameters
    ----------
    scene : Scene
    ax : Axes or sequence of Axes, optional
        One for each panel. A single Axes from ``plt.subplots`` is divided among the
        panels. The default is a new figure.

    Returns
    -------
    Axes, or an array of them if the scene has several panels.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> panel = bg.plot.Panel([bg.plot.Curve([0, 1], [0, 2])], (0, 1), (0, 2), title="A line")
    >>> bg.plot.draw(bg.plot.Scene([panel], alt="A rising line.")).get_title("left")
    'A line'
    """
    axes = _axes_for(scene, ax)
    for panel, each in zip(scene.panels, axes, strict=True):
        draw_panel(panel, each)
        describe(each, f"{scene.alt} {scene.caption}".strip())
    return axes[0] if len(axes) == 1 else np.array(axes).view(_QuietArray)


def describe(ax: Axes, alt: str) -> None:
    """Give a figure of your own alt text, for readers who cannot see it.

    Jupyter has no alt text for images, so the words are saved with the image and also
    follow it on the page, where only a screen reader finds them.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> import matplotlib.pyplot as plt
    >>> figure, ax = plt.subplots()
    >>> bg.plot.describe(ax, "Two empty axes.")
    """
    if not isinstance(ax, Axes):
        raise TypeError(f"describe needs a matplotlib Axes, not {type(ax).__name__}.")
    _DESCRIPTIONS[ax] = alt
    figure = ax.figure.figure
    # IPython calls these in place of its own display, for this figure and these axes alone.
    vars(figure)["_ipython_display_"] = partial(_show, figure)
    vars(ax)["_ipython_display_"] = _show_nothing


def _axes_for(scene: Scene, ax: Axes | Sequence[Axes] | None) -> list[Axes]:
    if ax is None:
        import matplotlib.pyplot as plt

        size = (WIDTH / PIXELS_PER_INCH, scene.height / PIXELS_PER_INCH)
        return add_axes(scene, plt.figure(figsize=size, facecolor="white"))
    count = len(scene.panels)
    axes = list(np.ravel(np.array(ax, dtype=object)))
    if not all(isinstance(each, Axes) for each in axes):
        raise TypeError("ax must be a matplotlib Axes, as in: figure, ax = plt.subplots()")
    if len(axes) == 1 < count and (place := axes[0].get_subplotspec()):
        axes[0].remove()
        shape, sizes = ((count, 1), "height") if scene.stacked else ((1, count), "width")
        ratios: dict[str, Any] = {f"{sizes}_ratios": [panel.weight for panel in scene.panels]}
        return list(place.subgridspec(*shape, **ratios).subplots(squeeze=False).flat)
    if len(axes) != count:
        raise ValueError(f"This plot needs {count} Axes, but ax holds {len(axes)}.")
    return axes


def _show(figure: Figure) -> None:
    from IPython.display import display

    alt = " ".join(dict.fromkeys(_DESCRIPTIONS[ax] for ax in figure.axes if ax in _DESCRIPTIONS))
    file, extent = io.BytesIO(), None
    if not figure.get_layout_engine():  # Include what lies outside it, such as a legend.
        extent = Bbox.union([figure.bbox_inches, figure.get_tightbbox()])
    figure.savefig(
        file,
        format="png",
        dpi=PIXELS_PER_INCH * _SHARPNESS,
        bbox_inches=extent,
        metadata={"Software": None},
    )
    width = int.from_bytes(file.getvalue()[16:20]) // _SHARPNESS  # from the PNG's header
    display(
        {"image/png": b64encode(file.getvalue()).decode(), "text/plain": f"Figure: {alt}"},
        metadata={"image/png": {"width": width, "alt": alt}},
        raw=True,
    )
    words = f'<span class="bayesgrid-alt" style="{_UNSEEN}">Figure: {escape(alt)}</span>'
    display({"text/html": words, "text/plain": ""}, raw=True)


def _show_nothing() -> None:
    """Keep ``<Axes: ...>`` out of the notebook when a plot is a cell's last line."""


class _QuietArray(np.ndarray):
    _ipython_display_ = staticmethod(_show_nothing)
