"""Send frames to the browser: the current one at once, and its neighbours in spare time."""

import asyncio
import contextlib
import itertools
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from bayesgrid.explore.widget import lifetime
from bayesgrid.explore.widget.controls import Key
from bayesgrid.plot import Scene, to_svg

Frame = dict[str, str]

KEPT = 300  # frames that the browser keeps for one explorer; the kernel keeps only their keys
REACH = 60  # steps sent ahead on each side of the control that is moving
SIDE_REACH = 4  # steps sent ahead on each side of the other controls
# A jump is a move to a setting whose frame the browser does not hold.
_QUIET = 0.02  # seconds between sending a jump's frame and drawing its neighbours
_FEW, _REST = 10, 0.5  # frames sent soon after a jump, and seconds before the others
_BATCH = 0.02  # seconds of drawing whose frames are sent in one message
_PAUSE = 0.001  # seconds between frames, in which the kernel can receive a move


def render_frame(scene_at: Callable[[Key], Scene], key: Key) -> Frame:
    """Return the picture and sentence for this setting, or else why it has none."""
    frame = {"key": ",".join(map(str, key))}
    try:
        scene = scene_at(key)
        return frame | {"svg": to_svg(scene), "caption": scene.caption}
    except ValueError as error:
        return frame | {"problem": str(error) or "There is no picture for this setting."}
    except Exception as error:  # a traceback here would reach only Lab's log console
        return frame | {"problem": f"The picture failed with {type(error).__name__}: {error}"}


def neighbours(key: Key, sizes: Sequence[int], moving: int, direction: int = 1) -> Iterator[Key]:
    """Yield the keys that differ from `key` in one control, the likeliest to come next first."""
    moves = []
    for control, size in enumerate(sizes):
        reach = REACH if control == moving else SIDE_REACH
        for step in range(max(-reach, -key[control]), min(reach + 1, size - key[control])):
            priority = 1 if control != moving else 4 if step * direction > 0 else 2
            if step:
                moves.append((abs(step) / priority, control, step))
    for _, control, step in sorted(moves):
        yield (*key[:control], key[control] + step, *key[control + 1 :])


class FrameSender:
    """Sends one explorer's frames, and remembers which of them the browser holds."""

    # A student moves one explorer at a time, so only the latest call of send_ahead goes on.
    _job: object = None

    def __init__(self, render: Callable[[Key], Frame], send: Callable[[list[Frame]], None]) -> None:
        self._render, self._send = render, send
        self._keys_in_browser: dict[
            Key, None
        ] = {}  # oldest first, the order in which view.js drops them
        self._jumped = False  # whether the latest move was a jump
        self._lock = threading.Lock()  # cells and widget messages may run on different threads

    def forget(self) -> None:
        """Assume from now on that the browser holds nothing, and drop what was on its way."""
        FrameSender._job = None
        with self._lock:
            self._keys_in_browser.clear()

    def send_now(self, key: Key, *, again: bool = False) -> None:
        """Send this frame now, unless the browser has it."""
        self._jumped = again or key not in self._keys_in_browser
        if self._jumped:
            self._post({key: self._render(key)})

    def send_ahead(self, keys: Iterable[Key]) -> None:
        """Send these frames from the kernel's event loop, giving way to all other work."""
        FrameSender._job = job = self._send_with_pauses(iter(keys))
        with contextlib.suppress(RuntimeError):  # no event loop, so no browser either
            asyncio.get_running_loop().call_soon(self._resume, job)

    def _resume(self, job: Iterator[float]) -> None:
        if job is FrameSender._job and not lifetime.is_running() and (pause := next(job, 0)):
            asyncio.get_running_loop().call_later(pause, self._resume, job)

    def _send_with_pauses(self, keys: Iterator[Key]) -> Iterator[float]:
        """Do the work a frame at a time, yielding how long to pause before the next."""
        if self._jumped:
            # One jump is often followed by another, which is answered faster on an idle connection.
            yield _QUIET
            yield from self._send_in_batches(itertools.islice(keys, _FEW))
            yield _REST
        yield from self._send_in_batches(keys)

    def _send_in_batches(self, keys: Iterator[Key]) -> Iterator[float]:
        batch, due = {}, 0.0
        for key in itertools.filterfalse(self._keys_in_browser.__contains__, keys):
            yield _PAUSE
            batch[key] = self._render(key)
            if time.monotonic() >= due:
                self._post(batch)
                batch, due = {}, time.monotonic() + _BATCH
        if batch:
            self._post(batch)

    def _post(self, frames: dict[Key, Frame]) -> None:
        with self._lock:
            for key in frames:
                self._keys_in_browser.pop(key, None)
                self._keys_in_browser[key] = None
            while len(self._keys_in_browser) > KEPT:
                del self._keys_in_browser[next(iter(self._keys_in_browser))]
            self._send(list(frames.values()))
