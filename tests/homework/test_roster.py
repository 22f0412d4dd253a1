"""From a roster, as downloaded, to the files that go back to the course system."""

import copy
import io
import os
import zipfile

import nbformat
import pytest

from bayesgrid.common.files import write_whole
from tests.homework.downloads import CANVAS_ROSTER, MOODLE_ROSTER, zipped
from tests.homework.helpers import answer, table
from tests.homework.importers import canvas_feedback, canvas_marks, moodle_feedback, moodle_marks


@pytest.fixture
def final(saved):
    """A notebook that needs no marker, and scores 2."""
    return answer(copy.deepcopy(saved), q3="")


@pytest.fixture
def grades(tmp_path):
    return tmp_path / "out" / "upload-grades.csv"


@pytest.fixture
def feedback(tmp_path):
    return tmp_path / "out" / "upload-feedback.zip"


def test_canvas_gets_final_scores_only(with_roster, command, saved, final, grades, feedback):
    files = {"leeann_LATE_101_9001_a.ipynb": final, "ngbo_102_9002_a.ipynb": saved}
    _, printed = with_roster(CANVAS_ROSTER, files | {"zed_999_9003_a.ipynb": final})
    assert canvas_marks(grades, "Coin (4567)") == {"101": 2}
    assert b"2 of 6" in canvas_feedback(feedback)["101", "9001"]
    assert ("102", "9002") not in canvas_feedback(feedback)
    assert "not matched: Ruíz, Cy; Wu, Di." in printed
    assert "not in the upload: ngbo_102." in printed and "not in the upload: zed_999." in printed
    _, printed = command({"dwu.ipynb": final})  # by e-mail, and named by the login
    assert canvas_marks(grades, "Coin (4567)") == {"101": 2, "104": 2}
    assert "send it yourself: dwu." in printed


def test_a_name_that_two_students_have_is_credited_to_neither(with_roster, final, grades):
    roster = CANVAS_ROSTER.replace("Ng, Bo", "Lee, Ann")
    _, printed = with_roster(roster, {"Lee, Ann.ipynb": final, "Di_Wu.ipynb": final})
    assert canvas_marks(grades, "Coin (4567)") == {"104": 2}
    assert "their marks are not in the upload: Lee, Ann." in printed


def test_an_anonymous_download_gets_its_feedback_back(with_roster, final, grades, feedback):
    with_roster(CANVAS_ROSTER, {"anon_x7Kq2_9001_a.ipynb": final})
    assert list(canvas_feedback(feedback)) == [("x7Kq2", "9001")]
    assert canvas_marks(grades, "Coin (4567)") == {}
    rows, _ = with_roster(CANVAS_ROSTER, {"leeann_101_9001_a.ipynb": final})
    assert len(rows) == 1 and canvas_marks(grades, "Coin (4567)") == {"101": 2}


@pytest.mark.parametrize("asked", ["coin redo", "4566", "Coin redo (4566)"])
def test_among_several_columns_the_instructor_chooses_once(with_roster, final, grades, asked):
    roster = CANVAS_ROSTER.replace("Quiz 1", "Coin redo").replace(",,5.00,6", ",,6.00,6")
    files = {"leeann_101_9001_a.ipynb": final}
    with pytest.raises(ValueError, match=r'--column.*"Coin redo \(4566\)", "Coin \(4567\)"'):
        with_roster(roster, files)
    for options in (["--column", asked], []):
        with_roster(roster, files, *options)
        assert canvas_marks(grades, "Coin redo (4566)") == {"101": 2}


def test_moodle_gets_its_worksheet_back(with_roster, saved, final, grades, feedback):
    files = {"Ann Lee_17_assignsubmission_file/a.ipynb": saved}
    rows, printed = with_roster(
        MOODLE_ROSTER, files | {"Bo Ng_18_assignsubmission_file_/a.ipynb": final}
    )
    assert moodle_marks(grades) == {"18": 2}
    assert moodle_feedback(feedback) == {"18": ["feedback.ipynb", "feedback.html"]}
    assert [row["late"] for row in rows.values()] == ["", "late"]
    assert "Handed in nothing: Cy Ruíz." in printed


