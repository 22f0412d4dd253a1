import functools

import pytest

from bayesgrid.homework.grade.batch import grade
from bayesgrid.homework.release.master import load_master
from tests.homework.helpers import FORMAT1, MASTERS, read, table, write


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
    """Hand in {file name: notebook or bytes}, grade into tmp_path/out, and read the gradebook."""

    def run(files, assignment=coin, **options):
        for name, content in files.items():
            path = tmp_path / "in" / name
            if isinstance(content, bytes):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            else:
                write(content, path)
        grade(assignment, tmp_path / "in", tmp_path / "out", **options)
        return {row["student"]: row for row in table(tmp_path / "out" / "gradebook.csv")}

    return run
