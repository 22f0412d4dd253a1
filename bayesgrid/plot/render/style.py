"""The one look of every picture: colours, dashes and type sizes, in pixels."""

from functools import lru_cache

# After Okabe and Ito's palette for colour-blind readers; each reads on white and on black.
COLORS = {
    "prior": "#d98c00",
    "likelihood": "#009e73",
    "posterior": "#1478bd",
    "accent": "#d5500a",
    "purple": "#b5609b",
    "sky": "#45a8e0",
    "muted": "#808080",
    "ink": "#222222",
}
DASHES = {"solid": (), "dashed": (2.6, 1.6), "dotted": (1.0, 1.3)}  # in line widths

WIDTH = 760
TEXT = 16
TICK_TEXT = 15
LINE_HEIGHT = 1.2
INK_IN_TEXT = 0.25  # Coloured text is mixed with this much ink, for contrast.


def color_of(name: str) -> str:
    """Return the hex code of a named colour."""
    if name not in COLORS:
        raise ValueError(f"There is no colour {name!r}. Choose from {', '.join(COLORS)}.")
    return COLORS[name]


@lru_cache(maxsize=2048)
def text_width(text: str, size: float = TEXT) -> float:
    """Estimate the width of the longest line of `text`, for a wide font such as DejaVu Sans."""
    return size * max(sum(map(_letter_width, line)) for line in text.split("\n"))


def _letter_width(letter: str) -> float:
    if letter in " .,:;'|!ijl":
        return 0.32
    if letter in "()[]-/frtI⁻⁰¹²³⁴⁵⁶⁷⁸⁹₀₁":
        return 0.41
    if letter in "%mwMW=<>≤≥−+×…←→" or ord(letter) > 0x2E7F:
        return 0.95
    return 0.72 if letter.isupper() else 0.62


def shorten(text: str, width: float) -> str:
    """Cut each line of `text` to `width` pixels, ending it with an ellipsis."""
    if text_width(text) <= width:
        return text
    if "\n" in text:
        return "\n".join(shorten(line, width) for line in text.split("\n"))
    text = text[: int(width / (0.3 * TEXT))]
    while text and text_width(text + "…") > width:
        text = text[:-1]
    return text.rstrip() + "…"
