"""Grading copies with each student's own numbers, and with no keys."""

import copy

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

from bayesgrid.homework.check.answers import Answer
from bayesgrid.homework.check.variants import variant_of
from bayesgrid.homework.grade.desk.session import Session
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.release.master import load_master
from bayesgrid.homework.release.starter import write_starter
from bayesgrid.homework.release.student_copy import student_copy
from tests.homework.helpers import answer, cell, clear, read, record, run_all, write

COUNT = 3
WORK = {
    "q1": "post = bg.Beta(1 + hits, 1 + misses)\nprint(hits, misses)",
    "q2": "bound = post.quantile(0.11)",
    "q3": "choice = 'C'",
    "q4": "bg.plot.hpdi(post, 0.89)",
    "q5": "The prior pulls it.",
}


@pytest.fixture(scope="module")
def throws(tmp_path_factory):
    path = tmp_path_factory.mktemp("master") / "throws.ipynb"
    write_starter(path)
    return load_master(path, COUNT)


@pytest.fixture(scope="module")
def worked(throws):
    """Copies with no keys, worked under two ids that lead to different data, and under none."""
    other = next(
        n for n in "bcdefghij" if variant_of("throws", n, COUNT) != variant_of("throws", "a", COUNT)
    )
    notebooks = []
    for typed in ("a", other, ""):
        notebook = answer(student_copy(throws, keys=False), **WORK)
        cell(notebook, "student-id").source = f"student_id = {typed!r}"
        notebooks.append(run_all(notebook))
    return lambda: copy.deepcopy(notebooks)


def checked(row):
    return [row[question] for question in ("q1", "q2", "q3")]


def test_each_is_judged_by_their_own_data_and_gets_the_hints(run_grade, throws, worked, tmp_path):
    ann, bo, _ = worked()
    rows = run_grade({"ann.ipynb": ann, "bo.ipynb": bo}, throws)
    assert [(checked(row), row["notes"]) for row in rows.values()] == [(["2", "2", "0"], "")] * 2
    hint = "the posterior narrows"
    assert hint not in str(ann)
    feedback = (tmp_path / "out" / "feedback" / "ann.html").read_text(encoding="utf-8")
    assert hint in feedback and "data and keys" not in feedback

    session = Session(Folder(tmp_path / "out"))
    for notebook in (ann, bo):
        html = session.view()["html"]
        shown = [each.text for each in BeautifulSoup(html["rubric"], "html.parser").select("dd")]
        assert shown[:2] == cell(notebook, "q1-answer").outputs[0].text.split()
        assert "<img" in html["answer"]  # the plot
        session.step(1)


def test_one_id_used_twice_is_noted_for_the_marker_alone(run_grade, throws, worked, tmp_path):
    ann, _, _ = worked()
    run_grade({"ann.ipynb": ann}, throws)
    rows = run_grade({"zebedee.ipynb": ann}, throws)
    assert "also used by zebedee" in rows["ann"]["notes"]
    assert "also used by ann" in rows["zebedee"]["notes"]
    assert "zebedee" not in (tmp_path / "out" / "feedback" / "ann.html").read_text(encoding="utf-8")


def test_answers_that_are_right_for_other_data_are_noted(run_grade, throws, worked):
    ann, bo, _ = worked()
    for question in ("q1", "q2"):
        record(bo, question)["answer"] = record(ann, question)["answer"]
    row = run_grade({"bo.ipynb": bo}, throws)["bo"]
    assert checked(row) == ["0"] * 3
    assert f"data of variant {variant_of('throws', 'a', COUNT)}" in row["notes"]
    assert "q1, q2" in row["notes"]


def test_a_blank_or_changed_id_is_no_zero(run_grade, throws, worked):
    ann, bo, blank = worked()
    cell(ann, "q2-check").outputs = cell(bo, "q2-check").outputs
    record(ann, "q2")["history"] = ""
    rows = run_grade({"ann.ipynb": ann, "blank.ipynb": blank}, throws)
    assert (
        checked(rows["ann"]) == ["2", "id in doubt", "0"]
        and "different ids" in rows["ann"]["notes"]
    )
    assert rows["blank"]["score"] == "" and rows["blank"]["q3"] == "id in doubt"


def test_run_gives_back_the_student_s_own_data(run_grade, throws, worked):
    _, bo, _ = worked()
    cell(bo, "data").source = "hits, misses = 1, 1"
    bo.cells = [each for each in clear(bo).cells if each.id not in ("imports", "checks")]
    assert checked(run_grade({"bo.ipynb": bo}, throws, timeout=120)["bo"]) == ["2", "2", "0"]


def test_the_commonest_id_counts_and_not_the_first(run_grade, throws, worked):
    ann, bo, _ = worked()
    cell(ann, "q1-check").outputs = cell(bo, "q1-check").outputs
    record(ann, "q1")["history"] = ""
    assert checked(run_grade({"ann.ipynb": ann}, throws)["ann"]) == ["id in doubt", "2", "0"]


def test_a_named_mistake_is_no_sign_of_copying(run_grade, throws, worked):
    ann, bo, _ = worked()
    record(bo, "q2")["answer"] = theirs = record(ann, "q2")["answer"]
    assert "data of variant" in run_grade({"bo.ipynb": bo}, throws)["bo"]["notes"]
    explained = copy.deepcopy(throws)
    for variant in explained.variants:
        variant.keys["q2"].mistakes["Used > for ≥."] = Answer.from_json(theirs)
    assert run_grade({}, explained)["bo"]["notes"] == ""


@pytest.mark.parametrize(
    ("place", "added", "q3"),
    [
        ("checks", "import math", "0"),
        ("data", "from math import (\n    pi,\n)\n%matplotlib inline", "0"),
        ("", "import math", "0"),
        ("", "scale = 2", "other release"),
    ],
)
def test_an_import_added_after_release_changes_no_verdict(
    run_grade, throws, worked, tmp_path, place, added, q3
):
    master = read(throws.path)
    if place:
        cell(master, place).source = f"{added}\n{cell(master, place).source}"
    else:
        master.cells.insert(1, new_code_cell(added))
    (tmp_path / "throws.data.json").write_text(throws.data_sets.text())
    changed = load_master(write(master, tmp_path / "throws.ipynb"))
    row = run_grade({"ann.ipynb": worked()[0]}, changed)["ann"]
    assert (checked(row), row["notes"]) == (["2", "2", q3], "")


def test_a_plot_is_found_at_the_end_and_a_blank_one_is_a_zero(run_grade, throws, worked, tmp_path):
    ann, bo, _ = worked()
    plot = cell(ann, "q4-answer")
    ann.cells.append(new_code_cell(plot.source, outputs=plot.outputs))
    for notebook in (ann, bo):
        cell(notebook, "q4-answer").update(source="# YOUR CODE HERE", outputs=[])
    rows = run_grade({"ann.ipynb": ann, "bo.ipynb": bo}, throws)
    assert [row["q4"] for row in rows.values()] == ["not yet marked", "0"]
    shown = Session(Folder(tmp_path / "out")).view()["html"]["answer"]
    assert "bg.plot.hpdi" in shown and "<img" in shown
