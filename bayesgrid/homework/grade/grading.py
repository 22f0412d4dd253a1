"""Judge one student's submission against the master's keys."""

from contextlib import suppress
from itertools import takewhile

from nbformat import NotebookNode

from bayesgrid.homework.check.keys import Key
from bayesgrid.homework.check.record import NewerFormatError, Record, code_digest, read_records
from bayesgrid.homework.execute import first_error
from bayesgrid.homework.grade.rerun import restore_checks, run_apart
from bayesgrid.homework.grade.results import Outcome, Result, State
from bayesgrid.homework.grade.submissions import MAX_NOTEBOOKS_EACH, File, Submission
from bayesgrid.homework.grade.written import read_written
from bayesgrid.homework.notebooks import (
    SETUP_LINE,
    find_cell,
    find_copies,
    parse_notebook,
    positions,
)
from bayesgrid.homework.release.master import Assignment, Question


def grade_submission(
    assignment: Assignment, submission: Submission, timeout: float | None = None
) -> Result:
    """Grade all of a student's files, first running them if there is a time limit to run to."""
    files = submission.notebooks
    if not 0 < len(files) <= MAX_NOTEBOOKS_EACH:
        names = ", ".join(file.parts[-1] for file in submission.others[:5])
        reason = (
            f"{len(files)} notebooks were handed in; the limit is {MAX_NOTEBOOKS_EACH}. If this "
            "folder holds several students, grade it by itself."
        )
        reason = reason if files else f"No notebook was handed in, only {names}."
        return Result(submission.student, _ungraded(assignment, State.UNREADABLE, reason), [reason])
    names = ", ".join(file.parts[-1] for file in files)
    notes = [f"Several files, taken to be one student's: {names}."] if files[1:] else []
    versions = []
    for file in files:
        outcomes, remarks = _grade_file(assignment, file, timeout)
        versions.append(outcomes)
        notes += [f"{file.parts[-1]}: {remark}" for remark in remarks]
    return Result(submission.student, list(map(_reconcile, zip(*versions, strict=True))), notes)


def _ungraded(assignment: Assignment, state: State, reason: str) -> list[Outcome]:
    return [Outcome(question, state, reason=reason) for question in assignment.questions]


def _grade_file(
    assignment: Assignment, file: File, timeout: float | None
) -> tuple[list[Outcome], list[str]]:
    try:
        notebook = parse_notebook(file.read())
        names = _assignment_names(notebook)
        if assignment.name in names or read_records(notebook, assignment.name):
            return _grade_notebook(assignment, notebook, timeout)
        state = State.WRONG_ASSIGNMENT
        reason = f"It is {f'a copy of {min(names)[:50]}, ' if names else ''}not {assignment.name}."
    except ValueError as error:
        state, reason = State.UNREADABLE, str(error)
    except Exception as error:  # whatever is wrong with one file, the others must be graded
        state, reason = (
            State.UNREADABLE,
            f"It could not be graded ({type(error).__name__}: {error}).",
        )
    return _ungraded(assignment, state, reason), [reason]


def _assignment_names(notebook: NotebookNode) -> set[str]:
    lines = (
        SETUP_LINE.search(cell.source) for cell in notebook.cells if "Homework(" in cell.source
    )
    stamped = notebook.metadata.get("bayesgrid", {}).get("assignment")
    return {str(name) for name in [stamped, *(line["name"] for line in lines if line)] if name}


def _grade_notebook(
    assignment: Assignment, notebook: NotebookNode, timeout: float | None
) -> tuple[list[Outcome], list[str]]:
    notes = _oddities(assignment, notebook.cells)
    stopped = ""
    saved = {}
    if timeout is not None:
        with suppress(NewerFormatError):  # the run replaces these records
            saved = read_records(notebook, assignment.name)
        restore_checks(notebook, assignment)
        if stopped := run_apart(notebook, assignment, timeout):
            notes.append(f"The run was stopped: {stopped}.")
    records = read_records(notebook, assignment.name)
    outcomes = []
    for question in assignment.questions:
        if question.key is None:
            outcomes.append(read_written(question, assignment, notebook.cells))
            continue
        found = records.get(question.name, [])
        if timeout is not None:  # only the restored check counts, and it ran after the answer
            current = [record for cell, record in found if cell.get("id") == question.cell.id]
        else:
            found.sort(key=lambda pair: pair[0].get("execution_count") or 0)
            current = [r for cell, r in found if _is_current(r, cell, question, notebook.cells)]
        if current and not current[-1].answer:
            outcomes.append(_blank(question, current[-1], assignment, notebook.cells))
        elif current:
            outcomes.append(_judge(question, question.key, current[-1]))
        elif found and timeout is None:
            reason = "The answer's cell was edited or run again after its check last ran."
            outcomes.append(Outcome(question, State.STALE, None, str(found[-1][1].answer), reason))
        else:
            outcomes.append(_unrecorded(question, notebook.cells, stopped))
        was_right = any(question.key.accepts(r.answer) for _, r in saved.get(question.name, []))
        if was_right and outcomes[-1].points == 0 < question.points:
            notes.append(f"{question.name} was right as saved, but not when run from the top.")
    return outcomes, notes


