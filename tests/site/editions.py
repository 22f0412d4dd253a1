"""A small course, in a first edition and a corrected one."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.browser.rehearsal import write_talks

LECTURE, HOMEWORK, UNCHANGED = "01-lecture.ipynb", "homework/hw1.ipynb", "homework/hw0.ipynb"
LINKING = "02-links.ipynb"
ADDED = "homework/hw2.ipynb"  # only in the second edition


def write_course(folder, edition):
    """Each notebook has a heading and two code cells. One links to ADDED, once that is out."""
    headings = {LECTURE: edition, HOMEWORK: edition, UNCHANGED: "Only", LINKING: "Next"}
    if edition == "Second":
        headings |= {ADDED: edition, LINKING: f"[Next]({ADDED})"}
    for name in "homework", "data":
        (folder / name).mkdir(parents=True)
    (folder / "data/edition.txt").write_text(f"{edition} data")
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    for name, heading in headings.items():
        cells = [new_markdown_cell(f"# {heading} edition")]
        cells += [new_code_cell(f"x = {count}", execution_count=count) for count in (1, 2)]
        for number, cell in enumerate(cells):
            cell.id = f"cell-{number}"
        nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), folder / name)
    write_talks(folder)
    return folder


class Host:
    """A folder that is being served at `origin`, and the built sites that it can show."""

    def __init__(self, sites, root, origin):
        self.sites, self.root, self.origin = sites, root, origin
        self.address = f"{origin}/course/"

    def publish(self, edition, name="course"):
        (self.root / name).unlink(missing_ok=True)
        (self.root / name).symlink_to(self.sites[edition])
