"""Reading a master, and writing the students' copy."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from bayesgrid.homework.release.master import load_master
from bayesgrid.homework.release.redact import redact
from bayesgrid.homework.release.student_copy import destination, release, student_copy
from tests.homework.helpers import FORMAT1, answer, cell, read, write


@pytest.fixture
def master():
    return read(FORMAT1 / "master.ipynb")


def test_release_is_valid_repeatable_and_replaces_an_untouched_copy(coin, tmp_path):
    target = write(student_copy(coin), tmp_path / "coin.ipynb")
    assert release(coin, target) == []
    copy = read(target)
    nbformat.validate(copy)
    assert copy == student_copy(coin)
    assert cell(copy, "q2-answer").source == "# YOUR CODE HERE\na = ...\nb = ..."
    assert cell(copy, "q2-check").source == 'hw.check("q2", (a, b))'
    assert cell(copy, "q3-answer").source == "YOUR ANSWER HERE"
    assert "0.666" not in target.read_text(encoding="utf-8")


def test_release_never_overwrites_work(coin, master, tmp_path):
    added = student_copy(coin)
    added.cells.append(new_markdown_cell("My notes"))
    kept = [
        write(answer(student_copy(coin), q1="mean = 0.7"), tmp_path / "code.ipynb"),
        write(answer(student_copy(coin), q3="Because."), tmp_path / "prose.ipynb"),
        write(added, tmp_path / "added.ipynb"),
        write(master, tmp_path / "master.ipynb"),
        tmp_path / "cut.ipynb",
    ]
    kept[-1].write_text('{"cells": [')
    for target in kept:
        before = target.read_bytes()
        with pytest.raises(ValueError, match="left alone"):
            release(coin, target)
        assert target.read_bytes() == before


def test_where_the_copy_goes():
    assert destination(Path("n/instructor/a.ipynb"), None) == Path("n/homework/a.ipynb")
    assert destination(Path("private/a.ipynb"), None) == Path("private/homework/a.ipynb")
    assert destination(Path("a.ipynb"), Path("week1")) == Path("week1/a.ipynb")
    assert destination(Path("a.ipynb"), Path("b.ipynb")) == Path("b.ipynb")


def test_keys_come_from_the_data_as_they_are_now(master, tmp_path):
    """The master's saved outputs are for 7 heads and 3 tails."""
    (tmp_path / "tosses.txt").write_text("4 4")
    cell(master, "data").source = 'heads, tails = map(int, open("tosses.txt").read().split())'
    assignment = load_master(write(master, tmp_path / "master.ipynb"))
    assert assignment.questions[0].key.answer.numbers == (0.5,)
    notes = release(assignment, tmp_path / "out" / "copy.ipynb")
    assert len(notes) == 3
    assert "q1 can accept this mistake as right: Successes" in notes[0]
    assert notes[2] == "Hand out tosses.txt with it."


@pytest.mark.parametrize(
    ("cell_id", "old", "new", "words"),
    [
        ("q1-answer", "### END SOLUTION", "", "cell 5, BEGIN SOLUTION has no END"),
        ("q1-answer", "BEGIN SOLUTION", "BEGIN SOLUTOIN", "END SOLUTION has no BEGIN"),
        ("q1-check", "HIDDEN TESTS", "TESTS", "Students would see"),
        ("setup", "hw = ", "", "needs one cell"),
        ("q1-answer", "heads + 1", "heads", "solution to q1 gives 0.5833, but its key is 0.6667"),
        ("data", "7, 3", "7, three", "Cell 3 raised NameError"),
        ("data", "7, 3", "__import__('os')._exit(1)", "Python stopped"),
        ("q2-check", 'check("q2"', 'check("q1"', "same question name"),
    ],
)
def test_a_faulty_master_is_refused(master, tmp_path, cell_id, old, new, words):
    cell(master, cell_id).source = cell(master, cell_id).source.replace(old, new)
    with pytest.raises(ValueError, match=words):
        load_master(write(master, tmp_path / "master.ipynb"))


def test_a_master_runs_as_in_a_notebook(master, tmp_path):
    (tmp_path / "coins.py").write_text("TOSSES = 4, 4")
    cell(master, "data").source = (
        "%matplotlib inline\nimport bayesgrid, coins\nheads, tails = coins.TOSSES\n"
        "display(bayesgrid.explore.hpdi(bayesgrid.Beta(heads, tails)))"
    )
    assert load_master(write(master, tmp_path / "master.ipynb")).keys["q1"].answer.numbers == (0.5,)


def test_grading_draws_no_plot_but_releasing_tries_it(master, tmp_path):
    plot = "### BEGIN SOLUTION\n1 / 0\n### BEGIN MARK SCHEME\n### END MARK SCHEME\n### END SOLUTION"
    master.cells += [new_markdown_cell("## 4. A plot (1 point)"), new_code_cell(plot)]
    path = write(master, tmp_path / "master.ipynb")
    assert load_master(path).points == 7
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        load_master(path, 1)


def test_a_copied_question_needs_its_own_id(master, tmp_path):
    cell(master, "q2-check").metadata.nbgrader.grade_id = "q1"
    with pytest.raises(ValueError, match="'q1' is used more than once"):
        load_master(write(master, tmp_path / "master.ipynb"))


def test_a_submission_is_not_run_as_a_master():
    with pytest.raises(ValueError, match="students' copy"):
        load_master(FORMAT1 / "submission.ipynb")


def test_a_solution_left_in_the_open_is_not_released(master, tmp_path):
    answer(master, q1="mean = 8 / 12")
    cell(master, "q1-answer").metadata = {}
    with pytest.raises(ValueError, match="give away q1"):
        release(load_master(write(master, tmp_path / "master.ipynb")), tmp_path / "copy.ipynb")
    assert not (tmp_path / "copy.ipynb").exists()


@pytest.mark.parametrize(
    ("solution", "stub"),
    [
        ("y = 1\nscratch = [z for z in range(y)]", "# YOUR CODE HERE\ny = ..."),
        (
            "def f(x, n=2):\n    y = x\n    return y",
            "# YOUR CODE HERE\ndef f(x, n=2):\n    return ...",
        ),
        ("    y = 2\n    return y", "    # YOUR CODE HERE\n    return ..."),
        ("print(3)", "# YOUR CODE HERE"),
    ],
)
def test_a_stub_defines_only_what_the_given_code_needs(solution, stub):
    cells = [
        new_code_cell(f"# begin solution\n{solution}\n# end solution"),
        new_code_cell("f(y), z"),
    ]
    assert redact(cells)[0].source == stub


def test_a_picture_in_a_model_answer_is_not_released(master):
    written = cell(master, "q3-answer")
    written.source = "See ![](attachment:secret.png)"
    written.attachments = {"secret.png": {"image/png": "AAAA"}}
    assert "secret" not in str(redact(master.cells))


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("while True: pass", r"Cell \d+ was still running after 5 seconds"),
        ("import os; os._exit(1)", "Python stopped"),
    ],
)
def test_a_master_that_never_finishes_is_refused(master, tmp_path, monkeypatch, code, words):
    monkeypatch.setattr("bayesgrid.homework.release.master.CELL_TIMEOUT", 5)
    master.cells.insert(0, new_code_cell(code))
    with pytest.raises(ValueError, match=words):
        load_master(write(master, tmp_path / "master.ipynb"))
