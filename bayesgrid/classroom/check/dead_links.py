"""Find a notebook's links that lead to no file, or to no heading in another notebook."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from bayesgrid.classroom import course
from bayesgrid.classroom.check.notebooks import home, read
from bayesgrid.common.own_course import OwnCourse, held_back


def dead_links(notebook: NotebookNode, path: Path) -> list[str]:
    """The dead links of the notebook saved at `path`. Links to the web are not tried."""
    place, own = home(path), OwnCourse.around(path)
    if own and place.parent == own.private.resolve():  # A master's links are its copy's.
        place = own.notebooks.resolve() / "homework" / place.name
    dead = []
    for link in dict.fromkeys(_links(notebook)):
        address = urlsplit(link)
        if address.scheme or address.netloc:
            continue
        target = _locate(place.parent / unquote(address.path)) if address.path else path
        if target is None or not _has_anchor(target, unquote(address.fragment)):
            dead.append(link)
        elif own and address.path and not _is_for_students(target, own.notebooks):
            dead.append(f"{link} (students do not get it: move it to notebooks/data/)")
    return dead


def _is_for_students(target: Path, notebooks: Path) -> bool:
    """Whether the file or folder is published, or will be once it moves back from `later/`."""
    files = [notebooks / name for name in course.find(notebooks, *course.FOR_STUDENTS)]
    files += held_back(notebooks).values()
    return any(file.resolve().is_relative_to(target) for file in files)


def _pages(notebook: NotebookNode) -> Iterator[BeautifulSoup]:
    render = MarkdownWithMath(renderer=IPythonRenderer(escape=False, exclude_anchor_links=True))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            # A picture pasted into a cell is not a file.
            source = cell.source.replace("attachment:", "data:")
            yield BeautifulSoup(render.render(source), "html.parser")


def _links(notebook: NotebookNode) -> Iterator[str]:
    for page in _pages(notebook):
        for tag in page.select("a[href], img[src]"):
            yield str(tag["href" if tag.name == "a" else "src"])


def _locate(target: Path) -> Path | None:
    """The file that will be at `target` once nothing is held back."""
    target = target.resolve()
    if target.exists():
        return target
    waiting = (held_back(folder).get(target.name) for folder in target.parents[:2])
    return next((path for path in waiting if path and home(path) == target), None)


def _has_anchor(target: Path, anchor: str) -> bool:
    if not anchor or target.suffix != ".ipynb":
        return True
    try:
        pages = list(_pages(read(target)))
    except ValueError:
        return False
    headings = (heading for page in pages for heading in page.find_all(re.compile(r"^h\d$")))
    if anchor in (heading.get_text().replace(" ", "-") for heading in headings):
        return True
    return any(page.find(True, {key: anchor}) for page in pages for key in ("id", "name"))
