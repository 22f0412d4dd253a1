"""One parameter of a joint grid, as an ordinary distribution."""

import math

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Discrete
from bayesgrid.distributions.continuous import too_heavy
from bayesgrid.distributions.discrete import normalised
from bayesgrid.inference.discrete_posterior import DiscretePosterior, Grid
from bayesgrid.inference.joint.model import JointModel, log_height
from bayesgrid.numerics.plane_mesh import Mesh


@np.errstate(all="ignore")
def marginal_of(model: JointModel, mesh: Mesh, k: int, tail_power: float) -> Continuous | Discrete:
    """Add up the table over the other parameter."""
    axis, other = mesh.axes[k], mesh.axes[1 - k]
    if not (axis.step or axis.listed):
        return UnevenMarginal(mesh, k, tail_power)
    logs = mesh.logs.T if k else mesh.logs
    tops = np.nan_to_num(logs.max(axis=1), neginf=0)  # Taken out, so that no row underflows.
    log_totals = tops + np.log(np.exp(logs - tops[:, None]) @ other.widths)
    # For its table: the likelihood, averaged over the other parameter's prior.
    log_prior = log_height(model.priors[k], axis.values)
    log_likelihood = log_totals - log_prior + model.data.log_offset
    kind = DiscretePosterior if axis.listed else Grid
    marginal = kind(axis.values, *normalised(log_totals), log_prior, log_likelihood)
    marginal._widths = None if axis.listed else axis.widths
    return marginal


class UnevenMarginal(Continuous):
    """A `density` at unevenly spaced `values`, joined by straight lines.

    Bare masses would mislead here, since a point has more of it wherever the steps are longer.
    """

    route = "grid"

    def __init__(self, mesh: Mesh, k: int, tail_power: float) -> None:
        self.values, self.mass = mesh.axes[k].values, mesh.margins[k]
        self.density = self.mass / mesh.axes[k].widths
        self.support = float(self.values[0]), float(self.values[-1])
        self._tail_power, self._mean_and_std = tail_power, mesh.moments(k)
        self._gaps = np.diff(self.values)
        self._slopes = np.diff(self.density) / self._gaps
        areas = (self.density[1:] + self.density[:-1]) / 2 * self._gaps
        self._below = np.append(0, np.cumsum(areas))
        self._above = np.append(np.cumsum(areas[::-1])[::-1], 0)

    def __repr__(self) -> str:
        return f"Grid({self.values.size:,} unevenly spaced points)"

    def mean(self) -> float:
        if self._tail_power < 1.05:
            raise too_heavy("mean")
        return self._mean_and_std[0]

    def std(self) -> float:
        if self._tail_power < 2.05:
            raise too_heavy("standard deviation")
        return self._mean_and_std[1]

    def _trace(self) -> Array:
        return self.values

    def _logpdf(self, x: Array) -> Array:
        return np.log(np.interp(x, self.values, self.density))

    def _locate(self, x: Array) -> tuple[Array, np.ndarray, Array]:
        """`x` within the support, the gap that holds it, and the density there."""
        x = np.clip(x, *self.support)
        gap = self.values[1:-1].searchsorted(x, "right")
        return x, gap, np.interp(x, self.values, self.density)

    def _cdf(self, x: Array) -> Array:
        x, gap, height = self._locate(x)
        area = (x - self.values[gap]) * (self.density[gap] + height) / 2
        return np.minimum((self._below[gap] + area) / self._below[-1], 1)

    def _sf(self, x: Array) -> Array:
        x, gap, height = self._locate(x)
        area = (self.values[gap + 1] - x) * (self.density[gap + 1] + height) / 2
        return np.minimum((self._above[gap + 1] + area) / self._above[0], 1)

    def _quantile(self, p: Array) -> Array:
        target = p * self._below[-1]
        gap = self._below[1:-1].searchsorted(target)
        area, start = target - self._below[gap], self.density[gap]
        # The area under a straight line is quadratic in the distance along it.
        end = np.sqrt(np.maximum(start**2 + 2 * self._slopes[gap] * area, 0))
        distance = np.nan_to_num(2 * area / (start + end), posinf=math.inf)
        return self.values[gap] + np.minimum(distance, self._gaps[gap])
