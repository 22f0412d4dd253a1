"""Canvas's gradebook export."""

import math
import re

from bayesgrid.homework.grade.results import Book, Origin
from bayesgrid.homework.grade.roster.base import Roster, Student
from bayesgrid.homework.grade.spreadsheet import Sheet, loose, number

_PEOPLE = ["student", "id", "sis user id", "sis login id", "integration id", "section"]
_ASSIGNMENT = re.compile(r"(.+) \((\d+)\)")


class Canvas(Roster):
    system = "Canvas"

    def __init__(self, sheet: Sheet, book: Book, column: str) -> None:
        super().__init__(sheet, book)
        titles, other_rows = list(map(loose, self.header)), []
        for line in sheet.lines:
            cells = sheet.trimmed(line)
            named = dict(zip(titles, cells, strict=True))
            if (own_id := loose(named["id"])).isdecimal():
                labels = [named.get(title, "") for title in _PEOPLE[:4]]
                self._add(line, own_id, Student(named["student"], labels, cells))
            elif own_id or named["section"]:
                raise sheet.fault(
                    line, f"{own_id!r} is not a Canvas ID. Give the export unchanged."
                )
            else:
                other_rows.append(cells)

        matches = enumerate(map(_ASSIGNMENT.fullmatch, self.header))
        names = {index: [match[1], match[2], match[0]] for index, match in matches if match}
        if not names:
            raise ValueError(
                f"{sheet.path} has no column for an assignment. Create the assignment in Canvas, "
                "and export again."
            )
        ours = {_words(name) for name in (book.assignment, book.title, book.title.split(":")[0])}
        likely = [i for i in names if any(name in _words(names[i][0]) for name in ours)]
        self._choose_column(column, names, likely)
        # The row of points possible is known by its number, since its first cell is translated.
        points = [row for row in other_rows if not math.isnan(number(row[self._index]))][:1]
        self._check_maximum(points[0][self._index] if points else "")
        self._top_rows += points
        # Other assignments are left out: their marks may have changed since the export.
        self._kept = [*(titles.index(title) for title in _PEOPLE if title in titles), self._index]

    def ids_for(self, origin: Origin) -> list[str]:
        return [origin.id] if origin.id in self.students else []

    def feedback_name(self, origin: Origin, ids: list[str]) -> str:
        if origin.system != self.system or not origin.attachment:
            return ""
        whose = f"{origin.name}_{origin.id}" if origin.name else origin.id
        return f"{whose}_{origin.attachment}_feedback.html"


def _words(title: str) -> str:
    """A title's words between spaces, with hw01 spelt as Homework 1."""
    words = [loose(word) for word in re.findall(r"[^\W\d_]+|\d+", title)]
    return f" {' '.join('homework' if word == 'hw' else word for word in words)} "
