"""Show a file that a student handed in, as text or a picture and never as a live page."""

import mimetypes
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.judge.work import parts_of, shortened
from bayesgrid.homework.grade.report.pages import templates
from bayesgrid.homework.grade.results import Part
from bayesgrid.homework.notebooks import is_setup, parse_notebook

# A browser shows these by itself. SVG is not among them, since it can hold a script.
_SHOWN_WHOLE = ("application/pdf", "image/png", "image/jpeg", "image/gif", "image/webp")
_TEXT = (".txt", ".md", ".py", ".r", ".rmd", ".qmd", ".csv", ".tex")


def preview(folder: Folder, path: Path) -> dict[str, Any]:
    """The type under which the browser may open a file, and HTML for what it may not."""
    kind = mimetypes.guess_type(path)[0]
    if kind in _SHOWN_WHOLE:
        return {"type": kind, "html": ""}
    macros: Any = templates.get_template("parts.html").module
    return {"type": "application/octet-stream", "html": macros.work(_parts(folder, path), folder)}


def _parts(folder: Folder, path: Path) -> list[Part]:
    suffix = path.suffix.lower()
    if suffix == ".ipynb":
        cells = parse_notebook(path.read_bytes()).cells
        shown = [cell for cell in cells if not is_setup(cell)]
        return [part for cell in shown for part in parts_of([cell], folder.pictures)]
    if suffix in (".html", ".htm"):
        page = BeautifulSoup(path.read_bytes(), "html.parser")
        links = [str(a["href"]) for a in page.select("a[href^=http]")]
        return [Part("output", shortened("\n".join([*page.stripped_strings, *links])))]
    if suffix in _TEXT:
        return [Part("output", shortened(path.read_text(encoding="utf-8", errors="replace")))]
    return [Part("markdown", "*This kind of file cannot be shown here. Download it to open it.*")]
