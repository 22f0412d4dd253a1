"""Run a student's notebook afresh, for ``grade --run``. This is no sandbox."""

import shutil
import tempfile
from pathlib import Path

from nbformat import NotebookNode

from bayesgrid.homework.execute import execute
from bayesgrid.homework.release.master import Assignment


def run_apart(notebook: NotebookNode, assignment: Assignment, timeout: float) -> str:
    """Run a notebook in a temporary folder that holds only the assignment's data files."""
    with tempfile.TemporaryDirectory(prefix="bayesgrid-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for file in assignment.data_files:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(assignment.path.parent / file, folder / file)
        return execute(notebook, folder, timeout)
