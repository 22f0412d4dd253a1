"""Probabilities of named hypotheses, as horizontal bars."""

from collections.abc import Mapping, Sequence

from bayesgrid.common.formatting import format_probability
from bayesgrid.distributions import Discrete, Distribution
from bayesgrid.plot.render.style import shorten, text_width
from bayesgrid.plot.render.ticks import ticks
from bayesgrid.plot.scene.marks import Band, Curve, Label, Mark, Panel, Scene

MOST_ROWS = 30
_BAR = 26  # pixels from one bar to the next


def by_name(d: Distribution) -> dict[str, float]:
    """Return the probability of each named hypothesis; for a distribution of numbers, nothing."""
    if isinstance(d, Discrete) and d.names:
        return dict(zip(d.names, d.mass.tolist(), strict=True))
    return {}


def named_bars(
    series: Mapping[str, Mapping[str, float]],
    colors: Sequence[str],
    xlabel: str,
    title: str | None,
    quantity: str = "probability",
) -> Scene:
    """Return a row for each hypothesis, with one bar from each of the `series`.

    `xlabel` is the parameter's name, which here goes beside the hypotheses.
    """
    names = list(dict.fromkeys(name for values in series.values() for name in values))
    if len(names) > MOST_ROWS:
        raise ValueError(
            f"A plot has room for {MOST_ROWS} named hypotheses, not {len(names):,}. "
            "Use .table(), or .names and .mass."
        )
    pitch = len(series) + 0.5  # Heights are counted in bars.
    marks: list[Mark] = []
    texts, sentences = [], []
    for row, name in enumerate(names):
        for index, ((kind, values), color) in enumerate(zip(series.items(), colors, strict=True)):
            length, y = values.get(name, 0.0), -row * pitch - index + (len(series) - 1) / 2
            texts.append(f"{shorten(kind, 160)} {format_probability(length)}".strip())
            top, base = y + 0.42, y - 0.42
            marks.append(Band([0, length], [top, top], color, 0.55, base))
            marks.append(Curve([0, length, length, 0], [top, top, base, base], color, width=1.2))
            marks.append(Label(length, y, texts[-1], color, "right", leader=False))
        sentences.append(f"{name}: {', '.join(texts[-len(series) :])}")
    longest = max(length for values in series.values() for length in values.values()) or 1.0
    room_for_text = (max(map(text_width, texts)) + 20) / 460
    panel = Panel(
        marks,
        (0, longest / (1 - room_for_text)),
        (pitch * (0.5 - len(names)), pitch / 2),
        quantity,
        "" if xlabel == "θ" else xlabel,
        title or "",
        xticks=ticks(0, longest, 300, True),
        yticks=tuple((-row * pitch, shorten(name, 200)) for row, name in enumerate(names)),
    )
    height = 82 + max(round(_BAR * pitch * len(names)), 130)
    return Scene([panel], f"The {quantity} of each hypothesis. {'. '.join(sentences)}.", "", height)
