"""Whose file is whose, in folders and zips."""

import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgrid.homework.grade.batch import grade
from bayesgrid.homework.grade.download import files as limits
from bayesgrid.homework.grade.download.submissions import group_by_student
from tests.homework.downloads import zipped
from tests.homework.helpers import FORMAT1, answer, record

NOTEBOOK = (FORMAT1 / "submission.ipynb").read_bytes()


def make_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            [
                "leeann_101_9001_hw1.ipynb",
                "leeann_LATE_101_9002_hw1 (1)-1.ipynb",
                "leeann_202_9003_my_work.ipynb",
                "ngbo_303_9004_hw1.pdf",
            ],
            {"leeann_101": 2, "leeann_202": 1, "ngbo_303": 0},
        ),
        (
            [
                "Zoë O'Neil_17_assignsubmission_file_/hw1.ipynb",
                "Zoë O'Neil_17_assignsubmission_onlinetext_/onlinetext.html",
                "Bo Ng_18_assignsubmission_file/a.ipynb",
                "Li_19_assignsubmission_file_hw1.ipynb",
            ],
            {"Bo Ng_18": 1, "Li_19": 1, "Zoë O'Neil_17": 1},
        ),
        (
            [
                "week/ann.ipynb",
                "week/Ann (1).IPYNB",
                "week/bo.ipynb.json",
                "week/notes.txt",
                "__MACOSX/week/._ann.ipynb",
                "week/.ipynb_checkpoints/ann-checkpoint.ipynb",
            ],
            {"Ann (1)": 1, "ann": 1, "bo": 1},
        ),
        (["submitted/ann/hw1/hw1.ipynb", "submitted/bo/hw1/hw1.ipynb"], {"ann": 1, "bo": 1}),
        (["team_1_2201_9002_a.ipynb", "team_1_2201_9003_b.ipynb"], {"team_1_2201": 2}),
        (
            ["lab_2027_2201_9002_a.ipynb", "lab_2027_2202_9003_a.ipynb"],
            {"lab_2027_2201": 1, "lab_2027_2202": 1},
        ),
        (["ann_101_9001_55512345_a.ipynb", "bo_102_9002_a.ipynb"], {"ann_101": 1, "bo_102": 1}),
        (
            ["anon_x7Kq2_901_a.ipynb", "LATE_anon_x7Kq2_902_b.ipynb", "anon_x7kq2_903_a.ipynb"],
            {"anon_x7Kq2": 2, "anon_x7kq2": 1},
        ),
        (
            ["ann_1_901_a.ipynb", "bo_2_text.html", "cy_LATE_3_link.html"],
            {"ann_1": 1, "bo_2": 0, "cy_3": 0},
        ),
        (
            [f"Homework_1_{n}_attempt_2027-01-30-20-30-10_hw1.ipynb" for n in (1001, 1002, "a_b")],
            {"1001": 1, "1002": 1, "a_b": 1},
        ),
        (
            [
                "11111-22222 - Ann Lee - Jan 30, 2027 830 PM/hw1.ipynb",
                "11112-22222 - Ann Lee - Jan 30, 2027 1130 AM - hw1.ipynb",
            ],
            {"Ann Lee_11111": 1, "Ann Lee_11112": 1},
        ),
        (
            ["hw1.ipynb", "hw1(1).ipynb", "Copy of hw1.ipynb", "Copy of hw1(2).ipynb"],
            {"hw1": 1, "hw1(1)": 1, "Copy of hw1": 1, "Copy of hw1(2)": 1},
        ),
        (["bayes.ipynb", "bayes (1).ipynb"], {"bayes": 1, "bayes (1)": 1}),
        (
            [f"stat_310_{n}_hw.ipynb" for n in (1001, 1002, 1003)],
            {f"stat_310_{n}_hw": 1 for n in (1001, 1002, 1003)},
        ),
        (["submitted/ann/hw1/hw1.ipynb"], {"ann": 1}),
        (["ann/hw1 (1).ipynb"], {"ann": 1}),
        (["all/ann.ipynb", "all/bo.ipynb", "hw1.ipynb"], {"ann": 1, "bo": 1, "hw1": 1}),
        (["ann/set_1_2027_a.ipynb", "bo/set_1_2027_a.ipynb"], {"ann": 1, "bo": 1}),
        (["ann/a.ipynb", "ann/IMG_20270101_123456_1.jpg", "bo/a.ipynb"], {"ann": 1, "bo": 1}),
        (
            ["stat_310_2027_ann.ipynb", "stat_310_2027_bo.ipynb"],
            {"stat_310_2027_ann": 1, "stat_310_2027_bo": 1},
        ),
        (["ann_1_901_a.ipynb", "ann_1_901_a (1).ipynb"], {"ann_1": 2}),
        (
            ["a/ann_1_901_a.ipynb", "a/bo_2_902_a.ipynb", "late/cy_LATE_3_903_a.ipynb"],
            {"ann_1": 1, "bo_2": 1, "cy_3": 1},
        ),
        (["hw1.ipynb", "hw1 (1).ipynb"], {"hw1": 1, "hw1 (1)": 1}),
        (["de_vries_5_901_a.ipynb", "de_vries_LATE_5_902_a.ipynb"], {"de_vries_5": 2}),
        (["hw1/ann/hw1.ipynb", "hw1/bo/mine.ipynb", "hw1/cy/a.pdf"], {"ann": 1, "bo": 1, "cy": 0}),
        (
            ["hw1_2027_01_ann.ipynb", "hw1_2027_01_bo.ipynb"],
            {"hw1_2027_01_ann": 1, "hw1_2027_01_bo": 1},
        ),
        (
            ["hw1_2027_0115_ann.ipynb", "hw1_2027_0115_bo.ipynb"],
            {"hw1_2027_0115_ann": 1, "hw1_2027_0115_bo": 1},
        ),
    ],
)
def test_students_are_told_apart_in_a_zip_and_its_unpacked_folder(names, expected, tmp_path):
    archive = make_zip(tmp_path / "all.zip", dict.fromkeys(names, b""))
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(tmp_path / "all")
    for source in (archive, tmp_path / "all"):
        with limits.open_files(source) as (files, _):
            found, _ = group_by_student(files, {"hw1"})
            assert {s.student: sum(f.is_notebook for f in s.files) for s in found} == expected


