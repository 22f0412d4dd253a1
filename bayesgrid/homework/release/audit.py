"""Try out a students' copy before it is written."""

import re
from collections import Counter
from collections.abc import Iterator

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_notebook

from bayesgrid.homework.check.record import Record, read_records
from bayesgrid.homework.execute import execute, first_error
from bayesgrid.homework.release.assignment import ID_CELL, ID_VARIABLE, Assignment
from bayesgrid.homework.release.redact import text_of

TIMEOUT = 1_200
# A shorter line, such as "return x", can be in the copy by chance.
SHORTEST_LEAK = 12
_COMMON_LINE = re.compile(r"(import|from|def|for|if|while|with) |#")


def audit(assignment: Assignment, cells: list[NotebookNode]) -> list[str]:
    """Refuse a copy that gives something away or cannot be used. Return notes on the rest."""
    untouched = new_notebook(cells=list(map(from_dict, cells)))
    solved = new_notebook(cells=[_solved(assignment, cell) for cell in cells])
    both = new_notebook()
    both.cells = [*untouched.cells, new_code_cell("%reset -f"), *solved.cells]
    if stopped := execute(both, assignment.path.parent, assignment.data_files, TIMEOUT):
        raise ValueError(f"The students' copy does not finish: {stopped}.")
    _require_clean(assignment, untouched)
    faults = [*_leaks(assignment, cells), *_unanswerable(assignment, solved)]
    # A master with metadata may date from before these two checks, and must still release.
    if faults and not assignment.has_metadata:
        raise ValueError(faults[0])
    return [*faults, *_hint_notes(assignment)]


def _solved(assignment: Assignment, cell: NotebookNode) -> NotebookNode:
    """The cell as a student with the master's solutions would leave it."""
    cell = from_dict(cell)
    if cell.id == ID_CELL:
        cell.source = f"{ID_VARIABLE} = 'audit'"
    for own in assignment.master_cells:
        if own.id == cell.id != assignment.setup.id:
            cell.source = text_of(own.source, "", "SOLUTION")
    return cell


def _last_records(assignment: Assignment, notebook: NotebookNode) -> dict[str, Record]:
    return {name: found[-1][1] for name, found in read_records(notebook, assignment.name).items()}


def _require_clean(assignment: Assignment, untouched: NotebookNode) -> None:
    own_cells = [cell for cell in untouched.cells if cell.id != ID_CELL]
    for number, cell in enumerate(own_cells, 1):
        if error := first_error(cell):
            raise ValueError(
                f"In the students' copy, cell {number} raises {error}. It must run while each "
                "answer is still ..., and without the hidden tests."
            )
    records = _last_records(assignment, untouched)
    for name, key in assignment.keys.items():
        if name not in records:
            raise ValueError(
                f"The students' copy never checks {name}. Put its check() below the hidden tests."
            )
        if key.accepts(records[name].answer):
            raise ValueError(
                f"The students' copy would give away {name}: its check passes with no "
                "work. Put the solution between ### BEGIN SOLUTION and ### END SOLUTION."
            )


def _leaks(assignment: Assignment, cells: list[NotebookNode]) -> Iterator[str]:
    """Lines of a solution, key or rubric that also stand in the copy, spaces aside."""
    shown = ["".join(cell.source.split()) for cell in cells if cell.id != ID_CELL]
    for number, cell in enumerate(assignment.master_cells, 1):
        secret = text_of(cell.source, "SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
        for line in map(str.strip, secret.splitlines()):
            is_code = cell.cell_type == "code"
            packed = "".join((line.split(" # ")[0] if is_code else line).split())
            if len(packed) < SHORTEST_LEAK or _COMMON_LINE.match(line):
                continue
            for place in (n for n, text in enumerate(shown, 1) if packed in text):
                yield (
                    f"Students would see this line of cell {number}'s hidden part in cell {place}: "
                    f"{line[:80]}. Remove it there, or move it out of the hidden part."
                )


def _unanswerable(assignment: Assignment, solved: NotebookNode) -> Iterator[str]:
    error = next(filter(None, map(first_error, solved.cells)), "")
    records = _last_records(assignment, solved)
    for name in assignment.keys:
        variant = assignment.for_record(records[name]) if name in records else None
        if not (variant and variant.keys[name].accepts(records[name].answer)):
            yield (
                f"The solution to {name} fails in the students' copy{error and f' ({error})'}. "
                "It must use nothing from the hidden tests, and any simulated data need a seed."
            )


def _hint_notes(assignment: Assignment) -> list[str]:
    """Give each named mistake to its check, and report any that does not get just its own hint."""
    variants = assignment.variants[: assignment.count]
    notes: Counter[str] = Counter()
    for name, key in (pair for variant in variants for pair in variant.keys.items()):
        for hint, wrong in key.mistakes.items():
            hints = [] if key.accepts(wrong) else key.named_mistakes(wrong)
            if hint in hints[1:]:
                notes[
                    f"{name} gives two hints together, as their values agree: {hints[0]} / {hint}"
                ] += 1
            elif not (wrong.numbers or wrong.text or wrong.table):
                notes[
                    f"{name} cannot give this hint, as its value is {wrong or 'blank'}: {hint}"
                ] += 1
    if len(variants) == 1:
        return list(notes)
    return [f"In {count} of the variants, {note}" for note, count in notes.items()]
