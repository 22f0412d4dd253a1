"""From a prior and data to a posterior, and what follows from one."""

from bayesgrid.inference.compare import compare
from bayesgrid.inference.grid import grid
from bayesgrid.inference.grid_distribution import Grid
from bayesgrid.inference.grid_warnings import GridWarning
from bayesgrid.inference.hypothesis import HypothesisTest, hypothesis_test
from bayesgrid.inference.posterior import posterior
from bayesgrid.inference.predictive import predictive
from bayesgrid.inference.predictive_check import predictive_check
from bayesgrid.models.base import BinomialData, Data, NormalData, PoissonData
from bayesgrid.models.custom import ModelData
from bayesgrid.models.sheet import read_counts

__all__ = [
    "BinomialData",
    "Data",
    "Grid",
    "GridWarning",
    "HypothesisTest",
    "ModelData",
    "NormalData",
    "PoissonData",
    "compare",
    "grid",
    "hypothesis_test",
    "posterior",
    "predictive",
    "predictive_check",
    "read_counts",
]
