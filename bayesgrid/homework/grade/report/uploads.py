"""Write the two files for the course system, and say who is not in them."""

from collections import defaultdict
from datetime import date

from bayesgrid.common.files import write_whole
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.report.wording import listing, listings
from bayesgrid.homework.grade.results import Result
from bayesgrid.homework.grade.roster import Roster
from bayesgrid.homework.grade.roster.base import zipped


def write_uploads(
    folder: Folder, roster: Roster, results: list[Result]
) -> tuple[list[str], list[str]]:
    """Return notes on the uploads, and on any edited file that was kept aside."""
    ids = roster.match(results)
    final = [result for result in results if not result.waiting]
    scores = {
        each: result.score or 0
        for result in final
        for each in ids[result.student]
        if not roster.students[each].is_excused
    }
    kept_aside = folder.write_table(folder.upload_grades, roster.upload(scores))
    feedback = {r.student: roster.feedback_files(r, ids[r.student], folder) for r in final}
    files = {name: content for own in feedback.values() for name, content in own.items()}
    write_whole(folder.upload_feedback, zipped(files))

    matched = {each for own in ids.values() for each in own}
    unmatched = [student for student, own in ids.items() if not own]
    absent = "Handed in nothing" + ", or not matched" * bool(unmatched)
    pending = listing((result.student for result in results if result.waiting), 20)
    groups: dict[str, list[str]] = defaultdict(list)
    for each, student in roster.students.items():
        if student.flag or each not in matched:
            groups[student.flag or absent].append(student.name)
    groups |= {
        "Still pending, so not in the upload": [pending] if pending else [],
        "Not matched to one row of the roster, so their marks are not in the upload": unmatched,
        "Scored by their own file, not their group's": [
            roster.students[each].name
            for result in results
            for each in roster.rows_of(result)
            if each in matched and each not in ids[result.student]
        ],
        f"{roster.system} cannot take their feedback in the zip, so send it yourself": [
            student for student, own in feedback.items() if not own and ids[student]
        ],
    }
    count = f"{len(scores)} of {len(roster.students)}"
    summary = f'upload-grades.csv has the final score of {count} students, in "{roster.column}".'
    notes = [summary, *listings(groups), *roster.advice]
    if (given := date.fromtimestamp(folder.roster.stat().st_mtime)) < date.today():
        notes.append(f"The roster was given on {given}. If it has changed, give --roster again.")
    return notes, kept_aside
