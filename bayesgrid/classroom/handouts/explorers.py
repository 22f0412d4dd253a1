"""Record the explorers of several lectures at once, and report those that stay still."""

import os
import sys
from collections.abc import Iterator, Mapping
from multiprocessing.pool import ThreadPool
from pathlib import Path

from nbformat import NotebookNode
from tqdm import tqdm

from bayesgrid.classroom.handouts.lecture_run import LectureRun, Recording

MOST_KERNELS = 8
_BAR = "Drawing the explorers: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


def record_explorers(notebooks: Mapping[Path, NotebookNode]) -> dict[Path, list[Recording | None]]:
    """Return a recording, or else None, for each still explorer that is saved in each notebook.

    Progress goes to standard error, and so does the reason for each picture that stays still.
    """

    def advance(share: float) -> None:
        with bar.get_lock():
            bar.update(min(share, total - bar.n))

    runs = {path: LectureRun(notebook, advance) for path, notebook in notebooks.items()}
    runs = {path: run for path, run in runs.items() if run.saved_sentences}
    total = sum(len(found) for run in runs.values() for found in run.saved_sentences.values())
    if not total:
        return {}
    with (
        tqdm(total=total, bar_format=_BAR, mininterval=1, miniters=0, smoothing=0) as bar,
        ThreadPool(min(os.cpu_count() or 1, MOST_KERNELS)) as pool,
    ):
        failures = pool.map(lambda path: runs[path].run(path.parent), runs, chunksize=1)
        advance(total)
    for (path, run), failure in zip(runs.items(), failures, strict=True):
        for warning in _warnings(run, failure):
            print(f"bayesgrid: warning: {path}: {warning}", file=sys.stderr)
    return {path: list(_usable(run)) for path, run in runs.items()}


def _usable(run: LectureRun) -> Iterator[Recording | None]:
    for index, saved in run.saved_sentences.items():
        if len(made := run.recordings[index]) == len(saved):
            yield from (None if "problem" in recording else recording for recording in made)
        else:
            yield from [None] * len(saved)


def _warnings(run: LectureRun, failure: str) -> Iterator[str]:
    """What a lecture's author should be told."""
    if failure:
        yield f"{failure} From there on, its explorers keep their saved pictures."
    for index, saved in run.saved_sentences.items():
        cell, made = f"cell {index + 1}", run.recordings[index]
        if len(made) == len(saved):
            for recording, sentence in zip(made, saved, strict=True):
                yield from (f"{cell}: {doubt}" for doubt in _doubts(recording, sentence))
        elif not failure:
            yield (
                f"{cell} no longer shows the explorers that are saved in it, so it keeps their "
                "pictures. Run all cells and save."
            )


def _doubts(recording: Recording, saved_sentence: str) -> Iterator[str]:
    if "problem" in recording:
        yield f"its explorer keeps its saved picture. {recording['problem']}"
        return
    if left_out := ", ".join(dict.fromkeys(recording["left_out"])):
        yield f"the text names too many values for its explorer, which has no stop at {left_out}."
    if recording["sentence"] not in (saved_sentence, None):
        yield (
            "its explorer no longer opens with the saved sentence, so it may disagree with the "
            "rest of the page. Seed any random numbers, run all cells and save."
        )
