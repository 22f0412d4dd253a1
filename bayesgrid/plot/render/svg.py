"""Write a scene as SVG that scales with its container and follows JupyterLab's theme."""

from html import escape

import numpy as np
from numpy.typing import NDArray

from bayesgrid.plot.render import style
from bayesgrid.plot.render.labels import place_labels
from bayesgrid.plot.render.layout import Box, boxes, x_ticks, y_tick_width, y_ticks
from bayesgrid.plot.scene.marks import Band, Bars, Contour, Curve, Label, Markers, Panel, Scene

_INK = "var(--jp-content-font-color1,#222)"
_PAPER = "var(--jp-layout-color0,#fff)"


def to_svg(scene: Scene) -> str:
    """Return the scene as an ``<svg>`` element.

    Each panel is a ``<g>`` with ``data-panel`` (its index), ``data-box`` (left, top, width
    and height in viewBox units), ``data-xlim`` and ``data-ylim``, which together turn a
    pointer's position into a data value.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> panel = bg.plot.Panel([bg.plot.Curve([0, 1], [0, 2])], (0, 1), (0, 2))
    >>> 'aria-label="A line."' in bg.plot.to_svg(bg.plot.Scene([panel], alt="A line."))
    True
    """
    panels = "".join(map(_panel, range(len(scene.panels)), scene.panels, boxes(scene)))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {style.WIDTH} {scene.height}" '
        f'role="img" aria-label="{escape(scene.alt)}" font-size="{style.TEXT}" '
        f'text-anchor="middle" stroke-linejoin="round" fill="currentColor" style="color:{_INK};'
        f'font-family:var(--jp-content-font-family,sans-serif)">{panels}</svg>'
    )


def _panel(index: int, panel: Panel, box: Box) -> str:
    shapes = "".join(_shape(m, box) for m in panel.marks if not isinstance(m, Markers | Label))
    dots = "".join(_markers(m, box) for m in panel.marks if isinstance(m, Markers))
    xlim, ylim = (f"{float(low)!r} {float(high)!r}" for low, high in (box.xlim, box.ylim))
    return (
        f'<g data-panel="{index}" data-box="{box.left:g} {box.top:g} {box.width:g} '
        f'{box.height:g}" data-xlim="{xlim}" data-ylim="{ylim}" '
        f'transform="translate({box.left:g} {box.top:g})">{_axes(panel, box)}'
        # A nested <svg> clips what it holds, and needs no id that could clash on the page.
        f'<svg width="{box.width:g}" height="{box.height + 2:g}">{shapes}</svg>'
        f"{dots}{_labels(panel, box)}</g>"
    )


def _axes(panel: Panel, box: Box) -> str:
    width, height = box.width, box.height
    across = x_ticks(box, panel.whole_x) if panel.xticks is None else panel.xticks
    up = y_ticks(panel, height)
    lines = f"M0 {height:g}H{width:g}" + (f"M0 0V{height:g}" if up else "")
    numbers = ""
    for x, (_, text) in zip(box.across([x for x, _ in across]), across, strict=True):
        lines += f"M{x:.1f} {height:g}v5"
        numbers += _text(x, height + 16, text)
    numbers += '<g text-anchor="end">'
    for y, (_, text) in zip(box.down([y for y, _ in up]), up, strict=True):
        lines += f"M0 {y:.1f}h-5"
        numbers += _text(-8, y, text)
    ylabel = style.shorten(panel.ylabel, height + 30)
    title = style.shorten(panel.title, width + 24)
    return (
        f'<path d="{lines}" stroke="{style.COLORS["muted"]}"/>'
        f'<g font-size="{style.TICK_TEXT}">{numbers}</g></g>'
        + _text(width / 2, height + 38, style.shorten(panel.xlabel, width))
        + _text(-height / 2, -y_tick_width(panel, height) - 15, ylabel, ' transform="rotate(-90)"')
        + _text(0, -7 - 10 * len(title.splitlines()), title, ' text-anchor="start"')
    )


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    """Return text centred vertically on y, one element for each line."""
    lines = text.splitlines()
    step = style.TEXT * style.LINE_HEIGHT
    first = y + 0.34 * style.TEXT - step * (len(lines) - 1) / 2
    return "".join(
        f'<text x="{x:.0f}" y="{first + row * step:.0f}"{attributes}>{escape(line)}</text>'
        for row, line in enumerate(lines)
    )


