"""Jupyter's Markdown as HTML, with the mathematics drawn so that it needs no script or font."""

import html
import re
from functools import cache
from xml.etree import ElementTree

import ziamath
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

FONT_SIZE = 20  # Formulas are drawn at this size, then scaled with the text around them.
CASES = re.compile(r"\\begin\{cases\}.*?\\end\{cases\}")
MATH_IN_HTML = re.compile(
    r"<(code|pre|style)\b.*?</\1>|<[a-zA-Z/][^>]*>|(?P<dollars>(?<!\\)\$\$?)(?P<tex>[^$]+?)(?P=dollars)",
    re.DOTALL,
)


@cache
def draw_formula(tex: str, *, inline: bool) -> str:
    """An SVG of a LaTeX formula that sits on the baseline and takes the text's size and colour."""
    tex = " ".join(tex.split())
    # ziamath sets a case so close to its condition that the two read as a product.
    spaced = CASES.sub(lambda cases: re.sub(r"(?<!\\)&", r"& \\quad ", cases[0]), tex)
    try:
        formula = ziamath.Latex(spaced, size=FONT_SIZE, inline=inline, color="currentColor")
        svg = formula.svgxml()
    except Exception as error:  # The parser's errors share no base class.
        raise ValueError(f"the formula ${tex}$ cannot be typeset") from error
    _, top, width, height = (float(side) / FONT_SIZE for side in svg.attrib["viewBox"].split())
    del svg.attrib["width"], svg.attrib["height"]
    svg.set("style", f"width:{width:.3f}em;vertical-align:{-top - height:.3f}em")
    svg.set("role", "img")
    svg.set("aria-label", tex)
    drawing = ElementTree.tostring(svg, encoding="unicode")
    return f'<span class="math {"inline" if inline else "display"}">{drawing}</span>'


def draw_formulas_in(markup: str) -> str:
    """Typeset `$...$` inside raw HTML, such as a `<summary>`, as JupyterLab does."""

    def replace(match: re.Match[str]) -> str:
        if not match["tex"]:
            return match[0]
        return draw_formula(html.unescape(match["tex"]), inline=match["dollars"] == "$")

    return MATH_IN_HTML.sub(replace, markup)


class _Renderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return draw_formula(body, inline=True)

    def block_math(self, body: str) -> str:
        return draw_formula(body, inline=False)

    def latex_environment(self, name: str, body: str) -> str:
        return draw_formula(rf"\begin{{{name}}}{body}\end{{{name}}}", inline=False)

    def block_html(self, html: str) -> str:
        return super().block_html(draw_formulas_in(html))


def render_markdown(source: str, attachments: dict[str, dict[str, str]] | None = None) -> str:
    """Render one Markdown cell, given the pictures that were pasted into it."""
    renderer = _Renderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    return MarkdownWithMath(renderer=renderer).render(source)
