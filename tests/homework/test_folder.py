"""Results add up in an --out folder, and folders from earlier releases are taken up whole."""

import copy
import json
import shutil
from pathlib import Path

import pytest

from bayesgrid.common.files import write_whole
from bayesgrid.homework.grade.desk.session import Session
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.release.master import load_master
from tests.homework.downloads import CANVAS_ROSTER, frozen_class
from tests.homework.helpers import FORMAT1, answer, cell, clear, read, record, saying, table, write
from tests.homework.importers import canvas_feedback

HERE = Path(__file__).parent


def scores(rows):
    return {name: [row[q] for q in ("q1", "q2", "q3")] for name, row in rows.items()}


def text(path):
    return path.read_text(encoding="utf-8")


@pytest.fixture
def mended(saved):
    notebook = copy.deepcopy(saved)
    record(notebook, "q2")["answer"] = {"numbers": [8, 4]}
    return notebook


def test_a_late_student_joins_the_class(command, saved, tmp_path):
    command({"ann_1_901_a.ipynb": saved, "bo_2_902_a.ipynb": saved})
    rows, printed = command({"cy_LATE_3_903_a.ipynb": saved})
    assert [row["score"] for row in rows.values()] == ["2"] * 3
    assert "New to the class: cy_3." in printed
    assert len(list((tmp_path / "out" / "feedback").glob("*.html"))) == 3


def test_a_resubmission_stands_even_when_the_first_download_is_graded_again(command, saved, mended):
    command({"lee_1_901_a.ipynb": saved})
    rows, printed = command({"leeng_LATE_1_905_b.ipynb": mended})  # a new surname, the same id
    assert scores(rows) == {"lee_1": ["2", "1", "not yet marked"]} and "again" in printed
    rows, printed = command({"lee_1_901_a.ipynb": saved})
    assert (rows["lee_1"]["q2"], rows["lee_1"]["late"]) == ("1", "late")


@pytest.mark.parametrize(
    "name", ["lee_1_90{}_a.ipynb", "A_lee_attempt_2027-01-0{}-20-30-10_a.ipynb"]
)
def test_a_student_can_go_back_to_an_earlier_notebook(command, saved, mended, name):
    for attempt, notebook in [(1, mended), (2, saved), (3, mended), (1, mended), (2, saved)]:
        (row,) = command({name.format(attempt): notebook})[0].values()
    assert row["q2"] == "1"


def test_a_file_sent_later_joins_the_student_s_notebook(command, saved):
    command({"ann_1_901_a.ipynb": answer(saved, q3="")})
    rows, _ = command({"ann_1_907_scan.pdf": b"%PDF"})
    assert scores(rows) == {"ann_1": ["2", "0", "see files"]}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("coin.ipynb", "coin.ipynb"),
        ("Untitled1.ipynb", "Untitled1.ipynb"),
        ("stat_310_2027_ann.ipynb", "stat_310_2027_bo.ipynb"),
        (
            "A_ann_lee_attempt_2027-01-30-20-30-10_a.ipynb",
            "A_bo_lee_attempt_2027-01-31-20-30-10_a.ipynb",
        ),
    ],
)
def test_files_that_may_be_two_students_stay_apart_across_runs(
    command, saved, mended, first, second
):
    command({first: saved})
    for _ in range(2):
        rows, _ = command({second: mended})
        assert [row["q2"] for row in rows.values()] == ["0", "1"]
        assert "Kept apart" in list(rows.values())[1]["notes"]


def test_a_run_is_kept_until_that_submission_changes(command, saved):
    unrun = clear(copy.deepcopy(saved))
    command({"ann.ipynb": unrun}, "--run")
    for files in ({"bo.ipynb": saved}, {"ann.ipynb": unrun}):
        assert command(files)[0]["ann"]["q1"] == "2"
    assert command({"ann.ipynb": answer(unrun, q1="mean = 0")})[0]["ann"]["q1"] == "not run"


