"""What every outcome needs: its question's text, and an id for its answer."""

import hashlib

from bayesgrid.homework.check.record import digest
from bayesgrid.homework.grade.results import QuestionText
from bayesgrid.homework.release.master import Question


def text_of(question: Question) -> QuestionText:
    q = question
    return QuestionText(q.name, q.points, q.title, q.prompt, bool(q.key), q.rubric, q.model_answer)


def answer_id(*texts: str) -> str:
    """Ties a mark to the whole answer it was given for. The letter keeps a spreadsheet off it."""
    text = " ".join(" ".join(texts).split())
    return "a" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def old_id(shown: str) -> str:
    """The id that bayesgrid 0.1 wrote in marks.csv, from the answer as its pages showed it."""
    return "v" + digest(" ".join(shown.split()))
