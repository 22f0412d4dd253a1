"""The marking desk, driven by the messages that its page sends. tests/browser presses the keys."""

import copy

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from bayesgrid.cli import main
from bayesgrid.homework.grade.spreadsheet import Sheet, escape_formulas, unescape_formulas
from bayesgrid.homework.release.master import load_master
from tests.homework.helpers import FORMAT1, answer, cell, read, record, table, write


@pytest.fixture
def marks(command, saved, tmp_path):
    names = ("ann", "bo", "cy")
    command(
        {f"{n}.ipynb": answer(copy.deepcopy(saved), q3=f"Idea {i}") for i, n in enumerate(names)}
    )
    return tmp_path / "out" / "marks.csv"


def test_each_mark_is_on_disk_at_once_and_the_reports_follow(marks, open_desk):
    marker = open_desk()
    assert "Idea 0" in marker.page.text and "Full marks for naming" in marker.page.text
    marker.do("save", "2,5", "- Très bien, θ")
    assert [row["mark"] for row in table(marks)] == ["2.5", "", ""]
    assert marker.student == "bo" and marker.desk.view["comments"] == [("- Très bien, θ", "2.5")]
    assert marker.column("score") == ["4.5", "2", "2"]
    assert "Très bien, θ" in (marker.out / "feedback" / "ann.html").read_text(encoding="utf-8")
    assert open_desk().student == "bo"


@pytest.mark.parametrize("mark", ["4", "-1", "nan", "two"])
def test_a_bad_mark_is_refused_and_the_answer_stays(marks, open_desk, mark):
    marker, before = open_desk(), marks.read_bytes()
    assert "Not saved" in marker.do("save", mark)
    assert marker.student == "ann" and marks.read_bytes() == before


def test_moving_on_keeps_what_was_typed(marks, open_desk):
    marker = open_desk()
    marker.do("step", "1", index=-1)
    assert marker.student == "cy" and marker.column("q3")[0] == "1"


def test_an_open_case_shows_the_saved_answer_s_verdict(command, saved, open_desk):
    command({"ann.ipynb": answer(saved, q1="mean = 2 / 3", q3="")})
    marker = open_desk()
    assert "right as saved" in marker.page.text and "mean = 2 / 3" in marker.page.text
    assert "Every answer has its mark" in marker.do("save", "2")
    assert marker.column("status") == ["graded"]


def test_one_decision_covers_everyone_with_a_mistake(marks, open_desk, command, saved):
    marker = open_desk()
    marker.do("question", index=1)
    marker.do("save", "0.25")
    assert marker.desk.view["alike"] == 3
    marker.do("everyone", "0.5", "Half for the method")
    assert marker.column("q2") == ["0.25", "0.5", "0.5"]
    other = copy.deepcopy(saved)
    record(other, "q2")["answer"] = {"numbers": [100, 200]}
    rows, _ = command({"late.ipynb": saved, "other.ipynb": other})
    assert (rows["late"]["q2"], rows["other"]["q2"]) == ("0.5", "0")


def test_a_student_s_own_mark_overrides_one_for_everyone(marks, open_desk):
    marker = open_desk()
    marker.do("question", index=1)
    marker.do("everyone", "0.5", "For all")
    marker.do("student", index=1)
    marker.do("save", "0")
    assert marker.column("q2") == ["0.5", "0", "0.5"]


def test_a_comment_is_offered_with_the_mark_that_it_was_last_given(marks, open_desk):
    marker = open_desk()
    for mark, comment in [("1", "Vague"), ("3", "Good"), ("1", "Vague")]:
        marker.do("save", mark, comment)
    for place, mark in [(2, "2"), (0, "1.5")]:
        marker.do("student", index=place)
        marker.do("save", mark, "Vague")
        assert marker.desk.view["comments"] == [("Vague", mark), ("Good", "3")]


def test_not_saved_is_true_when_another_row_is_at_fault(marks, open_desk):
    marker = open_desk()
    marks.write_bytes(typed := marks.read_bytes().replace(b"cy,q3,,", b"cy,q3,25,"))
    assert "Not saved" in marker.do("save", "1") and marks.read_bytes() == typed


def test_a_mark_for_everyone_can_be_changed_and_outlasts_a_reworded_hint(
    marks, open_desk, run_grade, saved, tmp_path
):
    marker = open_desk()
    for mark in ("0.25", "0.5"):
        marker.do("question", index=1)
        marker.do("everyone", mark)
        assert marker.column("q2") == [mark] * 3
    master = read(FORMAT1 / "master.ipynb")
    check = cell(master, "q2-check")
    check.source = check.source.replace('"swapped"', '"Heads come first."')
    reworded = load_master(write(master, tmp_path / "master.ipynb"))
    for _ in range(2):
        assert [row["q2"] for row in run_grade({"bo.ipynb": saved}, reworded).values()] == [
            "0.5"
        ] * 3


def test_a_mark_for_everyone_spares_a_spreadsheet_s_unseen_mark(marks, open_desk):
    marker = open_desk()
    marker.do("question", index=1)
    marks.write_bytes(marks.read_bytes() + b"ann,q2,1\r\n")
    assert "someone else has just given this 1" in marker.do("everyone", "0.5")
    assert marker.column("q2") == ["1", "0", "0"]


def test_hidden_names_are_nowhere_on_the_page(command, saved, open_desk):
    command(
        {"zebedee/zebedee-1.ipynb": saved, "zebedee/zebedee-2.ipynb": saved, "bo/a.ipynb": saved}
    )
    marker = open_desk(hide_names=True)
    for _ in range(2):
        marker.do("save", "1")
        assert "zebedee" not in str(marker.desk.view)
    marker.do("hide")
    assert "zebedee" in marker.page.text


