"""CSV files that people open, edit and save in spreadsheets."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from bs4 import UnicodeDammit

from bayesgrid.common.csv_text import UnpairedQuoteError, split_csv
from bayesgrid.common.names import plain

COMMA_ADVICE = "Put quotation marks around any cell that holds a comma."
# Where a formula could start. In much of the world a spreadsheet also splits cells at semicolons.
_FORMULA = r"""(?:^|(?<=[;\t\r\n])){}(?=[\s"']*(?:[=+@]|-(?!\Z)))"""
# Text that is not Unicode is read as Windows-1252. Mac Roman text then shows these letters.
_MISREAD = re.compile(r"[a-z][ŠŒŽŸÀ-Þ†‡ˆ‰‹˜]|[ŠŒŽŸ†‡ˆ‰‹˜šƒ][a-z]|\s[ˆŽ]\s")


@dataclass
class Line:
    """A row's number as a spreadsheet shows it, and its cells."""

    number: int
    cells: list[str]


class Sheet:
    """A CSV file below its header. It is saved in the encoding and separator that it came in."""

    def __init__(
        self, path: Path, content: bytes, is_header: Callable[[list[str]], bool], wanted: str
    ) -> None:
        self.path, self.content = path, content
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
        text, self.encoding = decoded.unicode_markup or "", decoded.original_encoding or ""
        self.is_unicode = self.encoding.startswith("utf")
        if not self.is_unicode and (self.encoding != "cp1252" or _MISREAD.search(text)):
            raise self._not_unicode()
        try:
            split = split_csv(text, is_header, strict=True)
        except UnpairedQuoteError as error:
            raise self.fault(Line(error.row, []), "a quotation mark is unpaired.") from None
        if split is None:
            raise ValueError(f"{path} needs {wanted}")
        self._above, self.delimiter = "".join(split.above), split.separator
        self._lines = [Line(*each) for each in enumerate(split.rows, len(split.above) + 1)]
        self.header = self._lines[0]

    @property
    def lines(self) -> list[Line]:
        """The rows below the header that hold anything."""
        return [line for line in self._lines[1:] if any(map(str.strip, line.cells))]

    def trimmed(self, line: Line) -> list[str]:
        """A row's cells without spaces around them, one for each column."""
        cells, width = [cell.strip() for cell in line.cells], len(self.header.cells)
        if any(cells[width:]):
            raise self.fault(line, f"there are more cells than columns. {COMMA_ADVICE}")
        return cells[:width] + [""] * (width - len(cells))

    def fault(self, line: Line, problem: str) -> ValueError:
        return ValueError(f"{self.path}, line {line.number}: {problem}")

    def add(self) -> Line:
        self._lines.append(Line(self._lines[-1].number + 1, []))
        return self._lines[-1]

    def set(self, line: Line, cells: dict[int, str]) -> None:
        line.cells += [""] * (max(len(self.header.cells), max(cells) + 1) - len(line.cells))
        for column, cell in cells.items():
            line.cells[column] = escape_formulas(cell)

    def to_bytes(self) -> bytes:
        text = self._above + _join((line.cells for line in self._lines), self.delimiter)
        if self.is_unicode:  # the byte-order mark tells Excel so
            return f"\ufeff{text}".encode(self.encoding, "replace")
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError:
            raise self._not_unicode() from None

    def _not_unicode(self) -> UnicodeError:
        return UnicodeError(
            f"{self.path} is not saved as UTF-8, so some of its letters would be garbled. Open it "
            'in your spreadsheet and save it as "CSV UTF-8".'
        )


def escape_formulas(cell: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would run as a formula."""
    return re.sub(_FORMULA.format(""), "'", cell)


def unescape_formulas(cell: str) -> str:
    """Undo `escape_formulas`, and trim."""
    return (re.sub(_FORMULA.format("'"), "", cell) if "'" in cell else cell).strip()


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    return _join(map(escape_formulas, row) for row in rows)


def _join(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def number(text: str) -> float:
    """A number with a decimal point or comma; nan for anything else."""
    try:
        return float(unicodedata.normalize("NFKC", text).lstrip("'").replace(",", "."))
    except ValueError:
        return math.nan


@lru_cache(maxsize=20_000)
def loose(name: str) -> str:
    """A name without what a spreadsheet or a typist may change: case, spacing, leading zeros."""
    name = plain(name).replace("'", "")
    whole = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", name)
    return whole[1] if whole else name
