"""The class as a course system lists it, and the files that go back to that system."""

from pathlib import Path

from bayesgrid.homework.grade.results import Book
from bayesgrid.homework.grade.roster.base import Roster
from bayesgrid.homework.grade.roster.canvas import Canvas
from bayesgrid.homework.grade.roster.moodle import PARTICIPANT, Moodle
from bayesgrid.homework.grade.spreadsheet import Sheet, loose

__all__ = ["Roster", "read_roster"]


def read_roster(path: Path, book: Book, column: str = "") -> Roster:
    """Read either system's file, and find the column for this assignment."""
    if not path.is_file():
        raise ValueError(f"There is no roster at {path}.")
    wanted = (
        "to be Canvas's gradebook export (with the columns Student, ID and Section) or Moodle's "
        "grading worksheet (with 'Participant 17' in its first column), as a CSV file."
    )
    sheet = Sheet(path, path.read_bytes(), lambda row: sum(map(bool, row)) >= 3, wanted)
    titles = set(map(loose, sheet.header.cells))
    if {"id", "section"} <= titles and ("student" in titles or {"lastname", "firstname"} <= titles):
        return Canvas(sheet, book, column)
    if sheet.lines and PARTICIPANT.fullmatch(sheet.lines[0].cells[0].strip()):
        return Moodle(sheet, book, column)
    raise ValueError(f"{path} needs {wanted}")
