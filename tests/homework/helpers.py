"""Notebooks as students would hand them in."""

import csv
import subprocess
from dataclasses import replace
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from bayesgrid.homework.check.record import RECORD_TYPE

ROOT = Path(__file__).parents[2]
MASTERS = ROOT / "notebooks" / "instructor"
# Files saved in format 1. Never regenerate them: they stand for what users have on disk.
FORMAT1 = Path(__file__).parent / "format1"


def read(path):
    return nbformat.read(path, 4)


def write(notebook, path):
    """Save without validating, so that a test can save a damaged notebook."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.v4.writes(notebook), encoding="utf-8")
    return path


def cell(notebook, cell_id):
    return next(each for each in notebook.cells if each.id == cell_id)


def record(notebook, question):
    return cell(notebook, f"{question}-check").outputs[0].data[RECORD_TYPE]


def answer(notebook, **sources):
    for question, source in sources.items():
        cell(notebook, f"{question}-answer").source = source
    return notebook


def clear(notebook):
    for each in notebook.cells:
        if each.cell_type == "code":
            each.outputs, each.execution_count = [], None
    return notebook


def run_all(notebook):
    """Run a notebook as a student would before handing it in."""
    return NotebookClient(notebook, allow_errors=True).execute(stderr=subprocess.DEVNULL)


def solutions(name):
    """The source of each answer cell of a shipped master."""
    cells = read(MASTERS / f"{name}.ipynb").cells
    return {c.id.removesuffix("-answer"): c.source for c in cells if c.id.endswith("-answer")}


def table(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, **options))


def with_points(assignment, **points):
    """The assignment as it would be if the master gave these questions other points."""
    questions = [replace(q, points=points.get(q.name, q.points)) for q in assignment.questions]
    return replace(assignment, questions=questions)


def other_assignment(name="hw2"):
    return nbformat.v4.new_notebook(metadata={"bayesgrid": {"assignment": name}})


def saying(text):
    """The submission to `coin`, with this as its written answer."""
    return answer(read(FORMAT1 / "submission.ipynb"), q3=text)