def test_a_translated_worksheet_keeps_its_words(with_roster, final, grades, tmp_path):
    header = "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Online-Text;Geändert\n"
    write_whole(tmp_path / "out" / "marks.csv", "student,question,mark\nAnn Lee_17,q2,0.5\n")
    files = {"Ann Lee_17_assignsubmission_file/a.ipynb": final}
    with_roster(header + "Teilnehmer/in17;Ann Lee;Abgegeben;;6,00;=1+1;-\n", files)
    (row,) = table(grades)
    assert list(row) == header.strip().split(";")
    assert list(row.values()) == [
        "Teilnehmer/in17",
        "Ann Lee",
        "Abgegeben",
        "2,5",
        "6,00",
        "'=1+1",
        "-",
    ]


def test_a_group_s_number_is_not_taken_for_a_participant_s(with_roster, final, grades, feedback):
    roster = MOODLE_ROSTER.replace("Yes", "Owls", 1).replace("Yes", "Larks")
    with_roster(roster, {"Larks_17_assignsubmission_file/a.ipynb": final})
    assert moodle_marks(grades) == {"18": 2, "19": 2}
    assert moodle_feedback(feedback) == {}


@pytest.mark.parametrize(
    ("roster", "words"),
    [
        (CANVAS_ROSTER.replace("6.00", "100"), "out of 100, but coin is out of 6"),
        (MOODLE_ROSTER.replace("Maximum Grade", "Scale").replace("6.00", '"1\n2"'), "on a scale"),
        (MOODLE_ROSTER.replace("Maximum Grade", "Skala").replace("6.00", "Gut"), "on a scale"),
        (MOODLE_ROSTER.replace("6.00", "100.00"), "out of 100.00"),
        (CANVAS_ROSTER.replace("102", "101"), "line 5: the student 101 is listed twice"),
        (CANVAS_ROSTER.replace("102", "1.02E+11"), "line 5: .* not a Canvas ID"),
        (CANVAS_ROSTER.replace(" (456", " 456"), "no column for an assignment"),
        (CANVAS_ROSTER.replace("Coin (4567)", "Total"), '--column with one of: "Quiz 1'),
        ("name,email,score\nAnn,a,1\n", "needs to be Canvas's"),
    ],
)
def test_a_doubtful_roster_is_refused(with_roster, final, grades, roster, words):
    with pytest.raises(ValueError, match=words):
        with_roster(roster, {"leeann_101_9001_a.ipynb": final})
    assert not grades.exists()


def test_a_stranger_s_upload_file_is_never_replaced(with_roster, final, grades):
    write_whole(grades, "mine")
    with pytest.raises(ValueError, match="not written by bayesgrid"):
        with_roster(CANVAS_ROSTER, {"leeann_101_9001_a.ipynb": final})
    assert grades.read_text() == "mine"


def test_canvas_s_feedback_opens_under_the_name_of_the_student_s_file(
    with_roster, final, feedback, tmp_path
):
    write_whole(tmp_path / "out" / "marks.csv", "student,question,mark\nleeann_101,q3,1\n")
    files = {
        "leeann_101_9001_coin.ipynb": final,
        "leeann_101_9002_scan.pdf": b"%PDF",
        "ngbo_102_9003_work.zip": zipped({"coin.ipynb": final}),
    }
    with_roster(CANVAS_ROSTER, files)
    returned = canvas_feedback(feedback)
    assert list(returned) == [("101", "9001"), ("102", "9003")]
    in_zip = zipfile.ZipFile(io.BytesIO(returned["102", "9003"])).read("feedback.ipynb")
    for content, score in [(returned["101", "9001"], "3 of 6"), (in_zip, "2 of 6")]:
        notebook = nbformat.reads(content.decode(), 4)
        nbformat.validate(notebook)
        assert score in notebook.cells[0].source


@pytest.mark.parametrize("with_ids", [True, False])
def test_each_member_of_a_canvas_group_is_graded(with_roster, command, final, with_ids):
    names = ["leeann_101_9001_a.ipynb", "ngbo_LATE_102_9001_a.ipynb", "wudi_104_9002_a.ipynb"]
    files = dict.fromkeys(names, final)
    rows, _ = with_roster(CANVAS_ROSTER, files) if with_ids else command(files)
    assert list(rows) == ["leeann_101", "ngbo_102", "wudi_104"]


