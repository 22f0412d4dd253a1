"""A likelihood that the user writes out: as a function of θ, or as a number for each hypothesis."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.functions import NO_NUMBER, REJECTIONS, Errors
from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Distribution
from bayesgrid.distributions.internal.listed import Names
from bayesgrid.models.base import Data, Priors, Range
from bayesgrid.models.custom.user_model import UserModel


class Likelihood(UserModel):
    """The probability of the data as any function of θ, for data that fit no other model.

    Parameters
    ----------
    function : callable or dict
        Gives the likelihood of all the data at one θ. With two arguments it needs a dict
        of two priors. A dict gives the likelihood under each value or named hypothesis
        of a `Discrete` prior.
    log : bool, default False
        Whether it gives the log likelihood, which does not round to zero with much data.
    bounds : (float, float), optional
        The range of θ. By default a posterior covers the values at which the function gives a
        number. `evidence` and prior odds ask for `bounds` if the prior goes beyond those.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> from scipy import stats
    >>> fewer_than_3_of_10 = bg.Likelihood(lambda theta: stats.binom.cdf(2, 10, theta))
    >>> round(bg.posterior(bg.Beta(4, 4), fewer_than_3_of_10).mean(), 4)
    0.3047
    >>> bowls = bg.Discrete({"bowl 1": 1, "bowl 2": 1})
    >>> vanilla = bg.Likelihood({"bowl 1": 0.75, "bowl 2": 0.5})
    >>> round(bg.posterior(bowls, vanilla).pmf("bowl 1"), 4)
    0.6
    """

    size, cost = 1, 30
    _table: dict[Any, float] | None = None
    _times = 1  # How often the same data have been seen, after several updates.

    def __init__(
        self,
        function: Callable[..., Any] | Mapping[Any, float],
        log: bool = False,
        bounds: tuple[float, float] | None = None,
    ) -> None:
        if not isinstance(log, bool):
            raise TypeError(f"log must be True or False, not {log!r:.60}.")
        self.log = log
        if hasattr(function, "items"):
            self._table = {
                key: checks.number(x, f"The likelihood of {key!r}", infinite=log)
                for key, x in function.items()
            }
            function = self._table.__getitem__
            self.hypotheses = tuple(self._table)
        if not callable(function):
            raise TypeError(
                "Give a function, as in Likelihood(lambda theta: theta**2), or a dict with a "
                "number for each hypothesis, as in Likelihood(dict(zip(values, likelihoods)))."
            )
        super().__init__(function, bounds)

    def __repr__(self) -> str:
        shown = "function" if self._table is None else f"{len(self._table):,} hypotheses"
        times = f" × {self._times:,}" * (self._times > 1)
        return f"Likelihood({shown}{', log=True' * self.log}){times}"

    def _logs(self, results: Array) -> Array:
        return self._times * (results if self.log else np.log(np.maximum(results, 0)))

    def total(self, *theta: Array, tolerated: Errors = REJECTIONS) -> Array:
        return self._logs(self._function.at_each(*theta, tolerated=tolerated))

    @property
    def landmarks(self) -> Array:
        return np.empty(0)

    def _total_at(self, *theta: Any) -> float:
        result = np.array([self._function.at_one(*theta)])
        self._check_sign(result, theta)
        return float(self._logs(result)[0])

    @np.errstate(all="ignore")
    def log_weight_on(self, values: Array, names: Names = None) -> Array:
        if self._table is None:
            return super().log_weight_on(values, names)
        hypotheses = names or values.tolist()
        results = _looked_up(self._table, hypotheses)
        self._check_sign(results, hypotheses)
        return self._logs(results)

    def range_under(self, prior: Distribution, *, certain: bool = False) -> Range:
        if self._table is None:
            return super().range_under(prior, certain=certain)
        if isinstance(prior, Continuous):
            raise TypeError(
                "A dict of likelihoods goes with a Discrete prior on the same hypotheses. For a "
                "continuous prior, give a function of θ."
            )
        return self._stated

    def check(self, priors: Priors, theta: Sequence[Array], logs: Array) -> None:
        if self._table is None:
            super().check(priors, theta, logs)

    def _find_mistake(self, theta: Sequence[Array], logs: Array) -> None:
        if not self.log and (zero := logs == -np.inf).any():
            theta = [x[zero] for x in theta]
            places = theta[0] if len(theta) == 1 else np.transpose(theta)
            self._check_sign(self._function.at_each(*theta, tolerated=NO_NUMBER), places.tolist())

    def _check_sign(self, results: Array, places: Any) -> None:
        # A difference of two probabilities can be negative by rounding alone.
        if not self.log and (negative := results < -1e-15).any():
            first = negative.argmax()
            raise ValueError(
                f"A likelihood cannot be negative, but it is {results[first]:g} at "
                f"{places[first]!r}. For a log likelihood, add log=True. If θ cannot take that "
                "value, give bounds=."
            )

    def pooled(self, other: Data) -> Data | None:
        if not isinstance(other, Likelihood) or self._table is not None:
            return None
        if (self._function, self.log, self._given) != (other._function, other.log, other._given):
            return None
        both = copy.copy(self)
        both.__dict__["_times"] = self._times + other._times
        both.__dict__.pop("_at_probes", None)
        return both

    def in_brief(self) -> str:
        return "these data"


def _looked_up(table: dict[Any, float], hypotheses: Any) -> Array:
    """The dict's numbers in the prior's order. Values may differ by rounding."""

    def label(key: Any) -> Any:
        return key if isinstance(key, str) else float(f"{key:.12g}")

    given = {label(key): x for key, x in table.items()}
    if missing := [key for key in hypotheses if label(key) not in given]:
        raise ValueError(
            f"The likelihood has no entry for the prior's {str(missing)[1:-1]:.200}. "
            f"Its entries are {str(list(table))[1:-1]:.200}."
        )
    return np.array([given[label(key)] for key in hypotheses])
