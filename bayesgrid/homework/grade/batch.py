"""Grade a whole class, and write the results."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tqdm import tqdm

from bayesgrid.homework.grade.gradebook import write_gradebook
from bayesgrid.homework.grade.grading import grade_submission
from bayesgrid.homework.grade.marks import MarksFile
from bayesgrid.homework.grade.pages import write_pages
from bayesgrid.homework.grade.results import Result
from bayesgrid.homework.grade.submissions import open_submissions
from bayesgrid.homework.release.master import Assignment


def grade(
    assignment: Assignment, source: Path, out: Path, *, timeout: float | None = None, jobs: int = 1
) -> tuple[list[Result], list[str]]:
    """Grade a folder or zip into `out`. Return each student's result, and notes on the batch.

    With a `timeout`, each notebook is first run for at most that many seconds, `jobs` at a time.
    """
    if out.is_file() or out.resolve() == source.resolve():
        raise ValueError("Give --out a folder of its own: the submissions are never changed.")
    MarksFile(out / "marks.csv", assignment)  # a fault in it should not wait for a long run
    own_names = {assignment.name, assignment.path.stem}
    with open_submissions(source, own_names, (out, assignment.path)) as (submissions, ignored):
        if not any(submission.notebooks for submission in submissions):
            raise ValueError(f"There are no notebooks (.ipynb files) in {source}.")
        pool = ThreadPoolExecutor(1 if timeout is None else jobs)
        try:
            graded = pool.map(partial(grade_submission, assignment, timeout=timeout), submissions)
            results = list(tqdm(graded, "Grading", len(submissions), unit=" students"))
        finally:
            pool.shutdown(cancel_futures=True)
    # Read again, since marks may have been saved in the meantime.
    results, notes = MarksFile(out / "marks.csv", assignment).merge(results)
    if ignored:
        more = f" and {len(ignored) - 20:,} more" if ignored[20:] else ""
        notes.append(f"Not graded: {', '.join(map(repr, ignored[:20]))}{more}.")
    write_gradebook(out / "gradebook.csv", assignment, results)
    write_pages(out, assignment, results, notes)
    return results, notes
