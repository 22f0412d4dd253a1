"""The normal approximation to a posterior for two parameters."""

import math
from typing import Any

import numpy as np
import scipy

from bayesgrid.common.types import Array
from bayesgrid.distributions import Normal, UndefinedError
from bayesgrid.inference.joint.base import Joint, JointDensity, Surface
from bayesgrid.inference.joint.exact import ExactJoint
from bayesgrid.inference.joint.model import JointModel
from bayesgrid.numerics.derivatives import curvature
from bayesgrid.numerics.plane_peaks import derivatives


class BivariateNormal(JointDensity):
    """Two parameters that are jointly normal. `model` is the one that this approximates."""

    def __init__(self, model: JointModel, means: Array, covariance: Array) -> None:
        super().__init__(model)
        self._means, self._covariance = means, covariance
        self._stds = np.sqrt(covariance.diagonal())

    def __repr__(self) -> str:
        parts = (f"{name}: {self.marginal(name)}" for name in self.parameters)
        return f"Joint({'; '.join(parts)}; correlation {self._correlation():.6g})"

    def _updated(self, data: Any) -> JointModel:
        normal = scipy.stats.multivariate_normal(self._means, self._covariance, allow_singular=True)
        return JointModel.of({self.parameters: normal}, data)

    def _marginal(self, k: int) -> Normal:
        return Normal(self._means[k], self._stds[k])

    def _regression(self, k: int, value: Any) -> tuple[Any, float]:
        """The other parameter's mean and standard deviation, when parameter `k` is known."""
        score, rho = (value - self._means[k]) / self._stds[k], self._correlation()
        std = self._stds[1 - k]
        return self._means[1 - k] + rho * std * score, std * math.sqrt(1 - rho**2)

    def _given(self, k: int, value: float) -> Normal:
        return Normal(*self._regression(k, value))

    def _mode(self) -> Array:
        return self._means

    def _correlation(self) -> float:
        return float(self._covariance[0, 1] / self._stds.prod())

    def _pairs(self, p: Array, q: Array) -> tuple[Array, Array]:
        x = self._means[0] + self._stds[0] * scipy.special.ndtri(p)
        mean, std = self._regression(0, x)
        return x, mean + std * scipy.special.ndtri(q)

    @property
    def _surface(self) -> Surface:
        scores = np.linspace(-5, 5, 201)
        x = self._means[0] + self._stds[0] * scores[:, None]
        mean, std = self._regression(0, x)
        logs = -(scores[:, None] ** 2 + scores**2) / 2
        return Surface(x, mean + std * scores, logs, scipy.special.softmax(logs))


@np.errstate(all="ignore")
def joint_normal_approximation(joint: Joint) -> Joint:
    """Return the normal with the true posterior's mode, and its curvature there."""
    model = joint._model
    for k in filter(model.is_discrete, (0, 1)):
        raise UndefinedError(
            f"{model.names[k]} has no density, and so no curvature. Use the posterior itself."
        )
    if isinstance(joint, BivariateNormal):
        return joint
    truth = joint if isinstance(joint, ExactJoint) else ExactJoint(model)
    mode, widths = truth._mode(), np.array(truth._integral.widths_at_peak)
    noise = 1e-12 + 1e-15 * abs(truth._log_total)

    def bend(direction: Array) -> float:
        def along(t: Array) -> Array:
            return model.log_product(*(mode + np.multiply.outer(t, direction)).T)

        return curvature(along, 0.0, 1.0, noise)

    # A rough Hessian gives two directions along and across any ridge, each one width long.
    roughly, directions = np.linalg.eigh(
        -derivatives(model.log_product, mode[None], widths[None])[1][0]
    )
    if roughly.min() > 0:
        steps = widths[:, None] * directions / np.sqrt(roughly)
        first, second, both = map(bend, (*steps.T, steps.sum(axis=1)))
        mixed = (both - first - second) / 2
        if first * second > mixed**2:
            inverse = np.linalg.inv([[first, mixed], [mixed, second]])
            return BivariateNormal(model, mode, steps @ inverse @ steps.T)
    place = " and ".join(f"{name} = {x:g}" for name, x in zip(model.names, mode, strict=True))
    raise UndefinedError(
        f"The mode, where {place}, is at an edge or a kink, so it has no curvature for a normal "
        "to match. Use the posterior itself."
    )