@given(
    st.lists(st.from_regex(r"[a-z]{2,4}(_[1-9])?", fullmatch=True), min_size=2, max_size=6),
    st.from_regex(r"(hw_?)?[0-9]{1,2}(_final)?", fullmatch=True),
    st.sampled_from(
        [
            "{name}_{id}_9{id}_{file}.ipynb",
            "{name}_LATE_{id}_9{id}_{file}.ipynb",
            "{name}_{id}_assignsubmission_file/{file}.ipynb",
            "Week_{file}_{id}_attempt_2027-01-30-20-30-10_{name}.ipynb",
            "{id}-77 - {name} - Jan 30, 2027 830 PM - {file}.ipynb",
        ]
    ),
)
def test_each_student_of_a_course_system_gets_one_row(names, file, layout):
    paths = [layout.format(name=name, id=101 + n, file=file) for n, name in enumerate(names)]
    found, _ = group_by_student(
        [limits.File(tuple(path.split("/")), None) for path in paths], {"hw1"}
    )
    assert sorted(each.student[-3:] for each in found) == [str(101 + n) for n in range(len(names))]


@pytest.mark.parametrize(
    ("first", "last", "student"),
    [
        (
            "Week_1_ann_attempt_2027-01-30-20-30-10_z.ipynb",
            "Week_1_ann_attempt_2027-02-01-09-00-00_a.ipynb",
            "ann",
        ),
        (
            "1-2 - Ann - Jan 30, 2027 1130 AM/coin.ipynb",
            "1-2 - Ann - Feb 1, 2027 105 PM/coin.ipynb",
            "Ann_1",
        ),
    ],
)
def test_the_last_attempt_counts_and_is_flagged_if_late(command, saved, first, last, student):
    record(saved, "q2")["answer"] = {"numbers": [8, 4]}
    rows, _ = command({first: NOTEBOOK, last: saved}, "--due", "2027-01-31")
    assert [(name, row["q2"], row["late"]) for name, row in rows.items()] == [
        (student, "1", "late")
    ]
    rows, printed = command({first: NOTEBOOK})
    assert (rows[student]["q2"], rows[student]["late"]) == ("1", "late")
    assert "earlier version" in printed


def test_blackboard_s_receipt_holds_a_blank_open_only_if_something_was_typed(command, saved):
    empty = b"There is no student submission text data.\nThere are no student comments."
    files = {}
    for name, receipt in {"ann": empty, "bo": b"Comments:\nMy answer to 3 is shrinkage."}.items():
        start = f"Coin_{name}_attempt_2027-01-30-20-30-10"
        files |= {f"{start}.txt": receipt, f"{start}_a.ipynb": answer(saved, q3="")}
    assert [row["q3"] for row in command(files)[0].values()] == ["0", "see files"]


