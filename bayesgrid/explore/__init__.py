"""Live pictures for a notebook: the explorers, and `Explorer` to make more."""

from bayesgrid.explore._coverage import coverage
from bayesgrid.explore._estimates import estimates
from bayesgrid.explore._grid import grid
from bayesgrid.explore._hpdi import hpdi
from bayesgrid.explore._hypothesis import hypothesis
from bayesgrid.explore._intervals import intervals
from bayesgrid.explore._joint import joint
from bayesgrid.explore._metropolis import metropolis
from bayesgrid.explore._monte_carlo import monte_carlo
from bayesgrid.explore._prior import prior
from bayesgrid.explore._scale import scale
from bayesgrid.explore._screening import screening
from bayesgrid.explore._update import update
from bayesgrid.explore.widget.controls import Drag
from bayesgrid.explore.widget.explorer import Explorer

__all__ = [
    "Drag",
    "Explorer",
    "coverage",
    "estimates",
    "grid",
    "hpdi",
    "hypothesis",
    "intervals",
    "joint",
    "metropolis",
    "monte_carlo",
    "prior",
    "scale",
    "screening",
    "update",
]
