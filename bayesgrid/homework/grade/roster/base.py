"""What the rosters share: matching students, choosing the column, and writing the upload."""

import math
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from typing import NamedTuple

from bayesgrid.homework.grade.results import Book, Origin, Result
from bayesgrid.homework.grade.spreadsheet import Line, Sheet, csv_text, loose, number


class Student(NamedTuple):
    """A row of the roster. A file that came by e-mail is theirs if named by one of the `labels`."""

    name: str
    labels: list[str]
    cells: list[str]
    late: bool = False


class Roster(ABC):
    """The class as a course system lists it, by that system's ids."""

    system: str

    def __init__(self, sheet: Sheet, book: Book) -> None:
        self.sheet, self.book = sheet, book
        self.header = [cell.strip() for cell in sheet.header.cells]
        self.students: dict[str, Student] = {}
        # The upload has these rows above the students', and these columns.
        self._top_rows = [self.header]
        self._kept = list(range(len(self.header)))

    @abstractmethod
    def ids_for(self, origin: Origin) -> list[str]:
        """The students whom a submission from this system's download is for."""

    @abstractmethod
    def feedback_name(self, origin: Origin, ids: list[str]) -> str:
        """The page's path in the zip of feedback; empty if the system cannot take it."""

    def match(self, results: list[Result]) -> dict[str, list[str]]:
        """The ids that each result is for: one, a group's, or none if there is any doubt."""
        by_label = defaultdict(set)
        for own_id, student in self.students.items():
            for label in filter(None, student.labels):
                by_label[loose(label)].add(own_id)

        def ids_of(result: Result) -> list[str]:
            if result.origin.system == self.system:
                return self.ids_for(result.origin)
            name, _, own_id = result.student.rpartition("_")
            if own_id in self.students and letters(name) == letters(self.students[own_id].name):
                return [own_id]
            labelled = by_label[loose(result.student)]
            return list(labelled) if len(labelled) == 1 else []

        found = {result.student: ids_of(result) for result in results}
        claims = Counter(each for ids in found.values() for each in ids)
        return {
            student: ids if all(claims[each] == 1 for each in ids) else []
            for student, ids in found.items()
        }

    def upload(self, scores: dict[str, float]) -> str:
        """The file to import. Only these students are in it, since a blank can erase a mark."""
        rows = list(self._top_rows)
        for own_id, student in self.students.items():
            if own_id in scores:
                rows.append(student.cells.copy())
                rows[-1][self._index] = f"{scores[own_id]:g}".replace(".", self._decimal)
        return csv_text([row[index] for index in self._kept] for row in rows)

    def _add(self, line: Line, own_id: str, student: Student) -> None:
        if own_id in self.students:
            raise self.sheet.fault(line, f"the student {own_id} is listed twice.")
        self.students[own_id] = student

    def _choose_column(self, asked: str, names: dict[int, list[str]], likely: list[int]) -> None:
        """Take the column that --column gives by one of its `names`, now or in an earlier run."""
        if asked:
            likely = [i for i in names if loose(asked) in map(loose, names[i])]
        else:
            likely = [i for i in names if self.header[i] == self.book.column] or likely
        if len(likely) != 1:
            path, assignment = self.sheet.path, self.book.assignment
            problem = f"Several columns of {path} could be {assignment}."
            if not likely:
                problem = f"No column of {path} is named like {asked or assignment!r}."
            choices = ", ".join(f'"{self.header[i]}"' for i in likely or names)
            raise ValueError(f"{problem} Give --column with one of: {choices}.")
        self._index, self.column = likely[0], self.header[likely[0]]

    def _check_maximum(self, out_of: str) -> None:
        """Refuse other points than the master's, and note how the file writes decimals."""
        if not math.isnan(number(out_of)) and number(out_of) != self.book.points:
            raise ValueError(
                f"In {self.sheet.path}, {self.column!r} is out of {out_of}, but "
                f"{self.book.assignment} is out of {self.book.points:g}. Set its points in "
                f"{self.system} and download it again."
            )
        self._decimal = "," if "," in out_of else "."


def letters(name: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", name).casefold()))
