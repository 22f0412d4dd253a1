"""Read an --out folder written by bayesgrid 0.1, which kept no copy of the submissions."""

import math
from dataclasses import replace

from bs4 import BeautifulSoup

from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.marks.sheet import MarksFile
from bayesgrid.homework.grade.results import (
    Book,
    Outcome,
    Part,
    QuestionText,
    Result,
    State,
    old_id,
)
from bayesgrid.homework.grade.spreadsheet import Sheet, loose, number, unescape_formulas

NO_FILES = "Only the earlier results are kept. To see the work, grade its download again."


def earlier_results(folder: Folder, book: Book) -> list[Result]:
    """The students of the old gradebook, with the answers that their feedback pages show."""
    if not folder.gradebook.exists():
        return []
    sheet = Sheet(
        folder.gradebook, folder.gradebook.read_bytes(), lambda row: "status" in row, "a header."
    )
    # Rows were only ever added, so the last id is that of the answer that was graded.
    rows = MarksFile(folder.marks, book.assignment).rows
    ids = {
        (loose(row.student), loose(row.question)): row.answer_id for row in rows if row.answer_id
    }
    results = []
    for line in sheet.lines:
        cells = dict(zip(sheet.header.cells, map(unescape_formulas, line.cells), strict=False))
        student = cells["student"]
        shown = _feedback(folder, student)
        outcomes = []
        for question in book.questions:
            outcome = _outcome(
                question, cells.get(question.name, ""), shown.get(question.title, [])
            )
            answer_id = ids.get((loose(student), loose(question.name)), "")
            if outcome.answer:
                answer_id = old_id(outcome.answer)
            outcomes.append(replace(outcome, answer_id=answer_id, old_ids=(answer_id,)))
        remarks = tuple(filter(None, [cells.get("notes", ""), NO_FILES]))
        results.append(Result(student, remarks=remarks, outcomes=tuple(outcomes)))
    return results


def _feedback(folder: Folder, student: str) -> dict[str, list[str]]:
    """The paragraphs under each question's title, without the marker's comment."""
    page = folder.page(student)
    soup = BeautifulSoup(page.read_text(encoding="utf-8") if page.exists() else "", "html.parser")
    body = ":scope > :not(header, details, .comment)"
    return {
        title.text: [part.text for part in article.select(body)]
        for article in soup.select("article")
        for title in article.select("header h3")
    }


def _outcome(question: QuestionText, cell: str, shown: list[str]) -> Outcome:
    answer, hint = "", ""
    work: tuple[Part, ...] = ()
    if not question.checked:
        work = tuple(Part("output", text) for text in shown)
    elif shown and shown[0].startswith("Your answer: "):
        answer, hint = shown[0].removeprefix("Your answer: "), " ".join(shown[1:])
    points = number(cell)
    if math.isnan(points):
        state = State(cell) if cell in tuple(State) else State.MISSING
        return Outcome(question, state, None, answer, reason=hint, work=work)
    state = State.MARKED
    if points == 0 and not work:
        state = State.WRONG if answer else State.BLANK
    elif points == question.points and question.checked:
        state = State.RIGHT
    return Outcome(question, state, points, answer, hint=hint, work=work)
