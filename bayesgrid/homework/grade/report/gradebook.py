"""The table of scores."""

from pathlib import Path

from bayesgrid.homework.files import write_whole
from bayesgrid.homework.grade.results import Book, Result
from bayesgrid.homework.grade.spreadsheet import csv_text


def write_gradebook(path: Path, book: Book, results: list[Result]) -> None:
    """Write a row for each student. A question with no points yet shows why, in words."""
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
    write_whole(path, text if text.isascii() else f"\ufeff{text}")
