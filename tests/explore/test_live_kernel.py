"""An explorer in a real kernel: what it saves, and what it leaves behind."""

import re

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from scipy import stats

SET_UP = """
import comm, ipywidgets, bayesgrid as bg
def draw(slope, lift):
    panel = bg.plot.Panel([bg.plot.Curve([0, 1], [lift, slope])], (0, 1), (0, 10))
    return bg.plot.Scene([panel], alt="A line.", caption=f"<b>{slope}</b>")
older = ipywidgets.IntSlider(1)
"""
SHOW = 'bg.explore.Explorer(draw, {"slope": ipywidgets.IntSlider(3), "lift": older})'
COUNT = "print(len(comm.get_comm_manager().comms), older.comm is not None)"


@pytest.fixture(scope="module")
def notebook():
    sources = [SET_UP, *[SHOW, COUNT] * 3, SHOW + "  # another cell", COUNT]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    return NotebookClient(notebook, store_widget_state=False).execute()


def test_running_a_cell_again_frees_its_own_widgets_and_no_others(notebook):
    first, second, third, other = (cell.outputs[0].text.split() for cell in notebook.cells[2::2])
    assert first == second == third
    assert int(other[0]) > int(first[0])
    assert other[1] == "True"


def test_saved_outputs_differ_only_in_the_model_id(notebook):
    first, second = (
        [{kind: data for kind, data in output.data.items() if "widget" not in kind} for output in o]
        for o in (notebook.cells[1].outputs, notebook.cells[3].outputs)
    )
    assert first == second
    assert [output["text/plain"].split("\n")[0] for output in first[1:]] == ["A line.", "<b>3</b>"]


def test_nbconvert_shows_one_picture_and_its_sentence_as_text(notebook):
    html, _ = HTMLExporter().from_notebook_node(nbformat.v4.new_notebook(cells=notebook.cells[1:2]))
    assert html.count('src="data:image/png') == 1
    assert "&lt;b&gt;3&lt;/b&gt;" in html
    assert html.count("Run All Cells") == 1


def test_a_saved_explorer_has_no_css_for_a_sanitiser_to_show_as_text(notebook):
    saved = "".join(output.data.get("text/html", "") for output in notebook.cells[1].outputs)
    assert set(re.findall(r"<(\w+)", saved)) <= {"p", "em", "span"}


@pytest.mark.parametrize(
    "lack",
    [
        "import ipywidgets; ipywidgets.__version__ = '7.7.1'; sys.modules['comm'] = None",
        "sys.modules['anywidget'] = None",
        "sys.modules['google.colab'] = sys",
    ],
)
def test_without_live_widgets_it_shows_the_picture_and_says_why(lack):
    show = "explorer = bg.explore.hypothesis()\nexplorer.set(threshold=0.75)\nexplorer"
    cells = [nbformat.v4.new_code_cell(f"import sys, bayesgrid as bg\n{lack}\n{show}")]
    [cell] = NotebookClient(nbformat.v4.new_notebook(cells=cells)).execute().cells
    picture, words = cell.outputs
    assert "image/png" in picture.data
    sentence, explanation = words.data["text/plain"].splitlines()
    assert f"{stats.beta(15, 4).cdf(0.75):.3f}" in sentence
    assert "need JupyterLab" in explanation
