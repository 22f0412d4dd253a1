"""Write a folder of lectures as linked pages."""

import hashlib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import nbformat
from bs4 import BeautifulSoup
from jinja2 import ChoiceLoader, Environment, PackageLoader
from markupsafe import Markup, escape
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from bayesgrid.classroom import course
from bayesgrid.classroom.handouts import edits
from bayesgrid.classroom.handouts.cell_html import render_cell
from bayesgrid.classroom.handouts.explorers import record_explorers
from bayesgrid.classroom.handouts.lecture_run import Recording
from bayesgrid.classroom.handouts.markdown import draw_formulas_in
from bayesgrid.classroom.later import as_published
from bayesgrid.common.files import write_whole

GENERATOR = "bayesgrid handouts"
SCRIPTS = ["picture.js", "drag.js", "typing.js", "explorer.js"]


@dataclass(frozen=True)
class Handout:
    """One lecture, rendered."""

    notebook: str
    file: str
    title: str
    question: str
    sections: list[dict[str, str]]
    body: BeautifulSoup
    answers: list[dict[str, str]]


def write_handouts(folder: Path, out: Path, *, still: bool = False) -> list[Path]:
    """Write index.html and a page for each lecture in `folder`, and return their paths.

    Lectures with explorers are run, to draw their frames, unless the pictures are to be `still`.
    Earlier handouts are replaced, but never another page, such as a course site's own index.
    """
    names = [_file_name(lecture) for lecture in course.find(folder, course.LECTURES)]
    for path in (out / name for name in ["index.html", *names]):
        content = path.read_bytes() if path.exists() else b""
        if content and f'content="{GENERATOR}"'.encode() not in content:
            raise ValueError(f"{path} is not a handout and would be lost. Choose another --out.")
    pages = _render_pages(folder, "index.html", {}, still)
    for name, text in pages.items():
        write_whole(out / name, text.encode())
    return [out / name for name in pages]


def render_site_pages(folder: Path, title: str, *, still: bool = False) -> dict[str, str]:
    """A site's front page and handouts, by file name, with links to the live notebooks."""
    files = course.find(folder, *course.FOR_STUDENTS)
    live = {name.as_posix(): course.live_address(name) for name in files}
    homework = {
        name.as_posix(): _title(folder / name) for name in course.find(folder, course.HOMEWORK)
    }
    return _render_pages(
        folder, "site.html", live, still, title=title, homework=homework, generator="bayesgrid site"
    )


def _render_pages(
    folder: Path, index: str, live: dict[str, str], still: bool, **values: object
) -> dict[str, str]:
    """Fill the template `index`, and one for each lecture. `live` gives files their addresses."""
    lectures = course.find(folder, course.LECTURES)
    if not lectures:
        raise ValueError(f"{folder} holds no lectures (notebooks whose names start with a digit).")
    addresses = live | {lecture.name: quote(_file_name(lecture)) for lecture in lectures}
    notebooks, handouts = {}, []
    for lecture in lectures:
        path, published = folder / lecture, as_published(folder, lecture)
        with _naming_faults(path):
            notebooks[path] = nbformat.reads(published.decode(), as_version=4)
            handouts.append(_render_lecture(path, notebooks[path], addresses))
    recordings = {} if still else record_explorers(notebooks)

    templates = _templates(live=live, still=still, **values)
    pages = {"index.html": templates.get_template(index).render(handouts=handouts)}
    lecture_page = templates.get_template("lecture.html")
    padded = [None, *handouts, None]
    for before, handout, after in zip(padded, handouts, padded[2:], strict=False):
        with _naming_faults(path := folder / handout.notebook):
            frames = _add_explorers(handout, recordings.get(path, []), templates)
        pages[handout.file] = lecture_page.render(
            handout=handout, before=before, after=after, frames=frames
        )
    return pages


def _templates(**values: object) -> Environment:
    """The pages' templates, which can also include the notebook explorer's own files."""
    shared = PackageLoader("bayesgrid", "explore/widget/static")
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(__package__), shared]), autoescape=True
    )
    templates.filters["with_formulas"] = lambda text: Markup(draw_formulas_in(str(escape(text))))
    script = "\n".join(templates.get_template(name).render() for name in SCRIPTS)
    templates.globals.update(
        generator=GENERATOR,
        code_colors=HtmlFormatter(style="xcode").get_style_defs(".highlight"),
        script=script,
        # The pages allow only this script to run, and none that a notebook holds.
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    templates.globals.update(values)
    return templates


def _add_explorers(
    handout: Handout, recordings: list[Recording | None], templates: Environment
) -> dict[str, Recording]:
    """Put each explorer's controls after its still picture, and return the recordings by id."""
    template = templates.get_template("explorer.html")
    frames: dict[str, Recording] = {}
    for still, recording in zip(handout.body.select(".cell > .still"), recordings, strict=False):
        if recording:
            frames[name := f"explorer-{len(frames) + 1}"] = recording
            markup = template.render(id=name, recording=recording, notebook=handout.notebook)
            still.insert_after(BeautifulSoup(markup, "html.parser"))
    return frames


def _file_name(lecture: Path) -> str:
    return f"{lecture.stem}.html"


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


def _render_lecture(path: Path, notebook: NotebookNode, addresses: dict[str, str]) -> Handout:
    page = BeautifulSoup("", "html.parser")
    for number, cell in enumerate(notebook.cells, start=1):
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
    return Handout(path.name, _file_name(path), title, question, sections, page, answers)
