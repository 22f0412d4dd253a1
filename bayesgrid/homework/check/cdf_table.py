"""A distribution as a table of its CDF, which can be saved and compared with another."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Discrete, Distribution, Draws

# An answer's CDF is stored at many points, and interpolated at the key's few quantiles.
ANSWER_LEVELS = np.array([0.001, *np.arange(1, 200) / 200, 0.999])
KEY_LEVELS = np.array([0.01, 0.025, *np.arange(1, 20) / 20, 0.975, 0.99])


@dataclass(frozen=True)
class CdfTable:
    """P(θ ≤ x) at increasing `points`, and the `mass` on each unless it stands for a density."""

    points: tuple[float, ...]
    cdf: tuple[float, ...]
    mass: tuple[float, ...] = ()

    @classmethod
    def of(cls, distribution: Distribution, levels: Array) -> "CdfTable":
        points = np.unique(distribution.quantile(levels))
        if not np.isfinite(points).all():
            raise ValueError("its quantiles are not finite")
        mass = np.zeros(0)
        if isinstance(distribution, Discrete):
            mass = distribution.pmf(points)
        elif isinstance(distribution, Draws):
            points = np.unique(np.quantile(distribution.values, levels, method="inverted_cdf"))
            values, counts = np.unique(distribution.values, return_counts=True)
            mass = counts[values.searchsorted(points)] / distribution.size
        # Round to six significant digits of the spread, since later digits differ between machines.
        spread = np.ptp(points)
        digits = 6 + math.ceil(math.log10(np.abs(points).max() / spread)) if spread else 10
        return cls(
            tuple(float(f"{x:.{digits}g}") for x in points),
            tuple(distribution.cdf(points).round(5).tolist()),
            tuple(mass.round(5).tolist()),
        )

    def smoothed(self) -> "CdfTable":
        """The density that these masses approximate: half of each lies below its point."""
        below = np.subtract(self.cdf, np.divide(self.mass or 0, 2))
        return CdfTable(self.points, tuple(below.round(5).tolist()))

    def gap(self, target: "CdfTable") -> float:
        """The largest difference in P(θ ≤ x) at the target's points (Kolmogorov's distance)."""
        x = np.array(target.points)
        if not target.mass:
            return float(np.abs(np.interp(x, self.points, self.smoothed().cdf) - target.cdf).max())
        if not self.mass:
            return 1.0
        rounding = 2e-5 * np.minimum(np.abs(x), np.ptp(x)) + 1e-12 * np.ptp(x)
        steps = np.array([0, *self.cdf])
        at_most = steps[np.searchsorted(self.points, x + rounding, "right")]
        below = steps[np.searchsorted(self.points, x - rounding, "left")]
        return float(np.abs([at_most - target.cdf, below + target.mass - target.cdf]).max())

    def shares_points(self, target: "CdfTable") -> bool:
        """Whether the two put their masses on the same values."""
        same = np.isclose(np.array(target.points)[:, None], self.points, rtol=2e-5, atol=1e-12)
        return bool(same.any(axis=1).all())

    def to_json(self) -> dict[str, Any]:
        return {name: list(column) for name, column in vars(self).items() if column}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "CdfTable":
        columns = [saved["points"], saved["cdf"], *([saved["mass"]] if "mass" in saved else [])]
        table = np.array(columns, dtype=float)
        if table.ndim != 2 or not table.size or not np.isfinite(table).all():
            raise ValueError("a saved distribution holds only finite numbers")
        return cls(*map(tuple, table.tolist()))
