"""Canvas's gradebook export."""

import math
import re

from bayesgrid.homework.grade.results import Book, Result
from bayesgrid.homework.grade.roster.base import Roster
from bayesgrid.homework.grade.spreadsheet import Line, loose, number

_PEOPLE = ["student", "id", "sis user id", "sis login id", "integration id", "section"]
_ASSIGNMENT = re.compile(r"(.+) \((\d+)\)")


class Canvas(Roster):
    system = "Canvas"

    def name(self, own_id: str) -> str:
        return self._cell(self.students[own_id], "student")

    def feedback_name(self, result: Result, ids: list[str]) -> str:
        origin = result.origin
        if origin.system != self.system or not origin.attachment:
            return ""
        whose = f"{origin.name}_{origin.id}" if origin.name else origin.id
        return f"{whose}_{origin.attachment}_feedback.html"

    def _cell(self, line: Line, column: str) -> str:
        return dict(zip(map(loose, self.header), line.cells, strict=True)).get(column, "")

    def _id(self, line: Line) -> str:
        own_id = loose(self._cell(line, "id"))
        if not own_id.isdecimal() and (own_id or self._cell(line, "section")):
            raise self._fault(line, f"{own_id!r} is not a Canvas ID. Give the export unchanged.")
        return own_id

    def _labels(self, line: Line) -> list[str]:
        return [self._cell(line, column) for column in _PEOPLE[:4]]

    def _for_download(self, own_id: str, name: str) -> list[str]:
        return [own_id] if own_id in self.students else []

    def _score_columns(self) -> list[int]:
        return [i for i, title in enumerate(self.header) if _ASSIGNMENT.fullmatch(title)]

    def _likely_columns(self, book: Book, columns: list[int]) -> list[int]:
        names = {_words(name) for name in (book.assignment, book.title, book.title.split(":")[0])}
        titles = {i: _words(self.header[i].rpartition(" (")[0]) for i in columns}
        return [i for i in columns if any(name in titles[i] for name in names)]

    def _out_of(self) -> str:
        return next((line.cells[self.index] for line in self._heading_lines()), "")

    def _heading_lines(self) -> list[Line]:
        """The row of points possible, whose first cell is translated."""
        lines = [line for line in self.sheet.lines if not self._id(line)]
        return [line for line in lines if not math.isnan(number(line.cells[self.index]))][:1]

    def _upload_columns(self) -> list[int]:
        """No other assignment, whose marks may have changed since the export."""
        titles = list(map(loose, self.header))
        return [*(titles.index(title) for title in _PEOPLE if title in titles), self.index]

    def _titles(self, index: int) -> list[str]:
        """Its whole title, or its name or number alone."""
        match = _ASSIGNMENT.fullmatch(self.header[index])
        return list(map(loose, [self.header[index], *(match.groups() if match else [])]))


def _words(title: str) -> str:
    """A title's words between spaces, with hw01 spelt as Homework 1."""
    words = [loose(word) for word in re.findall(r"[^\W\d_]+|\d+", title)]
    return f" {' '.join('homework' if word == 'hw' else word for word in words)} "
