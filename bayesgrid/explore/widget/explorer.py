"""An explorer: controls, and a pure function from their values to a picture."""

import functools
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from typing import Any

import ipywidgets

from bayesgrid.explore.widget.controls import Control, Drag, Key, key_of
from bayesgrid.explore.widget.cut_off import with_arrowheads
from bayesgrid.explore.widget.still import NO_WIDGETS, RUN_AGAIN, show_still
from bayesgrid.plot import Scene
from bayesgrid.plot.render.style import WIDTH

# Colab cannot show ipywidgets 8, even when it is installed there.
_HAS_WIDGETS = (
    int(ipywidgets.__version__.split(".")[0]) >= 8
    and find_spec("anywidget") is not None
    and "google.colab" not in sys.modules
)
if _HAS_WIDGETS:
    from bayesgrid.explore.widget.live import Live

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
        raises is shown in place of the picture. Whatever leaves its panel gets an arrowhead.
    controls : dict
        Names and ipywidgets controls: `IntSlider`, `FloatSlider`, `SelectionSlider`,
        `ToggleButtons`, `Dropdown`, `RadioButtons`, `Checkbox` or `ToggleButton`.
    drag : Drag or list of Drag, optional
        Which control follows the pointer when it drags on the picture. Several must share a
        panel and an axis; a press takes the one that is nearest.
    disabled : dict, optional
        For each control that sometimes has no effect, its name and a function that takes the
        dict of all the values and returns whether that is so. The control is then greyed out.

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
        self,
        draw: Callable[..., Any],
        controls: Mapping[str, Any],
        drag: Drag | Sequence[Drag] | None = None,
        *,
        disabled: Mapping[str, Callable[[dict[str, Any]], bool]] | None = None,
    ) -> None:
        if not isinstance(controls, Mapping) or not controls:
            raise TypeError('controls must be a dict such as {"mass": FloatSlider(...)}.')
        self._draw: Callable[..., Any] | None = draw
        self._controls = {name: Control(name, widget) for name, widget in controls.items()}
        self._disabled = dict(disabled or {})
        self._compute = functools.lru_cache(maxsize=1)(self._call_draw)
        panels, self._aspect = self.scene.panels, WIDTH / self.scene.height
        self._drags = drags = [drag] if isinstance(drag, Drag) else list(drag or [])
        for each in drags:
            self._control(each.control)
            if each.panel not in range(len(panels)):
                raise ValueError(f"The scene has no panel {each.panel} to drag on; the first is 0.")
            if (each.panel, each.axis) != (drags[0].panel, drags[0].axis):
                raise ValueError("Controls that are dragged must share one panel and one axis.")
        self._disable_controls()
        self._live = None
        if _HAS_WIDGETS:
            row = list(self._controls.values())
            self._live = Live(self._scene_at, row, drags, self._aspect, self.close)
        for control in self._controls.values():
            control.move_to(control.position)
            control.widget.observe(self._follow, _FOLLOWED_TRAITS)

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
        if not self._draw:
            return
        for control in self._controls.values():
            control.widget.unobserve(self._follow, _FOLLOWED_TRAITS)
        if self._live:
            self._live.close()
        # IPython's Out keeps every explorer that was shown, so drop all that is large.
        self._compute.cache_clear()
        self._draw, self._live, self._disabled, self._drags = None, None, {}, []

    def __repr__(self) -> str:
        return f"Explorer({', '.join(f'{name}={v!r}' for name, v in self.values.items())})"

    def _ipython_display_(self) -> None:
        if not self._draw:
            print(_CLOSED)
            return
        if self._live:
            self._live.show()
        try:
            scene = self.scene
        except ValueError as error:
            scene = Scene([], alt="No picture.", caption=str(error))
        show_still(scene, RUN_AGAIN if self._live else NO_WIDGETS.format("=…, ".join(self.values)))

    def _control(self, name: str) -> Control:
        if name not in self._controls:
            raise ValueError(f"There is no control {name!r}. Use {', '.join(self._controls)}.")
        return self._controls[name]

    @property
    def _key(self) -> Key:
        return key_of(self._controls.values())

    def _values_at(self, key: Key) -> dict[str, Any]:
        return {c.name: c.choices[at] for c, at in zip(self._controls.values(), key, strict=True)}

    def _scene_at(self, key: Key) -> Scene:
        return self._compute(key)[0]

    def _call_draw(self, key: Key) -> tuple[Scene, Any]:
        if not self._draw:
            raise ValueError(_CLOSED)
        drawn = self._draw(**self._values_at(key))
        scene, result = drawn if isinstance(drawn, tuple) and len(drawn) == 2 else (drawn, None)
        if not isinstance(scene, Scene):
            kind = type(scene).__name__
            raise TypeError(f"draw must return a bg.plot.Scene or (scene, result), not {kind}.")
        return with_arrowheads(scene), result

    def _disable_controls(self) -> None:
        for name, has_no_effect in self._disabled.items():
            self._control(name).widget.disabled = bool(has_no_effect(self.values))

    def _follow(self, change: Any) -> None:
        """React to a change in a control, made in the browser or from Python."""
        control = next(c for c in self._controls.values() if c.widget is change.owner)
        if change.name in _RANGE_TRAITS:
            control.choices = control.read_choices()
            self._compute.cache_clear()
            if self._live:
                self._live.restart()
        control.move_to(control.position)
        if self._live:
            self._live.follow()
        self._disable_controls()
