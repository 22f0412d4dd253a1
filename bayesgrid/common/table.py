"""A small labelled table that reads well in a notebook and as plain text."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from bayesgrid.common.types import Immutable

if TYPE_CHECKING:
    import pandas as pd


class Cell(NamedTuple):
    """An unrounded value, NaN where there is none, and how it is shown."""

    value: float
    text: str


BLANK = Cell(float("nan"), "")


class Table(Immutable):
    """Rounded for display, with the unrounded numbers behind `to_frame`.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> float(bg.Beta(1, 3).summary(0.9).to_frame().loc["mean", "value"])
    0.25
    """

    def __init__(
        self, title: str, columns: Mapping[str, Mapping[str, Cell]], notes: Sequence[str] = ()
    ) -> None:
        self.title = title
        self.notes = tuple(notes)
        self._columns = dict(columns)
        self._rows = tuple(dict.fromkeys(row for cells in columns.values() for row in cells))

    def to_frame(self) -> "pd.DataFrame":
        """Return the unrounded numbers as a DataFrame, with NaN where there is none."""
        import pandas as pd

        values = {
            name: [cells.get(row, BLANK).value for row in self._rows]
            for name, cells in self._columns.items()
        }
        return pd.DataFrame(values, index=list(self._rows))

    def _lines(self) -> list[list[str]]:
        body = [
            [row, *(cells.get(row, BLANK).text for cells in self._columns.values())]
            for row in self._rows
        ]
        return [["", *self._columns], *body] if len(self._columns) > 1 else body

    def __repr__(self) -> str:
        lines = self._lines()
        first, *widths = (max(map(len, texts)) for texts in zip(*lines, strict=True))
        rows = [
            "  ".join([label.ljust(first), *map(str.rjust, texts, widths)]).rstrip()
            for label, *texts in lines
        ]
        return "\n".join([self.title, *rows, *self.notes])

    def _repr_html_(self) -> str:
        rows = []
        for label, *texts in self._lines():
            tag = "td" if label else "th"
            cells = "".join(f'<{tag} style="text-align:right">{escape(t)}</{tag}>' for t in texts)
            rows.append(f'<tr><th style="text-align:left">{escape(label)}</th>{cells}</tr>')
        head = f"<thead>{rows.pop(0)}</thead>" if len(self._columns) > 1 else ""
        notes = "".join(f"<div>{escape(note)}</div>" for note in self.notes)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><div><b>{escape(self.title)}</b></div>'
            '<table style="margin:0.4em 0;font-size:1em;font-variant-numeric:tabular-nums">'
            f"{head}<tbody>{''.join(rows)}</tbody></table>{notes}</div>"
        )
