"""Read the --out folders of earlier releases.

bayesgrid 0.1 kept only its gradebook and pages. 0.2 wrote results format 1, with one version for
each student and a digest of each set of notebooks that it had replaced.
"""

import hashlib
import math
import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import combinations
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from bs4 import BeautifulSoup

from bayesgrid.homework.grade.download.submissions import Submission, plain_name
from bayesgrid.homework.grade.marks.sheet import MarksFile
from bayesgrid.homework.grade.results import (
    SEVERAL,
    Book,
    KeptFile,
    Origin,
    Outcome,
    Part,
    QuestionText,
    Result,
    State,
    Version,
    old_id,
)
from bayesgrid.homework.grade.spreadsheet import Sheet, loose, number, unescape_formulas

if TYPE_CHECKING:
    from bayesgrid.homework.grade.folder import Folder

NO_FILES = "Only the earlier results are kept. To see the work, grade its download again."
# The most notebooks that are looked for in one replaced version.
MAX_TOGETHER = 3


def from_format_1(saved: dict[str, Any], folder: "Folder") -> dict[str, Any]:
    """The contents of a results.json of format 1, as format 2 holds them."""
    results: list[dict[str, Any]] = []
    for old in saved["results"]:
        student, names = old.pop("student"), old.pop("old_names")
        origin = Origin(**old["origin"])
        files = [_with_attachment(KeptFile(**file), origin, student) for file in old["files"]]
        earlier = list(_replaced_versions(old.pop("replaced"), files, origin, student, folder))
        fault = _fault({outcome["state"] for outcome in old["outcomes"]})
        others = tuple(file for file in files if not file.is_notebook)
        if earlier and others and fault == State.WRONG_ASSIGNMENT:
            # 0.2 did not note which notebook they came with, so they stay with this assignment.
            earlier.append(Version(files=others))
            files = [file for file in files if file.is_notebook]
        doubts = [remark for remark in old["remarks"] if remark.startswith("Kept apart")]
        old.update(
            files=list(map(asdict, files)),
            beside=list(map(asdict, others)),
            remarks=[remark for remark in old["remarks"] if remark not in doubts],
            fault=fault,
        )
        versions = [*map(asdict, earlier), old]
        record = {"student": student, "versions": versions, "other_names": names, "doubts": doubts}
        results.append(record | {"past_outcomes": []})
    return saved | {"results": results}


def _fault(states: set[str]) -> str:
    return min(states) if states <= {State.UNREADABLE, State.WRONG_ASSIGNMENT} else ""


def _with_attachment(file: KeptFile, origin: Origin, student: str) -> KeptFile:
    """Canvas's number for a file is in its name, unless it came in a zip or by e-mail."""
    if not origin.attachment or loose(plain_name(file.name)) == loose(student):
        return file
    if match := re.search(rf"{re.escape(origin.id)}_(\d+)_", file.name):
        return replace(file, attachment=match[1])
    return replace(file, attachment=origin.attachment, in_zip=True)


def _replaced_versions(
    digests: list[str], files: list[KeptFile], origin: Origin, student: str, folder: "Folder"
) -> Iterator[Version]:
    """Find the replaced notebooks among the student's copies. The next `grade` judges them."""
    places = {PurePosixPath(file.path).parent for file in files if file.path and digests}
    copies: dict[str, KeptFile] = {}
    for path in (p for place in places for p in sorted((folder.handed_in / place).glob("*.ipynb"))):
        file = _with_attachment(_kept_file(path), origin, student)
        copies[file.digest] = replace(file, attachment="", in_zip=False) if file.in_zip else file
    origin = Origin(origin.system, origin.id, origin.name)
    sets = (
        Version(origin, together)
        for size in range(1, MAX_TOGETHER + 1)
        for together in combinations(copies.values(), size)
    )
    found = {version.content: version for version in sets}
    return (found[each] for each in dict.fromkeys(digests) if each in found)


def _kept_file(path: Path) -> KeptFile:
    name = re.sub(r"-[\da-f]{8}(?=\.ipynb$)", "", path.name)
    sha = hashlib.sha256(path.read_bytes()).hexdigest()
    return KeptFile(name, f"{path.parent.name}/{path.name}", sha, is_notebook=True)


def names_in_0_1(submission: Submission) -> set[str]:
    """What bayesgrid 0.1 may have called this student, where a system's names were misread."""
    names = set()
    for file, origin in submission.files.items():
        if origin.id and (file.is_notebook or file.parts[1:]):
            names |= {*file.parts[:-1], plain_name(file.name)}
            if match := re.match(r"(.+?)(?:_LATE)?(_\d+)_\d{3,}_.", file.name, re.I):
                names.add(match[1] + match[2])
    return names


def is_from_0_1(result: Result) -> bool:
    return not any(version.files for version in result.versions)


def has_joined_copies(result: Result) -> bool:
    """0.1 took ann.ipynb and ann (1).ipynb for one student, and marks were given so."""
    return any(SEVERAL in note for note in result.notes)


def without_0_1_results(versions: list[Version]) -> list[Version]:
    """What was read from 0.1's pages gives way to the student's own notebook."""
    with_files = [version for version in versions if version.files]
    return with_files if any(not version.fault for version in with_files) else versions


def from_0_1(folder: "Folder", book: Book) -> list[Result]:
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
        fault = _fault({outcome.state for outcome in outcomes})
        version = Version(remarks=remarks, fault=fault, outcomes=tuple(outcomes))
        results.append(Result(student, (version,)))
    return results


def _feedback(folder: "Folder", student: str) -> dict[str, list[str]]:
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
