"""Distributions and the verbs that they share."""

from .base import Distribution
from .checks import UndefinedError
from .continuous import Continuous
from .convert import as_distribution
from .density import Density
from .discrete import Discrete
from .draws import Draws
from .families import Beta, Gamma, Normal, Triangle, Uniform
from .interval import Interval
from .mixture import Mixture
from .summary import Summary
from .table import Table

__all__ = [
    "Beta",
    "Continuous",
    "Density",
    "Discrete",
    "Distribution",
    "Draws",
    "Gamma",
    "Interval",
    "Mixture",
    "Normal",
    "Summary",
    "Table",
    "Triangle",
    "UndefinedError",
    "Uniform",
    "as_distribution",
]
