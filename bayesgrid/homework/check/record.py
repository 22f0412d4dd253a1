"""What a check leaves in the saved notebook, and the sealed keys of a students' copy.

Both outlive the release of bayesgrid that wrote them. To change either, raise `FORMAT` and go on
reading every earlier version.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bayesgrid.homework.check.answers import Answer
from bayesgrid.homework.check.variants import normal_id

FORMAT = 2
RECORD_TYPE = "application/vnd.bayesgrid.answer+json"


class NewerFormatError(ValueError):
    """Raised for data saved by a later release of bayesgrid."""


@dataclass(frozen=True)
class Record:
    """One answer as it stood when its check ran. It holds no verdict, so none can be forged.

    `key` is the fingerprint of the key in the student's copy. `history` has a `code_digest` for
    each cell that the kernel had run, oldest first, ending with the check's own cell. Either is
    empty where it is not known. `student` is the id typed into a copy with several `variants`.
    """

    assignment: str
    question: str
    answer: Answer
    key: str
    history: tuple[str, ...]
    student: str = ""
    variants: int = 1

    def to_json(self) -> dict[str, Any]:
        as_json = {"answer": self.answer.to_json(), "history": " ".join(self.history)}
        return {"format": FORMAT} | vars(self) | as_json

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Record":
        require_known_format(saved)
        return cls(
            str(saved["assignment"]),
            str(saved["question"]),
            Answer.from_json(saved["answer"]),
            str(saved["key"]),
            tuple(saved["history"].split()),
            normal_id(saved.get("student", "")),
            max(1, int(saved.get("variants", 1))),
        )


def read_records(notebook: Any, assignment: str) -> dict[str, list[tuple[Any, Record]]]:
    """Each question's records in a notebook, with their cells. A damaged record is passed over."""
    found: dict[str, list[tuple[Any, Record]]] = {}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if RECORD_TYPE not in output.get("data", {}):
                continue
            try:
                record = Record.from_json(output.data[RECORD_TYPE])
            except NewerFormatError:
                raise
            except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
                continue
            if record.assignment == assignment:
                found.setdefault(record.question, []).append((cell, record))
    return found


def digest(text: str) -> str:
    """A short hash, for noticing that a text has changed."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def code_digest(source: str) -> str:
    """A digest of a cell that ignores blank lines, comment lines and trailing spaces."""
    lines = (line.rstrip() for line in source.splitlines())
    return digest("\n".join(line for line in lines if line and not line.lstrip().startswith("#")))


def seal(variants: list[dict[str, Any]]) -> str:
    """Encode each variant's `data`, and its `keys` or else `shapes`. This is not encryption."""
    text = json.dumps({"format": FORMAT, "variants": variants}, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def unseal(sealed: str) -> list[dict[str, Any]]:
    try:
        saved = json.loads(zlib.decompress(base64.b64decode(sealed)))
    except (ValueError, zlib.error):
        raise ValueError(
            "This cell has been damaged. Copy it in again from a fresh copy of the homework."
        ) from None
    require_known_format(saved)
    return [{"keys": saved["keys"]}] if saved["format"] == 1 else list(saved["variants"])


def require_known_format(saved: Mapping[str, Any]) -> None:
    if saved["format"] > FORMAT:
        raise NewerFormatError(
            f"It was made by a newer bayesgrid (homework format {saved['format']}; this one reads "
            f"up to {FORMAT}). Upgrade bayesgrid."
        )
