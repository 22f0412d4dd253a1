"""The shape of an answer, which is all that a copy with no keys knows about it."""

from bayesgrid.homework.check.answers import Answer
from bayesgrid.homework.check.mistakes import HINTS

DISTRIBUTION, LETTER, LETTERS, WORD = "a distribution", "a letter", "letters", "a word"


def shape_of(key: Answer) -> str:
    """What a question with this key asks for. It does not say how many letters are right."""
    if key.table:
        return DISTRIBUTION
    if key.text:
        return WORD if not key.letters else LETTERS if set(key.text) & set("{,") else LETTER
    return "one number" if len(key.numbers) == 1 else f"{len(key.numbers):,} numbers"


def shape_hint(shape: str, answer: Answer) -> str:
    """Say what the question asks for, or nothing if the answer has that shape."""
    asks = f"The question asks for {shape}"
    if shape == DISTRIBUTION:
        wrap = "Put a grid in bg.Discrete(values, masses), or draws in bg.Draws(draws)."
        return "" if answer.table else f"{asks}, from bayesgrid or SciPy. {wrap}"
    if shape in (LETTER, LETTERS, WORD):
        fits = len(answer.letters) == 1 if shape == LETTER else answer.text
        return "" if fits else f"{asks}, in quotation marks."
    if answer.text:
        return HINTS["percentage"] if answer.text.endswith("%") else f"{asks}, not text."
    return "" if shape_of(Answer(answer.numbers)) == shape else f"{asks}."
