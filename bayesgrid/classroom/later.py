"""Notebooks in `later/` are not published, and links to them are plain text."""

import json
import re
import sys
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from bayesgrid.classroom import course
from bayesgrid.common.own_course import held_back

_TEXT = r"(?P<text>(?:[^\[\]\\]|\\.|\[[^\[\]]*\])*)"
_TITLE = r"""(?:\s+(?:"[^"]*"|'[^']*'))?"""
_CODE = r"(?P<ticks>`+).+?(?P=ticks)|"
_INLINE = re.compile(
    rf"{_CODE}(?<![!\\])\[{_TEXT}\]\(\s*(?P<to><[^>]+>|(?:[^()\s]|\([^()\s]*\))+){_TITLE}\s*\)",
    re.DOTALL,
)
_HTML = re.compile(
    rf"""{_CODE}<a\s[^>]*?href=(?P<quote>["'])(?P<to>[^>]*?)(?P=quote)[^>]*>(?P<text>.*?)</a>""",
    re.DOTALL | re.IGNORECASE,
)
_DEFINITION = re.compile(r"^ {0,3}\[(?P<label>[^\]]+)\]:\s*(?P<to><[^>]+>|\S+).*$", re.MULTILINE)


def as_published(folder: Path, name: Path) -> bytes:
    """The file `name` of `folder` as students get it: with no link to a notebook in `later/`."""
    content = (folder / name).read_bytes()
    if name.suffix != ".ipynb" or not (held := held_back(folder)):
        return content
    published = course.find(folder, course.LECTURES, course.HOMEWORK)
    missing = held.keys() - {path.name for path in published}
    try:
        notebook = json.loads(content)
        prose = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
        before = ["".join(cell["source"]) for cell in prose]
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{folder / name} is not a whole Jupyter notebook.") from None
    after = [without_links(source, missing) for source in before]
    if after == before:
        return content
    for cell, source in zip(prose, after, strict=True):
        cell["source"] = source.splitlines(keepends=True)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def without_links(markdown: str, names: Collection[str]) -> str:
    """Replace each link to a local file with one of these names by the link's text."""

    def is_named(link: re.Match[str]) -> bool:
        address = urlsplit((link["to"] or "").strip("<>"))
        return not address.netloc and PurePosixPath(unquote(address.path)).name in names

    for pattern in _INLINE, _HTML:
        markdown = pattern.sub(lambda link: link["text"] if is_named(link) else link[0], markdown)
    for definition in filter(is_named, _DEFINITION.finditer(markdown)):
        label = re.escape(definition["label"])
        markdown = markdown.replace(definition[0], "")
        markdown = re.sub(rf"(?i)\[{_TEXT}\]\[{label}\]", r"\g<text>", markdown)
        markdown = re.sub(rf"(?i)\[({label})\](?:\[\])?(?!\()", r"\1", markdown)
    return markdown


if __name__ == "__main__":  # For a course's postBuild, in Binder's copy of the repository.
    notebooks = Path(sys.argv[1])
    for each in course.find(notebooks, course.LECTURES, course.HOMEWORK):
        (notebooks / each).write_bytes(as_published(notebooks, each))
