"""Find a written answer or a plot, wherever near its question the student put it."""

from itertools import takewhile
from pathlib import Path

from nbformat import NotebookNode, from_dict

from bayesgrid.homework.check.record import code_digest
from bayesgrid.homework.grade.judge.submitted import SubmittedCells
from bayesgrid.homework.grade.judge.work import parts_of, shortened
from bayesgrid.homework.grade.results import Outcome, Part, QuestionText, State, answer_id, old_id
from bayesgrid.homework.notebooks import grading_metadata, positions
from bayesgrid.homework.release.assignment import Question
from bayesgrid.homework.release.redact import TEXT_STUB

_STRAY = "*Not in the answer's cell, but found near or below it:*"


def read_written(question: Question, submitted: SubmittedCells, pictures: Path) -> Outcome:
    """Gather the answer's cell, its copies, and the cells that the student added next to them."""
    cells, released = submitted.cells, submitted.assignment.cells
    prompts = submitted.find(released[released.index(question.cell) - 1])
    copies = submitted.copies(question.cell)
    beside = _with_neighbours(submitted, copies, prompts)
    own = submitted.in_order([*beside, *submitted.added(question)])
    work = parts_of([_own_part(cell, question.cell) for cell in own], pictures)
    # The answer as bayesgrid 0.1 showed it, which its marks are tied to.
    texts = [_text(_own_part(cell, question.cell)) for cell in beside]
    tied_to = work
    # Code that holds only the placeholder is no answer.
    if all(part.text.split() == question.cell.source.split() for part in work):
        # Some students type in the question itself, or at the end of the notebook.
        below = cells[min(positions(cells, prompts + copies), default=0) :]
        stray = _stray_text(submitted, below)
        texts = [_STRAY, stray] if stray else texts
        if work := parts_of([_stray_part(submitted, cell) for cell in below], pictures):
            work = tied_to = (Part("markdown", _STRAY), *work)

    text = shortened("\n\n".join(dict.fromkeys(filter(None, texts))))
    if work:
        state, points, reason = State.UNMARKED, None, ""
    elif copies:
        state, points, reason = State.BLANK, 0, ""
    else:
        state, points, reason = State.MISSING, None, "The answer's cell is not in the notebook."
    return Outcome(
        QuestionText.of(question),
        state,
        points,
        reason=reason,
        work=work,
        answer_id=answer_id(*(part.text for part in tied_to if part.kind != "output")),
        # bayesgrid 0.1 found no answer in a notebook that lacked the answer's cell and its text.
        old_ids=(old_id(text), *([] if copies else [old_id("")])),
    )


def _with_neighbours(
    submitted: SubmittedCells, copies: list[NotebookNode], prompts: list[NotebookNode]
) -> list[NotebookNode]:
    found = list(copies)
    for start in positions(submitted.cells, copies or prompts):
        found += takewhile(submitted.is_added, submitted.cells[start + 1 :])
        if copies:
            found += takewhile(submitted.is_added, reversed(submitted.cells[:start]))
    return submitted.in_order(found)


def _own_part(cell: NotebookNode, released: NotebookNode) -> NotebookNode:
    """A cell without the text that it was released with."""
    if cell.cell_type != "code":
        source = cell.source.removeprefix(released.source).replace(TEXT_STUB, "")
    elif code_digest(cell.source) == code_digest(released.source) != code_digest(""):
        return from_dict({"cell_type": "code", "source": ""})
    else:
        source = cell.source
    return NotebookNode({**cell, "source": source.strip()})


def _text(cell: NotebookNode) -> str:
    is_code = cell.source and cell.cell_type == "code"
    return f"````\n{cell.source}\n````" if is_code else cell.source


def _stray_text(submitted: SubmittedCells, cells: list[NotebookNode]) -> str:
    """The lines of text that the student wrote outside any written answer's cell."""
    given = {
        line.strip() for cell in submitted.assignment.cells for line in cell.source.splitlines()
    }
    return "\n\n".join(
        line
        for cell in cells
        if cell.cell_type != "code" and not grading_metadata(cell).get("solution")
        for line in cell.source.splitlines()
        if line.strip() and line.strip() not in given
    )


def _stray_part(submitted: SubmittedCells, cell: NotebookNode) -> NotebookNode:
    """An added cell, or what the student typed into a released one."""
    if submitted.is_added(cell):
        return cell
    text = _stray_text(submitted, [cell])
    attached = cell.get("attachments") if "attachment:" in text else None
    return NotebookNode(cell_type="markdown", source=text, attachments=attached)
