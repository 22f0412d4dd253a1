"""What the rosters share: matching students, choosing the column, and writing the upload."""

import io
import math
import unicodedata
import zipfile
from abc import ABC, abstractmethod
from collections import defaultdict
from typing import NamedTuple

from bayesgrid.common.names import plain
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.results import Book, Origin, Result
from bayesgrid.homework.grade.spreadsheet import Line, Sheet, csv_text, loose, number


class Student(NamedTuple):
    """A row of the roster. A file that came by e-mail is theirs if named by one of the `labels`.

    `flag` is what the instructor should know of the row before uploading.
    """

    name: str
    labels: list[str]
    cells: list[str]
    flag: str = ""
    late: bool = False
    is_excused: bool = False


class Roster(ABC):
    """The class as a course system lists it, by that system's ids."""

    system: str
    advice: tuple[str, ...] = ()

    def __init__(self, sheet: Sheet, book: Book) -> None:
        self.sheet, self.book = sheet, book
        self.header = [cell.strip() for cell in sheet.header.cells]
        self.students: dict[str, Student] = {}
        self._by_label: dict[str, set[str]] = defaultdict(set)
        # The upload has these rows above the students', and these columns.
        self._top_rows = [self.header]
        self._kept = list(range(len(self.header)))

    @abstractmethod
    def ids_for(self, origin: Origin) -> list[str]:
        """The students whom a submission from this system's download is for."""

    @abstractmethod
    def feedback_files(self, result: Result, ids: list[str], folder: Folder) -> dict[str, bytes]:
        """A student's files in the zip of feedback, by path, if the system can take any."""

    def rows_named(self, name: str) -> tuple[str, ...]:
        """The one student whom a plain file name stands for; none if there is any doubt."""
        start, _, own_id = name.rpartition("_")
        if own_id in self.students and letters(start) == letters(self.students[own_id].name):
            return (own_id,)
        labelled = self._by_label.get(_label(name), set())
        return tuple(labelled) if len(labelled) == 1 else ()

    def rows_of(self, result: Result) -> tuple[str, ...]:
        """The ids that a record is for: one student's, a group's, or none."""
        origins = [each.origin for each in result.versions if each.origin.system == self.system]
        if origins:
            return next(filter(None, (tuple(self.ids_for(origin)) for origin in origins)), ())
        named = {self.rows_named(name) for name in (result.student, *result.other_names)} - {()}
        return named.pop() if len(named) == 1 else ()

    def match(self, results: list[Result]) -> dict[str, list[str]]:
        """The ids that get each record's score. A student's own record comes before a group's."""
        claims = defaultdict(list)
        for result in results:
            rows = self.rows_of(result)
            for each in rows:
                claims[each].append((len(rows), result.student))
        ids: dict[str, list[str]] = {result.student: [] for result in results}
        for each, claimants in claims.items():
            (size, student), *others = sorted(claimants)
            if not others or size == 1 < others[0][0]:
                ids[student].append(each)
        return ids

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
        for label in filter(None, student.labels):
            for spelling in {label, label.partition("@")[0]}:
                self._by_label[_label(spelling)].add(own_id)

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
    """A name as a course system puts it in a file's: without accents, spaces or punctuation."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", plain(name))))


def zipped(files: dict[str, bytes]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def _label(name: str) -> str:
    return loose(name.replace("_", " ").replace(",", " "))
