"""What the rosters share: matching students, choosing the column, and writing the upload."""

import math
import unicodedata
from abc import ABC, abstractmethod
from collections import defaultdict

from bayesgrid.homework.grade.results import Book, Result
from bayesgrid.homework.grade.spreadsheet import Line, Sheet, csv_text, loose, number


class Roster(ABC):
    """The class as a course system lists it. `students` has each one's row by the system's id."""

    system: str
    students: dict[str, Line]

    def __init__(self, sheet: Sheet, content: bytes, book: Book, column: str) -> None:
        self.sheet, self.content = sheet, content
        self.header = [cell.strip() for cell in sheet.header.cells]
        for line in sheet.lines:
            if any(map(str.strip, line.cells[len(self.header) :])):
                raise self._fault(line, "there are more cells than columns.")
            line.cells = [*map(str.strip, line.cells), *[""] * len(self.header)][: len(self.header)]
        self.students = {}
        for line in sheet.lines:
            if (own_id := self._id(line)) in self.students:
                raise self._fault(line, f"the student {own_id} is listed twice.")
            if own_id:
                self.students[own_id] = line
        self.index = self._choose(book, column)
        self.column = self.header[self.index]
        out_of = self._out_of()
        if not math.isnan(number(out_of)) and number(out_of) != book.points:
            raise ValueError(
                f"In {sheet.path}, {self.column!r} is out of {out_of}, but {book.assignment} is "
                f"out of {book.points:g}. Set its points in {self.system} and download it again."
            )
        self._decimal = "," if "," in out_of else "."

    @property
    def ids(self) -> set[str]:
        return set(self.students)

    def match(self, results: list[Result]) -> dict[str, list[str]]:
        """The ids that each result is for: one, a group's, or none if there is any doubt."""
        by_label = defaultdict(set)
        for own_id, line in self.students.items():
            for label in filter(None, self._labels(line)):
                by_label[loose(label)].add(own_id)
        found, claims = {}, defaultdict(list)
        for result in results:
            name, _, own_id = result.student.rpartition("_")
            if result.origin.system == self.system:
                ids = self._for_download(result.origin.id, result.origin.name)
            elif own_id in self.students and letters(name) == letters(self.name(own_id)):
                ids = [own_id]
            else:
                ids = (
                    list(labelled) if len(labelled := by_label[loose(result.student)]) == 1 else []
                )
            found[result.student] = ids
            for each in ids:
                claims[each].append(result.student)
        return {
            student: ids if all(len(claims[each]) == 1 for each in ids) else []
            for student, ids in found.items()
        }

    def upload(self, scores: dict[str, float]) -> str:
        """The file to import. Only these students are in it, since a blank can erase a mark."""
        rows = [self.header, *(line.cells for line in self._heading_lines())]
        for own_id, line in self.students.items():
            if own_id in scores:
                rows.append(line.cells.copy())
                rows[-1][self.index] = f"{scores[own_id]:g}".replace(".", self._decimal)
        columns = self._upload_columns()
        return csv_text([row[index] for index in columns] for row in rows)

    def _choose(self, book: Book, asked: str) -> int:
        columns = self._score_columns()
        if asked:
            likely = [i for i in columns if loose(asked) in self._titles(i)]
        else:
            likely = [i for i in columns if self.header[i] == book.column]
            likely = likely or self._likely_columns(book, columns)
        if len(likely) == 1:
            return likely[0]
        if not columns:
            raise ValueError(
                f"{self.sheet.path} has no column for an assignment. Create the assignment in "
                f"{self.system}, and export again."
            )
        problem = f"Several columns of {self.sheet.path} could be {book.assignment}."
        if not likely:
            problem = f"No column of {self.sheet.path} is named like {asked or book.assignment!r}."
        choices = ", ".join(f'"{self.header[i]}"' for i in likely or columns)
        raise ValueError(f"{problem} Give --column with one of: {choices}.")

    def _titles(self, index: int) -> list[str]:
        """What --column may call a column."""
        return [loose(self.header[index])]

    def _fault(self, line: Line, problem: str) -> ValueError:
        return ValueError(f"{self.sheet.path}, line {line.number}: {problem}")

    @abstractmethod
    def name(self, own_id: str) -> str: ...

    @abstractmethod
    def feedback_name(self, result: Result, ids: list[str]) -> str:
        """The page's path in the zip of feedback; empty if the system cannot take it."""

    def is_late(self, own_id: str) -> bool:
        return False

    @abstractmethod
    def _id(self, line: Line) -> str: ...

    @abstractmethod
    def _labels(self, line: Line) -> list[str]:
        """What a file that came by another route may be called, to be this student's."""

    @abstractmethod
    def _for_download(self, own_id: str, name: str) -> list[str]: ...

    @abstractmethod
    def _score_columns(self) -> list[int]: ...

    @abstractmethod
    def _likely_columns(self, book: Book, columns: list[int]) -> list[int]: ...

    @abstractmethod
    def _out_of(self) -> str: ...

    def _heading_lines(self) -> list[Line]:
        return []

    def _upload_columns(self) -> list[int]:
        return list(range(len(self.header)))


def letters(name: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", name).casefold()))
