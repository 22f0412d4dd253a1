"""Masters with no metadata, from `bayesgrid new` to what `release` refuses."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from bayesgrid.cli import main
from bayesgrid.common.own_course import RECORD
from bayesgrid.homework.release.master import load_master
from bayesgrid.homework.release.roles import annotate
from bayesgrid.homework.release.starter import write_starter
from bayesgrid.homework.release.student_copy import release
from tests.homework.helpers import FORMAT1, MASTERS, ROOT, cell, read, write


@pytest.fixture
def starter(tmp_path):
    return read(write_starter(tmp_path / "week9.ipynb"))


def try_release(notebook, tmp_path):
    assignment = load_master(write(notebook, tmp_path / "master.ipynb"), 1)
    return assignment, release(assignment, tmp_path / "copy.ipynb")


def test_new_writes_a_master_that_releases(tmp_path, capsys):
    master = tmp_path / "week 9.ipynb"
    assert main(["new", str(tmp_path / "week 9")]) == 0
    assert not any(each.metadata for each in read(master).cells)
    assert main(["release", str(master)]) == 0
    assert "5 questions, 10 points." in capsys.readouterr().out
    copy = read(tmp_path / "homework" / "week 9.ipynb")
    assert copy.metadata.bayesgrid.assignment == "week-9"
    assert cell(copy, "data").source == 'hits, misses = hw.data("hits", "misses")'
    assert cell(copy, "data").metadata.editable is False
    assert cell(copy, "q4-answer").source == "# YOUR CODE HERE"
    roles = [each.metadata.get("nbgrader", {}) for each in copy.cells]
    graded = [
        (role["grade_id"], role["points"], role["solution"]) for role in roles if role.get("grade")
    ]
    assert graded == [
        ("q1", 2, False),
        ("q2", 2, False),
        ("q3", 1, False),
        ("q4", 2, True),
        ("q5", 3, True),
    ]


def test_new_never_overwrites(tmp_path, capsys):
    (tmp_path / "week9.ipynb").write_text("my work")
    assert main(["new", str(tmp_path / "week9.ipynb")]) == 1
    assert "left alone" in capsys.readouterr().err
    assert (tmp_path / "week9.ipynb").read_text() == "my work"


@pytest.mark.parametrize(
    ("text", "name", "points"),
    [
        ("## 3. Why?\n\nOn a grid (101 points), why? *(2 points)*", "q3", 2),
        ("## Question 3b (1 Point)", "q3b", 1),
        ("## Why not 89%?\n\n**(1,5 marks, by hand)**", "why-not-89", 1.5),
        ("## 2.1: Why?\n\n_[0.5 pts]_", "q2-1", 0.5),
    ],
)
def test_a_written_question_takes_its_name_and_points_from_its_text(text, name, points):
    cells = [new_markdown_cell(text), new_markdown_cell("# begin solution\nSo.\n# end solution")]
    annotate(cells)
    role = cells[1].metadata.nbgrader
    assert (role.grade_id, role.points) == (name, points)


@pytest.mark.parametrize(
    ("cell_id", "old", "new", "words"),
    [
        ("q2-text", "*(2 points)*", "", "Cell 11 ends a question that has no points"),
        ("q2-check", "HIDDEN TESTS", "HIDEN TESTS", "would see the key in cell 11"),
        ("q2-answer", "SOLUTION", "SOLUTOIN", "cell 10, .* looks like BEGIN SOLUTION"),
        ("q5-answer", "SOLUTION", "SOLUTON", "looks like BEGIN SOLUTION"),
        ("q5-answer", "SOLUTION", "REPLY", "would never be graded"),
        ("q4-answer", "MARK SCHEME", "RUBRIC", r"HPDI\. \*\(2 points.* would never be graded"),
        ("q2-check", 'hw.check("q2", bound)', "", "would never be graded"),
        ("q3-check", "hw.expect(", "post = 1\nhw.expect(", "replace post, which an earlier cell"),
        ("q3-check", "### BEGIN H", "### BEGIN SOLUTION\n### END SOLUTION\n### BEGIN H", "Split"),
        ("q5-text", "### 5.", "### 2.", "'q2' is used more than once"),
        ("data", "### END DATA", "", "belongs between the lines"),
        # The rest are found by running the master or its copy.
        ("story", "A player", "Try bound=post.quantile( 0.11 ). A player", "cell 10's hidden part"),
        ("q2-check", '"q2", bound', '"q2", bound + 0', "cell 11 raises TypeError"),
    ],
)
def test_a_slip_is_refused(starter, tmp_path, cell_id, old, new, words):
    cell(starter, cell_id).source = cell(starter, cell_id).source.replace(old, new)
    with pytest.raises(ValueError, match=words):
        try_release(starter, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"week9.ipynb", "master.ipynb"}


def test_a_solution_that_needs_a_hidden_test_is_refused(starter, tmp_path):
    check, work = cell(starter, "q1-check"), cell(starter, "q2-answer")
    check.source = check.source.replace("hw.expect(", "tail = 0.11\nhw.expect(")
    work.source = work.source.replace("0.11", "tail")
    with pytest.raises(ValueError, match=r"solution to q2 fails in the students' copy \(NameError"):
        try_release(starter, tmp_path)


@pytest.mark.parametrize("path", [MASTERS / "hw1.ipynb", FORMAT1 / "hw1-master.ipynb"])
def test_misspelt_hidden_tests_are_not_released(path, tmp_path):
    master = read(path)
    check = cell(master, "q3-check")
    check.source = check.source.replace("HIDDEN TESTS", "HIDDEN TEST")
    with pytest.raises(ValueError, match=r"would see the key|looks like BEGIN HIDDEN TESTS"):
        try_release(master, tmp_path)


def test_a_question_added_to_a_master_with_metadata_is_not_dropped(tmp_path):
    master = read(FORMAT1 / "master.ipynb")
    written = cell(master, "q3-answer")
    written.metadata = {}
    with pytest.raises(ValueError, match="has no points"):
        try_release(master, tmp_path)


@pytest.mark.parametrize("path", [MASTERS / "hw1.ipynb", FORMAT1 / "hw1-master.ipynb"])
def test_the_manuals_example_works_in_the_middle_of_homework_1(path, shipped, tmp_path):
    manual = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
    example = manual[manual.index("## Questions") : manual.index("## Answers")]
    blocks = re.findall(r"^```(python|markdown)\n(.*?)^```", example, flags=re.S | re.M)
    cells = [(new_code_cell if kind == "python" else new_markdown_cell)(s) for kind, s in blocks]
    master = read(path)
    place = master.cells.index(cell(master, "q2-check")) + 1
    master.cells[place:place] = cells
    assignment, notes = try_release(master, tmp_path)
    assert notes == []
    added = assignment.questions[2:-8]
    assert [(q.points, bool(q.key), q.cell.cell_type) for q in added] == [
        (2, True, "code"),
        (3, False, "markdown"),
        (2, False, "code"),
    ]
    assert added[2].rubric.startswith("- **1 point:**")
    for name, key in shipped("hw1").keys.items():
        wrong = [key.mistakes.values(), assignment.keys[name].mistakes.values()]
        assert sorted(map(str, wrong[0])) == sorted(map(str, wrong[1]))


def test_in_a_course_the_commands_need_no_paths(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["grade", "week9", "."]) == 1 and "--out" in capsys.readouterr().err
    (tmp_path / RECORD).write_text("{}")
    for command in ("new week9", "release week9", "grade week9 notebooks/homework/week9.ipynb"):
        assert main(command.split()) == 0
    assert (tmp_path / "private" / "graded" / "week9" / "gradebook.csv").exists()
