"""Read a master notebook into its questions, its keys and the students' cells."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from bayesgrid.homework.check.keys import Key
from bayesgrid.homework.check.record import KEY_FIELD, RECORD_TYPE, Record
from bayesgrid.homework.execute import execute, first_error
from bayesgrid.homework.notebooks import SETUP_LINE, grading_metadata, parse_notebook
from bayesgrid.homework.release.redact import redact, text_of

MASTER_TIMEOUT = 600
# The gradebook's other columns.
RESERVED_NAMES = ("student", "score", "status", "pending", "out_of", "notes")
_HEADING = re.compile(r"^#{1,6} +(.+)$", re.M)


@dataclass(frozen=True)
class Question:
    """A checked question, which has a key, or a written one, which is marked by hand.

    `cell` is the released check or written answer, and `work` the answer cells before a check.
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
class Assignment:
    """All that releasing and grading need. `cells` are the students', before keys are sealed in."""

    name: str
    path: Path
    cells: list[NotebookNode]
    questions: list[Question]

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def title(self) -> str:
        text = "\n".join(cell.source for cell in self.cells if cell.cell_type == "markdown")
        return heading[1] if (heading := _HEADING.search(text)) else self.name

    @property
    def setup(self) -> NotebookNode:
        """The cell that makes the `Homework`."""
        return next(cell for cell in self.cells if _is_setup(cell))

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


def load_master(path: Path) -> Assignment:
    """Run a master and collect its keys.

    Saved outputs are never trusted: the data may have changed since they were made.
    """
    if not path.is_file():
        raise ValueError(f"There is no master notebook at {path}.")
    try:
        notebook = parse_notebook(path.read_bytes())
        for number, cell in enumerate(notebook.cells):
            cell.setdefault("id", f"cell-{number}")
        _validate(notebook)
        cells = redact(notebook.cells)
        if any(cell.cell_type == "code" and ".expect(" in cell.source for cell in cells):
            raise ValueError(
                "Students would see a call to expect(). Put it between the lines "
                "### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS."
            )
        if stopped := execute(notebook, path.parent, MASTER_TIMEOUT):
            raise ValueError(f"It could not be run: {stopped}.")
        for number, cell in enumerate(notebook.cells, 1):
            if error := first_error(cell):
                raise ValueError(f"Cell {number} raised {error}")
        questions = _questions(notebook.cells, cells)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    name = next(saved["assignment"] for cell in notebook.cells for saved in _saved_keys(cell))
    return Assignment(name, path, cells, questions)


def _is_setup(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(SETUP_LINE.search(cell.source))


def _validate(notebook: NotebookNode) -> None:
    """Refuse what can be refused before any code is run."""
    cells = notebook.cells
    if any(_is_setup(cell) and ".unseal(" in cell.source for cell in cells):
        raise ValueError("This is a students' copy. Give the master that it was released from.")
    if sum(map(_is_setup, cells)) != 1 or not any(".expect(" in cell.source for cell in cells):
        raise ValueError(
            'A master needs one cell with the line hw = Homework("NAME"), and at least one '
            "check whose key is set with hw.expect(...)."
        )
    for number, cell in enumerate(cells, 1):
        try:
            text_of(cell.source)
        except ValueError as error:
            raise ValueError(f"In cell {number}, {error}.") from None
        role = grading_metadata(cell)
        points = role.get("points")
        graded = role.get("grade") or role.get("task")
        if graded and not (
            role.get("grade_id") and isinstance(points, int | float) and points >= 0
        ):
            raise ValueError(f"Cell {number} needs a grade_id and points in its nbgrader metadata.")
    _require_distinct([grading_metadata(cell).get("grade_id", "") for cell in cells], "grade_id")


def _require_distinct(names: list[str], what: str) -> None:
    for name, count in Counter(name.casefold() for name in names if name).items():
        if count > 1:
            raise ValueError(f"The {what} {name!r} is used more than once. Give each its own.")


def _saved_keys(cell: NotebookNode) -> list[NotebookNode]:
    outputs = cell.get("outputs", [])
    return [out.metadata[KEY_FIELD] for out in outputs if KEY_FIELD in out.get("metadata", {})]


def _questions(ran: list[NotebookNode], released: list[NotebookNode]) -> list[Question]:
    questions = []
    prose: list[str] = []
    work: list[NotebookNode] = []
    for number, (cell, copy) in enumerate(zip(ran, released, strict=True), 1):
        role = grading_metadata(cell)
        written = role.get("task") or (role.get("grade") and role.get("solution"))
        if _saved_keys(cell) and (written or not role.get("grade")):
            raise ValueError(
                f"Cell {number} sets a key, so its nbgrader metadata must say "
                '"grade": true and "solution": false, and give its points.'
            )
        if cell.cell_type == "markdown" and not role.get("solution"):
            prose.append(copy.source)
        if not (written or role.get("grade")):
            if cell.cell_type == "code" and (role.get("solution") or cell.source != copy.source):
                work.append(copy)
            continue
        title, prompt = _title_and_prompt("\n\n".join(prose))
        if written:
            name = role["grade_id"]
            model = text_of(cell.source, "SOLUTION") or text_of(cell.source, "")
            question = Question(
                name,
                role["points"],
                title or name,
                prompt,
                copy,
                model_answer="" if role.get("task") else model,
                rubric=text_of(cell.source, "MARK SCHEME"),
            )
        else:
            name, key = _verified_key(cell, number)
            question = Question(name, role["points"], title or name, prompt, copy, tuple(work), key)
        questions.append(question)
        prose, work = [], []
    if not any(question.key for question in questions):
        raise ValueError("No call to expect() was run, so there is nothing to check.")
    _require_distinct([*RESERVED_NAMES, *(question.name for question in questions)], "column name")
    return questions


def _title_and_prompt(prose: str) -> tuple[str, str]:
    """The last heading above a question, and the text below that heading, without hints."""
    prose = re.sub(r"<details>.*?</details>", "", prose, flags=re.S)
    headings = list(_HEADING.finditer(prose))
    return (headings[-1][1], prose[headings[-1].end() :].strip()) if headings else ("", prose)


def _verified_key(cell: NotebookNode, number: int) -> tuple[str, Key]:
    keys = _saved_keys(cell)
    outputs = [out.get("data", {}) for out in cell.get("outputs", [])]
    records = [Record.from_json(data[RECORD_TYPE]) for data in outputs if RECORD_TYPE in data]
    if len(keys) != 1 or [record.question for record in records] != [keys[0].question]:
        raise ValueError(
            f"Cell {number} is graded, so it needs one expect() and then one check(), both with "
            "the same question name."
        )
    name, key, answer = keys[0].question, Key.from_json(keys[0].key), records[0].answer
    if not key.accepts(answer):
        raise ValueError(
            f"The solution to {name} gives {answer or 'nothing'}, but its key is {key.answer}."
        )
    return name, key
