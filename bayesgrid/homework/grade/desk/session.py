"""What the marker is looking at, and what each key does. It needs no browser."""

from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

from bayesgrid.homework.check.record import digest
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.marks.apply import Target, read_mark
from bayesgrid.homework.grade.marks.editing import Editing, open_marks, tie_marks
from bayesgrid.homework.grade.marks.sheet import Entry
from bayesgrid.homework.grade.report.pages import templates
from bayesgrid.homework.grade.results import KeptFile, Outcome, Result, State, Version


class Session:
    """One marker's place in the class. Each action starts from what is on disk."""

    def __init__(self, folder: Folder, hide_names: bool = False) -> None:
        self.folder, self.hidden = folder, hide_names
        self.question, self.student = 0, ""
        self.messages: list[str] = []
        self._loaded = 0
        self._comments: dict[str, dict[str, str]] = {}
        self.refresh()
        self._to_next_open()

    @property
    def result(self) -> Result:
        return self.results[self.student]

    @property
    def outcome(self) -> Outcome:
        return self.result.outcomes[self.question]

    @property
    def files(self) -> list[KeptFile]:
        """The files that are graded, with the notebooks last."""
        return sorted((f for f in self.result.files if f.path), key=lambda file: file.is_notebook)

    @property
    def all_files(self) -> list[KeptFile]:
        """Those, and then the files of the student's other versions."""
        others = (file for version in self.result.versions for file in version.files if file.path)
        return self.files + [file for file in others if file not in self.files]

    def refresh(self) -> None:
        self._load()
        with open_marks(self.folder, self.book) as marking:
            self._take(marking)

    def step(self, by: int) -> None:
        """Go to another student's answer to this question."""
        queue = self._queue(self.question)
        self.student = queue[(queue.index(self.student) + by) % len(queue)]

    def go_to_student(self, place: int) -> None:
        self.student = self._queue(self.question)[place]

    def go_to_question(self, index: int) -> None:
        self.question = index % len(self.book.questions)
        self.student = (self._open(self.question) or self._queue(self.question))[0]

    def save(self, mark: str, comment: str, everyone: bool = False) -> None:
        """Mark the answer in view, or all that show its mistake. An empty mark clears one."""
        question = self.outcome.question
        entry = Entry(f"{read_mark(mark, question):g}" if mark.strip() else "", comment.strip())
        own = Target.answer(self.result, self.outcome)
        target = Target.mistake(self.outcome) if everyone else own
        # A mark for everyone takes the place of this student's own.
        changes = {target: entry} | ({own: Entry()} if everyone else {})
        shown = {each: Entry.of(self._marking.rows[each]) for each in changes}
        whose = f"everyone with this mistake ({self._alike()})" if everyone else self.label()
        self._load()
        with open_marks(self.folder, self.book) as marking:
            marking.require_valid()
            found = {each: Entry.of(marking.rows.get(each, [])) for each in changes}
            unseen = [found[e] for e in changes if found[e] not in (shown[e], changes[e])]
            record = self._record_if_unchanged(own, question.points)
            is_replaced = record is None or target not in marking.rows
            if record and not (unseen or is_replaced):
                marking.enter(target, entry)
                if everyone and any(found[own]):
                    marking.enter(own, Entry())
                if everyone and marking.outcome(record, self.question).earlier:
                    marking.enter(own, entry)  # their own earlier mark would keep it open
            self._take(marking)
        if is_replaced:
            raise ValueError("this answer or its points have just been replaced. Look again.")
        if unseen:
            other, remark = unseen[0]
            raise ValueError(
                f"someone else has just given this {other or 'no mark'}"
                f"{remark and f' (“{remark}”)'}. Save again to replace that."
            )
        self.messages.append(f"Saved {entry.mark or 'no mark'} for {whose}, {question.name}.")

    def save_and_advance(self, mark: str, comment: str, everyone: bool = False) -> None:
        """Save, then go to the next open answer, or the next in order if this one was settled."""
        was_open, hint = self.outcome.points is None, self.outcome.hint
        if everyone or Entry(mark, comment) != self.entry():
            self.save(mark, comment, everyone)
        if was_open:
            return self._to_next_open()
        for _ in self.results:
            self.step(1)
            if not everyone or self.outcome.hint != hint:
                break

    def keep_and_advance(self) -> None:
        """Give a reopened answer the mark and comment that it had before."""
        if earlier := self.outcome.earlier:
            self.save_and_advance(earlier.mark, earlier.comment)

    def choose_version(self, place: int) -> None:
        """Grade this version of the student's. Choosing the latest lets later ones count again."""
        shown = self.result.versions[place]
        with self.folder.lock("grade"):
            book = self.folder.load()
            record = next((each for each in book.results if each.student == self.student), None)
            if record is None or [v.files for v in record.versions[place:][:1]] != [shown.files]:
                self.refresh()
                raise ValueError("this student's versions have just changed. Choose again.")
            tie_marks(self.folder, book)
            versions = [replace(version, chosen=False) for version in record.versions]
            if replace(record, versions=tuple(versions)).graded != place:
                versions[place] = replace(versions[place], chosen=True)
            book.results[book.results.index(record)] = record.with_versions(versions)
            self.folder.save(book)
        self._loaded = 0
        self.refresh()
        self.messages.append(f"Version {place + 1} is now graded for {self.label()}.")

    def entry(self) -> Entry:
        """The mark and comment that this answer has of its own."""
        return Entry.of(self._marking.rows[Target.answer(self.result, self.outcome)])

    def label(self, student: str = "") -> str:
        student = student or self.student
        return f"Student {self._numbers[student]}" if self.hidden else student

    def file_name(self, index: int) -> str:
        file = self.all_files[index]
        return f"file {index + 1}{PurePosixPath(file.path).suffix}" if self.hidden else file.name

    def view(self) -> dict[str, Any]:
        """All that the page shows. Its HTML comes from templates that escape every value."""
        queue, outcome = self._queue(self.question), self.outcome
        still_open = set(self._open(self.question))
        notes = self.result.notes
        if notes and self.hidden:
            notes = [
                "There are notes on this submission. They may name it: show names to read them."
            ]
        by_question = zip(*(result.outcomes for result in self.results.values()), strict=True)
        context = {
            "folder": self.folder,
            "book": self.book,
            "result": self.result,
            "outcome": outcome,
            "hidden": self.hidden,
            "notes": notes,
            "files": [(self.file_name(i), file.is_notebook) for i, file in enumerate(self.files)],
            "versions": list(map(self._about, self.result.versions)),
            "queue": [(self.label(student), student in still_open) for student in queue],
            "place": queue.index(self.student),
            "open_counts": [sum(o.points is None for o in each) for each in by_question],
        }
        parts = ("bar", "answer", "rubric")
        return {
            "html": {p: templates.get_template(f"desk-{p}.html").render(context) for p in parts},
            "showing": digest(f"{self.student} {outcome.question.name} {outcome.answer_id}"),
            "title": outcome.question.title,
            "out_of": f"{outcome.question.points:g}",
            "points": "" if outcome.points is None else f"{outcome.points:g}",
            **self.entry()._asdict(),
            "comments": list(self._comments[outcome.question.name].items()),
            "alike": self._alike(),
            "earlier": outcome.earlier.mark if outcome.earlier else "",
            "open_file": not outcome.work and outcome.points is None and bool(self.files),
        }

    def _record_if_unchanged(self, shown: Target, points: float) -> Result | None:
        """The student's stored record, if it still has this answer, out of these points."""
        for result in self.book.results:
            for outcome in result.outcomes[self.question : self.question + 1]:
                if (Target.answer(result, outcome), outcome.question.points) == (shown, points):
                    return result
        return None

    def _about(self, version: Version) -> tuple[str, list[tuple[int, str]], bool]:
        """A version in words, its files by their place in `all_files`, and whether it can count."""
        origin, files = version.origin, self.all_files
        words = [origin.system or "A file", origin.time.replace("T", " ")[:16]]
        if version.received and not origin.time:
            words.append(
                f"added {datetime.fromisoformat(version.received).astimezone():%Y-%m-%d %H:%M}"
            )
        words += ["late" * version.late, version.fault if version.notebooks else "no notebook"]
        places = [files.index(file) for file in version.files if file.path]
        named = [(place, self.file_name(place)) for place in places]
        return ", ".join(filter(None, words)), named, bool(version.outcomes and version.notebooks)

    def _load(self) -> None:
        """Read the results again if `grade` has run since."""
        if (changed := self.folder.results.stat().st_mtime_ns) != self._loaded:
            self.book, self._loaded = self.folder.load(), changed
            # Hidden names must not show through their order.
            shuffled = sorted((result.student for result in self.book.results), key=digest)
            self._numbers = {student: number for number, student in enumerate(shuffled, 1)}

    def _take(self, marking: Editing) -> None:
        self.results = {result.student: result for result in marking.results()}
        self._marking = marking
        self.messages += marking.restored
        self.question = min(self.question, len(self.book.questions) - 1)
        if self.student not in self.results:
            self.student = self._queue(self.question)[-1]
        used: dict[str, dict[str, str]] = {question.name: {} for question in self.book.questions}
        commented = [
            (max(marking.turns.get(row.edit, -1) for row in rows), target.question, Entry.of(rows))
            for target, rows in marking.rows.items()
            if any(row.comment for row in rows)
        ]
        # A comment goes with the mark that it was last given with.
        for _, name, (mark, comment) in sorted(commented, key=lambda each: each[0]):
            used[name][comment] = mark
        for name, comments in used.items():  # keep the order, so that a, b, … stay the same
            earlier = {c: comments[c] for c in self._comments.get(name, {}) if c in comments}
            self._comments[name] = earlier | comments

    def _queue(self, question: int) -> list[str]:
        """Open cases, then wrong answers by mistake, then the rest. Marking moves no one."""

        def order(result: Result) -> tuple[int, str, int]:
            outcome = result.outcomes[question]
            is_wrong = outcome.state is State.WRONG
            group = 0 if outcome.points is None else 1 if is_wrong else 2 + bool(outcome.points)
            hint = (outcome.hint or "~") if is_wrong else ""
            return group, hint, self._numbers[result.student] * self.hidden

        return [result.student for result in sorted(self.book.results, key=order)]

    def _open(self, question: int) -> list[str]:
        queue = self._queue(question)
        return [name for name in queue if self.results[name].outcomes[question].points is None]

    def _to_next_open(self) -> None:
        queue, still_open = self._queue(self.question), set(self._open(self.question))
        place = queue.index(self.student) + 1
        if later := [name for name in queue[place:] + queue[: place - 1] if name in still_open]:
            self.student = later[0]
            return
        count = len(self.book.questions)
        for question in range(self.question + 1, self.question + count + 1):
            if self._open(question % count):
                return self.go_to_question(question)
        self.messages.append("Every answer has its mark.")

    def _alike(self) -> int:
        """How many wrong answers show the mistake in view, this one included."""
        judged = {result.student: result.outcomes[self.question] for result in self.book.results}
        hints = {name: o.hint for name, o in judged.items() if o.hint and o.state is State.WRONG}
        return list(hints.values()).count(hints.get(self.student, ""))
