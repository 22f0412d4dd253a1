"""Put an arrowhead wherever a line, bar or marker goes beyond its panel's axes."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.plot import Bars, Curve, Markers, Panel, Scene, segments
from bayesgrid.plot.render.layout import Box, boxes

_SIZE = 11  # pixels along an arrowhead, and the least between two of them
_BARB = _SIZE * np.exp(0.5j)


def with_arrowheads(scene: Scene) -> Scene:
    """Return the scene with all that is cut off marked."""
    cut = [_cut_off(panel) for panel in scene.panels]
    if not any(cut):
        return scene
    panels = [
        replace(panel, marks=[*panel.marks, *(_arrowheads(line, box) for line in lines)])
        for panel, lines, box in zip(scene.panels, cut, boxes(scene), strict=True)
    ]
    return replace(scene, panels=panels)


def _cut_off(panel: Panel) -> list[Curve]:
    """Return the marks that leave the panel, each as a line."""
    lines = []
    for mark in panel.marks:
        if not isinstance(mark, Curve | Bars | Markers):
            continue
        if not (_beyond(mark.x, panel.xlim).any() or _beyond(mark.y, panel.ylim).any()):
            continue
        if isinstance(mark, Curve):
            lines.append(mark)
        else:
            base = 0 if isinstance(mark, Bars) else mark.y
            lines.append(segments(mark.x, base, mark.x, mark.y, color=mark.color))
    return lines


def _beyond(values: ArrayLike, limits: tuple[float, float]) -> np.ndarray:
    low, high = limits
    return abs(np.asarray(values) - (low + high) / 2) > 0.502 * abs(high - low)


def _arrowheads(line: Curve, box: Box) -> Curve:
    """Return an arrowhead at each place where the line leaves the box."""
    # Points are complex numbers, in pixels. A NaN separates two strokes.
    x, y = box.across(line.x), box.down(line.y)
    points, gaps = x + 1j * y, np.isnan(x + y)
    outside = np.atleast_1d(_beyond(line.x, box.xlim) | _beyond(line.y, box.ylim)) & ~gaps
    inside, stroke = ~outside & ~gaps, np.cumsum(gaps)
    leaving = np.flatnonzero(inside[:-1] & outside[1:])
    entering = np.flatnonzero(outside[:-1] & inside[1:])
    # A stroke with no point inside is marked at the edges nearest to its two ends.
    padded = np.pad(gaps, 1, constant_values=True)
    unseen = outside & (padded[:-2] | padded[2:]) & ~np.isin(stroke, stroke[inside])
    nearest = np.clip(x, 0, box.width) + 1j * np.clip(y, 0, box.height)
    start = np.concatenate([points[leaving], points[entering + 1], nearest[unseen]])
    step = np.concatenate([points[leaving + 1], points[entering], points[unseen]]) - start

    with np.errstate(all="ignore"):
        to_side = abs(((step.real > 0) * box.width - start.real) / step.real)
        to_end = abs(((step.imag > 0) * box.height - start.imag) / step.imag)
    tip = start + step * np.fmin(to_side, to_end)
    _, apart = np.unique(np.round(tip / _SIZE), return_index=True)
    tip, heading = tip[apart], step[apart] / abs(step[apart])
    barbs = [tip - heading * _BARB, tip, tip - heading * _BARB.conjugate(), tip * np.nan]
    path = np.column_stack(barbs).ravel()
    (left, right), (bottom, top) = box.xlim, box.ylim
    across = left + path.real / box.width * (right - left)
    return Curve(across, top - path.imag / box.height * (top - bottom), line.color, width=2.5)
