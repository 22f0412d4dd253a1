"""The real course, published under a sub-path with the archive that PYODIDE names."""

import bz2
import os
import shutil
from pathlib import Path

import pytest

from bayesgrid.classroom import course
from bayesgrid.cli import main
from tests.site.visitor import Visitor, serve, start_chromium


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """Decompressed once, since that is most of the time that a build takes."""
    if not os.environ.get("PYODIDE"):
        pytest.exit("Name a Pyodide archive: make test-site PYODIDE=...", returncode=2)
    path = tmp_path_factory.mktemp("archive") / "pyodide.tar"
    with bz2.open(Path(os.environ["PYODIDE"]).expanduser()) as packed, path.open("wb") as plain:
        shutil.copyfileobj(packed, plain)
    return path


@pytest.fixture(scope="session")
def publish(archive, tmp_path_factory):
    """Publish a folder of notebooks under a name, and return the site's address."""
    root = tmp_path_factory.mktemp("www")
    with serve(root) as origin:

        def write(folder, name):
            arguments = [folder, "--out", root / "courses" / name, "--pyodide", archive]
            assert main(["site", *map(str, arguments)]) == 0
            return f"{origin}/courses/{name}/"

        yield write


@pytest.fixture(scope="session")
def site(publish):
    return publish(course.shipped_folder(), "bayes")


@pytest.fixture(scope="session")
def browser():
    with start_chromium() as browser:
        yield browser


@pytest.fixture
def student(browser):
    """A first-time visitor. The test fails if any request leaves 127.0.0.1."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        visitor = Visitor(context)
        yield visitor
        assert visitor.outside_requests == []
