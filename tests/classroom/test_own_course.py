"""`bayesgrid course`: a new course, and what each newer kit does to it."""

import json
import shutil
import subprocess
import tomllib
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from bayesgrid.classroom import course, lab
from bayesgrid.classroom.own import wheel, write
from bayesgrid.classroom.own.text import has_changes
from bayesgrid.cli import main
from bayesgrid.common.own_course import RECORD

ROOT = Path(__file__).parents[2]
ONE, TWO = "notebooks/01-summaries.ipynb", "notebooks/02-tails.ipynb"
COPY, MASTER = "notebooks/homework/hw1.ipynb", "private/hw1.ipynb"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def listed(report, heading):
    """The files under a heading of the report."""
    parts = [part for part in report.split("\n\n") if part.startswith(heading)]
    return [line.strip() for part in parts for line in part.splitlines()[1:]]


@pytest.fixture
def kit(source, write_notebook, monkeypatch):
    """The notebooks of a small kit, which a test corrects to stand for a newer one."""
    write_notebook(source / "02-tails.ipynb", "# Tails", "A tale.", "Two.", "Three.", "The end.")
    write_notebook(source / "01-summaries.ipynb", "# The meen", new_code_cell("1 + 1"))
    monkeypatch.setattr(course, "shipped_folder", lambda: source)
    monkeypatch.setattr(wheel, "kit_version", lambda: "0.3.0")
    # Packing the whole package is tested once, and would take most of the time here.
    monkeypatch.setattr(wheel, "PACKAGE", wheel.PACKAGE / "common")
    return source


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "Müller's course"


@pytest.fixture
def run(kit, mine, capsys):
    """Start the course, and return a function that runs the command on it again."""

    def run(*options, status=0):
        assert main(["course", str(mine), *options]) == status
        return "".join(capsys.readouterr())

    run()
    return run


def test_the_real_course_holds_the_kit_only_as_a_wheel_and_git_takes_nothing_private(mine):
    assert main(["course", str(mine)]) == 0
    for stray in "roster.csv", "submissions.zip", "graded/hw1/gradebook.csv", "site/index.html":
        (mine / stray).parent.mkdir(parents=True, exist_ok=True)
        (mine / stray).touch()
    command = ["git", "ls-files", "--others", "--exclude-standard"]
    taken = subprocess.check_output(command, cwd=mine, text=True).splitlines()
    assert {name.partition("/")[0] for name in taken} == {
        *(RECORD, ".gitattributes", ".github", ".gitignore", "README.md", "environment.yml"),
        *("kit", "notebooks", "postBuild", "requirements.txt"),
    }
    assert not any(b"BEGIN SOLUTION" in (mine / name).read_bytes() for name in taken)
    assert not list(mine.rglob("*.py"))
    for name in "hw1.ipynb", "hw4.data.json":
        assert contents(mine / "private")[name] == contents(ROOT / "notebooks/instructor")[name]

    line = (mine / "kit/requirements.txt").read_text().splitlines()[-1]
    with ZipFile(mine / line.removesuffix("[site]")) as packed:
        names = packed.namelist()
    assert {"bayesgrid/cli.py", f"bayesgrid/notebooks/{course.START}"} <= set(names)
    assert not any("instructor/" in name or name.endswith(".pyc") for name in names)


def test_the_wheel_has_the_shared_data_that_pyproject_names():
    hatch = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]
    ours = {f"bayesgrid/{source}": target for source, target in wheel.SHARED_DATA.items()}
    assert ours == hatch["build"]["targets"]["wheel"]["shared-data"]


def test_the_same_kit_changes_nothing(run, mine):
    edit(mine / TWO, "Two.", "Mine.")
    (mine / ONE).unlink()
    before = contents(mine)
    assert run() == "The course is up to date with bayesgrid 0.3.0.\n"
    assert contents(mine) == before


def test_a_newer_kit_updates_adds_and_leaves_alone(run, kit, mine, write_notebook, monkeypatch):
    edit(mine / TWO, "The end.", "My end.")
    (mine / "notebooks/data/counts.csv").unlink()
    write_notebook(mine / "notebooks/01b-mine.ipynb", "# Mine")
    edit(mine / "requirements.txt", "# Name", "seaborn\n# Name")
    before = contents(mine)
    edit(kit / "01-summaries.ipynb", "meen", "mean")
    edit(kit / "02-tails.ipynb", "A tale.", "A tail.")
    edit(kit / "data/counts.csv", "3", "4")
    write_notebook(kit / "03-new.ipynb", "# New")
    monkeypatch.setattr(wheel, "kit_version", lambda: "0.10.0")

    report = run()
    after = contents(mine)
    assert {name for name in before | after if before.get(name) != after.get(name)} == {
        *(ONE, "notebooks/03-new.ipynb", RECORD, "private/.bayesgrid-masters.json"),
        *(f"kit/bayesgrid-{version}-py3-none-any.whl" for version in ("0.3.0", "0.10.0")),
        "kit/requirements.txt",
    }
    assert after[ONE] == contents(kit)["01-summaries.ipynb"]
    assert listed(report, "Updated") == [ONE]
    assert listed(report, "Added") == ["notebooks/03-new.ipynb"]
    assert listed(report, "Left") == listed(run(), "Left") == [TWO]
    assert listed(report, "Corrected") == ["notebooks/data/counts.csv"]
    assert "pip install" in report

    changed = [line for line in run("--diff", "02-tails").splitlines()[2:] if line[0] in "+-"]
    assert changed == ["-A tale.", "+A tail."]
    monkeypatch.setattr(wheel, "kit_version", lambda: "0.3.0")
    assert "this is the older 0.3.0" in run(status=1)
    assert contents(mine) == after