def test_a_mended_master_regrades_everyone_and_keeps_the_marks(command, run_grade, saved, tmp_path):
    command({"ann.ipynb": saved})
    marks = tmp_path / "out" / "marks.csv"
    marks.write_bytes(marks.read_bytes().replace(b"q3,,", b"q3,1,"))
    master = read(FORMAT1 / "master.ipynb")
    cell(master, "q1-check").metadata.nbgrader.points = 5
    cell(master, "q3-text").source += " Be brief."
    rows = run_grade({"bo.ipynb": saved}, load_master(write(master, tmp_path / "master.ipynb")))
    assert scores(rows)["ann"] == ["5", "0", "1"]


def test_only_deleting_a_student_s_own_folder_takes_them_out(command, saved, tmp_path):
    out = tmp_path / "out"
    command({"ann.ipynb": saved, "bo.ipynb": saved})
    (out / "feedback" / "mine.html").write_text("My own notes")
    shutil.rmtree(out / "handed-in" / "bo")
    rows, printed = command({"cy.ipynb": saved})
    assert list(rows) == ["ann", "cy"] and "Taken out" in printed
    assert {path.stem for path in (out / "feedback").iterdir()} == {"ann", "cy", "mine"}
    shutil.rmtree(out / "handed-in")
    for _ in range(2):
        assert [row["score"] for row in command({"di.ipynb": saved})[0].values()] == ["2"] * 3


@pytest.mark.parametrize("name", ["gradebook.csv", "instructor.html", "feedback/ann.html"])
def test_a_stranger_s_file_is_never_replaced(command, saved, tmp_path, name):
    write_whole(tmp_path / "out" / name, "student,score\nmine,1\n")
    with pytest.raises(ValueError, match="was not written by bayesgrid"):
        command({"ann.ipynb": saved})
    assert text(tmp_path / "out" / name) == "student,score\nmine,1\n"


