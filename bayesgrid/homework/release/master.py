"""Read and run a master notebook."""

import json
import re
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from bayesgrid.homework.check.record import code_digest
from bayesgrid.homework.execute import execute, first_error
from bayesgrid.homework.notebooks import SETUP_LINE, grading_metadata, is_setup, parse_notebook
from bayesgrid.homework.release.assignment import ID_CELL, ID_VARIABLE, Assignment, Question
from bayesgrid.homework.release.data_sets import Block, DataSets, recipe_of, without_blocks
from bayesgrid.homework.release.questions import (
    is_check,
    is_marked_by_hand,
    read_questions,
    require_distinct,
)
from bayesgrid.homework.release.redact import redact, require_no_stray_marker, text_of
from bayesgrid.homework.release.roles import annotate
from bayesgrid.homework.release.trial import MAX_VARIANTS
from bayesgrid.homework.release.variables import assigned, needed

__all__ = ["MASTER_TIMEOUT", "Assignment", "Question", "load_master"]

MASTER_TIMEOUT = 600
_ID_SOURCE = f"""\
# Type your student id between the quotation marks. It decides which data you get.
{ID_VARIABLE} = \"\""""


def load_master(path: Path, variants: int | None = None) -> Assignment:
    """Run a master and collect its keys.

    Without `variants`, it runs on the data sets that were released, as for grading. With it, they
    are checked, and drawn where needed, for a release. Saved outputs are never trusted.
    """
    if not path.is_file():
        raise ValueError(f"There is no master notebook at {path}.")
    if variants and variants > MAX_VARIANTS:
        raise ValueError(f"The limit is {MAX_VARIANTS:,} variants.")
    try:
        return _load(path, variants)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _load(path: Path, variants: int | None) -> Assignment:
    typed = parse_notebook(path.read_bytes()).cells
    has_metadata = any(map(grading_metadata, typed))
    variable = _validate(typed)
    master, blocks = without_blocks(typed, variable)
    _require_nothing_shown(master, variable)
    annotate(master)
    require_distinct([grading_metadata(cell).get("grade_id", "") for cell in master])
    cells = redact(master)
    given = "\n".join(
        cell.source
        for cell in cells
        if cell.cell_type == "code" and not (is_check(cell) or cell.metadata.get("editable"))
    )

    before = DataSets.read(path) if blocks else DataSets(sets=[{}])
    plan = _plan(path, before, recipe_of(blocks, given) if blocks else "", variants)
    wanted = max(plan.counts) if blocks and variants else 0
    result = _run(path.parent, master, variable, blocks, plan.sets, wanted)
    runs = result["runs"]
    data_sets = replace(plan, sets=[run["data"] for run in runs])

    shown = list(cells)
    if data_sets.counts[-1] > 1:
        first_code = [cell.cell_type for cell in cells].index("code")
        shown.insert(
            first_code, new_code_cell(_ID_SOURCE, id=ID_CELL, metadata={"deletable": False})
        )
    each = []
    for number, run in enumerate(runs, 1):
        fingerprint = code_digest(f"{given}\n{json.dumps(run['data'])}")
        questions = read_questions(master, cells, run["checks"], fingerprint)
        each.append(Assignment(run["name"], path, shown, questions, number, run["data"]))
    return replace(
        each[0],
        variants=tuple(each) if each[1:] else (),
        data_sets=data_sets,
        master_cells=master,
        has_metadata=has_metadata,
        notes=_notes(result, before),
    )


def _validate(cells: list[NotebookNode]) -> str:
    """Give each cell an id, refuse what is no master, and return the `Homework`'s variable."""
    setups = list(filter(is_setup, cells))
    if any(".unseal(" in cell.source for cell in setups):
        raise ValueError("This is a students' copy. Give the master that it was released from.")
    if len(setups) != 1 or not any(".expect(" in cell.source for cell in cells):
        raise ValueError(
            'A master needs one cell with the line hw = Homework("NAME"), and at least one '
            "check whose key is set with hw.expect(...). `bayesgrid new` writes one to start from."
        )
    ids = {ID_CELL, None}
    for number, cell in enumerate(cells, 1):
        cell.id = f"cell-{number - 1}" if cell.get("id") in ids else cell.id
        ids.add(cell.id)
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
    return next(SETUP_LINE.finditer(setups[0].source))["variable"]


