"""`bayesgrid handouts` runs the lectures that hold explorers, and says which it could not."""

import json

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from bayesgrid.classroom.handouts import lecture_run, write_handouts
from bayesgrid.classroom.handouts.pages import render_site_pages
from bayesgrid.classroom.handouts.prose import prose_around
from bayesgrid.cli import main

SET_UP = """
from ipywidgets import IntSlider, ToggleButtons
from bayesgrid.explore import Explorer
from bayesgrid.plot import Panel, Scene

def says(**values):
    return Scene([Panel([], (0, 1), (0, 1))], "Nothing.", str(max(values.values())))
"""


def code(source, *outputs):
    return new_code_cell(source, execution_count=1, outputs=list(outputs))


def saved_explorer(source, *sentences):
    """A cell as it is saved after showing an explorer for each sentence."""
    outputs = []
    for sentence in sentences:
        outputs += [{"image/png": ""}, {"text/html": f'<p class="bg-still">{sentence}</p>'}]
    return code(source, *(new_output("display_data", data) for data in outputs))


@pytest.fixture
def build(tmp_path, write_notebook, capsys):
    """Run the command on lectures, each a list of cells. Return their pages and its warnings."""

    def run(*lectures, set_up=SET_UP):
        for number, cells in enumerate(lectures):
            write_notebook(tmp_path / f"{number} mine.ipynb", code(set_up), *cells)
        assert main(["handouts", str(tmp_path), "--out", str(tmp_path / "out")]) == 0
        paths = sorted(tmp_path.glob("out/*mine.html"))
        pages = [BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser") for path in paths]
        progress, *warnings = capsys.readouterr().err.split("bayesgrid: warning: ")
        assert "Drawing the explorers: 100%" in progress
        return pages, warnings

    return run


def shows(most, sentence="0"):
    return saved_explorer(f"Explorer(says, {{'x': IntSlider(max={most})}})", sentence)


def stops(page):
    """For each still picture, the labels of its explorer's first control, or else None."""
    found = []
    for still in page.select(".still"):
        box = still.find_next_sibling(True)
        name = box.get("data-frames") if box else None
        found.append(name and json.loads(page.find(id=name).string)["controls"][0]["labels"])
    return found


def test_a_lecture_runs_in_its_folder_as_far_as_its_last_explorer(build, tmp_path):
    (tmp_path / "most.txt").write_text("2")
    error = new_output("error", ename="ZeroDivisionError", evalue="", traceback=[])
    two = saved_explorer(f"display({shows(1).source})\n{shows(3).source}", "0", "0")
    (page,), warnings = build(
        [
            shows("int(open('most.txt').read())"),
            code("1 / 0", error),
            two,
            "Set **x** to $1{,}234$.",
            shows(2999),
            code("open('ran.txt', 'w')"),
        ]
    )
    *small, large = stops(page)
    assert small == [list("012"), list("01"), list("0123")]
    assert "1234" in large
    (line,) = page.select(".finer")
    assert "open 0 mine.ipynb" in line.text
    assert warnings == []
    assert not (tmp_path / "ran.txt").exists()


def test_on_a_site_the_line_under_fewer_stops_opens_the_notebook(tmp_path, write_notebook):
    write_notebook(tmp_path / "1 mine.ipynb", code(SET_UP), shows(2999))
    page = BeautifulSoup(render_site_pages(tmp_path, "Mine")["1 mine.html"], "html.parser")
    assert page.select_one(".finer a")["href"] == "live/lab/index.html?path=1%20mine.ipynb"


def test_what_cannot_be_run_keeps_its_picture_and_is_reported(build):
    buttons = "Explorer(says, {name: ToggleButtons(options=range(7)) for name in 'abcde'})"
    pages, warnings = build(
        [shows(1), code("import not_installed"), shows(2)],
        [code("import os; os._exit(1)"), shows(1)],
        [saved_explorer("3", "0"), saved_explorer(buttons, "0"), shows(1, sentence="Another.")],
    )
    assert list(map(stops, pages)) == [[["0", "1"], None], [None], [None, None, ["0", "1"]]]
    assert pages[1].script is None
    expected = [
        "0 mine.ipynb: cell 3 raised ModuleNotFoundError: No module named 'not_installed'.",
        "1 mine.ipynb: the kernel stopped at cell 2",
        "2 mine.ipynb: cell 2 no longer shows the explorers",
        "2 mine.ipynb: cell 3: its explorer keeps its saved picture. ValueError: The controls",
        "2 mine.ipynb: cell 4: its explorer no longer opens with the saved sentence",
    ]
    for words, warning in zip(expected, warnings, strict=True):
        assert words in warning


def test_a_cell_that_never_ends_is_given_up(build, monkeypatch):
    monkeypatch.setattr(lecture_run, "CELL_SECONDS", 1)
    (page,), (warning,) = build([shows(1)], set_up="import time; time.sleep(1000)")
    assert stops(page) == [None]
    assert "cell 1 was still running" in warning


@pytest.mark.parametrize(("last", "still"), [(shows(1), True), (code("1"), False)])
def test_nothing_is_run_for_still_pictures_or_with_no_explorer(
    tmp_path, write_notebook, last, still
):
    write_notebook(tmp_path / "1.ipynb", code("open('ran.txt', 'w')"), last)
    _, page = write_handouts(tmp_path, tmp_path / "out", still=still)
    assert "<script" not in page.read_text(encoding="utf-8")
    assert not (tmp_path / "ran.txt").exists()


def test_the_text_around_an_explorer_is_told_apart():
    sources = ["a\n## b", "c", None, "**d**", None, "<details>e</details>f", "g\n## h"]
    cells = [code("") if source is None else new_markdown_cell(source) for source in sources]
    assert [text.split() for text in prose_around(cells, 4)] == [
        ["d", "f"],
        ["e"],
        ["b", "c", "d", "ef", "g"],
    ]
