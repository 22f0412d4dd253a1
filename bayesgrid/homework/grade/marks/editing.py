"""Edit marks.csv from the desk, so that neither it nor a spreadsheet undoes the other unseen.

Each edit gets an id, which goes in the row and in a log. A spreadsheet that was opened before the
edit saves the row without that id. The edit is then put back, or set beside the spreadsheet's.
"""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.marks.apply import Marking, Target
from bayesgrid.homework.grade.marks.sheet import Entry, MarksFile, Row
from bayesgrid.homework.grade.results import Book


class Editing(Marking):
    """Marks that can be changed. `restored` tells of desk edits that a spreadsheet saved over."""

    def __init__(self, folder: Folder, book: Book) -> None:
        super().__init__(book, MarksFile(folder.marks, book.assignment))
        self.folder = folder
        self.restored: list[str] = []
        # The place of each edit in the log, by its id.
        self.turns: dict[str, int] = {}
        present = {row.edit for row in self.marks.rows}
        states = [
            self._restore(target, out_of, edits, present)
            for (target, out_of), edits in self._log().items()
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
        before, out_of = Entry.of(self.rows[target]), self.question(target).points
        edit = f"e{secrets.token_hex(4)}"
        first, *others = self.rows[target] or [self.add_row(target)]
        self._set(first, target, entry, out_of, edit)
        for row in others:
            self.marks.set(row, mark="", comment="", edit=edit)
        self.marks.save()
        self.turns[edit] = len(self.turns)
        line = {"edit": edit, "target": target, "before": before, "after": entry, "out_of": out_of}
        with self.folder.desk_log.open("a", encoding="utf-8") as log:
            log.write(f"\n{json.dumps(line)}")

    def _set(self, row: Row, target: Target, entry: Entry, out_of: float, edit: str) -> None:
        about = {"out_of": f"{out_of:g}", "answer_id": target.answer_id, "edit": edit}
        self.marks.set(row, **entry._asdict(), **about)

    def _log(self) -> dict[tuple[Target, float], list[dict[str, Any]]]:
        """The desk's edits, oldest first, by what they marked and the total that it had."""
        names = {name: r.student for r in self.book.results for name in r.other_names}
        names |= {result.student: result.student for result in self.book.results}
        points = {question.name: question.points for question in self.book.questions}
        edits = defaultdict(list)
        path = self.folder.desk_log
        for line in path.read_text(encoding="utf-8").splitlines() if path.exists() else []:
            try:
                edit = json.loads(line)
            except ValueError:  # a killed kernel can leave half a line
                continue
            self.turns[edit["edit"]] = len(self.turns)
            student, question, answer_id = edit["target"]
            target = Target(names.get(student, student), question, answer_id)
            if question in points and (student in names or target in self.rows):
                edits[target, edit.get("out_of", points[question])].append(edit)
        return edits

    def _restore(
        self, target: Target, out_of: float, edits: list[dict[str, Any]], present: set[str]
    ) -> str:
        """Put back the desk's last edit. What the spreadsheet changed meanwhile stays beside it."""
        desk, edit = Entry(*edits[-1]["after"]), edits[-1]["edit"]
        if out_of != self.question(target).points:
            if not desk.mark:
                return ""
            row = self.marks.add(student=target.student, question=target.question)
            self._set(row, target, desk, out_of, edit)
            self._file(row, target, out_of)
            return "restored"
        left = [Entry(), *(Entry(*each["after"]) for each in edits)]
        opened = max((n for n, each in enumerate(edits, 1) if each["edit"] in present), default=0)
        # `known` holds the entries that the marker had seen, and so meant to replace.
        replaced = {Entry(*each["before"]) for each in edits[opened:]} - set(left[opened + 1 :])
        known = {Entry(), desk, left[opened], Entry(*edits[opened]["before"]), *replaced}
        rows = self.rows.get(target) or [self.add_row(target)]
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
        self._set(row, target, Entry(desk.mark, comment), out_of, edit)
        return "restored" if is_old_mark or not desk.mark else "conflict"


@contextmanager
def open_marks(folder: Folder, book: Book) -> Iterator[Editing]:
    """Read marks.csv, with no other bayesgrid writing to it, and save any change afterwards."""
    with folder.lock("marks"):
        editing = Editing(folder, book)
        yield editing
        editing.marks.save()


def tie_marks(folder: Folder, book: Book) -> None:
    """Note in a book which answers and totals the typed marks are for, before either changes."""
    editing = Editing(folder, book)
    book.assumed_ids, book.totals = editing.assumed_ids, editing.totals
