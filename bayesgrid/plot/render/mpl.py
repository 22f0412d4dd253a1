"""Draw a scene with matplotlib, touching none of its global settings."""

import io
import textwrap
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import Locator

from bayesgrid.plot.render import style
from bayesgrid.plot.render.labels import place_labels
from bayesgrid.plot.render.layout import Box, boxes, x_ticks
from bayesgrid.plot.render.ticks import Ticks, ticks
from bayesgrid.plot.scene.marks import (
    Band,
    Bars,
    Contour,
    Curve,
    Label,
    Mark,
    Markers,
    Panel,
    Scene,
)

PIXELS_PER_INCH = 96
_POINT = 72 / PIXELS_PER_INCH  # points in a pixel
_INK = style.COLORS["ink"]


def add_axes(scene: Scene, figure: Figure) -> list[Axes]:
    """Add axes for each panel, placed as in the SVG.

    A layout engine of matplotlib's would draw the figure twice.
    """
    figure.set_layout_engine("none")
    # Leave room for each title as it will be wrapped, or for one that the user adds.
    panels = [
        replace(panel, title=_wrapped(panel.title, box.width) or " ")
        for panel, box in zip(scene.panels, boxes(scene), strict=True)
    ]
    width, height = figure.get_size_inches() * PIXELS_PER_INCH
    axes = []
    for index, box in enumerate(boxes(replace(scene, panels=panels))):
        rows, columns = (len(panels), 1) if scene.stacked else (1, len(panels))
        ax = figure.add_subplot(rows, columns, index + 1)
        bottom = 1 - (box.top + box.height) / height
        ax.set_position((box.left / width, bottom, box.width / width, box.height / height))
        ax.set_in_layout(True)  # which set_position turns off
        axes.append(ax)
    return axes


def to_png(scene: Scene, *, caption: bool = False, scale: float = 1.5) -> bytes:
    """Return the scene as a PNG, `scale` times 760 pixels wide, with or without its `caption`.

    The same scene always gives the same bytes.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> panel = bg.plot.Panel([bg.plot.Curve([0, 1], [0, 2])], (0, 1), (0, 2))
    >>> bg.plot.to_png(bg.plot.Scene([panel], alt="A line."))[1:4]
    b'PNG'
    """
    lines = textwrap.wrap(scene.caption, 88) if caption else []
    height = scene.height + (20 * len(lines) + 10 if lines else 0)
    size = (style.WIDTH / PIXELS_PER_INCH, height / PIXELS_PER_INCH)
    figure = Figure(size, dpi=PIXELS_PER_INCH, facecolor="white")  # unknown to pyplot
    for panel, ax in zip(scene.panels, add_axes(scene, figure), strict=True):
        draw_panel(panel, ax)
    top = 1 - (scene.height + 4) / height
    figure.text(0.02, top, "\n".join(lines), va="top", color=_INK, **_font(style.TICK_TEXT))
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=PIXELS_PER_INCH * scale, metadata={"Software": None})
    return file.getvalue()


def draw_panel(panel: Panel, ax: Axes) -> None:
    """Draw one panel's marks, axes and title on `ax`."""
    xlim, ylim = panel.xlim, panel.ylim
    if ax.has_data():
        xs, ys = (*xlim, *ax.get_xlim()), (*ylim, *ax.get_ylim())
        xlim, ylim = (min(xs), max(xs)), (min(ys), max(ys))
    ax.set(xlim=xlim, ylim=ylim, facecolor="white")
    for order, mark in enumerate(panel.marks):
        _draw_mark(mark, ax, zorder=1 + order / len(panel.marks))
    ax.add_artist(_LabelPlacer(panel, ax))

    room = _box_of(ax).width
    ax.set_title(_wrapped(panel.title, room), loc="left", y=1, color=_INK, pad=9, **_font())
    ax.set_xlabel(style.shorten(panel.xlabel, room), color=_INK, **_font())
    ax.set_ylabel(panel.ylabel, color=_INK, labelpad=5, **_font())
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines["left"].set_visible(panel.yticks != ())
    ax.spines[:].set_color(style.COLORS["muted"])
    ax.tick_params(labelsize=style.TICK_TEXT * _POINT, color=style.COLORS["muted"], labelcolor=_INK)
    for axis in (ax.xaxis, ax.yaxis):
        locator = _TickLocator(ax, axis is ax.xaxis, panel.whole_x)
        axis.set_major_locator(locator)
        axis.set_major_formatter(locator.text)
        if (own := panel.xticks if axis is ax.xaxis else panel.yticks) is not None:
            axis.set_ticks([at for at, _ in own], [text for _, text in own], parse_math=False)


def _wrapped(title: str, width: float) -> str:
    """Break the title's lines to fit above axes of this `width`, at a colon if there is one."""
    lines = []
    for line in title.splitlines():
        letters = max(int(len(line) * (width + 24) / max(style.text_width(line), 1)), 12)
        parts = line.replace(": ", ":\n", 1).splitlines() if len(line) > letters else [line]
        lines += [textwrap.fill(part, letters) for part in parts]
    return "\n".join(lines)


