"""Data, each kind with the model that gives its likelihood. Each model has one file."""

from bayesgrid.models.base import Data
from bayesgrid.models.binomial import BinomialData
from bayesgrid.models.custom.likelihood import Likelihood
from bayesgrid.models.custom.model_data import ModelData
from bayesgrid.models.exponential import ExponentialData
from bayesgrid.models.normal import NormalData
from bayesgrid.models.poisson import PoissonData
from bayesgrid.models.sheet.counts import read_counts

__all__ = [
    "BinomialData",
    "Data",
    "ExponentialData",
    "Likelihood",
    "ModelData",
    "NormalData",
    "PoissonData",
    "read_counts",
]


def model_taking(amount: str) -> Data:
    """Return the model, with no data yet, whose predictions are for an `amount` such as trials."""
    return next(data for data in (BinomialData(0, 0), PoissonData([])) if amount in data.amounts)
