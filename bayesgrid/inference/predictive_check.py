"""A posterior predictive check of the binomial model on a class's rows of counts."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.formatting import format_together
from bayesgrid.common.table import BLANK, Cell, Table
from bayesgrid.common.types import Array
from bayesgrid.distributions.base import Seed
from bayesgrid.inference.posterior import posterior
from bayesgrid.models import BinomialData

if TYPE_CHECKING:
    import pandas as pd

REPLICAS = 4000
# What it means when a feature of the data is below the replicas', and above them.
_MISFITS = {
    "total": ("lower than the prior allows", "higher than the prior allows"),
    "spread": ("rows more alike than luck explains", "rows differ more than luck explains"),
}
_NO_CHECK = Cell(math.nan, "no check: too few rows or trials")


def predictive_check(prior: Any, rows: pd.DataFrame, *, seed: Seed = None) -> Table:
    """Compare each group's counts with 4,000 replicas simulated from its posterior.

    Two features are checked: the total of successes, and the spread (standard deviation) of the
    rows' shares of successes. One outside the middle 95% of the replicas' is a misfit.

    Parameters
    ----------
    prior : distribution
        The prior for each group's probability of success.
    rows : DataFrame
        With the columns ``group``, ``successes`` and ``trials``, as from `read_counts`. Rows
        with no trials are left out.
    seed : int, optional
        Makes the replicas repeatable.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> rows = bg.read_counts("group,successes,trials\\n" + "a,1,10\\na,9,10\\n" * 4, ["a"])
    >>> "misfit: rows differ more" in str(bg.predictive_check(bg.Beta(1, 1), rows, seed=1))
    True
    """
    if not {"group", "successes", "trials"} <= set(getattr(rows, "columns", ())):
        raise TypeError("rows must be a table of counts, such as bg.read_counts gives.")
    rng = np.random.default_rng(seed)
    lines = {}
    for name, group in _with_trials(rows).groupby("group", sort=False, observed=True):
        successes, trials = group[["successes", "trials"]].to_numpy().T
        post = posterior(prior, BinomialData(successes.sum(), trials.sum()))
        thetas = np.asarray(post.sample(REPLICAS, seed=rng))
        batches = np.array_split(thetas, min(REPLICAS, 1 + len(trials) // 100))  # Bounds memory.
        replicas = [_features(rng.binomial(trials, each[:, None]), trials) for each in batches]
        totals, spreads = np.hstack(replicas)
        total, spread = _features(successes, trials)
        lines[f"{name}: total"] = _judge("total", total, totals)
        lines[f"{name}: spread"] = _judge("spread", spread, spreads)
        if (trials > 1).sum() < 2:
            lines[f"{name}: spread"] = [BLANK] * 3 + [_NO_CHECK]
    titles = ["observed", "replicas' 2.5%", "97.5%", "verdict"]
    columns = {title: {row: lines[row][i] for row in lines} for i, title in enumerate(titles)}
    return Table(f"The data beside {REPLICAS:,} replicas", columns)


def _with_trials(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that have any trials, with their counts checked and as integers."""
    checks.column(rows["group"], "group")
    successes, trials = (checks.numeric_column(rows[x], x) for x in ("successes", "trials"))
    wrong = (successes % 1 != 0) | (trials % 1 != 0) | (successes < 0) | (successes > trials)
    if wrong.any():
        first = wrong.argmax()
        raise ValueError(
            "Each row needs whole numbers with successes ≤ trials, but the row at position "
            f"{first} has {successes[first]:g} of {trials[first]:g}."
        )
    if not trials.any():
        raise ValueError("There is nothing to check: no row has any trials.")
    whole = rows.assign(successes=successes.astype(np.int64), trials=trials.astype(np.int64))
    return whole[trials > 0]


def _features(successes: Any, trials: Array) -> Array:
    # Rounded, so that the same shares in another order have the same spread.
    return np.array([successes.sum(axis=-1), np.std(successes / trials, axis=-1).round(12)])


def _judge(feature: str, observed: float, replicas: Array) -> list[Cell]:
    """Return one line of the table. The verdict's value is 1 for a misfit, and otherwise 0."""
    low, high = np.quantile(replicas, [0.025, 0.975], method="inverted_cdf")
    fits = low <= observed <= high
    verdict = "no sign of misfit" if fits else f"misfit: {_MISFITS[feature][int(observed > high)]}"
    numbers = observed, low, high
    return [*map(Cell, numbers, format_together(*numbers)), Cell(float(not fits), verdict)]
