"""From a roster, as downloaded, to the files that go back to the course system."""

import copy

import pytest

from bayesgrid.common.files import write_whole
from tests.homework.downloads import CANVAS_ROSTER, MOODLE_ROSTER
from tests.homework.helpers import answer, table
from tests.homework.importers import canvas_feedback, canvas_marks, moodle_feedback, moodle_marks


@pytest.fixture
def final(saved):
    """A notebook that needs no marker, and scores 2."""
    return answer(copy.deepcopy(saved), q3="")


@pytest.fixture
def with_roster(command, tmp_path):
    def run(roster, files, *options):
        write_whole(tmp_path / "roster.csv", roster)
        return command(files, "--roster", tmp_path / "roster.csv", *options)

    return run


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
    assert "2 of 6" in canvas_feedback(feedback)["101", "9001"]
    assert ("102", "9002") not in canvas_feedback(feedback)
    assert "not matched: Ruíz, Cy; Wu, Di." in printed
    assert "not in the upload: ngbo_102." in printed and "not in the upload: zed_999." in printed
    _, printed = command({"dwu.ipynb": final})  # by e-mail, and named by the login
    assert canvas_marks(grades, "Coin (4567)") == {"101": 2, "104": 2}
    assert "send it yourself: dwu." in printed


def test_two_submissions_for_one_row_are_both_left_out(with_roster, final, grades):
    files = {"leeann_101_9001_a.ipynb": final, "ngbo_102_9002_a.ipynb": final, "alee.ipynb": final}
    _, printed = with_roster(CANVAS_ROSTER, files)
    assert canvas_marks(grades, "Coin (4567)") == {"102": 2}
    assert "alee; leeann_101." in printed


def test_an_anonymous_download_gets_its_feedback_back(with_roster, final, grades, feedback):
    with_roster(CANVAS_ROSTER, {"anon_x7Kq2_9001_a.ipynb": final})
    assert list(canvas_feedback(feedback)) == [("x7Kq2", "9001")]
    assert canvas_marks(grades, "Coin (4567)") == {}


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
    assert list(moodle_feedback(feedback)) == ["18"]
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
