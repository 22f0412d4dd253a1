"""Write a folder of lectures as linked pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import nbformat
from bs4 import BeautifulSoup
from jinja2 import Environment, PackageLoader
from pygments.formatters import HtmlFormatter

from bayesgrid.classroom import course
from bayesgrid.classroom.handouts import edits
from bayesgrid.classroom.handouts.cell_html import render_cell
from bayesgrid.common.files import write_whole

GENERATOR = "bayesgrid handouts"


@dataclass(frozen=True)
class Handout:
    """One lecture, rendered."""

    notebook: str
    file: str
    title: str
    question: str
    sections: list[dict[str, str]]
    body: str
    answers: list[dict[str, str]]


def write_handouts(folder: Path, out: Path) -> list[Path]:
    """Write index.html and a page for each lecture in `folder`, and return their paths.

    Earlier handouts are replaced, but never another page, such as a course site's own index.
    """
    pages = {out / name: text for name, text in _render_pages(folder, "index.html", {}).items()}
    for path in pages:
        content = path.read_bytes() if path.exists() else b""
        if content and f'content="{GENERATOR}"'.encode() not in content:
            raise ValueError(f"{path} is not a handout and would be lost. Choose another --out.")
    for path, text in pages.items():
        write_whole(path, text.encode())
    return list(pages)


def render_site_pages(folder: Path, title: str) -> dict[str, str]:
    """A site's front page and handouts, by file name, with links to the live notebooks."""
    files = course.find(folder, *course.FOR_STUDENTS)
    live = {name.as_posix(): course.live_address(name) for name in files}
    homework = {
        name.as_posix(): _title(folder / name) for name in course.find(folder, course.HOMEWORK)
    }
    return _render_pages(
        folder, "site.html", live, title=title, homework=homework, generator="bayesgrid site"
    )


def _render_pages(
    folder: Path, index: str, live: dict[str, str], **values: object
) -> dict[str, str]:
    """Fill the template `index`, and one for each lecture. `live` gives files their addresses."""
    lectures = course.find(folder, course.LECTURES)
    if not lectures:
        raise ValueError(f"{folder} holds no lectures (notebooks whose names start with a digit).")
    addresses = live | {lecture.name: quote(f"{lecture.stem}.html") for lecture in lectures}
    handouts = []
    for lecture in lectures:
        with _naming_faults(folder / lecture):
            handouts.append(_render_lecture(folder / lecture, addresses))

    templates = Environment(loader=PackageLoader(__package__), autoescape=True)
    templates.globals.update({"generator": GENERATOR, "live": live, **values})
    templates.globals["code_colors"] = HtmlFormatter(style="xcode").get_style_defs(".highlight")
    pages = {"index.html": templates.get_template(index).render(handouts=handouts)}
    lecture_page = templates.get_template("lecture.html")
    padded = [None, *handouts, None]
    for before, handout, after in zip(padded, handouts, padded[2:], strict=False):
        pages[handout.file] = lecture_page.render(handout=handout, before=before, after=after)
    return pages


@contextmanager
def _naming_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, nbformat.ValidationError) as error:
        raise ValueError(f"{path}: {error}") from error


def _title(path: Path) -> str:
    """A notebook's first heading, or else its name."""
    with _naming_faults(path):
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type == "markdown" and (
                h1 := BeautifulSoup(render_cell(cell), "html.parser").h1
            ):
                return h1.get_text()
    return path.stem


def _render_lecture(path: Path, addresses: dict[str, str]) -> Handout:
    page = BeautifulSoup("", "html.parser")
    for number, cell in enumerate(nbformat.read(path, as_version=4).cells, start=1):
        try:
            # Parsed alone, so that a tag left open in one cell cannot swallow the next.
            page.append(BeautifulSoup(render_cell(cell), "html.parser"))
        except ValueError as error:
            raise ValueError(f"cell {number}: {error}") from error
    edits.name_headings(page)
    edits.point_links_at(page, addresses)
    edits.let_tables_scroll(page)
    edits.embed_pictures(page, path.parent)
    sections = [{"id": str(h["id"]), "html": h.decode_contents()} for h in page.find_all("h2")]
    answers = edits.collect_answers(page)
    edits.group_choices(page)
    title = page.h1.get_text() if page.h1 else path.stem
    opening = page.select_one("h1 + p > strong:only-child")
    question = opening.decode_contents() if opening else ""
    return Handout(path.name, f"{path.stem}.html", title, question, sections, str(page), answers)
