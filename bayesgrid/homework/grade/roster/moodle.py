"""Moodle's grading worksheet."""

import re

from bayesgrid.homework.grade.results import Book, Result
from bayesgrid.homework.grade.roster.base import Roster, letters
from bayesgrid.homework.grade.spreadsheet import Line, loose, number

PARTICIPANT = re.compile(r"([^\W\d][^\d]*?) ?(\d+)")


class Moodle(Roster):
    """Its headers are translated, so columns are known by their place or by what they hold."""

    system = "Moodle"

    def name(self, own_id: str) -> str:
        return self.students[own_id].cells[1]

    def feedback_name(self, result: Result, ids: list[str]) -> str:
        origin = result.origin
        if len(ids) != 1 or (
            origin.system == self.system and not self._is_own(ids[0], origin.name)
        ):
            return ""  # the importer would take a group's number for a participant's
        name = re.sub(r"[\\/_]", " ", origin.name or self.name(ids[0]))
        return f"{name}_{ids[0]}_assignsubmission_file_/feedback.html"

    def is_late(self, own_id: str) -> bool:
        cells = dict(zip(map(loose, self.header), self.students[own_id].cells, strict=True))
        return bool(re.search(r"\blate\b", cells.get("status", ""), re.I))

    def _id(self, line: Line) -> str:
        if not (match := PARTICIPANT.fullmatch(line.cells[0])):
            raise self._fault(line, f"{line.cells[0]!r} is not like 'Participant 17'.")
        return match[2]

    def _labels(self, line: Line) -> list[str]:
        return [line.cells[1], *(cell.split("@")[0] for cell in line.cells[2:4] if "@" in cell)]

    def _is_own(self, own_id: str, name: str) -> bool:
        """Whether a download's name is the participant's, after a group's name or when hidden."""
        word, full_name = map(letters, self.students[own_id].cells[:2])
        return any(letters(each) in (word, full_name) for each in _endings(name))

    def _for_download(self, own_id: str, name: str) -> list[str]:
        if own_id in self.students and self._is_own(own_id, name):
            return [own_id]
        return [member for member, line in self.students.items() if name in line.cells[2:]]

    def _score_columns(self) -> list[int]:
        return list(range(1, len(self.header)))

    def _likely_columns(self, book: Book, columns: list[int]) -> list[int]:
        """The column called Grade, or else the one before the maximum, which all share."""

        def is_maximum(index: int) -> bool:
            values = {number(line.cells[index]) for line in self.students.values()}
            return len(values) == 1 and values.pop() > 0

        named = [i for i in columns if loose(self.header[i]) == "grade"]
        return named or [i for i in columns[:-1] if is_maximum(i + 1)]

    def _out_of(self) -> str:
        return "".join(next(iter(self.students.values())).cells[self.index + 1 : self.index + 2])


def _endings(name: str) -> list[str]:
    """A name, and what follows each hyphen in it, as in Moodle's "Group A-Ann Lee"."""
    return [name, *(name[hyphen.end() :] for hyphen in re.finditer("-", name))]