def _paint(color: str) -> str:
    return "currentColor" if color == "ink" else style.color_of(color)


def _shape(mark: Curve | Band | Bars | Contour, box: Box) -> str:
    x, y, paint = box.across(mark.x), box.down(mark.y), _paint(mark.color)
    if isinstance(mark, Curve):
        dashes = " ".join(f"{length * mark.width:.1f}" for length in style.DASHES[mark.dash])
        dashed = f' stroke-dasharray="{dashes}"' if dashes else ""
        return (
            f'<path d="{_path(x, y)}" fill="none" stroke="{paint}" '
            f'stroke-width="{mark.width:g}"{dashed}/>'
        )
    if not x.size:
        return ""
    if isinstance(mark, Contour):
        return (
            f'<path d="{_path(x, y)}" fill="{paint}" fill-opacity="{mark.opacity:g}" '
            f'stroke="{paint}" stroke-width="{mark.width:g}"/>'
        )
    if isinstance(mark, Band):
        base = box.down(mark.base)
        outline = _path(np.concatenate([x[:1], x, x[-1:]]), np.concatenate([base, y, base]))
    else:
        half = np.asarray(mark.width) / 2
        left, right = box.across(np.subtract(mark.x, half)), box.across(np.add(mark.x, half))
        corners = np.column_stack([left, y, right])[y < box.down(0)[0] - 0.05]
        bar = f"M%.1f {box.down(0)[0]:.1f}V%.1fH%.1fV{box.down(0)[0]:.1f}"
        outline = bar * len(corners) % tuple(corners.ravel().tolist())
    return f'<path d="{outline}" fill="{paint}" opacity="{mark.opacity:g}"/>'


def _path(x: NDArray[np.float64], y: NDArray[np.float64]) -> str:
    """Return path data for a line, starting afresh after each NaN."""
    needed = _needed(x, y)
    x, y = x[needed], y[needed]
    points = np.column_stack([x, y])
    drawn = ~np.isnan(x + y)
    starts = drawn & ~np.concatenate([[False], drawn[:-1]])
    template = "".join(["M%.1f %.1f" if new else " %.1f %.1f" for new in starts[drawn].tolist()])
    return (template % tuple(points[drawn].ravel().tolist())).replace(".0", "")


def _needed(x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Return which points to keep when thinning a line: more where it bends."""
    needed = np.ones(x.size, bool)
    if x.size > 20:
        dx, dy = x[1:] - x[:-1], y[1:] - y[:-1]
        lengths, headings = np.hypot(dx, dy), np.arctan2(dy, dx)
        turn, span = abs(headings[1:] - headings[:-1]), (lengths[1:] + lengths[:-1]) / 2
        # A chord's distance from its arc is about its length times the angle turned, over 8.
        error = np.floor(np.nancumsum(np.sqrt(turn * span) + span / 30))
        needed[2:-1] = (error[1:] > error[:-1]) | ~(turn[1:] < 0.05)
    return needed


def _markers(mark: Markers, box: Box) -> str:
    x, y = box.across(mark.x), box.down(mark.y)
    inside = (x > -1) & (x < box.width + 1) & (y > -1) & (y < box.height + 1)
    # A round cap on a line of no length is the shortest way to write a dot.
    dots = "".join(f"M{a:.1f} {b:.1f}h0" for a, b in zip(x[inside], y[inside], strict=True))
    layers = [(_paint(mark.color), mark.radius)] + [(_PAPER, mark.radius - 3)] * mark.hollow
    return "".join(
        f'<path d="{dots}" stroke-linecap="round" stroke-width="{2 * radius:g}" '
        f'style="stroke:{paint}"/>'
        for paint, radius in layers
    )


def _labels(panel: Panel, box: Box) -> str:
    labels = [mark for mark in panel.marks if isinstance(mark, Label)]
    parts = []
    for label, placed in zip(labels, place_labels(panel.marks, box), strict=True):
        paint = _paint(label.color)
        if placed.leader:
            ends = " ".join(f"{value:.0f}" for value in placed.leader)
            parts.append(f'<path d="M{ends}" stroke="{paint}"/>')
        # Mixing with the theme's ink darkens the text on white and lightens it on black.
        fill = f"color-mix(in srgb,{paint},currentColor {style.INK_IN_TEXT:.0%})"
        parts.append(_text(placed.x, placed.y, placed.text, f' style="fill:{fill}"'))
    return "".join(parts)
