"""What an explorer puts on the page: the live view, and the still that a saved notebook keeps."""

from __future__ import annotations

from base64 import b64encode
from html import escape
from importlib.resources import files
from typing import Any

import anywidget
import traitlets
from IPython.display import display

from bayesgrid.plot import Scene, to_png
from bayesgrid.plot.render.style import WIDTH

_HINT = "Run this cell in Jupyter to move the controls."
# Reopened with no kernel state, a trusted notebook reports "model not found" above the still.
_HIDE_LOST_WIDGET = (
    "<style>.jp-OutputArea-child:has(+ * + * .bg-still):not(:has(.bg-explorer))"
    " .jupyter-widgets {display: none}</style>"
)


def _read(*names: str) -> str:
    folder = files(__package__) / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


class View(anywidget.AnyWidget):
    """The picture and its sentence. `plan` tells view.js of the controls and the first frame."""

    _esm = _read("controls.js", "drag.js", "view.js")
    _css = _read("view.css")
    plan = traitlets.Dict().tag(sync=True)


def show_live(box: Any) -> None:
    """Display the widgets, with a hint in their place for readers who cannot run them."""
    hint = {"text/plain": _HINT, "text/html": f"<small><em>{_HINT}</em></small>"}
    display(box._repr_mimebundle_() | hint, raw=True)


def show_still(scene: Scene) -> None:
    """Display the picture and its sentence. view.css hides both after a live view.

    They are outputs of their own because JupyterLab never falls back on a picture that shares
    an output with a widget.
    """
    picture = {"image/png": b64encode(to_png(scene)).decode(), "text/plain": scene.alt}
    about = {"image/png": {"alt": scene.alt, "width": WIDTH}}
    display(picture, raw=True, metadata=about)
    sentence = f'<p class="bg-still">{escape(scene.caption)}</p>{_HIDE_LOST_WIDGET}'
    display({"text/html": sentence, "text/plain": scene.caption}, raw=True)
