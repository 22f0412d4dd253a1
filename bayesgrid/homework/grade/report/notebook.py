"""A student's own notebook with their score on top, and the mark and comment below each answer."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from nbformat.v4 import new_notebook

from bayesgrid.homework.check.record import digest
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.report.pages import templates
from bayesgrid.homework.grade.results import Book, Result
from bayesgrid.homework.notebooks import (
    CHECK_LINE,
    FEEDBACK_TAG,
    grading_metadata,
    is_feedback,
)

# Notebooks are handled as plain JSON here, which is five times as quick as through nbformat.
Json = dict[str, Any]


def feedback_notebook(folder: Folder, book: Book, result: Result) -> str:
    """The notebook as JSON. The feedback on an answer that it does not hold goes on top."""
    candidates = list(_own_notebooks(folder, result)) or [(new_notebook(), {})]
    notebook, places = max(candidates, key=lambda pair: len(pair[1]))
    macros: Any = templates.get_template("feedback-cells.html").module
    below = defaultdict(list)
    below[-1].append(macros.score(book, result))
    for outcome in result.outcomes:
        below[places.get(outcome.question.name, -1)].append(macros.answer(outcome))
    has_ids = notebook.get("nbformat_minor", 0) >= 5
    cells = []
    for place, own in enumerate([None, *notebook["cells"]], -1):
        cells += [own] if own else []
        for html in below[place]:
            cells.append(_cell(html, len(cells), has_ids))
    return json.dumps({**notebook, "cells": cells})


def _own_notebooks(folder: Folder, result: Result) -> Iterator[tuple[Json, dict[str, int]]]:
    """Each graded notebook that can be read, with the places of its answers."""
    for file in result.version.notebooks:
        if file.path and not result.version.fault:
            with suppress(
                ValueError, AttributeError, KeyError, TypeError, RecursionError, FileNotFoundError
            ):
                notebook = json.loads((folder.handed_in / file.path).read_bytes())
                notebook["cells"] = [cell for cell in notebook["cells"] if not is_feedback(cell)]
                yield notebook, _places(notebook["cells"], result)


def _places(cells: list[Json], result: Result) -> dict[str, int]:
    """The place of each question's check or written answer, if it is among the cells."""
    by_name, by_text = {}, {}
    by_check: dict[str, int] = {}
    for place, cell in enumerate(cells):
        by_name[str(grading_metadata(cell).get("grade_id"))] = place
        source = "".join(cell["source"])
        by_text[source.strip()] = place
        by_check |= dict.fromkeys(CHECK_LINE.findall(source), place)
    retyped = {
        outcome.question.name: by_text[part.text]
        for outcome in result.outcomes
        for part in outcome.work
        if part.text in by_text
    }
    found = retyped | by_name | by_check
    names = {outcome.question.name for outcome in result.outcomes}
    return {name: place for name, place in found.items() if name in names}


def _cell(html: str, number: int, has_id: bool) -> Json:
    # With no line break in it, Markdown takes all of it as one block of HTML.
    source = str(html).strip().replace("\r", "").replace("\n", "&#10;")
    metadata = {FEEDBACK_TAG: digest(source), "editable": False}
    cell: Json = {"cell_type": "markdown", "metadata": metadata, "source": source}
    return cell | {"id": f"feedback-{number}-{digest(source)}"} if has_id else cell
