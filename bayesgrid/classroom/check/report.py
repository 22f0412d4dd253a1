"""Check or update each notebook in turn, and print what is found."""

import shutil
import subprocess
import textwrap
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from bayesgrid.classroom import course
from bayesgrid.classroom.check import notebooks
from bayesgrid.classroom.check.compare import differences
from bayesgrid.classroom.check.dead_links import dead_links
from bayesgrid.classroom.check.rerun import rerun
from bayesgrid.classroom.check.stale_numbers import stale_sentences
from bayesgrid.common.files import write_whole

# A word for how it went, and the lines to print under it.
Outcome = tuple[str, list[str]]
FAILED = "failed"
ADVICE = (
    "Where new outputs are the right ones, `bayesgrid check --update` saves them.\n"
    "If a cell's output varies from run to run, add this line to it: # NBVAL_IGNORE_OUTPUT"
)


def check(paths: list[Path]) -> bool:
    """Whether these notebooks, or else the course's, give their saved outputs with no dead link."""
    passed = _report(paths, _check)
    if not passed:
        print(ADVICE)
    return passed


def update(paths: list[Path]) -> bool:
    """Save the new outputs of these notebooks, or else the course's. Return whether all ran."""
    return _report(paths, _update)


def _report(paths: list[Path], action: Callable[[NotebookNode, Path], Outcome]) -> bool:
    paths = notebooks.named(paths) or notebooks.all_notebooks()
    failed = 0
    for path in paths:
        print(f"{path}: ", end="", flush=True)
        try:
            word, notes = action(notebooks.read(path), path)
        except ValueError as error:
            word, notes = FAILED, [str(error)]
        print(word, *(textwrap.indent(note, "  ") for note in notes), sep="\n", flush=True)
        failed += word == FAILED
    if failed:
        print(f"{failed} of {len(paths)} failed.")
    return not failed


def _check(notebook: NotebookNode, path: Path) -> Outcome:
    notes = differences(notebook, notebooks.working_folder(path)) + _link_notes(notebook, path)
    return (FAILED if notes else "ok"), notes


def _update(notebook: NotebookNode, path: Path) -> Outcome:
    notes = _link_notes(notebook, path)
    if notebooks.is_students_copy(notebook):
        return "left as it is, since `bayesgrid release` writes it", notes
    before = path.read_bytes()
    try:
        new = rerun(notebook, notebooks.working_folder(path))
    except ValueError as error:
        return FAILED, [str(error), "The notebook was left as it was.", *notes]
    if path.read_bytes() != before:
        return FAILED, ["It was saved while it ran, so it was left alone. Run this again."]
    after = (nbformat.writes(new) + "\n").encode()
    if after != before:
        write_whole(path.resolve(), after)
    if stale := stale_sentences(new, [notebook, *_last_committed(path)]):
        notes.append("These sentences quote a number that the outputs no longer show:")
        notes += [f"  {', '.join(numbers)} in: {sentence}" for sentence, numbers in stale]
    return ("unchanged" if after == before else "updated"), notes


def _link_notes(notebook: NotebookNode, path: Path) -> list[str]:
    return [f"Dead link: {link}" for link in dead_links(notebook, path)]


def _last_committed(path: Path) -> list[NotebookNode]:
    """The notebook as git last stored it, or else the kit's lecture of that name, if any.

    Its outputs matter where the new ones have already been saved, by JupyterLab or an earlier run.
    """
    if shutil.which("git"):
        command = ["git", "show", f"HEAD:./{path.name}"]
        stored = subprocess.run(command, cwd=path.parent, capture_output=True).stdout
        with suppress(ValueError):
            return [nbformat.reads(stored.decode(), as_version=4)]
    shipped = course.shipped_folder() / path.name
    return [notebooks.read(shipped)] if shipped.is_file() else []
