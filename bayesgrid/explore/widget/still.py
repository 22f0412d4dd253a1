"""An explorer's still picture, which a saved notebook keeps and any front end can show."""

from base64 import b64encode
from html import escape

from IPython.display import display

from bayesgrid.plot import Scene, to_png
from bayesgrid.plot.render.style import WIDTH

RUN_AGAIN = "This is a still picture. For the controls, choose Run ▸ Run All Cells."
NO_WIDGETS = (
    "This is a still picture: the controls need JupyterLab with ipywidgets 8. "
    "To change it, call .set({}=…) on the explorer and show it again."
)


def show_still(scene: Scene, hint: str) -> None:
    """Display the picture, its sentence and the hint. view.css hides them after a live view.

    They are outputs of their own because JupyterLab never falls back on a picture that shares
    an output with a widget.
    """
    picture = {"image/png": b64encode(to_png(scene)).decode(), "text/plain": scene.alt}
    display(picture, raw=True, metadata={"image/png": {"alt": scene.alt, "width": WIDTH}})
    html = f'<p class="bg-still">{escape(scene.caption)}</p>'
    html += f'<p class="bg-hint"><em>{escape(hint)}</em></p>'
    display({"text/html": html, "text/plain": f"{scene.caption}\n{hint}"}, raw=True)
