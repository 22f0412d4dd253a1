"""Bayesian posterior analysis by three routes: exactly, on a grid, and from draws.

Examples
--------
>>> import bayesgrid as bg
>>> bg.posterior(bg.Beta(1, 1), bg.BinomialData(successes=14, trials=17)).eti(0.89)
89% equal-tailed interval: [0.629, 0.918]
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from bayesgrid.distributions import (
    Beta,
    Density,
    Discrete,
    Distribution,
    Draws,
    Gamma,
    Interval,
    Mixture,
    Normal,
    Triangle,
    UndefinedError,
    Uniform,
    as_distribution,
)
from bayesgrid.inference import (
    Grid,
    GridWarning,
    Joint,
    compare,
    evidence,
    grid,
    hypothesis_test,
    normal_approximation,
    posterior,
    predictive,
    predictive_check,
)
from bayesgrid.models import (
    BinomialData,
    ExponentialData,
    Likelihood,
    ModelData,
    NormalData,
    PoissonData,
    read_counts,
)

if TYPE_CHECKING:
    from bayesgrid import explore as explore
    from bayesgrid import homework as homework
    from bayesgrid import plot as plot

__all__ = [
    "Beta",
    "BinomialData",
    "Density",
    "Discrete",
    "Distribution",
    "Draws",
    "ExponentialData",
    "Gamma",
    "Grid",
    "GridWarning",
    "Interval",
    "Joint",
    "Likelihood",
    "Mixture",
    "ModelData",
    "Normal",
    "NormalData",
    "PoissonData",
    "Triangle",
    "UndefinedError",
    "Uniform",
    "as_distribution",
    "compare",
    "evidence",
    "grid",
    "hypothesis_test",
    "normal_approximation",
    "posterior",
    "predictive",
    "predictive_check",
    "read_counts",
]

# These bring in matplotlib and the widgets, so they load on first use.
_LAZY = ("explore", "homework", "plot")


def __getattr__(name: str) -> ModuleType:
    if name in _LAZY:
        return importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module 'bayesgrid' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_LAZY]
