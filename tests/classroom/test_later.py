"""Notebooks in later/ are not published, and a lecture may have any name with a first digit."""

from pathlib import Path

import nbformat
import pytest

from bayesgrid.classroom import course
from bayesgrid.classroom.lab import copy_course
from bayesgrid.classroom.later import without_links
from bayesgrid.cli import main


@pytest.mark.parametrize(
    "link",
    [
        "[the *next* [2]](2%20b.ipynb)",
        '[the *next* [2]](./2%20b.ipynb#Recap "A title")',
        "[the *next* [2]](<../2 b.ipynb>)",
        '<a class="x" href="2 b.ipynb">the *next* [2]</a>',
    ],
)
def test_a_link_becomes_its_text(link):
    others = "[1](1.ipynb), [web](https://example.org/2%20b.ipynb), `[code](2%20b.ipynb)`"
    assert without_links(f"In [0, 1), {link}; {others}", {"2 b.ipynb"}) == (
        f"In [0, 1), the *next* [2]; {others}"
    )


def test_a_link_by_reference_becomes_its_text():
    markdown = "[Go on][Next], [next] or [back][1].\n\n[next]: 2.ipynb\n[1]: 1.ipynb"
    assert without_links(markdown, {"2.ipynb"}) == "Go on, next or [back][1].\n\n\n[1]: 1.ipynb"


def test_students_get_the_notebook_and_the_link_once_it_moves_back(
    source, tmp_path, write_notebook
):
    prose = "See [week 2](2.ipynb) and [its homework](homework/hw2.ipynb)."
    write_notebook(source / course.START, prose)
    write_notebook(source / "later/2.ipynb", "# Two")
    write_notebook(source / "later/hw2.ipynb", "# Homework")

    def published(week):
        copied = copy_course(source, tmp_path / week).copied
        start = nbformat.read(tmp_path / week / course.START, as_version=4)
        return {name.name for name in copied} & {"2.ipynb", "hw2.ipynb"}, start.cells[0].source

    assert published("first") == (set(), "See week 2 and its homework.")
    (source / "later/2.ipynb").rename(source / "2.ipynb")
    assert published("second") == ({"2.ipynb"}, "See [week 2](2.ipynb) and its homework.")
    assert nbformat.read(source / course.START, as_version=4).cells[0].source == prose


def test_lectures_sort_by_the_value_of_their_numbers(tmp_path):
    names = ["00-a", "00a-b", "01-c", "01b-d", "2 e", "10-f"]
    for name in names:
        (tmp_path / f"{name}.ipynb").touch()
    assert [path.stem for path in course.find(tmp_path, course.LECTURES)] == names
    assert course.first_lecture(tmp_path) == Path("00-a.ipynb")


def test_links_leave_out_a_held_back_start_notebook(source, monkeypatch, capsys):
    (source / "later").mkdir()
    (source / course.START).rename(source / "later" / course.START)
    monkeypatch.chdir(source)
    assert main(["links", "github.com/O/R"]) == 0
    badge, *rest = capsys.readouterr().out.splitlines()
    assert "01-summaries.ipynb" in badge and "00-start" not in "".join(rest)
