"""Run a student's notebook afresh, for ``grade --run``. This is no sandbox."""

import shutil
import tempfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from bayesgrid.homework.execute import execute
from bayesgrid.homework.notebooks import SETUP_LINE, find_cell, find_copies, positions
from bayesgrid.homework.release.master import Assignment


def run_apart(notebook: NotebookNode, assignment: Assignment, timeout: float) -> str:
    """Run a notebook in a temporary folder that holds only the assignment's data files."""
    with tempfile.TemporaryDirectory(prefix="bayesgrid-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for file in assignment.data_files:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(assignment.path.parent / file, folder / file)
        return execute(notebook, folder, timeout)


def restore_checks(notebook: NotebookNode, assignment: Assignment) -> None:
    """Put the released check below each answer, whatever became of the student's own."""
    cells = notebook.cells
    if not any(SETUP_LINE.search(cell.source) for cell in cells):
        cells.insert(0, nbformat.from_dict(assignment.setup))
    for question in assignment.questions:
        if question.key is None:
            continue
        checks = find_copies(cells, question.cell)
        anchors = checks + [cell for work in question.work for cell in find_cell(cells, work)]
        places = positions(cells, anchors)
        check = nbformat.from_dict(question.cell)
        cells.insert(places[-1] + 1 if places else len(cells), check)
        # The student's own versions still run, since they may hold work, but as ordinary cells.
        for cell in checks:
            cell.metadata.pop("nbgrader", None)
            cell.id = f"own-{id(cell)}"
