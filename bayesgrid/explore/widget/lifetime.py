"""Follow the notebook's cells, so that running one again frees the widgets it made before.

ipywidgets keeps every widget alive until it is closed, whether or not it is still on the page.
"""

from collections.abc import Callable
from typing import Any

from comm import get_comm_manager
from IPython.core.getipython import get_ipython

_callbacks: dict[str, list[Callable[[], None]]] = {}
_cell: str | None = None  # the cell that is running
_older_widgets: set[str] = set()  # the model ids from before it started


def is_running() -> bool:
    """Return whether a cell is running."""
    return _cell is not None


def is_from_this_cell(widget: Any) -> bool:
    """Return whether the widget was made since the latest cell started."""
    return widget.model_id not in _older_widgets


def before_next_run(callback: Callable[[], None]) -> None:
    """Call `callback` when the cell that is running is about to run again."""
    if _cell is not None:
        _callbacks.setdefault(_cell, []).append(callback)


def _start(cell: str | None) -> None:
    global _cell, _older_widgets
    for callback in _callbacks.pop(cell or "", []):
        callback()
    _cell, _older_widgets = cell, set(get_comm_manager().comms)


def _finish(_: object) -> None:
    global _cell
    _cell = None


_shell: Any = get_ipython()
if hasattr(_shell, "kernel"):
    # A front end that sends no cell ids has its cells told apart by their code.
    _shell.events.register("pre_run_cell", lambda info: _start(info.cell_id or info.raw_cell))
    _shell.events.register("post_run_cell", _finish)
    # The cell that imports this module has started already.
    _request = _shell.kernel.get_parent()
    _start(_request.get("metadata", {}).get("cellId") or _request.get("content", {}).get("code"))
