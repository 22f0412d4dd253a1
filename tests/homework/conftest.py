import functools

import pytest

from bayesgrid.cli import main
from bayesgrid.common.files import write_whole
from bayesgrid.homework.grade.batch import grade
from bayesgrid.homework.grade.desk import widget
from bayesgrid.homework.release.master import load_master
from tests.homework.downloads import zipped
from tests.homework.helpers import FORMAT1, MASTERS, read, table, write
from tests.homework.marker import Marker


@pytest.fixture(scope="session")
def coin():
    """A small assignment: q1 (2 points) and q2 (1 point) are checked, and q3 (3) is written."""
    return load_master(FORMAT1 / "master.ipynb")


@pytest.fixture(scope="session")
def shipped():
    return functools.cache(lambda name: load_master(MASTERS / f"{name}.ipynb"))


@pytest.fixture
def saved():
    """A submission to `coin`, saved by JupyterLab: q1 right, q2 swapped, q3 answered."""
    return read(FORMAT1 / "submission.ipynb")


@pytest.fixture
def run_grade(coin, tmp_path):
    """Hand in {file name: notebook or bytes}, grade into tmp_path/out, and read the gradebook.

    `run_grade.raw` gives the results and notes instead.
    """

    def raw(files, assignment=coin, **options):
        for name, content in files.items():
            path = tmp_path / "in" / name
            if isinstance(content, bytes):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            else:
                write(content, path)
        return grade(assignment, tmp_path / "in", tmp_path / "out", **options)

    def run(*arguments, **options):
        raw(*arguments, **options)
        return {row["student"]: row for row in table(tmp_path / "out" / "gradebook.csv")}

    run.raw = raw
    return run


@pytest.fixture
def command(coin, tmp_path, monkeypatch, capsys):
    """Run `bayesgrid grade` on a zip of these files. Give the gradebook and what was printed."""
    monkeypatch.setattr("bayesgrid.homework.release.master.load_master", lambda _: coin)

    def run(files, *options):
        (tmp_path / "download.zip").write_bytes(zipped(files))
        paths = [coin.path, tmp_path / "download.zip", "--out", tmp_path / "out", *options]
        failed = main(["grade", *map(str, paths)])
        printed = capsys.readouterr()
        if failed:
            raise ValueError(printed.err)
        return {
            row["student"]: row for row in table(tmp_path / "out" / "gradebook.csv")
        }, printed.out

    return run


@pytest.fixture
def with_roster(command, tmp_path):
    def run(roster, files, *options):
        write_whole(tmp_path / "roster.csv", roster)
        return command(files, "--roster", tmp_path / "roster.csv", *options)

    return run


@pytest.fixture
def open_desk(tmp_path, monkeypatch):
    monkeypatch.setattr(widget, "PAUSE_SECONDS", 0.05)
    markers = []

    def open_one(**options):
        markers.append(Marker(tmp_path / "out", **options))
        markers[-1].desk._timer.join()
        return markers[-1]

    yield open_one
    for marker in markers:
        marker.desk._timer.join()
