"""The key to one question, and how an answer is judged against it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.homework.check.answers import SHORT, Answer, as_answer, as_target
from bayesgrid.homework.check.mistakes import CLOSE, HINTS, general_hint, hint_for, is_rounded
from bayesgrid.homework.check.record import digest
from bayesgrid.homework.check.shapes import shape_hint, shape_of

# How far each P(θ ≤ x) of a distribution may be from the key's.
CDF_WITHIN = 0.01


@dataclass(frozen=True)
class Key:
    """The right answer, a tolerance for each of its numbers, and wrong answers by their hint.

    `earlier` is the key to the question as an earlier release worded it. No copy holds it.
    """

    answer: Answer
    within: tuple[float, ...]
    mistakes: Mapping[str, Answer]
    cdf_within: float = CDF_WITHIN
    earlier: "Key | None" = None

    @classmethod
    def build(
        cls, value: object, within: ArrayLike | None, mistakes: Mapping[str, object]
    ) -> "Key":
        answer = as_target(value)
        if not (answer.numbers or answer.text or answer.table):
            raise ValueError(
                "An expected value must be numbers, a distribution, a letter or a word, but this "
                f"one is {answer.other or 'blank'}."
            )
        size = len(answer.numbers)
        tolerance = np.ravel(_three_digits(answer) if within is None else within).astype(float)
        if tolerance.size not in (1, size) or not np.all((tolerance >= 0) & (tolerance < np.inf)):
            raise ValueError("within= takes one tolerance of 0 or more, or one for each number.")
        return cls(
            answer,
            as_answer(np.broadcast_to(tolerance, size)).numbers,
            {hint_for(name): _shortened(as_target(wrong)) for name, wrong in mistakes.items()},
            float(tolerance.max()) if answer.table and within is not None else CDF_WITHIN,
        )

    @property
    def fingerprint(self) -> str:
        """Changes when the right answer does, but not with a tolerance or a hint."""
        numbers = self.answer.numbers or (self.answer.table.points if self.answer.table else ())
        return digest(self.answer.text + " ".join(f"{x:.6g}" for x in numbers))

    @property
    def tolerance(self) -> str:
        """The tolerance in words, or nothing if the answer must be exact."""
        if self.answer.table:
            return f"each P(θ ≤ x) to within {self.cdf_within:.2g}"
        return f"to within {max(self.within):.2g}" if any(self.within) else ""

    def distance(self, answer: Answer) -> float:
        """How many tolerances an answer lies from the key."""
        return self._distance(answer, self.answer, self.within)

    def accepts(self, answer: Answer) -> bool:
        """Whether an answer is within the tolerance, and is not exactly a named mistake."""
        if self.distance(answer) > 1:
            return False
        if self._distance(answer, self.answer, _three_digits(self.answer)) <= 1:
            return True
        return all(self._distance(answer, wrong, 0) > 1 for wrong in self.mistakes.values())

    def indistinct(self, solution: Answer) -> list[str]:
        """The hints of the mistakes that could pass, given the master's own answer.

        If that answer is approximate, as by simulation, so is a student's mistaken one. A mistake
        must then lie two tolerances from the key.
        """
        reach = 2 if self.distance(solution) > 0.001 and self.tolerance else 0
        return [
            hint
            for hint, wrong in self.mistakes.items()
            if self.accepts(wrong) or self.distance(wrong) < reach
        ]

    def diagnose(self, answer: Answer) -> str:
        """What probably went wrong in an answer that was not accepted; empty if unknown."""
        answer = answer.in_order_of(self.answer)
        if hints := self.named_mistakes(answer):
            lead = "More than one mistake leads here. " * (len(hints) > 1)
            return lead + " Or else: ".join(hints)
        if self.answer.table and answer.table:
            return self._distribution_hint(answer)
        if len(answer.numbers) != len(self.answer.numbers) or not answer.numbers:
            return shape_hint(shape_of(self.answer), answer)
        with np.errstate(all="ignore"):
            return general_hint(*map(np.array, (answer.numbers, self.answer.numbers, self.within)))

    def named_mistakes(self, answer: Answer) -> list[str]:
        """The hints of the listed mistakes that could have given this answer.

        One that is over three times as far from it as another is left out, unless the answer is
        rounded, since then its distance says little.
        """
        gaps = {
            hint: self._distance(answer, wrong, _three_digits(wrong) or 1)
            for hint, wrong in self.mistakes.items()
            if self._could_be(answer, wrong)
        }
        if all(number == round(number, 3) for number in answer.numbers):
            return list(gaps)
        return [hint for hint, gap in gaps.items() if gap <= max(1, 3 * min(gaps.values()))]

    def _could_be(self, answer: Answer, wrong: Answer) -> bool:
        if self._distance(answer, wrong, 1) >= self._distance(answer, self.answer, 1):
            return False
        if not wrong.numbers or (wrong.table and answer.table) or not any(self.within):
            return self._distance(answer, wrong, _three_digits(wrong)) <= 1
        if len(answer.numbers) != len(wrong.numbers):
            return False
        # Many unrelated slips give 0 or 1, so a mistake near either must match more closely.
        given, value = np.array(answer.in_order_of(wrong).numbers), np.array(wrong.numbers)
        if np.abs(given - value).max() >= min(np.abs(value).max(), np.abs(value - 1).max()) / 4:
            return False
        allowed = 2 * _three_digits(wrong)
        if not math.isclose(max(self.within), _three_digits(self.answer)):  # within= was given
            scale = max(1, _largest(wrong) / (_largest(self.answer) or 1))
            allowed = max(allowed, 2 * scale * max(self.within))
        right = self.answer.numbers
        rounded = is_rounded(given, value, [2, 3]) and not is_rounded(given, right, [2, 3])
        return rounded or self._distance(answer, wrong, allowed) <= 1

    def _distribution_hint(self, answer: Answer) -> str:
        assert answer.table and self.answer.table
        if self.answer.table.mass and not answer.table.mass:
            return "The question asks for a distribution on separate values, not a density."
        gap, largest_mass = answer.table.gap(self.answer.table), max(answer.table.mass, default=0)
        if not self.answer.table.mass and self.cdf_within < gap < largest_mass:
            return "These points are too far apart to stand for a density. Use a finer grid."
        return HINTS["close"] if gap <= CLOSE * self.cdf_within else ""

    def _distance(self, given: Answer, target: Answer, within: ArrayLike) -> float:
        """The largest difference, in tolerances."""
        if target.text:
            return 0.0 if _same_text(given, target) else math.inf
        given = given.in_order_of(target)
        comparable = bool(given.numbers) and len(given.numbers) == len(target.numbers)
        if given.table and target.table:
            if not (comparable and target.table.mass and given.table.shares_points(target.table)):
                return given.table.gap(target.table) / (self.cdf_within + 2e-5)
        elif not comparable:
            return math.inf
        numbers = np.array(target.numbers)
        # Saved numbers are rounded, so allow a little more, or one at the limit could fail.
        allowed = np.asarray(within) + 2e-8 * np.abs(numbers).max() + 1e-300
        with np.errstate(over="ignore"):
            return float(np.max(np.abs(np.array(given.numbers) - numbers) / allowed))

    def to_json(self) -> dict[str, Any]:
        return {
            "answer": self.answer.to_json(),
            "within": list(self.within),
            "mistakes": [[hint, wrong.to_json()] for hint, wrong in self.mistakes.items()],
            "cdf_within": self.cdf_within,
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Key":
        return cls(
            Answer.from_json(saved["answer"]),
            tuple(saved["within"]),
            {hint: Answer.from_json(wrong) for hint, wrong in saved["mistakes"]},
            saved.get("cdf_within", CDF_WITHIN),
        )


def _largest(answer: Answer) -> float:
    return max(map(abs, answer.numbers), default=0)


def _three_digits(answer: Answer) -> float:
    """What rounding the largest number to three significant digits can cost; 0 for counts."""
    if all(number.is_integer() for number in answer.numbers):
        return 0.0
    return 0.005 * 10.0 ** math.floor(math.log10(_largest(answer)))


def _shortened(wrong: Answer) -> Answer:
    """A long wrong answer with only the digits needed to know it, to keep the copy small."""
    if len(wrong.numbers) <= SHORT or not (tolerance := _three_digits(wrong)):
        return wrong
    digits = -math.floor(math.log10(tolerance))
    return replace(wrong, numbers=tuple(round(number, digits) + 0.0 for number in wrong.numbers))


def _same_text(given: Answer, target: Answer) -> bool:
    if not target.letters:
        words = [answer.text.casefold().strip("'\"“”‘’. ").split() for answer in (given, target)]
        return bool(given.text) and words[0] == words[1]
    letters = given.letters or list(given.text.casefold())  # "ac" for A and C
    if target.text.startswith("{"):  # a set, in any order
        return sorted(letters) == sorted(target.letters)
    return letters == target.letters
