"""Judge a checked question by the records that its check left."""

import json
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode

from bayesgrid.homework.check.record import Record, code_digest
from bayesgrid.homework.execute import first_error
from bayesgrid.homework.grade.judge.rerun import Run
from bayesgrid.homework.grade.judge.submitted import SubmittedCells
from bayesgrid.homework.grade.judge.variants import Identity
from bayesgrid.homework.grade.judge.work import parts_of
from bayesgrid.homework.grade.results import Outcome, QuestionText, State, answer_id
from bayesgrid.homework.release.assignment import Question

Records = list[tuple[NotebookNode, Record]]


def judge_saved(
    question: Question, identity: Identity, found: Records, submitted: SubmittedCells
) -> Outcome:
    """Judge the answer as saved. If the student may have changed it since, hold it open."""
    found = sorted(found, key=lambda pair: pair[0].get("execution_count") or 0)
    judged = [(check, record, _judge(question, identity, record)) for check, record in found]
    current = [
        (record, outcome)
        for check, record, outcome in judged
        if _is_current(record, check, question, bool(outcome.accepted), submitted)
    ]
    if not found:
        return _unrecorded(question, submitted, "")
    if not current:
        reason = "The answer's cell was edited or run again after its check last ran."
        return judged[-1][2].held(State.STALE, reason)
    record, outcome = current[-1]
    if outcome.state is State.WRONG and edited_data(question, submitted):
        reason = "A given cell above was changed, so this may be right for other data."
        return outcome.held(State.DATA_EDITED, reason)
    if outcome.state is not State.BLANK:
        return outcome
    if any(map(first_error, submitted.answer_cells(question))):
        return _unrecorded(question, submitted, "")
    seen = {code_digest(""), *record.history}
    for cell in submitted.added(question):
        if cell.cell_type == "code" and code_digest(cell.source) not in seen:
            reason = "The check saw no answer, but a new cell beside it was not run before it."
            return outcome.held(State.STALE, reason)
    return outcome


def judge_run(question: Question, identity: Identity, saved: Records, run: Run) -> Outcome:
    """Judge the answer that the notebook gave when run from the top. See `restore_cells`."""
    found = run.records.get(question.name, [])
    judged = [
        _judge(question, identity, r) for cell, r in found if cell.get("id") == question.cell.id
    ]
    answered = [outcome for outcome in judged if outcome.answer]
    work = run.submitted.answer_cells(question) + run.submitted.added(question)
    if not judged or (not answered and any(map(first_error, work))):
        return _unrecorded(question, run.submitted, run.stopped)
    outcome = max(answered or judged, key=lambda outcome: bool(outcome.accepted))
    was_right = any(_judge(question, identity, record).accepted for _, record in saved)
    if was_right and outcome.points == 0 < question.points:
        return replace(outcome, reason="It was right as saved, but not when run from the top.")
    return outcome


def with_work(
    outcome: Outcome, question: Question, submitted: SubmittedCells, pictures: Path
) -> Outcome:
    """Add the saved cells behind an outcome. With no answer, a mark is tied to those."""
    cells = submitted.answer_cells(question) + submitted.added(question)
    cells += submitted.edited(question.cell)
    sources = answer_id(*(cell.source for cell in submitted.in_order(cells)))
    if outcome.state is State.DATA_EDITED:
        cells += edited_data(question, submitted)
    return replace(
        outcome,
        work=parts_of(submitted.in_order(cells), pictures),
        answer_id=outcome.answer_id or sources,
    )


def hold_if_reworded(
    outcome: Outcome, question: Question, found: Records, submitted: SubmittedCells
) -> Outcome:
    """A copy with no keys does not show which key it had, so one with other wording is held."""
    if not (question.key and question.key.earlier and outcome.answer):
        return outcome
    keys = [variant.keys[question.name] for variant in submitted.assignment.variants]
    known = {each.fingerprint for key in keys for each in (key, key.earlier) if each}
    released = submitted.assignment.cells
    above = released[: released.index(question.cell)]
    texts = [cell for cell in above if cell.cell_type == "markdown"][-1:]
    if any(map(submitted.edited, texts)) and not any(record.key in known for _, record in found):
        return outcome.held(State.OTHER_RELEASE, "This copy words the question differently.")
    return outcome


