"""No handout scrolls sideways on a phone."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from bayesgrid.classroom import course
from bayesgrid.cli import main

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


def open_on_a_phone(lab, folder, out):
    assert main(["handouts", str(folder), "--out", str(out)]) == 0
    with lab.browser.new_context(viewport={"width": WIDTH, "height": 740}) as context:
        page = context.new_page()
        for path in sorted(out.glob("*.html")):
            page.goto(path.as_uri())
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            yield path.name, page


def test_the_lectures_fit(lab, tmp_path):
    for name, page in open_on_a_phone(lab, course.shipped_folder(), tmp_path):
        assert page.evaluate("document.documentElement.scrollWidth") == WIDTH, name


def test_a_wide_table_scrolls_by_itself_to_its_last_column(lab, tmp_path):
    frame = new_output("display_data", {"text/html": WIDE[1]})
    cells = [*map(new_markdown_cell, WIDE), new_code_cell("x", execution_count=1, outputs=[frame])]
    nbformat.write(new_notebook(cells=cells), tmp_path / "00-wide.ipynb")
    for name, page in open_on_a_phone(lab, tmp_path, tmp_path / "out"):
        assert page.evaluate("document.documentElement.scrollWidth") == WIDTH, name
        for cell in page.locator("td:last-child:visible").all():
            cell.scroll_into_view_if_needed()
            assert 0 < cell.bounding_box()["x"] < WIDTH
