"""The part of a homework that runs inside the notebook."""

import os
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from numpy.typing import ArrayLike

from bayesgrid.homework.check.answers import Answer, as_answer
from bayesgrid.homework.check.keys import Key
from bayesgrid.homework.check.record import KEY_FIELD, RECORD_TYPE, Record, code_digest, unseal

MAX_HISTORY = 2_000
_BLANK = "Replace each ... above with your code, and run that cell."
# Each is tinted over the page's own background, so that it suits light and dark themes.
GREEN, ORANGE, GREY, BLUE = "0, 158, 115", "230, 130, 0", "140, 140, 140", "60, 140, 210"


class Homework:
    """The checks of one assignment.

    Parameters
    ----------
    name : str
        Tells this assignment's submissions from those of any other.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> hw = bg.homework.Homework("demo")
    >>> hw.expect("q1", 0.25, mistakes={"wrong_tail": 0.75})  # doctest: +ELLIPSIS
    Key for q1: 0.25, to within 0.0005
    0.75 → This looks like the wrong tail. ...
    >>> hw.check("q1", 25)
    ✗ q1: not yet. Your answer is 25.
    This looks like a percentage. Give it on the scale from 0 to 1.
    >>> hw.check("q1", 1 / 4)
    ✓ q1: right. Your answer is 0.25.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self._keys: dict[str, Key] = {}
        self._fingerprints: dict[str, str] = {}

    def expect(
        self,
        question: str,
        value: object,
        *,
        within: ArrayLike | None = None,
        mistakes: Mapping[str, object] | None = None,
    ) -> None:
        """Set the key to a question. In a master, this goes in the check's hidden tests.

        Parameters
        ----------
        question : str
            The question's name, which heads its column in the gradebook.
        value
            The right answer: a number, several numbers, an interval, a PMF or a word.
        within : float or sequence of float, optional
            The largest difference accepted, for all numbers or for each. By default whole
            numbers must be exact, and others right to three significant digits of the largest.
        mistakes : dict, optional
            The value that each mistake leads to, under a built-in name such as ``"swapped"`` or
            under a hint of your own, written as a sentence.
        """
        key = self._keys[question] = Key.build(value, within, mistakes or {})
        tolerance = f", to within {max(key.within):.2g}" if any(key.within) else ""
        lines = [
            f"{wrong} → {'ACCEPTED AS RIGHT WITH THESE DATA: ' * key.accepts(wrong)}{hint}"
            for hint, wrong in key.mistakes.items()
        ]
        saved = {"assignment": self.name, "question": question, "key": key.to_json()}
        _show(
            BLUE, f"Key for {question}:", f"{key.answer}{tolerance}", lines, {}, {KEY_FIELD: saved}
        )

    def unseal(self, sealed: str) -> None:
        """Load the keys that ``bayesgrid release`` sealed into a students' copy."""
        self._keys = {question: Key.from_json(key) for question, key in unseal(sealed).items()}
        self._fingerprints = {question: key.fingerprint for question, key in self._keys.items()}

    def check(self, question: str, value: object) -> None:
        """Say whether an answer is right, and record it in the notebook for grading.

        Parameters
        ----------
        question : str
            The question's name.
        value
            The student's answer; ``...`` or ``None`` if there is none yet.
        """
        key = self._keys.get(question)
        if key is None and self._keys:
            raise ValueError(f"{question!r} has no key. These do: {', '.join(self._keys)}.")
        answer = as_answer(value)
        colour, verdict, hints = _verdict(question, key, answer)
        detail = f"Your answer is {answer}." if answer else _BLANK
        if value is None:
            detail = "Your answer is None, which is what print() or a missing return gives."
        # A master's output stays the same whatever was run before it.
        history = () if self._keys and not self._fingerprints else _history()
        record = Record(self.name, question, answer, self._fingerprints.get(question, ""), history)
        _show(colour, verdict, detail, hints, {RECORD_TYPE: record.to_json()}, {})
        # nbgrader gives a cell its points unless it raises.
        if "NBGRADER_EXECUTION" in os.environ and not (key.accepts(answer) if key else answer):
            raise AssertionError(verdict)


def _verdict(question: str, key: Key | None, answer: Answer) -> tuple[str, str, list[str]]:
    if not answer:
        return GREY, f"○ {question}: not answered yet.", []
    if key is None:
        return BLUE, f"● {question}: recorded.", ["This copy has no key to judge it by."]
    if key.accepts(answer):
        return GREEN, f"✓ {question}: right.", []
    hint = key.diagnose(answer) or "Read the question again, and print each step of your work."
    return ORANGE, f"✗ {question}: not yet.", [hint]


def _shell() -> Any:
    from IPython.core.getipython import get_ipython

    return get_ipython()


def _history() -> tuple[str, ...]:
    shell = _shell()
    sources = shell.history_manager.input_hist_raw[1:] if shell else []
    return tuple(map(code_digest, sources[-MAX_HISTORY:]))


def _show(
    colour: str,
    verdict: str,
    detail: str,
    lines: Sequence[str],
    data: dict[str, Any],
    metadata: dict[str, Any],
) -> None:
    text = "\n".join([f"{verdict} {detail}", *lines])
    if _shell() is None:
        print(text)
        return
    from IPython.display import publish_display_data

    html = (
        f'<div style="border-left: 4px solid rgb({colour}); background-color: rgba({colour}, 0.13);'
        ' padding: 8px 12px; line-height: 1.5">'
        f"<strong>{escape(verdict)}</strong> {'<br>'.join(map(escape, [detail, *lines]))}</div>"
    )
    publish_display_data({"text/plain": text, "text/html": html, **data}, metadata)
