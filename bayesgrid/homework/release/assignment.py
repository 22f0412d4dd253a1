"""What a master amounts to: its questions, its variants' keys, and the students' cells."""

import json
import re
import textwrap
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from nbformat import NotebookNode, from_dict

from bayesgrid.homework.check.keys import Key
from bayesgrid.homework.check.record import Record, code_digest, seal
from bayesgrid.homework.check.shapes import shape_of
from bayesgrid.homework.check.variants import unpack, variant_of
from bayesgrid.homework.notebooks import is_setup
from bayesgrid.homework.release.data_sets import DataSets
from bayesgrid.homework.release.roles import HEADING

ID_CELL, ID_VARIABLE = "student-id", "student_id"


@dataclass(frozen=True)
class Question:
    """A checked question, which has a key, or a written one or a plot, which is marked by hand.

    `cell` is the released check or answer, and `work` the answer cells before a check.
    `key` is the first variant's.
    """

    name: str
    points: float
    title: str
    prompt: str
    cell: NotebookNode
    work: tuple[NotebookNode, ...] = ()
    key: Key | None = None
    model_answer: str = ""
    rubric: str = ""


@dataclass(frozen=True)
class Variant:
    """A data set and its keys. `fingerprint` stands in for theirs in a copy with no keys."""

    number: int
    data: dict[str, Any]
    keys: dict[str, Key]
    fingerprint: str

    @cached_property
    def numbers(self) -> dict[str, str]:
        """The data and the right answers, as short texts for the marker."""
        with np.printoptions(threshold=60, linewidth=1_000):
            data = {name: str(unpack(packed))[:600] for name, packed in self.data.items()}
        return data | {name: str(key.answer) for name, key in self.keys.items()}

    def is_release(self, fingerprint: str, given: str) -> bool:
        """Whether a copy with no keys has these data, and the master's or this `given` code."""
        return fingerprint in (self.fingerprint, release_fingerprint(given, self.data))

    def to_json(self, keys: bool) -> dict[str, Any]:
        if keys:
            return {"data": self.data, "keys": {q: key.to_json() for q, key in self.keys.items()}}
        shapes = {question: shape_of(key.answer) for question, key in self.keys.items()}
        return {"data": self.data, "shapes": shapes, "fingerprint": self.fingerprint}


@dataclass(frozen=True)
class Assignment:
    """All that releasing and grading need."""

    name: str
    variable: str  # what the notebook calls its Homework, such as hw
    path: Path
    cells: list[NotebookNode]  # the students', before the keys are sealed in
    master_cells: list[NotebookNode]  # with the solutions
    given: list[NotebookNode]  # the code cells that are neither answers nor checks
    questions: list[Question]
    variants: list[Variant]  # of every release; one if all students get the same data
    data_sets: DataSets
    has_metadata: bool
    notes: list[str]  # for whoever releases it

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def title(self) -> str:
        text = "\n".join(cell.source for cell in self.cells if cell.cell_type == "markdown")
        return heading[1] if (heading := HEADING.search(text)) else self.name

    @property
    def count(self) -> int:
        """The number of variants in the latest release; 1 if it has none."""
        return self.data_sets.counts[-1]

    @property
    def keys(self) -> dict[str, Key]:
        return self.variants[0].keys

    def for_record(self, record: Record) -> Variant | None:
        """The variant that a student was given, or None if that needs an id and there is none."""
        count = record.variants if record.variants in self.data_sets.counts else self.count
        number = variant_of(self.name, record.student, count)
        return self.variants[number - 1] if number else None

    @property
    def setup(self) -> NotebookNode:
        """The cell that makes the `Homework`."""
        return next(filter(is_setup, self.cells))

    def sealed_setup(self, keys: bool) -> NotebookNode:
        """That cell as students get it: with the data, and the keys or only their shapes."""
        cell = from_dict(self.setup)
        sealed = seal([variant.to_json(keys) for variant in self.variants[: self.count]])
        text = "\n".join(['"""', *textwrap.wrap(sealed, 88), '"""'])
        arguments = f"\n    {text},\n    {ID_VARIABLE},\n" if self.count > 1 else text
        cell.source += f"\n{self.variable}.unseal({arguments})"
        cell.metadata.update(deletable=False, editable=False, jupyter={"source_hidden": True})
        return cell

    @cached_property
    def data_files(self) -> list[Path]:
        """The files in or below the master's folder that the students' code names."""
        code = "\n".join(cell.source for cell in self.cells if cell.cell_type == "code")
        names = set(re.findall(r"""["'](\w[\w ./-]{0,100})["']""", code))
        return [
            Path(n) for n in sorted(names) if ".." not in n and (self.path.parent / n).is_file()
        ]


def release_fingerprint(given: str, data: dict[str, Any]) -> str:
    """Tells releases with no keys apart. A digest of a key would give that key away."""
    return code_digest(f"{given}\n{json.dumps(data)}")
