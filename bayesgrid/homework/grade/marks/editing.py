"""Edit marks.csv from the desk, so that neither it nor a spreadsheet undoes the other unseen.

Each edit gets an id, which goes in the row and in a log. A spreadsheet that was opened before the
edit saves the row without that id. The edit is then put back, or set beside the spreadsheet's.
"""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.marks.apply import Marking, Target
from bayesgrid.homework.grade.marks.sheet import MarksFile, Row
from bayesgrid.homework.grade.results import Book
from bayesgrid.homework.grade.spreadsheet import number


class Entry(NamedTuple):
    mark: str = ""
    comment: str = ""

    @classmethod
    def of(cls, rows: list[Row]) -> "Entry":
        """What some rows say together, however a spreadsheet spells their numbers and lines."""
        marks = dict.fromkeys(f"{number(row.mark.split('/')[0]):g}" for row in rows if row.mark)
        comments = dict.fromkeys("\n".join(r.comment.splitlines()) for r in rows if r.comment)
        return cls(" or ".join(marks), "\n\n".join(comments))


class Editing(Marking):
    """Marks that can be changed. `restored` tells of desk edits that a spreadsheet saved over."""

    def __init__(self, folder: Folder, book: Book) -> None:
        super().__init__(book, MarksFile(folder.marks, book.assignment))
        self.folder = folder
        self.restored: list[str] = []
        present = {row.edit for row in self.marks.rows}
        states = [
            self._restore(target, edits, present)
            for target, edits in self._log().items()
            if edits[-1]["edit"] not in present
        ]
        if count := states.count("restored"):
            self.restored.append(
                f"An older copy of marks.csv was saved over {count} of the desk's marks, which "
                "have been put back. Reopen the file in your spreadsheet."
            )
        if count := states.count("conflict"):
            self.restored.append(
                f"The desk and a spreadsheet gave different marks to {count} of the answers. Both "
                "are in marks.csv, and the answer is open until you keep one."
            )

    def enter(self, target: Target, entry: Entry) -> None:
        """Give a mark and a comment, and save them."""
        before = Entry.of(self.rows[target])
        edit = f"e{secrets.token_hex(4)}"
        first, *others = self.rows[target] or [self.add_row(target)]
        self.marks.set(first, **entry._asdict(), answer_id=target.answer_id, edit=edit)
        for row in others:
            self.marks.set(row, mark="", comment="", edit=edit)
        self.marks.save()
        line = {"edit": edit, "target": target, "before": before, "after": entry}
        with self.folder.desk_log.open("a", encoding="utf-8") as log:
            log.write(f"\n{json.dumps(line)}")

    def _log(self) -> dict[Target, list[dict[str, Any]]]:
        """The desk's edits to each answer that still stands, oldest first."""
        edits = defaultdict(list)
        path = self.folder.desk_log
        for line in path.read_text(encoding="utf-8").splitlines() if path.exists() else []:
            with suppress(ValueError):  # a killed kernel can leave half a line
                edit = json.loads(line)
                if (target := Target(*edit["target"])) in self.rows:
                    edits[target].append(edit)
        return edits

    def _restore(self, target: Target, edits: list[dict[str, Any]], present: set[str]) -> str:
        """Put back the desk's last edit. What the spreadsheet changed meanwhile stays beside it."""
        desk, edit = Entry(*edits[-1]["after"]), edits[-1]["edit"]
        left = [Entry(), *(Entry(*each["after"]) for each in edits)]
        opened = max((n for n, each in enumerate(edits, 1) if each["edit"] in present), default=0)
        # The desk meant to replace what the spreadsheet opened, and any of its entries shown since.
        replaced = {Entry(*each["before"]) for each in edits[opened:]} - set(left[opened + 1 :])
        known = {Entry(), desk, left[opened], Entry(*edits[opened]["before"]), *replaced}
        rows = self.rows[target] or [self.add_row(target)]
        found = Entry.of(rows)
        if found == desk:  # only the edit's id is gone
            return ""
        is_old_mark = found.mark in {entry.mark for entry in known}
        comments = [desk.comment]
        if found.comment not in {entry.comment for entry in known}:
            comments.append(found.comment)
        comment = "\n\n".join(filter(None, comments))
        for row in rows:
            self.marks.set(row, mark="" if is_old_mark else row.mark, comment="", edit=edit)
        row = rows[0] if is_old_mark else self.add_row(target)
        self.marks.set(row, mark=desk.mark, comment=comment, answer_id=target.answer_id, edit=edit)
        return "restored" if is_old_mark or not desk.mark else "conflict"


@contextmanager
def open_marks(folder: Folder, book: Book) -> Iterator[Editing]:
    """Read marks.csv, with no other bayesgrid writing to it, and save any change afterwards."""
    with folder.lock("marks"):
        editing = Editing(folder, book)
        yield editing
        editing.marks.save()
