"""The true posterior for two parameters."""

import math
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from bayesgrid.common.types import Array
from bayesgrid.distributions import Distribution, UndefinedError
from bayesgrid.inference.joint import axes
from bayesgrid.inference.joint.base import JointDensity, Surface
from bayesgrid.inference.joint.marginal import MarginalDensity, masses_on
from bayesgrid.inference.joint.model import JointModel
from bayesgrid.inference.joint.trouble import Watch
from bayesgrid.numerics.plane import Plane
from bayesgrid.numerics.plane_integral import Integral
from bayesgrid.numerics.plane_mesh import Axis
from bayesgrid.numerics.plane_peaks import ascend
from bayesgrid.numerics.plane_quantiles import ConditionalQuantiles

_AROUND = np.array([[1, 0], [0, 1], [1, 1], [1, -1], [-1, 0], [0, -1], [-1, -1], [-1, 1]])


class ExactJoint(JointDensity):
    """Prior × likelihood, integrated numerically."""

    @np.errstate(all="ignore")
    def __init__(self, model: JointModel) -> None:
        super().__init__(model)
        with Watch(model) as watch:
            self._integral = Integral(Plane(watch.log_product, model.variables), watch.start_checks)
        self._integral.use(Plane(model.log_product, model.variables))
        self._log_total = self._integral.log_total

    def __repr__(self) -> str:
        return "Joint({} and {}, given {})".format(*self.parameters, self.data)

    def _marginal(self, k: int) -> Distribution:
        found, variable = self._integral.marginals[k], self._model.variables[k]
        if variable.listed:
            return masses_on(self._model, k, Axis.of_list(variable.points), found)
        return MarginalDensity(found, f"Marginal({self.parameters[k]})", variable.ends)

    def _given(self, k: int, value: float) -> Distribution:
        model, free = self._model, self._model.variables[1 - k]
        if free.listed:
            return axes.slice_through(model, k, value, Axis.of_list(free.points))
        with Watch(model, f" at {model.names[k]} = {value:g}") as watch:
            curve = self._integral.sweeps[k].conditional(watch.log_product, value)
        name = f"Conditional({model.names[1 - k]}, given {model.names[k]} = {value:g})"
        return MarginalDensity(curve, name, free.ends)

    @cached_property
    def _conditional_quantiles(self) -> ConditionalQuantiles:
        k = int(self._model.is_discrete(1))
        marginal: Any = self._marginals[k]
        quantile = (
            marginal.quantile if self._model.is_discrete(k) else marginal.panels.quick_quantile
        )
        return ConditionalQuantiles(self._integral.sweeps[k], quantile)

    def _pairs(self, p: Array, q: Array) -> tuple[Array, Array]:
        return self._conditional_quantiles.pairs(p, q)

    def _correlation(self) -> float:
        # Even steps in the normal scores reach the tails, on which a covariance depends.
        scores = np.linspace(-5.5, 5.5, 441)
        levels, weights = scipy.special.ndtr(scores), scipy.special.softmax(-(scores**2) / 2)
        p, shares = levels, weights
        for k in filter(self._model.is_discrete, (0, 1)):
            listed: Any = self._marginals[k]
            p, shares = (listed.mass.cumsum() - listed.mass / 2).clip(0, 1), listed.mass
        pair = self._pairs(p.repeat(levels.size), np.tile(levels, p.size))
        covariance = np.cov(pair, aweights=np.outer(shares, weights).ravel(), ddof=0)
        return float(covariance[0, 1] / np.sqrt(covariance.diagonal()).prod())

    @cached_property
    @np.errstate(all="ignore")
    def _surface(self) -> Surface:
        mesh = axes.tabulate(self._model, tuple(map(axes.for_picture, self._marginals)))
        if not mesh.is_ridge(share=0.25):
            return Surface(mesh.axes[0].values[:, None], mesh.axes[1].values, mesh.logs, mesh.mass)
        # Each row runs across the ridge, and no further.
        rows = Axis.uneven(np.unique(self._marginals[0].quantile(axes.LEVELS)))
        p = self._marginals[0].cdf(rows.values)
        low, high = (self._pairs(p, np.full(p.size, q))[1] for q in (1e-5, 1 - 1e-5))
        x, y = rows.values[:, None], np.linspace(low, high, 61).T
        logs = self._model.log_product(x, y)
        mass = np.exp(logs - logs.max()) * (rows.widths * (high - low))[:, None]
        return Surface(x, y, logs, mass / mass.sum())

    def _mode(self) -> Array:
        model, peaks = self._model, self._integral.peaks
        free = tuple(k for k in (0, 1) if not model.is_discrete(k))
        starts = np.column_stack([model.variables[k].value(peaks.places[:, k]) for k in (0, 1)])
        starts = starts[np.argsort(-model.log_product(*starts.T))[:24]]
        places, _, heights = ascend(model.log_product, starts, free, tolerance=1e-11)
        for k in free:  # The search only approaches a peak at the end of a range.
            for end in filter(math.isfinite, model.range_of(k)):
                at_end = np.where(np.arange(2) == k, end, places)
                logs = model.log_product(*at_end.T)
                places[logs > heights], heights = at_end[logs > heights], np.maximum(logs, heights)
        top, level = places[heights.argmax()], heights.max() - 1e-9
        steps = np.array([self._marginals[k].eti(0.5).width / 20 * (k in free) for k in (0, 1)])
        around = _AROUND * steps
        if (model.log_product(*(top + around[around.any(axis=1)]).T) >= level).any():
            raise UndefinedError("There is no single mode: the posterior is flat on top.")
        if (np.abs(places[heights >= level] - top) > steps)[:, free].any():
            raise UndefinedError("There is no single mode: the posterior has equal peaks.")
        return top
