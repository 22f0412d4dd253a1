"""Markdown and its mathematics as HTML that is safe to show, whoever wrote it."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree import ElementTree

import mistune
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

MAX_FORMULA = 1_000
# Macros can expand without end, and the rest reach outside the formula.
_REFUSED = re.compile(r"\\(def|(re)?newcommand|newenvironment|DeclareMath|href|style|class)")


class _Renderer(mistune.HTMLRenderer):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        return (
            ""
            if url.startswith(("attachment:", "pasted"))
            else f"<em>(a picture: {escape(url[:100])})</em>"
        )

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text if url.startswith(("#", ".")) else f"{text} ({escape(url)})"

    def heading(self, text: str, level: int, **attrs: object) -> str:
        return f"<p><strong>{text}</strong></p>"

    def inline_math(self, text: str) -> str:
        return _mathml(text, "inline")

    def block_math(self, text: str) -> str:
        return _mathml(text, "block")


_markdown = mistune.create_markdown(renderer=_Renderer(escape=True), plugins=["math", "table"])


@lru_cache(maxsize=8192)
def render(text: str) -> Markup:
    """Render Markdown. HTML in it shows as text, and nothing is loaded or linked."""
    try:
        return Markup(_markdown(text))
    except RecursionError:
        return Markup("<pre>{}</pre>").format(text)


@lru_cache(maxsize=1024)
def _mathml(latex: str, display: str) -> str:
    as_code = f"<code>{escape(latex)}</code>"
    if len(latex) > MAX_FORMULA or _REFUSED.search(latex):
        return as_code
    try:
        formula = convert_to_element(latex, display=display)
    except Exception:  # the converter's errors share no base class
        return as_code
    # It writes symbols as entities. Decoding them here leaves all the escaping to ElementTree.
    for element in formula.iter():
        element.text = element.text and unescape(element.text)
    return ElementTree.tostring(formula, encoding="unicode", method="html")
