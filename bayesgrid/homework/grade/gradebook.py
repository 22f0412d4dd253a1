"""The table of scores."""

from pathlib import Path

from bayesgrid.homework.files import csv_text, write_whole
from bayesgrid.homework.grade.results import Result
from bayesgrid.homework.release.master import Assignment


def write_gradebook(path: Path, assignment: Assignment, results: list[Result]) -> None:
    """Write a row for each student. A question with no points yet shows why, in words."""
    names = [question.name for question in assignment.questions]
    rows = [["student", "score", "status", *names, "pending", "out_of", "notes"]]
    for result in results:
        score = "" if result.score is None else f"{result.score:g}"
        cells = [o.state.value if o.points is None else f"{o.points:g}" for o in result.outcomes]
        totals = [f"{result.pending:g}", f"{assignment.points:g}"]
        rows.append([result.student, score, result.status, *cells, *totals, " ".join(result.notes)])
    # Excel needs a byte-order mark to read accents, but the mark trips up plainer readers.
    text = csv_text(rows)
    write_whole(path, text, "utf-8" if text.isascii() else "utf-8-sig")
