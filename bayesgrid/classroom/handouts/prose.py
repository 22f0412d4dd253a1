"""The text around an explorer, which names the values that a student is to try."""

import re
from collections.abc import Iterable

from nbformat import NotebookNode

_FOLDED = re.compile(r"<details\b.*?</details>", re.DOTALL | re.IGNORECASE)
_SECTION_HEADING = re.compile(r"^#{1,2} ", re.MULTILINE)
_MARKUP = re.compile(r"</?[a-zA-Z][^<>$]*>|[*`{}$]|\\,|\\(?=%)")


def prose_around(cells: list[NotebookNode], index: int) -> list[str]:
    """Return three plain texts for the cell at `index`.

    They are the open text of the nearest Markdown cell on each side, what is folded in those two,
    and all the text of its section.
    """
    before, after = _markdown(cells[:index]), _markdown(cells[index + 1 :])
    nearest = "\n".join(before[-1:] + after[:1])
    above = _SECTION_HEADING.split("\n".join(before))[-1]
    below = _SECTION_HEADING.split("\n".join(after))[0]
    texts = _FOLDED.sub("", nearest), "\n".join(_FOLDED.findall(nearest)), f"{above}\n{below}"
    return [_MARKUP.sub("", text) for text in texts]


def _markdown(cells: Iterable[NotebookNode]) -> list[str]:
    return [cell.source for cell in cells if cell.cell_type == "markdown"]