def _oddities(assignment: Assignment, cells: list[NotebookNode]) -> list[str]:
    """What does not change a score, but an instructor would want to know."""
    if any(cell.cell_type == "code" and ".expect(" in cell.source for cell in cells):
        return ["It sets keys with expect(), as only the master does."]
    edited = [
        question.name
        for question in assignment.questions
        if question.key
        and any(
            code_digest(cell.source) != code_digest(question.cell.source)
            for cell in find_cell(cells, question.cell)
        )
    ]
    return [f"The check differs from the master's in {', '.join(edited)}."] if edited else []


def _is_current(
    record: Record, check: NotebookNode, question: Question, cells: list[NotebookNode]
) -> bool:
    """Whether each answer cell, as saved, is what had last been run when the check ran."""

    def ran_before(cell: NotebookNode, released: NotebookNode) -> bool:
        code = code_digest(cell.source)
        if code in (code_digest(released.source), code_digest("")):
            return True  # the answer was worked out somewhere else
        if not (cell.get("execution_count") and check.get("execution_count")):
            return code in record.history
        steps_back = check.execution_count - cell.execution_count
        if not record.history:
            return steps_back >= 0
        return 0 <= steps_back < len(record.history) and record.history[-1 - steps_back] == code

    return all(
        any(ran_before(cell, released) for cell in copies)
        for released in question.work
        if (copies := find_cell(cells, released))
    )


def _blank(
    question: Question, record: Record, assignment: Assignment, cells: list[NotebookNode]
) -> Outcome:
    """A check that saw no answer is a zero, unless there is work that never reached it."""
    work = [cell for released in question.work for cell in find_cell(cells, released)]
    if any(map(first_error, work)):
        return _unrecorded(question, cells, "")
    seen = {code_digest(""), *record.history}
    for place in positions(cells, work + find_cell(cells, question.cell)):
        added = takewhile(lambda cell: not assignment.has_cell(cell), cells[place + 1 :])
        if any(c.cell_type == "code" and code_digest(c.source) not in seen for c in added):
            reason = "The check saw no answer, but a new cell beside it was not run before it."
            return Outcome(question, State.STALE, reason=reason)
    return Outcome(question, State.BLANK, 0)


def _judge(question: Question, key: Key, record: Record) -> Outcome:
    answer = record.answer
    if key.accepts(answer):
        return Outcome(question, State.RIGHT, question.points, str(answer))
    if record.key not in ("", key.fingerprint):
        reason = "This copy comes from a version of the homework with a different answer here."
        return Outcome(question, State.OTHER_RELEASE, None, str(answer), reason)
    return Outcome(question, State.WRONG, 0, str(answer), key.diagnose(answer))


def _unrecorded(question: Question, cells: list[NotebookNode], stopped: str) -> Outcome:
    checks = find_copies(cells, question.cell)
    work = [cell for released in question.work for cell in find_cell(cells, released)]
    if error := next(filter(None, map(first_error, work + checks)), ""):
        return Outcome(question, State.ERROR, reason=f"The code raised {error}")
    if stopped:
        return Outcome(question, State.STOPPED, reason=f"The run was stopped: {stopped}.")
    if not checks:
        return Outcome(question, State.MISSING, reason="The check's cell is not in the notebook.")
    return Outcome(
        question, State.NOT_RUN, reason="The notebook was saved with this check not run."
    )


def _reconcile(versions: tuple[Outcome, ...]) -> Outcome:
    """One outcome from several files. Where their answers disagree, the instructor decides."""
    answered = [version for version in versions if version.answer]
    question = versions[0].question
    if not answered:
        # A blank is no zero while another file might hold the answer.
        return min(
            versions, key=lambda v: (v.state is State.WRONG_ASSIGNMENT, v.points is not None)
        )
    answers = list(dict.fromkeys(version.answer for version in answered))
    if question.key is None:
        return Outcome(question, State.UNMARKED, answer="\n\n*In another file:*\n\n".join(answers))
    # Nor is a wrong answer, while a file that was not run or not read might hold a better one.
    unknown = any(v.points is None and v.state is not State.WRONG_ASSIGNMENT for v in versions)
    points = {version.points for version in answered}
    if len(points) == 1 and not (unknown and points == {0}):
        return answered[0]
    reason = "Two files were handed in, and they do not show the same answer to this."
    return Outcome(question, State.TWO_FILES, None, " or ".join(answers), reason)
