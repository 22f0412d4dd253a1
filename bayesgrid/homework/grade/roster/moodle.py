"""Moodle's grading worksheet."""

import re

from bayesgrid.homework.grade.results import Book, Origin
from bayesgrid.homework.grade.roster.base import Roster, Student, letters
from bayesgrid.homework.grade.spreadsheet import Sheet, loose, number

PARTICIPANT = re.compile(r"([^\W\d][^\d]*?) ?(\d+)")


class Moodle(Roster):
    """Its headers are translated, so columns are known by their place or by what they hold."""

    system = "Moodle"

    def __init__(self, sheet: Sheet, book: Book, column: str) -> None:
        super().__init__(sheet, book)
        titles, rows = list(map(loose, self.header)), list(map(sheet.trimmed, sheet.lines))
        for line, cells in zip(sheet.lines, rows, strict=True):
            if not (match := PARTICIPANT.fullmatch(cells[0])):
                raise sheet.fault(line, f"{cells[0]!r} is not like 'Participant 17'.")
            logins = [cell.split("@")[0] for cell in cells[2:4] if "@" in cell]
            late = "status" in titles and "late" in loose(cells[titles.index("status")]).split()
            self._add(line, match[2], Student(cells[1], [cells[1], *logins], cells, late))

        def is_maximum(index: int) -> bool:
            values = {number(cells[index]) for cells in rows}
            return len(values) == 1 and values.pop() > 0

        names = {index: [title] for index, title in enumerate(self.header) if index}
        likely = [index for index in names if titles[index] == "grade"]
        likely = likely or [index - 1 for index in names if index > 1 and is_maximum(index)]
        self._choose_column(column, names, likely)
        self._check_maximum([*rows[0], ""][self._index + 1])

    def ids_for(self, origin: Origin) -> list[str]:
        """One participant, or the members of the group that has this name."""
        if origin.id in self.students and self._is_own(origin.id, origin.name):
            return [origin.id]
        return [each for each, member in self.students.items() if origin.name in member.cells[2:]]

    def feedback_name(self, origin: Origin, ids: list[str]) -> str:
        if len(ids) != 1 or (
            origin.system == self.system and not self._is_own(ids[0], origin.name)
        ):
            return ""  # the importer would take a group's number for a participant's
        name = re.sub(r"[\\/_]", " ", origin.name or self.students[ids[0]].name)
        return f"{name}_{ids[0]}_assignsubmission_file_/feedback.html"

    def _is_own(self, own_id: str, name: str) -> bool:
        """Whether a download's name is theirs: "Ann Lee", "Group A-Ann Lee" or "Participant"."""
        own = set(map(letters, self.students[own_id].cells[:2]))
        parts = name.split("-")
        return any(letters("".join(parts[start:])) in own for start in range(len(parts)))
