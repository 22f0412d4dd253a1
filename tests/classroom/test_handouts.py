import base64
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_output

from bayesgrid.classroom import course
from bayesgrid.classroom.handouts import write_handouts

PICTURE = base64.b64encode(b"a picture").decode()


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def formulas(page):
    return [svg["aria-label"] for svg in page.select(".math svg:has(path)")]


def shows(*outputs):
    return new_code_cell("show()", execution_count=1, outputs=list(outputs))


@pytest.fixture
def handout(source, tmp_path, write_notebook):
    """Render cells as the first lecture of a small course."""

    def render(*cells):
        write_notebook(source / course.START, *cells)
        return read(write_handouts(source, tmp_path / "out")[1]).main

    return render


def test_mathematics_is_drawn_in_prose_tables_and_raw_html(handout):
    page = handout(
        r"If $a_1 < b_1$ then $$\frac{1}{2}$$",
        "| x |\n|---|\n| $P(A \\mid B)$ |",
        "<details><summary>Is $θ < 0.5$ or $θ > 0.6$?</summary>\n\nSince $c$.\n\n</details>",
        r"\begin{aligned} d &= 1 \\ e &= 2 \end{aligned}",
    )
    page.select_one(".notes").decompose()
    assert formulas(page)[:-1] == [
        "a_1 < b_1",
        r"\frac{1}{2}",
        r"P(A \mid B)",
        "θ < 0.5",
        "θ > 0.6",
        "c",
    ]
    assert len(page.select(".math.display")) == 2
    assert "$" not in page.get_text()


def test_prices_and_code_are_not_mathematics(handout):
    page = handout(r"From \$5 to \$6, or `d$a + d$b`.", "<p><code>d$a + d$b</code></p>")
    assert formulas(page) == []
    assert "From $5 to $6, or d$a + d$b." in page.get_text()


def test_code_and_printed_text_stay_text(handout):
    markup = "<b>$1 & $2</b>"
    output = new_output("stream", name="stdout", text=markup)
    page = handout(new_code_cell(f"print({markup!r})", execution_count=1, outputs=[output]))
    assert page.get_text().count(markup) == 2
    assert page.b is None


def test_a_figure_keeps_its_description(handout):
    metadata = {"image/png": {"alt": 'A "flat" prior'}}
    page = handout(shows(new_output("display_data", {"image/png": PICTURE}, metadata=metadata)))
    assert page.img.attrs == {"alt": 'A "flat" prior', "src": f"data:image/png;base64,{PICTURE}"}


def test_local_pictures_are_embedded_and_remote_ones_described(handout, source):
    (source / "data/a b.png").write_bytes(b"a picture")
    page = handout("![local](data/a%20b.png) ![a badge](https://example.org/badge.svg)")
    assert [image["src"] for image in page("img")] == [f"data:image/png;base64,{PICTURE}"]
    assert "[a badge]" in page.get_text()


def test_answers_stay_folded_and_are_repeated_as_numbered_notes(handout):
    page = handout(
        "Which?\n\n<details><summary>Mean</summary>\n\n**No.**\n\n</details>\n"
        "<details><summary>Mode</summary>\n\nYes.\n\n</details>",
        "Next idea.",
    )
    assert [summary["data-note"] for summary in page("summary")] == ["1", "2"]
    assert [answer.get_text().strip() for answer in page.select(".answer")] == ["No.", "Yes."]
    notes = [note.get_text(" ", strip=True) for note in page.select(".note")]
    assert notes == ["Mean No.", "Mode Yes."]
    assert page.select("details[open]") == []
    assert [len(group("details")) for group in page.select(".choices")] == [2]


def test_links_go_to_handouts_and_other_files_are_named(handout):
    page = handout("[next](./01-summaries.ipynb#Recap), [Homework](homework/hw1.ipynb), [up](#Top)")
    assert [link["href"] for link in page("a")] == ["01-summaries.html#Recap", "#Top"]
    assert "Homework (homework/hw1.ipynb)" in page.get_text()


@pytest.mark.parametrize(
    ("cell", "cause"),
    [(new_code_cell("1 + 1"), "it has not been run"), (r"$x^$", r"the formula \$x\^\$")],
)
def test_a_fault_names_its_notebook_and_cell(handout, tmp_path, cell, cause):
    with pytest.raises(ValueError, match=rf"00-start-here.ipynb: cell 2: {cause}"):
        handout("# Title", cell)
    assert not (tmp_path / "out").exists()


def test_earlier_handouts_are_replaced_but_other_pages_are_not(handout, tmp_path):
    handout("First")
    assert handout("Second").get_text().strip() == "Second"
    (tmp_path / "out/index.html").write_text("My course site")
    with pytest.raises(ValueError, match=r"index\.html is not a handout"):
        handout("Third")
    assert (tmp_path / "out/index.html").read_text() == "My course site"


@pytest.mark.parametrize("written", [0, 20])
def test_an_interrupted_run_does_not_block_the_next(handout, monkeypatch, written):
    def interrupt(path, content):
        with path.open("wb") as file:
            file.write(content[:written])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "write_bytes", interrupt)
        handout("First")
    assert handout("Second").get_text().strip() == "Second"


def test_an_empty_page_is_replaced(handout, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/00-start-here.html").touch()
    assert handout("First").get_text().strip() == "First"


def test_a_cut_off_notebook_is_named(source, tmp_path):
    (source / "01-summaries.ipynb").write_text('{"cells": [')
    with pytest.raises(ValueError, match=r"01-summaries\.ipynb: .*JSON"):
        write_handouts(source, tmp_path / "out")


def test_the_real_lectures_stand_alone_with_every_link_working(tmp_path):
    paths = write_handouts(course.shipped_folder(), tmp_path, still=True)
    pages = {path.name: read(path) for path in paths}
    assert len(pages) > 8
    for name, page in pages.items():
        assert page.select("script, link, iframe, img:not([src^='data:']), img[alt='']") == []
        for link in page.select("a:not([href^='http'])"):
            address = urlsplit(link["href"])
            target = pages[address.path or name]
            assert not address.fragment or target.find(id=unquote(address.fragment)), link
        for code in page.select("style, pre, code"):
            code.decompose()
        assert "$" not in page.get_text(), name
