"""The marks file, as instructors and their spreadsheets save it."""

import copy

import pytest

from bayesgrid.homework.grade.batch import grade
from tests.homework.helpers import answer, record, table

CLEAN = "student,question,mark,comment\r\n007,q3,2.5,Très bien\r\nZoë,q3,0,\r\n"
HEADER = "student,question,mark,out_of,comment,answer_id,assignment\n"


@pytest.fixture
def marks(run_grade, saved, tmp_path):
    run_grade({"007.ipynb": saved, "Zoë.ipynb": saved})
    return tmp_path / "out" / "marks.csv"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace("2.5", "2,5").encode(),
        CLEAN.replace("2.5", '"2,50"').encode(),
        CLEAN.replace("2.5", "2.5 / 3").encode(),
        CLEAN.replace("007", "7").encode(),
        CLEAN.replace("\r\n", "\r").encode(),
        CLEAN.replace("\r\n", ",,\r\n,,,,,\r\n\r\n").encode(),
        CLEAN.replace("q3", " Q3 ").replace("Zoë", "ZOE\u0308").replace("mark", "Marks").encode(),
        ("sep=,\nWeek 1\n" + CLEAN.rstrip()).encode(),
        "Comment,mine,Mark,Question,Student\nTrès bien,x,2.5,q3,007\n,,0,q3,Zoë".encode(),
    ],
)
def test_marks_are_merged_and_the_file_is_left_alone(run_grade, marks, content):
    marks.write_bytes(content)
    rows = run_grade({})
    assert [(r["q3"], r["score"], r["status"]) for r in rows.values()] == [
        ("2.5", "4.5", "graded"),
        ("0", "2", "graded"),
    ]
    assert "Très bien" in (marks.parent / "feedback" / "007.html").read_text(encoding="utf-8")
    assert marks.read_bytes() == content


def test_a_late_student_is_added_in_the_file_s_own_layout(run_grade, marks, saved):
    text = 'mark;Student;my notes;question\r\n2,5;7;"a;\nb";q3\r\n;Zoë;;q3'
    marks.write_bytes(text.encode())
    assert run_grade({"李.ipynb": saved})["李"]["q3"] == "not yet marked"
    assert marks.read_bytes().decode("utf-8-sig") == text + "\r\n;李;;q3\r\n"


def test_a_mark_does_not_carry_over_to_a_new_answer(run_grade, marks, saved):
    marks.write_bytes(marks.read_bytes().replace(b"q3,,", b"q3,1,"))
    rows = run_grade({"007.ipynb": answer(saved, q3="On second thoughts")})
    assert [row["q3"] for row in rows.values()] == ["reopened", "1"]
    assert "changed since it was marked" in rows["007"]["notes"]
    assert [row["mark"] for row in table(marks)] == ["1", "1", ""]


@pytest.mark.parametrize("with_id", [True, False])
def test_an_override_does_not_stick_to_a_new_answer_that_prints_alike(
    run_grade, marks, saved, with_id
):
    record(saved, "q2")["answer"] = {"numbers": [1] * 101}
    results, _ = run_grade.raw({"007.ipynb": saved})
    answer_id = results[0].outcomes[1].answer_id * with_id
    marks.write_bytes(marks.read_bytes() + f"007,q2,0.5,,Nearly,{answer_id}\n".encode())
    record(saved, "q2")["answer"] = {"numbers": [2] * 101}
    for _ in range(2):
        row = run_grade({"007.ipynb": saved})["007"]
        assert row["q2"] == "reopened" and "q2 has changed since it was marked" in row["notes"]
    assert "Nearly" not in (marks.parent / "feedback" / "007.html").read_text(encoding="utf-8")
    marks.write_bytes(marks.read_bytes().replace(b"007,q2,,", b"007,q2,0.5,"))
    assert run_grade({})["007"]["q2"] == "0.5"


def test_two_different_marks_leave_the_answer_open(run_grade, marks):
    marks.write_text(CLEAN + "7,q3,1,\n", encoding="utf-8", newline="")
    assert run_grade({})["007"]["status"] == "two marks"


@pytest.mark.parametrize("comment", ["bon résumé", "très bien", "schön"])
def test_text_in_an_unknown_encoding_is_refused_and_left_alone(run_grade, marks, saved, comment):
    content = f"student,question,mark,comment\n007,q3,1,{comment}\n".encode("mac_roman")
    marks.write_bytes(content)
    with pytest.raises(ValueError, match="CSV UTF-8"):
        run_grade({"late.ipynb": saved})
    assert marks.read_bytes() == content


