"""Where each panel of a scene sits, in pixels from the top left corner."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesgrid.plot.render.style import TICK_TEXT, WIDTH, text_width
from bayesgrid.plot.render.ticks import Ticks, ticks
from bayesgrid.plot.scene.marks import Panel, Scene


@dataclass(frozen=True)
class Box:
    """The pixels that a panel's data fill, and the data range that they stand for."""

    left: float
    top: float
    width: float
    height: float
    xlim: tuple[float, float]
    ylim: tuple[float, float]

    def across(self, x: ArrayLike) -> NDArray[np.float64]:
        """Return the pixels from the box's left edge to `x`."""
        low, high = self.xlim
        return _bounded((np.asarray(x, float) - low) / (high - low)) * self.width

    def down(self, y: ArrayLike) -> NDArray[np.float64]:
        """Return the pixels from the box's top edge to `y`."""
        low, high = self.ylim
        return _bounded((high - np.asarray(y, float)) / (high - low)) * self.height


def _bounded(share: NDArray[np.float64]) -> NDArray[np.float64]:
    # An infinite density is drawn as a line that leaves the box.
    return np.maximum(np.minimum(np.atleast_1d(share), 20.0), -20.0)


def y_ticks(panel: Panel, height: float) -> Ticks:
    """Return the panel's own y ticks, or else automatic ones."""
    return ticks(*panel.ylim, height, False) if panel.yticks is None else panel.yticks


def y_tick_width(panel: Panel, height: float) -> float:
    """Return the room for the y ticks: enough for "0.05", so that most boxes line up."""
    widths = [text_width(text, TICK_TEXT) for _, text in y_ticks(panel, height)]
    return max(34.0, *widths) + 8 if widths else 0.0


def boxes(scene: Scene) -> list[Box]:
    """Share the scene out among its panels, leaving room for ticks, axis names and titles."""
    panels = scene.panels
    shares = np.array([panel.weight for panel in panels], float)
    shares /= shares.sum()
    above = np.array([12 + 20 * len(panel.title.splitlines()) for panel in panels])
    below = np.array([50 if panel.xlabel else 28 for panel in panels])
    if scene.stacked:
        heights = np.round(shares * (scene.height - above.sum() - below.sum()))
        tops = np.cumsum(above + heights + below) - heights - below
    else:
        heights = np.full(len(panels), scene.height - above.max() - below.max())
        tops = np.full(len(panels), above.max())
    before = np.array(
        [
            max(round(y_tick_width(panel, height)) + (31 if panel.ylabel else 10), 24)
            for panel, height in zip(panels, heights, strict=True)
        ]
    )
    after = 24
    if scene.stacked:
        lefts = np.full(len(panels), before.max())
        widths = WIDTH - lefts - after
    else:
        widths = np.round(shares * (WIDTH - (before + after).sum()))
        lefts = np.cumsum(before + widths + after) - widths - after
    rectangles = np.column_stack([lefts, tops, widths, heights]).tolist()
    return [
        Box(left, top, width, height, panel.xlim, panel.ylim)
        for (left, top, width, height), panel in zip(rectangles, panels, strict=True)
    ]


def x_ticks(box: Box, whole: bool) -> Ticks:
    """Return the x ticks, without any whose text would stick far out past the box."""
    return tuple(
        (x, text)
        for x, text in ticks(*box.xlim, box.width, True, whole)
        if abs((x - box.xlim[0]) / (box.xlim[1] - box.xlim[0]) - 0.5) * box.width
        + text_width(text, TICK_TEXT) / 2
        <= box.width / 2 + 24
    )
