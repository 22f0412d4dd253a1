"""Time `bayesgrid grade` beside `nbgrader autograde`, as whole commands on homework 1.

Needs nbgrader. nbgrader and --run start a kernel for each submission, so they are timed on a
small class and compared per submission.
"""

import copy
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).resolve().parents[1] / "notebooks"
MASTER = NOTEBOOKS / "instructor" / "hw1.ipynb"
SMALL_CLASS = 4
BAYESGRID = ("-c", "import sys; from bayesgrid.cli import main; sys.exit(main())")


def seconds(folder: Path, *arguments: object) -> float:
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def worked_copy() -> nbformat.NotebookNode:
    """The students' copy, filled in with the master's solutions and run."""
    notebook = nbformat.read(NOTEBOOKS / "homework" / MASTER.name, 4)
    master = {cell.id: cell.source for cell in nbformat.read(MASTER, 4).cells}
    for cell in notebook.cells:
        if cell.id.endswith("-answer"):
            cell.source = master[cell.id]
    return NotebookClient(notebook).execute(stderr=subprocess.DEVNULL)


def hand_in(notebook: nbformat.NotebookNode, folder: Path, students: int) -> Path:
    """Lay out a class as nbgrader wants it, each student with written answers of their own."""
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.id.endswith("-answer"):
            cell.source += "\n\nSigned, STUDENT."
    text = nbformat.writes(notebook)
    for number in range(students):
        path = folder / f"s{number}" / MASTER.stem / MASTER.name
        path.parent.mkdir(parents=True)
        path.write_text(text.replace("STUDENT", f"student {number}"), encoding="utf-8")
    return folder


def main() -> None:
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]  # alembic
    notebook = worked_copy()
    with tempfile.TemporaryDirectory() as name:
        course = Path(name)
        source = Path("source") / MASTER.stem
        seconds(course, *BAYESGRID, "release", MASTER, "--out", "copy", "--nbgrader", source)
        generate = seconds(course, "-m", "nbgrader", "generate_assignment", MASTER.stem)
        release = seconds(course, *BAYESGRID, "release", MASTER, "--out", "copy")
        small = hand_in(notebook, course / "submitted", SMALL_CLASS)
        peer = seconds(course, "-m", "nbgrader", "autograde", MASTER.stem)
        rows = [("nbgrader autograde", SMALL_CLASS, peer)]
        for options in (["--run", "--jobs", "1"], ["--run"]):
            took = seconds(course, *BAYESGRID, "grade", MASTER, small, "--out", "run", *options)
            rows.append((f"bayesgrid grade {' '.join(options)}", SMALL_CLASS, took))
        for students in (30, 300, 1_000):
            folder = hand_in(notebook, course / f"class{students}", students)
            took = seconds(course, *BAYESGRID, "grade", MASTER, folder, "--out", f"out{students}")
            rows.append(("bayesgrid grade", students, took))

    print("| command | submissions | seconds | ms per submission | times faster than nbgrader |")
    print("|---|---|---|---|---|")
    for command, students, took in rows:
        each = took / students
        ratio = peer / SMALL_CLASS / each
        print(f"| `{command}` | {students:,} | {took:.1f} | {1000 * each:,.0f} | {ratio:,.1f} |")
    print(
        f"\n`bayesgrid release`, which runs both the master and the copy, took {release:.1f} s; "
        f"`nbgrader generate_assignment`, which runs neither, took {generate:.1f} s."
    )


if __name__ == "__main__":
    main()
