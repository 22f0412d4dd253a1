"""What became of each question and each student, as plain data that can be stored."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from bayesgrid.homework.check.record import digest
from bayesgrid.homework.release.assignment import Question

SEVERAL = "Several files, taken to be one student's"


class State(StrEnum):
    """The first four have points. The rest have none yet, which is not the same as zero."""

    RIGHT = "right"
    WRONG = "wrong"
    BLANK = "not answered"
    MARKED = "marked"
    UNREADABLE = "unreadable"
    WRONG_ASSIGNMENT = "wrong assignment"
    TWO_FILES = "two files"
    TWO_MARKS = "two marks"
    OTHER_RELEASE = "other release"
    ID_IN_DOUBT = "id in doubt"
    DATA_EDITED = "data edited"
    SEE_FILES = "see files"
    STALE = "stale"
    NOT_RUN = "not run"
    STOPPED = "did not finish"
    ERROR = "error"
    MISSING = "missing"
    REOPENED = "reopened"
    UNMARKED = "not yet marked"


@dataclass(frozen=True)
class QuestionText:
    """What the marker and the pages need of a question, so that they need no master."""

    name: str
    points: float
    title: str
    prompt: str
    checked: bool
    rubric: str
    model_answer: str

    @classmethod
    def of(cls, q: Question) -> "QuestionText":
        return cls(q.name, q.points, q.title, q.prompt, bool(q.key), q.rubric, q.model_answer)


@dataclass(frozen=True)
class Part:
    """A piece of a student's work: "markdown", "code", "output", or a "picture" by file name."""

    kind: str
    text: str


@dataclass(frozen=True)
class Outcome:
    """One student's result on one question.

    `answer` is a checked answer in brief, and `hint` the mistake that it shows. `reason` says why
    there are no points yet. `key`, and whether it `accepts` the answer, are for the marker alone.
    `answer_id` ties a mark to this answer and any files beside it; `id_without_files` is set if
    there are such files. `old_ids` are others that its marks may bear: bayesgrid 0.1's, and those
    of the hints that it was given before. A question that has reopened has an `earlier` mark.
    """

    question: QuestionText
    state: State
    points: float | None = None
    answer: str = ""
    reason: str = ""
    hint: str = ""
    key: str = ""
    accepted: bool | None = None
    work: tuple[Part, ...] = ()
    answer_id: str = ""
    old_ids: tuple[str, ...] = ()
    comment: str = ""
    id_without_files: str = ""
    earlier: "EarlierMark | None" = None

    def held(self, state: State, reason: str) -> "Outcome":
        """The same answer with no points yet, for the marker to decide."""
        return replace(self, state=state, points=None, reason=reason)

    @property
    def ids(self) -> set[str]:
        """Every id that a mark for this answer may bear."""
        in_brief = [old_id(self.answer)] if self.question.checked or not self.work else []
        return {self.answer_id, *self.old_ids, *in_brief}

    @property
    def mistake_ids(self) -> list[str]:
        """The ids of the marks for everyone that reach this answer, its present hint's last."""
        if self.state is not State.WRONG:
            return []
        own = [mistake_id(self.hint)] if self.hint else []
        earlier = [each for each in self.old_ids if each.startswith("m") and each not in own]
        return earlier + own


@dataclass(frozen=True)
class EarlierMark:
    """A mark that was given for another answer or total. `outcome` is that answer, if kept."""

    mark: str
    comment: str
    out_of: float
    outcome: Outcome | None


@dataclass(frozen=True)
class Origin:
    """What a course system says of a file: its own id and name for the student, and when."""

    system: str = ""
    id: str = ""
    name: str = ""
    attachment: str = ""
    time: str = ""
    late: bool = False


@dataclass(frozen=True)
class KeptFile:
    """A file as the student named it, and the path of its copy below handed-in/.

    `attachment` is Canvas's number for the file or, if it came `in_zip`, for the student's zip.
    """

    name: str
    path: str
    digest: str
    is_notebook: bool
    attachment: str = ""
    in_zip: bool = False


