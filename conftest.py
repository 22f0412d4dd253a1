"""Settings for every test, and the collector that runs the manual's Python examples."""

import doctest
import os
import shutil
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from hypothesis import settings
from sybil import Sybil
from sybil.parsers.markdown import PythonCodeBlockParser

ROOT = Path(__file__).parent

plt.switch_backend("agg")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def enter_scratch_copy(namespace):
    """Run a page's examples beside a copy of notebooks/, where they may write files."""
    namespace["_scratch"] = Path.cwd(), tempfile.TemporaryDirectory()
    os.chdir(namespace["_scratch"][1].name)
    shutil.copytree(ROOT / "notebooks", "notebooks")


def leave_scratch_copy(namespace):
    before, scratch = namespace["_scratch"]
    os.chdir(before)
    scratch.cleanup()
    plt.close("all")


pytest_collect_file = Sybil(
    parsers=[PythonCodeBlockParser(doctest_optionflags=doctest.ELLIPSIS)],
    patterns=["README.md", "docs/*.md"],
    setup=enter_scratch_copy,
    teardown=leave_scratch_copy,
).pytest()
