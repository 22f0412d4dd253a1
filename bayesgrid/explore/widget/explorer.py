"""An explorer: controls, and a pure function from their values to a picture."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets

from bayesgrid.explore.widget import lifetime
from bayesgrid.explore.widget.controls import Control, Drag
from bayesgrid.explore.widget.frames import KEPT, Courier, Frame, Key, neighbours
from bayesgrid.explore.widget.view import View, show_live, show_still
from bayesgrid.plot import Scene, to_svg
from bayesgrid.plot.render.style import WIDTH

_RANGE_TRAITS = ["min", "max", "step", "options"]
_FOLLOWED_TRAITS = ["value", "index", *_RANGE_TRAITS]
_CLOSED = "This explorer is closed, as happens when its cell runs again. Use the new one."


class Explorer:
    """A picture that follows its controls. Leave it on the last line of a cell to show it.

    Parameters
    ----------
    draw : callable
        Takes each control's value by name, and returns a `bg.plot.Scene` or a pair
        ``(scene, result)``. It is also called for settings that are never shown, so it must
        depend on its arguments alone and print nothing. The message of a `ValueError` that it
        raises is shown in place of the picture.
    controls : dict
        Names and ipywidgets controls: `IntSlider`, `FloatSlider`, `SelectionSlider`,
        `ToggleButtons`, `Dropdown`, `RadioButtons`, `Checkbox` or `ToggleButton`.
    drag : Drag, optional
        Which control follows the pointer when it drags on the picture.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> from ipywidgets import IntSlider
    >>> def draw(slope):
    ...     panel = bg.plot.Panel([bg.plot.Curve([0, 2], [0, 2 * slope])], (0, 2), (0, 10))
    ...     return bg.plot.Scene([panel], alt=f"A line of slope {slope}."), 2 * slope
    >>> explorer = bg.explore.Explorer(draw, {"slope": IntSlider(1, min=0, max=5)})
    >>> explorer.set(slope=3)
    >>> explorer.values, explorer.result
    ({'slope': 3}, 6)
    """

    def __init__(
        self, draw: Callable[..., Any], controls: Mapping[str, Any], drag: Drag | None = None
    ) -> None:
        if not isinstance(controls, Mapping) or not controls:
            raise TypeError('controls must be a dict such as {"mass": FloatSlider(...)}.')
        self._draw, self._drag = draw, drag
        self._controls = {name: Control(name, widget) for name, widget in controls.items()}
        self._compute = functools.lru_cache(maxsize=1)(self._call_draw)
        self._courier = Courier(self._render, lambda frames: self._view.send(frames))
        self._closed = self._watched = False
        self._edition = 0  # counts changes of range, after which the browser's frames are void
        self._last_key = self._key
        self._moving, self._direction = 0, 1
        if drag:
            self._moving = list(controls).index(self._control(drag.control).name)
            if drag.panel not in range(len(self.scene.panels)):
                raise ValueError(f"The scene has no panel {drag.panel} to drag on; the first is 0.")
        self._aspect = WIDTH / self.scene.height

        self._view = View(plan=self._plan())
        self._view.add_class("bg-view")
        self._view.on_msg(self._answer)
        panel = widgets.Box(list(controls.values()), _dom_classes=["bg-controls"])
        self._box = widgets.VBox([self._view, panel], _dom_classes=["bg-explorer"])
        self._own_widgets: list[Any] = [self._box, panel, self._view]
        self._own_widgets += filter(lifetime.is_from_this_cell, controls.values())
        for control in self._controls.values():
            control.move_to(control.position)
            control.widget.observe(self._follow, _FOLLOWED_TRAITS)
        lifetime.before_next_run(self.close)

    @property
    def controls(self) -> dict[str, Any]:
        """The ipywidgets controls, by name."""
        return {name: control.widget for name, control in self._controls.items()}

    @property
    def choices(self) -> dict[str, list[Any]]:
        """Every value that each control can take."""
        return {name: list(control.choices) for name, control in self._controls.items()}

    @property
    def values(self) -> dict[str, Any]:
        """Each control's current value."""
        return self._values_at(self._key)

    @property
    def scene(self) -> Scene:
        """The current picture. An impossible setting raises its `ValueError`."""
        return self._compute(self._key)[0]

    @property
    def result(self) -> Any:
        """What `draw` returned beside the current picture, or None."""
        return self._compute(self._key)[1]

    def set(self, **values: Any) -> None:
        """Move controls by name. A slider goes to its nearest step."""
        positions = {name: self._control(name).position_of(v) for name, v in values.items()}
        for name, position in positions.items():
            self._controls[name].move_to(position)

    def close(self) -> None:
        """Free the widgets and leave the still picture. Running the cell again does this."""
        if self._closed:
            return
        self._closed = True
        for control in self._controls.values():
            control.widget.unobserve(self._follow, _FOLLOWED_TRAITS)
        for widget in self._own_widgets:
            for part in (widget, widget.layout, getattr(widget, "style", widget)):
                part.close()
        # IPython's Out keeps every explorer that was shown, so let go of all that is large.
        self._courier.forget()
        self._compute.cache_clear()
        del self._draw, self._drag, self._own_widgets, self._view, self._box

    def __repr__(self) -> str:
        return f"Explorer({', '.join(f'{name}={v!r}' for name, v in self.values.items())})"

    def _ipython_display_(self) -> None:
        if self._closed:
            print(_CLOSED)
            return
        self._view.plan = self._plan()
        show_live(self._box)
        try:
            scene = self.scene
        except ValueError as error:
            scene = Scene([], alt="No picture.", caption=str(error))
        show_still(scene)

    def _control(self, name: str) -> Control:
        if name not in self._controls:
            raise ValueError(f"There is no control {name!r}. Use {', '.join(self._controls)}.")
        return self._controls[name]

    @property
    def _key(self) -> Key:
        return tuple(control.position for control in self._controls.values())

    def _values_at(self, key: Key) -> dict[str, Any]:
        return {c.name: c.choices[at] for c, at in zip(self._controls.values(), key, strict=True)}

    def _call_draw(self, key: Key) -> tuple[Scene, Any]:
        if self._closed:
            raise ValueError(_CLOSED)
        drawn = self._draw(**self._values_at(key))
        scene, result = drawn if isinstance(drawn, tuple) and len(drawn) == 2 else (drawn, None)
        if not isinstance(scene, Scene):
            kind = type(scene).__name__
            raise TypeError(f"draw must return a bg.plot.Scene or (scene, result), not {kind}.")
        return scene, result

    def _render(self, key: Key) -> Frame:
        frame = {"key": ",".join(map(str, key))}
        try:
            scene, _ = self._compute(key)
            return frame | {"svg": to_svg(scene), "caption": scene.caption}
        except ValueError as error:
            return frame | {"problem": str(error) or "There is no picture for this setting."}
        except Exception as error:  # a traceback here would reach only Lab's log console
            return frame | {"problem": f"The picture failed with {type(error).__name__}: {error}"}

    def _plan(self) -> dict[str, Any]:
        plan = {
            "controls": [control.describe() for control in self._controls.values()],
            "first": self._render(self._key),
            "aspect": self._aspect,
            "readout": 1 + max(control.readout_width for control in self._controls.values()),
            "kept": KEPT,
            "edition": self._edition,
        }
        if drag := self._drag:
            plan["drag"] = {
                "control": list(self._controls).index(drag.control),
                "axis": drag.axis,
                "panel": drag.panel,
                "stops": drag.stops(self._controls[drag.control].choices),
            }
        return plan

    def _follow(self, change: Any) -> None:
        """React to a change in a control, made in the browser or from Python."""
        control = next(c for c in self._controls.values() if c.widget is change.owner)
        if change.name in _RANGE_TRAITS:
            control.choices = control.read_choices()
            self._compute.cache_clear()
            self._courier.forget()
            self._edition += 1
            self._view.plan = self._plan()
        control.move_to(control.position)
        key, last_key = self._key, self._last_key
        for index, (now, before) in enumerate(zip(key, last_key, strict=True)):
            if now != before:
                self._moving, self._direction = index, now - before
        self._last_key = key
        if self._watched and key != last_key:
            self._courier.deliver(key)
            self._send_ahead()

    def _answer(self, _: View, message: dict[str, Any], __: object) -> None:
        """Answer view.js, which takes any reply as a sign that the kernel is alive."""
        self._watched = True
        if message.get("fresh"):
            self._courier.forget()
        if missing := message.get("missing"):
            self._courier.deliver(tuple(map(int, missing.split(","))), again=True)
        else:
            self._view.send([])
        if "near" in message:
            self._moving = message["near"]
            self._send_ahead()

    def _send_ahead(self) -> None:
        sizes = [len(control.choices) for control in self._controls.values()]
        self._courier.send_ahead(neighbours(self._key, sizes, self._moving, self._direction))
