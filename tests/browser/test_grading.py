"""The whole loop: a notebook answered and downloaded, graded, marked by keyboard, and uploaded."""

import os
import signal
import subprocess

import nbformat
import pytest

from bayesgrid.common.files import write_whole
from tests.browser.desk import BAYESGRID, open_desk
from tests.homework import importers
from tests.homework.downloads import CANVAS_ROSTER, MOODLE_ROSTER, zipped
from tests.homework.helpers import FORMAT1, answer, saying, table

MASTER = str(FORMAT1 / "master.ipynb")
ANSWERS = {
    "q1-answer": "mean = (heads + 1) / (heads + tails + 2)",
    "q2-answer": "a, b = tails + 1, heads + 1",
    "q3-answer": "It pulls $\\theta$ in. <img src=x onerror=alert(1)>",
}


@pytest.fixture(scope="module")
def handed_in(lab, tmp_path_factory):
    """What File ▸ Download gives a student who typed the answers and ran everything."""
    copy = tmp_path_factory.mktemp("student") / "coin.ipynb"
    subprocess.run([*BAYESGRID, "release", MASTER, "--out", copy], check=True)
    with lab.open(copy) as notebook:
        page = notebook.page
        for index, cell in enumerate(notebook.cells()):
            if cell["id"] in ANSWERS:
                if cell["cell_type"] == "markdown":  # as the homework tells students to
                    page.locator(".jp-RenderedMarkdown").get_by_text("YOUR ANSWER HERE").click()
                    page.keyboard.press("Enter")
                else:
                    notebook.select(index)
                    notebook.command("notebook:enter-edit-mode")
                page.locator(".jp-mod-active .cm-focused").wait_for()
                page.keyboard.press("Control+a")
                page.keyboard.insert_text(ANSWERS[cell["id"]])
        notebook.run_all()
        notebook.command("docmanager:save")
        page.get_by_role("menuitem", name="File").click()
        with page.expect_download() as download:
            page.get_by_role("menuitem", name="Download").click()
        return download.value.path().read_bytes()


def grade(folder, files, roster=None):
    (folder / "download.zip").write_bytes(zipped(files))
    options = ["--out", str(folder / "out")]
    if roster:
        (folder / "roster.csv").write_text(roster, encoding="utf-8")
        options += ["--roster", str(folder / "roster.csv")]
    subprocess.run([*BAYESGRID, "grade", MASTER, folder / "download.zip", *options], check=True)
    return folder / "out"


def test_from_canvas_and_back(lab, handed_in, tmp_path):
    blank = answer(nbformat.reads(handed_in.decode(), 4), q3="")
    files = {
        "leeann_101_9001_coin.ipynb": handed_in,
        "ngbo_LATE_102_9002_coin.ipynb": blank,
        "ngbo_LATE_102_9003_answer.txt": b"<b>Shrinkage</b>",
        "ruizcy_103_9004_coin.ipynb": handed_in,
    }
    out = grade(tmp_path, files, CANVAS_ROSTER)
    with open_desk(lab.browser, out) as desk:
        page, keys = desk.page, desk.page.keyboard
        assert page.locator(".bg-desk .work math").count() == 1
        assert "<img src=x" in desk.text(".work") and "naming the prior" in desk.text(".rubric")
        desk.press("Enter", "7")
        assert "from 0 to 3" in desk.text(".status")
        keys.type("2.5")
        keys.press("Tab")
        desk.press("Enter", "Say which way, and by how much.")

        page.locator(".bg-desk .viewer", has_text="<b>Shrinkage</b>").wait_for()
        desk.press("Enter", "1")
        os.kill(desk.evaluate("__import__('os').getpid()"), signal.SIGKILL)
        assert [row["mark"] for row in table(out / "marks.csv")] == ["2.5", "1", ""]
        desk.start_again()

        desk.press("Enter", "a")
        desk.press("Shift+ArrowUp")
        assert "look swapped" in desk.text(".verdict")
        desk.press("Control+Enter", "0.5")
        page.get_by_label("Hide names").click()
        page.locator(".bg-desk select", has_text="Student 1").wait_for()
        assert "leeann" not in page.locator(".bg-desk").inner_html()
        desk.wait_for_reports()
        assert len(desk.cells()) == 2  # no key reached JupyterLab's own shortcuts

    marks = importers.canvas_marks(out / "upload-grades.csv", "Coin (4567)")
    assert marks == {"101": 5, "102": 3.5, "103": 5}
    pages = importers.canvas_feedback(out / "upload-feedback.zip")
    assert list(pages) == [("101", "9001"), ("102", "9002"), ("103", "9004")]
    assert b"Say which way, and by how much." in pages["103", "9004"]


