"""Integrate a density of two variables in both orders. That gives both marginals, and a check."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from bayesgrid.common.types import Array
from bayesgrid.numerics.find_mass import NoMassError
from bayesgrid.numerics.plane import InfiniteMassError, MissedMassError, Plane
from bayesgrid.numerics.plane_curve import Curve
from bayesgrid.numerics.plane_peaks import Peaks, derivatives
from bayesgrid.numerics.plane_sweep import Sweep

_AGREEMENT = 5e-5  # Between the logs of the two totals.


def whole_numbers(plane: Plane, k: int) -> Array | None:
    """List the values of variable `k` that matter, or return None if there are too many.

    The list grows outwards from the variable's points, until its ends add nothing to the variance.
    """
    variable, sweep = plane.variables[k], Sweep(plane, k)
    centre = variable.points[variable.points.size // 2]
    for reach in 64 * 2 ** np.arange(11):
        low, high = max(variable.low, centre - reach), min(variable.high, centre + reach)
        tried = np.unique(np.linspace(low, high, 17).round())
        logs = sweep.log_totals(tried)
        is_cut = np.array([low > variable.low, high < variable.high])
        if logs[[0, -1]][is_cut].max(initial=-np.inf) < logs.max() - 3 * math.log(reach) - 12:
            break
    else:
        if logs.max() > -np.inf:
            return None
    return np.arange(low, high + 1)


class Integral:
    """The integral of a density over the plane. At most one of its variables may be listed.

    `on_peaks` is called once the peaks have been found, and before the slow part.

    Attributes
    ----------
    log_total : float
        The log of the integral.
    marginals : list
        For each variable a `Curve`; or, if it is listed, the log of the integral at each value.
    sweeps : list of Sweep
        For each variable, the lines on which it is held.
    peaks : Peaks
        On the free scales.
    """

    def __init__(self, plane: Plane, on_peaks: Callable[[], None]) -> None:
        self.plane = plane
        listed = [k for k in (0, 1) if plane.variables[k].listed]
        totals = self._sum_over(listed[0], on_peaks) if listed else self._in_both_orders(on_peaks)
        if (gap := np.ptp(totals)) > _AGREEMENT + 10 * self._noise:
            raise MissedMassError(-math.expm1(-gap))
        self.log_total = float(np.mean(totals))

    def use(self, plane: Plane) -> None:
        """Make any later calls to another copy of the density."""
        self.plane = self.sweeps[0].plane = self.sweeps[1].plane = plane

    @property
    def widths_at_peak(self) -> list[float]:
        """Each variable's standard deviation at the heaviest peak, with the other held fixed."""
        pairs = zip(self.plane.variables, self.peaks.places[0], self.peaks.widths[0], strict=True)
        return [float(width * np.exp(each.log_slope(u))) for each, u, width in pairs]

    @property
    def _noise(self) -> float:
        curves = [each for each in self.marginals if isinstance(each, Curve)]
        return max(curve.noise + 1e-15 * abs(curve.log_total) for curve in curves)

    def _in_both_orders(self, on_peaks: Callable[[], None]) -> list[float]:
        plane = self.plane
        peaks = plane.peaks()
        on_peaks()
        for k, variable in enumerate(plane.variables):
            for side in np.flatnonzero(np.isclose(peaks.places[0, k], variable.limits, rtol=0.01)):
                raise InfiniteMassError(k, variable.ends[side])
        hessians = derivatives(plane.height, peaks.places, peaks.widths)[1]
        self.peaks, self.sweeps = peaks, [Sweep(plane, k, peaks, hessians) for k in (0, 1)]
        self.marginals: list[Any] = [sweep.marginal() for sweep in self.sweeps]
        totals = [curve.log_total for curve in self.marginals]
        for k in np.argsort(totals):
            if np.ptp(totals) < _AGREEMENT + 10 * self._noise:
                break
            # A bent ridge crosses some lines twice. The other order shows where.
            crest = np.hstack(self.sweeps[1 - k].crest)
            crest = crest[:, crest[3] > -np.inf]
            self.sweeps[k].other_crest = crest[:, np.unique(crest[0], return_index=True)[1]]
            self.marginals[k] = self.sweeps[k].marginal()
            totals[k] = self.marginals[k].log_total
        return totals

    def _sum_over(self, k: int, on_peaks: Callable[[], None]) -> list[float]:
        """Integrate at each listed value. Each has a peak of its own in the other variable."""
        listed, sweep = self.plane.variables[k], Sweep(self.plane, k)
        logs = sweep.log_totals(listed.points)
        if logs.max() == -np.inf:
            raise NoMassError
        on_peaks()
        held = logs > logs.max() - 60
        values, centres, widths, _ = np.hstack(sweep.crest)[:, held]
        order = slice(None, None, -1 if k else 1)
        self.peaks = Peaks(
            np.column_stack([values, centres][order]),
            np.column_stack([np.ones(values.size), widths][order]),
            logs[held] - np.log(widths),
        )
        variables = (listed._replace(points=values), sweep.free)[:: -1 if k else 1]
        other = Sweep(self.plane._replace(variables=variables), 1 - k, self.peaks)
        curve = other.marginal()
        self.sweeps, self.marginals = [sweep, other][order], [logs, curve][order]
        return [float(scipy.special.logsumexp(logs)), curve.log_total]