def test_a_read_only_folder_is_not_blamed_on_a_spreadsheet(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(OSError, match="spreadsheet has it open"):
        write_whole(tmp_path / "marks.csv", "")
    monkeypatch.setattr(Path, "write_bytes", refuse)
    with pytest.raises(OSError, match="folder is read-only"):
        write_whole(tmp_path / "marks.csv", "")


@pytest.mark.parametrize(
    ("change", "words"), [({"format": 99}, "Upgrade"), ({"assignment": "hw2"}, "results for hw2")]
)
def test_results_that_cannot_be_added_to_are_refused(command, saved, tmp_path, change, words):
    command({"ann.ipynb": saved})
    path = tmp_path / "out" / "bayesgrid-state" / "results.json"
    path.write_text(json.dumps(json.loads(text(path)) | change))
    with pytest.raises(ValueError, match=words):
        command({"bo.ipynb": saved})


# out0 was written by bayesgrid 0.1, out1 and out2 by 0.2 in results format 1, and out3 in results
# format 2. Never regenerate them.
FROZEN = {
    "leeann_101": ["2", "0.5", "2.5"],
    "ngbo_102": ["1.5", "0", "not yet marked"],
    "team_1_2201": ["2", "1", "3"],
}


def test_a_folder_from_0_1_keeps_its_marks_under_the_new_names(command, tmp_path):
    out = shutil.copytree(HERE / "out0", tmp_path / "out")
    for _ in range(2):
        assert scores(command(frozen_class())[0]) == FROZEN
    assert (out / "marks.csv").read_bytes() == (HERE / "out0" / "marks.csv").read_bytes()
    assert sorted({path.stem for path in (out / "feedback").iterdir()}) == list(FROZEN)
    assert "Très bien" in text(out / "feedback" / "leeann_101.html")


def test_a_folder_from_0_1_loses_no_one_to_a_late_file(command, saved, tmp_path):
    out = shutil.copytree(HERE / "out0", tmp_path / "out")
    before = {row["student"]: row for row in table(out / "gradebook.csv")}
    rows, _ = command({"wudi_104_9009_coin.ipynb": saved})
    assert scores(rows) == scores(before) | {"wudi_104": ["2", "0", "not yet marked"]}
    page = text(out / "feedback" / "ngbo_102.html")
    assert "look swapped" in page and "The prior adds one of each." in page
    assert scores(command(frozen_class())[0]).items() >= FROZEN.items()


def test_an_override_from_0_1_does_not_stick_to_a_resubmission(command, mended, tmp_path):
    shutil.copytree(HERE / "out0", tmp_path / "out")
    rows, _ = command({"leeann_101_9010_coin.ipynb": mended})
    assert scores(rows)["leeann_101"] == ["2", "reopened", "2.5"]


def test_copies_that_0_1_took_for_one_student_stay_one(command, saved, tmp_path):
    header = "student,score,status,q1,q2,q3,pending,out_of,notes\n"
    row = 'ann,2,graded,2,0,0,0,6,"Several files, taken to be one student\'s: a, b."\n'
    write_whole(tmp_path / "out" / "gradebook.csv", header + row)
    for _ in range(2):
        assert list(command({"ann.ipynb": saved, "Ann (1).ipynb": saved})[0]) == ["ann"]


def test_a_folder_in_results_format_1_opens_whole(command, saved, tmp_path):
    out = shutil.copytree(HERE / "out1", tmp_path / "out")
    expected = scores({row["student"]: row for row in table(out / "gradebook.csv")})
    assert expected["wudi_104"] == ["2", "0.25", "not yet marked"]  # a kept run, a shared mark
    assert Session(Folder(out)).results["leeann_101"].score == 5
    # The desk's marks come back from its log, and the override keeps its answer.
    (out / "marks.csv").write_text("student,question,mark\nleeann_101,q2,0.5\n")
    for files in ({"late.ipynb": saved}, frozen_class()):
        assert scores(command(files)[0]).items() >= expected.items()
    assert [row["ID"] for row in table(out / "upload-grades.csv")] == ["", "101"]


def test_a_folder_from_0_2_with_a_student_twice_and_a_wrong_file_is_mended(command, tmp_path):
    out = shutil.copytree(HERE / "out2", tmp_path / "out")
    assert Session(Folder(out)).results["alee"].score == 2.5
    # 0.2 had replaced this notebook, and it is not to come back by any route.
    for name in ("cruiz.ipynb", "ruizcy_103_9004_coin.ipynb"):
        rows, _ = command({name: saying("Cy's first")})
        assert scores(rows) == {
            "leeann_101": ["1.5", "1", "2.5"],
            "ngbo_102": ["2", "0", "1"],
            "ruizcy_103": ["2", "0", "reopened"],
        }
    assert "Cy's first" in Session(Folder(out)).view()["html"]["answer"]
    assert list(canvas_feedback(out / "upload-feedback.zip")) == [("101", "9001"), ("102", "9002")]


def test_a_folder_in_results_format_2_opens_whole(command, tmp_path):
    out = shutil.copytree(HERE / "out3", tmp_path / "out")
    earlier = Session(Folder(out)).outcome.earlier
    assert (earlier.mark, earlier.outcome.work[0].text) == ("2.5", "Ann's first")
    rows, printed = command({"bng.ipynb": saying("Bo's third")})  # his first was chosen
    assert scores(rows) == {"leeann_101": ["2", "0", "reopened"], "ngbo_102": ["2", "0.5", "1"]}
    assert list(canvas_feedback(out / "upload-feedback.zip")) == [("102", "9002")]
    assert "edited" not in printed


@pytest.mark.parametrize("name", ["gradebook.csv", "upload-grades.csv"])
def test_marks_typed_into_a_report_are_kept_aside(with_roster, saved, tmp_path, name):
    out, files = tmp_path / "out", {"alee.ipynb": answer(saved, q3="")}
    with_roster(CANVAS_ROSTER, files)
    assert "edited" not in with_roster(CANVAS_ROSTER, {"bng.ipynb": saved})[1]
    typed = (out / name).read_bytes().replace(b",2", b",5.5", 1)
    (out / name).write_bytes(typed)
    _, printed = with_roster(CANVAS_ROSTER, files)
    (aside,) = out.glob("*-edited-*")
    assert aside.read_bytes() == typed and f"kept as {aside.name}" in printed
    assert "5.5" not in text(out / name) and "edited" not in with_roster(CANVAS_ROSTER, files)[1]
