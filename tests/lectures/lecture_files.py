"""Read the lectures, and run their code without a kernel."""

import contextlib
import io
import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "notebooks"
# The house style is asked of these alone, and not of a lecture that a fork adds.
SHIPPED = [
    "00-start-here",
    "00a-bayes-rule",
    "00b-conjugate-priors",
    "01-summaries",
    "02-credible-intervals",
    "03-hpdi",
    "04-hypothesis-tests",
    "05-triangle-prior-grid",
    "06-monte-carlo",
    "07-your-own-data",
    "08-choosing-a-prior",
    "09-two-parameters",
    "10-metropolis",
]
PATHS = [path for name in SHIPPED if (path := FOLDER / f"{name}.ipynb").is_file()]
FOLD = re.compile(r"<details[^>]*>\s*<summary[^>]*>(.*?)</summary>(.*?)</details>", re.DOTALL)


def number_of(path):
    """The start of a lecture's file name, such as "03" or "00a"."""
    return path.name.partition("-")[0]


def read(name):
    """The cells of a lecture, given its number or its name."""
    (path,) = (path for path in PATHS if name in (number_of(path), path.stem))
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
