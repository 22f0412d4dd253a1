"""Load a class's sheet as a table of text, and find its header."""

from __future__ import annotations

import csv
import re
import zipfile
from collections.abc import Iterable
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from bayesgrid.common.csv_text import UnpairedQuoteError, split_csv
from bayesgrid.common.names import plain

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["group", "successes", "trials"]
_SAVE_AS = "Save the sheet as CSV UTF-8 or as an .xlsx workbook."
_NO_HEADER = f"No row names the columns {COLUMNS}, each in a cell of its own."
_OPEN_QUOTE = (
    'A quotation mark (") opens a cell and takes in the rows below it. '
    "If it is a ditto mark, write the word out."
)
Rows = list[list[str]]


@lru_cache(1024)
def cell_text(text: str) -> str:
    """Return text as a `plain` name, without the invisible characters that pasting leaves."""
    return plain(re.sub("[\u200b\ufeff]", "", text))


def load_cells(source: str | Path) -> tuple[pd.DataFrame, int]:
    """Return the rows that are not empty, as `cell_text` by row number, and the header's number."""
    import pandas as pd

    if "\n" in str(source):
        sheets = [_split_text(str(source))]
    elif Path(source).suffix.lower() == ".xlsx":
        sheets = _load_workbook(Path(source))
    else:
        try:
            sheets = [_split_text(Path(source).read_text("utf-8-sig"))]
        except UnicodeDecodeError:
            raise ValueError(f"{source} is not UTF-8 text. {_SAVE_AS}") from None

    tables = [rows for rows in sheets if any(map(_is_header, rows))]
    if not tables:
        raise ValueError(_NO_HEADER)
    if len(tables) > 1:
        raise ValueError(f"{source} has {len(tables)} sheets of counts. Put all the rows on one.")
    rows = {number: row for number, row in enumerate(tables[0], 1) if any(map(cell_text, row))}
    width = max(map(len, rows.values()))
    cells = [[*map(cell_text, row), *[""] * (width - len(row))] for row in rows.values()]
    header = next(number for number, row in rows.items() if _is_header(row))
    return pd.DataFrame(cells, list(rows)), header


def _is_header(cells: Iterable[str]) -> bool:
    return set(COLUMNS) <= set(map(cell_text, cells))


def _load_workbook(path: Path) -> list[Rows]:
    # Read through pandas, an error such as #REF! would become an empty cell.
    import openpyxl  # type: ignore[import-untyped]

    try:
        workbook = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError):
        raise ValueError(f"{path} is not an .xlsx workbook, despite its name. {_SAVE_AS}") from None
    with closing(workbook):
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # Some programs record a wrong size.
        return [
            [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
            for sheet in workbook.worksheets
        ]


def _split_text(text: str) -> Rows:
    if "\0" in text:
        raise ValueError(f"The file is not UTF-8 text. {_SAVE_AS}")
    lines = [line.strip(" ") for line in text.splitlines()]
    separators = "".join(each for each in ",;\t|" if each in text) or " "
    try:
        table = split_csv("\n".join(lines), _is_header, separators, skipinitialspace=True)
    except UnpairedQuoteError as error:
        raise ValueError(f"Row {error.row}: {_OPEN_QUOTE}") from None
    if table is None:
        nearest = max(lines, key=lambda x: sum(n in x.casefold() for n in COLUMNS), default="")
        raise ValueError(f"{_NO_HEADER} The nearest is {nearest[:100]!r}.")
    above = [next(csv.reader([line], delimiter=table.separator), []) for line in table.above]
    # A note may run over several lines, but not one that holds other rows' counts.
    for number, row in enumerate(table.rows, len(above) + 1):
        if any("\n" in cell and re.search(r"[,;\t|] *\d", cell) for cell in row):
            raise ValueError(f"Row {number}: {_OPEN_QUOTE}")
    return above + table.rows
