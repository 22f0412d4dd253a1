"""The key to one question, and how an answer is judged against it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.homework.check.answers import SHORT, Answer, as_answer
from bayesgrid.homework.check.mistakes import HINTS, hint_for
from bayesgrid.homework.check.record import digest

# An unexplained answer within this many tolerances of the key is called close.
CLOSE = 3
ORDINALS = np.array(["first", "second", "third", "fourth"])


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
        return cls(
            answer, tolerances, {hint_for(m): _shortened(as_answer(v)) for m, v in mistakes.items()}
        )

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
        size = len(self.answer.numbers)
        if hint := self._named_mistake(answer):
            return hint
        if not size:
            return "" if answer.text else "The question asks for a word, in quotation marks."
        if answer.text.endswith("%"):
            return HINTS["percentage"]
        if len(answer.numbers) != size:
            wanted = "one number" if size == 1 else f"{size:,} numbers"
            return f"The question asks for {wanted}{', not text' if answer.text else ''}."
        with np.errstate(all="ignore"):
            return self._general_mistake(np.array(answer.numbers))

    def _named_mistake(self, answer: Answer) -> str:
        """The nearest of the mistakes that the answer could be, Monte Carlo error and all."""
        tolerance = max(self.within, default=0)
        gaps = {}
        not_the_key = not _is_rounded(answer.numbers, self.answer.numbers, [2])
        for hint, wrong in self.mistakes.items():
            scale = max(1, _largest(wrong) / (_largest(self.answer) or 1))
            near = _distance(answer, wrong, max(2 * scale * tolerance, _three_digits(wrong))) <= 1
            if near or (not_the_key and _is_rounded(answer.numbers, wrong.numbers, [2])):
                gaps[hint] = _distance(answer, wrong, 1)
        if gaps and min(gaps.values()) < _distance(answer, self.answer, 1):
            return min(gaps, key=gaps.__getitem__)
        return ""

    def _general_mistake(self, given: np.ndarray) -> str:
        """The mistakes that need no listing, since they look the same in every question."""
        right, within = np.array(self.answer.numbers), np.array(self.within)

        def matches(numbers: np.ndarray) -> bool:
            return self.accepts(Answer(tuple(numbers)))

        proportions = np.all((right >= 0) & (right <= 1))
        percent = matches(given / 100) or (given.max() > 1 and _is_rounded(given, 100 * right, [0]))
        if proportions and given.max() > right.max() and percent:
            return HINTS["percentage"]
        is_pmf = proportions and right.size > 1 and math.isclose(right.sum(), 1, abs_tol=1e-6)
        if is_pmf and matches(given / given.sum()):
            return HINTS["not_normalised"]
        if matches(np.sort(given)[right.argsort().argsort()]):
            return HINTS["order"]
        if _is_rounded(given, right, [1, 2, 3]):
            return HINTS["rounded"]
        if np.all(abs(given - right) <= CLOSE * within):
            return HINTS["close"]
        off = abs(given - right) > within
        if right.size <= len(ORDINALS) and not off.all():
            which = " and ".join(ORDINALS[: off.size][off])
            return f"Part of it is right. Look again at the {which} number."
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


def _largest(answer: Answer) -> float:
    return max(map(abs, answer.numbers), default=0)


def _is_rounded(given: ArrayLike, exact: ArrayLike, decimals: list[int]) -> bool:
    """Whether `given` is `exact` to one of these numbers of decimals, with something left of it."""
    rounded = (np.round(np.asarray(exact), places) for places in decimals)
    return any(np.array_equal(given, numbers) for numbers in rounded) and bool(np.any(given))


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
    return Answer(tuple(round(number, digits) + 0.0 for number in wrong.numbers))


def _distance(given: Answer, target: Answer, within: ArrayLike) -> float:
    """The largest difference, in tolerances."""
    if target.text:
        return 0.0 if given.text.casefold().split() == target.text.casefold().split() else math.inf
    if not given.numbers or len(given.numbers) != len(target.numbers):
        return math.inf
    numbers = np.array(target.numbers)
    # The slack covers the rounding of saved numbers, and so an answer exactly at the limit.
    allowed = np.asarray(within) + 2e-8 * np.abs(numbers).max() + 1e-300
    with np.errstate(over="ignore"):
        return float(np.max(np.abs(np.array(given.numbers) - numbers) / allowed))
