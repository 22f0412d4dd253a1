"""What became of each question and each student, as plain data that can be stored."""

import hashlib
from dataclasses import dataclass, field, replace
from enum import StrEnum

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
    `answer_id` ties a mark to this answer. `old_ids` are others that its marks may bear: bayesgrid
    0.1's, and those of the hints that it was given before.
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
        own = [mistake_id(self.hint)] if self.hint else []
        earlier = [each for each in self.old_ids if each.startswith("m") and each not in own]
        return earlier + own if self.state is State.WRONG else []


@dataclass(frozen=True)
class Origin:
    """What a course system says of a submission: its own id and name for the student, and when."""

    system: str = ""
    id: str = ""
    name: str = ""
    attachment: str = ""
    time: str = ""
    late: bool = False

    @property
    def order(self) -> tuple[str, int]:
        """Sorts a student's attempts. Canvas gives no time, but numbers files as they come."""
        return self.time, int(self.attachment or 0)


@dataclass(frozen=True)
class KeptFile:
    """A file as the student named it, and the path of its copy below handed-in/."""

    name: str
    path: str
    digest: str
    is_notebook: bool


@dataclass(frozen=True)
class Result:
    """One student's files and outcomes.

    `remarks` came with the download, and `notes` from grading. `replaced` has a digest for each
    set of notebooks that a later one replaced. `old_names` are the student's in bayesgrid 0.1.
    With variants, `typed_ids` are from the notebook, and `numbers` are the data and keys for them.
    """

    student: str
    origin: Origin = Origin()
    files: tuple[KeptFile, ...] = ()
    remarks: tuple[str, ...] = ()
    replaced: tuple[str, ...] = ()
    old_names: tuple[str, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    notes: tuple[str, ...] = ()
    late: bool = False
    typed_ids: tuple[str, ...] = ()
    variant: int = 0
    numbers: dict[str, str] = field(default_factory=dict)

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

    `ties` has an answer id for each mark that was typed without one: the answer's at that time.
    """

    assignment: str
    title: str
    questions: list[QuestionText]
    results: list[Result] = field(default_factory=list)
    ties: dict[str, str] = field(default_factory=dict)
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
