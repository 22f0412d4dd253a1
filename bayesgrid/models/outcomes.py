"""Read data as people type it."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from bayesgrid.common import checks
from bayesgrid.common.types import Array
from bayesgrid.models.sheet.file import plain

_YES = {"1", "true"}
_NO = {"0", "false"}
_MISSING = {"na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "missing", "?", "-", "."}
# Pairs of labels in which neither is a missing value or a column's heading.
_OPPOSITES = [
    set(pair.split())
    for pair in (
        *("1 0", "+ -", "yes no", "hit miss", "heads tails", "head tail", "success failure"),
        *("pass fail", "win loss", "win lose", "right wrong", "right left", "some none"),
    )
]


def count_outcomes(outcomes: Any, success: Any) -> tuple[int, int]:
    """Return the successes and the trials among outcomes that have at most two labels."""
    wanted = None if success is None else _label(success)
    if isinstance(outcomes, str):
        _refuse_missing(_cut(outcomes, r"[,;|\s]+"), wanted)  # Before "N/A" is cut in two.
        tally = Counter(_split(outcomes, wanted))
    else:
        items = checks.column(outcomes, "outcomes")
        tally = Counter(items.tolist())
    _refuse_missing(tally, wanted)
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
    others = set(counts) - {wanted}
    if len(others) > 1 or (wanted not in counts and any(_clash(wanted, x) for x in others)):
        raise ValueError(f"success={success!r} is not among the outcomes: {found}.")
    first = next(iter(counts), wanted)
    if first != wanted and counts[first] == 1 and counts[wanted] and not _paired(wanted, first):
        raise ValueError(
            f"{shown[first]!r} comes first and never again, so it may be a column's heading. "
            f"If it is, remove it. If it is a failure, write BinomialData({counts[wanted]}, "
            f"{counts.total()})."
        )
    return counts[wanted], counts.total()


def _refuse_missing(items: Iterable[Any], wanted: str | None) -> None:
    for item in dict.fromkeys(items):
        label = _label(item)
        if label in _MISSING and label != wanted and {label, wanted} not in _OPPOSITES:
            raise ValueError(
                f"{item!r} looks like a missing outcome, which is neither a success nor a "
                "failure. Remove it, or give the failures another label."
            )


def _paired(wanted: str, other: str) -> bool:
    """Whether two labels plainly name a success and its failure, as H and T do."""
    letters = len(wanted) == len(other) == 1 and wanted.isdigit() == other.isdigit()
    negated = other.endswith(wanted) or wanted.endswith(other)  # "fire" and "no fire"
    return letters or (negated and len(wanted) > 1) or {wanted, other} in _OPPOSITES


def _clash(wanted: str, only: str) -> bool:
    """Whether the only label seen could be the success, written another way."""
    kinds_differ = (wanted in ("0", "1")) != (only in ("0", "1"))
    return kinds_differ or only.startswith(wanted) or wanted.startswith(only)


def _label(item: Any) -> str:
    text = plain(str(item)).removesuffix(".0")
    return "1" if text in _YES else "0" if text in _NO else text


def _cut(text: str, separators: str) -> list[str]:
    words = (word.strip("\"'[]()\ufeff ") for word in re.split(separators, text))
    return [word for word in words if word]


def _split(text: str, wanted: str | None) -> list[str]:
    # Where commas or lines part the outcomes, a label may have spaces in it, as "no fire" does.
    entries = _cut(text, r"[,;|\t\r\n]+")
    labels = set(map(_label, entries))
    if wanted and (" " in wanted or (len(wanted) > 1 and wanted in labels)):
        return entries
    # One-letter labels may run together, as in "NNBN" or "NNBN NBBN N". A longer word among
    # single letters may be a slip, and is left whole to be named.
    words = _cut(text, r"[,;|/\s]+")
    letters = "".join(words)
    two_letters = len(set(letters.casefold())) <= 2
    in_groups = all(len(word) > 1 for word in words[:-1]) and (two_letters or len(words) == 1)
    are_words = len(wanted or "1") > 1 or set(map(_label, words)) <= {"0", "1"}
    return list(letters) if in_groups and not are_words else words


def read_numbers(values: Any, name: str) -> Array:
    """Return numbers from a list, an array, a column, or text such as ``"10, 12 11"``."""
    if isinstance(values, str):
        spaced = re.search(r"[^\s;][\s;]+[^\s;]", values)
        if (spaced or values.count(",") == 1) and (unclear := re.search(r"[\d.]+,\d+", values)):
            raise ValueError(
                f"{unclear[0]!r} could be one number or two. Write decimals with a point, and "
                "put a space after each comma that separates numbers."
            )
        values = [word for word in re.split(r"[,;\s]+", values.replace("−", "-")) if word]
    return checks.numeric_column(values, name)
