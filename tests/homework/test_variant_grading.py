"""Grading copies with each student's own numbers, and with no keys."""

import copy

import pytest
from bs4 import BeautifulSoup

from bayesgrid.homework.check.variants import variant_of
from bayesgrid.homework.grade.desk.session import Session
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.release.master import load_master
from bayesgrid.homework.release.starter import write_starter
from bayesgrid.homework.release.student_copy import student_copy
from tests.homework.helpers import answer, cell, clear, record, run_all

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
