"""Write the gradebook, the pages and the uploads from the stored results and marks.csv."""

from bayesgrid.common.files import write_whole
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.marks.editing import open_marks
from bayesgrid.homework.grade.report.notebook import feedback_notebook
from bayesgrid.homework.grade.report.pages import instructor_page, templates
from bayesgrid.homework.grade.report.uploads import write_uploads
from bayesgrid.homework.grade.report.wording import listing, listings
from bayesgrid.homework.grade.results import Book, Result
from bayesgrid.homework.grade.roster import read_roster
from bayesgrid.homework.grade.spreadsheet import csv_text


class Publisher:
    """Writes a folder's reports. Used again, it rewrites only the feedback that has changed.

    `warnings` tell of someone's edits that the last `publish` put back or kept aside.
    """

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.warnings: list[str] = []
        self._written: dict[str, Result] = {}

    def publish(self) -> tuple[list[Result], list[str]]:
        """Return the marked results, and notes on the class."""
        folder = self.folder
        with folder.lock("reports"):
            book = folder.load()
            with open_marks(folder, book) as marking:
                results, self.warnings = marking.results(), marking.restored
            notes = [*marking.notes, *book.notes, *_reopened(results)]
            if not marking.marks.sheet.is_unicode:
                notes.append('marks.csv was read as Windows text. Save it as "CSV UTF-8".')
            notes += listings({"Late": [r.student for r in results if r.version.late]})
            self._write_feedback(book, results)
            for path in (folder.gradebook, folder.instructor_page):
                folder.require_own(path)
            self.warnings += folder.write_table(folder.gradebook, _gradebook(book, results))
            if folder.roster.exists():
                on_uploads, kept_aside = write_uploads(
                    folder, read_roster(folder.roster, book), results
                )
                notes += on_uploads
                self.warnings += kept_aside
            notes = [*self.warnings, *notes]
            write_whole(folder.instructor_page, instructor_page(folder, book, results, notes))
        return results, notes

    def _write_feedback(self, book: Book, results: list[Result]) -> None:
        folder = self.folder
        paths = {r.student: (folder.page(r.student), folder.notebook(r.student)) for r in results}
        # The feedback of a student who was renamed or taken out would be handed back as current.
        found = {*folder.feedback.glob("*.html"), *folder.feedback.glob("*.ipynb")}
        for old in found.difference(*paths.values()):
            if folder.is_own(old):
                old.unlink()
        template = templates.get_template("feedback.html")
        for result in results:
            page, notebook = paths[result.student]
            if self._written.get(result.student) != result or not {page, notebook} <= found:
                folder.require_own(page)
                folder.require_own(notebook)
                write_whole(page, template.render(folder=folder, book=book, result=result))
                write_whole(notebook, feedback_notebook(folder, book, result))
                self._written[result.student] = result


def _reopened(results: list[Result]) -> list[str]:
    questions = {r.student: [o.question.name for o in r.outcomes if o.earlier] for r in results}
    count = sum(map(len, questions.values()))
    whose = listing((f"{who} ({', '.join(own)})" for who, own in questions.items() if own), 20)
    answers = "answer has" if count == 1 else "answers have"
    return [f"{count} marked {answers} reopened: {whose}."] if count else []


def _gradebook(book: Book, results: list[Result]) -> str:
    """A row for each student. A question with no points yet shows why, in words."""
    names = [question.name for question in book.questions]
    rows = [["student", "score", "status", *names, "pending", "out_of", "notes", "late"]]
    for result in results:
        score = "" if result.score is None else f"{result.score:g}"
        cells = [o.state.value if o.points is None else f"{o.points:g}" for o in result.outcomes]
        totals = [f"{result.pending:g}", f"{book.points:g}"]
        notes = [*result.notes, *(outcome.reason for outcome in result.outcomes if outcome.earlier)]
        flags = [" ".join(notes), "late" * result.version.late]
        rows.append([result.student, score, result.status, *cells, *totals, *flags])
    # Excel needs a byte-order mark to read accents, but the mark trips up plainer readers.
    text = csv_text(rows)
    return text if text.isascii() else f"\ufeff{text}"
