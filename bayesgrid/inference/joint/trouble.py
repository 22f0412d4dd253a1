"""Say why prior × likelihood cannot be integrated. A fault in the model is looked for first."""

import contextlib
import math
from typing import Any

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import UndefinedError
from bayesgrid.inference.joint.model import JointModel
from bayesgrid.numerics import plane
from bayesgrid.numerics.find_mass import NoMassError

_USUAL_PAIRS, _MOST_PAIRS = 7000, 3_000_000


class InaccurateError(UndefinedError):
    """The posterior may exist, but it cannot be integrated to the accuracy that is promised."""


class Watch:
    """Records the pairs that an integral tries in a `with` block, and has the model check them.

    `where` describes a conditional, as in " at std = 2".
    """

    def __init__(self, model: JointModel, where: str = "") -> None:
        self._model, self._where = model, where
        self._tried: list[Array] = []
        self._count, self._next_check = 0, math.inf
        listed = sum(each.points.size for each in model.variables if each.listed)
        self._most = _MOST_PAIRS + 1000 * listed

    def log_product(self, x: Array, y: Array) -> Array:
        """The model's own `log_product`."""
        logs = self._model.log_product(x, y, self._tried)
        if not self._count and logs.max() == -np.inf:
            with contextlib.suppress(NoMassError):  # The search goes on, unless the model is wrong.
                self._model.check(self._tried)
        self._count += logs.size
        if self._count > self._most:
            raise plane.TooRoughError
        if self._count > self._next_check:
            self._model.check(self._tried)
            self.start_checks()
        return logs

    def start_checks(self) -> None:
        """Check on the way, if many more pairs are tried. The highest peak must have been found."""
        self._next_check = max(2 * self._count, _USUAL_PAIRS)

    def __enter__(self) -> "Watch":
        return self

    def __exit__(self, _: Any, error: BaseException | None, __: Any) -> None:
        try:
            if error is None:
                self._model.check(self._tried)
            elif self._where and isinstance(error, NoMassError):
                raise NoMassError(f"The posterior is zero{self._where}, whatever the other value.")
            elif isinstance(error, plane.IntegralError | NoMassError):
                self._model.check(self._tried)
                raise _reason(self._model, error, self._where)
        except ValueError as explained:
            raise explained from None


def _reason(model: JointModel, error: ValueError, where: str) -> ValueError:
    match error:
        case plane.InfiniteMassError(axis=k, end=end):
            advice = "These data cannot make up for such a prior. Use proper priors, or more data."
            if all(prior.is_proper for prior in model.priors):
                advice = "The likelihood has no limit there. Use a prior that keeps away from it."
            return UndefinedError(
                f"The posterior cannot be normalised{where}: its total is infinite as "
                f"{model.names[k]} goes to {end:g}. {advice}"
            )
        case plane.TooNarrowError(axis=k, place=place):
            return InaccurateError(
                f"The posterior for {model.names[k]} is narrower, near {place:g}, than "
                "floating-point numbers can resolve. If that is far from 0, subtract a round "
                "number from the data or the predictor."
            )
        case plane.MissedMassError(share=share):
            return InaccurateError(
                "The posterior cannot be integrated accurately: the two orders of integration give "
                f"totals that differ by {share:.2%}. It may have narrow peaks, or a ridge that "
                "bends sharply. Use bg.grid with bounds=, or choose other parameters."
            )
    reason = (
        f"The posterior cannot be integrated accurately{where}: prior × likelihood has too many "
        "jumps, or too much rounding error."
    )
    if all(prior.is_proper for prior in model.priors):
        return InaccurateError(f"{reason} Use bg.grid with bounds=.")
    return InaccurateError(
        f"{reason} That happens far out when an improper prior leaves the total infinite, so try "
        "proper priors."
    )
