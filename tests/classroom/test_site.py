"""`bayesgrid site`, up to JupyterLite's own build. tests/site runs the real one in a browser."""

import importlib
import inspect
import itertools
import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

from bayesgrid.classroom import course
from bayesgrid.classroom.site import bytecode, caching, lite, packages, pyodide, python
from bayesgrid.classroom.site.kernel.importer import WheelFinder
from bayesgrid.cli import main


@pytest.fixture
def publish(source, tmp_path, monkeypatch):
    """Run the command with a stand-in for JupyterLite that only copies the contents."""

    def copy_contents(contents, out, *_):
        shutil.copytree(contents, out / "files")

    monkeypatch.setattr("bayesgrid.classroom.site.build.build_lite", copy_contents)
    monkeypatch.chdir(tmp_path)
    return lambda *options: main(["site", str(source), *options])


def read(name):
    return BeautifulSoup(Path("site", name).read_text(encoding="utf-8"), "html.parser")


def names(folder):
    return {path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.*")}


def test_the_pages_lead_to_the_live_notebooks(publish, source, write_notebook):
    write_notebook(source / "02 a&b.ipynb", "# Two\n\n**Why?**", "[Do](homework/hw1.ipynb)")
    assert publish("--title", "Stats <b>101") == 0
    front, live = read("index.html"), "live/lab/index.html?path="
    assert front.h1.get_text() == "Stats <b>101"
    assert [link["href"] for link in front.select(".button")][-3:] == [
        "02%20a%26b.html",
        f"{live}02%20a%26b.ipynb",
        f"{live}homework/hw1.ipynb",
    ]
    assert front("section")[2].p.get_text() == "Why?"
    assert read("02 a&b.html").select_one(".button")["href"] == f"{live}02%20a%26b.ipynb"
    assert read("02 a&b.html").main.a["href"] == f"{live}homework/hw1.ipynb"


def test_only_the_students_files_are_published(publish):
    publish()
    assert names("site/live/files") == {
        *("00-start-here.ipynb", "01-summaries.ipynb", "homework/hw1.ipynb", "data/counts.csv")
    }


@pytest.mark.parametrize("name", ["homework/hw9.ipynb", "09-answers.ipynb", "data/old/a.ipynb"])
@pytest.mark.parametrize("mark", ["### BEGIN SOLUTION", "# begin solution", "BEGIN HIDDEN TESTS"])
def test_a_misplaced_master_is_refused(publish, source, write_notebook, name, mark, capsys):
    write_notebook(source / name, new_code_cell(f"{mark}\nx = 1", execution_count=1))
    assert publish() == 1
    assert f"{source / name} is a master" in capsys.readouterr().err
    assert not Path("site").exists()


def test_publishing_again_removes_withdrawn_files_and_keeps_the_user_s(publish, source):
    publish()
    Path("site/notes.txt").write_text("mine")
    (source / "01-summaries.ipynb").unlink()
    assert publish() == 0
    assert [name for name in names("site") if "01-summaries" in name] == []
    assert Path("site/notes.txt").read_text() == "mine"


def test_a_folder_in_other_use_is_refused(publish, capsys):
    Path("site").mkdir()
    Path("site/thesis.tex").write_text("mine")
    assert publish() == 1
    assert "did not write it" in capsys.readouterr().err
    assert names("site") == {"thesis.tex"}


def test_a_page_that_the_user_added_is_not_replaced(publish, source, write_notebook, capsys):
    publish()
    Path("site/02-new.html").write_text("mine")
    write_notebook(source / "02-new.ipynb", "# New")
    assert publish() == 1
    assert "02-new.html is not from the last site" in capsys.readouterr().err
    assert Path("site/02-new.html").read_text() == "mine"


def test_an_interrupted_run_does_not_block_the_next(publish, monkeypatch):
    copy = shutil.copyfile

    def interrupt(source, target, **options):
        if Path(target).is_relative_to("site"):
            Path(target).touch()
            raise KeyboardInterrupt
        return copy(source, target, **options)

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfile", interrupt)
        assert publish() == 130
    assert publish() == 0
    assert read("index.html").h1


def test_without_the_extra_the_error_says_how_to_get_it(source, monkeypatch, capsys):
    monkeypatch.setattr(lite, "find_spec", lambda name: None)
    assert main(["site", str(source), "--out", str(source.parent / "site")]) == 1
    assert "`site` extra" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("version", "length", "cause"),
    [
        ("0.26.4", None, "holds Pyodide 0.26.4"),
        (pyodide.VERSION, None, "lacks scipy"),
        (pyodide.VERSION, 100, "not a whole Pyodide archive"),
        (pyodide.VERSION, 0, "not a whole Pyodide archive"),
    ],
)
def test_an_archive_that_would_fail_in_class_is_refused(version, length, cause, tmp_path):
    listed = {name: {"file_name": f"{name}.whl"} for name in ("numpy", "scipy")}
    (tmp_path / "pyodide").mkdir()
    (tmp_path / "pyodide/numpy.whl").touch()
    lock = {"info": {"version": version}, "packages": listed}
    (tmp_path / "pyodide/pyodide-lock.json").write_text(json.dumps(lock))
    archive = Path(shutil.make_archive(tmp_path / "release", "bztar", tmp_path, "pyodide"))
    archive.write_bytes(archive.read_bytes()[:length])
    with pytest.raises(ValueError, match=cause):
        pyodide.unpack(archive, tmp_path / "out", ["numpy", "scipy"])


