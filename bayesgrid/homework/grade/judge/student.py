"""Judge every version that a student handed in, each with the other files that count beside it."""

from dataclasses import replace

from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.judge.notebook import judge_file, ungraded
from bayesgrid.homework.grade.results import (
    SEVERAL,
    KeptFile,
    Outcome,
    Part,
    QuestionText,
    Result,
    State,
    Version,
    answer_id,
    old_id,
)
from bayesgrid.homework.grade.upgrade import without_0_1_results
from bayesgrid.homework.release.assignment import Assignment

MAX_NOTEBOOKS_EACH = 10


def judge(
    assignment: Assignment, folder: Folder, result: Result, timeout: float | None = None
) -> Result:
    """Judge a student's versions afresh. With a `timeout`, the one that is graded is first run."""
    versions = list(result.versions)
    strays: dict[int, list[KeptFile]] = {}
    for place in sorted(range(len(versions)), key=lambda n: (versions[n].chosen, n), reverse=True):
        version = versions[place]
        if _has_copies(folder, version):
            versions[place], strays[place] = _judge_version(assignment, folder, version, timeout)
        else:
            versions[place] = _as_before(version, assignment)
        if not versions[place].fault:
            timeout = None
    data = {path.name for path in assignment.data_files}
    mistakes = {(o.question.name, o.answer_id): o.mistake_ids for o in result.outcomes}
    for place, notebooks in strays.items():
        beside = _files_beside(versions, place)
        others = [*(file for file in beside if file.name not in data), *notebooks]
        outcomes = (_beside_files(outcome, others) for outcome in versions[place].outcomes)
        # A mark for a mistake stays with its answers, even if the master's hint is reworded.
        kept = tuple(
            replace(o, old_ids=(*o.old_ids, *mistakes.get((o.question.name, o.answer_id), [])))
            for o in outcomes
        )
        versions[place] = replace(versions[place], beside=beside, outcomes=kept)
    return result.with_versions(without_0_1_results(versions))


def _has_copies(folder: Folder, version: Version) -> bool:
    """Whether there are files to judge. A version that was never judged has nothing else."""
    is_there = any((folder.handed_in / file.path).is_file() for file in version.files)
    is_unread = bool(version.files) and not any(file.digest for file in version.files)
    return is_there or is_unread or not version.outcomes


def _as_before(version: Version, assignment: Assignment) -> Version:
    """The kept outcomes of a version whose files are not here to be judged again."""
    kept = {outcome.question.name: outcome for outcome in version.outcomes}
    outcomes = []
    for question in map(QuestionText.of, assignment.questions):
        old = kept.get(question.name)
        outcome = replace(old, question=question) if old else Outcome(question, State.MISSING)
        if old is None or old.question.points != question.points:
            outcome = outcome.held(State.MISSING, "The master has changed since it was graded.")
        outcomes.append(outcome)
    files = tuple(replace(file, path="") for file in version.files)
    beside = tuple(replace(file, path="") for file in version.beside)
    return replace(version, files=files, beside=beside, outcomes=tuple(outcomes))


def _judge_version(
    assignment: Assignment, folder: Folder, version: Version, timeout: float | None
) -> tuple[Version, list[KeptFile]]:
    """Judge a version's notebooks. Also return those of them that could not be judged."""
    notebooks, notes, strays = version.notebooks, [], []
    if not notebooks:
        judged = [ungraded(assignment, State.UNREADABLE, "No notebook was handed in.")]
    elif len(notebooks) > MAX_NOTEBOOKS_EACH:
        reason = (
            f"{len(notebooks)} notebooks were handed in; the limit is {MAX_NOTEBOOKS_EACH}. If "
            "this folder holds several students, grade it by itself."
        )
        judged = [ungraded(assignment, State.UNREADABLE, reason)]
    else:
        judged = [judge_file(assignment, folder, file, timeout) for file in notebooks]
        strays = [file for file, each in zip(notebooks, judged, strict=True) if not each.identity]
        if notebooks[1:]:
            notes.append(f"{SEVERAL}: {', '.join(file.name for file in notebooks)}.")
    notes += dict.fromkeys(note for each in judged for note in each.notes)
    by_question = zip(*(each.outcomes for each in judged), strict=True)
    faults = {each.fault for each in judged}
    identities = [each.identity for each in judged if each.identity]
    variants = [each.variant for each in identities if each.variant and assignment.variants[1:]]
    version = replace(
        version,
        fault=next(f for f in ("", State.WRONG_ASSIGNMENT, State.UNREADABLE) if f in faults),
        outcomes=tuple(map(_reconcile, by_question)),
        notes=tuple(notes),
        typed_ids=tuple(dict.fromkeys(typed for each in identities for typed in each.ids)),
        variant=variants[0].number if variants else 0,
        numbers=variants[0].numbers if variants else {},
    )
    return version, strays


def _files_beside(versions: list[Version], place: int) -> tuple[KeptFile, ...]:
    """The files other than notebooks that came before the next copy of the assignment.

    One that is sent again replaces its namesake. Those of another assignment are left out.
    """
    files: list[KeptFile] = []
    for index, version in enumerate(versions):
        if index > place and not version.fault:
            break
        if index == place or version.fault != State.WRONG_ASSIGNMENT:
            new = [file for file in version.files if not file.is_notebook]
            sent = {each for file in new for each in (file.name, file.digest) if each}
            files = new + [file for file in files if not {file.name, file.digest} & sent]
    return tuple(files)


def _reconcile(files: tuple[Outcome, ...]) -> Outcome:
    """One outcome from several files. Where their answers disagree, the instructor decides."""
    answered = [each for each in files if each.answer or each.state is State.UNMARKED]
    if not answered:
        # Prefer an open outcome to a blank's 0: that file might hold the answer.
        return min(
            files, key=lambda each: (each.state is State.WRONG_ASSIGNMENT, each.points is not None)
        )
    first, *rest = {each.answer_id: each for each in answered}.values()
    # A wrong answer stays open while a file that was not run or read may hold the right one.
    unknown = any(
        each.points is None and each.state is not State.WRONG_ASSIGNMENT for each in files
    )
    points = {each.points for each in answered}
    if first.question.checked:
        if len(points) == 1 and not (unknown and points == {0}):
            return answered[0]
        shown = " or ".join(dict.fromkeys(each.answer for each in answered))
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
    with_files = answer_id(outcome.answer_id, *digests)
    return replace(outcome, answer_id=with_files, id_without_files=outcome.answer_id)
