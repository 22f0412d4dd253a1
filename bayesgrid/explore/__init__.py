"""Live pictures for a notebook: nine explorers, and `Explorer` to make more."""

from importlib import import_module
from typing import Any

from bayesgrid.explore.controls import Drag
from bayesgrid.explore.explorer import Explorer

__all__ = [
    "Drag",
    "Explorer",
    "coverage",
    "estimates",
    "grid",
    "hpdi",
    "hypothesis",
    "intervals",
    "monte_carlo",
    "scale",
    "update",
]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module(f"{__name__}._{name}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
