"""Find the sentences that quote a number which a notebook's outputs no longer show."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from nbformat import NotebookNode

_NUMBER = re.compile(
    r"(?<![\w.])(?P<digits>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)"
    r"(?P<power>e[-+]?\d{1,3}\b)?(?P<percent> ?\\?%)?"
)
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]*>")
# Not after a list item's number, nor inside a link's text.
_SENTENCE_BREAK = re.compile(r"(?<=[.?!])(?<!^\d\.)\s+(?=[A-Z\[*$\"(])(?![^\[\]]*\]\()")
# Numbers that are not results: in a link's address, and those of a list, heading or exercise.
_NOT_QUOTED = re.compile(
    r"(?<=\])\([^()]*\)|^[\s#*]*\d+\.(?!\d)|\[\d+[a-z]?\. [^\]]*\]"
    r"|\b(?i:lecture|notebook|homework|question|exercise|step|case)s? \d+\b(?!\.\d)"
)


@dataclass(frozen=True)
class Number:
    """A number as written. Its sign is left out, since prose often gives that in words."""

    text: str = field(compare=False)
    value: Decimal

    def is_among(self, shown: Iterable["Number"]) -> bool:
        """Whether it is one of these, or one of them rounded to two or more digits."""
        _, digits, exponent = self.value.as_tuple()
        rounding = Decimal("0.5").scaleb(int(exponent)) if len(digits) > 1 else 0
        return any(abs(other.value - self.value) <= rounding for other in shown)


def numbers_in(text: str) -> list[Number]:
    text = re.sub(r"\s*(?:\\times|×)\s*10\^\{?([-+]?\d+)\}?", r"e\1", text.replace("{,}", ","))
    return [
        Number(
            found[0].replace("\\", ""),
            Decimal(found["digits"].replace(",", "") + (found["power"] or "")).scaleb(
                -2 if found["percent"] else 0
            ),
        )
        for found in _NUMBER.finditer(text)
    ]


def stale_sentences(
    notebook: NotebookNode, earlier: list[NotebookNode]
) -> list[tuple[str, list[str]]]:
    """Each sentence, with its numbers that an `earlier` version showed and this one does not."""
    now = _shown(notebook)
    changes = [(before - now, now - before) for before in map(_shown, earlier)]

    def is_stale(quoted: Number) -> bool:
        lost = (quoted.is_among(gone) and not quoted.is_among(new) for gone, new in changes)
        return quoted not in now and any(lost)

    found = []
    for sentence in _sentences(notebook):
        quoted = numbers_in(_NOT_QUOTED.sub(" ", sentence))
        stale = [each.text for each in quoted if is_stale(each)]
        if stale:
            found.append((sentence, list(dict.fromkeys(stale))))
    return found


def _shown(notebook: NotebookNode) -> set[Number]:
    texts = (
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for cell in notebook.cells
        for output in cell.get("outputs", [])
    )
    return {number for text in texts for number in numbers_in(text)}


def _sentences(notebook: NotebookNode) -> Iterator[str]:
    """A list's item, a table's row and a line of code each count as a sentence."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for line in _TAG.sub("", cell.source).splitlines():
                yield from _SENTENCE_BREAK.split(line.strip())
