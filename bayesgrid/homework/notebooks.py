"""Reading notebooks, and the nbgrader metadata of their cells."""

import re
from typing import Any

import nbformat
from nbformat import NotebookNode

# The line that starts a homework: `hw = Homework("hw1")`.
SETUP_LINE = re.compile(
    r"""^(?P<variable>\w+) *= *[\w.]*Homework\((?:\s*["'](?P<name>.+?)["'])?""", re.M
)


def parse_notebook(content: bytes) -> NotebookNode:
    """Read a notebook without validating it: a copied cell or a stray field does no harm here."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
        if all(isinstance(cell.source, str) and cell.cell_type for cell in notebook.cells):
            return notebook
    except Exception:  # nbformat raises whatever the damage happens to cause
        pass
    raise ValueError("It is not a whole Jupyter notebook: it is cut off, or another kind of file.")


def is_setup(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(SETUP_LINE.search(cell.source))


def grading_metadata(cell: NotebookNode) -> dict[str, Any]:
    return dict(cell.metadata.get("nbgrader") or {})


def find_copies(cells: list[NotebookNode], original: NotebookNode) -> list[NotebookNode]:
    """A released cell and any copies of it in a submission: a copy keeps only the metadata."""
    name = grading_metadata(original).get("grade_id")
    return [
        cell
        for cell in cells
        if cell.get("id") == original.id
        or (
            name
            and cell.metadata.get("nbgrader")
            and cell.metadata.nbgrader.get("grade_id") == name
        )
    ]


def find_cell(cells: list[NotebookNode], original: NotebookNode) -> list[NotebookNode]:
    """The released cell itself if the submission still has it, and otherwise its copies."""
    copies = find_copies(cells, original)
    return [cell for cell in copies if cell.get("id") == original.id] or copies


def positions(cells: list[NotebookNode], wanted: list[NotebookNode]) -> list[int]:
    """Where these very cells stand; `list.index` would confuse a cell with an equal copy."""
    identities = set(map(id, wanted))
    return [index for index, cell in enumerate(cells) if id(cell) in identities]
