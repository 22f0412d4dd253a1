"""Read data as people type it."""

import re
from collections import Counter
from typing import Any

import numpy as np

from ..distributions import checks
from ..distributions.checks import Array

_YES = {"1", "true"}
_NO = {"0", "false"}


def count_outcomes(outcomes: Any, success: Any) -> tuple[int, int]:
    """Return the successes and the trials among outcomes that have at most two labels."""
    wanted = None if success is None else _label(success)
    if isinstance(outcomes, str):
        tally = Counter(_split(outcomes, wanted))
    else:
        items = checks.column(outcomes, "outcomes")
        tally = (
            Counter(items)
            if items.dtype == object
            else Counter(dict(zip(*np.unique(items, return_counts=True), strict=True)))
        )
    counts: Counter[str] = Counter()
    shown: dict[str, str] = {}
    for item, count in tally.items():
        if label := _label(item):
            counts[label] += int(count)
            shown.setdefault(label, str(item).strip())
    found = ", ".join(f"{shown[label]!r} ({n:,})" for label, n in counts.most_common(6))
    if len(counts) > 2:
        raise ValueError(
            f"Outcomes can have two labels, but these have {len(counts):,}: {found}. "
            "Is one of them a typing mistake?"
        )
    if wanted is None:
        if not set(counts) <= {"0", "1"}:
            raise ValueError(f"Say which label is the success, with success=. Found: {found}.")
        wanted = "1"
    # With one other label, every trial failed, unless that label is the success misspelt.
    others = set(counts) - {wanted}
    if len(others) > 1 or any(
        other.startswith(wanted) or wanted.startswith(other)
        for other in others
        if wanted not in counts
    ):
        raise ValueError(f"success={success!r} is not among the outcomes: {found}.")
    return counts[wanted], counts.total()


def _label(item: Any) -> str:
    text = str(item).strip().casefold()
    text = text.removesuffix(".0")
    return "1" if text in _YES else "0" if text in _NO else text


def _split(text: str, wanted: str | None) -> list[str]:
    # A success of several words, such as "no fire", makes spaces part of a label.
    separators = r"[,;|/\t\r\n]+" if wanted and " " in wanted else r"[,;|/\s]+"
    words = [word.strip("\"'[]()\ufeff ") for word in re.split(separators, text)]
    labels = {_label(word) for word in words} - {""}
    if len(wanted or "1") > 1 or labels <= {"0", "1"}:
        return words
    # One-letter labels may run together, as in "NNBN" or "NNBN NBBN"; a word among single
    # letters is more likely a slip, and is left whole to be named.
    if len(labels) <= 2 and wanted in labels and len(set("".join(labels))) > 2:
        return words
    letters = list("".join(words))
    return letters if len(set("".join(words).casefold())) <= 2 or wanted not in labels else words


def read_numbers(values: Any, name: str) -> Array:
    """Return numbers from a list, an array, a column, or text such as ``"10, 12 11"``."""
    if isinstance(values, str):
        spaced = re.search(r"[^\s;][\s;]+[^\s;]", values)
        if spaced and (unclear := re.search(r"[\d.]+,\d+", values)):
            raise ValueError(
                f"{unclear[0]!r} could be one number or two. Write decimals with a point, and "
                "put a space after each comma that separates numbers."
            )
        values = [word for word in re.split(r"[,;\s]+", values.replace("−", "-")) if word]
    return checks.numeric_column(values, name)
