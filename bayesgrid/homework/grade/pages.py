"""A feedback page for each student, and one page for the instructor."""

import re
import statistics
from collections import Counter, defaultdict
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from bayesgrid.homework.check.record import digest
from bayesgrid.homework.grade.markup import render
from bayesgrid.homework.grade.results import Outcome, Result, State
from bayesgrid.homework.release.master import Assignment, Question

_GENERATOR = b'<meta name="generator" content="bayesgrid">'
_TONES = {State.RIGHT: "good", State.WRONG: "bad", State.BLANK: "none", State.MARKED: "marked"}

_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(
    markdown=render,
    number=lambda number: f"{number:g}",
    tone=lambda state: _TONES.get(state, "waiting"),
)


def page_name(student: str) -> str:
    """A file name that is safe on every system and is this student's alone."""
    safe = re.sub(r"[^\w ',()-]", "_", student)[:50]
    reserved = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", safe, re.I)
    return f"{safe}.html" if safe == student and not reserved else f"{safe}~{digest(student)}.html"


def write_pages(out: Path, assignment: Assignment, results: list[Result], notes: list[str]) -> None:
    folder = out / "feedback"
    folder.mkdir(parents=True, exist_ok=True)
    pages = {result.student: page_name(result.student) for result in results}
    # A page left from an earlier run would be handed back as if it were current.
    for old in set(folder.glob("*.html")) - {folder / name for name in pages.values()}:
        if _GENERATOR in old.read_bytes():
            old.unlink()
    for result in results:
        _write(folder / pages[result.student], "feedback.html", assignment, result=result)

    by_question = [
        (question, [(result.student, result.outcomes[i]) for result in results])
        for i, question in enumerate(assignment.questions)
    ]
    scores = [result.score or 0 for result in results if not result.waiting]
    _write(
        out / "instructor.html",
        "instructor.html",
        assignment,
        results=results,
        pages=pages,
        notes=notes,
        median=statistics.median(scores) if scores else None,
        finished=len(scores),
        unmarked=sum(o.state is State.UNMARKED for result in results for o in result.outcomes),
        attention=[r for r in results if r.notes or r.status not in ("graded", State.UNMARKED)],
        mistakes=_commonest_mistakes(by_question),
        checked=[
            (question, Counter(_TONES.get(outcome.state, "waiting") for _, outcome in answers))
            for question, answers in by_question
            if question.key
        ],
        written=[(question, answers) for question, answers in by_question if not question.key],
    )


def _commonest_mistakes(
    by_question: list[tuple[Question, list[tuple[str, Outcome]]]],
) -> list[tuple[int, str, str]]:
    """Students, questions and hint. A slip carried through many questions counts once."""
    students: dict[str, set[str]] = defaultdict(set)
    questions: dict[str, dict[str, None]] = defaultdict(dict)
    for question, answers in by_question:
        for student, outcome in answers:
            if outcome.state is State.WRONG and outcome.reason:
                students[outcome.reason].add(student)
                questions[outcome.reason][question.name] = None
    hints = sorted(students, key=lambda hint: -len(students[hint]))[:10]
    return [(len(students[hint]), ", ".join(questions[hint]), hint) for hint in hints]


def _write(path: Path, template: str, assignment: Assignment, **context: object) -> None:
    page = _templates.get_template(template).render(assignment=assignment, **context)
    path.write_text(page, encoding="utf-8", errors="replace")
