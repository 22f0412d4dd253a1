"""What the marker is looking at, and what each key does. It needs no browser."""

from pathlib import PurePosixPath
from typing import Any

from bayesgrid.homework.check.record import digest
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.marks.apply import Target, read_mark
from bayesgrid.homework.grade.marks.editing import Editing, Entry, open_marks
from bayesgrid.homework.grade.report.pages import templates
from bayesgrid.homework.grade.results import KeptFile, Outcome, Result, State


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
        """The student's files, with the notebooks last."""
        return sorted((f for f in self.result.files if f.path), key=lambda file: file.is_notebook)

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
            found = {each: Entry.of(marking.rows.get(each, [])) for each in changes}
            unseen = [found[e] for e in changes if found[e] not in (shown[e], changes[e])]
            is_replaced = own not in marking.rows or target not in marking.rows
            if not (unseen or is_replaced):
                marking.enter(target, entry)
                if everyone and any(found[own]):
                    marking.enter(own, Entry())
            self._take(marking)
        if is_replaced:
            raise ValueError("this answer has just been replaced. The new one is shown.")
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

    def entry(self) -> Entry:
        """The mark and comment that this answer has of its own."""
        return Entry.of(self._marking.rows[Target.answer(self.result, self.outcome)])

    def label(self, student: str = "") -> str:
        student = student or self.student
        return f"Student {self._numbers[student]}" if self.hidden else student

    def file_name(self, index: int) -> str:
        file = self.files[index]
        return f"file {index + 1}{PurePosixPath(file.path).suffix}" if self.hidden else file.name

    def view(self) -> dict[str, Any]:
        """All that the page shows. Its HTML comes from templates that escape every value."""
        queue, outcome = self._queue(self.question), self.outcome
        still_open = set(self._open(self.question))
        notes = [*self.result.remarks, *self.result.notes]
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
            "open_file": not outcome.work and outcome.points is None and bool(self.files),
        }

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
        for target, rows in marking.rows.items():
            if any(row.comment for row in rows):
                mark, comment = Entry.of(rows)
                used[target.question].setdefault(comment, mark)
        for name, comments in used.items():  # keep the order, so that a, b, … stay the same
            earlier = {c: m for c, m in self._comments.get(name, {}).items() if c in comments}
            self._comments[name] = earlier | {c: m for c, m in comments.items() if c not in earlier}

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