def test_windows_text_keeps_its_bytes_as_rows_are_added(run_grade, marks, saved):
    marks.write_bytes(CLEAN.encode("cp1252"))
    run_grade({"late.ipynb": saved})
    expected = (CLEAN + "late,q3,,\r\n").encode("cp1252")
    assert marks.read_bytes() == expected
    results, notes = run_grade.raw({"李.ipynb": saved})
    assert len(results) == 4 and "lacks its new rows" in " ".join(notes)
    assert marks.read_bytes() == expected


def test_a_mark_settles_or_overrides_a_checked_question(run_grade, marks, saved):
    run_grade({"007.ipynb": answer(saved, q1="mean = 2 / 3")})
    marks.write_bytes(marks.read_bytes().replace(b"007,q1,,", b"007,q1,1.5,") + b"007,q2,0.5\n")
    row = run_grade({})["007"]
    assert (row["q1"], row["q2"]) == ("1.5", "0.5")


def test_ids_that_a_spreadsheet_makes_the_same_keep_their_own_marks(run_grade, marks, saved):
    run_grade({"7.ipynb": answer(copy.deepcopy(saved), q3="Another answer")})
    marks.write_bytes(marks.read_bytes().replace(b"007,q3,,", b"7,q3,3,"))
    rows = run_grade({})
    assert (rows["007"]["q3"], rows["7"]["q3"]) == ("3", "not yet marked")


def test_names_that_excel_blurs_keep_their_marks(run_grade, marks, saved):
    long_id, chinese = (answer(copy.deepcopy(saved), q3=text) for text in ("One", "Two"))
    run_grade({"202712345678.ipynb": long_id, "李明.ipynb": chinese})
    text = marks.read_text(encoding="utf-8-sig").replace("202712345678,q3,,", "2.02712E+11,q3,1,")
    marks.write_bytes(text.replace("李明,q3,,", "李明,q3,2,").encode("cp1252", "replace"))
    rows = run_grade({})
    assert (rows["202712345678"]["q3"], rows["李明"]["q3"]) == ("1", "2")


def test_marks_for_nobody_are_kept_and_reported(coin, marks, tmp_path):
    marks.write_text(CLEAN + "Zed,q3,1,\n007,q9,1,\n", encoding="utf-8", newline="")
    _, notes = grade(coin, tmp_path / "in", marks.parent)
    assert "Line 4" in notes[0] and "no student 'Zed'" in notes[0]
    assert "no question 'q9'" in notes[1]
    assert len(table(marks)) == 4


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("2.5", "25"), "line 2: the mark '25' for q3 should be a number from 0 to 3"),
        (CLEAN.replace("2.5", "02-Mar"), "'02-Mar'"),
        (CLEAN.replace("2.5", "-1"), "'-1'"),
        (CLEAN.replace("2.5", "2/5"), "'2/5'"),
        (CLEAN.replace("2.5", "2,5"), "line 2: there are more cells"),
        (CLEAN.replace("Très", '"Très'), "line 2: a quotation mark"),
        ("student,question,mark,out_of,comment\n007,q3,2,Good,\n", "line 2: out_of should be"),
        (HEADER + "007,q2,1,,Right idea, wrong order\n", "line 2: 'wrong order' is not an"),
        (HEADER + "007,q2,1,,Right, but, see me\n", "line 2: 'but' is not an"),
        (CLEAN.replace("comment", "Marks"), "two columns called mark"),
        (CLEAN.replace("mark,", ""), "needs a header row"),
        ("student,question,mark,assignment\n007,q3,1,hw2\n", "marks for hw2, not coin"),
    ],
)
def test_a_doubtful_mark_stops_the_run_and_nothing_is_lost(run_grade, marks, text, words):
    marks.write_bytes(text.encode())
    with pytest.raises(ValueError, match=words):
        run_grade({})
    assert marks.read_bytes() == text.encode()


def test_a_name_saved_as_question_marks_keeps_marks_on_shared_answers(run_grade, saved, tmp_path):
    saved.cells = [each for each in saved.cells if each.id != "q2-check"]
    run_grade({"李雷_1.ipynb": saved, "韩梅_2.ipynb": saved})
    path = tmp_path / "out" / "marks.csv"
    text = path.read_text(encoding="utf-8-sig")
    text = text.replace("_1,q2,", "_1,q2,1").replace("_2,q3,", "_2,q3,3")
    path.write_text(text, encoding="cp1252", errors="replace")
    assert [(row["q2"], row["q3"]) for row in run_grade({}).values()] == [
        ("1", "not yet marked"),
        ("missing", "3"),
    ]
