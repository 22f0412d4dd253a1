"""From a prior and data to a posterior, and what follows from one."""

from .compare import compare
from .data import BinomialData, Data, ModelData, NormalData, PoissonData
from .grid import Grid, grid
from .grid_fit import GridWarning
from .hypothesis import HypothesisTest, hypothesis_test
from .posterior import posterior
from .predictive import predictive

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
]
