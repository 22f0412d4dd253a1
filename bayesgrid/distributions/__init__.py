"""Distributions and the verbs that they share."""

from bayesgrid.common.errors import UndefinedError
from bayesgrid.common.table import Table
from bayesgrid.distributions.base import Distribution
from bayesgrid.distributions.continuous import Continuous
from bayesgrid.distributions.density import Density
from bayesgrid.distributions.discrete import Discrete
from bayesgrid.distributions.draws import Draws
from bayesgrid.distributions.families import Beta, Gamma, Normal, Triangle, Uniform
from bayesgrid.distributions.internal.from_scipy import as_distribution
from bayesgrid.distributions.interval import Interval
from bayesgrid.distributions.mixture import Mixture
from bayesgrid.distributions.summary import Summary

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
