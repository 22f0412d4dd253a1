"""From a prior and data to a posterior, and what follows from one."""

from bayesgrid.inference.compare import compare
from bayesgrid.inference.discrete_posterior import DiscretePosterior, Grid
from bayesgrid.inference.evidence import evidence
from bayesgrid.inference.grid import grid
from bayesgrid.inference.grid_warnings import GridWarning
from bayesgrid.inference.hypothesis import hypothesis_test
from bayesgrid.inference.hypothesis_table import HypothesisTest
from bayesgrid.inference.joint import Joint
from bayesgrid.inference.normal_approximation import normal_approximation
from bayesgrid.inference.posterior import posterior
from bayesgrid.inference.predictive import predictive
from bayesgrid.inference.predictive_check import predictive_check

__all__ = [
    "DiscretePosterior",
    "Grid",
    "GridWarning",
    "HypothesisTest",
    "Joint",
    "compare",
    "evidence",
    "grid",
    "hypothesis_test",
    "normal_approximation",
    "posterior",
    "predictive",
    "predictive_check",
]