def test_reused_comments_reopened_answers_and_versions(lab, tmp_path):
    names = ("leeann_101", "ngbo_102", "ruizcy_103", "wudi_104")
    files = {f"{name}_9{name[-3:]}_coin.ipynb": saying(name) for name in names}
    out = grade(tmp_path, files, CANVAS_ROSTER)
    with open_desk(lab.browser, out) as desk:
        page = desk.page
        for mark, comment in [("1", "Vague"), ("3", "Good")]:
            page.keyboard.type(mark)
            page.keyboard.press("Tab")
            desk.press("Enter", comment)
        desk.press("Enter", "ab")
        desk.press("Enter", "2ba")
        desk.wait_for_reports()
        marks = [(row["mark"], row["comment"]) for row in table(out / "marks.csv")]
        assert marks[2:] == [("3", "Good"), ("2", "Vague")]

        grade(tmp_path, {"alee.ipynb": saying("Second thoughts")})
        desk.press("ArrowDown")
        assert "leeann_101" in desk.text(".earlier") and "Second thoughts" in desk.text(".compared")
        desk.press("=")
        desk.wait_for_reports()
        assert importers.canvas_marks(out / "upload-grades.csv", "Coin (4567)")["101"] == 3
        page.locator(".versions summary").click()
        page.get_by_role("button", name="Grade this one").click()
        page.locator(".bg-desk .work", has_text="leeann_101").wait_for()


def test_feedback_opens_under_canvas_s_name_and_a_comment_stays_text(lab, handed_in, tmp_path):
    (tmp_path / "out").mkdir()
    comment = r"<img src=x> $ \theta < 1 $ for \$5 or \$6"
    (tmp_path / "out" / "marks.csv").write_text(
        f"student,question,mark,comment\nleeann_101,q3,2.5,{comment}\n"
    )
    out = grade(tmp_path, {"leeann_101_9001_coin.ipynb": handed_in}, CANVAS_ROSTER)
    returned = tmp_path / "student" / "coin.ipynb"
    write_whole(returned, importers.canvas_feedback(out / "upload-feedback.zip")["101", "9001"])
    with lab.open(returned, size=(1280, 2000)) as notebook:
        boxes = notebook.page.locator(".jp-RenderedMarkdown .bayesgrid-feedback")
        boxes.last.locator("mjx-container").wait_for()
        assert "4.5 of 6" in boxes.first.inner_text() and boxes.count() == 4
        assert boxes.last.locator("mjx-container").count() == 1
        assert all(words in boxes.last.inner_text() for words in ("<img src=x>", "$5 or $6"))


def test_from_moodle_and_back(lab, handed_in, tmp_path):
    names = ("Ann Lee_17", "Bo Ng_18")
    files = {f"{name}_assignsubmission_file/coin.ipynb": handed_in for name in names}
    out = grade(tmp_path, files, MOODLE_ROSTER)
    with open_desk(lab.browser, out) as desk:
        desk.press("ArrowDown")
        assert "late" in desk.text("header")
        desk.press("Enter", "3")
        desk.wait_for_reports()
        assert (desk.errors, desk.outside_requests) == ([], [])
    assert importers.moodle_marks(out / "upload-grades.csv") == {"18": 5}
    assert list(importers.moodle_feedback(out / "upload-feedback.zip")) == ["18"]


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("Week_1_alee_attempt_2027-01-30-20-30-10_coin.ipynb", "alee"),
        ("11111-22222 - Ann Lee - Jan 30, 2027 830 PM/coin.ipynb", "Ann Lee_11111"),
        ("submission_9001/coin.ipynb", "Ann Lee_7"),
    ],
)
def test_the_other_systems_give_a_gradebook(handed_in, tmp_path, path, student):
    files = {path: handed_in}
    if path.startswith("submission"):
        listing = b"submission_9001: {':submitters': [{':name': Ann Lee, ':sid': '7'}]}"
        files["submission_metadata.yml"] = listing
    (row,) = table(grade(tmp_path, files) / "gradebook.csv")
    assert (row["student"], row["q1"], row["q2"]) == (student, "2", "0")
