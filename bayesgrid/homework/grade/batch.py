"""Add a download to a class's results, grade the class, and write everything out."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from bayesgrid.common.files import write_whole
from bayesgrid.homework.grade import upgrade
from bayesgrid.homework.grade.download.files import File, open_files
from bayesgrid.homework.grade.download.intake import Intake
from bayesgrid.homework.grade.download.screening import (
    is_other_assignment,
    require_assignment,
)
from bayesgrid.homework.grade.download.submissions import Submission, group_by_student
from bayesgrid.homework.grade.download.versions import is_same
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.judge.student import judge
from bayesgrid.homework.grade.judge.variants import note_shared_ids
from bayesgrid.homework.grade.marks.editing import open_marks, tie_marks
from bayesgrid.homework.grade.report.publish import Publisher
from bayesgrid.homework.grade.report.wording import listing, listings
from bayesgrid.homework.grade.results import Book, QuestionText, Result, Version
from bayesgrid.homework.grade.roster import Roster, read_roster
from bayesgrid.homework.release.assignment import Assignment


def grade(
    assignment: Assignment,
    source: Path,
    out: Path,
    *,
    timeout: float | None = None,
    jobs: int = 1,
    roster: Path | None = None,
    column: str = "",
    due: str = "",
) -> tuple[list[Result], list[str]]:
    """Grade a folder or zip into `out`. Return the whole class's results, and notes on it.

    With a `timeout`, the download's notebooks are first run for at most that many seconds, `jobs`
    at a time. `roster`, its `column` and the `due` time are remembered.
    """
    folder = Folder(out)
    _require_safe_out(folder, source, with_roster=roster is not None)
    book = Book(assignment.name, assignment.title, list(map(QuestionText.of, assignment.questions)))
    with open_files(source, (out, assignment.path, roster or out)) as (files, refused):
        has_notebooks = require_assignment(files, assignment, source)
        no_notebooks = ValueError(
            f"There are no notebooks (.ipynb files) in {source}. To add other files to a "
            "notebook that was graded before, give one student's at a time."
        )
        if not (has_notebooks or folder.results.exists()):
            raise no_notebooks
        with folder.lock("grade"):
            _load_earlier(folder, book)
            book.due = due or book.due
            listed = _choose_roster(folder, book, roster, column)
            submissions, nobodys = _sort_by_student(files, source, assignment, book, listed)
            if not has_notebooks and len(submissions) != 1:
                raise no_notebooks
            intake = Intake(folder, book.results, listed)
            for submission in submissions:
                if intake.is_stranger(submission) and is_other_assignment(submission, assignment):
                    nobodys += submission.files
                else:
                    intake.add(submission)
            intake.join_by_roster()
            ignored = [*refused, *("/".join(file.parts) for file in nobodys)]
            book.notes = [f"Not graded: {listing(map(repr, ignored), 20)}."] if ignored else []
            judged = _judge_class(assignment, intake, timeout, jobs)
            changes = _changes(book.results, judged, intake)
            book.results = [_with_flags(result, book.due, listed) for result in judged]
            if roster and listed:
                write_whole(folder.roster, listed.sheet.content)
            changes += _save(folder, book)
            results, notes = Publisher(folder).publish()
    return results, [*changes, *notes]


def _require_safe_out(folder: Folder, source: Path, with_roster: bool) -> None:
    inside = source.resolve().is_relative_to(folder.handed_in.resolve())
    if folder.path.is_file() or folder.path.resolve() == source.resolve() or inside:
        raise ValueError("Give --out a folder of its own: the submissions are never changed.")
    uploads = [folder.upload_grades, folder.upload_feedback] if with_roster else []
    for path in (folder.gradebook, folder.instructor_page, *uploads):
        folder.require_own(path)


def _load_earlier(folder: Folder, book: Book) -> None:
    """Fill a new book with what the folder holds, so that a fault shows before a long run."""
    if not folder.results.exists():
        book.results = upgrade.from_0_1(folder, book)
        return tie_marks(folder, book)
    before = folder.load()
    if before.assignment != book.assignment:
        raise ValueError(
            f"{folder.path} holds results for {before.assignment}, not {book.assignment}. Give "
            "each assignment its own --out folder."
        )
    tie_marks(folder, before)
    book.results, book.assumed_ids, book.totals = before.results, before.assumed_ids, before.totals
    book.column, book.due = before.column, before.due


def _choose_roster(folder: Folder, book: Book, path: Path | None, column: str) -> Roster | None:
    if path is None and not folder.roster.exists():
        if column:
            raise ValueError("--column names a column of the roster. Give --roster too.")
        return None
    roster = read_roster(path or folder.roster, book, column)
    book.column = roster.column
    return roster


def _sort_by_student(
    files: list[File], source: Path, assignment: Assignment, book: Book, roster: Roster | None
) -> tuple[list[Submission], list[File]]:
    joined = {r.student.casefold() for r in book.results if upgrade.has_joined_copies(r)}

    def is_one_student(name: str) -> bool:
        return name.casefold() in joined or bool(roster and roster.rows_named(name))

    # A student's own zip or folder, such as alee.zip, says whose all its files are.
    name = source.name if source.is_dir() else source.stem
    if roster and roster.rows_named(name) and (source.is_dir() or source.suffix.lower() == ".zip"):
        files = [replace(file, parts=(name, *file.parts)) for file in files]
    own_names, ids = {assignment.name, assignment.path.stem}, roster.students if roster else ()
    return group_by_student(files, own_names, book.results, ids, is_one_student)


def _judge_class(
    assignment: Assignment, intake: Intake, timeout: float | None, jobs: int
) -> list[Result]:
    """Judge everyone afresh, since the master may have been mended. Only a download is run."""

    def judge_one(result: Result) -> Result:
        is_run = result.student in intake.arrived
        return judge(assignment, intake.folder, result, timeout if is_run else None)

    everyone = [intake.results[name] for name in sorted(intake.results)]
    with ThreadPoolExecutor(1 if timeout is None else jobs) as pool:
        judged = tqdm(pool.map(judge_one, everyone), "Grading", len(everyone), unit=" students")
        return note_shared_ids(list(judged))


def _changes(before: list[Result], after: list[Result], intake: Intake) -> list[str]:
    """What this download has changed, for a class that was graded before."""
    known = {result.student: result for result in before}
    groups: dict[str, list[str]] = defaultdict(list)
    for result in after:
        if before and result.student in intake.arrived:
            names = (result.student, *result.other_names)
            old = next((known[name] for name in names if name in known), None)
            if change := _change(old, result, intake.arrived[result.student]):
                groups[change].append(result.student)
    groups["Joined, as one row of the roster"] = intake.joined
    gone = [name for name in intake.taken_out if name not in intake.arrived]
    groups["Taken out, since their folder in handed-in was deleted"] = gone
    return listings(groups)


def _change(old: Result | None, new: Result, arrived: Version) -> str:
    if old is None:
        return "New to the class"
    if upgrade.is_from_0_1(old) or not arrived.notebooks:
        return ""
    if arrived.content == new.version.content:
        is_new = arrived.content != old.version.content
        return "Handed in again, so the new notebook is graded" if is_new else ""
    if new.version.chosen:
        return "This download has another version, but the one chosen at the desk stands"
    if any(version.fault and is_same(version, arrived) for version in new.versions):
        return "Their file here is unreadable or another assignment, so their other version stands"
    return "This download has an earlier version, so the later one stands"


def _with_flags(result: Result, due: str, roster: Roster | None) -> Result:
    """Flag late work, and add the roster's notes. What follows a late version is late too."""
    rows = [roster.students[each] for each in roster.rows_of(result)] if roster else []
    notes = [f"{row.flag}." for row in rows if row.flag]
    # The roster's status is that of the last version that came through the course system.
    last = max((n for n, each in enumerate(result.versions) if each.origin.id), default=0)
    versions, was_late = [], False
    for place, version in enumerate(result.versions):
        late = was_late or version.origin.late or (bool(due) and version.origin.time > due)
        late |= place == last and any(row.late for row in rows)
        was_late = was_late if version.fault else late
        own_notes = tuple(dict.fromkeys([*version.notes, *notes]))
        versions.append(replace(version, late=late, notes=own_notes))
    return replace(result, versions=tuple(versions))


def _save(folder: Folder, book: Book) -> list[str]:
    """Store the results, and give marks.csv its new rows."""
    try:
        with open_marks(folder, book) as marking:
            book.assumed_ids, book.totals = marking.assumed_ids, marking.totals
            folder.save(book)
            marking.require_valid()
            marking.add_rows()
    except UnicodeError as error:
        return [f"marks.csv lacks its new rows. {error}"]
    return marking.restored
