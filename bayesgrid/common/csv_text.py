"""Split CSV text into rows, whatever its separator and whatever stands above its header."""

import csv
import io
from collections.abc import Callable
from typing import Any, NamedTuple


class Csv(NamedTuple):
    """The lines above the header, as they are; and the rows of cells, from the header on."""

    above: list[str]
    separator: str
    rows: list[list[str]]


class UnpairedQuoteError(ValueError):
    """A quotation mark opens a cell in this `row`, counted from 1, and does not close it."""

    def __init__(self, row: int) -> None:
        super().__init__(f"Row {row}: a quotation mark is unpaired.")
        self.row = row


def split_csv(
    text: str, is_header: Callable[[list[str]], bool], separators: str = ",;\t", **dialect: Any
) -> Csv | None:
    """Split `text` at the separator that makes one of its lines a header; None if none does.

    `dialect` holds options for `csv.reader`.

    Examples
    --------
    >>> split_csv("Monday\\nname;mark\\nAda;1,5", lambda cells: "mark" in cells)
    Csv(above=['Monday\\n'], separator=';', rows=[['name', 'mark'], ['Ada', '1,5']])
    """
    lines = io.StringIO(text, newline="").readlines()
    lenient: dict[str, Any] = dialect | {"strict": False}
    for start, line in enumerate(lines):
        for separator in separators:
            cells = csv.reader([line[:100_000]], delimiter=separator, **lenient)
            if is_header(next(cells, [])):
                return Csv(lines[:start], separator, _rows(lines, start, separator, dialect))
    return None


def _rows(lines: list[str], start: int, separator: str, dialect: dict[str, Any]) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        # The empty line at the end comes back as an empty row, unless a quotation is still open.
        for cells in csv.reader([*lines[start:], "\n"], delimiter=separator, **dialect):
            rows.append(cells)
    except csv.Error:
        raise UnpairedQuoteError(start + len(rows) + 1) from None
    if rows[-1]:
        raise UnpairedQuoteError(start + len(rows))
    return rows[:-1]
