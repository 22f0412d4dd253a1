"""Gather each question's text, cells, model answer and rubric from a master's cells."""

import re
from collections import Counter
from typing import Any

from nbformat import NotebookNode

from bayesgrid.homework.notebooks import grading_metadata
from bayesgrid.homework.release.assignment import Question
from bayesgrid.homework.release.redact import text_of
from bayesgrid.homework.release.roles import HEADING
from bayesgrid.homework.release.trial import Run

# The gradebook's other columns.
RESERVED_NAMES = ("student", "score", "status", "pending", "out_of", "notes", "late")


def is_marked_by_hand(cell: NotebookNode) -> bool:
    role = grading_metadata(cell)
    return bool(role.get("task") or (role.get("grade") and role.get("solution")))


def is_check(cell: NotebookNode) -> bool:
    return bool(grading_metadata(cell).get("grade")) and not is_marked_by_hand(cell)


def read_questions(
    master: list[NotebookNode], released: list[NotebookNode], run: Run
) -> list[Question]:
    """The questions, with the keys of one run of the master."""
    questions = []
    prose: list[str] = []
    work: list[NotebookNode] = []
    for number, (cell, copy) in enumerate(zip(master, released, strict=True), 1):
        role = grading_metadata(cell)
        if cell.cell_type == "markdown" and not role.get("solution"):
            prose.append(copy.source)
        if is_marked_by_hand(cell):
            name = role["grade_id"]
            parts = _model_and_rubric(cell)
        elif is_check(cell):
            if number not in run.checks:
                raise ValueError(f"Cell {number} is graded as a check, but it holds no code.")
            name = run.checks[number]
            parts = {"work": tuple(work), "key": run.keys[name]}
        else:
            if cell.cell_type == "code" and (role.get("solution") or cell.source != copy.source):
                work.append(copy)
            continue
        title, prompt = _title_and_prompt("\n\n".join(prose))
        questions.append(Question(name, role["points"], title or name, prompt, copy, **parts))
        prose, work = [], []
    if not any(question.key for question in questions):
        raise ValueError("No call to expect() was run, so there is nothing to check.")
    require_distinct([*RESERVED_NAMES, *(question.name for question in questions)])
    return questions


def require_distinct(names: list[str]) -> None:
    for name, count in Counter(name.casefold() for name in names if name).items():
        if count > 1:
            raise ValueError(
                f"The name {name!r} is used more than once, or heads one of the gradebook's own "
                "columns. Give each check, heading number and grade_id its own."
            )


def _model_and_rubric(cell: NotebookNode) -> dict[str, Any]:
    model = text_of(cell.source, "SOLUTION") or text_of(cell.source, "")
    rubric = text_of(cell.source, "MARK SCHEME")
    if cell.cell_type == "code":
        model, rubric = f"````\n{model}\n````", re.sub(r"^[ \t]*# ?", "", rubric, flags=re.M)
    return {"model_answer": "" if grading_metadata(cell).get("task") else model, "rubric": rubric}


def _title_and_prompt(prose: str) -> tuple[str, str]:
    """The last heading above a question, and the text below that heading, without hints."""
    prose = re.sub(r"<details>.*?</details>", "", prose, flags=re.S)
    headings = list(HEADING.finditer(prose))
    return (headings[-1][1], prose[headings[-1].end() :].strip()) if headings else ("", prose)
