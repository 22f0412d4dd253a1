"""Find the answer that each row of marks.csv is for, and give it its mark."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

from bayesgrid.homework.grade.marks.sheet import Entry, MarksFile, Row
from bayesgrid.homework.grade.results import (
    Book,
    EarlierMark,
    Outcome,
    QuestionText,
    Result,
    State,
    mistake_id,
)
from bayesgrid.homework.grade.spreadsheet import COMMA_ADVICE, loose, number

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


class _Placed(NamedTuple):
    """A row, with the answer and the total that it is for."""

    row: Row
    answer_id: str
    out_of: float


class Marking:
    """A class and its marks.

    `rows` has a list, often empty, for each thing that can be marked, and for earlier answers. A
    mark out of another total than the question's is in none of them.
    """

    def __init__(self, book: Book, marks: MarksFile) -> None:
        self.book, self.marks = book, marks
        self.rows: dict[Target, list[Row]] = {}
        self.notes: list[str] = []
        self.assumed_ids: dict[str, str] = {}
        self.totals: dict[str, float] = {}
        self._questions = {loose(q.name): index for index, q in enumerate(book.questions)}
        self._by_name = defaultdict(list)
        self._shared: dict[tuple[int, str], list[Row]] = {}  # by question and mistake id
        # Every row, by its question and its student or mistake id.
        self._placed: dict[tuple[int, str], list[_Placed]] = defaultdict(list)
        self._seen: Counter[str] = Counter()
        for result in book.results:
            for name in {loose(name) for name in (result.student, *result.other_names)}:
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
        outcomes = tuple(self.outcome(result, index) for index in range(len(result.outcomes)))
        return result if outcomes == result.outcomes else result.with_graded(outcomes=outcomes)

    def outcome(self, result: Result, index: int) -> Outcome:
        """A student's outcome on one question, with its mark, or reopened by an earlier one."""
        outcome = result.outcomes[index]
        if outcome.state is State.RIGHT and (index, result.student) not in self._placed:
            return outcome  # the commonest case, kept quick for the desk
        own = self.rows[Target.answer(result, outcome)]
        for mistake in outcome.mistake_ids:
            outcome = self._apply(self._shared[index, mistake], outcome)
        outcome = self._apply(own, outcome)
        if any(row.mark for row in own):
            return outcome
        earlier = self._earlier_own(result, index)
        if earlier is None and outcome.state not in (State.MARKED, State.RIGHT):
            earlier = self._earlier_shared(result, index)
        return _reopened(outcome, earlier) if earlier else outcome

    def require_valid(self) -> None:
        """Raise for the first mark that is no number or is out of range."""
        for target, rows in self.rows.items():
            for row in rows:
                if row.mark:
                    self._points(row, self.question(target))

    def question(self, target: Target) -> QuestionText:
        return self.book.questions[self._questions[loose(target.question)]]

    def add_rows(self) -> None:
        """Give each open answer a row, and each row with no mark its question's present total."""
        for index in range(len(self.book.questions)):
            for result in self.book.results:
                outcome = self.outcome(result, index)
                target, points = Target.answer(result, outcome), outcome.question.points
                for row in self.rows[target]:
                    if row.out_of and not row.mark and number(row.out_of) != points:
                        self.marks.set(row, out_of=f"{points:g}")
                awaits = outcome.points is None and outcome.state not in _NO_ROW
                if not self.rows[target] and (awaits or outcome.earlier):
                    self.add_row(target)

    def add_row(self, target: Target) -> Row:
        points = self.question(target).points
        row = self.marks.add(**target._asdict(), out_of=f"{points:g}")
        self._file(row, target, points)
        return row

    def _place(self, row: Row) -> None:
        index = self._questions.get(loose(row.question))
        if index is None:
            return self._unused(row, f"no question {row.question!r} found")
        question = self.book.questions[index]
        if row.answer_id.startswith("m"):
            if (index, row.answer_id) not in self._shared:
                self._unused(row, "no answer shows that mistake now")
            target = Target(row.student, question.name, row.answer_id)
        elif result := self._whose(row, index):
            target = Target(
                result.student, question.name, self._answer_meant(row, result.outcomes[index])
            )
        else:
            return self._unused(row, f"no student {row.student!r} found")
        self._file(row, target, self._total(row, question))

    def _file(self, row: Row, target: Target, out_of: float) -> None:
        index = self._questions[loose(target.question)]
        is_shared = target.answer_id.startswith("m")
        key = index, target.answer_id if is_shared else target.student
        self._placed[key].append(_Placed(row, target.answer_id, out_of))
        if out_of == self.book.questions[index].points:
            rows = self._shared.get(key, []) if is_shared else self.rows.setdefault(target, [])
            rows.append(row)

    def _unused(self, row: Row, why: str) -> None:
        if row.mark or row.comment:
            self.notes.append(f"Line {row.line.number} of marks.csv is unused: {why}.")

    def _total(self, row: Row, question: QuestionText) -> float:
        """What a mark is out of. If the row does not say, the points when it was first read."""
        mark, _, typed = row.mark.partition("/")
        if not mark or number(typed) == question.points:
            return question.points
        if row.out_of:
            if math.isnan(number(row.out_of)):
                problem = f"out_of should be a number, not {row.out_of!r}. {COMMA_ADVICE}"
                raise self.marks.sheet.fault(row.line, problem)
            return number(row.out_of)
        name = f"{loose(row.student)}|{question.name}|{row.answer_id}|{number(mark):g}"
        while name in self.totals:  # the same mark again, perhaps for a later answer
            name += "+"
        self.totals[name] = self.book.totals.get(name, question.points)
        return self.totals[name]

    def _answer_meant(self, row: Row, outcome: Outcome) -> str:
        """The id of the answer that a row is for.

        A row with no id, or one from bayesgrid 0.1, is for the first answer that it fits. That is
        kept in `assumed_ids`, so that it fits no later one.
        """
        if row.answer_id.startswith("a"):
            return row.answer_id
        if not (row.mark or row.comment):
            return outcome.answer_id if row.answer_id in ("", *outcome.ids) else row.answer_id
        name = f"{loose(row.student)}|{outcome.question.name}|{row.answer_id}|{number(row.mark):g}"
        self._seen[name] += 1
        name += f"|{self._seen[name]}"
        assumed = self.book.assumed_ids.get(name, row.answer_id)
        fits = assumed in ("", *outcome.ids)
        # 0.1 gave all long answers of one length the same id, and gave no right answer a row.
        if assumed == row.answer_id != "" and outcome.state is State.RIGHT:
            fits &= not outcome.answer.endswith(" numbers") or number(row.mark) == outcome.points
        self.assumed_ids[name] = outcome.answer_id if fits else assumed.replace("v", "not ")
        return self.assumed_ids[name]

    def _earlier_own(self, result: Result, index: int) -> EarlierMark | None:
        """The student's mark for the latest answer to this question that has one."""
        marked = [each for each in self._placed.get((index, result.student), ()) if each.row.mark]
        if not marked:
            return None
        name = self.book.questions[index].name
        known = [o for version in result.versions for o in version.outcomes]
        known += [*result.past_outcomes, result.outcomes[index]]
        for outcome in (o for o in reversed(known) if o.question.name == name):
            if found := [e for e in marked if outcome.answer_id in (e.answer_id, e.row.answer_id)]:
                return _earlier_mark(found, outcome)
        return _earlier_mark([e for e in marked if e.answer_id == marked[-1].answer_id], None)

    def _earlier_shared(self, result: Result, index: int) -> EarlierMark | None:
        """A mark for everyone that reached an earlier answer, or this one out of another total."""
        name = self.book.questions[index].name
        for outcome in (result.outcomes[index], *reversed(result.past_outcomes)):
            for mistake in outcome.mistake_ids if outcome.question.name == name else ():
                if marked := [e for e in self._placed.get((index, mistake), ()) if e.row.mark]:
                    return _earlier_mark(marked, outcome)
        return None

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
        try:
            return read_mark(row.mark, question)
        except ValueError as error:
            raise self.marks.sheet.fault(row.line, str(error)) from None


