"""Find the Markov chains in what a sampler returns, and say when they cannot be trusted."""

import warnings
from typing import Any

import numpy as np
import scipy

from bayesgrid.common.types import Array

# Vehtari et al. (2021) ask for 1.01 of long chains; short ones that agree exceed that by chance.
_MOST_R_HAT = 1.05
_FEWEST_DRAWS = 4


def read_column(samples: Any) -> tuple[Any, np.ndarray | None]:
    """Return the draws and, if labels show the chains, the positions of each chain's in a row."""
    samples = _one_variable(samples)
    if _has_chain_axis(samples):
        return read_chains(samples, None)
    if sum(length > 1 for length in np.shape(samples)) > 1:
        raise ValueError(
            f"Draws must be one column of values, but the shape is {np.shape(samples)}. Choose "
            "one column or, for chains of one quantity, say which axis counts the chains: "
            "Draws.from_chains(array, chain_axis=0)."
        )
    return samples, _labelled_positions(samples)


def read_chains(chains: Any, axis: Any) -> tuple[Any, np.ndarray]:
    """Return the draws in one column, and the positions of each chain's in a row."""
    chains = _one_variable(chains)
    if not _has_chain_axis(chains) and (positions := _labelled_positions(chains)) is not None:
        return chains, positions
    rows = _chain_rows(chains, axis)
    return rows.ravel(), np.arange(rows.size).reshape(rows.shape)


def _one_variable(samples: Any) -> Any:
    """Return the only variable of an xarray Dataset, such as ``idata.posterior``."""
    if not hasattr(samples, "data_vars"):
        return samples
    names = list(samples.data_vars)
    if len(names) != 1:
        raise ValueError(
            f"Draws are of one quantity, but this holds {names or 'only groups'}. Choose one, as "
            f"in idata.posterior[{(names or ['theta'])[0]!r}]."
        )
    return samples[names[0]]


def _has_chain_axis(samples: Any) -> bool:
    """Whether this is an xarray with a dimension called "chain"."""
    return "chain" in getattr(samples, "dims", ())


def _chain_rows(chains: Any, axis: Any) -> np.ndarray:
    """Return an array of chains with one in each row."""
    try:
        array = np.asanyarray(chains)
    except ValueError:
        raise ValueError("The chains must all have the same length.") from None
    if axis in (-1, -2):
        axis += array.ndim
    if _has_chain_axis(chains):
        if axis not in (None, chains.dims.index("chain")):
            raise ValueError(f"chain_axis is {axis}, but the array's axes are {chains.dims}.")
        axis = chains.dims.index("chain")
    if array.ndim == 3 and array.shape[2] == 1:  # As from emcee, for one parameter.
        array = array[:, :, 0]
    if array.ndim != 2:
        raise ValueError(
            f"Give the chains of one quantity, as an array with two axes, not {array.ndim}. "
            'From PyMC that is idata.posterior["theta"]; from emcee, sampler.get_chain()[:, :, 0].'
        )
    if axis not in (0, 1):
        raise TypeError(
            f"The shape is {array.shape}. Say which axis counts the chains: chain_axis=0 if each "
            "row is a chain, or chain_axis=1 if each column is."
        )
    rows = np.moveaxis(array, axis, 0)
    count, length = rows.shape
    doubt = (
        f"With chain_axis={axis} there are {count:,} chains of only {length:,} draws each. "
        "Is it the other axis that counts the chains?"
    )
    if length < _FEWEST_DRAWS:
        raise ValueError(doubt)
    if count > 10 * length and not _has_chain_axis(chains):
        warnings.warn(doubt, stacklevel=4)
    return rows


def _labelled_positions(column: Any) -> np.ndarray | None:
    """If each draw is labelled with its chain, return the positions of each chain's in a row.

    ``arviz.extract`` labels them so, as does a pandas index. Longer chains are cut to the shortest.
    """
    index = column.to_series().index if hasattr(column, "dims") else getattr(column, "index", None)
    names = getattr(index, "names", ())
    if index is None or "chain" not in names or not len(index):
        return None
    levels = [np.asarray(index.get_level_values(x)) for x in ("draw", "chain") if x in names]
    lengths = np.unique(levels[-1], return_counts=True)[1]
    if lengths.min() < _FEWEST_DRAWS:
        return None
    starts = lengths.cumsum() - lengths
    return np.lexsort(levels)[starts[:, None] + np.arange(lengths.min())]


def faults(chains: Array) -> tuple[str, ...]:
    """A sentence to show with any summary, if some chains never move or they disagree."""
    if stuck := np.count_nonzero(np.ptp(chains, axis=1) == 0):
        return (
            f"{stuck} of the {len(chains)} chains never moved, so these draws may not show the "
            "posterior. Check the sampler's starting values and step size.",
        )
    return disagreement(chains)


def disagreement(chains: Array) -> tuple[str, ...]:
    """A sentence to show with any summary, if the chains disagree."""
    if len(chains) == 1 or (found := r_hat(chains)) <= _MOST_R_HAT:
        return ()
    return (
        f"The chains disagree (R-hat is {found:.2f}, and should be near 1), so these draws "
        "may not show the posterior. Run the chains for longer, and leave out the warm-up.",
    )


@np.errstate(all="ignore")
def r_hat(chains: Array) -> float:
    """Rank-normalised split R-hat, for location and for scale (Vehtari et al. 2021)."""
    half = chains.shape[1] // 2
    halves = np.concatenate([chains[:, :half], chains[:, -half:]])

    def of(values: Array) -> float:
        _, slots, counts = np.unique(values.ravel(), return_inverse=True, return_counts=True)
        ranks = counts.cumsum() - (counts - 1) / 2
        scores = scipy.special.ndtri((ranks - 3 / 8) / (values.size + 1 / 4))[slots]
        scores = scores.reshape(values.shape)
        between, within = scores.mean(axis=1).var(ddof=1), scores.var(axis=1, ddof=1).mean()
        return float(np.sqrt((half - 1) / half + between / within)) if counts.size > 1 else 1.0

    return max(of(halves), of(np.abs(halves - np.median(halves))))
