"""A student is a row of the roster, and the latest version of this assignment is graded."""

import time

import pytest

from bayesgrid.homework.grade.batch import grade
from bayesgrid.homework.grade.desk.session import Session
from tests.homework.downloads import CANVAS_ROSTER, MOODLE_ROSTER, zipped
from tests.homework.helpers import other_assignment, record, saying, table, write
from tests.homework.importers import canvas_feedback

ROUTES = {
    "Canvas": "leeann_101_900{}_coin.ipynb",
    "Moodle": "Ann Lee_17_assignsubmission_file/coin{}.ipynb",
    "Blackboard": "Coin_alee_attempt_2027-01-0{}-20-30-10_coin.ipynb",
    "Brightspace": "101-22222 - Ann Lee - Jan 1{}, 2027 830 PM/coin.ipynb",
    "folder": "class/alee/coin{}.ipynb",
}
ROSTERS = {"Canvas": CANVAS_ROSTER, "Moodle": MOODLE_ROSTER}


def mended(text):
    notebook = saying(text)
    record(notebook, "q2")["answer"] = {"numbers": [8, 4]}
    return notebook


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)
@pytest.mark.parametrize("wrong", [other_assignment(), b'{"cells": ['], ids=["other", "cut off"])
def test_a_wrong_file_never_replaces_this_assignment(command, open_desk, tmp_path, route, wrong):
    command({route.format(1): saying("One")})
    marker = open_desk()
    marker.do("save", "3")
    assert marker.column("score") == ["5"]
    before = snapshot(tmp_path / "out")
    with pytest.raises(ValueError, match=r"Nobody in .* has coin, so nothing was changed"):
        command({route.format(2): wrong})
    assert snapshot(tmp_path / "out") == before
    classmate = route.format(3).replace("101", "102").replace("_17", "_18").replace("alee", "bng")
    rows, printed = command({route.format(2): wrong, classmate: saying("Two")})
    ann, _ = rows.values()
    assert ann["score"] == "5" and "Version 1 of 2 is graded" in ann["notes"]
    assert "their other version stands" in printed


def test_the_gradebook_waits_for_a_slow_save(command, open_desk, monkeypatch):
    def slow_save(*arguments):
        time.sleep(0.3)
        return save(*arguments)

    command({"ann.ipynb": saying("One")})
    marker, save = open_desk(), Session.save_and_advance
    monkeypatch.setattr(Session, "save_and_advance", slow_save)
    marker.do("save", "3")
    assert marker.column("score") == ["5"]


def test_another_assignment_s_scans_and_strangers_stay_out(with_roster, open_desk):
    with_roster(CANVAS_ROSTER, {"leeann_101_9001_a.ipynb": saying("One")})
    open_desk().do("save", "3")
    with pytest.raises(ValueError, match="no notebooks"):
        with_roster(CANVAS_ROSTER, {"leeann_101_9002_a.pdf": b"a", "ngbo_102_9003_a.pdf": b"b"})
    rows, printed = with_roster(
        CANVAS_ROSTER,
        {
            "leeann_101_9004_a.ipynb": other_assignment(),
            "leeann_101_9005_a.pdf": b"%PDF",
            "ngbo_102_9006_a.ipynb": saying("Two"),
            "zed_999_9007_a.ipynb": other_assignment(),
        },
    )
    assert {name: row["score"] for name, row in rows.items()} == {
        "leeann_101": "5",
        "ngbo_102": "2",
    }
    assert "Not graded: 'zed_999" in printed


