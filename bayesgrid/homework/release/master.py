"""Read and run a master notebook."""

import re
import tempfile
from collections import Counter
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from bayesgrid.homework.check.record import code_digest
from bayesgrid.homework.notebooks import SETUP_LINE, grading_metadata, is_setup, parse_notebook
from bayesgrid.homework.release.assignment import (
    ID_CELL,
    ID_VARIABLE,
    Assignment,
    Variant,
    release_fingerprint,
)
from bayesgrid.homework.release.data_sets import DataSets, without_blocks
from bayesgrid.homework.release.questions import (
    is_check,
    is_marked_by_hand,
    read_questions,
    require_distinct,
)
from bayesgrid.homework.release.redact import redact, require_no_stray_marker, text_of
from bayesgrid.homework.release.roles import annotate
from bayesgrid.homework.release.trial import MAX_VARIANTS, Code, Run, Trial
from bayesgrid.homework.release.variables import assigned, needed

CELL_TIMEOUT = 300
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
    given_cells = [
        cell
        for cell in cells
        if cell.cell_type == "code" and not (is_check(cell) or cell.metadata.get("editable"))
    ]
    given = "\n".join(cell.source for cell in given_cells)

    before = DataSets.read(path) if blocks else DataSets(sets=[{}])
    recipe = code_digest("\n".join([given, *blocks.values()])) if blocks else ""
    plan = _plan(path, before, recipe, variants)
    # Grading needs no plot, and drawing one takes longer than all the keys.
    code = [cell for cell in _code(master) if variants or not cell.only_plots]
    wanted = max(plan.counts) if blocks and variants else 0
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(path.parent, variable, code, blocks, CELL_TIMEOUT, Path(folder, "timeout"))
        runs, refused = _run_in_own_process(trial, plan, wanted)

    questions = read_questions(master, cells, runs[0])
    if plan.counts[-1] > 1:
        id_cell = new_code_cell(_ID_SOURCE, id=ID_CELL, metadata={"deletable": False})
        cells.insert([cell.cell_type for cell in cells].index("code"), id_cell)
    return Assignment(
        name=runs[0].assignment,
        variable=variable,
        path=path,
        cells=cells,
        master_cells=master,
        given=given_cells,
        questions=questions,
        variants=[
            Variant(number, run.data, run.keys, release_fingerprint(given, run.data))
            for number, run in enumerate(runs, 1)
        ],
        data_sets=replace(plan, sets=[run.data for run in runs]),
        has_metadata=has_metadata,
        notes=_notes(runs, refused, before),
    )


def _run_in_own_process(trial: Trial, plan: DataSets, wanted: int) -> tuple[list[Run], list[str]]:
    trial.timeout_log.touch()
    try:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            return process.submit(trial.run_all, plan.sets, wanted).result()
    except BrokenProcessPool:
        traceback = trial.timeout_log.read_text(encoding="utf-8")
    if cells := re.findall(r'"<cell (\d+)>", line \d+ in <module>', traceback):
        raise ValueError(f"Cell {cells[0]} was still running after {trial.timeout:g} seconds.")
    raise ValueError("Python stopped while it was being run.")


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


def _code(master: list[NotebookNode]) -> list[Code]:
    code = {n: cell for n, cell in enumerate(master, 1) if cell.cell_type == "code"}

    def only_plots(number: int, cell: NotebookNode) -> bool:
        later = (each.source for n, each in code.items() if n > number)
        return is_marked_by_hand(cell) and needed(later).isdisjoint(assigned(cell.source))

    return [Code(n, c.source, is_setup(c), is_check(c), only_plots(n, c)) for n, c in code.items()]


def _notes(runs: list[Run], refused: list[str], before: DataSets) -> list[str]:
    notes = [
        f"With these data, {question} can accept this mistake as right: {hint}"
        for question, hint in runs[0].indistinct
    ]
    notes += [
        f"{count} of the draws of the data {'were' if count > 1 else 'was'} replaced. {reason}"
        for reason, count in Counter(refused).most_common(5)
    ]
    pairs = zip(before.sets, (run.data for run in runs), strict=False)
    if changed := sum(
        any(old[name] != new.get(name, old[name]) for name in old) for old, new in pairs
    ):
        notes.append(
            f"{changed} of the data sets differ from the last release's. Wrong answers in copies "
            "of that release will be held for you as “other release”."
        )
    return notes
