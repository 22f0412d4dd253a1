"""Look for a sentence, with independently computed numbers in it, on a lecture's page."""

import re
from functools import cache

from tests.lectures.lecture_files import read


@cache
def page(number):
    """A lecture's prose, code and saved output, with each run of white space as one space."""
    texts = []
    for cell in read(number):
        outputs = cell.get("outputs", [])
        texts += [cell.source, *(out.get("text") or out.data["text/plain"] for out in outputs)]
    return re.sub(r"\s+", " ", " ".join(texts))


def missing(number, claims):
    """The claims, each a template and its values, that the page does not make."""
    sentences = [template.format(*values) for template, *values in claims]
    return [sentence for sentence in sentences if sentence not in page(number)]