@pytest.mark.parametrize("system", ROSTERS)
@pytest.mark.parametrize("email_first", [True, False])
@pytest.mark.parametrize("roster_first", [True, False])
def test_an_e_mail_and_a_download_are_one_student(
    with_roster, command, open_desk, tmp_path, system, email_first, roster_first
):
    first, second = [ROUTES[system].format(1), "ALee (1).ipynb"][:: -1 if email_first else 1]
    roster = ROSTERS[system]
    with_roster(roster, {first: saying("One")}) if roster_first else command({first: saying("One")})
    marker = open_desk()
    marker.do("save", "3", "Good")
    marker.column("q3")
    command({second: mended("One")})
    for _ in range(2):
        rows, printed = with_roster(roster, {first: saying("One")})
        assert [(row["q2"], row["score"]) for row in rows.values()] == [("1", "6")]
        assert "final score of 1 of" in printed
    if system == "Canvas":
        (content,) = canvas_feedback(tmp_path / "out" / "upload-feedback.zip").values()
        assert b"6 of 6" in content and b"Good" in content


@pytest.mark.parametrize("name", ["alee.zip", "Ann Lee", "alee page 2.pdf"])
def test_a_student_s_own_zip_folder_or_scan_is_theirs(with_roster, coin, tmp_path, name):
    with_roster(CANVAS_ROSTER, {"leeann_101_9001_a.ipynb": saying("")})
    if "." in name:
        (tmp_path / name).write_bytes(zipped({"coin.ipynb": saying("New")}))
    else:
        write(saying("New"), tmp_path / name / "coin.ipynb")
    (result,), _ = grade(coin, tmp_path / name, tmp_path / "out")
    assert result.status == ("see files" if name.endswith("pdf") else "not yet marked")


@pytest.mark.parametrize("system", ["Canvas", "Blackboard", "Brightspace"])
def test_an_older_download_does_not_win(command, system):
    command({ROUTES[system].format(2): mended("One")})
    rows, printed = command({ROUTES[system].format(1): saying("One")})
    assert [row["q2"] for row in rows.values()] == ["1"] and "the later one stands" in printed


def test_an_e_mailed_file_takes_its_place_in_canvas_s_order_once_canvas_has_it(with_roster):
    for name, notebook in [
        ("alee.ipynb", mended("One")),
        (ROUTES["Canvas"].format(1), saying("One")),
        (ROUTES["Canvas"].format(2), mended("One")),
    ]:
        rows, _ = with_roster(CANVAS_ROSTER, {name: notebook})
    assert rows["alee"]["q2"] == "1" and "Version 2 of 2" in rows["alee"]["notes"]


def test_one_of_two_files_can_be_graded_alone(command):
    first, second = (ROUTES["Canvas"].format(number) for number in (1, 2))
    both = {first: mended("One"), second: saying("One")}
    assert command(both)[0]["leeann_101"]["q2"] == "two files"
    for files in ({first: both[first]}, both):
        assert command(files)[0]["leeann_101"]["q2"] == "1"


def test_the_desk_shows_the_versions_and_a_choice_lasts(command, open_desk, monkeypatch, tmp_path):
    late = "leeann_LATE_101_9002_coin.ipynb"
    command({ROUTES["Canvas"].format(1): saying("On time")})
    open_desk().do("save", "1")
    command({late: mended("Too late"), "leeann_LATE_101_9003_scan.pdf": b"%PDF"})
    marker, sent = open_desk(), []
    monkeypatch.setattr(marker.desk, "send", lambda about, _: sent.append(about))
    first, second = marker.page.select(".versions li")
    assert "graded" in second.text and "late" in second.text
    marker.do("open", index=int(first.select_one("[data-action=open]")["data-index"]))
    assert "On time" in sent[0]["html"]
    marker.do("version", index=0)
    assert (marker.column("score"), marker.column("late")) == (["3"], [""])
    rows, printed = command({ROUTES["Canvas"].format(4): mended("Later still")})
    assert rows["leeann_101"]["score"] == "3" and "chosen at the desk stands" in printed
    marker.do("refresh")
    marker.do("version", index=2)
    marker.column("score")
    command({ROUTES["Canvas"].format(5): saying("The last")})
    assert "Version 4 of 4 is graded." in table(tmp_path / "out" / "gradebook.csv")[0]["notes"]