def test_an_excused_student_stays_excused(with_roster, final, grades):
    roster = CANVAS_ROSTER.replace("3.00,1.00", "3.00,EX").replace("B,,,", "B,,ex,")
    roster = roster.replace("A,4.00", "A,EX")  # from another assignment
    files = {"leeann_101_9001_a.ipynb": final, "ngbo_102_9002_a.ipynb": final}
    rows, printed = with_roster(roster, files)
    assert canvas_marks(grades, "Coin (4567)") == {"101": 2}
    assert "Excused in Canvas, so not in the upload: Ng, Bo; Wu, Di." in printed
    assert "Handed in nothing: Ruíz, Cy." in printed and "Excused" in rows["ngbo_102"]["notes"]


@pytest.mark.parametrize("is_split", [True, False])
def test_canvas_s_names_may_be_split_and_its_test_student_is_left_out(
    with_roster, final, grades, is_split
):
    roster = CANVAS_ROSTER + '"Student, Test",999,,0a1b,A,,,\n'
    if is_split:
        roster = roster.replace("Student,ID", "LastName,FirstName,ID").replace('"', "")
        roster = roster.replace("\n,", "\n,,").replace("Possible,", "Possible,,")
    _, printed = with_roster(roster, {"leeann_101_9001_a.ipynb": final, "Bo Ng.ipynb": final})
    assert "2 of 4 students" in printed and "Handed in nothing: Ruíz, Cy; Wu, Di." in printed
    uploaded = table(grades)
    assert [(row["ID"], row["Coin (4567)"]) for row in uploaded[1:]] == [("101", "2"), ("102", "2")]
    assert ("LastName" in uploaded[0]) == is_split


def test_a_canvas_quiz_is_refused(command, final, tmp_path):
    names = ["leeann101_question_7001_900000_a.ipynb", "ngbo102_question_7001_900001_a.ipynb"]
    with pytest.raises(ValueError, match="Canvas quiz"):
        command(dict.fromkeys(names, final))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("title", ["Feedback comments", "Feedback als Kommentar"])
def test_moodle_s_comments_are_left_alone_and_its_box_is_named(with_roster, final, grades, title):
    roster = MOODLE_ROSTER.replace("Feedback comments", title).replace("-,\n", "-,- label it\n", 1)
    _, printed = with_roster(roster, {"Ann Lee_17_assignsubmission_file/a.ipynb": final})
    assert list(table(grades)[0])[-1] == "Last modified (grade)"
    assert "worksheet first" in printed and "modified more recently" in printed


def test_an_old_roster_is_named(with_roster, command, final, tmp_path):
    assert "roster was given" not in with_roster(CANVAS_ROSTER, {"alee.ipynb": final})[1]
    os.utime(tmp_path / "out" / "bayesgrid-state" / "roster.csv", (1e9, 1e9))
    assert "roster was given on 2001-09" in command({"bng.ipynb": final})[1]


def test_moodle_s_drafts_and_locked_grades_are_named(with_roster, final):
    roster = MOODLE_ROSTER.replace('"Submitted for grading"', '"Draft (not submitted)"')
    roster = roster.replace('late",,6.00,Yes', 'late",,6.00,No')
    rows, printed = with_roster(roster, {"alee.ipynb": final, "bng.ipynb": final})
    assert "not submitted: Ann Lee." in printed and "will not take a score: Bo Ng." in printed
    assert "draft" in rows["alee"]["notes"] and "Locked" in rows["bng"]["notes"]


@pytest.mark.parametrize(("group", "downloaded"), [("Team_1", "Team 1"), ("R&D: 1", "RD 1")])
def test_a_moodle_group_is_matched_and_a_member_s_own_file_is_theirs(
    with_roster, final, grades, tmp_path, group, downloaded
):
    roster = MOODLE_ROSTER.replace("Status,", "Status,Group,").replace(",,6", ",Team_2,,6", 1)
    roster = roster.replace('",,6', f'",{group},,6')
    with_roster(roster, {f"{downloaded}_55_assignsubmission_file/a.ipynb": final})
    assert moodle_marks(grades) == {"18": 2, "19": 2}
    write_whole(tmp_path / "out" / "marks.csv", "student,question,mark\nbng,q3,3\n")
    _, printed = with_roster(roster, {"bng.ipynb": final})
    assert moodle_marks(grades) == {"18": 5, "19": 2} and "group's: Bo Ng." in printed
