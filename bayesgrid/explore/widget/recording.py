"""Draw an explorer's frames in advance, for a handout that shows them with no Python.

`bayesgrid handouts` runs a lecture in a kernel, and calls `record_when_shown` there.
"""

import itertools
import json
import math
import time
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterable
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from bayesgrid.explore.widget.controls import Control, Key, describe_drags, key_of
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.explore.widget.frames import render_frame
from bayesgrid.explore.widget.stops import Prose, choose_stops, named_positions

MOST_FRAMES = 2_500  # for one explorer; large or slow pictures get fewer
MOST_SECONDS = 60
SAMPLED_BLOCKS = 5
BLOCK = 32  # frames that are compressed together, since neighbours have much in common


def record_when_shown(mime_type: str, most_bytes: int, *texts: str) -> None:
    """From now on, show an explorer as outputs of this type: its progress, then its recording.

    The `texts` are the fields of `Prose`.
    """

    def send(**message: Any) -> None:
        display({mime_type: message}, raw=True)

    def show(explorer: Explorer) -> None:
        prose = Prose(*texts)
        try:
            send(recording=record(explorer, prose, most_bytes, lambda share: send(progress=share)))
        except Exception as error:  # such as one from the user's function in `disabled`
            send(recording={"problem": f"{type(error).__name__}: {error}"})

    shell: Any = get_ipython()
    shell.display_formatter.ipython_display_formatter.for_type(Explorer, show)


def record(
    explorer: Explorer, prose: Prose, most_bytes: int, progress: Callable[[float], None]
) -> dict[str, Any]:
    """Return the explorer's controls with their stops, and a frame for each combination.

    The frames are in the order of `itertools.product`, in blocks of JSON that are compressed
    by zlib and written in base64, up to about `most_bytes` in all. `progress` is told each
    block's share of the work.
    """
    controls = list(explorer._controls.values())
    locked = _locked(explorer)
    movable = [c for c in controls if not (c.is_slider and c.name in locked)]
    dragged = [drag.control for drag in explorer._drags]

    def stops_for(frames: int) -> list[list[int]]:
        chosen = dict(zip(movable, choose_stops(movable, dragged, prose, frames), strict=True))
        return [chosen.get(control, [control.position]) for control in controls]

    # Stops that are farther apart compress less well, so the estimate is made again for them.
    frames, stops = MOST_FRAMES, stops_for(MOST_FRAMES)
    while True:
        frames = min(frames, _affordable(explorer, stops, most_bytes))
        if (fewer := stops_for(frames)) == stops:
            break
        stops = fewer
    keys = list(itertools.product(*stops))
    blocks = []
    for start in range(0, len(keys), BLOCK):
        blocks.append(_block(explorer, keys[start : start + BLOCK]))
        progress(len(keys[start : start + BLOCK]) / len(keys))

    kept = dict(zip(controls, stops, strict=True))
    sliders = [control for control in movable if control.is_slider]
    named = named_positions(sliders, prose.things_to_try, sliders)
    choices = {c.name: [c.choices[position] for position in kept[c]] for c in controls}
    return {
        "controls": [_describe(control, kept[control]) for control in controls],
        "drag": describe_drags(explorer._drags, choices),
        "aspect": explorer._aspect,
        "readout": 2 + max(control.readout_width for control in controls),
        "block": BLOCK,
        "blocks": blocks,
        "complete": all(len(kept[c]) == len(c.choices) for c in movable),
        "left_out": [f"{c.name} = {c.labels[at]}" for c, at in named if at not in kept[c]],
        "sentence": render_frame(explorer._scene_at, key_of(controls)).get("caption"),
    }


def _locked(explorer: Explorer) -> list[str]:
    """Return the names of the controls that are disabled at every setting."""
    disabled = (name for name, widget in explorer.controls.items() if widget.disabled)
    return [name for name in disabled if name not in explorer._disabled]


def _affordable(explorer: Explorer, stops: list[list[int]], most_bytes: int) -> int:
    """Return how many frames keep to the limits, judging by a few blocks spread over them all."""
    keys = list(itertools.product(*stops))
    drawn, size, seconds, began = 0, 0, 0.0, time.process_time()
    for start in range(0, len(keys), max(len(keys) // SAMPLED_BLOCKS + 1, BLOCK)):
        sample = keys[start : start + BLOCK]
        drawn, size = drawn + len(sample), size + len(_block(explorer, sample))
        if (seconds := time.process_time() - began) > MOST_SECONDS / 10:
            break
    in_time = MOST_SECONDS / seconds if seconds else math.inf
    return int(drawn * min(most_bytes / size, in_time))


def _block(explorer: Explorer, keys: Iterable[Key]) -> str:
    frames, locked = [], _locked(explorer)
    for key in keys:
        values = explorer._values_at(key)
        grey = [name for name, has_no_effect in explorer._disabled.items() if has_no_effect(values)]
        frames.append(render_frame(explorer._scene_at, key) | {"grey": locked + grey})
    text = json.dumps(frames, ensure_ascii=False, separators=(",", ":"))
    return b64encode(zlib.compress(text.encode(errors="replace"))).decode()


def _describe(control: Control, stops: list[int]) -> dict[str, Any]:
    labels = control.labels
    # A readout may be rounded, so a typed number is compared with the values themselves.
    typed = labels if control.is_menu else list(map(str, control.choices))
    return {
        "name": control.name,
        "kind": control.kind,
        "description": control.widget.description,
        "labels": [labels[position] for position in stops],
        "typed": [typed[position] for position in stops],
        "start": stops.index(control.position),
    }
