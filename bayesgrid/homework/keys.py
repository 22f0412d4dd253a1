"""The key to one question, and how an answer is judged against it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.homework.answers import Answer, as_answer
from bayesgrid.homework.mistakes import HINTS, hint_for
from bayesgrid.homework.record import digest

# An unexplained answer within this many tolerances of the key is called close.
CLOSE = 3


@dataclass(frozen=True)
class Key:
    """The right answer, a tolerance for each of its numbers, and wrong answers by their hint."""

    answer: Answer
    within: tuple[float, ...]
    mistakes: Mapping[str, Answer]

    @classmethod
    def build(
        cls, value: object, within: ArrayLike | None, mistakes: Mapping[str, object]
    ) -> "Key":
        answer = as_answer(value)
        if not (answer.numbers or answer.text):
            raise ValueError(
                f"An expected value must be numbers or a word, not {answer.other or 'blank'}."
            )
        size = len(answer.numbers)
        tolerance = np.ravel(_three_digits(answer) if within is None else within).astype(float)
        if tolerance.size not in (1, size) or not np.all((tolerance >= 0) & (tolerance < np.inf)):
            raise ValueError("within= takes one tolerance of 0 or more, or one for each number.")
        tolerances = as_answer(np.broadcast_to(tolerance, size)).numbers
        return cls(answer, tolerances, {hint_for(m): as_answer(v) for m, v in mistakes.items()})

    @property
    def fingerprint(self) -> str:
        """Changes when the right answer does, but not with a tolerance or a hint."""
        return digest(self.answer.text + " ".join(f"{x:.6g}" for x in self.answer.numbers))

    @property
    def indistinct(self) -> list[str]:
        """The hints of mistakes that happen to give an accepted answer."""
        return [hint for hint, wrong in self.mistakes.items() if self.accepts(wrong)]

    def accepts(self, answer: Answer) -> bool:
        return _distance(answer, self.answer, self.within) <= 1

    def diagnose(self, answer: Answer) -> str:
        """What probably went wrong in an answer that was not accepted; empty if unknown."""
        distances = {
            hint: _distance(answer, wrong, max((*self.within, _three_digits(wrong))))
            for hint, wrong in self.mistakes.items()
        }
        if distances and min(distances.values()) <= 1:
            return min(distances, key=distances.__getitem__)
        size = len(self.answer.numbers)
        if not size:
            return "" if answer.text else "The question asks for a word, in quotation marks."
        if len(answer.numbers) != size:
            wanted = "one number" if size == 1 else f"{size:,} numbers"
            return f"The question asks for {wanted}."
        return HINTS.get(self._general_mistake(np.array(answer.numbers)), "")

    def _general_mistake(self, given: np.ndarray) -> str:
        right = np.array(self.answer.numbers)

        def matches(numbers: np.ndarray, target: np.ndarray = right) -> bool:
            return _distance(Answer(tuple(numbers)), Answer(tuple(target)), self.within) <= 1

        proportions = np.all((right >= 0) & (right <= 1))
        if proportions and given.max() > right.max() and matches(given / 100):
            return "percentage"
        if proportions and right.size > 1 and math.isclose(right.sum(), 1, abs_tol=1e-6):
            with np.errstate(all="ignore"):
                if matches(given / given.sum()):
                    return "not_normalised"
        if matches(np.sort(given), np.sort(right)):
            return "order"
        if _distance(Answer(tuple(given)), self.answer, self.within) <= CLOSE:
            return "rounded"
        return ""

    def to_json(self) -> dict[str, Any]:
        return {
            "answer": self.answer.to_json(),
            "within": list(self.within),
            "mistakes": [[hint, wrong.to_json()] for hint, wrong in self.mistakes.items()],
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Key":
        mistakes = {hint: Answer.from_json(wrong) for hint, wrong in saved["mistakes"]}
        return cls(Answer.from_json(saved["answer"]), tuple(saved["within"]), mistakes)


def _three_digits(answer: Answer) -> float:
    """What rounding the largest number to three significant digits can cost; 0 for counts."""
    if all(number.is_integer() for number in answer.numbers):
        return 0.0
    return 0.005 * 10.0 ** math.floor(math.log10(max(map(abs, answer.numbers))))


def _distance(given: Answer, target: Answer, within: ArrayLike) -> float:
    """The largest difference, in tolerances."""
    if target.text:
        return 0.0 if given.text.casefold().split() == target.text.casefold().split() else math.inf
    if not given.numbers or len(given.numbers) != len(target.numbers):
        return math.inf
    numbers = np.array(target.numbers)
    # The slack covers the rounding of saved numbers, and so an answer exactly at the limit.
    allowed = np.asarray(within) + 2e-9 * np.abs(numbers).max() + 1e-300
    with np.errstate(over="ignore"):
        return float(np.max(np.abs(np.array(given.numbers) - numbers) / allowed))
