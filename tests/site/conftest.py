"""The real course and a small one, each under a sub-path, with the archive that PYODIDE names."""

import bz2
import os
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

from bayesgrid.classroom import course
from bayesgrid.classroom.site import packages
from bayesgrid.cli import main
from tests.site.editions import Host, write_course
from tests.site.visitor import CachingHandler, Visitor, serve, start_chromium


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """Decompressed once, since that is most of the time that a build takes."""
    if not os.environ.get("PYODIDE"):
        pytest.exit("Name a Pyodide archive: make test-site PYODIDE=...", returncode=2)
    path = tmp_path_factory.mktemp("archive") / "pyodide.tar"
    with bz2.open(Path(os.environ["PYODIDE"]).expanduser()) as packed, path.open("wb") as plain:
        shutil.copyfileobj(packed, plain)
    return path


def build(folder, out, archive):
    assert main(["site", "--still", *map(str, [folder, "--out", out, "--pyodide", archive])]) == 0
    return out


@pytest.fixture(scope="session")
def site(archive, tmp_path_factory):
    """The address of the real course."""
    root = tmp_path_factory.mktemp("www")
    build(course.shipped_folder(), root / "courses/bayes", archive)
    with serve(root, CachingHandler) as origin:
        yield f"{origin}/courses/bayes/"


@pytest.fixture(scope="session")
def editions(archive, tmp_path_factory):
    """The small course's two sites. The kit in each has a module that names the edition."""
    sites, kit_files = {}, list(packages._kit_files())
    for edition in "First", "Second":
        folder = tmp_path_factory.mktemp(edition)
        (folder / "edition.py").write_text(f"name = '{edition} kit'")
        files = [*kit_files, ("bayesgrid/edition.py", folder / "edition.py")]
        with patch.object(packages, "_kit_files", return_value=files):
            notebooks = write_course(folder / "notebooks", edition)
            sites[edition] = build(notebooks, folder / "site", archive)
    return sites


@pytest.fixture
def host(editions, tmp_path):
    """Serves the small course's first edition, until a test publishes the second."""
    with serve(tmp_path, CachingHandler) as origin:
        host = Host(editions, tmp_path, origin)
        host.publish("First")
        yield host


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
