"""The part of a homework that runs inside the notebook."""

import os
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from bayesgrid.homework.check.answers import Answer, as_answer
from bayesgrid.homework.check.keys import Key
from bayesgrid.homework.check.message import BLUE, GREEN, GREY, ORANGE, shell, show
from bayesgrid.homework.check.mistakes import hint_for
from bayesgrid.homework.check.record import RECORD_TYPE, Record, code_digest, unseal
from bayesgrid.homework.check.shapes import shape_hint
from bayesgrid.homework.check.variants import normal_id, unpack, variant_of

MAX_HISTORY = 2_000
_BLANK = "Replace each ... above with your code, and run that cell."
_TYPE_ID = "Type it between the quotation marks in the first code cell, then run all the cells."


class Homework:
    """The checks of one assignment.

    Parameters
    ----------
    name : str
        Tells this assignment's submissions from those of any other.

    Attributes
    ----------
    rng : numpy.random.Generator
        For a master's data block. ``bayesgrid release`` seeds it anew for each variant.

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
        self.rng = generator(name, 0)
        self._steps: dict[str, tuple[Any, dict[str, Any]]] = {}
        self.keys: dict[str, Key] = {}
        # Set by `unseal` in a students' copy: this student's variant, and its keys' fingerprints.
        self._sealed: dict[str, Any] = {}
        self._fingerprints: dict[str, str] = {}
        self._student, self._variants = "", 1

    def expect(
        self,
        question: str,
        value: object,
        *,
        using: str | None = None,
        within: Any = None,
        mistakes: Mapping[str, object] | None = None,
        earlier: object = None,
    ) -> None:
        """Set the key to a question. In a master, this goes in the check's hidden tests.

        Parameters
        ----------
        question : str
            The question's name, which heads its column in the gradebook.
        value
            The right answer: numbers, an interval, a distribution, a letter or a word. Several
            letters that may come in any order are a set.
        using : str, optional
            An earlier question or `step`. Then `value` is a function of its right answer, and
            `within` and the mistakes may be too. The mistakes named there get their hints here.
        within : float or sequence of float, optional
            The largest difference accepted, for all numbers or for each. By default whole
            numbers must be exact, others right to three significant digits of the largest, and
            a distribution's P(θ ≤ x) to 0.01.
        mistakes : dict, optional
            The value that each mistake leads to, under a built-in name such as ``"swapped"`` or
            under a hint of your own, written as a sentence.
        earlier : optional
            If you reword a question after handing it out, its right answer in those copies. It
            gets the default tolerance.
        """
        self.step(question, value, using=using, mistakes=mistakes)
        right, wrong = self._steps[question]
        within = _apply(within, self._steps[using][0]) if using else within
        key = Key.build(right, within, wrong)
        if earlier is not None:
            key = replace(key, earlier=Key.build(earlier, None, {}))
        # Drop an earlier mistake that gives the right answer here, if another check catches it.
        carried = map(hint_for, self._steps[using][1] if using else ())
        others = [other for name, other in self.keys.items() if name != question]
        caught = {hint for hint in carried if any(hint in other.mistakes for other in others)}
        kept = {h: w for h, w in key.mistakes.items() if not (h in caught and key.accepts(w))}
        key = self.keys[question] = replace(key, mistakes=kept)
        lines = [
            f"{wrong} → {'ACCEPTED AS RIGHT WITH THESE DATA: ' * key.accepts(wrong)}{hint}"
            for hint, wrong in kept.items()
        ]
        detail = ", ".join(filter(None, [str(key.answer), key.tolerance]))
        show(BLUE, f"Key for {question}:", detail, lines)

    def step(
        self,
        name: str,
        value: object,
        *,
        using: str | None = None,
        mistakes: Mapping[str, object] | None = None,
    ) -> None:
        """Name a result that later keys are built on, with the mistakes that change it.

        The parameters are those of `expect`.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> hw = bg.homework.Homework("demo")
        >>> hw.step("posterior", bg.Beta(2, 6), mistakes={"swapped": bg.Beta(6, 2)})
        >>> hw.expect("q1", lambda post: post.mean(), using="posterior")
        Key for q1: 0.25, to within 0.0005
        0.75 → Successes and failures look swapped. Which outcome does θ count?
        """
        wrong = dict(mistakes or {})
        if using is not None:
            if using not in self._steps:
                raise ValueError(f"No earlier question or step is called {using!r}.")
            if not callable(value):
                raise TypeError(f"With using=, give a function of {using}: lambda x: ...")
            earlier, earlier_wrong = self._steps[using]
            wrong = {hint: _apply(result, earlier) for hint, result in wrong.items()}
            for hint, result in earlier_wrong.items():
                # A mistake that leads to an error needs no hint here.
                with suppress(ArithmeticError, LookupError, ValueError), np.errstate(all="ignore"):
                    wrong.setdefault(hint, _apply(value, result))
            value = _apply(value, earlier)
        self._steps[name] = value, wrong

    def unseal(self, sealed: str, student: object = "") -> None:
        """Load what ``bayesgrid release`` sealed into a students' copy, for this student's id."""
        variants = unseal(sealed)
        self._student, self._variants = normal_id(student), len(variants)
        number = variant_of(self.name, self._student, self._variants)
        self._sealed = variants[max(number, 1) - 1]
        self.keys = {q: Key.from_json(key) for q, key in self._sealed.get("keys", {}).items()}
        self._fingerprints = {question: key.fingerprint for question, key in self.keys.items()}
        if not number:
            show(ORANGE, "Your id is missing.", _TYPE_ID, ["Until then, the data are not yours."])
        elif self._variants > 1:
            detail = f"You have data set {number} of {self._variants}."
            again = "If you change the id, run all the cells again."
            show(BLUE, f"Your id is {str(student).strip()}.", f"{detail} {again}")

    def data(self, *names: str) -> Any:
        """Show and return this student's data. In a copy, it replaces the master's data block."""
        if "data" not in self._sealed:
            raise RuntimeError("Run the cell above that loads the checks first.")
        values = [unpack(self._sealed["data"][name]) for name in names]
        if self._lacks_id:
            show(ORANGE, "Your id is missing,", "so these are not your data.", [_TYPE_ID])
        for name, value in zip(names, values, strict=True):
            print(f"{name} =", value, sep="\n" if "\n" in str(value) else " ")
        return values[0] if len(values) == 1 else values

    def check(self, question: str, value: object) -> None:
        """Say whether an answer is right, and record it in the notebook for grading.

        Parameters
        ----------
        question : str
            The question's name.
        value
            The student's answer; ``...`` or ``None`` if there is none yet.
        """
        known = self._sealed.get("shapes") or self.keys
        if known and question not in known:
            raise ValueError(f"{question!r} has no key. These do: {', '.join(known)}.")
        answer = as_answer(value)
        colour, verdict, hints = self._verdict(question, answer)
        detail = f"Your answer is {answer}." if answer else _BLANK
        if value is None:
            detail = "Your answer is None, which is what print() or a missing return gives."
        # A master records no history, so that its saved outputs do not change from run to run.
        history = () if self.keys and not self._sealed else _history()
        fingerprint = self._fingerprints.get(question) or self._sealed.get("fingerprint", "")
        record = Record(
            self.name, question, answer, fingerprint, history, self._student, self._variants
        )
        show(colour, verdict, detail, hints, {RECORD_TYPE: record.to_json()})
        # nbgrader gives a cell its points unless it raises.
        key = self.keys.get(question)
        if "NBGRADER_EXECUTION" in os.environ and not (key.accepts(answer) if key else answer):
            raise AssertionError(verdict)

    @property
    def _lacks_id(self) -> bool:
        return self._variants > 1 and not self._student

    def _verdict(self, question: str, answer: Answer) -> tuple[str, str, list[str]]:
        if self._lacks_id:
            return ORANGE, f"○ {question}: not checked.", [f"Your id is missing. {_TYPE_ID}"]
        if not answer:
            return GREY, f"○ {question}: not answered yet.", []
        if key := self.keys.get(question):
            if key.accepts(answer):
                return GREEN, f"✓ {question}: right.", []
            hint = (
                key.diagnose(answer) or "Read the question again, and print each step of your work."
            )
            return ORANGE, f"✗ {question}: not yet.", [hint]
        shape = self._sealed.get("shapes", {}).get(question)
        if shape and (hint := shape_hint(shape, answer)):
            return ORANGE, f"△ {question}: recorded, but not of the right shape.", [hint]
        later = "This copy has no key to judge it by. Your feedback will say whether it is right."
        return BLUE, f"● {question}: recorded{', and of the right shape' * bool(shape)}.", [later]


def generator(assignment: str, draw: int) -> np.random.Generator:
    """The random numbers behind one data set."""
    return np.random.default_rng([zlib.crc32(assignment.encode()), draw])


def _apply(result: Callable[..., Any] | object, earlier: object) -> Any:
    """Call a function of an earlier result, a tuple as its arguments. Leave anything else."""
    if not callable(result):
        return result
    return result(*earlier) if isinstance(earlier, tuple) else result(earlier)


def _history() -> tuple[str, ...]:
    sources = shell().history_manager.input_hist_raw[1:] if shell() else []
    return tuple(map(code_digest, sources[-MAX_HISTORY:]))
