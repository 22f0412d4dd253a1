"""A master's data blocks, and the file beside it that keeps the data sets that were released."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from bayesgrid.homework.check.record import FORMAT, require_known_format
from bayesgrid.homework.release.redact import text_of
from bayesgrid.homework.release.variables import assigned, needed

_BLOCK = re.compile(r"^#+ *BEGIN +DATA\b[ #]*\n(.*?)^#+ *END +DATA\b[ #]*$", re.I | re.M | re.S)


def without_blocks(
    cells: list[NotebookNode], variable: str
) -> tuple[list[NotebookNode], dict[tuple[str, ...], str]]:
    """Copy the cells, with a call to ``hw.data`` in the place of each data block.

    Also return each block's code, under the variables that students get from it.
    """
    code = [cell.source if cell.cell_type == "code" else "" for cell in cells]
    prose = "\n".join(text_of(cell.source, "") for cell in cells if cell.cell_type != "code")
    copies = [from_dict(cell) for cell in cells]
    blocks: dict[tuple[str, ...], str] = {}
    for index, source in enumerate(code):
        for found in _BLOCK.finditer(source):
            later = [_BLOCK.sub("", part) for part in [source[found.end() :], *code[index + 1 :]]]
            wanted = needed(text_of(part, "", "SOLUTION") for part in later)
            names = [name for name in assigned(found[1]) if name in wanted or f"`{name}`" in prose]
            if not names or any(name in taken for taken in blocks for name in names):
                raise ValueError(
                    f"The data block in cell {index + 1} must be valid Python, and set variables "
                    "of its own that the questions or solutions use."
                )
            blocks[tuple(names)] = found[1]
            call = f"{', '.join(names)} = {variable}.data({json.dumps(names)[1:-1]})"
            copies[index].source = copies[index].source.replace(found[0], call)
        if source and re.search(rf"^[^#\n]*\b{variable}\.rng\b", copies[index].source, re.M):
            raise ValueError(
                f"Cell {index + 1} uses {variable}.rng, which belongs between the lines "
                "### BEGIN DATA and ### END DATA."
            )
    return copies, blocks


@dataclass(frozen=True)
class DataSets:
    """What students were given. Grading reads it, so a new NumPy cannot change their data.

    `recipe` is a digest of the data blocks and the given code, which made the `sets`. `counts`
    holds each number of variants that was released from them, the latest last.
    """

    recipe: str = ""
    counts: tuple[int, ...] = (1,)
    sets: list[dict[str, Any]] = field(default_factory=list)

    @staticmethod
    def path(master: Path) -> Path:
        return master.with_suffix(".data.json")

    @classmethod
    def read(cls, master: Path) -> "DataSets":
        """Those kept beside this master; none if it has not been released."""
        path = cls.path(master)
        if not path.exists():
            return cls()
        try:
            saved = json.loads(path.read_bytes())
            require_known_format(saved)
            return cls(saved["recipe"], tuple(saved["counts"]), saved["sets"])
        except (json.JSONDecodeError, KeyError, TypeError):
            raise ValueError(f"{path} is damaged. Restore it from a backup.") from None

    def text(self) -> str:
        """As JSON, with a line for each data set."""
        head = json.dumps({"format": FORMAT, "recipe": self.recipe, "counts": self.counts})
        return head[:-1] + ', "sets": [\n' + ",\n".join(map(json.dumps, self.sets)) + "\n]}\n"
