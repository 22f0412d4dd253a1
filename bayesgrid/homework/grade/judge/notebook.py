"""Judge one notebook against the master's keys."""

import re
from dataclasses import dataclass, replace

from nbformat import NotebookNode

from bayesgrid.homework.check.record import NewerFormatError, read_records
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.judge.checked import (
    hold_if_reworded,
    judge_run,
    judge_saved,
    with_work,
)
from bayesgrid.homework.grade.judge.rerun import Run, run_and_keep
from bayesgrid.homework.grade.judge.submitted import SubmittedCells
from bayesgrid.homework.grade.judge.variants import Identity
from bayesgrid.homework.grade.judge.written import read_written
from bayesgrid.homework.grade.results import KeptFile, Outcome, QuestionText, State, answer_id
from bayesgrid.homework.notebooks import SETUP_LINE, is_feedback, parse_notebook
from bayesgrid.homework.release.assignment import Assignment


@dataclass
class Judged:
    """The outcomes of one notebook. It has a `fault` unless it is a copy of this assignment."""

    outcomes: list[Outcome]
    notes: list[str]
    identity: Identity | None = None
    fault: str = ""


class WrongAssignmentError(ValueError):
    """Raised for a whole notebook that is not a copy of the assignment."""


def read_copy(content: bytes, assignment: Assignment) -> NotebookNode:
    """Read a student's copy of the assignment. Anything else raises a ValueError that says why."""
    notebook = parse_notebook(content)
    try:
        names = _assignment_names(notebook)
        if assignment.name in names or read_records(notebook, assignment.name):
            notebook.cells = [cell for cell in notebook.cells if not is_feedback(cell)]
            return notebook
    except (AttributeError, KeyError, TypeError):
        raise ValueError("It is a damaged notebook.") from None
    other = f"a copy of {min(names)[:50]}, " if names else ""
    raise WrongAssignmentError(f"It is {other}not {assignment.name}.")


def ungraded(assignment: Assignment, state: State, reason: str) -> Judged:
    outcomes = [
        Outcome(QuestionText.of(q), state, reason=reason, answer_id=answer_id())
        for q in assignment.questions
    ]
    return Judged(outcomes, [reason], fault=state)


def judge_file(
    assignment: Assignment, folder: Folder, file: KeptFile, timeout: float | None
) -> Judged:
    """Judge a kept notebook, first running it if a `timeout` is given."""
    state = State.UNREADABLE
    try:
        if not file.path:
            raise ValueError("The notebook could not be taken from the download.")
        notebook = read_copy((folder.handed_in / file.path).read_bytes(), assignment)
        kept = folder.runs / f"{file.digest[:32]}.ipynb"
        if timeout is not None:
            run_and_keep(notebook, assignment, timeout, kept)
        run = Run(kept, assignment) if kept.exists() else None
        return _judge_notebook(assignment, folder, notebook, run)
    except FileNotFoundError:
        reason = "The copy in handed-in is gone. Grade its download again."
    except OSError:
        raise  # a full disk is no fault of the student's
    except WrongAssignmentError as error:
        state, reason = State.WRONG_ASSIGNMENT, str(error)
    except NewerFormatError as error:  # it is this assignment, so no earlier version may stand
        return replace(ungraded(assignment, state, str(error)), fault="")
    except ValueError as error:
        reason = str(error)
    except Exception as error:  # whatever is wrong with one file, the others must be graded
        reason = f"It could not be graded ({type(error).__name__}: {error})."
    return ungraded(assignment, state, reason)


def _assignment_names(notebook: NotebookNode) -> set[str]:
    lines = (
        SETUP_LINE.search(cell.source) for cell in notebook.cells if "Homework(" in cell.source
    )
    stamped = notebook.metadata.get("bayesgrid", {}).get("assignment")
    return {str(name) for name in [stamped, *(line["name"] for line in lines if line)] if name}


def _judge_notebook(
    assignment: Assignment, folder: Folder, notebook: NotebookNode, run: Run | None
) -> Judged:
    submitted = SubmittedCells(assignment, notebook.cells)
    saved = {}
    try:
        saved = read_records(notebook, assignment.name)
    except NewerFormatError:
        if not run:  # a run has records of its own
            raise
    records = run.records if run else saved
    last = [records[name][-1][1] for name in assignment.keys if name in records]
    identity = Identity(assignment, last, submitted.given_as_released())
    notes = _edit_notes(submitted) + identity.notes()
    if run and run.stopped:
        notes.append(f"The run was stopped: {run.stopped}.")
    outcomes = []
    for question in assignment.questions:
        if question.key is None:
            outcomes.append(read_written(question, submitted, folder.pictures))
            continue
        found = saved.get(question.name, [])
        if run:
            outcome = judge_run(question, identity, found, run)
        else:
            outcome = judge_saved(question, identity, found, submitted)
        outcome = hold_if_reworded(outcome, question, records.get(question.name, []), submitted)
        if outcome.points == 0 and outcome.reason:
            notes.append(f"{question.name} was right as saved, but not when run from the top.")
        outcomes.append(with_work(outcome, question, submitted, folder.pictures))
    return Judged(outcomes, notes, identity)


def _edit_notes(submitted: SubmittedCells) -> list[str]:
    """Notes on changes to the checks or the given cells, whether or not a score changes."""
    notes = []
    expect = re.compile(
        rf"\b{submitted.assignment.variable}\.expect\("
    )  # SciPy has an expect() too
    if any(cell.cell_type == "code" and expect.search(cell.source) for cell in submitted.cells):
        notes.append("It sets keys with expect(), as only the master does.")
    elif edited := [
        q.name for q in submitted.assignment.questions if q.key and submitted.edited(q.cell)
    ]:
        notes.append(f"The check differs from the master's in {', '.join(edited)}.")
    if any(map(submitted.edited_beyond_imports, submitted.given)):
        notes.append("A given cell, such as the data, differs from the master's.")
    return notes
