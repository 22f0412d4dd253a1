"""Compare names that people have typed."""

import unicodedata


def plain(name: str) -> str:
    """Return a name in a form that ignores letter case, spacing and how accents were typed.

    Saved homework depends on this form: a student's id chooses their data through it.

    Examples
    --------
    >>> plain("  Zoé   LEE ")
    'zoé lee'
    """
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