@dataclass(frozen=True)
class Version:
    """The files that a student handed in at one time, and what they earn.

    `remarks` came with the download, and `notes` from grading. `received` is when `grade` first
    saw it, and `chosen` whether the instructor picked it. A version that is not this assignment has
    a `fault`. `beside` holds the student's other files, such as scans, that count with it. With
    variants, `typed_ids` are from the notebook, and `numbers` are the data and keys for them.
    """

    origin: Origin = Origin()
    files: tuple[KeptFile, ...] = ()
    remarks: tuple[str, ...] = ()
    received: str = ""
    chosen: bool = False
    fault: str = ""
    beside: tuple[KeptFile, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    notes: tuple[str, ...] = ()
    late: bool = False
    typed_ids: tuple[str, ...] = ()
    variant: int = 0
    numbers: dict[str, str] = field(default_factory=dict)

    @property
    def notebooks(self) -> tuple[KeptFile, ...]:
        return tuple(file for file in self.files if file.is_notebook)

    @property
    def content(self) -> str:
        """A digest of the notebooks, or of the other files if there is no notebook."""
        return digest(" ".join(sorted(file.digest for file in self.notebooks or self.files)))

    @property
    def order(self) -> tuple[str, int]:
        """The course system's own order, if any: by time or, on Canvas, by the files' numbers."""
        numbers = [int(file.attachment or 0) for file in self.notebooks or self.files]
        return self.origin.time, max(numbers, default=0)


@dataclass(frozen=True)
class Result:
    """One student's record: every version that they handed in, oldest first.

    marks.csv may also call them by their `other_names`. `doubts` are about whose files these are.
    `past_outcomes` are the answers that were graded before and no longer are, oldest first.
    """

    student: str
    versions: tuple[Version, ...] = ()
    other_names: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    past_outcomes: tuple[Outcome, ...] = ()

    @cached_property
    def graded(self) -> int:
        """The place of the version that was chosen, or else of the latest of this assignment."""

        def rank(place: int) -> tuple[bool, ...]:
            each = self.versions[place]
            return bool(each.outcomes), each.chosen, not each.fault, bool(each.notebooks)

        return max(reversed(range(len(self.versions))), key=rank)

    @cached_property
    def version(self) -> Version:
        return self.versions[self.graded]

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...]:
        return self.version.outcomes

    @property
    def files(self) -> tuple[KeptFile, ...]:
        return (*self.version.notebooks, *self.version.beside)

    @property
    def notes(self) -> list[str]:
        """All that the marker should know of this student's files."""
        notes = [*self.doubts, *self.version.remarks, *self.version.notes]
        if any(each.notebooks for each in self.versions if each is not self.version):
            why = ", as chosen at the desk" * self.version.chosen
            notes.append(f"Version {self.graded + 1} of {len(self.versions)} is graded{why}.")
        for number, later in enumerate(self.versions[self.graded + 1 :], self.graded + 2):
            if later.fault and later.notebooks:
                notes.append(" ".join([f"Version {number}:", *later.remarks, *later.notes]))
        return notes

    def with_graded(self, **changes: Any) -> "Result":
        """The same record, with these fields of the graded version changed."""
        versions = list(self.versions)
        versions[self.graded] = replace(self.version, **changes)
        return replace(self, versions=tuple(versions))

    def with_versions(self, versions: Iterable[Version]) -> "Result":
        """The record with these versions. Answers that are no longer graded are kept."""
        new = replace(self, versions=tuple(versions))
        now = {outcome.question.name: outcome for outcome in new.outcomes}
        past: dict[tuple[str, str], Outcome] = {}
        for outcome in (*self.past_outcomes, *self.outcomes):
            name = outcome.question.name
            past.pop((name, outcome.answer_id), None)
            if name in now and now[name].answer_id != outcome.answer_id:
                past[name, outcome.answer_id] = outcome
        return replace(new, past_outcomes=tuple(past.values()))

    @property
    def waiting(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.points is None]

    @property
    def pending(self) -> float:
        """The points that are neither won nor lost yet."""
        return sum(outcome.question.points for outcome in self.waiting)

    @property
    def score(self) -> float | None:
        """The points won so far. It is 0 only when that is final."""
        won = sum(outcome.points or 0 for outcome in self.outcomes)
        return None if self.waiting and not won else won

    @property
    def status(self) -> str:
        states = {outcome.state for outcome in self.waiting}
        return "; ".join(state for state in State if state in states) or "graded"


@dataclass
class Book:
    """A class's results before marks are applied: all that `grade` keeps between runs.

    `assumed_ids` has an answer id for each mark that was typed without one: the answer's at that
    time. `totals` likewise has the question's points for each mark typed without them.
    """

    assignment: str
    title: str
    questions: list[QuestionText]
    results: list[Result] = field(default_factory=list)
    assumed_ids: dict[str, str] = field(default_factory=dict)
    totals: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    column: str = ""
    due: str = ""

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)


def answer_id(*texts: str) -> str:
    """Ties a mark to the answer it was given for. With a letter, it is no number to Excel."""
    text = " ".join(" ".join(texts).split())
    return "a" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def mistake_id(hint: str) -> str:
    return "m" + answer_id(hint)[1:]


def old_id(shown: str) -> str:
    """The id that bayesgrid 0.1 wrote in marks.csv, from the answer as its pages showed it."""
    return "v" + digest(" ".join(shown.split()))
