"""One notebook cell, with its saved outputs, as HTML."""

import base64
import re
from html import escape, unescape

from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from bayesgrid.classroom.handouts.markdown import render_markdown

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_NOTE = '<p class="explorer">Explorer, as it opens. Its controls are in the notebook.</p>'
PICTURES = ("image/svg+xml", "image/png", "image/jpeg")
STILL_SENTENCE = re.compile(r'<p class="bg-still">(.*?)</p>', re.DOTALL)


def render_cell(cell: NotebookNode) -> str:
    """Prose for a Markdown cell; the code and what it showed for a code cell."""
    if cell.cell_type == "markdown":
        return render_markdown(cell.source, cell.get("attachments"))
    if cell.cell_type != "code" or not cell.source.strip():
        return ""
    if cell.execution_count is None:
        raise ValueError("it has not been run. Choose Run > Run All Cells, save, and try again")
    code = highlight(cell.source, PythonLexer(), HtmlFormatter())
    parts: list[str] = []
    for output in cell.outputs:
        parts.append(_render_output(output))
        if _still_sentence(output):
            # An explorer's outputs are its widget, if it had one, its picture and this sentence.
            count = 3 if parts[-3:-2] == [WIDGET_NOTE] else 2
            parts[-count:] = [f'<div class="still">{"".join(parts[-count:])}</div>']
    return f'<div class="cell">{code}{"".join(parts)}</div>'


def still_sentences(cell: NotebookNode) -> list[str]:
    """The sentence of each explorer whose still picture is saved in the cell."""
    found = filter(None, map(_still_sentence, cell.get("outputs", [])))
    return [unescape(match[1]) for match in found]


def _still_sentence(output: NotebookNode) -> re.Match[str] | None:
    return STILL_SENTENCE.match(output.get("data", {}).get("text/html", ""))


def _render_output(output: NotebookNode) -> str:
    if output.output_type == "stream":
        return _text(output.text, output.name)
    if output.output_type == "error":
        return _text(f"{output.ename}: {output.evalue}", "stderr")
    data = output.data
    if WIDGET_VIEW in data:
        return WIDGET_NOTE
    for kind in PICTURES:
        if kind in data:
            return _picture(output, kind)
    if "text/html" in data:
        return f'<div class="output">{data["text/html"]}</div>'
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return f'<div class="output">{render_markdown(data[kind])}</div>'
    return _text(data.get("text/plain", ""), "stdout")


def _text(text: str, stream: str) -> str:
    return f'<pre class="output {escape(stream)}">{escape(strip_ansi(text).rstrip())}</pre>'


def _picture(output: NotebookNode, kind: str) -> str:
    content = output.data[kind]
    encoded = base64.b64encode(content.encode()).decode() if kind == "image/svg+xml" else content
    alt = output.metadata.get(kind, {}).get("alt") or output.data.get("text/plain", "")
    source = f"data:{kind};base64,{encoded.strip()}"
    return f'<figure><img alt="{escape(alt)}" src="{escape(source)}"></figure>'
