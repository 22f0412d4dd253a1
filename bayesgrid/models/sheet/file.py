"""Load a class's sheet as a table of text, and find its header."""

from __future__ import annotations

import re
import unicodedata
import zipfile
from collections.abc import Iterable
from functools import cache
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["group", "successes", "trials"]
_SAVE_AS = "Save the sheet as CSV UTF-8 or as an .xlsx workbook."
_NO_HEADER = f"No row names the columns {COLUMNS}, each in a cell of its own."
_OPEN_QUOTE = (
    'A quotation mark (") opens a cell and takes in the rows below it. '
    "If it is a ditto mark, write the word out."
)


def plain(text: str) -> str:
    """Return text in a form that ignores letter case, spacing and how accents were typed."""
    text = unicodedata.normalize("NFC", text.casefold())
    return " ".join(re.sub("[\u200b\ufeff]", "", text).split())


def load_cells(source: str | Path) -> tuple[pd.DataFrame, int]:
    """Return every cell as `plain` text, with rows numbered from 1, and the header's row."""
    if "\n" in str(source):
        sheets = [_split_text(str(source))]
    elif Path(source).suffix.lower() == ".xlsx":
        sheets = _load_workbook(Path(source))
    else:
        try:
            sheets = [_split_text(Path(source).read_text("utf-8-sig"))]
        except UnicodeDecodeError:
            raise ValueError(f"{source} is not UTF-8 text. {_SAVE_AS}") from None

    tables = []
    for sheet in sheets:
        cells = sheet.fillna("").map(cache(plain)).set_axis(sheet.index + 1)
        rows = zip(cells.index, cells.to_numpy(), strict=True)
        if header := next((number for number, row in rows if _is_header(row)), None):
            tables.append((cells, header))
    if not tables:
        raise ValueError(_NO_HEADER)
    if len(tables) > 1:
        raise ValueError(f"{source} has {len(tables)} sheets of counts. Put all the rows on one.")
    return tables[0]


def _is_header(cells: Iterable[str]) -> bool:
    return set(COLUMNS) <= set(cells)


def _load_workbook(path: Path) -> list[pd.DataFrame]:
    import pandas as pd

    try:
        sheets = pd.read_excel(
            path, sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl"
        )
    except (zipfile.BadZipFile, KeyError):
        raise ValueError(f"{path} is not an .xlsx workbook, despite its name. {_SAVE_AS}") from None
    return list(sheets.values())


def _split_text(text: str) -> pd.DataFrame:
    import pandas as pd

    lines = [line.strip(" ") for line in text.splitlines()]
    separator = _find_separator(lines)
    # pandas takes the number of columns from the first line, so put a wide one there.
    widest = separator.join("x" * (1 + max(line.count(separator) for line in lines)))
    try:
        cells = pd.read_csv(
            StringIO("\n".join([widest, *lines])),
            sep=separator,
            header=None,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )[1:].reset_index(drop=True)
    except pd.errors.ParserError as error:
        row = re.search(r"(?:row|line) (\d+)", str(error))
        raise ValueError(f"Near row {row[1] if row else 1}: {_OPEN_QUOTE}") from None
    # A note may run over several lines, but not one that holds other rows' counts.
    holds_rows = cells.map(lambda cell: "\n" in cell and bool(re.search(r"[,;\t|] *\d", cell)))
    if holds_rows.any(axis=None):
        raise ValueError(f"Row {int(holds_rows.any(axis=1).argmax()) + 1}: {_OPEN_QUOTE}")
    return cells


def _find_separator(lines: list[str]) -> str:
    """Return the character that parts the three names in the header."""
    candidates = [line for line in lines if "successes" in line.casefold()]
    used = [each for each in ",;\t|" if any(each in line for line in lines)]
    for separator in used or " ":
        for line in candidates:
            if _is_header(plain(cell.replace('"', "")) for cell in line.split(separator)):
                return separator
    if any("\0" in line for line in lines):
        raise ValueError(f"The file is not UTF-8 text. {_SAVE_AS}")
    nearest = max(lines, key=lambda line: sum(n in line.casefold() for n in COLUMNS), default="")
    raise ValueError(f"{_NO_HEADER} The nearest is {nearest[:100]!r}.")
