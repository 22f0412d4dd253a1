"""No handout scrolls sideways on a phone."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from bayesgrid.cli import main
from tests.browser.handout import open_handout

WIDTH = 360
CELLS = "".join(f"<td>column{number}</td>" for number in range(20))
TABLE = "| probability " * 20 + "|\n" + "|---" * 20 + "|\n" + "| 0.123 " * 20 + "|"
WIDE = [
    TABLE,
    f"<table><tr>{CELLS}</tr></table>",
    f"<details open><summary>Answer</summary>\n\n{TABLE}\n\n</details>",
    f"`{'a_long_name' * 10}` and https://example.org/{'x' * 100}",
    "$$" + " + ".join(f"x_{{{number}}}" for number in range(40)) + "$$",
]


def open_on_a_phone(lab, folder, pattern="*.html"):
    for path in sorted(folder.glob(pattern)):
        with open_handout(lab, path, viewport={"width": WIDTH, "height": 740}) as handout:
            handout.page.evaluate(
                "document.querySelectorAll('details').forEach(d => d.open = true)"
            )
            yield path.name, handout.page


def test_the_lectures_fit_and_their_tables_can_be_read(lab, handouts):
    shrunk = """formulas => formulas.filter(svg => {
        const wanted = parseFloat(svg.style.width) * parseFloat(getComputedStyle(svg).fontSize);
        return svg.getBoundingClientRect().width < 0.99 * wanted;
    }).length"""
    for name, page in open_on_a_phone(lab, handouts):
        assert page.evaluate("document.documentElement.scrollWidth") == WIDTH, name
        assert page.locator("table .math svg:visible").evaluate_all(shrunk) == 0, name


def test_text_is_not_squeezed_beside_a_picture(lab, tmp_path):
    picture = '<span style="float:right; width:200px; height:99px"></span>'
    cell = new_markdown_cell(f"{picture}<i>{'word ' * 5}</i>")
    nbformat.write(new_notebook(cells=[cell]), tmp_path / "00-float.ipynb")
    assert main(["handouts", str(tmp_path), "--out", str(tmp_path)]) == 0
    for _, page in open_on_a_phone(lab, tmp_path, "00-float.html"):
        assert page.locator("i").evaluate("words => words.getClientRects().length") == 1


def test_a_wide_table_scrolls_by_itself_to_its_last_column(lab, tmp_path):
    frame = new_output("display_data", {"text/html": WIDE[1]})
    cells = [*map(new_markdown_cell, WIDE), new_code_cell("x", execution_count=1, outputs=[frame])]
    nbformat.write(new_notebook(cells=cells), tmp_path / "00-wide.ipynb")
    assert main(["handouts", str(tmp_path), "--out", str(tmp_path / "out")]) == 0
    for name, page in open_on_a_phone(lab, tmp_path / "out"):
        assert page.evaluate("document.documentElement.scrollWidth") == WIDTH, name
        for cell in page.locator("td:last-child:visible").all():
            cell.scroll_into_view_if_needed()
            assert 0 < cell.bounding_box()["x"] < WIDTH
