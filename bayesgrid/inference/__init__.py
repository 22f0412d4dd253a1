"""From a prior and data to a posterior, and what follows from one."""

from .compare import compare
from .data import BinomialData, Data, NormalData, PoissonData
from .grid import grid
from .grid_distribution import Grid
from .grid_fit import GridWarning
from .hypothesis import HypothesisTest, hypothesis_test
from .model_data import ModelData
from .posterior import posterior
from .predictive import predictive
from .sheet import read_counts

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
    "read_counts",
]
