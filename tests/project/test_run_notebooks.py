"""The tool behind `make notebooks`, and the sanitiser that it shares with nbval."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tools.run_notebooks import main, sanitize


def save(path, *sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


def test_a_second_run_leaves_no_diff(tmp_path):
    path = save(
        tmp_path / "lecture.ipynb",
        "import ipywidgets\nipywidgets.IntSlider(3)",
        "import warnings\nwarnings.warn('coarse grid')\nobject()",
        "print(6 * 7)",
    )
    assert main([str(path)]) == 0
    first = path.read_bytes()
    assert main([str(path)]) == 0
    assert path.read_bytes() == first
    saved = nbformat.read(path, as_version=4)
    assert saved.cells[2].outputs[0].text == "42\n"
    assert "widgets" not in saved.metadata


def test_a_notebook_that_raises_is_left_as_it_was(tmp_path, capsys):
    path = save(tmp_path / "broken.ipynb", "1 + 1", "1 / 0")
    before = path.read_bytes()
    assert main([str(path)]) == 1
    assert path.read_bytes() == before
    assert "ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    ["[0.629, 0.918]", "6.78e-40", "100,000 draws", "<Figure size 640x480 with 1 Axes>", "at 0.75"],
)
def test_the_sanitiser_hides_no_number(text):
    assert sanitize(text) == text


def test_the_sanitiser_keeps_the_words_and_numbers_of_a_warning():
    warning = "/tmp/ipykernel_812/3141592.py:2: GridWarning: 58.5% is cut off"
    assert sanitize(warning) == "<cell>:2: GridWarning: 58.5% is cut off"
