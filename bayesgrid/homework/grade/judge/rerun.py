"""Run a student's notebook afresh, for ``grade --run``. This is no sandbox."""

import copy
import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from bayesgrid.common.files import write_whole
from bayesgrid.homework.check.record import code_digest, read_records
from bayesgrid.homework.execute import execute
from bayesgrid.homework.grade.judge.submitted import SubmittedCells
from bayesgrid.homework.notebooks import is_setup, parse_notebook, positions
from bayesgrid.homework.release.assignment import Assignment, Question


class Run:
    """A kept run: the notebook with only its records and errors, and why it stopped, if it did."""

    def __init__(self, path: Path, assignment: Assignment) -> None:
        notebook = parse_notebook(path.read_bytes())
        self.submitted = SubmittedCells(assignment, notebook.cells)
        self.records = read_records(notebook, assignment.name)
        self.stopped: str = notebook.metadata.stopped


def run_and_keep(
    notebook: NotebookNode, assignment: Assignment, timeout: float, path: Path
) -> None:
    """Run a copy of a notebook in a temporary folder, and save what came of it."""
    notebook = copy.deepcopy(notebook)
    restore_cells(SubmittedCells(assignment, notebook.cells))
    stopped = execute(notebook, assignment.path.parent, assignment.data_files, timeout)
    for cell in notebook.cells:
        cell.pop("attachments", None)
    notebook.metadata = nbformat.from_dict({"stopped": stopped})
    write_whole(path, json.dumps(notebook))


def restore_cells(submitted: SubmittedCells) -> None:
    """Put the given cells and the checks back, whatever became of the student's own.

    A check goes below its answer, below any new cells there, and at the end of the notebook,
    since a student may have worked the answer out in any of those places.
    """
    cells, assignment = submitted.cells, submitted.assignment
    given = {cell.id for cell in submitted.given}
    previous: list[NotebookNode] = []
    for released in assignment.cells:
        found = submitted.copies(released)
        if is_setup(released) and not any(map(is_setup, cells)):
            found = _insert_after(cells, previous, assignment.sealed_setup(keys=False))
        elif released.id in given and (submitted.edited(released) or not found):
            found = _insert_after(cells, found or previous, released)
        previous = found or previous
    checked = [question for question in assignment.questions if question.key]
    at_the_end = [nbformat.from_dict(question.cell) for question in checked]
    for question in checked:
        _restore_check(submitted, question)
    cells += at_the_end


def _restore_check(submitted: SubmittedCells, question: Question) -> None:
    cells, added = submitted.cells, submitted.added(question)
    checks, answers = submitted.copies(question.cell), submitted.answer_cells(question)
    stubs = {code_digest(released.source) for released in question.work}
    for cell in answers:  # an untouched `x = ...` must not undo the work in a new cell above it
        if added and code_digest(cell.source) in stubs:
            stub = cells.pop(positions(cells, [cell])[0])
            cells.insert(positions(cells, added)[0], stub)
    for anchors in (checks + answers, added):
        if anchors:
            _insert_after(cells, anchors, question.cell)
    # The student's own versions still run, since they may hold work, but as ordinary cells.
    for number, cell in enumerate(checks):
        cell.metadata.pop("nbgrader", None)
        cell.id = f"own-{question.cell.id}-{number}"


def _insert_after(
    cells: list[NotebookNode], anchors: list[NotebookNode], released: NotebookNode
) -> list[NotebookNode]:
    cell = nbformat.from_dict(released)
    cells.insert(max(positions(cells, anchors), default=-1) + 1, cell)
    return [cell]
