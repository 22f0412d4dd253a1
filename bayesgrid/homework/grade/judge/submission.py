"""Judge all that one student handed in against the master's keys."""

import re
from dataclasses import dataclass, replace

from nbformat import NotebookNode

from bayesgrid.homework.check.record import NewerFormatError, read_records
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.judge.checked import judge_run, judge_saved, with_work
from bayesgrid.homework.grade.judge.rerun import Run, run_and_keep
from bayesgrid.homework.grade.judge.submitted import SubmittedCells
from bayesgrid.homework.grade.judge.variants import Identity
from bayesgrid.homework.grade.judge.written import read_written
from bayesgrid.homework.grade.results import (
    SEVERAL,
    KeptFile,
    Outcome,
    Part,
    QuestionText,
    Result,
    State,
    answer_id,
    old_id,
)
from bayesgrid.homework.notebooks import SETUP_LINE, parse_notebook
from bayesgrid.homework.release.assignment import Assignment

MAX_NOTEBOOKS_EACH = 10
_UNGRADED = (State.UNREADABLE, State.WRONG_ASSIGNMENT)


@dataclass
class Version:
    """The outcomes of one of a student's notebooks."""

    outcomes: list[Outcome]
    notes: list[str]
    identity: Identity | None = None


def judge(
    assignment: Assignment, folder: Folder, result: Result, timeout: float | None = None
) -> Result:
    """Grade a student's kept files, first running them if a `timeout` is given."""
    notebooks = [file for file in result.files if file.is_notebook]
    data = {path.name for path in assignment.data_files}
    others = [file for file in result.files if not file.is_notebook and file.name not in data]
    names = ", ".join(file.name for file in (notebooks or result.files)[:MAX_NOTEBOOKS_EACH])
    notes = [f"{SEVERAL}: {names}."] if notebooks[1:] else []
    if not notebooks:
        versions = [_ungraded(assignment, State.UNREADABLE, "No notebook was handed in.")]
    elif len(notebooks) > MAX_NOTEBOOKS_EACH:
        reason = (
            f"{len(notebooks)} notebooks were handed in; the limit is {MAX_NOTEBOOKS_EACH}. If "
            "this folder holds several students, grade it by itself."
        )
        versions, notes = [_ungraded(assignment, State.UNREADABLE, reason)], []
    else:
        versions = [_judge_file(assignment, folder, file, timeout) for file in notebooks]
        ungraded = [version.outcomes[0].state in _UNGRADED for version in versions]
        others += [file for file, is_other in zip(notebooks, ungraded, strict=True) if is_other]
    notes += dict.fromkeys(note for version in versions for note in version.notes)
    by_question = zip(*(version.outcomes for version in versions), strict=True)
    outcomes = [_beside_files(_reconcile(each), others) for each in by_question]
    # A mark for a mistake stays with its answers, even if the master's hint is reworded.
    before = {(o.question.name, o.answer_id): o.mistake_ids for o in result.outcomes}
    outcomes = [
        replace(o, old_ids=(*o.old_ids, *before.get((o.question.name, o.answer_id), [])))
        for o in outcomes
    ]
    identities = [version.identity for version in versions if version.identity]
    variants = [each.variant for each in identities if each.variant and assignment.variants[1:]]
    return replace(
        result,
        outcomes=tuple(outcomes),
        notes=tuple(notes),
        typed_ids=tuple(dict.fromkeys(typed for each in identities for typed in each.ids)),
        variant=variants[0].number if variants else 0,
        numbers=variants[0].numbers if variants else {},
    )


def _ungraded(assignment: Assignment, state: State, reason: str) -> Version:
    outcomes = [
        Outcome(QuestionText.of(q), state, reason=reason, answer_id=answer_id())
        for q in assignment.questions
    ]
    return Version(outcomes, [reason])


def _judge_file(
    assignment: Assignment, folder: Folder, file: KeptFile, timeout: float | None
) -> Version:
    try:
        if not file.path:
            raise ValueError("The notebook could not be taken from the download.")
        notebook = parse_notebook((folder.handed_in / file.path).read_bytes())
        names = _assignment_names(notebook)
        if assignment.name in names or read_records(notebook, assignment.name):
            kept = folder.runs / f"{file.digest[:32]}.ipynb"
            if timeout is not None:
                run_and_keep(notebook, assignment, timeout, kept)
            run = Run(kept, assignment) if kept.exists() else None
            return _judge_notebook(assignment, folder, notebook, run)
        state = State.WRONG_ASSIGNMENT
        reason = f"It is {f'a copy of {min(names)[:50]}, ' if names else ''}not {assignment.name}."
    except FileNotFoundError:
        state, reason = State.UNREADABLE, "The copy in handed-in is gone. Grade its download again."
    except OSError:
        raise  # a full disk is no fault of the student's
    except ValueError as error:
        state, reason = State.UNREADABLE, str(error)
    except Exception as error:  # whatever is wrong with one file, the others must be graded
        state = State.UNREADABLE
        reason = f"It could not be graded ({type(error).__name__}: {error})."
    return _ungraded(assignment, state, reason)