def test_a_changed_kit_of_the_same_version_must_be_uninstalled_first(run, kit):
    edit(kit / "01-summaries.ipynb", "meen", "mean")
    assert "pip uninstall" in run() and "pip" not in run()


@pytest.mark.parametrize("how", ["by hand", "--keep"])
def test_a_correction_is_listed_until_it_is_made_or_declined(how, run, kit, mine):
    edit(mine / TWO, "The end.", "My end.")
    edit(kit / "02-tails.ipynb", "A tale.", "A tail.")
    assert listed(run(), "Left") == [TWO]
    if how == "by hand":
        edit(mine / TWO, "A tale.", "A tail.")
    else:
        run("--keep", TWO)
    assert "up to date" in run()
    edit(kit / "02-tails.ipynb", "Three.", "Four.")
    assert listed(run(), "Left") == [TWO]
    assert "+Four." in run("--diff") and "+A tail." not in run("--diff")
    assert "My end." in (mine / TWO).read_text()


def test_running_and_saving_is_no_edit_and_other_line_ends_are_none(run, kit, mine):
    notebook = nbformat.read(mine / ONE, as_version=4)
    notebook.metadata.update(language_info={"name": "python", "version": "3.14"})
    notebook.cells[1].update(execution_count=7, outputs=[new_output("stream", text="2")])
    notebook.cells[1].metadata.update(editable=True, slideshow={"slide_type": ""}, tags=[])
    notebook.cells.append(new_code_cell(""))
    nbformat.write(notebook, mine / ONE)
    (mine / "notebooks/data/counts.csv").write_bytes(b"count\r\n3\r\n")
    saved = (mine / ONE).read_bytes()
    assert "up to date" in run() and (mine / ONE).read_bytes() == saved
    edit(kit / "01-summaries.ipynb", "meen", "mean")
    edit(kit / "data/counts.csv", "3", "4")
    assert listed(run(), "Updated") == [ONE, "notebooks/data/counts.csv"]


@pytest.mark.parametrize(
    "change",
    [
        lambda notebook: notebook.cells[0].metadata.update(slideshow={"slide_type": "skip"}),
        lambda notebook: notebook.cells[0].metadata.update(editable=False),
        lambda notebook: notebook.cells[0].update(attachments={"a.png": {"image/png": "AA=="}}),
        lambda notebook: notebook.cells.reverse(),
        lambda notebook: notebook.cells.append(new_markdown_cell("A note.")),
        lambda notebook: notebook.metadata.update(styles={"color": "red"}),
    ],
)
def test_every_kind_of_edit_is_kept(change, run, kit, mine):
    notebook = nbformat.read(mine / ONE, as_version=4)
    change(notebook)
    nbformat.write(notebook, mine / ONE)
    saved = (mine / ONE).read_bytes()
    edit(kit / "01-summaries.ipynb", "meen", "mean")
    assert listed(run(), "Left") == [ONE] and (mine / ONE).read_bytes() == saved


def test_a_new_file_never_replaces_one_of_the_instructors(run, kit, mine, write_notebook):
    write_notebook(mine / "notebooks/03-new.ipynb", "# Mine")
    write_notebook(kit / "03-new.ipynb", "# Ours")
    assert listed(run(), "Left") == ["notebooks/03-new.ipynb"]
    assert "# Mine" in (mine / "notebooks/03-new.ipynb").read_text()


def test_a_held_back_notebook_is_updated_where_it_is(run, kit, mine):
    shutil.move(mine / ONE, mine / "notebooks/later")
    edit(kit / "01-summaries.ipynb", "meen", "mean")
    assert listed(run(), "Updated") == ["notebooks/later/01-summaries.ipynb"]
    assert not (mine / ONE).exists()


def test_restore_gives_a_deleted_file_and_refuses_an_edited_one(run, kit, mine):
    (mine / ONE).unlink()
    edit(mine / TWO, "Two.", "Mine.")
    assert "holds your edits" in run("--restore", ONE, TWO, status=1)
    assert "no file called" in run("--restore", "03.ipynb", status=1)
    assert listed(run("--restore", "01-summaries.ipynb"), "Added") == [ONE]
    assert contents(mine)[ONE] == contents(kit)["01-summaries.ipynb"]


@pytest.mark.parametrize("edited", [MASTER, COPY, None])
def test_a_master_and_its_copy_change_together_or_not_at_all(edited, run, kit, mine):
    if edited:
        edit(mine / edited, "# ", "# My ")
    for name in "instructor/hw1.ipynb", "homework/hw1.ipynb":
        edit(kit / name, "hw1.ipynb", "corrected")
    assert listed(run(), "Left" if edited else "Updated") == [COPY, MASTER]
    assert [b"corrected" in contents(mine)[name] for name in (COPY, MASTER)] == [not edited] * 2


