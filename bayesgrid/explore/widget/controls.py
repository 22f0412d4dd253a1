"""Stock ipywidgets controls, each seen as a row of numbered positions.

The browser and the kernel name a frame by its controls' positions. Being whole numbers, these
cannot differ by rounding as 0.3 and 0.1 + 0.2 do.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, Literal

import ipywidgets as widgets

_SLIDERS = (widgets.IntSlider, widgets.FloatSlider)
_MENUS = (widgets.SelectionSlider, widgets.ToggleButtons, widgets.Dropdown, widgets.RadioButtons)
_SWITCHES = (widgets.Checkbox, widgets.ToggleButton)
_KINDS = {
    "slider": (*_SLIDERS, widgets.SelectionSlider),
    "buttons": widgets.ToggleButtons,
    "radio": widgets.RadioButtons,
    "dropdown": widgets.Dropdown,
    "switch": _SWITCHES,
}
MOST_POSITIONS = 100_001

Key = tuple[int, ...]  # the position of each control, which names a frame


@dataclass(frozen=True)
class Drag:
    """Lets the pointer move one of an explorer's controls by dragging on the picture.

    Parameters
    ----------
    control : str
        The control's name. It moves to whichever of its values lies nearest the pointer.
    axis : {"x", "y"}
        The axis along which its values lie.
    panel : int
        The panel to drag on, counting from 0.
    at : callable, optional
        Turns a value of the control into a place on that axis, if the two differ.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.explore.Drag("percent", at=lambda percent: percent / 100).axis
    'x'
    """

    control: str
    _: KW_ONLY
    axis: Literal["x", "y"] = "x"
    panel: int = 0
    at: Callable[[Any], float] | None = None

    def __post_init__(self) -> None:
        if self.axis not in ("x", "y"):
            raise ValueError(f'axis must be "x" or "y", not {self.axis!r}.')

    def stops(self, choices: list[Any]) -> list[float]:
        """Return the place on the axis of each of the control's values."""
        places = [self.at(choice) if self.at else choice for choice in choices]
        if not all(isinstance(place, Real) and math.isfinite(place) for place in places):
            raise ValueError(
                f"To drag {self.control!r}, each of its values needs a finite place on the "
                "axis. Give Drag a function at= that returns one."
            )
        return [float(place) for place in places]


def describe_drags(drags: list[Drag], choices: dict[str, list[Any]]) -> dict[str, Any] | None:
    """Return what drag.js needs, given the values that each control can take."""
    handles = [
        {"control": list(choices).index(drag.control), "stops": drag.stops(choices[drag.control])}
        for drag in drags
    ]
    return {"axis": drags[0].axis, "panel": drags[0].panel, "handles": handles} if drags else None


