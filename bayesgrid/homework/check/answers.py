"""Reduce whatever a student hands to a check to plain data that can be saved and compared."""

import math
from collections.abc import Mapping, ValuesView
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesgrid.distributions import Discrete, Interval

MAX_NUMBERS = 10_000
MAX_TEXT = 200
# More numbers than this are a curve, whose tiny values matter only beside its largest.
SHORT = 10


@dataclass(frozen=True)
class Answer:
    """Numbers, a short text, or a description of something else; all empty if unanswered."""

    numbers: tuple[float, ...] = ()
    text: str = ""
    other: str = ""

    def __bool__(self) -> bool:
        return bool(self.numbers or self.text or self.other)

    def __str__(self) -> str:
        if not self.numbers:
            return f"“{self.text}”" if self.text else self.other
        shown = [f"{number:.4g}" for number in self.numbers[:6]]
        if len(self.numbers) > len(shown):
            return f"{len(self.numbers):,} numbers"
        return shown[0] if len(shown) == 1 else f"({', '.join(shown)})"

    def to_json(self) -> dict[str, Any]:
        fields = {"numbers": list(self.numbers), "text": self.text, "other": self.other}
        return {name: value for name, value in fields.items() if value}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Answer":
        numbers = tuple(map(float, saved.get("numbers", ())))
        if not all(map(math.isfinite, numbers)):
            raise ValueError("a saved answer holds only finite numbers")
        text, other = (str(saved.get(name, ""))[:MAX_TEXT] for name in ("text", "other"))
        return cls(numbers, text, other)


def as_answer(value: object) -> Answer:
    """Read a number, a collection of numbers, an interval, a PMF or a word."""
    if _is_blank(value):
        return Answer()
    if isinstance(value, bool | np.bool_):
        return Answer(text=str(value))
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
