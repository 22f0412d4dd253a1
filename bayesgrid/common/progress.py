"""A running count on standard error, for a call that evaluates a user's model for a long time."""

import sys
import time
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

DELAY = 2.0  # Seconds before anything is shown.
_REFRESH = 0.5

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _Count:
    def __init__(self) -> None:
        self.values, self.is_shown = 0, False
        self.start = time.monotonic()
        self.due = self.start + DELAY

    def show(self, end: str = "") -> None:
        now = time.monotonic()
        self.due, self.is_shown = now + _REFRESH, True
        text = f"\rYour model: {self.values:,} evaluations in {now - self.start:.0f} s"
        print(text, end=end, file=sys.stderr, flush=True)


_current: ContextVar[_Count | None] = ContextVar("progress", default=None)


def advance(values: int) -> None:
    """Count some evaluations towards the call that is running."""
    if count := _current.get():
        count.values += values
        if time.monotonic() >= count.due:
            count.show()


def shows_progress(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Give each call a count of its own, unless it is part of a call that has one."""

    @wraps(function)
    def counted(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if _current.get():
            return function(*args, **kwargs)
        token = _current.set(count := _Count())
        try:
            return function(*args, **kwargs)
        finally:
            _current.reset(token)
            if count.is_shown:
                count.show(end=", finished.\n")

    return counted
