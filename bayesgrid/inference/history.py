"""A posterior remembers its first prior and all its data, and each update starts from those."""

from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Continuous, Discrete, Distribution, Draws, as_distribution
from bayesgrid.models import Data
from bayesgrid.models.combined import combine

Result = TypeVar("Result", bound=Distribution)


def checked(prior: Any, data: Any) -> Any:
    """Return the prior as one of the kit's distributions, after checking both arguments."""
    if isinstance(prior, Data):
        raise TypeError("The prior comes first, then the data.")
    if not isinstance(data, Data):
        raise TypeError(
            "data must say how the observations depend on θ, as a BinomialData or a ModelData "
            f"does, and not be a {type(data).__name__}."
        )
    data.check_one_parameter()
    prior = as_distribution(prior)
    if isinstance(prior, Draws):
        raise TypeError(
            "Draws cannot serve as a prior, since they say nothing of the values between "
            "them. Use the posterior or the grid that they came from."
        )
    return prior


class History(NamedTuple):
    """The first prior, all the data, and the data of each update."""

    prior: Any
    data: Data
    updates: tuple[Data, ...]

    @classmethod
    def of(cls, prior: Distribution, data: Data) -> "History":
        """The history of `prior`, which may itself be a posterior, once updated with `data`."""
        if prior.data:
            return cls(prior.prior, combine(prior.data, data), (*prior._updates, data))
        return cls(prior, data, (data,))

    def record(self, result: Result) -> Result:
        """Store this history on `result`, and return that."""
        result.prior, result.data, result._updates = self
        if check := getattr(self.prior, "_check_update", None):  # A marginal of a Joint has one.
            check(result)
        return result


def data_since(stage: Distribution, posterior: Distribution) -> Data:
    """Return the data that lead from `stage` to `posterior`, or refuse if none do."""
    if stage is posterior.prior:
        return posterior.data
    for done, same in enumerate(_matches_each_stage(stage, posterior)):
        if same:
            return reduce(combine, posterior._updates[done:])
    raise ValueError(
        f"This posterior came from the prior {posterior.prior}, not from {stage}. Leave out "
        "prior=, or work out the posterior of the prior that you mean."
    )


@np.errstate(all="ignore")
def _matches_each_stage(stage: Any, posterior: Any) -> list[bool]:
    first = posterior.prior
    if isinstance(first, Continuous) and isinstance(stage, Continuous):
        x = np.unique(np.concatenate([first.landmarks, stage.landmarks, posterior.data.landmarks]))
        x = np.clip(x, *posterior.parameter_range)
        x = ((x[1:] + x[:-1]) / 2)[np.diff(x) > 1e-9 * np.abs(x[1:])]
        wanted, start, names = stage.log_weight(x), first.log_weight(x), None
    elif isinstance(first, Discrete) and isinstance(stage, Discrete):
        names, listed = first.names, stage.covering(posterior.data.log_weight_on)
        if set(names or ()) != set(stage.names or ()):
            return []
        first = first.covering(posterior.data.log_weight_on)
        x = np.union1d(first.values, listed.values)
        wanted, start = np.log(listed.pmf(names or x)), np.log(first.pmf(names or x))
    else:
        return []

    def stages(logs: Array) -> Iterator[Array]:
        for update in posterior._updates:
            yield logs
            logs = logs + update.log_weight_on(x, names)

    return [proportional(wanted, logs) for logs in stages(start)]


@np.errstate(all="ignore")
def proportional(logs: Array, others: Array) -> bool:
    """Return whether two arrays of logs differ by a constant, wherever neither underflows."""
    a, b = (np.maximum(x - x.max(), -600) for x in (logs, others))
    return np.allclose(a, b, rtol=1e-6, atol=1e-6 + 1e-14 * abs(others.max()))