def test_the_packed_wheels_run_an_explorer_with_no_compiled_code(tmp_path):
    packed, compiled = packages.needed()
    assert {"matplotlib", "numpy", "pandas", "scipy"} <= set(compiled)
    for name in packed:
        with zipfile.ZipFile(packages.write_wheel(name, tmp_path)) as wheel:
            wheel.extractall(tmp_path / "unpacked")
    assert [n for n in names(tmp_path / "unpacked") if n.endswith((".so", ".ipynb"))] == []
    code = (
        "import bayesgrid as bg, psygnal; bg.explore.hpdi(); print(bg.__file__, psygnal.__file__)"
    )
    used = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "unpacked")
    assert used.count(b"unpacked") == 2


def test_a_course_s_own_packages_come_with_what_they_require():
    packed, compiled = packages.needed(["Jinja2", "tqdm", "pandas"])
    assert {"jinja2", "tqdm"} <= set(packed) - set(packages.needed()[0])
    assert "markupsafe" in compiled
    assert compiled.count("pandas") == 1
    with pytest.raises(ValueError, match=r"needs not-here, .* -r requirements\.txt"):
        packages.needed(["not_here"])


def test_a_module_runs_from_its_wheel_s_bytecode_and_finds_its_data(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "coins.whl", "w") as wheel:
        wheel.writestr("coins/__init__.py", "")
        wheel.writestr("coins/fair.py", "def chance():\n    return 0.5\n")
        wheel.writestr("coins/tables/sides.txt", "heads tails")
        wheel.writestr("coins/template.py", "def {{ name }}")
    bytecode.add_bytecode(tmp_path / "coins.whl", [tmp_path / "coins.whl"])
    with zipfile.ZipFile(tmp_path / "coins.whl") as wheel, monkeypatch.context() as patch:
        finder = WheelFinder([wheel], (tmp_path / "site").as_posix())
        patch.setattr(sys, "meta_path", [finder, *sys.meta_path])
        patch.setattr(SourceFileLoader, "source_to_code", None)
        assert names(tmp_path / "site") == set()
        fair = importlib.import_module("coins.fair")
        assert fair.chance() == 0.5
        assert "return 0.5" in inspect.getsource(fair.chance)
    del sys.modules["coins"], sys.modules["coins.fair"]
    assert (
        Path(fair.__file__).with_name("tables").joinpath("sides.txt").read_text() == "heads tails"
    )


@pytest.mark.parametrize(("can", "cause"), [(False, "only Python 3.12"), (True, "not be fetched")])
def test_a_site_that_cannot_be_compiled_is_written_and_says_why(
    can, cause, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(bytecode, "CAN_COMPILE", can)
    monkeypatch.setattr(pyodide, "CDN", f"{(tmp_path / 'missing').as_uri()}/")
    monkeypatch.setattr(python, "KERNEL_WHEELS", [])
    options = python.write_python(tmp_path, tmp_path, None, [])["loadPyodideOptions"]
    assert cause in capsys.readouterr().err
    assert "stdLibURL" not in options
    assert all((tmp_path / name.split("?")[0]).is_file() for name in options["site"]["archives"])


def test_a_wheel_keeps_its_address_until_its_code_changes(tmp_path, tmp_path_factory, monkeypatch):
    def address(code):
        (tmp_path / "coin.py").write_text(code)
        monkeypatch.setattr(packages, "_kit_files", lambda: [("coin.py", tmp_path / "coin.py")])
        os.utime(tmp_path / "coin.py", (0, next(dates)))
        wheel = packages.write_wheel("bayesgrid", tmp_path_factory.mktemp("wheels"))
        return caching.versioned("kit.whl", wheel)

    dates = itertools.count(10**9, 10**6)
    assert address("p = 0.5") == address("p = 0.5") != address("p = 0.6")


def test_the_workflow_and_the_guide_name_the_tested_pyodide():
    root = course.shipped_folder().parent
    for name in ".github/workflows/pages.yml", "docs/site.md":
        assert pyodide.RELEASE in (root / name).read_text(encoding="utf-8")