def _require_nothing_shown(master: list[NotebookNode], variable: str) -> None:
    for number, cell in enumerate(redact(master), 1):
        if cell.cell_type == "code" and re.search(rf"\b{variable}\.(expect|step)\(", cell.source):
            raise ValueError(
                f"Students would see the key in cell {number}. Put it between the lines "
                "### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS."
            )
        require_no_stray_marker(cell.source, number)


def _plan(path: Path, before: DataSets, recipe: str, variants: int | None) -> DataSets:
    """The data sets to start from, and how many are needed."""
    if not recipe:
        if variants and variants > 1:
            raise ValueError(
                "Variants need data drawn from hw.rng, between the lines ### BEGIN DATA and "
                "### END DATA."
            )
        return before
    if variants is None:
        if not before.sets:
            raise ValueError(
                f"The data that students were given are kept in {DataSets.path(path).name}, which "
                "is not beside it. Put it back, or run the same `bayesgrid release` again."
            )
        return before
    if before.recipe != recipe:
        return DataSets(recipe, (variants,))
    return replace(before, counts=(*(n for n in before.counts if n != variants), variants))


def _run(
    folder: Path,
    master: list[NotebookNode],
    variable: str,
    blocks: list[Block],
    kept: list[dict[str, Any]],
    wanted: int,
) -> dict[str, Any]:
    """Hand the master's code to `trial.serve` in a fresh kernel."""
    code = [(n, cell) for n, cell in enumerate(master, 1) if cell.cell_type == "code"]
    cells = [
        {
            "number": number,
            "source": cell.source,
            "is_setup": is_setup(cell),
            "is_check": is_check(cell),
            "only_plots": is_marked_by_hand(cell)
            and needed(c.source for n, c in code if n > number).isdisjoint(assigned(cell.source)),
        }
        for number, cell in code
    ]
    job = {"variable": variable, "cells": cells, "blocks": list(map(vars, blocks))}
    with tempfile.TemporaryDirectory(prefix="bayesgrid-") as name:
        file = Path(name) / "trial.json"
        file.write_text(json.dumps(job | {"kept": kept, "wanted": wanted}))
        cell = new_code_cell(
            f"from bayesgrid.homework.release import trial\ntrial.serve({str(file)!r})"
        )
        timeout = MASTER_TIMEOUT + 10 * max(wanted, len(kept))
        notebook = new_notebook(cells=[cell])
        if stopped := execute(notebook, folder, timeout) or first_error(notebook.cells[0]):
            raise ValueError(f"It could not be run: {stopped}.")
        result = json.loads(file.read_bytes())
    if "error" in result:
        raise ValueError(result["error"])
    return result


def _notes(result: dict[str, Any], before: DataSets) -> tuple[str, ...]:
    notes = [
        f"With these data, {check['name']} can accept this mistake as right: {hint}"
        for check in result["runs"][0]["checks"].values()
        for hint in check["indistinct"]
    ]
    notes += [
        f"{count} of the draws of the data {'were' if count > 1 else 'was'} replaced. {reason}"
        for reason, count in Counter(result["refused"]).most_common(5)
    ]
    pairs = zip(before.sets, (run["data"] for run in result["runs"]), strict=False)
    if changed := sum(
        any(old[name] != new.get(name, old[name]) for name in old) for old, new in pairs
    ):
        notes.append(
            f"{changed} of the data sets differ from the last release's. Wrong answers in copies "
            "of that release will be held for you as “other release”."
        )
    return tuple(notes)
