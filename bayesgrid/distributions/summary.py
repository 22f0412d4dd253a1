"""One distribution's point estimates and intervals, as a table."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from bayesgrid.common.errors import UndefinedError
from bayesgrid.common.formatting import format_percent, format_together
from bayesgrid.common.table import Cell, Table

if TYPE_CHECKING:
    from bayesgrid.distributions.base import Distribution


def number_cell(value: float, resolution: float) -> Cell:
    """Show `value` down to `resolution`; NaN stands for a quantity that does not exist."""
    text = "none" if math.isnan(value) else format_together(value, resolution=resolution)[0]
    return Cell(value, text)


def error_cell(error: float) -> Cell:
    """Show a standard error to two digits."""
    return number_cell(error, error / 10)


class Summary(Table):
    """The result of `Distribution.summary`.

    Attributes
    ----------
    mean, median, mode, std : float
        NaN where the quantity does not exist; a note under the table says why.
    eti, hpdi : Interval
        The two intervals.
    values, errors : mapping of str to float
        Each row's number and, for draws, its Monte Carlo standard error.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.Beta(1, 1).summary(0.9).notes
    ('There is no single mode: the density is flat from 0 to 1.',)
    """

    def __init__(self, distribution: "Distribution", mass: float) -> None:
        notes = list(distribution._notes)

        def attempt(verb: Callable[[], float]) -> float:
            try:
                return verb()
            except UndefinedError as error:
                notes.append(str(error))
                return math.nan

        self.median = distribution.median()
        self.mean = attempt(distribution.mean)
        self.mode = attempt(distribution.mode)
        self.std = attempt(distribution.std)
        self.eti, self.hpdi = distribution.eti(mass), distribution.hpdi(mass)

        percent = format_percent(mass)
        ends = {f"eti_{end}": f"{percent} equal-tailed {end}" for end in ("low", "high")}
        values = {"mean": self.mean, "median": self.median, "mode": self.mode, "std": self.std}
        values |= zip(ends.values(), self.eti, strict=True)
        for index, (low, high) in enumerate(self.hpdi.pieces, 1):
            name = f"{percent} HPDI" + (f" piece {index}" if len(self.hpdi.pieces) > 1 else "")
            values |= {f"{name} low": low, f"{name} high": high}
        errors = {ends.get(k, k): v for k, v in distribution.standard_errors(mass).items()}
        self.values, self.errors = values, errors

        scales = (min(high - low for low, high in self.hpdi.pieces), self.std, abs(self.median), 1)
        self.resolution = next(scale for scale in scales if 0 < scale < math.inf) / 1000
        # Draws show only the digits that their error supports.
        roughest = max(self.resolution, *errors.values()) if errors else self.resolution
        resolutions = dict.fromkeys(values, roughest) | errors
        if 0 < self.std < math.inf:  # A spike must not force dozens of digits on these two.
            resolutions |= {row: max(resolutions[row], self.std / 1e5) for row in ("mean", "std")}
        places = [
            row for row in values if row not in ("mean", "std") and not math.isnan(values[row])
        ]
        if all(values[row].is_integer() for row in places):
            resolutions |= dict.fromkeys(places, 1)
        if not errors and (distribution.support[0] >= 0 or distribution.support[1] <= 0):
            # Over many orders of magnitude, a small value must not be shown as 0.
            for row in ("median", "mode", *ends.values()):
                if 0 < abs(values[row]) < resolutions[row]:
                    resolutions[row] = abs(values[row]) / 100
        cells = {row: number_cell(x, resolutions[row]) for row, x in values.items()}
        columns = {"value": cells}
        if errors:
            columns["Monte Carlo SE"] = {row: error_cell(x) for row, x in errors.items()}
        super().__init__(repr(distribution), columns, list(dict.fromkeys(notes)))
