"""Add a download to a class's results, grade the class, and write everything out."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from bayesgrid.common.files import write_whole
from bayesgrid.homework.grade.download.files import open_files
from bayesgrid.homework.grade.download.intake import Intake
from bayesgrid.homework.grade.download.submissions import group_by_student
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.judge.submission import judge
from bayesgrid.homework.grade.judge.variants import note_shared_ids
from bayesgrid.homework.grade.marks.editing import Editing, open_marks
from bayesgrid.homework.grade.report.publish import Publisher, listing, listings
from bayesgrid.homework.grade.results import Book, Outcome, QuestionText, Result, State
from bayesgrid.homework.grade.roster import Roster, read_roster
from bayesgrid.homework.grade.upgrade import earlier_results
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
        if not any(file.is_notebook or file.is_zip for file in files) and not (
            files and folder.results.exists()
        ):
            raise ValueError(f"There are no notebooks (.ipynb files) in {source}.")
        with folder.lock("grade"):
            _load_earlier(folder, book)
            book.due = due or book.due
            listed = _choose_roster(folder, book, roster, column)
            names = {assignment.name, assignment.path.stem}
            submissions, nobodys = group_by_student(
                files, names, book.results, listed.students if listed else ()
            )
            intake = Intake(folder, book.results)
            for submission in submissions:
                intake.add(submission)
            intake.take_out_deleted()
            changes = listings(intake.changes) if book.results else []
            ignored = [*refused, *("/".join(file.parts) for file in nobodys)]
            book.notes = [f"Not graded: {listing(map(repr, ignored), 20)}."] if ignored else []
            book.results = _judge_class(assignment, intake, timeout, jobs)
            _flag_late(book, listed)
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
        book.results = earlier_results(folder, book)
        book.ties = Editing(folder, book).ties
        return
    before = folder.load()
    if before.assignment != book.assignment:
        raise ValueError(
            f"{folder.path} holds results for {before.assignment}, not {book.assignment}. Give "
            "each assignment its own --out folder."
        )
    # Tie marks typed since the last run to the answers of that run, before any is replaced.
    book.ties = Editing(folder, before).ties
    book.results, book.column, book.due = before.results, before.column, before.due


def _choose_roster(folder: Folder, book: Book, path: Path | None, column: str) -> Roster | None:
    if path is None and not folder.roster.exists():
        if column:
            raise ValueError("--column names a column of the roster. Give --roster too.")
        return None
    roster = read_roster(path or folder.roster, book, column)
    book.column = roster.column
    return roster


def _judge_class(
    assignment: Assignment, intake: Intake, timeout: float | None, jobs: int
) -> list[Result]:
    """Judge everyone afresh, since the master may have been mended. Only a download is run."""

    def judge_one(result: Result) -> Result:
        if result.student in intake.in_download:
            return judge(assignment, intake.folder, result, timeout)
        if any(file.path for file in result.files) and not intake.is_deleted(result):
            return judge(assignment, intake.folder, result)
        return _as_before(result, assignment)

    everyone = [intake.results[name] for name in sorted(intake.results)]
    with ThreadPoolExecutor(1 if timeout is None else jobs) as pool:
        judged = tqdm(pool.map(judge_one, everyone), "Grading", len(everyone), unit=" students")
        return note_shared_ids(list(judged))


def _flag_late(book: Book, roster: Roster | None) -> None:
    ids = roster.match(book.results) if roster else {}
    for index, result in enumerate(book.results):
        by_time = bool(book.due) and result.origin.time > book.due
        by_roster = roster is not None and any(roster.students[i].late for i in ids[result.student])
        book.results[index] = replace(result, late=result.origin.late or by_time or by_roster)


def _as_before(result: Result, assignment: Assignment) -> Result:
    """The kept result of a student whose files are not here to be judged again."""
    kept = {(o.question.name, o.question.points): o for o in result.outcomes}
    outcomes = tuple(
        replace(kept[q.name, q.points], question=q)
        if (q.name, q.points) in kept
        else Outcome(q, State.MISSING, reason="The master has changed since it was graded.")
        for q in map(QuestionText.of, assignment.questions)
    )
    return replace(
        result, files=tuple(replace(f, path="") for f in result.files), outcomes=outcomes
    )


def _save(folder: Folder, book: Book) -> list[str]:
    """Store the results, and give marks.csv its new rows."""
    try:
        with open_marks(folder, book) as marking:
            book.ties = marking.ties
            folder.save(book)
            marking.results()  # stop at a doubtful mark before adding to the file
            marking.add_rows()
    except UnicodeError as error:
        return [f"marks.csv lacks its new rows. {error}"]
    return marking.restored