def _assignment_names(notebook: NotebookNode) -> set[str]:
    lines = (
        SETUP_LINE.search(cell.source) for cell in notebook.cells if "Homework(" in cell.source
    )
    stamped = notebook.metadata.get("bayesgrid", {}).get("assignment")
    return {str(name) for name in [stamped, *(line["name"] for line in lines if line)] if name}


def _judge_notebook(
    assignment: Assignment, folder: Folder, notebook: NotebookNode, run: Run | None
) -> Version:
    submitted = SubmittedCells(assignment, notebook.cells)
    saved = {}
    try:
        saved = read_records(notebook, assignment.name)
    except NewerFormatError:
        if not run:  # a run has records of its own
            raise
    records = run.records if run else saved
    last = [records[name][-1][1] for name in assignment.keys if name in records]
    identity = Identity(assignment, last)
    notes = _edit_notes(submitted) + identity.notes()
    if run and run.stopped:
        notes.append(f"The run was stopped: {run.stopped}.")
    outcomes = []
    for question in assignment.questions:
        if question.key is None:
            outcomes.append(read_written(question, submitted, folder.pictures))
            continue
        found = saved.get(question.name, [])
        if run:
            outcome = judge_run(question, identity, found, run)
        else:
            outcome = judge_saved(question, identity, found, submitted)
        if outcome.points == 0 and outcome.reason:
            notes.append(f"{question.name} was right as saved, but not when run from the top.")
        outcomes.append(with_work(outcome, question, submitted, folder.pictures))
    return Version(outcomes, notes, identity)


def _edit_notes(submitted: SubmittedCells) -> list[str]:
    """Notes on changes to the checks or the given cells, whether or not a score changes."""
    notes = []
    expect = re.compile(rf"\b{submitted.assignment.variable}\.expect\(")  # not a distribution's
    if any(cell.cell_type == "code" and expect.search(cell.source) for cell in submitted.cells):
        notes.append("It sets keys with expect(), as only the master does.")
    elif edited := [
        q.name for q in submitted.assignment.questions if q.key and submitted.edited(q.cell)
    ]:
        notes.append(f"The check differs from the master's in {', '.join(edited)}.")
    if any(map(submitted.edited, submitted.given)):
        notes.append("A given cell, such as the data, differs from the master's.")
    return notes


def _reconcile(versions: tuple[Outcome, ...]) -> Outcome:
    """One outcome from several files. Where their answers disagree, the instructor decides."""
    answered = [v for v in versions if v.answer or v.state is State.UNMARKED]
    if not answered:
        # Prefer an open outcome to a blank's 0: that file might hold the answer.
        return min(
            versions, key=lambda v: (v.state is State.WRONG_ASSIGNMENT, v.points is not None)
        )
    first, *rest = {version.answer_id: version for version in answered}.values()
    # A wrong answer stays open too, while a file that was not run or read might hold a better.
    unknown = any(v.points is None and v.state is not State.WRONG_ASSIGNMENT for v in versions)
    points = {version.points for version in answered}
    if first.question.checked:
        if len(points) == 1 and not (unknown and points == {0}):
            return answered[0]
        shown = " or ".join(dict.fromkeys(version.answer for version in answered))
        reason = "Two files were handed in, and they do not show the same answer to this."
        first = replace(first.held(State.TWO_FILES, reason), answer=shown, hint="", accepted=None)
    for other in rest:
        work = (*first.work, Part("markdown", "*In another file:*"), *other.work)
        first = replace(first, work=work, answer_id=answer_id(first.answer_id, other.answer_id))
    if rest and not first.question.checked:
        text = " ".join(part.text for part in first.work)
        first = replace(first, old_ids=(old_id(text),))
    return first


def _beside_files(outcome: Outcome, others: list[KeptFile]) -> Outcome:
    """Other files may hold the answer, so hold a blank open, and tie any mark to them too."""
    if not others or (outcome.question.checked and outcome.answer):
        return outcome
    if outcome.state is State.BLANK:
        reason = "The notebook has no answer here, but other files were handed in."
        outcome = outcome.held(State.SEE_FILES, reason)
    digests = sorted(file.digest for file in others)
    return replace(outcome, answer_id=answer_id(outcome.answer_id, *digests))
