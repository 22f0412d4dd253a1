"""Quicker copies of SciPy's families, for the saved copy of a user's function.

``stats.norm(theta)`` builds a whole new `norm`, docstring included, and its `logpdf` then spends
more time on masks than on the formula. The copies here skip both, and give the same numbers.
SciPy's own objects are not changed.
"""

import copy
import importlib
import sys
from functools import cache, partial
from typing import Any

import numpy as np


def reduction(thing: Any) -> tuple[Any, tuple[str]] | None:
    """Return how to unpickle `thing` as its quick version, if it has one."""
    if (stats := sys.modules.get("scipy.stats")) is None:
        return None
    for name in ("scipy", "scipy.stats"):
        if thing is sys.modules[name]:
            return _QuickModule, (name,)
    name = thing.name if isinstance(thing, stats.rv_continuous | stats.rv_discrete) else ""
    # A family with its own `__call__`, such as `levy_stable`, keeps settings on each frozen copy.
    if name and thing is vars(stats).get(name) and "__call__" not in vars(type(thing)):
        return _quick_family, (name,)
    return None


class _QuickModule:
    """`scipy` or `scipy.stats`, with the quick families in place of its own."""

    def __init__(self, name: str) -> None:
        self._module = importlib.import_module(name)

    def __getattr__(self, name: str) -> Any:
        thing = getattr(self._module, name)
        quick = reduction(thing)
        return quick[0](*quick[1]) if quick else thing

    def __reduce__(self) -> Any:
        return _QuickModule, (self._module.__name__,)


@cache
def _quick_family(name: str) -> Any:
    original = getattr(importlib.import_module("scipy.stats"), name)
    family = copy.copy(original)

    class Quick(type(original)):  # type: ignore[misc]
        """Freezing calls this constructor, which hands back the one copy."""

        def __new__(cls, **_: Any) -> Any:
            return family

        def __init__(self, **_: Any) -> None:
            pass

        def __reduce__(self) -> Any:
            return _quick_family, (name,)

    family.__class__ = Quick
    if hasattr(original, "logpdf"):
        family.logpdf = partial(_logpdf, original)
    elif name in ("bernoulli", "binom", "poisson"):  # Their formulas take arrays that broadcast.
        family.logpmf = partial(_logpmf, original)
    return family


def _logpdf(family: Any, x: Any, *args: Any, **kwds: Any) -> Any:
    """The family's own formula if every value is valid, and otherwise its usual `logpdf`."""
    shapes, loc, scale = family._parse_args(*args, **kwds)
    loc, scale, *shapes = map(np.asarray, (loc, scale, *shapes))
    z = np.asarray((np.asarray(x) - loc) / scale, dtype=float)
    low, high = family._get_support(*shapes)
    valid = family._argcheck(*shapes) & (scale > 0)
    if not (z.size and (valid & (low < z.min()) & (z.max() < high)).all()):
        return family.logpdf(x, *args, **kwds)
    z, *shapes = np.broadcast_arrays(z, *shapes)
    logs = family._logpdf(z.ravel(), *(shape.ravel() for shape in shapes))
    return logs.reshape(z.shape) - np.log(scale)


def _logpmf(family: Any, x: Any, *args: Any, **kwds: Any) -> Any:
    """The same for counts. Their factorials are worked out once, and not for each θ."""
    shapes, loc, _ = family._parse_args(*args, **kwds)
    loc, *shapes = map(np.asarray, (loc, *shapes))
    k = np.asarray(x, dtype=float) - loc
    low, high = family._get_support(*shapes)
    if not (np.all(family._argcheck(*shapes)) and np.all((low <= k) & (k <= high) & (k % 1 == 0))):
        return family.logpmf(x, *args, **kwds)
    return family._logpmf(k, *shapes)
