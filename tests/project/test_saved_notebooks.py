"""What nbval cannot see in the saved notebooks that the kit ships."""

import nbformat
import pytest
from nbval.plugin import find_comment_markers, find_metadata_tags

from tests.lectures import lecture_files

NOTEBOOKS = lecture_files.FOLDER
PATHS = [*lecture_files.PATHS, *sorted(NOTEBOOKS.glob("[!.]*/hw[0-5].ipynb"))]


def name(path):
    return path.relative_to(NOTEBOOKS).as_posix()


@pytest.fixture
def notebook(path):
    return nbformat.read(path, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_there_are_notebooks_to_check():
    assert NOTEBOOKS / "00-start-here.ipynb" in PATHS


@pytest.mark.parametrize(
    "path", [path for path in PATHS if path.parent.name != "homework"], ids=name
)
def test_every_cell_was_run_once_in_order(notebook):
    """nbval compares nothing for a cell saved unexecuted. `make notebooks` fixes this.

    Only the students' homework is saved unrun, so that the grader can tell if they never ran it.
    """
    counts = [cell.execution_count for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1))


@pytest.mark.parametrize("path", PATHS, ids=name)
def test_no_cell_opts_out_of_nbval(notebook):
    for cell in code_cells(notebook):
        markers = {*find_comment_markers(cell.source), *find_metadata_tags(cell.metadata)}
        assert not markers & {("skip", True), ("check", False)}, cell.source


@pytest.mark.parametrize("path", PATHS, ids=name)
def test_it_is_valid_and_holds_no_widget_state(notebook):
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert "widgets" not in notebook.metadata
