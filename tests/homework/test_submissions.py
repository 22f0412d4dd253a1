"""Whose file is whose, in folders and zips."""

import zipfile

import pytest

from bayesgrid.homework.grade import submissions
from bayesgrid.homework.grade.batch import grade
from bayesgrid.homework.grade.submissions import open_submissions
from tests.homework.helpers import FORMAT1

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
            {"Ann": 2, "bo": 1},
        ),
        (["submitted/ann/hw1/hw1.ipynb", "submitted/bo/hw1/hw1.ipynb"], {"ann": 1, "bo": 1}),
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
        with open_submissions(source, {"hw1"}) as (found, _):
            assert {each.student: len(each.notebooks) for each in found} == expected


def test_a_bad_member_of_a_zip_affects_no_one_else(coin, tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_BYTES", 100_000)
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
    monkeypatch.setattr(submissions, "MAX_FILES", 1)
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
