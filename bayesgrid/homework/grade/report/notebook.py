"""A student's own notebook with their score on top, and the mark and comment below each answer."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from bayesgrid.homework.check.record import digest
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.report.pages import templates
from bayesgrid.homework.grade.results import Book, Outcome, Result
from bayesgrid.homework.notebooks import (
    CHECK_LINE,
    FEEDBACK_TAG,
    grading_metadata,
    parse_notebook,
    without_feedback,
)


def feedback_notebook(folder: Folder, book: Book, result: Result) -> str:
    """The notebook as JSON. The feedback on an answer that it does not hold goes on top."""

    def answered(notebook: NotebookNode) -> int:
        return sum(_place(o, notebook.cells) >= 0 for o in result.outcomes)

    notebook = max(_own_notebooks(folder, result), key=answered, default=None) or new_notebook()
    macros: Any = templates.get_template("feedback-cells.html").module
    below = defaultdict(list)
    below[-1].append(macros.score(book, result))
    for outcome in result.outcomes:
        below[_place(outcome, notebook.cells)].append(macros.answer(outcome))
    has_ids = notebook.get("nbformat_minor", 0) >= 5
    cells = []
    for place, own in enumerate([None, *notebook.cells], -1):
        cells += [own] if own else []
        for html in below[place]:
            cells.append(_cell(html, len(cells), has_ids))
    return json.dumps({**notebook, "cells": cells})


def _own_notebooks(folder: Folder, result: Result) -> Iterator[NotebookNode]:
    for file in () if result.version.fault else result.version.notebooks:
        with suppress(ValueError, AttributeError, TypeError, FileNotFoundError):
            if file.path:
                yield without_feedback(parse_notebook((folder.handed_in / file.path).read_bytes()))


def _place(outcome: Outcome, cells: list[NotebookNode]) -> int:
    """The place of a question's check or written answer; -1 if it is not among the cells."""
    name = outcome.question.name
    texts = {part.text for part in outcome.work if part.kind in ("markdown", "code")}
    for place, cell in enumerate(cells):
        if outcome.question.checked and name in CHECK_LINE.findall(cell.source):
            return place
    with_text = [place for place, cell in enumerate(cells) if cell.source.strip() in texts]
    named = [n for n, cell in enumerate(cells) if grading_metadata(cell).get("grade_id") == name]
    return max(named or with_text, default=-1)


def _cell(html: str, number: int, has_id: bool) -> dict[str, object]:
    # With no line break in it, Markdown takes all of it as one block of HTML.
    source = str(html).strip().replace("\r", "").replace("\n", "&#10;")
    metadata = {FEEDBACK_TAG: digest(source), "editable": False}
    cell: dict[str, object] = {"cell_type": "markdown", "metadata": metadata, "source": source}
    return cell | {"id": f"feedback-{number}-{digest(source)}"} if has_id else cell
