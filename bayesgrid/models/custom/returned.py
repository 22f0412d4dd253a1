"""Use the distribution that a user's model returns: SciPy's of either style, or the kit's own."""

from typing import Any

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions.internal.from_scipy import arguments_of, is_discrete


def check_is_model(model: Any) -> None:
    """Refuse anything but a function that says where θ goes."""
    if not callable(model):
        raise TypeError("model must be a function, as in lambda theta: stats.expon(0, theta).")
    # A family such as stats.poisson has one parameter. Others also have a location and a scale.
    if hasattr(model, "numargs") and not (is_discrete(model) and model.numargs == 1):
        raise TypeError(
            f"stats.{model.name} is a whole family, and does not say which of its parameters is "
            f"θ. Write that out, as in lambda theta: stats.{model.name}("
            f"{'..., ' * bool(model.numargs)}{'loc' if is_discrete(model) else 'scale'}=theta)."
        )


def log_density(source: Any, values: Any) -> Array:
    """Return the log density or mass of `values`; NaN where SciPy rejects the parameters."""
    if not (hasattr(source, "logpdf") or hasattr(source, "logpmf")):
        raise TypeError(
            "model must return a SciPy distribution, as in lambda theta: stats.cauchy(loc=theta), "
            f"but it returned {type(source).__name__}. If it gives the likelihood itself, use "
            "bg.Likelihood."
        )
    if not hasattr(source, "support"):
        raise TypeError(
            "The model is multivariate, but each observation of a ModelData is one number. Use "
            "bg.Likelihood(lambda theta: model(theta).logpdf(values).sum(), log=True)."
        )
    return np.asarray((source.logpmf if is_discrete(source) else source.logpdf)(values))


def has_covariates(source: Any, size: int) -> bool:
    """Return whether there is a distribution for each of `size` observations, or one for all."""
    shape = log_density(source, 0.0).shape
    if np.prod(shape) == 1:
        return False
    if np.prod(shape) != size:
        raise ValueError(
            f"The model describes {np.prod(shape):,} observations, but there are {size:,}."
        )
    if shape[-1] != size:
        raise ValueError(
            f"The model's parameters have the shape {shape}, and must have one axis, like the "
            'observations. Flatten each covariate with .ravel(), or write df["x"] for df[["x"]].'
        )
    return True


def missing_parameters(source: Any) -> np.ndarray:
    """Return which observations have a parameter that is NaN, where SciPy shows them."""
    arguments = arguments_of(source).values() if hasattr(source, "dist") else [0.0]
    return np.isnan(np.broadcast_arrays(*map(np.asarray, arguments), 0.0)).any(axis=0).ravel()


def rounding_error(source: Any, values: Array) -> float:
    """Return how far the sum of log masses moves when each argument moves by its last bit.

    That is far where a probability is very near 1. A density is not affected.
    """
    if not (hasattr(source, "dist") and is_discrete(source)):
        return 0.0
    given, logs, squares = arguments_of(source), source.logpmf(values), 0.0
    for name, x in given.items():
        if np.any(np.mod(x, 1)):  # Whole numbers are exact.
            moved = given | {name: np.nextafter(np.asarray(x, float), 0)}
            changes = source.dist.logpmf(values, **moved) - logs
            # Equal changes add up. Different ones partly cancel, as independent errors do.
            sizes, counts = np.unique(changes[np.isfinite(changes)], return_counts=True)
            squares += np.square(sizes * counts).sum()
    return float(np.sqrt(squares))
