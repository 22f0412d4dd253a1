"""Imports run one way, and slow libraries load only when they are used."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "bayesgrid"
# A part may import itself and any part with a lower number.
LEVELS = {
    "common": 0,
    "numerics": 1,
    "distributions": 2,
    "models": 3,
    "inference": 4,
    "plot": 5,
    "explore": 6,
    "homework": 6,
    "classroom": 6,
    "cli": 7,
}
SLOW = {"scipy.stats", "pandas", "matplotlib", "ipywidgets", "anywidget", "IPython"}
SLOW |= {"nbconvert", "nbclient", "nbformat", "jupyterlab", "ziamath"}


def parts_imported_by(path):
    """The parts of the package that a file imports, anywhere in it."""
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    names = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    return {name.split(".")[1] for name in names if name.startswith("bayesgrid.")} & set(LEVELS)


def test_every_part_has_a_level():
    parts = {Path(path.relative_to(PACKAGE).parts[0]).stem for path in PACKAGE.rglob("*.py")}
    assert {part for part in parts if not part.startswith("_")} == set(LEVELS)


@pytest.mark.parametrize("part", LEVELS)
def test_imports_run_one_way(part):
    paths = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    upward = [
        f"{path.relative_to(PACKAGE)} imports {other}"
        for path in paths
        for other in parts_imported_by(path) - {part}
        if LEVELS[other] >= LEVELS[part]
    ]
    assert upward == []


@pytest.mark.parametrize(
    "code",
    [
        "import bayesgrid",
        "import bayesgrid as bg; bg.posterior(bg.Beta(1, 1), bg.BinomialData(14, 17)).eti(0.89)",
        "from bayesgrid.cli import build_parser; build_parser()",
    ],
)
def test_no_slow_library_is_loaded(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "bayesgrid" in loaded
    assert loaded & SLOW == set()
