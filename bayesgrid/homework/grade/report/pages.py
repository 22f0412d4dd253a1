"""The pages' templates, and the figures that the instructor's page shows."""

import statistics
from base64 import b64encode
from collections import Counter, defaultdict
from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from bayesgrid.homework.check import message
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.judge.work import PICTURE_TYPES
from bayesgrid.homework.grade.report.markup import render, render_for_cell, text_for_cell
from bayesgrid.homework.grade.results import Book, Outcome, QuestionText, Result, State

_TONES = {State.RIGHT: "good", State.WRONG: "bad", State.BLANK: "none", State.MARKED: "marked"}


def tone(state: State) -> str:
    """The CSS class that colours a state."""
    return _TONES.get(state, "waiting")


@lru_cache(maxsize=1024)
def _data_url(path: Path) -> str:
    content = path.read_bytes() if path.exists() else b""
    return f"data:{PICTURE_TYPES[path.suffix[1:]]};base64,{b64encode(content).decode()}"


templates = Environment(
    loader=PackageLoader("bayesgrid.homework.grade"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters.update(
    markdown=render,
    cell_markdown=render_for_cell,
    cell_text=text_for_cell,
    number=lambda number: f"{number:g}",
    tone=tone,
    data_url=_data_url,
)
templates.globals["message"] = message


def instructor_page(folder: Folder, book: Book, results: list[Result], notes: list[str]) -> str:
    by_question = [
        (question, [(result, result.outcomes[i]) for result in results])
        for i, question in enumerate(book.questions)
    ]
    scores = [result.score or 0 for result in results if not result.waiting]
    return templates.get_template("instructor.html").render(
        folder=folder,
        book=book,
        results=results,
        notes=notes,
        median=statistics.median(scores) if scores else None,
        finished=len(scores),
        unmarked=sum(o.state is State.UNMARKED for result in results for o in result.outcomes),
        attention=[r for r in results if r.notes or r.status not in ("graded", State.UNMARKED)],
        mistakes=_commonest_mistakes(by_question),
        checked=[
            (
                question,
                {outcome.key for _, outcome in answers if outcome.key},
                Counter(tone(outcome.state) for _, outcome in answers),
            )
            for question, answers in by_question
            if question.checked
        ],
        written=[(question, answers) for question, answers in by_question if not question.checked],
    )


def _commonest_mistakes(
    by_question: list[tuple[QuestionText, list[tuple[Result, Outcome]]]],
) -> list[tuple[int, str, str]]:
    """Students, questions and hint. A slip carried through many questions counts once."""
    students: dict[str, set[str]] = defaultdict(set)
    questions: dict[str, dict[str, None]] = defaultdict(dict)
    for question, answers in by_question:
        for result, outcome in answers:
            if outcome.hint:
                students[outcome.hint].add(result.student)
                questions[outcome.hint][question.name] = None
    hints = sorted(students, key=lambda hint: -len(students[hint]))[:10]
    return [(len(students[hint]), ", ".join(questions[hint]), hint) for hint in hints]
