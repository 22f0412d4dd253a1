"""The rules of Canvas's and Moodle's importers, restated from their source. No server is used."""

import re
import zipfile

from tests.homework.helpers import table


def canvas_marks(path, column):
    """The marks that Canvas would set, by user id."""
    rows = table(path)
    people, assignments = list(rows[0])[:5], list(rows[0])[5:]
    assert people == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert assignments == [column], "an unknown title would make a new assignment"
    students = [row for row in rows if "Points Possible" not in row["Student"]]
    return {row["ID"]: float(row[column]) for row in students}  # a blank would erase a mark


def canvas_feedback(path):
    """The files that Canvas would attach, by user id and attachment id.

    Each gets the name of the student's own attachment, whatever it is called here.
    """
    files = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            words = [word for word in name.split("_") if word != "LATE"]
            ids = words[1:3] if words[0] == "anon" else [w for w in words if w.isdecimal()][-2:]
            files[tuple(ids)] = archive.read(name)
    return files


def moodle_marks(path):
    """The marks that Moodle would set, by participant."""
    rows = table(path)
    assert all(row["Last modified (grade)"] == "-" for row in rows)
    return {row["Identifier"].removeprefix("Participant "): float(row["Grade"]) for row in rows}


def moodle_feedback(path):
    """The names of the files that Moodle would attach, by participant."""
    files = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            match = re.fullmatch(r"[^_/]+_(\d+)_assignsubmission_file_/(.+)", name)
            files.setdefault(match[1], []).append(match[2])
    return files
