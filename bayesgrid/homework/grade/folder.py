"""The --out folder: where each thing is kept, and the stored results.

To change what is stored, raise `FORMAT` and go on reading every earlier version.
"""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from bayesgrid.common.files import write_whole
from bayesgrid.homework.check.record import digest
from bayesgrid.homework.grade.results import (
    Book,
    KeptFile,
    Origin,
    Outcome,
    Part,
    QuestionText,
    Result,
    State,
)
from bayesgrid.homework.notebooks import parse_notebook

FORMAT = 1
LOCK_SECONDS = 60
# These show that the kit wrote a file, and so may replace it.
_PAGE = re.compile(rb'<meta name="generator" content="bayesgrid">')
_GRADEBOOK = re.compile(rb"student\W+score\W+status\W.*pending\W+out_of\W+notes")


class Folder:
    """One assignment's results."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.marks = path / "marks.csv"
        self.gradebook = path / "gradebook.csv"
        self.instructor_page = path / "instructor.html"
        self.feedback = path / "feedback"
        self.upload_grades = path / "upload-grades.csv"
        self.upload_feedback = path / "upload-feedback.zip"
        self.desk = path / "desk.ipynb"
        self.handed_in = path / "handed-in"
        self.state = path / "bayesgrid-state"
        self.results = self.state / "results.json"
        self.roster = self.state / "roster.csv"
        self.desk_log = self.state / "desk-log.jsonl"
        self.runs = self.state / "runs"
        self.pictures = self.state / "pictures"

    def page(self, student: str) -> Path:
        return self.feedback / f"{safe_name(student)}.html"

    def require_graded(self) -> None:
        if not self.results.exists():
            again = " once more" * self.gradebook.exists()
            raise ValueError(
                f"{self.path} holds no results to mark. Run bayesgrid grade{again}, with it "
                "as --out."
            )

    def is_own(self, path: Path) -> bool:
        """Whether the kit wrote this gradebook, page, upload or notebook."""
        if path in (self.upload_grades, self.upload_feedback):
            return self.roster.exists()
        if path == self.desk:  # with nothing of the instructor's added to it
            sources = [cell.source for cell in parse_notebook(path.read_bytes()).cells]
            return all("import Desk" in source for source in sources if source.strip())
        with path.open("rb") as stream:
            return bool((_GRADEBOOK if path == self.gradebook else _PAGE).search(stream.read(9999)))

    def require_own(self, path: Path) -> None:
        if path.exists() and not self.is_own(path):
            raise ValueError(
                f"{path} was not written by bayesgrid, so it was left alone. Move it, or use "
                "another folder."
            )

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Lock out other processes. On any system, SQLite frees the lock of one that is killed."""
        self.state.mkdir(parents=True, exist_ok=True)
        try:
            holder = sqlite3.connect(self.state / f"{name}.lock", timeout=LOCK_SECONDS)
            with closing(holder):
                holder.execute("pragma journal_mode = off")
                holder.execute("begin exclusive")
                yield
        except sqlite3.OperationalError as error:
            raise OSError(
                f"Cannot write in {self.path}: it is read-only, or another bayesgrid is busy "
                f"there ({error})."
            ) from None

    def save(self, book: Book) -> None:
        def fields(value: Any) -> dict[str, Any]:
            named = {"question": value.question.name} if isinstance(value, Outcome) else {}
            return vars(value) | named

        write_whole(self.results, json.dumps({"format": FORMAT, **vars(book)}, default=fields))

    def load(self) -> Book:
        try:
            saved = json.loads(self.results.read_bytes())
            if (version := saved.pop("format")) <= FORMAT:
                return _book(saved)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise ValueError(
                f"{self.results} is damaged. Restore it from a backup, or delete it and grade "
                "every download again; marks.csv is not affected."
            ) from None
        raise ValueError(
            f"{self.path} has results of a newer format ({version}). Upgrade bayesgrid."
        )


def safe_name(name: str) -> str:
    """A file name that is safe on every system and stands for this name alone."""
    safe = re.sub(r"[^\w ',()-]", "_", name)[:50]
    reserved = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", safe, re.I)
    return safe if safe == name and not reserved else f"{safe}~{digest(name)}"


def _book(saved: dict[str, Any]) -> Book:
    questions = {each["name"]: QuestionText(**each) for each in saved["questions"]}

    def outcome(each: dict[str, Any]) -> Outcome:
        each.update(question=questions[each["question"]], state=State(each["state"]))
        each.update(work=[Part(**part) for part in each["work"]])
        return Outcome(**_with_tuples(each))

    def result(each: dict[str, Any]) -> Result:
        each.update(origin=Origin(**each["origin"]), files=[KeptFile(**f) for f in each["files"]])
        each.update(outcomes=[outcome(one) for one in each["outcomes"]])
        return Result(**_with_tuples(each))

    saved.update(questions=list(questions.values()), results=list(map(result, saved["results"])))
    return Book(**saved)


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(x) if isinstance(x, list) else x for name, x in fields.items()}
