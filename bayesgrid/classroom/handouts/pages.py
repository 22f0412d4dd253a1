"""Write a folder of lectures as linked pages."""

from dataclasses import dataclass
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from jinja2 import Environment, PackageLoader
from pygments.formatters import HtmlFormatter

from bayesgrid.classroom import course
from bayesgrid.classroom.handouts import edits
from bayesgrid.classroom.handouts.cells import render_cell

GENERATOR = "bayesgrid handouts"


@dataclass(frozen=True)
class Handout:
    """One lecture, rendered."""

    file: str
    title: str
    sections: list[dict[str, str]]
    body: str
    answers: list[dict[str, str]]


def write_handouts(folder: Path, out: Path) -> list[Path]:
    """Write index.html and a page for each lecture in `folder`, and return their paths."""
    lectures = course.find(folder, course.LECTURES)
    if not lectures:
        raise ValueError(f"{folder} holds no lectures (notebooks whose names start with a digit).")
    files = {lecture.name: f"{lecture.stem}.html" for lecture in lectures}
    handouts = []
    for lecture in lectures:
        try:
            handouts.append(_render_lecture(folder / lecture, files))
        except (ValueError, nbformat.ValidationError) as error:
            raise ValueError(f"{folder / lecture}: {error}") from error

    templates = Environment(loader=PackageLoader(__package__), autoescape=True)
    templates.globals["generator"] = GENERATOR
    templates.globals["code_colors"] = HtmlFormatter(style="xcode").get_style_defs(".highlight")
    pages = {"index.html": templates.get_template("index.html").render(handouts=handouts)}
    lecture_page = templates.get_template("lecture.html")
    padded = [None, *handouts, None]
    for before, handout, after in zip(padded, handouts, padded[2:], strict=False):
        pages[handout.file] = lecture_page.render(handout=handout, before=before, after=after)

    return _save({out / name: text for name, text in pages.items()})


def _save(pages: dict[Path, str]) -> list[Path]:
    """Replace earlier handouts, but never another page, such as a course site's own index."""
    for path in pages:
        if path.exists() and f'content="{GENERATOR}"'.encode() not in path.read_bytes():
            raise ValueError(f"{path} is not a handout and would be lost. Choose another --out.")
    for path, text in pages.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return list(pages)


def _render_lecture(path: Path, files: dict[str, str]) -> Handout:
    page = BeautifulSoup("", "html.parser")
    for number, cell in enumerate(nbformat.read(path, as_version=4).cells, start=1):
        try:
            # Parsed alone, so that a tag left open in one cell cannot swallow the next.
            page.append(BeautifulSoup(render_cell(cell), "html.parser"))
        except ValueError as error:
            raise ValueError(f"cell {number}: {error}") from error
    edits.name_headings(page)
    edits.point_links_at(page, files)
    edits.embed_pictures(page, path.parent)
    sections = [{"id": str(h["id"]), "html": h.decode_contents()} for h in page.find_all("h2")]
    answers = edits.collect_answers(page)
    edits.group_choices(page)
    title = page.h1.get_text() if page.h1 else path.stem
    return Handout(files[path.name], title, sections, str(page), answers)
