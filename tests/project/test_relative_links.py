"""Relative links in the manual and the notebooks lead to a file, and to a heading in it."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html_mistune

from bayesgrid.classroom.lab import copy_course

ROOT = Path(__file__).parents[2]
PATTERNS = ["*.md", "docs/*.md", "notebooks/*.ipynb", "notebooks/[!.]*/*.ipynb", "notebooks/*/*.md"]
PAGES = sorted(path for pattern in PATTERNS for path in ROOT.glob(pattern))


@cache
def rendered(path):
    if path.suffix == ".ipynb":
        cells = nbformat.read(path, as_version=4).cells
        source = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    else:
        source = path.read_text(encoding="utf-8")
    # A picture pasted into a cell is not a file.
    source = source.replace("(attachment:", "(data:")
    return BeautifulSoup(markdown2html_mistune(source), "html.parser")


def anchors(path):
    """The anchors that JupyterLab makes for a notebook, or GitHub for a Markdown file."""
    headings = rendered(path).find_all(re.compile(r"^h\d$"))
    names = [heading.get_text().removesuffix("¶").replace(" ", "-") for heading in headings]
    if path.suffix == ".ipynb":
        return names
    slugs = Counter(re.sub(r"[^\w-]", "", name.lower()) for name in names)
    return [*slugs, *(f"{slug}-{n}" for slug, count in slugs.items() for n in range(1, count))]


def broken_links(path):
    broken = []
    for tag in rendered(path).select("a[href]:not(.anchor-link), img[src]"):
        link = tag.get("href") or tag["src"]
        address = urlsplit(link)
        if address.scheme:
            continue
        target = path.parent / unquote(address.path) if address.path else path
        has_headings = address.fragment and target.suffix in (".md", ".ipynb")
        if not target.exists() or (
            has_headings and unquote(address.fragment) not in anchors(target)
        ):
            broken.append(link)
    return broken


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_links_resolve_in_the_repository(path):
    assert broken_links(path) == []


def test_links_resolve_in_a_students_copy(tmp_path):
    folder = tmp_path / "course"
    copy_course(ROOT / "notebooks", folder)
    assert {path: links for path in folder.rglob("*.ipynb") if (links := broken_links(path))} == {}


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`, c\n[ok](#a-b-c) [no](#d) [no](gone.md) ![no](gone.png)")
    assert broken_links(page) == ["#d", "gone.md", "gone.png"]