def test_a_kit_without_masters_says_where_they_are_and_a_clone_catches_up(run, kit, mine):
    edit(kit / "homework/hw1.ipynb", "hw1.ipynb", "corrected")
    edit(kit / "instructor/hw1.ipynb", "hw1.ipynb", "corrected")
    (kit / "instructor").rename(kit / "away")
    report = run()
    assert "notebooks/instructor/" in report and listed(report, "Left") == [COPY]
    (kit / "away").rename(kit / "instructor")
    assert listed(run(), "Updated") == [COPY, MASTER]


def test_a_new_clone_of_the_course_gets_the_masters(run, mine):
    shutil.rmtree(mine / "private")
    assert listed(run(), "Added") == [MASTER]


def test_an_interrupted_update_is_finished_by_the_next(run, kit, mine, monkeypatch):
    edit(kit / "01-summaries.ipynb", "meen", "mean")
    edit(kit / "02-tails.ipynb", "A tale.", "A tail.")
    write_whole = write.write_whole

    def run_out_of_space(path, content):
        if path == mine / TWO:
            raise OSError("No space left on device")
        write_whole(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(write, "write_whole", run_out_of_space)
        run(status=1)
    assert listed(run(), "Left") == []
    assert b"mean" in contents(mine)[ONE] and b"A tail." in contents(mine)[TWO]


@pytest.mark.parametrize(
    ("record", "cause"),
    [("<<<<<<< HEAD", "damaged"), ("[]", "damaged"), ('{"format": 99}', "a newer bayesgrid")],
)
def test_a_record_that_cannot_be_read_stops_the_update(record, cause, run, mine):
    (mine / RECORD).write_text(record)
    before = contents(mine)
    assert cause in run(status=1) and contents(mine) == before


@pytest.mark.parametrize(
    ("folder", "cause"), [("source", "not empty"), ("Müller's course/new", "inside a course")]
)
def test_a_folder_in_other_use_is_refused(folder, cause, run, tmp_path, capsys):
    before = contents(tmp_path)
    assert main(["course", str(tmp_path / folder)]) == 1
    assert cause in capsys.readouterr().err and contents(tmp_path) == before


def test_a_course_of_format_1_is_updated(tmp_path, mine, monkeypatch, capsys):
    """course1/ stands for courses in use: never write it again. Its README says what it holds."""
    sample = Path(__file__).with_name("course1")
    shutil.copytree(sample / "course", mine)
    monkeypatch.setattr(course, "shipped_folder", lambda: sample / "next-kit")
    monkeypatch.setattr(wheel, "kit_version", lambda: "99")
    assert json.loads((mine / RECORD).read_bytes())["format"] == 1
    assert main(["course", str(mine)]) == 0
    report = capsys.readouterr().out
    assert [name for name in listed(report, "Updated") if name.endswith((".ipynb", ".png"))] == [
        "notebooks/1-run.ipynb",
        "notebooks/later/4-held.ipynb",
        "notebooks/data/dot.png",
        COPY,
        MASTER,
    ]
    assert listed(report, "Left") == ["notebooks/2-edited.ipynb"]
    assert listed(report, "Corrected") == ["notebooks/3-deleted.ipynb"]


LINES = st.lists(st.sampled_from("abcde"), max_size=8).map("\n".join)


@given(LINES, LINES)
def test_the_new_text_always_has_the_changes(old, new):
    assert has_changes(new, old, new)


@given(st.permutations("abcdef"), st.integers(0, 6))
def test_the_old_text_never_has_them(order, length):
    old, new = "\n".join("abcdef"), "\n".join(order[:length])
    assert has_changes(old, old, new) == (old == new)


@pytest.mark.parametrize(
    ("inside", "given", "start"),
    [(".", [], ONE), ("private", ["../notebooks"], ONE), (".", [MASTER], MASTER)],
)
def test_lab_opens_the_course_and_brings_nothing_back(inside, given, start, run, mine, monkeypatch):
    (mine / "notebooks" / course.START).unlink()
    before, opened = contents(mine), []
    monkeypatch.setattr(
        lab, "open_lab", lambda folder, **how: opened.append((folder, how["start"]))
    )
    monkeypatch.chdir(mine / inside)
    assert main(["lab", *given]) == 0
    assert (opened, contents(mine)) == ([(mine, start)], before)


def test_extra_packages_are_read_as_pip_reads_them(run, mine):
    with (mine / "requirements.txt").open("a") as file:
        file.write("seaborn>=0.13  # plots\r\n\nArviZ[all]\ncolorama; python_version < '3'\n")
    assert course.extra_packages(mine / "notebooks") == ["seaborn", "ArviZ"]
    edit(mine / "requirements.txt", "ArviZ[all]", "./folder")
    with pytest.raises(ValueError, match="must start with a package's name"):
        course.extra_packages(mine / "notebooks")
