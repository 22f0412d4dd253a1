"""Write the gradebook, the pages and the uploads from the stored results and marks.csv."""

import io
import zipfile
from collections.abc import Iterable

from bayesgrid.common.files import write_whole
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.marks.editing import open_marks
from bayesgrid.homework.grade.report.pages import instructor_page, templates
from bayesgrid.homework.grade.results import Book, Result
from bayesgrid.homework.grade.roster import Roster, read_roster
from bayesgrid.homework.grade.spreadsheet import csv_text


class Publisher:
    """Writes a folder's reports. Used again, it rewrites only the feedback that has changed."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.restored: list[str] = []
        self._written: dict[str, Result] = {}

    def publish(self) -> tuple[list[Result], list[str]]:
        """Return the marked results, and notes on the class."""
        folder = self.folder
        with folder.lock("reports"):
            book = folder.load()
            with open_marks(folder, book) as marking:
                results, self.restored = marking.results(), marking.restored
            notes = [*marking.restored, *marking.notes, *book.notes]
            if not marking.marks.sheet.is_unicode:
                notes.append('marks.csv was read as Windows text. Save it as "CSV UTF-8".')
            notes += listings({"Late": [result.student for result in results if result.late]})
            self._write_feedback(book, results)
            if folder.roster.exists():
                notes += self._write_uploads(read_roster(folder.roster, book), results)
            for path in (folder.gradebook, folder.instructor_page):
                folder.require_own(path)
            write_whole(folder.instructor_page, instructor_page(folder, book, results, notes))
            write_whole(folder.gradebook, _gradebook(book, results))
        return results, notes

    def _write_feedback(self, book: Book, results: list[Result]) -> None:
        pages = {self.folder.page(result.student): result for result in results}
        # The page of a student who was renamed or taken out would be handed back as current.
        for old in set(self.folder.feedback.glob("*.html")) - set(pages):
            if self.folder.is_own(old):
                old.unlink()
        template = templates.get_template("feedback.html")
        for path, result in pages.items():
            if self._written.get(result.student) != result:
                self.folder.require_own(path)
                write_whole(path, template.render(folder=self.folder, book=book, result=result))
                self._written[result.student] = result

    def _write_uploads(self, roster: Roster, results: list[Result]) -> list[str]:
        """Write the two files for the course system, and say who is not in them."""
        ids = roster.match(results)
        final = [result for result in results if not result.waiting]
        scores = {each: result.score or 0 for result in final for each in ids[result.student]}
        write_whole(self.folder.upload_grades, roster.upload(scores))
        names = {r.student: roster.feedback_name(r.origin, ids[r.student]) for r in final}
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            for student, name in names.items():
                if name:
                    archive.writestr(name, self.folder.page(student).read_bytes())
        write_whole(self.folder.upload_feedback, stream.getvalue())

        matched = {each for own in ids.values() for each in own}
        unmatched = [student for student, own in ids.items() if not own]
        absent = "Handed in nothing" + ", or not matched" * bool(unmatched)
        pending = listing((result.student for result in results if result.waiting), 20)
        groups = {
            absent: [s.name for each, s in roster.students.items() if each not in matched],
            "Still pending, so not in the upload": [pending] if pending else [],
            "Not matched to one row of the roster, so their marks are not in the upload": unmatched,
            f"{roster.system} cannot take their feedback in the zip, so send it yourself": [
                student for student, name in names.items() if not name and ids[student]
            ],
        }
        count = f"{len(scores)} of {len(roster.students)}"
        summary = (
            f'upload-grades.csv has the final score of {count} students, in "{roster.column}".'
        )
        return [summary, *listings(groups)]


def _gradebook(book: Book, results: list[Result]) -> str:
    """A row for each student. A question with no points yet shows why, in words."""
    names = [question.name for question in book.questions]
    rows = [["student", "score", "status", *names, "pending", "out_of", "notes", "late"]]
    for result in results:
        score = "" if result.score is None else f"{result.score:g}"
        cells = [o.state.value if o.points is None else f"{o.points:g}" for o in result.outcomes]
        totals = [f"{result.pending:g}", f"{book.points:g}"]
        flags = [" ".join([*result.remarks, *result.notes]), "late" * result.late]
        rows.append([result.student, score, result.status, *cells, *totals, *flags])
    # Excel needs a byte-order mark to read accents, but the mark trips up plainer readers.
    text = csv_text(rows)
    return text if text.isascii() else f"\ufeff{text}"


def listings(groups: dict[str, list[str]]) -> list[str]:
    """A sentence for each group of students that is not empty."""
    return [f"{what}: {listing(who)}." for what, who in groups.items() if who]


def listing(names: Iterable[str], limit: int = 1_000) -> str:
    names = list(names)
    more = f" and {len(names) - limit:,} more" if names[limit:] else ""
    return "; ".join(names[:limit]) + more