def _earlier_mark(marked: list[_Placed], outcome: Outcome | None) -> EarlierMark:
    """What one answer's rows say. If they are out of several totals, the last row's counts."""
    out_of = marked[-1].out_of
    mark, comment = Entry.of([each.row for each in marked if each.out_of == out_of])
    return EarlierMark(mark, comment, out_of, outcome)


def _reopened(outcome: Outcome, earlier: EarlierMark) -> Outcome:
    """Hold an answer open beside its earlier mark, and say what has changed."""
    name, points, then = outcome.question.name, outcome.question.points, earlier.outcome
    reasons = [outcome.reason] if outcome.reason else []
    if then is None or then.answer_id != outcome.answer_id:
        ids = {each.id_without_files or each.answer_id for each in (then, outcome) if each}
        if then and len(ids) == 1:
            reasons.append(
                f"The notebook's answer to {name} is as it was marked, but other files differ."
            )
        else:
            reasons.append(f"The answer to {name} has changed since it was marked.")
    if earlier.out_of != points:
        reasons.append(
            f"{name} was marked out of {earlier.out_of:g}, and is out of {points:g} now."
        )
    has_own_cause = outcome.points is None and outcome.state is not State.UNMARKED
    state = outcome.state if has_own_cause else State.REOPENED
    return replace(outcome.held(state, " ".join(reasons)), earlier=earlier)


def read_mark(text: str, question: QuestionText) -> float:
    """The points that 2.5, 2,5 or 2.5/3 stands for."""
    mark, _, out_of = text.partition("/")
    points = number(mark)
    if 0 <= points <= question.points and (not out_of or number(out_of) == question.points):
        return points + 0.0
    raise ValueError(
        f"the mark {text!r} for {question.name} should be a number from 0 to {question.points:g}."
    )
