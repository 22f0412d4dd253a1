"""One parameter of a joint posterior, as an ordinary distribution."""

import inspect
import warnings

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Discrete, Distribution, Normal
from bayesgrid.distributions.base import Seed
from bayesgrid.distributions.discrete import normalised
from bayesgrid.distributions.internal.integrated import Integrated
from bayesgrid.inference.discrete_posterior import DiscretePosterior, Grid
from bayesgrid.inference.grid_warnings import BLURRED, GridWarning
from bayesgrid.inference.joint.model import JointModel
from bayesgrid.inference.joint.priors import Dependent, log_height
from bayesgrid.numerics.plane_curve import Curve
from bayesgrid.numerics.plane_mesh import Axis

_REMEDY = (
    "Update the joint posterior itself, with a model that names both parameters, and take the "
    "marginal last."
)


class MarginalDensity(Integrated):
    """A marginal or conditional density, from the polynomials that were fitted to its log."""

    def __init__(self, curve: Curve, name: str, limits: tuple[float, float]) -> None:
        super().__init__(curve, curve.support, curve.points, np.empty(0), name)
        self._curve, self.parameter_range = curve, limits

    def _random_stream(self, seed: Seed) -> tuple[np.random.Generator, object]:
        # The last digits depend on where the lines fell, which may differ between platforms.
        low, high = self.quantile([0.3183, 0.7854]).tolist()
        width = float(f"{high - low:.2e}") or 1
        return Normal(round(low / width, 2), width)._random_stream(seed)

    def _check_update(self, posterior: Distribution) -> None:
        """Warn if, as a prior, this has given a posterior in tails that were not worked out."""
        low, high = self._curve.accurate
        if (beyond := 1 - posterior.prob(at_least=low, at_most=high)) > 1e-4:
            _warn(
                f"The prior, {self}, was worked out from {low:.4g} to {high:.4g}, and these data "
                f"move {beyond:.1%} of the posterior beyond that, where it may be wrong. {_REMEDY}",
                UserWarning,
            )


class MarginalGrid(Grid):
    """A marginal or conditional on a joint grid's evenly spaced values."""

    def _check_update(self, posterior: Discrete) -> None:
        """Warn if, as a prior, this has cut off or blurred the posterior."""
        room = np.abs(np.subtract(self.support, self.parameter_range)) > self.step
        if (posterior.mass[[0, -1]] > 1e-4)[room].any() or posterior.mass.max() > BLURRED:
            _warn(
                f"The prior, {self}, is too short or too coarse for these data, so the posterior "
                "is cut off or blurred. Take the marginal from bg.posterior, and not from a grid.",
                GridWarning,
            )


def _warn(message: str, kind: type[Warning]) -> None:
    """Point at the user's own line, by whichever route the update came."""
    modules = [each.frame.f_globals.get("__name__", "") for each in inspect.stack(0)]
    depth = max(k for k, name in enumerate(modules) if name.startswith("bayesgrid.inference"))
    warnings.warn(message, kind, stacklevel=depth + 3)  # The progress decorator is one more.


def masses_on(model: JointModel, k: int, axis: Axis, log_totals: Array) -> Discrete:
    """Return a parameter's distribution, from prior × likelihood added up at each of its values."""
    prior, values = model.priors[k], axis.values
    # For its table: the likelihood, averaged over the other parameter's prior.
    log_prior = np.full(values.size, np.nan)
    if not isinstance(prior, Dependent):
        log_prior = log_height(prior, values)
    log_likelihood = log_totals - log_prior + model.data.log_offset
    kind = DiscretePosterior if axis.listed else MarginalGrid
    result = kind(values, *normalised(log_totals), log_prior, log_likelihood)
    result._widths = None if axis.listed else axis.widths
    if not axis.listed:
        result.parameter_range = model.range_of(k)
    return result
