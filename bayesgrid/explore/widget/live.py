"""An explorer's live view: the widgets on the page, and the messages to and from view.js."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.display import display

from bayesgrid.explore.widget import lifetime
from bayesgrid.explore.widget.controls import Control, Drag, Key, describe_drags, key_of
from bayesgrid.explore.widget.frames import KEPT, Frame, FrameSender, neighbours, render_frame
from bayesgrid.plot import Scene


def _read(*names: str) -> str:
    folder = files(__package__) / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


class View(anywidget.AnyWidget):
    """The picture and its sentence. `plan` tells view.js of the controls and the first frame."""

    _esm = _read("picture.js", "drag.js", "typing.js", "controls.js", "view.js")
    _css = _read("view.css")
    plan = traitlets.Dict().tag(sync=True)


class Live:
    """Shows the controls under the view, and sends the view the frames that it needs."""

    def __init__(
        self,
        scene_at: Callable[[Key], Scene],
        controls: list[Control],
        drags: list[Drag],
        aspect: float,
        on_rerun: Callable[[], None],
    ) -> None:
        self._scene_at, self._controls, self._drags = scene_at, controls, drags
        self._sender = FrameSender(self._render, lambda frames: self.view.send(frames))
        self._watched = False  # whether a browser has asked for frames
        self._version = 0  # counts changes of range, after which the browser's frames are stale
        self._last_key = key_of(controls)
        self._moving = [c.name for c in controls].index(drags[0].control) if drags else 0
        self._direction = 1
        self._aspect = aspect

        self.view = View(plan=self._plan()).add_class("bg-view")
        self.view.on_msg(self._answer)
        panel = widgets.Box([control.widget for control in controls]).add_class("bg-controls")
        self._box = widgets.VBox([self.view, panel]).add_class("bg-explorer")
        self._own_widgets: list[Any] = [self._box, panel, self.view]
        self._own_widgets += filter(lifetime.is_from_this_cell, panel.children)
        lifetime.before_next_run(on_rerun)

    def show(self) -> None:
        """Display the widgets. A reader without them sees nothing here, and then the still."""
        self.view.plan = self._plan()
        fallback = {"text/plain": "Explorer", "text/html": "<span></span>"}
        display(self._box._repr_mimebundle_() | fallback, raw=True)

    def restart(self) -> None:
        """Discard every frame, after a change in the values that a control offers."""
        self._sender.forget()
        self._version += 1
        self.view.plan = self._plan()

    def follow(self) -> None:
        """Send the frame for the controls' new positions, and then its neighbours."""
        key, last_key = key_of(self._controls), self._last_key
        for index, (now, before) in enumerate(zip(key, last_key, strict=True)):
            if now != before:
                self._moving, self._direction = index, now - before
        self._last_key = key
        if self._watched and key != last_key:
            self._sender.send_now(key)
            self._send_ahead()

    def close(self) -> None:
        """Close the widgets that the explorer's own cell made."""
        self._sender.forget()
        for widget in self._own_widgets:
            for part in (widget, widget.layout, getattr(widget, "style", widget)):
                part.close()

    def _render(self, key: Key) -> Frame:
        return render_frame(self._scene_at, key)

    def _plan(self) -> dict[str, Any]:
        return {
            "controls": [control.describe() for control in self._controls],
            "first": self._render(key_of(self._controls)),
            "aspect": self._aspect,
            "readout": 2 + max(control.readout_width for control in self._controls),
            "drag": describe_drags(self._drags, {c.name: c.choices for c in self._controls}),
            "kept": KEPT,
            "version": self._version,
        }

    def _answer(self, _: View, message: dict[str, Any], __: object) -> None:
        """Answer view.js, which takes any reply as a sign that the kernel is alive."""
        self._watched = True
        if message.get("fresh"):
            self._sender.forget()
        if missing := message.get("missing"):
            self._sender.send_now(tuple(map(int, missing.split(","))), again=True)
        else:
            self.view.send([])
        if "near" in message:
            self._moving = message["near"]
            self._send_ahead()

    def _send_ahead(self) -> None:
        key, sizes = key_of(self._controls), [len(control.choices) for control in self._controls]
        self._sender.send_ahead(neighbours(key, sizes, self._moving, self._direction))
