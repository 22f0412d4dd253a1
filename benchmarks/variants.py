"""Time `bayesgrid release` and `grade` on homework 4, with 30 variants and with none.

Each is a whole command in a new process. A third of the class makes one mistake, so that grading
also looks for answers that are right for somebody else's data.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from timing import print_header, print_row

from bayesgrid.homework.check.variants import variant_of

MASTER = Path(__file__).resolve().parents[1] / "notebooks" / "instructor" / "hw4.ipynb"
BAYESGRID = (sys.executable, "-c", "import sys; from bayesgrid.cli import main; sys.exit(main())")
VARIANTS, STUDENTS = 30, 300


def seconds(folder: Path, *arguments: object) -> tuple[float, float]:
    """The time on the clock, and the processor's time, of one command."""
    start, before = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([*BAYESGRID, *map(str, arguments)], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - before


def worked(folder: Path, student: str, slips: bool) -> str:
    """A copy with the solutions filled in, run in this process. The plot is left undrawn."""
    notebook = nbformat.read(folder / "homework" / MASTER.name, 4)
    sources = {c.id: c.source for c in nbformat.read(MASTER, 4).cells if c.id.endswith("-answer")}
    sources |= {"student-id": f'student_id = "{student}"', "q8-answer": "joint.mode()"}
    shell = InteractiveShell.instance()
    shell.reset()
    for cell in notebook.cells:
        cell.source = sources.get(cell.id, cell.source)
        if slips:
            cell.source = cell.source.replace("days = hours / 24", "days = 1")
        if cell.cell_type == "code":
            with capture_output() as captured:
                result = shell.run_cell(cell.source, store_history=True)
            result.raise_error()
            cell.execution_count = result.execution_count
            cell.outputs = [
                nbformat.v4.new_output("display_data", o.data) for o in captured.outputs
            ]
    return nbformat.writes(notebook)


def hand_in(folder: Path, variants: int) -> None:
    """Write a class. Students with the same data set and mistake differ only in their ids."""
    (folder / "class").mkdir()
    done: dict[tuple[int, bool], tuple[str, str]] = {}
    for number in range(STUDENTS):
        student, slips = f"student{number:04}", number % 3 == 0
        kind = variant_of("hw4", student, variants), slips
        if kind not in done:
            done[kind] = student, worked(folder, student, slips)
        first, text = done[kind]
        text = text.replace(first, student).replace("She should", f"Says {student}: she should")
        (folder / "class" / f"{student}.ipynb").write_text(text, encoding="utf-8")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folders = {count: Path(name) / str(count) for count in (1, VARIANTS)}
        release, grade = {}, {}
        for count, folder in folders.items():
            folder.mkdir()
            shutil.copy(MASTER, folder)
            release[count] = seconds(folder, "release", MASTER.name, "--variants", count)
        for count, folder in folders.items():
            hand_in(folder, count)
            grade[count] = seconds(folder, "grade", MASTER.name, "class", "--out", "out")

    print_header("job", "no variants, s", f"{VARIANTS} variants, s", "ratio", "ratio of CPU time")
    for job, times in {"`release`": release, f"`grade`, {STUDENTS} submissions": grade}.items():
        (plain, plain_cpu), (varied, varied_cpu) = times.values()
        cpu = f"{varied_cpu / plain_cpu:.2f}" if plain_cpu else "not known"
        print_row(job, f"{plain:.1f}", f"{varied:.1f}", f"{varied / plain:.2f}", cpu)


if __name__ == "__main__":
    main()
