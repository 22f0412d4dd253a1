"""Find the answer that each row of marks.csv is for, and give it its mark."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

from bayesgrid.homework.grade.marks.sheet import MarksFile, Row
from bayesgrid.homework.grade.results import Book, Outcome, QuestionText, Result, State, mistake_id
from bayesgrid.homework.grade.spreadsheet import loose, number

# Excel saves a letter that its encoding lacks as ?, and a long number as 1.23457E+11.
_GARBLED = re.compile(r"\?|\dE\+\d")
# A new file or --run settles these, so marks.csv gets no row to fill in.
_NO_ROW = (State.UNREADABLE, State.WRONG_ASSIGNMENT, State.NOT_RUN)


class Target(NamedTuple):
    """What a mark is for: one student's answer, or everyone's that shows one mistake."""

    student: str
    question: str
    answer_id: str

    @classmethod
    def answer(cls, result: Result, outcome: Outcome) -> "Target":
        return cls(result.student, outcome.question.name, outcome.answer_id)

    @classmethod
    def mistake(cls, outcome: Outcome) -> "Target":
        student = f"(everyone) {outcome.hint[:60]}".strip()
        return cls(student, outcome.question.name, mistake_id(outcome.hint))


class Marking:
    """A class and its marks. `rows` has a list, often empty, for each thing that can be marked."""

    def __init__(self, book: Book, marks: MarksFile) -> None:
        self.book, self.marks = book, marks
        self.rows: dict[Target, list[Row]] = {}
        self.notes: list[str] = []
        self.ties: dict[str, str] = {}
        self._outdated: set[Target] = set()
        self._questions = {loose(q.name): index for index, q in enumerate(book.questions)}
        self._by_name = defaultdict(list)
        self._shared: dict[tuple[int, str], list[Row]] = {}  # by question and mistake id
        self._seen: Counter[str] = Counter()
        for result in book.results:
            for name in {loose(name) for name in (result.student, *result.old_names)}:
                self._by_name[name].append(result)
            for index, outcome in enumerate(result.outcomes):
                self.rows[Target.answer(result, outcome)] = []
                shared = [
                    self._shared.setdefault((index, each), []) for each in outcome.mistake_ids
                ]
                if shared and outcome.hint:
                    self.rows[Target.mistake(outcome)] = shared[-1]
        for row in marks.rows:
            self._place(row)

    def results(self) -> list[Result]:
        """Each student's result with the marks applied."""
        return [self.result(result) for result in self.book.results]

    def result(self, result: Result) -> Result:
        outcomes, notes = [], []
        for index, outcome in enumerate(result.outcomes):
            target = Target.answer(result, outcome)
            rows = self.rows[target]
            if target in self._outdated and not any(row.mark for row in rows):
                notes.append(f"The answer to {target.question} has changed since it was marked.")
            for mistake in outcome.mistake_ids:
                outcome = self._apply(self._shared[index, mistake], outcome)
            outcomes.append(self._apply(rows, outcome))
        return replace(result, outcomes=tuple(outcomes), notes=(*result.notes, *notes))

    def add_rows(self) -> None:
        """Add a row for each answer that awaits a mark, or whose mark was for an earlier answer."""
        for index in range(len(self.book.questions)):
            for result in self.book.results:
                outcome = result.outcomes[index]
                target = Target.answer(result, outcome)
                awaits = outcome.points is None and outcome.state not in _NO_ROW
                if not self.rows[target] and (awaits or target in self._outdated):
                    self.add_row(target)

    def add_row(self, target: Target) -> Row:
        points = self.book.questions[self._questions[loose(target.question)]].points
        self.rows[target].append(self.marks.add(**target._asdict(), out_of=f"{points:g}"))
        return self.rows[target][-1]

    def _place(self, row: Row) -> None:
        index = self._questions.get(loose(row.question))
        if index is None:
            return self._unused(row, f"no question {row.question!r} found")
        if row.answer_id.startswith("m"):
            if (index, row.answer_id) in self._shared:
                return self._shared[index, row.answer_id].append(row)
            return self._unused(row, "no answer shows that mistake now")
        if (result := self._whose(row, index)) is None:
            return self._unused(row, f"no student {row.student!r} found")
        outcome = result.outcomes[index]
        target = Target.answer(result, outcome)
        if row.answer_id == outcome.answer_id or self._tie(row, result, outcome):
            self.rows[target].append(row)
        elif row.mark:
            self._outdated.add(target)

    def _unused(self, row: Row, why: str) -> None:
        if row.mark or row.comment:
            self.notes.append(f"Line {row.line.number} of marks.csv is unused: {why}.")

    def _tie(self, row: Row, result: Result, outcome: Outcome) -> bool:
        """Whether a row with no answer id, or with one from bayesgrid 0.1, is for this answer.

        The first answer that such a row fits is kept in `ties`, so that it fits no later one.
        """
        if row.answer_id.startswith("a"):
            return False
        if not (row.mark or row.comment):
            return row.answer_id in ("", *outcome.ids)
        name = f"{loose(row.student)}|{outcome.question.name}|{row.answer_id}|{number(row.mark):g}"
        self._seen[name] += 1
        name += f"|{self._seen[name]}"
        tied = self.book.ties.get(name, row.answer_id)
        fits = tied in ("", *outcome.ids)
        # 0.1 gave all long answers of one length the same id, and gave no right answer a row.
        if tied == row.answer_id != "" and outcome.state is State.RIGHT:
            fits &= not outcome.answer.endswith(" numbers") or number(row.mark) == outcome.points
        self.ties[name] = outcome.answer_id if fits else tied.replace("v", "not ")
        return fits

    def _whose(self, row: Row, index: int) -> Result | None:
        """The student a row is for. If a spreadsheet garbled the name, the answer id decides."""
        namesakes = self._by_name.get(loose(row.student), [])
        if len(namesakes) == 1:
            return namesakes[0]
        fitting = [
            result
            for result in (self.book.results if _GARBLED.search(row.student) else namesakes)
            if row.answer_id in result.outcomes[index].ids
        ]
        # Several students may have this answer, so first match the letters that are left.
        pattern = "".join("[^ -~]" if c == "?" else re.escape(c) for c in loose(row.student))
        named = [result for result in fitting if re.fullmatch(pattern, loose(result.student))]
        students = named or [
            r for r in fitting if r.outcomes[index].answer or r.outcomes[index].work
        ]
        if len(students) == 1:
            return students[0]
        return next((result for result in namesakes if result.student == row.student), None)

    def _apply(self, rows: list[Row], outcome: Outcome) -> Outcome:
        if not rows:
            return outcome
        if comments := dict.fromkeys(row.comment for row in rows if row.comment):
            outcome = replace(outcome, comment="\n\n".join(comments))
        marks = {self._points(row, outcome.question): row.line.number for row in rows if row.mark}
        if len(marks) > 1:
            both = " and ".join(f"{mark:g} (line {line})" for mark, line in marks.items())
            reason = f"marks.csv has two marks for this: {both}. Keep one."
            return outcome.held(State.TWO_MARKS, reason)
        if marks:
            return replace(outcome, state=State.MARKED, points=min(marks), reason="")
        return outcome

    def _points(self, row: Row, question: QuestionText) -> float:
        # This catches 2,5 typed between commas, and marks given before the points were changed.
        try:
            if row.out_of and number(row.out_of) != question.points:
                raise ValueError(
                    f"{question.name} is out of {question.points:g}, but out_of says "
                    f"{row.out_of}. Check the mark, then mend or empty that cell."
                )
            return read_mark(row.mark, question)
        except ValueError as error:
            raise self.marks.sheet.fault(row.line, str(error)) from None


def read_mark(text: str, question: QuestionText) -> float:
    """The points that 2.5, 2,5 or 2.5/3 stands for."""
    mark, _, out_of = text.partition("/")
    points = number(mark)
    if 0 <= points <= question.points and (not out_of or number(out_of) == question.points):
        return points + 0.0
    raise ValueError(
        f"the mark {text!r} for {question.name} should be a number from 0 to {question.points:g}."
    )
