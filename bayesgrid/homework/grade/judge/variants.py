"""Which variant a notebook was answered with, and signs that its numbers are someone else's."""

from collections import Counter, defaultdict
from dataclasses import replace

from bayesgrid.homework.check.record import Record
from bayesgrid.homework.grade.results import Result, Version
from bayesgrid.homework.release.assignment import Assignment


class Identity:
    """The ids typed in a notebook. Its `variant` follows the commonest, and is None with no id.

    `given` is the given code that the notebook was released with.
    """

    def __init__(self, assignment: Assignment, records: list[Record], given: str) -> None:
        self.assignment, self.records, self.given = assignment, records, given
        uses = Counter(record.student for record in records if record.student)
        self.ids = tuple(typed for typed, _ in uses.most_common())
        usual = max(records, key=lambda record: uses[record.student], default=None)
        self.variant = assignment.for_record(usual) if usual else None

    def notes(self) -> list[str]:
        notes = []
        if self.ids[1:]:
            notes.append(f"Its checks were run with different ids: {', '.join(self.ids)}.")
        if counts := {record.variants for record in self.records} - {self.assignment.count}:
            notes.append(
                f"Its copy is from --variants {min(counts)}; the latest is {self.assignment.count}."
            )
        return notes + self._right_for_others()

    def _right_for_others(self) -> list[str]:
        """Name the variant that most wrong answers fit, of those that no named mistake explains."""
        if not (self.variant and self.assignment.variants[1:]):
            return []
        questions = defaultdict(list)
        for record in self.records:
            key, answer = self.variant.keys[record.question], record.answer
            if not answer or answer.text or key.accepts(answer):  # a letter fits many variants
                continue
            if not key.named_mistakes(answer.in_order_of(key.answer)):
                for other in self.assignment.variants:
                    if other.keys[record.question].accepts(answer):
                        questions[other.number].append(record.question)
        if not questions:
            return []
        number, names = max(questions.items(), key=lambda pair: len(pair[1]))
        chance = " One such answer can be chance." * (len(names) == 1)
        return [
            f"Right for the data of variant {number}, but not for their own (variant "
            f"{self.variant.number}): {', '.join(names)}.{chance}"
        ]


def note_shared_ids(results: list[Result]) -> list[Result]:
    """Add a note for each student who typed an id that another typed too."""
    users = defaultdict(list)
    for result in results:
        for typed in result.version.typed_ids:
            users[typed].append(result.student)

    def noted(version: Version, student: str) -> Version:
        notes = [
            f"The id {typed!r} was also used by {', '.join(others[:10])}."
            for typed in version.typed_ids
            if (others := [user for user in users[typed] if user != student])
        ]
        return replace(version, notes=tuple(dict.fromkeys([*version.notes, *notes])))

    return [
        replace(result, versions=tuple(noted(each, result.student) for each in result.versions))
        for result in results
    ]