@pytest.mark.parametrize(
    "names",
    [
        ["work.ipynb", "scan.pdf"],
        ["ann.ipynb", "Ann page 2.jpg", "anne.ipynb"],
        ["coin (1).ipynb", "coin (1).pdf", "coin.ipynb"],
    ],
)
def test_a_loose_file_goes_with_its_notebook(command, saved, names):
    rows, _ = command(dict.fromkeys(names, answer(saved, q3="")))
    held = [name for name, row in rows.items() if row["q3"] == "see files"]
    assert held == [names[0].removesuffix(".ipynb")]


def test_gradescope_s_folders_get_their_names(command):
    listing = """
submission_9001:
  :submitters:
  - :name: Ann Lee
    :sid: '007'
    :email: alee@example.org
  :created_at: 2027-01-30 20:30:10.123000000 Z
"""
    files = {"export/submission_metadata.yml": listing.encode()}
    rows, _ = command(files | {"export/submission_9001/coin.ipynb": NOTEBOOK})
    assert [(name, row["q1"]) for name, row in rows.items()] == [("Ann Lee_007", "2")]


def test_canvas_s_late_flag_and_typed_submissions_are_kept(command):
    rows, printed = command({"ann_LATE_1_901_a.ipynb": NOTEBOOK, "bo_2_text.html": b"<p>Hi</p>"})
    assert [(row["late"], row["score"]) for row in rows.values()] == [("late", "2"), ("", "")]
    assert "Late: ann_1." in printed


def test_a_notebook_in_the_student_s_own_zip_is_graded_within_limits(command, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    rows, _ = command(
        {
            "ann_1_901_work.zip": zipped({"work/coin.ipynb": NOTEBOOK}),
            "bo_2_902_work.zip": zipped({"coin.ipynb": NOTEBOOK + b" " * 100_000}),
            "cy_3_903_work.zip": b"not a zip",
            "di_4_904_work.zip": zipped({f"{n}.txt": b"x" for n in range(150)}),
        }
    )
    assert [row["q1"] for row in rows.values()] == ["2", *["unreadable"] * 3]
    assert "50 more files" in rows["di_4"]["notes"]


def test_a_bad_member_of_a_zip_affects_no_one_else(coin, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    unsafe = ["../up.ipynb", "/root.ipynb", "C:\\drive.ipynb", "a\\..\\..\\b.ipynb", "x" * 600]
    files = {"broken.ipynb": NOTEBOOK, "ann.ipynb": NOTEBOOK, "huge.ipynb": b" " * 5_000_000}
    archive = make_zip(tmp_path / "all.zip", files | dict.fromkeys([*unsafe, "x.txt"], NOTEBOOK))
    content = bytearray(archive.read_bytes())
    content[100:110] = bytes(10)
    archive.write_bytes(content)

    results, notes = grade(coin, archive, tmp_path / "out")
    statuses = {result.student: result.status for result in results}
    assert statuses == {"ann": "not yet marked", "broken": "unreadable", "huge": "unreadable"}
    assert "larger than the limit" in results[2].notes[0]
    assert notes[0].count("an unsafe path") == 5 and "x.txt" in notes[0]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["all.zip", "out"]


def test_what_is_not_a_set_of_submissions_is_refused(coin, tmp_path, monkeypatch):
    archive = make_zip(tmp_path / "all.zip", {"a.pdf": b"", "b.pdf": b""})
    with pytest.raises(ValueError, match="no notebooks"):
        grade(coin, archive, tmp_path / "out")
    for out in (tmp_path, archive):
        with pytest.raises(ValueError, match="folder of its own"):
            grade(coin, tmp_path, out)
    monkeypatch.setattr(limits, "MAX_FILES", 1)
    with pytest.raises(ValueError, match="limit of 1 files"):
        grade(coin, archive, tmp_path / "out")
    archive.write_bytes(archive.read_bytes()[:40])
    with pytest.raises(ValueError, match="whole zip"):
        grade(coin, archive, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_results_inside_the_folder_are_not_taken_for_a_student(coin, tmp_path):
    (tmp_path / "ann.ipynb").write_bytes(NOTEBOOK)
    for _ in range(2):
        results, notes = grade(coin, tmp_path, tmp_path / "graded")
        assert ([result.student for result in results], notes) == (["ann"], [])
