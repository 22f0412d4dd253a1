"""What a master amounts to: its questions, their keys, and the students' cells."""

import re
import textwrap
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from nbformat import NotebookNode, from_dict

from bayesgrid.homework.check.answers import Answer
from bayesgrid.homework.check.keys import Key
from bayesgrid.homework.check.record import Record, seal
from bayesgrid.homework.check.shapes import shape_of
from bayesgrid.homework.check.variants import unpack, variant_of
from bayesgrid.homework.notebooks import SETUP_LINE, is_setup
from bayesgrid.homework.release.data_sets import DataSets
from bayesgrid.homework.release.roles import HEADING

ID_CELL, ID_VARIABLE = "student-id", "student_id"


@dataclass(frozen=True)
class Question:
    """A checked question, which has a key, or a written one or a plot, which is marked by hand.

    `cell` is the released check or answer, and `work` the answer cells before a check.
    `data_fingerprint` stands in for the key's in a copy with no keys.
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
    data_fingerprint: str = ""

    @property
    def is_plot(self) -> bool:
        """Whether the marker judges what a code cell shows."""
        return self.key is None and self.cell.cell_type == "code"

    @property
    def fingerprints(self) -> tuple[str, ...]:
        """What `Record.key` can be in a copy that asks the same as this master."""
        return "", self.data_fingerprint, self.key.fingerprint if self.key else ""


@dataclass(frozen=True)
class Assignment:
    """All that releasing and grading need. `cells` are the students', before keys are sealed in.

    With variants, each of `variants` has its own `number`, `data` and keys, and this one has the
    first's. `master_cells` still hold the solutions, and `notes` are for whoever releases it.
    """

    name: str
    path: Path
    cells: list[NotebookNode]
    questions: list[Question]
    number: int = 1
    data: dict[str, Any] = field(default_factory=dict)
    variants: tuple["Assignment", ...] = ()
    data_sets: DataSets = field(default_factory=DataSets)
    master_cells: list[NotebookNode] = field(default_factory=list)
    has_metadata: bool = False
    notes: tuple[str, ...] = ()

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

    @cached_property
    def keys(self) -> dict[str, Key]:
        return {question.name: question.key for question in self.questions if question.key}

    @cached_property
    def numbers(self) -> dict[str, str]:
        """This variant's data and right answers, as short texts for the marker."""
        with np.printoptions(threshold=60, linewidth=1_000):
            data = {name: str(unpack(packed))[:600] for name, packed in self.data.items()}
        return data | {name: str(key.answer) for name, key in self.keys.items()}

    def for_record(self, record: Record) -> "Assignment | None":
        """The variant that a student was given, or None if that needs an id and there is none."""
        count = record.variants if record.variants in self.data_sets.counts else self.count
        number = variant_of(self.name, record.student, count)
        return (self.variants or [self])[number - 1] if number else None

    def right_for(self, question: str, answer: Answer) -> list[int]:
        """The numbers of the variants whose key accepts this answer."""
        return [each.number for each in self.variants if each.keys[question].accepts(answer)]

    @property
    def setup(self) -> NotebookNode:
        """The cell that makes the `Homework`."""
        return next(filter(is_setup, self.cells))

    def sealed_setup(self, keys: bool) -> NotebookNode:
        """That cell as students get it: with the data, and the keys or only their shapes."""
        cell = from_dict(self.setup)
        variable = next(SETUP_LINE.finditer(cell.source))["variable"]
        sealed = seal([each._sealed(keys) for each in self.variants[: self.count] or [self]])
        text = "\n".join(['"""', *textwrap.wrap(sealed, 88), '"""'])
        arguments = f"\n    {text},\n    {ID_VARIABLE},\n" if self.count > 1 else text
        cell.source += f"\n{variable}.unseal({arguments})"
        cell.metadata.update(deletable=False, editable=False, jupyter={"source_hidden": True})
        return cell

    def _sealed(self, keys: bool) -> dict[str, Any]:
        if keys:
            return {"data": self.data, "keys": {q: key.to_json() for q, key in self.keys.items()}}
        shapes = {question: shape_of(key.answer) for question, key in self.keys.items()}
        fingerprint = self.questions[0].data_fingerprint
        return {"data": self.data, "shapes": shapes, "fingerprint": fingerprint}

    def has_cell(self, cell: NotebookNode) -> bool:
        """Whether a submission's cell came with the assignment, or is an unchanged copy of one."""
        return any(cell.get("id") == own.id or cell.source == own.source for own in self.cells)

    @property
    def data_files(self) -> list[Path]:
        """The files in or below the master's folder that the students' code names."""
        code = "\n".join(cell.source for cell in self.cells if cell.cell_type == "code")
        names = set(re.findall(r"""["'](\w[\w ./-]{0,100})["']""", code))
        return [
            Path(n) for n in sorted(names) if ".." not in n and (self.path.parent / n).is_file()
        ]