def test_a_student_s_files_are_never_live(command, saved, open_desk, monkeypatch):
    html = b"<p onclick='x()'>Typed &lt;b&gt;</p><script>x()</script>"
    files = {"ann/a.html": html, "ann/b.svg": b"<svg><script/></svg>"}
    command(files | {"ann/coin.ipynb": answer(saved, q3="<img src=x onerror=x()>")})
    marker, sent = open_desk(), []
    monkeypatch.setattr(marker.desk, "send", lambda about, _: sent.append(about))
    for index in range(3):
        marker.do("open", index=index)
    assert {about["type"] for about in sent} == {"application/octet-stream"}
    page = BeautifulSoup(str(marker.page) + "".join(each["html"] for each in sent), "html.parser")
    assert not page.select("script, img, svg, [onclick]") and "Typed <b>" in page.text


def test_the_desk_keeps_a_spreadsheet_s_edits_and_layout(marks, open_desk):
    marker = open_desk()
    marks.write_text("Question;Student;Mark;mine\nq3;cy;1,5;=1+1\nq3;ann;;=2+2\n")
    marker.do("save", "3", "Good")
    assert marker.column("q3") == ["3", "not yet marked", "1.5"]
    assert [row["mine"] for row in table(marks, delimiter=";")] == ["=1+1", "=2+2"]


def test_the_desk_asks_before_replacing_another_editor_s_mark(marks, open_desk):
    first, second = open_desk(), open_desk()
    first.do("save", "1")
    assert "someone else has just given this 1" in second.do("save", "2")
    assert table(marks)[0]["mark"] == "1"
    second.do("save", "2")
    assert table(marks)[0]["mark"] == "2"


def test_a_spreadsheet_opened_earlier_cannot_undo_the_desk(marks, open_desk, command, saved):
    opened, marker = marks.read_bytes(), open_desk()
    marker.do("save", "1", "From the desk")
    marker.do("save", "2")
    marker.column("q3")
    marks.write_bytes(opened.replace(b"bo,q3,,", b"bo,q3,0,").replace(b"cy,q3,,", b"cy,q3,3,"))
    rows, printed = command({"di.ipynb": saved})
    assert [row["q3"] for row in rows.values()][:3] == ["1", "two marks", "3"]
    assert "put back" in printed and "different marks" in printed
    assert table(marks)[0]["comment"] == "From the desk"
    marker = open_desk()
    assert marker.student == "bo" and "0 (line 3) and 2 (line 5)" in marker.page.text
    marker.do("save", "1.5")
    assert marker.column("q3")[1] == "1.5"


def test_a_spreadsheet_s_mark_is_kept_though_the_desk_once_gave_the_same(marks, open_desk):
    opened, marker = marks.read_bytes(), open_desk()
    for mark in ("1", "2"):
        marker.do("student", mark, index=0)
    marker.column("q3")
    marks.write_bytes(opened.replace(b"ann,q3,,", b"ann,q3,1,"))
    marker.do("refresh")
    assert marker.column("q3")[0] == "two marks"


def test_a_file_that_a_spreadsheet_is_still_writing_is_not_replaced(marks, open_desk):
    opened, marker = marks.read_bytes(), open_desk()
    with marks.open("wb") as saving:
        assert "Not saved" in marker.do("save", "1")
        marker.column("q3")
        saving.write(opened.replace(b"cy,q3,,", b"cy,q3,3,"))
    marker.do("save", "1")
    assert marker.column("q3") == ["1", "not yet marked", "3"]


def test_a_spreadsheet_that_saves_during_the_desk_s_save_is_not_undone(
    marks, open_desk, monkeypatch
):
    theirs, to_bytes = marks.read_bytes().replace(b"cy,q3,,", b"cy,q3,3,"), Sheet.to_bytes
    marker = open_desk()
    monkeypatch.setattr(Sheet, "to_bytes", lambda s: marks.write_bytes(theirs) and to_bytes(s))
    assert "saved by another program" in marker.do("save", "1")
    assert marks.read_bytes() == theirs


def test_a_spreadsheet_opened_later_can_change_or_clear_the_desk_s_marks(marks, open_desk):
    marker = open_desk()
    marker.do("save", "1")
    marker.do("save", "2")
    marks.write_bytes(marks.read_bytes().replace(b"q3,1,", b"q3,3,").replace(b"q3,2,", b"q3,,"))
    marker.do("refresh")
    assert marker.column("q3") == ["3", "not yet marked", "not yet marked"]


def test_a_mark_is_not_given_to_an_answer_that_arrived_unseen(marks, open_desk, command, saved):
    marker = open_desk()
    command({"ann.ipynb": answer(saved, q3="Second thoughts")})
    assert "just been replaced" in marker.do("save", "3")
    assert "Second thoughts" in marker.page.text and marker.column("q3")[0] == "not yet marked"


def test_mark_needs_a_graded_folder_and_spares_a_stranger_s_notebook(
    marks, saved, tmp_path, capsys
):
    assert main(["mark", str(tmp_path)]) == 1
    assert "no results to mark" in capsys.readouterr().err
    write(saved, marks.with_name("desk.ipynb"))
    assert main(["mark", str(marks.parent)]) == 1
    assert "not written by bayesgrid" in capsys.readouterr().err


@given(st.text('=+-@; \n\ta"', max_size=8))
def test_a_comment_comes_back_as_it_was_typed(comment):
    assert unescape_formulas(escape_formulas(comment)) == comment.strip()
