"""Write the students' copy of a master."""

import textwrap
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from bayesgrid.homework.check.record import FORMAT, digest, read_records, seal
from bayesgrid.homework.execute import first_error
from bayesgrid.homework.files import write_whole
from bayesgrid.homework.grade.rerun import run_apart
from bayesgrid.homework.notebooks import SETUP_LINE, parse_notebook
from bayesgrid.homework.release.master import MASTER_TIMEOUT, Assignment

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def destination(master: Path, out: Path | None) -> Path:
    """Where a master's copy goes, given a notebook's path, a folder or nothing."""
    if out is None:
        folder = master.parent if master.parent.name else master.resolve().parent
        out = (folder.parent if folder.name == "instructor" else folder) / "homework"
    return out if out.suffix == ".ipynb" else out / master.name


def student_copy(assignment: Assignment) -> NotebookNode:
    """The notebook that students get. It has no outputs, so one that was never run shows it."""
    cells = [nbformat.from_dict(cell) for cell in assignment.cells]
    setup = next(cell for cell in cells if cell.id == assignment.setup.id)
    variable = next(SETUP_LINE.finditer(setup.source))["variable"]
    sealed = seal({q.name: q.key.to_json() for q in assignment.questions if q.key})
    setup.source += "\n".join(["", f'{variable}.unseal("""', *textwrap.wrap(sealed, 88), '""")'])
    setup.metadata.update(deletable=False, editable=False, jupyter={"source_hidden": True})
    stamp = {"format": FORMAT, "assignment": assignment.name, "untouched": _contents(cells)}
    metadata = {"bayesgrid": stamp, "kernelspec": KERNEL, "language_info": {"name": "python"}}
    return nbformat.v4.new_notebook(cells=cells, metadata=nbformat.from_dict(metadata))


def release(assignment: Assignment, target: Path) -> list[str]:
    """Write the students' copy, and return what the instructor should know about it."""
    if target.exists() and not _is_untouched_copy(target):
        raise ValueError(
            f"{target} is not an untouched students' copy, so it may hold someone's work. It was "
            "left alone: move it, or choose another place with --out."
        )
    text = nbformat.writes(student_copy(assignment)) + "\n"
    notes = _try_untouched(assignment, parse_notebook(text.encode()))
    for question in assignment.questions:
        for hint in question.key.indistinct if question.key else []:
            notes.append(f"With these data, {question.name} accepts this mistake as right: {hint}")
    notes += [f"Hand out {file} with it." for file in assignment.data_files]
    write_whole(target, text)
    return notes


def _contents(cells: list[NotebookNode]) -> str:
    return digest("\0".join(cell.source for cell in cells if cell.source.strip()))


def _is_untouched_copy(path: Path) -> bool:
    try:
        notebook = parse_notebook(path.read_bytes())
    except ValueError:
        return False
    return notebook.metadata.get("bayesgrid", {}).get("untouched") == _contents(notebook.cells)


def _try_untouched(assignment: Assignment, notebook: NotebookNode) -> list[str]:
    """Run the copy as a student would before answering anything."""
    stopped = run_apart(notebook, assignment, MASTER_TIMEOUT)
    records = read_records(notebook, assignment.name)
    for question in assignment.questions:
        found = records.get(question.name, [])
        if question.key and any(question.key.accepts(record.answer) for _, record in found):
            raise ValueError(
                f"The students' copy would give away {question.name}: its check passes with no "
                "work. Put the solution between ### BEGIN SOLUTION and ### END SOLUTION."
            )
    errors = [(number, first_error(cell)) for number, cell in enumerate(notebook.cells, 1)]
    notes = [f"Until it is answered, cell {n} raises {error}" for n, error in errors if error]
    return [*notes, f"The untouched copy does not finish: {stopped}."] if stopped else notes
