"""Tell whether a download, or one student's part of it, is this assignment at all."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from bayesgrid.homework.grade.download.files import File, unzip
from bayesgrid.homework.grade.download.submissions import Submission
from bayesgrid.homework.grade.download.systems import require_no_quiz
from bayesgrid.homework.grade.judge.notebook import WrongAssignmentError, read_copy
from bayesgrid.homework.release.assignment import Assignment


def require_assignment(files: list[File], assignment: Assignment, source: Path) -> bool:
    """Refuse a download whose notebooks are none of this assignment. Return whether it has any."""
    require_no_quiz(files)
    reasons: Counter[str] = Counter()
    for error in _errors(files, assignment):
        if error is None:
            return True
        reasons[str(error)] += 1
    if not reasons:
        return False
    ((reason, count),) = reasons.most_common(1)
    which = f"Of {count} of its {reasons.total()} notebooks: " * (reasons.total() > 1)
    raise ValueError(
        f"Nobody in {source} has {assignment.name}, so nothing was changed. {which}{reason}"
    )


def is_other_assignment(submission: Submission, assignment: Assignment) -> bool:
    errors = list(_errors(submission.files, assignment))
    return bool(errors) and all(isinstance(error, WrongAssignmentError) for error in errors)


def _errors(files: Iterable[File], assignment: Assignment) -> Iterator[ValueError | None]:
    """For each notebook, why it is no copy of the assignment; None if it is one."""
    members = (member for file in files for member in (unzip(file) if file.is_zip else [file]))
    for notebook in (member for member in members if member.is_notebook):
        try:
            read_copy(notebook.read(), assignment)
        except ValueError as error:
            yield error
        else:
            yield None
