"""The table that a hypothesis test returns."""

import math

from bayesgrid.common.formatting import SMALLEST_SHOWN, format_argument, format_probability
from bayesgrid.common.table import Cell, Table

Chances = tuple[float, float]  # Of H0, and of H1.


class HypothesisTest(Table):
    """The result of `hypothesis_test`.

    Attributes
    ----------
    p_null, p_alternative : float
        The posterior probabilities of H0 and H1.
    posterior_odds, prior_odds, bayes_factor : float or None
        Each is for H1 over H0. The last two are None without a prior. Odds from draws or a grid
        wholly on one side are None too, and the table gives a bound.
    null, alternative : str
        The hypotheses in symbols.
    null_region : (float, float)
        The values that H0 allows, ends included.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> round(bg.hypothesis_test(bg.Beta(15, 4), null_at_most=0.5).posterior_odds)
    264
    """

    def __init__(
        self,
        region: tuple[float, float],
        after: Chances,
        before: Chances | None,
        unseen_below: tuple[float, str] | None = None,
        possible: tuple[bool, bool] = (True, True),
    ) -> None:
        self.null_region = region
        self.null, self.alternative = _in_symbols(*region)
        self.p_null, self.p_alternative = after
        odds = _ratio(after[1], after[0])
        prior_odds = _ratio(before[1], before[0]) if before else None
        unseen = min(after) == 0 and bool(unseen_below)
        self.posterior_odds = None if unseen else odds
        self.prior_odds = prior_odds
        self.bayes_factor = odds / prior_odds if prior_odds and not unseen else None

        # A probability too small to see, in a float, a grid or draws, is shown as a bound.
        limit, limit_text = unseen_below or (SMALLEST_SHOWN, "1e-300")
        texts = [format_probability(p) if p < 1 or not min(after) else "1.000" for p in after]
        relation = ""
        for side in (0, 1):
            if after[side] < limit and possible[side]:
                texts[side], texts[1 - side] = (
                    f"less than {limit_text}",
                    f"more than 1 − {limit_text}",
                )
                relation = "less than " if side else "more than "
                odds = _ratio(limit, 1 - limit) if side else (1 - limit) / limit
        rows = {
            "P(H0 | data)": Cell(after[0], texts[0]),
            "P(H1 | data)": Cell(after[1], texts[1]),
            "posterior odds, H1 over H0": _odds_cell(self.posterior_odds, odds, relation),
        }
        if prior_odds:
            rows["prior odds, H1 over H0"] = _odds_cell(prior_odds, prior_odds, "")
            rows["Bayes factor, H1 over H0"] = _odds_cell(
                self.bayes_factor, odds / prior_odds, relation
            )
        super().__init__(f"H0: {self.null} against H1: {self.alternative}", {"value": rows})


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else math.inf


def _odds_cell(value: float | None, shown: float, relation: str) -> Cell:
    text = f"{shown:,.0f}" if 999.5 <= shown < 1e6 else f"{shown:.3g}".replace("inf", "infinite")
    return Cell(math.nan if value is None else value, relation + text)


def _in_symbols(low: float, high: float) -> tuple[str, str]:
    start, stop = format_argument(low), format_argument(high)
    if low == high:
        return f"θ = {start}", f"θ ≠ {start}"
    if low == -math.inf:
        return f"θ ≤ {stop}", f"θ > {stop}"
    if high == math.inf:
        return f"θ ≥ {start}", f"θ < {start}"
    return f"{start} ≤ θ ≤ {stop}", f"θ < {start} or θ > {stop}"
