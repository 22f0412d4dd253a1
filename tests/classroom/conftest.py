import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook


@pytest.fixture
def write_notebook():
    """Save cells as a notebook. A string stands for a Markdown cell."""

    def write(path, *cells):
        path.parent.mkdir(parents=True, exist_ok=True)
        cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        nbformat.write(new_notebook(cells=cells), path)

    return write


@pytest.fixture
def source(tmp_path, write_notebook):
    """A small course, with the files that must stay behind."""
    folder = tmp_path / "source"
    for name in [
        "00-start-here.ipynb",
        "01-summaries.ipynb",
        "homework/hw1.ipynb",
        "instructor/hw1.ipynb",
        "private-master.ipynb",
        "data/.ipynb_checkpoints/old.ipynb",
    ]:
        write_notebook(folder / name, f"# {name}")
    (folder / "data/counts.csv").write_text("count\n3\n")
    return folder
