"""A shipped master gives the same automatic scores in real nbgrader. Run with -m nbgrader."""

import os
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing

import pytest

from bayesgrid.cli import main
from bayesgrid.homework.grade.batch import grade
from bayesgrid.homework.release.student_copy import student_copy
from tests.homework.helpers import MASTERS, answer, read, solutions, write

pytestmark = pytest.mark.nbgrader

SCORES = """
    select submitted_assignment.student_id, base_cell.name, grade.auto_score from grade
    join base_cell on base_cell.id = grade.cell_id
    join submitted_notebook on submitted_notebook.id = grade.notebook_id
    join submitted_assignment on submitted_assignment.id = submitted_notebook.assignment_id
"""


@pytest.mark.parametrize(
    ("name", "right", "slip", "lost"),
    [
        ("hw1", "sown - sprouted", "sown", {f"q{n}" for n in range(1, 9)}),
        ("hw2", "1 / prior_rate", "prior_rate", {"q6", "q7", "q8"}),
        ("hw3", "stay * draws", "draws", {"q7", "q8"}),
    ],
)
def test_nbgrader_gives_the_same_scores(name, right, slip, lost, shipped, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)  # for alembic

    def nbgrader(*arguments):
        subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=tmp_path, check=True)

    places = ["--out", tmp_path / "ours", "--nbgrader", tmp_path / "source" / name]
    assert main(list(map(str, ["release", MASTERS / f"{name}.ipynb", *places]))) == 0
    nbgrader("generate_assignment", name)
    released = tmp_path / "release" / name / f"{name}.ipynb"
    assert "Rubric" not in released.read_text(encoding="utf-8")

    work = solutions(name)
    wrong = {question: code.replace(right, slip) for question, code in work.items()}
    handed_in = {
        "right": answer(read(released), **work),
        "wrong": answer(read(released), **wrong),
        "wrong_on_our_copy": answer(student_copy(shipped(name)), **wrong),
    }
    for student, notebook in handed_in.items():
        write(notebook, tmp_path / "submitted" / student / name / f"{name}.ipynb")
    nbgrader("autograde", name)
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as database:
        theirs = {(student, q): score for student, q, score in database.execute(SCORES)}

    results, _ = grade(shipped(name), tmp_path / "submitted", tmp_path / "out", timeout=120, jobs=2)
    assert len(results) == 3
    for result in results:
        for outcome in result.outcomes[:8]:
            question = outcome.question
            expected = 0 if result.student != "right" and question.name in lost else question.points
            assert outcome.points == theirs[result.student, question.name] == expected
