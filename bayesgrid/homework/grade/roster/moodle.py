"""Moodle's grading worksheet."""

import re
from collections import defaultdict

from bayesgrid.common.names import plain
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.results import Book, Origin, Result
from bayesgrid.homework.grade.roster.base import Roster, Student, letters
from bayesgrid.homework.grade.spreadsheet import Sheet, loose, number

PARTICIPANT = re.compile(r"([^\W\d][^\d]*?) ?(\d+)")
# A "Last modified" cell in any language: a dash, or a short line with a year.
_TIME = re.compile(r"-|.{0,40}(?<!\d)\d{4}(?!\d).{0,40}")


class Moodle(Roster):
    """Its headers are translated, so columns are known by their place or by what they hold."""

    system = "Moodle"
    advice = (
        "In Moodle, upload the worksheet first and the zip second. Tick “Allow updating records "
        "that have been modified more recently”, or Moodle skips marks.",
    )

    def __init__(self, sheet: Sheet, book: Book, column: str) -> None:
        super().__init__(sheet, book)
        titles, rows = list(map(loose, self.header)), list(map(sheet.trimmed, sheet.lines))
        for line, cells in zip(sheet.lines, rows, strict=True):
            if not (match := PARTICIPANT.fullmatch(cells[0])):
                raise sheet.fault(line, f"{cells[0]!r} is not like 'Participant 17'.")
            self._add(line, match[2], _student(dict(zip(titles, cells, strict=True)), cells))

        def is_maximum(index: int) -> bool:
            values = {number(cells[index]) for cells in rows}
            return len(values) == 1 and values.pop() > 0

        names = {index: [title] for index, title in enumerate(self.header) if index}
        likely = [index for index in names if titles[index] == "grade"]
        likely = likely or [index - 1 for index in names if index > 1 and is_maximum(index)]
        self._choose_column(column, names, likely)
        title, maximum = ([*cells, ""][self._index + 1] for cells in (titles, rows[0]))
        if title == "scale" or (maximum and not is_maximum(self._index + 1)):
            raise ValueError(
                f"In {sheet.path}, {self.column!r} has no maximum beside it. If the assignment is "
                "graded on a scale, Moodle would skip every number: set its grade type to Point, "
                "and download the worksheet again."
            )
        self._check_maximum(maximum)
        # Moodle would replace newer comments by this file's. They follow "Last modified".
        times = [i for i in self._kept if all(_TIME.fullmatch(cells[i]) for cells in rows)]
        end = max((i for i in times if i > self._index + 1), default=len(titles))
        self._kept = [i for i in self._kept if i <= end and titles[i] != "feedback comments"]
        # The students who have each text in their row, one of which may be a group's name.
        self._cells: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for own_id, student in self.students.items():
            for cell in dict.fromkeys(
                student.cells[2 : self._index] + student.cells[self._index + 2 :]
            ):
                self._cells[_alphanumeric(cell)][cell].append(own_id)

    def ids_for(self, origin: Origin) -> list[str]:
        """One participant, or the members of the group whose name Moodle made this one from."""
        if origin.id in self.students and self._is_own(origin.id, origin.name):
            return [origin.id]
        groups = self._cells.get(_alphanumeric(origin.name) or "?", {})
        exact = [name for name in groups if name.replace("_", " ") == origin.name.replace("_", " ")]
        names = exact or list(groups)
        return groups[names[0]] if len(names) == 1 else []

    def feedback_files(self, result: Result, ids: list[str], folder: Folder) -> dict[str, bytes]:
        names = [each.origin.name for each in result.versions if each.origin.system == self.system]
        if len(ids) != 1 or (names and not any(self._is_own(ids[0], name) for name in names)):
            return {}  # the importer would take a group's number for a participant's
        name = re.sub(r"[\\/_]", " ", names[-1] if names else self.students[ids[0]].name)
        return {
            f"{name}_{ids[0]}_assignsubmission_file_/feedback{path.suffix}": path.read_bytes()
            for path in (folder.notebook(result.student), folder.page(result.student))
        }

    def _is_own(self, own_id: str, name: str) -> bool:
        """Whether a download's name is theirs: "Ann Lee", "Group A-Ann Lee" or "Participant"."""
        own = set(map(letters, self.students[own_id].cells[:2]))
        parts = name.split("-")
        return any(letters("".join(parts[start:])) in own for start in range(len(parts)))


def _student(named: dict[str, str], cells: list[str]) -> Student:
    """A row. Its status is understood only in English."""
    status = loose(named.get("status", ""))
    flags = ["A draft in Moodle, not submitted"] * status.startswith("draft")
    if loose(named.get("grade can be changed", "")) == "no":
        flags.append("Locked in Moodle, which will not take a score")
    labels = [cells[1], named.get("id number", ""), *(c for c in cells[2:4] if "@" in c)]
    return Student(cells[1], labels, cells, ". ".join(flags), late="late" in status.split())


def _alphanumeric(name: str) -> str:
    return "".join(filter(str.isalnum, plain(name)))