def edited_data(question: Question, submitted: SubmittedCells) -> list[NotebookNode]:
    """The given cells above a question that the student changed."""
    order = [cell.id for cell in submitted.assignment.cells]
    above = order[: order.index(question.cell.id)]
    return [
        cell
        for given in submitted.given
        if given.id in above
        for cell in submitted.edited_beyond_imports(given)
    ]


def _judge(question: Question, identity: Identity, record: Record) -> Outcome:
    """Judge one record by the key of the variant that its id leads to."""
    answer, variant = record.answer, identity.assignment.for_record(record)
    outcome = Outcome(
        QuestionText.of(question),
        State.BLANK,
        0,
        str(answer),
        answer_id=answer_id(json.dumps(answer.to_json(), sort_keys=True), record.student)
        if answer
        else "",
    )
    if variant is None:
        return outcome.held(State.ID_IN_DOUBT, "No id was typed, so the notebook had no data.")
    key = variant.keys[question.name]
    if key.earlier and key.earlier.fingerprint == record.key != key.fingerprint:
        key = key.earlier
    outcome = replace(outcome, key=str(key.answer))
    if not answer:
        return outcome
    if key.accepts(answer):
        outcome = replace(outcome, state=State.RIGHT, points=question.points, accepted=True)
    elif record.key in ("", key.fingerprint) or variant.is_release(record.key, identity.given):
        outcome = replace(outcome, state=State.WRONG, hint=key.diagnose(answer), accepted=False)
    else:
        reason = "This copy comes from a version of the homework with a different answer here."
        return replace(outcome, accepted=False).held(State.OTHER_RELEASE, reason)
    if variant is not identity.variant:
        reason = "This check was run with another id than the rest, and so with other data."
        return outcome.held(State.ID_IN_DOUBT, reason)
    return outcome


def _is_current(
    record: Record,
    check: NotebookNode,
    question: Question,
    is_right: bool,
    submitted: SubmittedCells,
) -> bool:
    """Whether each answer cell, as saved, is what had last been run when the check ran."""
    history = record.history

    def ran_before(cell: NotebookNode, released: NotebookNode) -> bool:
        code = code_digest(cell.source)
        if code in (code_digest(released.source), code_digest("")):
            return True  # the answer was worked out somewhere else
        if not (cell.get("execution_count") and check.get("execution_count")):
            return code in history
        steps_back = check.execution_count - cell.execution_count
        if not history:
            return steps_back >= 0
        if 0 <= steps_back < len(history) and history[-1 - steps_back] == code:
            return True
        # The cell may have been run again unchanged. Trust that only for a right answer, since
        # a wrong one may have been mended by a cell further up.
        if code not in history or not is_right:
            return False
        since = history[len(history) - history[::-1].index(code) : -1]
        return set(since) <= {code_digest(other.source) for other in submitted.cells}

    return all(
        any(ran_before(cell, released) for cell in copies)
        for released in question.work
        if (copies := submitted.find(released))
    )


def _unrecorded(question: Question, submitted: SubmittedCells, stopped: str) -> Outcome:
    checks = submitted.copies(question.cell)
    cells = submitted.answer_cells(question) + submitted.added(question) + checks
    if error := next(filter(None, map(first_error, cells)), ""):
        state, reason = State.ERROR, f"The code raised {error}"
    elif stopped:
        state, reason = State.STOPPED, f"The run was stopped: {stopped}."
    elif not checks:
        state, reason = State.MISSING, "The check's cell is not in the notebook."
    else:
        state, reason = State.NOT_RUN, "The notebook was saved with this check not run."
    return Outcome(QuestionText.of(question), state, reason=reason)
