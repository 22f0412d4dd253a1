"""The instructor's marks file. Rows are added to its end; what is in it is never changed."""

import csv
import io
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from bs4 import UnicodeDammit

from bayesgrid.homework.files import csv_text, write_whole
from bayesgrid.homework.grade.results import Outcome, Result, State
from bayesgrid.homework.release.master import Assignment, Question

COLUMNS = ["student", "question", "mark", "out_of", "comment", "answer_id", "assignment"]
_REQUIRED = COLUMNS[:3]
# Excel saves a letter that its encoding lacks as ?, and a long number as 1.23457E+11.
_BLURRED = re.compile(r"\?|\dE\+\d")


@dataclass(frozen=True)
class Row:
    line: int
    student: str
    question: str
    mark: str
    out_of: str
    comment: str
    answer_id: str
    assignment: str


class MarksFile:
    """A marks file as a spreadsheet left it: in any of its encodings, delimiters and orders."""

    def __init__(self, path: Path, assignment: Assignment) -> None:
        self.path, self.assignment = path, assignment
        content = (path.exists() and path.read_bytes()) or csv_text([COLUMNS]).encode()
        self.text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
        self.delimiter, self.header, self.rows = self._parse()
        for row in self.rows:
            if row.assignment and _loose(row.assignment) != _loose(assignment.name):
                raise ValueError(
                    f"{path} holds marks for {row.assignment}, not {assignment.name} (line "
                    f"{row.line}). Give each assignment its own --out folder."
                )

    def merge(self, results: list[Result]) -> tuple[list[Result], list[str]]:
        """Apply the marks and add a row for each new answer. Also return notes on unused marks."""
        rows, notes = self._sort_rows(results)
        merged = []
        new: dict[str, list[list[str]]] = {q.name: [] for q in self.assignment.questions}
        for result in results:
            outcomes, remarks = [], []
            for outcome in result.outcomes:
                name = outcome.question.name
                own = rows.get((result.student, name), [])
                current = [row for row in own if _loose(row.answer_id) in ("", outcome.answer_id)]
                if any(row.mark for row in own) and not any(row.mark for row in current):
                    remarks.append(f"The answer to {name} has changed since it was marked.")
                if not current and _needs_a_row(outcome):
                    new[name].append(self._new_row(result.student, outcome))
                outcomes.append(self._apply(current, outcome))
            merged.append(Result(result.student, outcomes, result.notes + remarks))
        added = csv_text((row for group in new.values() for row in group), self.delimiter)
        if added or not self.path.exists():
            ending = "" if self.text.endswith(("\n", "\r")) else "\r\n"
            # The byte-order mark tells Excel that the file is UTF-8.
            write_whole(self.path, self.text + ending + added, "utf-8-sig")
        return merged, notes

    def _parse(self) -> tuple[str, list[str], list[Row]]:
        found = re.search(r"question\w*[\"' ]*([,;\t])|([,;\t])[\"' ]*question", self.text, re.I)
        delimiter = found[1] or found[2] if found else ","
        lines = self._lines(delimiter)
        for _, cells in lines:
            header = [re.sub("[ -]", "_", _loose(cell)).removesuffix("s") for cell in cells]
            if set(_REQUIRED) <= set(header):
                return delimiter, header, [self._row(line, header, cells) for line, cells in lines]
        raise ValueError(
            f"{self.path} needs a header row with the columns {', '.join(_REQUIRED)}. Save it as "
            "CSV, with its first row as it was."
        )

    def _lines(self, delimiter: str) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(self.text, newline=""), delimiter=delimiter, strict=True)
        for line in count(1):
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:  # read leniently, an open quotation would swallow the rows below it
                raise ValueError(f"{self.path}, line {line}: a quotation mark is astray.") from None
            if any(cell.strip() for cell in cells):
                yield line, cells

    def _row(self, line: int, header: list[str], cells: list[str]) -> Row:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise ValueError(
                f"{self.path}, line {line}: there are more cells than columns. Put quotation "
                "marks around a comment or a mark that holds a comma."
            )
        named = dict(zip(header, cells, strict=False))
        return Row(line, *(named.get(column, "").strip() for column in COLUMNS))

    def _sort_rows(
        self, results: list[Result]
    ) -> tuple[dict[tuple[str, str], list[Row]], list[str]]:
        by_name = defaultdict(list)
        for result in results:
            by_name[_loose(result.student)].append(result)
        questions = {_loose(q.name): q.name for q in self.assignment.questions}
        rows, notes = defaultdict(list), []
        for row in self.rows:
            question = questions.get(_loose(row.question))
            student = _whose(row, by_name.get(_loose(row.student), []), results)
            if student and question:
                rows[student, question].append(row)
            elif row.mark or row.comment:
                missing = f"question {row.question!r}" if student else f"student {row.student!r}"
                notes.append(f"Line {row.line} of {self.path.name} is unused: no {missing} found.")
        return rows, notes

    def _apply(self, rows: list[Row], outcome: Outcome) -> Outcome:
        marks = {self._points(row, outcome.question): row.line for row in rows if row.mark}
        if len(marks) > 1:
            raise ValueError(
                f"{self.path}, lines {' and '.join(map(str, marks.values()))}: {rows[0].student} "
                f"has different marks for {outcome.question.name}. Keep one."
            )
        if comments := dict.fromkeys(row.comment for row in rows if row.comment):
            outcome = replace(outcome, comment="\n\n".join(comments))
        return (
            replace(outcome, state=State.MARKED, points=min(marks), reason="") if marks else outcome
        )

    def _points(self, row: Row, question: Question) -> float:
        # This catches 2,5 typed between commas, and marks given before the points were changed.
        if row.out_of and _number(row.out_of) != question.points:
            raise ValueError(
                f"{self.path}, line {row.line}: {question.name} is out of {question.points:g}, "
                f"but out_of says {row.out_of}. Check the mark, then mend or empty that cell."
            )
        mark, _, out_of = row.mark.partition("/")
        points = _number(mark)
        if 0 <= points <= question.points and (not out_of or _number(out_of) == question.points):
            return points
        raise ValueError(
            f"{self.path}, line {row.line}: the mark {row.mark!r} for {question.name} should be a "
            f"number from 0 to {question.points:g}."
        )

    def _new_row(self, student: str, outcome: Outcome) -> list[str]:
        cells = {
            "student": student,
            "question": outcome.question.name,
            "out_of": f"{outcome.question.points:g}",
            "answer_id": outcome.answer_id,
            "assignment": self.assignment.name,
        }
        return [cells.get(column, "") for column in self.header]


