"""Reduce whatever a student hands to a check to plain data that can be saved and compared."""

import math
import re
from collections.abc import Mapping, ValuesView
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Discrete, Draws, Interval, as_distribution
from bayesgrid.homework.check.cdf_table import ANSWER_LEVELS, KEY_LEVELS, CdfTable

MAX_NUMBERS = 10_000
MAX_TEXT = 200
# An answer with more numbers than this is rounded as a whole, to digits of its largest number.
SHORT = 10
_LETTERS = re.compile(r"[\s(\[{'\"“‘]*[a-z]([\s,;&()\[\].'\"“”‘’]+[a-z])*[\s)\]}.:'\"”’]*")


@dataclass(frozen=True)
class Answer:
    """Numbers, a short text, or a description of something else; all empty if unanswered.

    A distribution has its description and a `table`, and a discrete one its masses too. Named
    hypotheses have their masses and `names`.
    """

    numbers: tuple[float, ...] = ()
    text: str = ""
    other: str = ""
    table: CdfTable | None = None
    names: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.numbers or self.text or self.other)

    def __str__(self) -> str:
        if self.other or not self.numbers:
            return f"“{self.text}”" if self.text else self.other
        shown = [f"{number:.4g}" for number in self.numbers[:6]]
        if len(self.numbers) > len(shown):
            return f"{len(self.numbers):,} numbers"
        return shown[0] if len(shown) == 1 else f"({', '.join(shown)})"

    @property
    def letters(self) -> list[str]:
        """The letters of a choice such as "(b)" or "A and C"; empty for any other answer."""
        text = re.sub(r"\b(and|option|choice|answer)\b", " ", self.text.casefold())
        return re.findall("[a-z]", text) if _LETTERS.fullmatch(text) else []

    def to_json(self) -> dict[str, Any]:
        fields = vars(self) | {"numbers": list(self.numbers), "names": list(self.names)}
        fields["table"] = self.table and self.table.to_json()
        return {name: value for name, value in fields.items() if value}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Answer":
        numbers = tuple(map(float, saved.get("numbers", ())))
        if not all(map(math.isfinite, numbers)):
            raise ValueError("a saved answer holds only finite numbers")
        text, other = (str(saved.get(name, ""))[:MAX_TEXT] for name in ("text", "other"))
        table = CdfTable.from_json(saved["table"]) if "table" in saved else None
        return cls(numbers, text, other, table, tuple(map(str, saved.get("names", ()))))

    def in_order_of(self, target: "Answer") -> "Answer":
        """With its masses in the order of the target's, if the two have the same names."""
        masses = dict(zip(self.names, self.numbers, strict=False))
        if not masses or set(masses) != set(target.names):
            return self
        return replace(
            self, numbers=tuple(map(masses.__getitem__, target.names)), names=target.names
        )


def as_answer(value: object, levels: Array = ANSWER_LEVELS) -> Answer:
    """Read a number, a collection of numbers, an interval, a distribution, letters or a word."""
    if _is_blank(value):
        return Answer()
    if isinstance(value, bool | np.bool_):
        return Answer(text=str(value))
    if isinstance(value, list | tuple | set) and value and all(map(_is_letter, value)):
        text = "{" + ", ".join(sorted(value)) + "}" if isinstance(value, set) else ", ".join(value)
        return Answer(text=text[:MAX_TEXT])
    if hasattr(value, "cdf") and not isinstance(value, type):
        return _as_distribution(value, levels)
    return _as_numbers(value)


def as_target(value: object) -> Answer:
    """Read a key or a mistake, where a grid or real-valued draws stand for a density."""
    answer = as_answer(value, KEY_LEVELS)
    is_real = isinstance(value, Draws) and bool(np.any(value.values % 1))
    if answer.table and (is_real or getattr(value, "route", "") == "grid"):
        return replace(answer, table=answer.table.smoothed())
    return answer


def _as_distribution(value: object, levels: Array) -> Answer:
    if isinstance(value, Discrete) and value.names:
        names = tuple(name.casefold().strip() for name in value.names)
        return replace(_as_numbers(value), other=repr(value)[:MAX_TEXT], names=names)
    try:
        distribution = as_distribution(value)
        table = CdfTable.of(distribution, levels)
    except (TypeError, ValueError) as error:
        return Answer(other=f"not a usable distribution ({str(error).rstrip('.')})"[:MAX_TEXT])
    numbers = _as_numbers(value).numbers if isinstance(value, Discrete | Draws) else ()
    median = f", with median {distribution.median():.4g}" if table.mass else ""
    return Answer(numbers, other=f"{distribution!r}{median}"[:MAX_TEXT], table=table)


def _as_numbers(value: object) -> Answer:
    try:
        numbers = _flatten(value)
    except (TypeError, ValueError, OverflowError, RecursionError):
        if isinstance(value, str):
            return Answer(text=value.strip()[:MAX_TEXT])
        if isinstance(value, list | tuple):  # name the part that is no number
            value = next((part for part in value if not hasattr(part, "__float__")), value)
        if callable(value):
            return Answer(other="a function, which needs () after its name to be run")
        return Answer(other=f"an object of type {type(value).__name__}")
    if not 0 < numbers.size <= MAX_NUMBERS:
        return Answer(other=f"{numbers.size:,} numbers")
    if not np.isfinite(numbers).all():
        return Answer(other="nan or infinite, which often comes from dividing by zero")
    # The last few digits differ between machines, and saved notebooks should not.
    if numbers.size > SHORT and (largest := np.abs(numbers).max()):
        digits = 8 - math.floor(math.log10(largest))
        return Answer(tuple(round(number, digits) + 0.0 for number in numbers.tolist()))
    return Answer(tuple(float(f"{number:.10g}") for number in numbers))


def _is_blank(value: object) -> bool:
    parts = value if isinstance(value, list | tuple) else [value]
    return any(part is None or part is ... for part in parts)


def _is_letter(value: object) -> bool:
    return isinstance(value, str) and len(Answer(text=value).letters) == 1


def _flatten(value: object) -> np.ndarray:
    if isinstance(value, Interval):
        value = value.pieces
    elif isinstance(value, Discrete):
        value = value.mass
    elif isinstance(value, Mapping):
        value = list(value.values())
    elif isinstance(value, ValuesView):
        value = list(value)
    if isinstance(value, list | tuple) and value:
        return np.concatenate([_flatten(part) for part in value])
    if np.iscomplexobj(value):  # type: ignore[arg-type]
        raise TypeError("not a real number")
    return np.asarray(value, dtype=float).ravel()
