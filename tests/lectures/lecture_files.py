"""Read the lectures, and run their code without a kernel."""

import contextlib
import io
import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "notebooks"
PATHS = sorted(FOLDER.glob("[0-9][0-9]-*.ipynb"))
FOLD = re.compile(r"<details[^>]*>\s*<summary[^>]*>(.*?)</summary>(.*?)</details>", re.DOTALL)


def read(number):
    """The cells of the lecture whose file name starts with `number`."""
    (path,) = FOLDER.glob(f"{number}*.ipynb")
    return nbformat.read(path, as_version=4).cells


def sources(cells, kind):
    return [cell.source for cell in cells if cell.cell_type == kind]


def tagged(cells, tag):
    return [cell for cell in cells if tag in cell.metadata.get("tags", [])]


def minutes_in_class(cells):
    return int(re.search(r"\*(\d+) minutes", cells[0].source)[1])


def run(blocks, namespace):
    """Run blocks of code in the lectures' folder, and return what they print."""
    with contextlib.chdir(FOLDER), contextlib.redirect_stdout(io.StringIO()) as printed:
        for block in blocks:
            exec(block, namespace)
            plt.close("all")
    return printed.getvalue()
