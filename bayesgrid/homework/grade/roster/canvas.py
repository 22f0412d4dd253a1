"""Canvas's gradebook export."""

import math
import re

from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.results import Book, Origin, Result
from bayesgrid.homework.grade.roster.base import Roster, Student, zipped
from bayesgrid.homework.grade.spreadsheet import Sheet, loose, number

_IDS = ["id", "sis user id", "sis login id"]
_PEOPLE = ["student", "lastname", "firstname", *_IDS, "integration id", "section"]
_ASSIGNMENT = re.compile(r"(.+) \((\d+)\)")
_EXCUSED = "Excused in Canvas, so not in the upload"


class Canvas(Roster):
    system = "Canvas"

    def __init__(self, sheet: Sheet, book: Book, column: str) -> None:
        super().__init__(sheet, book)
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
        titles, other_rows = list(map(loose, self.header)), []
        for line in sheet.lines:
            cells = sheet.trimmed(line)
            named = dict(zip(titles, cells, strict=True))
            if (own_id := loose(named["id"])).isdecimal():
                if not _is_test_student(student := self._student(named, cells)):
                    self._add(line, own_id, student)
            elif own_id or named["section"]:
                raise sheet.fault(
                    line, f"{own_id!r} is not a Canvas ID. Give the export unchanged."
                )
            else:
                other_rows.append(cells)
        # "Points Possible" is translated, so that row is found by the number in our column.
        points = [row for row in other_rows if not math.isnan(number(row[self._index]))][:1]
        self._check_maximum(points[0][self._index] if points else "")
        self._top_rows += points
        # Other assignments are left out: their marks may have changed since the export.
        self._kept = [*(titles.index(title) for title in _PEOPLE if title in titles), self._index]

    def ids_for(self, origin: Origin) -> list[str]:
        return [origin.id] if origin.id in self.students else []

    def feedback_files(self, result: Result, ids: list[str], folder: Folder) -> dict[str, bytes]:
        """Canvas names the feedback after a file of the student's, so it must be of that kind."""
        versions = sorted(result.versions, key=lambda version: not version.fault)
        sent = [(v.origin, file) for v in versions for file in v.notebooks if file.attachment]
        if not sent:
            return {}
        origin, file = sent[-1]
        whose = f"{origin.name}_{origin.id}" if origin.name else origin.id
        name, notebook = f"{whose}_{file.attachment}_feedback", folder.notebook(result.student)
        if file.in_zip:
            return {f"{name}.zip": zipped({"feedback.ipynb": notebook.read_bytes()})}
        return {f"{name}.ipynb": notebook.read_bytes()}

    def _student(self, named: dict[str, str], cells: list[str]) -> Student:
        name = named.get("student") or f"{named.get('lastname', '')}, {named.get('firstname', '')}"
        last, _, first = name.partition(",")
        labels = [name, f"{first} {last}", *(named.get(title, "") for title in _IDS)]
        is_excused = loose(cells[self._index]) in ("ex", "excused")
        return Student(name, labels, cells, _EXCUSED * is_excused, is_excused=is_excused)


def _is_test_student(student: Student) -> bool:
    """Canvas makes this student for the instructor's Student View."""
    return loose(student.name) in ("student, test", "test student")


def _words(title: str) -> str:
    """A title's words between spaces, with hw01 spelt as Homework 1."""
    words = [loose(word) for word in re.findall(r"[^\W\d_]+|\d+", title)]
    return f" {' '.join('homework' if word == 'hw' else word for word in words)} "
