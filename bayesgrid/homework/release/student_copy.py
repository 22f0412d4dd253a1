"""Write the students' copy of a master, and the source notebook that nbgrader needs."""

from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from bayesgrid.common.files import write_whole
from bayesgrid.common.own_course import copy_path
from bayesgrid.homework.check.record import FORMAT, digest
from bayesgrid.homework.notebooks import parse_notebook
from bayesgrid.homework.release.assignment import Assignment
from bayesgrid.homework.release.audit import audit
from bayesgrid.homework.release.data_sets import DataSets
from bayesgrid.homework.release.redact import MARKER

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def destination(master: Path, out: Path | None) -> Path:
    """Where a master's copy goes, given a notebook's path, a folder or nothing."""
    out = out or copy_path(master)
    if out is None:
        folder = master.parent if master.parent.name else master.resolve().parent
        out = (folder.parent if folder.name == "instructor" else folder) / "homework"
    return out if out.suffix == ".ipynb" else out / master.name


def student_copy(assignment: Assignment, keys: bool = True) -> NotebookNode:
    """The notebook that students get. It has no outputs, so one that was never run shows it."""
    setup = assignment.sealed_setup(keys)
    cells = [setup if c.id == setup.id else nbformat.from_dict(c) for c in assignment.cells]
    return _notebook(assignment, cells, {} if keys else {"no_keys": True})


def nbgrader_source(assignment: Assignment) -> NotebookNode:
    """The master with nbgrader's metadata and its spelling of the markers, and with fixed data."""
    cells = [nbformat.from_dict(cell) for cell in assignment.master_cells]
    for cell in cells:
        if assignment.data_sets.recipe and cell.id == assignment.setup.id:
            cell.source += assignment.sealed_setup(False).source.removeprefix(
                assignment.setup.source
            )
        lines = cell.source.split("\n")
        cell.source = "\n".join(MARKER.sub(lambda found: found[0].upper(), line) for line in lines)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return _notebook(assignment, cells, {"solutions": True})


def release(
    assignment: Assignment, target: Path, keys: bool = True, source: Path | None = None
) -> list[str]:
    """Write the students' copy, and return what the instructor should know about it.

    With `source`, also write nbgrader's source notebook there.
    """
    notebooks = {target: student_copy(assignment, keys)}
    if source:
        if assignment.count > 1:
            raise ValueError("nbgrader cannot grade variants. Give --variants 1 with --nbgrader.")
        if source.resolve() == target.resolve():
            raise ValueError("Give --nbgrader a folder of its own: it will hold the solutions.")
        notebooks[source] = nbgrader_source(assignment)
    for path, notebook in notebooks.items():
        _require_replaceable(path, notebook.metadata.bayesgrid)
    notes = [*assignment.notes, *audit(assignment, notebooks[target].cells)]
    notes += [f"Hand out {file} with it." for file in assignment.data_files]
    if assignment.data_sets.recipe:
        kept = DataSets.path(assignment.path)
        write_whole(kept, assignment.data_sets.text())
        notes.append(f"Keep {kept.name} beside the master: grading reads the students' data there.")
    for path, notebook in notebooks.items():
        write_whole(path, nbformat.writes(notebook) + "\n")
    return notes


def _notebook(assignment: Assignment, cells: list[NotebookNode], flags: dict) -> NotebookNode:
    stamp = {"format": FORMAT, "assignment": assignment.name, "untouched": _contents(cells)}
    metadata = {
        "bayesgrid": stamp | flags,
        "kernelspec": KERNEL,
        "language_info": {"name": "python"},
    }
    return nbformat.v4.new_notebook(cells=cells, metadata=nbformat.from_dict(metadata))


def _contents(cells: list[NotebookNode]) -> str:
    return digest("\0".join(cell.source for cell in cells if cell.source.strip()))


def _require_replaceable(path: Path, new: dict[str, Any]) -> None:
    if not path.exists():
        return
    try:
        notebook = parse_notebook(path.read_bytes())
    except ValueError:
        notebook = nbformat.v4.new_notebook()
    old = notebook.metadata.get("bayesgrid", {})
    same_kind = old.get("solutions") == new.get("solutions")
    if not same_kind or old.get("untouched") != _contents(notebook.cells):
        raise ValueError(
            f"{path} is not an untouched copy, so it may hold someone's work. It was left alone: "
            "move it, or choose another place."
        )
    if old.get("no_keys") and not new.get("no_keys"):
        raise ValueError(
            f"{path} was released with --no-keys, and this copy would hold the keys. Give "
            "--no-keys again, or delete that file first."
        )
