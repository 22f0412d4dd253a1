"""Find a written answer, wherever near its question the student typed it."""

from itertools import takewhile

from nbformat import NotebookNode

from bayesgrid.homework.grade.results import Outcome, State
from bayesgrid.homework.notebooks import find_cell, find_copies, grading_metadata, positions
from bayesgrid.homework.release.master import Assignment, Question
from bayesgrid.homework.release.redact import TEXT_STUB

MAX_WRITTEN = 20_000


def read_written(question: Question, assignment: Assignment, cells: list[NotebookNode]) -> Outcome:
    """Gather the answer's cell, its copies, and the cells that the student added next to them."""

    def is_added(index: int) -> bool:
        return not (assignment.has_cell(cells[index]) or cells[index].metadata.get("nbgrader"))

    above = assignment.cells[assignment.cells.index(question.cell) - 1]
    prompts = find_cell(cells, above)
    copies = find_copies(cells, question.cell)
    places = set(positions(cells, copies))
    for start in positions(cells, copies or prompts):
        places.update(takewhile(is_added, range(start + 1, len(cells))))
        if copies:
            places.update(takewhile(is_added, range(start - 1, -1, -1)))
    parts = [_typed(cells[index], question.cell) for index in sorted(places)]
    if not any(parts):  # some type in the question itself, or at the end of the notebook
        start = min(positions(cells, prompts + copies), default=len(cells))
        if stray := _stray_text(assignment, cells[start:]):
            parts = ["*Not in the answer's cell, but found near or below it:*", stray]

    answer = "\n\n".join(dict.fromkeys(filter(None, parts)))
    if len(answer) > MAX_WRITTEN:
        answer = answer[:MAX_WRITTEN] + "\n\n(Cut off here: the notebook has the rest.)"
    if answer:
        return Outcome(question, State.UNMARKED, answer=answer)
    if copies:
        return Outcome(question, State.BLANK, 0)
    return Outcome(question, State.MISSING, reason="The answer's cell is not in the notebook.")


def _stray_text(assignment: Assignment, cells: list[NotebookNode]) -> str:
    """The lines of text that the student wrote outside any written answer's cell."""
    given = {line.strip() for cell in assignment.cells for line in cell.source.splitlines()}
    return "\n\n".join(
        line
        for cell in cells
        if cell.cell_type != "code" and not grading_metadata(cell).get("solution")
        for line in cell.source.splitlines()
        if line.strip() and line.strip() not in given
    )


def _typed(cell: NotebookNode, released: NotebookNode) -> str:
    """What the student put in a cell, as Markdown."""
    text = cell.source.removeprefix(released.source).replace(TEXT_STUB, "").strip()
    return f"````\n{text}\n````" if text and cell.cell_type == "code" else text