def _whose(row: Row, namesakes: list[Result], everyone: list[Result]) -> str | None:
    """The student a row is for. Where a spreadsheet has blurred the name, the answer tells."""
    if len(namesakes) == 1:
        return namesakes[0].student
    candidates = everyone if _BLURRED.search(row.student) else namesakes
    fitting = [r for r in candidates if any(o.answer_id == row.answer_id for o in r.outcomes)]
    # Many may share an answer, above all an empty one, so what is left of the name comes first.
    pattern = "".join("[^ -~]" if c == "?" else re.escape(c) for c in _loose(row.student))
    named = [r for r in fitting if re.fullmatch(pattern, _loose(r.student))]
    students = named or [
        r for r in fitting if any(o.answer and o.answer_id == row.answer_id for o in r.outcomes)
    ]
    if len(students) == 1:
        return students[0].student
    return row.student if any(result.student == row.student for result in namesakes) else None


def _needs_a_row(outcome: Outcome) -> bool:
    """Whether there is something here that only the instructor can settle."""
    return outcome.points is None and outcome.state not in (
        State.UNREADABLE,
        State.WRONG_ASSIGNMENT,
        State.NOT_RUN,
    )


def _number(text: str) -> float:
    """A number with a decimal point or comma; nan for anything else."""
    try:
        return float(text.lstrip("'").replace(",", "."))
    except ValueError:
        return math.nan


def _loose(name: str) -> str:
    """A name without what a spreadsheet or a typist may change: case, spacing, leading zeros."""
    name = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).replace("'", "")
    number = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", name)
    return number[1] if number else name