class Control:
    """One widget, with the values it can take in `choices`."""

    def __init__(self, name: str, widget: Any) -> None:
        if not isinstance(widget, _SLIDERS + _MENUS + _SWITCHES):
            kinds = ", ".join(kind.__name__ for kind in _SLIDERS + _MENUS + _SWITCHES)
            raise TypeError(
                f"The control {name!r} is a {type(widget).__name__}. "
                f"Use one of these from ipywidgets: {kinds}."
            )
        self.name, self.widget = name, widget
        self.choices = self.read_choices()
        widget.description = widget.description or name.replace("_", " ")
        widget.disabled |= len(self.choices) == 1

    def read_choices(self) -> list[Any]:
        """Return every value that the widget offers now."""
        widget = self.widget
        if isinstance(widget, _SWITCHES):
            return [False, True]
        if self.is_menu:
            if widget.index is None:
                raise ValueError(f"The control {self.name!r} needs an option to be selected.")
            return [value for _, value in _options(widget)]
        if not widget.step or not 0 <= (widget.max - widget.min) / widget.step < MOST_POSITIONS:
            raise ValueError(
                f"The slider {self.name!r} needs a positive step that gives it at most "
                f"{MOST_POSITIONS:,} positions."
            )
        count = math.floor((widget.max - widget.min) / widget.step + 1e-9) + 1
        # Decimal steps land on 0.3, where floats would land on 0.30000000000000004.
        low, step, kind = Decimal(str(widget.min)), Decimal(str(widget.step)), type(widget.min)
        return [min(kind(low + k * step), widget.max) for k in range(count)]

    @property
    def position(self) -> int:
        """The index of the widget's value in `choices`. view.js works out the same number."""
        widget = self.widget
        if self.is_menu:
            return widget.index or 0
        steps = (widget.value - self._origin) / self._step
        return min(math.floor(steps + 0.5), len(self.choices) - 1)

    def position_of(self, value: Any) -> int:
        """Return the position for `value`, which on a slider of numbers is the nearest one."""
        choices = self.choices
        if value in choices:
            return choices.index(value)
        numbers = all(isinstance(choice, Real) for choice in choices)
        slides = numbers and self.is_slider
        if numbers and isinstance(value, Real):
            nearest = min(choices, key=lambda choice: abs(choice - value))
            if math.isclose(nearest, value) or (slides and min(choices) < value < max(choices)):
                return choices.index(nearest)
        if slides:
            ends = f"from {min(choices):g} to {max(choices):g}"
            raise ValueError(f"{self.name} must be a number {ends}, not {value!r}.")
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{self.name} must be one of {listed}; it cannot be {value!r}.")

    def move_to(self, position: int) -> None:
        """Set the widget to the value at `position`."""
        if self.is_menu:
            self.widget.index = position
        # Ignore the browser's rounding error: sending a corrected value would interrupt a drag.
        elif abs(self.widget.value - self.choices[position]) > 1e-4 * self._step:
            self.widget.value = self.choices[position]

    @property
    def _origin(self) -> float:
        return getattr(self.widget, "min", 0)

    @property
    def _step(self) -> float:
        return getattr(self.widget, "step", 1)

    @property
    def kind(self) -> str:
        """How the control looks: a slider, buttons, radio, a dropdown or a switch."""
        return next(name for name, types in _KINDS.items() if isinstance(self.widget, types))

    @property
    def is_slider(self) -> bool:
        return self.kind == "slider"

    @property
    def is_menu(self) -> bool:
        """Whether the widget has `options`, as a `SelectionSlider` also does."""
        return isinstance(self.widget, _MENUS)

    @property
    def labels(self) -> list[str]:
        """The text that the widget shows for each of `choices`."""
        if self.is_menu:
            return [label for label, _ in _options(self.widget)]
        try:
            texts = [format(x, getattr(self.widget, "readout_format", "")) for x in self.choices]
        except ValueError:  # one of d3's formats that Python lacks
            texts = [f"{x:,}" for x in self.choices]
        return [text.replace("-", "−") for text in texts]

    @property
    def readout_width(self) -> int:
        """The most characters that the number beside a slider needs, roughly."""
        if isinstance(self.widget, widgets.SelectionSlider):
            return max(map(len, self.labels))
        if isinstance(self.widget, _SLIDERS):
            return len(f"{max(self.choices, key=abs):,.0f}") + 4
        return 0

    def describe(self) -> dict[str, Any]:
        """Return what view.js needs to follow and move the widget."""
        return {
            "id": self.widget.model_id,
            "trait": "index" if self.is_menu else "value",
            "labels": self.labels if self.is_menu else None,
            "origin": self._origin,
            "step": self._step,
            "count": len(self.choices),
        }


def _options(widget: Any) -> list[tuple[str, Any]]:
    """Return a menu's labels and values, from any of the three forms that `options` takes."""
    options = widget.options.items() if isinstance(widget.options, Mapping) else widget.options
    if all(isinstance(option, list | tuple) and len(option) == 2 for option in options):
        return [(str(label), value) for label, value in options]
    return [(str(value), value) for value in options]


def key_of(controls: Iterable[Control]) -> Key:
    """Return the controls' current positions."""
    return tuple(control.position for control in controls)
