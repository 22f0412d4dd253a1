"""The --out folder: where each thing is kept, and the stored results.

To change what is stored, raise `FORMAT` and go on reading every earlier version.
"""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import fields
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
    Version,
)
from bayesgrid.homework.grade.upgrade import from_format_1
from bayesgrid.homework.notebooks import FEEDBACK_TAG, parse_notebook

FORMAT = 2
_ASSUMED_IDS = "ties"  # The name of `Book.assumed_ids` in results.json.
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
        self.written = self.state / "written.json"
        self.runs = self.state / "runs"
        self.pictures = self.state / "pictures"

    def page(self, student: str) -> Path:
        return self.feedback / f"{safe_name(student)}.html"

    def notebook(self, student: str) -> Path:
        return self.feedback / f"{safe_name(student)}.ipynb"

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
        if path.suffix == ".ipynb":
            return f'"{FEEDBACK_TAG}"'.encode() in path.read_bytes()
        with path.open("rb") as stream:
            return bool((_GRADEBOOK if path == self.gradebook else _PAGE).search(stream.read(9999)))

    def require_own(self, path: Path) -> None:
        if path.exists() and not self.is_own(path):
            raise ValueError(
                f"{path} was not written by bayesgrid, so it was left alone. Move it, or use "
                "another folder."
            )

    def write_table(self, path: Path, text: str) -> list[str]:
        """Replace a table of scores. If someone has edited it, keep theirs aside and say so."""
        written = json.loads(self.written.read_bytes()) if self.written.exists() else {}
        new = text.encode(errors="replace")
        old = path.read_bytes() if path.exists() else new
        old_digest, new_digest = (hashlib.sha256(each).hexdigest() for each in (old, new))
        notes = []
        if old_digest not in (new_digest, *written.get(path.name, [])):
            aside = path.with_stem(f"{path.stem}-edited-{old_digest[:6]}")
            write_whole(aside, old)
            how = "had been" if path.name in written else "may have been"
            notes.append(
                f"{path.name} {how} edited, so it is kept as {aside.name}. Marks typed there do "
                "not count: give them at the desk or in marks.csv."
            )
            old_digest = new_digest
        # Both are recorded, since the process may be stopped before the table is replaced.
        write_whole(self.written, json.dumps(written | {path.name: [old_digest, new_digest]}))
        write_whole(path, new)
        return notes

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
        def as_dict(value: Any) -> dict[str, Any]:
            if isinstance(value, Result):  # without its cached properties
                return {each.name: getattr(value, each.name) for each in fields(value)}
            named = {"question": value.question.name} if isinstance(value, Outcome) else {}
            return vars(value) | named

        saved = {"format": FORMAT, **vars(book)}
        saved[_ASSUMED_IDS] = saved.pop("assumed_ids")
        write_whole(self.results, json.dumps(saved, default=as_dict))

    def load(self) -> Book:
        try:
            saved = json.loads(self.results.read_bytes())
            if (version := saved.pop("format")) <= FORMAT:
                return _book(from_format_1(saved, self) if version == 1 else saved)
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

    def version(each: dict[str, Any]) -> Version:
        each.update(origin=Origin(**each["origin"]), outcomes=list(map(outcome, each["outcomes"])))
        each.update({name: [KeptFile(**f) for f in each[name]] for name in ("files", "beside")})
        return Version(**_with_tuples(each))

    def result(each: dict[str, Any]) -> Result:
        each.update(versions=list(map(version, each["versions"])))
        each.update(past_outcomes=list(map(outcome, each["past_outcomes"])))
        return Result(**_with_tuples(each))

    saved.update(questions=list(questions.values()), results=list(map(result, saved["results"])))
    return Book(assumed_ids=saved.pop(_ASSUMED_IDS), **saved)


def _with_tuples(saved: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(x) if isinstance(x, list) else x for name, x in saved.items()}
