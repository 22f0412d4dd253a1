"""Reading notebooks, and the nbgrader metadata of their cells."""

import re
from collections.abc import Mapping
from typing import Any

import nbformat
from nbformat import NotebookNode

from bayesgrid.homework.check.record import digest

# The line that starts a homework: `hw = Homework("hw1")`.
SETUP_LINE = re.compile(
    r"""^(?P<variable>\w+) *= *[\w.]*Homework\((?:\s*["'](?P<name>.+?)["'])?""", re.M
)
# The line that checks an answer: `hw.check("q1", mean)`.
CHECK_LINE = re.compile(r"""^\w+\.check\(\s*["'](.+?)["']""", re.M)
# In the metadata of a cell of feedback, this holds a digest of the cell's text.
FEEDBACK_TAG = "bayesgrid_feedback"


def parse_notebook(content: bytes) -> NotebookNode:
    """Read a notebook without validating it: a copied cell or a stray field does no harm here."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
        if all(isinstance(cell.source, str) and cell.cell_type for cell in notebook.cells):
            return notebook
    except Exception:  # nbformat raises whatever the damage happens to cause
        pass
    raise ValueError("It is not a whole Jupyter notebook: it is cut off, or another kind of file.")


def is_feedback(cell: Mapping[str, Any]) -> bool:
    """Whether `grade` added this cell, as in feedback that a student has handed in again."""
    tag = cell["metadata"].get(FEEDBACK_TAG)
    return tag is not None and tag == digest("".join(cell["source"]))


def is_setup(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(SETUP_LINE.search(cell.source))


def grading_metadata(cell: Mapping[str, Any]) -> dict[str, Any]:
    return dict(cell["metadata"].get("nbgrader") or {})


def positions(cells: list[NotebookNode], wanted: list[NotebookNode]) -> list[int]:
    """Where these very cells stand; `list.index` would confuse a cell with an equal copy."""
    identities = set(map(id, wanted))
    return [index for index, cell in enumerate(cells) if id(cell) in identities]
