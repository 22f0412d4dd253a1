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
from bayesgrid.homework.grade.results import Book, Result
from bayesgrid.homework.notebooks import (
    CHECK_LINE,
    FEEDBACK_TAG,
    grading_metadata,
    parse_notebook,
    without_feedback,
)


def feedback_notebook(folder: Folder, book: Book, result: Result) -> str:
    """The notebook as JSON. The feedback on an answer that it does not hold goes on top."""
    candidates = _own_notebooks(folder, result)
    notebook, places = max(candidates, key=lambda pair: len(pair[1]), default=(new_notebook(), {}))
    macros: Any = templates.get_template("feedback-cells.html").module
    below = defaultdict(list)
    below[-1].append(macros.score(book, result))
    for outcome in result.outcomes:
        below[places.get(outcome.question.name, -1)].append(macros.answer(outcome))
    has_ids = notebook.get("nbformat_minor", 0) >= 5
    cells = []
    for place, own in enumerate([None, *notebook.cells], -1):
        cells += [own] if own else []
        for html in below[place]:
            cells.append(_cell(html, len(cells), has_ids))
    return json.dumps({**notebook, "cells": cells})


def _own_notebooks(folder: Folder, result: Result) -> Iterator[tuple[NotebookNode, dict[str, int]]]:
    """Each graded notebook that can be read, with the places of its answers."""
    for file in result.version.notebooks:
        if file.path and not result.version.fault:
            with suppress(ValueError, AttributeError, TypeError, FileNotFoundError):
                content = (folder.handed_in / file.path).read_bytes()
                notebook = without_feedback(parse_notebook(content))
                yield notebook, _places(notebook.cells, result)


def _places(cells: list[NotebookNode], result: Result) -> dict[str, int]:
    """The place of each question's check or written answer, if it is among the cells."""
    by_name, by_check, by_text = {}, {}, {}
    for place, cell in enumerate(cells):
        by_name[str(grading_metadata(cell).get("grade_id"))] = place
        by_text[cell["source"].strip()] = place
        by_check |= dict.fromkeys(CHECK_LINE.findall(cell["source"]), place)
    retyped = {
        outcome.question.name: by_text[part.text]
        for outcome in result.outcomes
        for part in outcome.work
        if part.text in by_text
    }
    found = retyped | by_name | by_check
    names = {outcome.question.name for outcome in result.outcomes}
    return {name: place for name, place in found.items() if name in names}


def _cell(html: str, number: int, has_id: bool) -> dict[str, object]:
    # With no line break in it, Markdown takes all of it as one block of HTML.
    source = str(html).strip().replace("\r", "").replace("\n", "&#10;")
    metadata = {FEEDBACK_TAG: digest(source), "editable": False}
    cell: dict[str, object] = {"cell_type": "markdown", "metadata": metadata, "source": source}
    return cell | {"id": f"feedback-{number}-{digest(source)}"} if has_id else cell
