"""What became of each question and each student."""

from dataclasses import dataclass, field
from enum import StrEnum

from bayesgrid.homework.check.record import digest
from bayesgrid.homework.release.master import Question


class State(StrEnum):
    """The first four have points. The rest have none yet, which is not the same as zero."""

    RIGHT = "right"
    WRONG = "wrong"
    BLANK = "not answered"
    MARKED = "marked"
    UNREADABLE = "unreadable"
    WRONG_ASSIGNMENT = "wrong assignment"
    TWO_FILES = "two files"
    OTHER_RELEASE = "other release"
    STALE = "stale"
    NOT_RUN = "not run"
    STOPPED = "did not finish"
    ERROR = "error"
    MISSING = "missing"
    UNMARKED = "not yet marked"


@dataclass(frozen=True)
class Outcome:
    """One student's result on one question. `reason` is a check's hint, or why it has no points."""

    question: Question
    state: State
    points: float | None = None
    answer: str = ""
    reason: str = ""
    comment: str = ""

    @property
    def answer_id(self) -> str:
        """Ties a mark to the answer it was given for. The letter keeps a spreadsheet off it."""
        return "v" + digest(" ".join(self.answer.split()))


@dataclass(frozen=True)
class Result:
    student: str
    outcomes: list[Outcome]
    notes: list[str] = field(default_factory=list)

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
