"""Show a check's message, with no widget, in any notebook or in plain Python."""

from collections.abc import Sequence
from html import escape
from typing import Any

# Each is tinted over the page's own background, so that it suits light and dark themes.
GREEN, ORANGE, GREY, BLUE = "0, 158, 115", "230, 130, 0", "140, 140, 140", "60, 140, 210"


def shell() -> Any:
    """The running IPython, or None."""
    from IPython.core.getipython import get_ipython

    return get_ipython()


def show(
    colour: str,
    verdict: str,
    detail: str,
    lines: Sequence[str] = (),
    data: dict[str, Any] | None = None,
) -> None:
    """Show a message, and save `data` in the cell's output beside it."""
    text = "\n".join([f"{verdict} {detail}", *lines])
    if shell() is None:
        print(text)
        return
    from IPython.display import publish_display_data

    html = (
        f'<div style="border-left: 4px solid rgb({colour}); background-color: rgba({colour}, 0.13);'
        ' padding: 8px 12px; line-height: 1.5">'
        f"<strong>{escape(verdict)}</strong> {'<br>'.join(map(escape, [detail, *lines]))}</div>"
    )
    publish_display_data({"text/plain": text, "text/html": html, **(data or {})})
