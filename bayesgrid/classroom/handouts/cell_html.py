"""One notebook cell, with its saved outputs, as HTML."""

import base64
from html import escape

from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from bayesgrid.classroom.handouts.markdown import render_markdown

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
PICTURES = ("image/svg+xml", "image/png", "image/jpeg")


def render_cell(cell: NotebookNode) -> str:
    """Prose for a Markdown cell; the code and what it showed for a code cell."""
    if cell.cell_type == "markdown":
        return render_markdown(cell.source, cell.get("attachments"))
    if cell.cell_type != "code" or not cell.source.strip():
        return ""
    if cell.execution_count is None:
        raise ValueError("it has not been run. Choose Run > Run All Cells, save, and try again")
    code = highlight(cell.source, PythonLexer(), HtmlFormatter())
    outputs = "".join(_render_output(output) for output in cell.outputs)
    return f'<div class="cell">{code}{outputs}</div>'


def _render_output(output: NotebookNode) -> str:
    if output.output_type == "stream":
        return _text(output.text, output.name)
    if output.output_type == "error":
        return _text(f"{output.ename}: {output.evalue}", "stderr")
    data = output.data
    if WIDGET_VIEW in data:
        return '<p class="explorer">Explorer, as it opens. Its controls are in the notebook.</p>'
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