def _font(size: float = style.TEXT) -> dict[str, Any]:
    return {"fontsize": size * _POINT, "parse_math": False}


def _draw_mark(mark: Mark, ax: Axes, zorder: float) -> None:
    if isinstance(mark, Label):
        return
    (start, stop), (low, high) = ax.get_xlim(), ax.get_ylim()
    # A line to infinity is drawn as one that leaves the axes.
    far = 1e3 * (stop - start)
    x = np.nan_to_num(
        np.atleast_1d(mark.x).astype(float), nan=np.nan, posinf=stop + far, neginf=start - far
    )
    y = np.minimum(np.atleast_1d(mark.y), high + 20 * (high - low))
    color = style.color_of(mark.color)
    if isinstance(mark, Curve):
        dashes = style.DASHES[mark.dash]
        line = (0, dashes) if dashes else "-"
        width = mark.width * _POINT
        ax.plot(x, y, color=color, lw=width, ls=line, solid_capstyle="butt", zorder=zorder)
    elif isinstance(mark, Band):
        ax.fill_between(x, mark.base, y, color=color, alpha=mark.opacity, lw=0, zorder=zorder)
    elif isinstance(mark, Contour):
        # A matplotlib path starts afresh after a NaN.
        area = PathPatch(Path(np.column_stack([x, y])), lw=mark.width * _POINT, zorder=zorder)
        area.set(facecolor=(color, mark.opacity), edgecolor=color, in_layout=False)
        ax.add_artist(area)
    elif isinstance(mark, Bars):
        left, right = x - np.asarray(mark.width) / 2, x + np.asarray(mark.width) / 2
        corners = np.array([[left, 0 * y], [left, y], [right, y], [right, 0 * y]])
        bars = PolyCollection(list(corners.transpose(2, 0, 1)), color=color, lw=0, zorder=zorder)
        bars.set_alpha(mark.opacity)
        ax.add_collection(bars, autolim=False)
    elif isinstance(mark, Markers):
        rim = 3 * mark.hollow
        shown = (x >= start) & (x <= stop) & (y >= low) & (y <= high)
        face = "white" if mark.hollow else color
        sizes = {"ms": (2 * mark.radius - rim) * _POINT, "mew": rim * _POINT}
        (dots,) = ax.plot(x[shown], y[shown], "o", mec=color, mfc=face, clip_on=False, zorder=3)
        dots.set(in_layout=False, **sizes)


def _box_of(ax: Axes) -> Box:
    """Return the present size and range of `ax`, in the scene's pixels."""
    width, height = np.array(ax.bbox.size) * PIXELS_PER_INCH / ax.figure.dpi
    return Box(0, 0, round(width), round(height), ax.get_xlim(), ax.get_ylim())


class _TickLocator(Locator):
    """The scene's ticks, chosen afresh whenever the axes change size or range."""

    def __init__(self, ax: Axes, across: bool, whole: bool) -> None:
        self.ax, self.across, self.whole = ax, across, whole
        self.texts: dict[float, str] = {}

    def ticks(self) -> Ticks:
        box = _box_of(self.ax)
        # Ticks take most of matplotlib's time, so their number stops growing with the axes.
        if self.across:
            return x_ticks(replace(box, width=min(box.width, 400)), self.whole)
        return ticks(*box.ylim, min(box.height, 210), False)

    def __call__(self) -> list[float]:
        self.texts = dict(self.ticks())
        return list(self.texts)

    def text(self, x: float, _: object) -> str:
        return self.texts.get(x, f"{x:g}")


class _LabelPlacer(Artist):
    """Moves a panel's labels into place just before they are drawn, when its size is known."""

    zorder = 0

    def __init__(self, panel: Panel, ax: Axes) -> None:
        super().__init__()
        self.set_in_layout(False)
        self.ax, self.marks, self.parts = ax, panel.marks, []
        for label in (mark for mark in panel.marks if isinstance(mark, Label)):
            color = style.color_of(label.color)
            dark = tuple(np.multiply(to_rgb(color), 1 - style.INK_IN_TEXT))
            text = ax.text(0, 0, label.text, color=dark, ha="center", va="center", **_font())
            text.set(transform=ax.transAxes, in_layout=False, zorder=4)
            leader = Line2D([], [], color=color, lw=_POINT)
            leader.set(transform=ax.transAxes, in_layout=False)
            ax.add_artist(leader)
            self.parts.append((text, leader))

    def draw(self, renderer: Any) -> None:
        box = _box_of(self.ax)
        for (text, leader), at in zip(self.parts, place_labels(self.marks, box), strict=True):
            text.set(text=at.text, position=(at.x / box.width, 1 - at.y / box.height))
            x, y = np.reshape(at.leader or (), (-1, 2)).T
            leader.set_data(x / box.width, 1 - y / box.height)
