"""Find the rows of a sheet that add up other rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd


def find_totals(rows: pd.DataFrame) -> pd.Series:
    """Whether each row's counts are the sums of other rows, in the table or in its group."""
    found = rows["trials"] < 0
    for part in [rows, *(group for _, group in rows.groupby("group") if len(group) > 2)]:
        counts = part[["successes", "trials"]].to_numpy("int64")
        is_total = _sums_of_runs(counts)
        # A sheet that puts its totals above their rows begins with one.
        from_below = _sums_of_runs(counts[::-1])[::-1]
        is_total |= from_below & from_below[:1]
        # Sorting can leave the sum of all the other rows anywhere.
        is_total |= (2 * counts == counts.sum(axis=0)).all(axis=1) & (len(counts) > 2)
        found[part.index[is_total]] = True
    return found


def _sums_of_runs(counts: np.ndarray) -> np.ndarray:
    """Whether each row is the sum of a run of two or more rows just above it.

    Where trials vary, a real row often matches some run by chance. So the run must begin at the
    top or after a total, or else the row must have more trials than any real row above it.
    """
    is_total = np.zeros(len(counts), dtype=bool)
    # For each pair of running totals, the number of real rows that it adds up.
    rows_in = {(0, 0): 0}
    all_successes = all_trials = most_trials = 0
    starts = {0}
    for row, (successes, trials) in enumerate(counts.tolist()):
        end = len(rows_in) - 1
        start = rows_in.get((all_successes - successes, all_trials - trials), end)
        if end - start >= 2 and (start in starts or trials > most_trials):
            is_total[row] = True
            starts.add(end)
        else:
            all_successes, all_trials = all_successes + successes, all_trials + trials
            rows_in[all_successes, all_trials] = end + 1
            most_trials = max(most_trials, trials)
    return is_total
