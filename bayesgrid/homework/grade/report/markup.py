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
_REFUSED = re.compile(
    r"\\([gex]?def|let\b|(re)?new(command|environment)|DeclareMath|href|style|class|css|require)"
)
# As in JupyterLab, a formula may have spaces inside its delimiters, but no empty line.
_INSIDE = r"(?:\\.|(?!\n\s*\n)[^\\]){1,2000}?"
_FORMULA = re.compile(
    rf"""(?<!`)(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`) | \\\$  # code and \$ are passed over
    | \$\$(?P<block>{_INSIDE})\$\$ | \\\\\[(?P<bracketed>{_INSIDE})\\\\\]
    | \$(?P<inline>{_INSIDE})\$ | \\\\\((?P<parenthesised>{_INSIDE})\\\\\)
    | (?P<environment>\\begin\{{(?P<name>[a-z]+\*?)\}}{_INSIDE}\\end\{{(?P=name)\}})""",
    re.X | re.S,
)
# While Markdown is parsed, each formula stands in hexadecimal between two private-use characters.
_HIDDEN = re.compile("\ue000((?:[0-9a-f]{2})*)\ue001")
# The converter knows only align* among the environments that set equations below each other.
_ALIGNED = re.compile(r"(\\begin|\\end)\{(?:align|aligned|eqnarray|gather|gathered|multline)\*?\}")
_SINGLE = re.compile(r"\\(?:begin|end)\{equation\*?\}")


class _Renderer(mistune.HTMLRenderer):
    """Writes formulas as MathML."""

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if url.startswith(("attachment:", "pasted")):
            return ""
        return f"<em>(a picture: {escape(url[:100])})</em>"

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text if url.startswith(("#", ".")) else f"{text} ({escape(url)})"

    def heading(self, text: str, level: int, **attrs: object) -> str:
        return f"<p><strong>{text}</strong></p>"

    def text(self, text: str) -> str:
        return _HIDDEN.sub(self._show, self.plain(super().text(text)))

    def block_html(self, html: str) -> str:
        return f"<p>{self.text(html.strip())}</p>"

    def plain(self, html: str) -> str:
        return html

    def formula(self, latex: str, is_block: bool) -> str:
        return _mathml(latex, "block" if is_block else "inline")

    def _show(self, hidden: re.Match[str]) -> str:
        match = _FORMULA.fullmatch(_typed(hidden))
        assert match
        inline = match["inline"] or match["parenthesised"]
        latex = inline or match["block"] or match["bracketed"] or match["environment"]
        if len(latex) > MAX_FORMULA or _REFUSED.search(latex):
            return f"<code>{self.plain(escape(latex))}</code>"
        return self.formula(latex, is_block=not inline)


class _CellRenderer(_Renderer):
    """Leaves formulas for Jupyter to typeset, since it removes MathML from a Markdown cell."""

    def plain(self, html: str) -> str:
        """Keep Jupyter from taking anything in this text for the start of a formula."""
        return re.sub(r"[$\\]", lambda found: f"<span>&#{ord(found[0])};</span>", html)

    def formula(self, latex: str, is_block: bool) -> str:
        latex = " ".join(latex.replace("<", r"\lt ").replace(">", r"\gt ").split())
        return f"$${latex}$$" if is_block else f"${latex}$"


_cell_renderer = _CellRenderer(escape=True)
_for_pages = mistune.create_markdown(renderer=_Renderer(escape=True), plugins=["table"])
_for_cells = mistune.create_markdown(renderer=_cell_renderer, plugins=["table"])


@lru_cache(maxsize=8192)
def render(text: str) -> Markup:
    """Render Markdown for a page. HTML in it shows as text, and nothing is loaded or linked."""
    return _render(_for_pages, text)


@lru_cache(maxsize=1024)
def render_for_cell(text: str) -> Markup:
    """Render Markdown likewise, as HTML to put in a notebook's Markdown cell."""
    return _render(_for_cells, text)


def text_for_cell(text: str) -> Markup:
    """Plain text, as HTML to put in a notebook's Markdown cell."""
    return Markup(_cell_renderer.plain(escape(text)))


def _render(markdown: mistune.Markdown, text: str) -> Markup:
    def hide(match: re.Match[str]) -> str:
        if match["ticks"] or match[0] == r"\$":
            return match[0]
        return f"\ue000{match[0].encode().hex()}\ue001"

    text = text.replace("\ue000", "").encode(errors="replace").decode()
    try:
        html = str(markdown(_FORMULA.sub(hide, text)))
    except RecursionError:
        return Markup("<pre>{}</pre>").format(text)
    # Those that are left stood in code or inside a tag, and are shown as they were typed.
    return Markup(_HIDDEN.sub(lambda hidden: escape(_typed(hidden)), html))


def _typed(hidden: re.Match[str]) -> str:
    return bytes.fromhex(hidden[1]).decode(errors="replace")


@lru_cache(maxsize=1024)
def _mathml(latex: str, display: str) -> str:
    try:
        known = _ALIGNED.sub(r"\1{align*}", _SINGLE.sub("", latex))
        formula = convert_to_element(known, display=display)
    except Exception:  # the converter's errors share no base class
        return f"<code>{escape(latex)}</code>"
    # It writes symbols as entities. Decoding them here leaves all the escaping to ElementTree.
    for element in formula.iter():
        element.text = element.text and unescape(element.text)
    return ElementTree.tostring(formula, encoding="unicode", method="html")
