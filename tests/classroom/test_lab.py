from pathlib import Path

import pytest

from bayesgrid.classroom import course, lab
from bayesgrid.cli import main

FOR_STUDENTS = {
    "00-start-here.ipynb",
    "01-summaries.ipynb",
    "homework/hw1.ipynb",
    "data/counts.csv",
}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_students_get_lectures_data_and_homework_but_no_master(source, tmp_path):
    folder = tmp_path / "Müller's stats" / "week 1"
    report = lab.copy_course(source, folder)
    assert contents(folder) == {name: contents(source)[name] for name in FOR_STUDENTS}
    assert str(report) == f"Copied 4 files to {folder}"


def test_a_changed_file_is_kept_and_named_and_a_deleted_one_comes_back(source, tmp_path):
    folder = tmp_path / "mine"
    lab.copy_course(source, folder)
    (folder / "homework/hw1.ipynb").write_text("my answers")
    (folder / "01-summaries.ipynb").unlink()
    report = lab.copy_course(source, folder)
    assert (folder / "homework/hw1.ipynb").read_text() == "my answers"
    assert report.copied == [Path("01-summaries.ipynb")]
    assert report.kept == [Path("homework/hw1.ipynb")]
    assert f"Kept your version of:\n  {Path('homework/hw1.ipynb')}\n" in str(report)


def test_copying_a_folder_onto_itself_changes_nothing(source):
    before = contents(source)
    report = lab.copy_course(source, source)
    assert (report.copied, report.kept, contents(source)) == ([], [], before)


def test_an_interrupted_copy_is_finished_by_the_next(source, tmp_path, monkeypatch):
    def run_out_of_space(target, _):
        target.write_text("{")
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", run_out_of_space)
        lab.copy_course(source, tmp_path / "mine")
    assert lab.copy_course(source, tmp_path / "mine").kept == []
    assert set(contents(tmp_path / "mine")) == FOR_STUDENTS


def test_a_file_is_refused_as_the_folder(source):
    with pytest.raises(ValueError, match="is a file"):
        lab.copy_course(source, source / course.START)


def test_running_again_inside_a_copy_uses_that_copy(source, monkeypatch):
    monkeypatch.chdir(source.parent)
    assert lab.default_folder() == Path("bayesgrid-notebooks")
    assert course.nearest_folder() == course.shipped_folder()
    monkeypatch.chdir(source)
    assert lab.default_folder() == course.nearest_folder() == Path()


def test_a_notebook_is_opened_and_nothing_is_copied_beside_it(source, monkeypatch):
    before, opened = contents(source), []
    monkeypatch.setattr(
        lab, "open_lab", lambda folder, **how: opened.append((folder, how["start"]))
    )
    monkeypatch.chdir(source)
    assert main(["lab", "instructor/hw1.ipynb"]) == 0
    assert main(["lab", "instructor/hw9.ipynb"]) == 1
    assert (opened, contents(source)) == ([(source, "instructor/hw1.ipynb")], before)
