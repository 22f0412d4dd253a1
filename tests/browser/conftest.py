import contextlib
import io

import pytest

from bayesgrid.classroom import course
from bayesgrid.cli import main
from tests.browser.lab import start_lab


@pytest.fixture(scope="session")
def lab():
    with start_lab() as lab:
        yield lab


@pytest.fixture(scope="session")
def handouts(tmp_path_factory):
    """The folder of all the lectures' handouts, which takes over a minute to build."""
    out = tmp_path_factory.mktemp("handouts")
    with contextlib.redirect_stderr(io.StringIO()) as said:
        assert main(["handouts", str(course.shipped_folder()), "--out", str(out)]) == 0
    assert said.getvalue().split("bayesgrid: warning:")[1:] == []
    return out
