"""The rows of marks.csv, as a spreadsheet or a typist left them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bayesgrid.common.files import write_whole
from bayesgrid.homework.grade.spreadsheet import (
    COMMA_ADVICE,
    Line,
    Sheet,
    csv_text,
    loose,
    number,
    unescape_formulas,
)

COLUMNS = ["student", "question", "mark", "out_of", "comment", "answer_id", "assignment", "edit"]
_REQUIRED = COLUMNS[:3]
# An id starts with a for an answer, m for a mistake, and v for an answer in bayesgrid 0.1.
_ANSWER_ID = re.compile(r"v[\da-f]{8}|[am][\da-f]{10}|")


@dataclass(eq=False)
class Row:
    """`edit` names the last change that the marking desk made to the row."""

    line: Line
    student: str = ""
    question: str = ""
    mark: str = ""
    out_of: str = ""
    comment: str = ""
    answer_id: str = ""
    assignment: str = ""
    edit: str = ""


class Entry(NamedTuple):
    mark: str = ""
    comment: str = ""

    @classmethod
    def of(cls, rows: list[Row]) -> "Entry":
        """What some rows say together, however a spreadsheet spells their numbers and lines."""
        marks = dict.fromkeys(f"{number(row.mark.split('/')[0]):g}" for row in rows if row.mark)
        comments = dict.fromkeys("\n".join(r.comment.splitlines()) for r in rows if r.comment)
        return cls(" or ".join(marks), "\n\n".join(comments))


class MarksFile:
    """The instructor's marks. A row that is not set keeps its bytes."""

    def __init__(self, path: Path, assignment: str) -> None:
        self.path, self.assignment = path, assignment
        self._saved = self._on_disk()
        self.sheet = Sheet(
            path,
            csv_text([COLUMNS]).encode() if self._saved is None else self._saved,
            lambda cells: set(_REQUIRED) <= set(map(_column_name, cells)),
            f"a header row with the columns {', '.join(_REQUIRED)}. Save it as CSV, with its "
            "first row as it was.",
        )
        self._header = list(map(_column_name, self.sheet.header.cells))
        if twice := [name for name in COLUMNS if self._header.count(name) > 1]:
            raise ValueError(f"{path} has two columns called {twice[0]}. Rename or delete one.")
        self._changed = self._saved is None
        self.rows = list(map(self._row, self.sheet.lines))

    def add(self, **cells: str) -> Row:
        """Add a row, filling only the columns that the file has."""
        cells["assignment"] = self.assignment
        self.rows.append(Row(self.sheet.add()))
        self.set(self.rows[-1], **{name: cells[name] for name in cells if name in self._header})
        return self.rows[-1]

    def set(self, row: Row, **cells: str) -> None:
        """Change a row's cells, adding any column that the file lacks."""
        for name in cells:
            if name not in self._header:
                self.sheet.set(self.sheet.header, {len(self._header): name})
                self._header.append(name)
        self.sheet.set(row.line, {self._header.index(name): cells[name] for name in cells})
        vars(row).update(cells)
        self._changed = True

    def save(self) -> None:
        if not self._changed:
            return
        content = self.sheet.to_bytes()
        if self._on_disk() != self._saved:
            raise OSError(f"{self.path} was saved by another program just now. Try again.")
        write_whole(self.path, content)
        self._saved, self._changed = content, False

    def _on_disk(self) -> bytes | None:
        """An empty file is not a missing one: a spreadsheet may be halfway through saving it."""
        return self.path.read_bytes() if self.path.exists() else None

    def _row(self, line: Line) -> Row:
        named = dict(zip(self._header, self.sheet.trimmed(line), strict=True))
        row = Row(line, *(unescape_formulas(named.get(column, "")) for column in COLUMNS))
        row.answer_id, row.edit = row.answer_id.lower(), row.edit.lower()
        if not _ANSWER_ID.fullmatch(row.answer_id):
            raise self.sheet.fault(line, f"{row.answer_id!r} is not an answer_id. {COMMA_ADVICE}")
        if row.assignment and loose(row.assignment) != loose(self.assignment):
            raise self.sheet.fault(
                line,
                f"it holds marks for {row.assignment}, not {self.assignment}. Give each "
                "assignment its own --out folder.",
            )
        return row


def _column_name(cell: str) -> str:
    return re.sub("[ -]", "_", loose(cell)).removesuffix("s")
