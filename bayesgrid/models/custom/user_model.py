"""What `ModelData` and `Likelihood` share: a user's function, and the range of θ that it takes."""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.common import checks
from bayesgrid.common.functions import NO_NUMBER, REJECTIONS, Errors, SavedFunction
from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Distribution
from bayesgrid.distributions.base import elementwise
from bayesgrid.distributions.continuous import log_within
from bayesgrid.distributions.internal.integrated import Integrated
from bayesgrid.distributions.internal.listed import Names
from bayesgrid.models.base import Data, Priors, Range
from bayesgrid.models.custom import ranges, search, zeros
from bayesgrid.models.custom.long_sums import Terms
from bayesgrid.models.custom.ranges import PROBES, WHOLE_LINE

_NEGLIGIBLE = 1e-9  # Prior probability that changes no odds, whether or not it is cut off.


class UserModel(Data):
    """Data whose likelihood comes from a function that can only be probed.

    A search tries values of θ far from those that the function was written for. So `log_weight`
    gives -inf where the function raises an error, and `check` raises that error if it matters.
    """

    has_one_peak = False
    log = False  # Whether the user took the log, so that its terms cannot be examined.
    _given: Range | None = None  # The range of θ, if the user stated it.
    _last_range: tuple[Continuous | None, Range] = (None, WHOLE_LINE)

    def __init__(self, function: Callable[..., Any], bounds: Range | None) -> None:
        self._function = SavedFunction(function)
        self.parameters = names = self._function.argument_names()
        if len(names) > 2:
            raise TypeError(
                f"The function has {len(names)} parameters ({', '.join(names)}), and the kit "
                "takes one or two. For more, use a sampler such as PyMC or Stan."
            )
        if bounds is not None and len(names) > 1:
            raise TypeError("With two parameters, the priors give the range. Leave out bounds=.")
        if bounds is not None:
            self._given = checks.ordered(*checks.pair(bounds, "bounds"), infinite=True)
        self._stated = self._given or WHOLE_LINE

    # The likelihood

    @abstractmethod
    def total(self, *theta: Array, tolerated: Errors = REJECTIONS) -> Array:
        """Return the log likelihood for flat arrays, with NaN where the function gives none."""

    @abstractmethod
    def _total_at(self, *theta: Any) -> float:
        """The log likelihood at one value of each parameter, or under one name."""

    @property
    @abstractmethod
    def cost(self) -> float:
        """The time that one θ takes, in density evaluations."""

    def _log_likelihood(self, *theta: Array) -> Array:
        if len(theta) == 1:
            theta = (np.clip(theta[0], *self._smooth_range),)
        return self.total(*theta)

    def log_weight(self, *theta: Array) -> Array:
        if len(theta) > 1:
            return super().log_weight(*theta)
        return log_within(self._log_likelihood, theta[0], self._stated)

    def log_weight_on(self, values: Array, names: Names = None) -> Array:
        if not names:
            return log_within(self.total, values, self._stated)
        logs = np.array([self._total_at(name) for name in names])
        if np.isnan(logs).any():
            name = names[np.isnan(logs).argmax()]
            raise ValueError(f"The likelihood of {name!r} is NaN. Is a value missing?")
        return logs

    def log_likelihood(self, theta: ArrayLike) -> Any:
        self.check_one_parameter()
        return elementwise(self._examined_log_weight, theta)

    def _examined_log_weight(self, theta: Array) -> Array:
        logs = self.log_weight(theta)
        self.examine(theta[(logs == -np.inf) & np.isfinite(theta)])
        return logs

    def terms(self) -> Terms:
        """Return `log_weight` as a sum of terms."""
        return search.one_term(self, self.cost)

    def times(self, prior: Continuous, support: Range) -> Integrated:
        return search.times(self, [self], self.terms(), prior, support)

    # The range of θ

    def _probe(self, *theta: Array) -> Array:
        """The log likelihood at values that no prior need allow, where any error means NaN."""
        return self.total(*theta, tolerated=(Exception,))

    @cached_property
    @np.errstate(all="ignore")
    def _at_probes(self) -> Array:
        result = np.full(PROBES.size, np.nan)
        inside = (self._stated[0] <= PROBES) & (self._stated[1] >= PROBES)
        result[inside] = self._probe(PROBES[inside])
        return result

    @cached_property
    @np.errstate(all="ignore")
    def _smooth_range(self) -> Range:
        """Beyond this range the likelihood has levelled off, and is taken to stay level."""
        if math.isfinite(self._stated[1] - self._stated[0]):
            return WHOLE_LINE
        return ranges.smooth_range(self._probe, self._at_probes, self.overflows)

    @cached_property
    @np.errstate(all="ignore")
    def bounds(self) -> Range:  # type: ignore[override]
        if self._given or len(self.parameters) > 1:
            return self._stated
        return ranges.accepted_range(self._probe, PROBES, self._at_probes, self._is_outside)

    def _is_outside(self, theta: float) -> bool:
        """Whether a NaN at `theta` is the function's own answer, with no mistake or overflow."""
        try:
            self._find_mistake([np.array([theta])], np.array([self._total_at(np.float64(theta))]))
        except Exception:
            return False
        return not self.overflows(theta)

    @np.errstate(all="ignore")
    def range_under(self, prior: Distribution, *, certain: bool = False) -> Range:
        if self._given:
            return self._given
        if not isinstance(prior, Continuous):
            if certain and not getattr(prior, "names", None):
                self._ask_about_values(prior)
            return WHOLE_LINE
        if self._last_range[0] is not prior:
            self.__dict__["_last_range"] = prior, self._find_range(prior)
        if certain:
            self._ask_about_ends(prior, *self._last_range[1])
        return self._last_range[1]

    def _find_range(self, prior: Continuous) -> Range:
        if not np.isnan(self._at_probes).any():
            return WHOLE_LINE
        # The probes are far apart, and can miss a range such as 40 to 50.
        x = np.append(prior.landmarks, self.landmarks)
        if self.bounds != WHOLE_LINE:
            x = x[(x < self.bounds[0]) | (x > self.bounds[1])]
        logs = self._probe(x)
        if np.isnan(logs).all():
            return self.bounds
        x, first = np.unique(np.append(PROBES, x), return_index=True)
        logs = np.append(self._at_probes, logs)[first]
        return ranges.accepted_range(self._probe, x, logs, self._is_outside)

    def _ask_about_ends(self, prior: Continuous, low: float, high: float) -> None:
        """Refuse if the prior goes beyond an end that may be only where the likelihood is zero."""
        for tail, level in ((prior.cdf(low), 0), (prior.sf(high), 1)):
            beyond = prior.quantile(abs(level - tail / 2)) if tail > _NEGLIGIBLE else None
            if beyond is not None and not self._has_no_distribution(beyond):
                raise _which_is_meant(low, high)

    def _ask_about_values(self, prior: Any) -> None:
        """The same for a prior with masses, or for draws."""
        x = np.unique(prior.covering(self.log_weight_on).values)
        first, last = np.isnan(self.total(x[[0, -1]]))
        if (first or last) and (taken := x[~np.isnan(self.total(x))]).size:
            low, high = taken[0], taken[-1] if last else prior.support[1]
            if prior.prob(at_least=low, at_most=high) < 1 - _NEGLIGIBLE:
                raise _which_is_meant(low, high)

    def check_defined(self, theta: Sequence[Array]) -> None:
        self.examine(*theta)
        if (undefined := np.isnan(self.total(*theta))).any():
            place = zip(self.parameters, np.transpose(theta)[undefined][0], strict=True)
            raise ValueError(
                f"The model gives no number at {', '.join(f'{n} = {x:.4g}' for n, x in place)}, "
                "which the priors allow, and the evidence depends on why. If the parameters "
                "cannot take such values, use priors that rule them out: one may depend on the "
                "other. If the data rule them out, give a likelihood of 0 there."
            )

    def _has_no_distribution(self, theta: float) -> bool:
        """Whether the model is known not to exist at `theta`, whatever the data."""
        return False

    # Trouble

    def check(self, priors: Priors, theta: Sequence[Array], logs: Array) -> None:
        zeros.check(self, [self], priors, theta, logs)

    def examine(self, *theta: Array) -> None:
        """Raise the function's own error at these θ, or one for a mistake that it shows there."""
        inside = (theta[0] >= self._stated[0]) & (theta[0] <= self._stated[1])
        theta = tuple(x[inside] for x in theta)
        try:
            logs = self.total(*theta, tolerated=NO_NUMBER)
        except REJECTIONS as error:
            how = "give bounds=" if len(theta) == 1 else "use priors that rule them out"
            error.add_note(f"If the model takes no such values, {how}.")
            raise
        self._find_mistake(theta, logs)

    @abstractmethod
    def _find_mistake(self, theta: Sequence[Array], logs: Array) -> None:
        """Refuse if a mistake in the model explains these `logs`, which are not finite."""

    def overflows(self, *theta: float) -> bool:
        """Return whether the function's calculation overflows or underflows at `theta`."""
        try:
            with np.errstate(all="ignore", over="raise", under="raise"):
                self._function(*map(np.float64, theta))
        except Exception as error:
            return isinstance(error, FloatingPointError | OverflowError)
        return False

    def rounding_error(self, theta: Array) -> float:
        """Return the most that rounding is known to move the log likelihood at these θ."""
        return 0.0

    def why_impossible(self, *theta: Array) -> str:
        """Return a sentence that may explain a likelihood of zero at all of these θ."""
        if np.isnan(self.total(*theta)).all():
            return (
                "The model rejects every θ that was tried. Check its parameters for missing "
                f"values. {zeros.USE_DISCRETE}"
            )
        return ""


def _which_is_meant(low: float, high: float) -> ValueError:
    return ValueError(
        f"The function gives a number only for θ from {low:.6g} to {high:.6g}, but the prior goes "
        "further, and the answer depends on why. If θ cannot lie outside that range, give "
        f"bounds=({low:.6g}, {high:.6g}) with the function, and the prior is cut to it. If the "
        "data rule those values out, so that their likelihood is 0, give bounds=(-inf, inf), "
        "or θ's true range.".replace("inf", "np.inf")
    )
