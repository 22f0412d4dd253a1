"""The verbs that a posterior for two parameters answers, whichever route it came by."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.progress import shows_progress
from bayesgrid.common.types import Array, Immutable
from bayesgrid.distributions import Distribution, UndefinedError
from bayesgrid.distributions.base import MOST_DRAWS, Seed
from bayesgrid.inference.joint.draws import JointDraws, random_stream
from bayesgrid.inference.joint.model import JointModel
from bayesgrid.inference.joint.priors import Dependent
from bayesgrid.numerics.plane_quantiles import lattice

if TYPE_CHECKING:
    import pandas as pd

_ON_GRIDS_ONLY = (
    "Only a grid has {}, and this posterior is not on one. Use bg.grid in place of bg.posterior."
)


class Surface(NamedTuple):
    """A table to draw contours from. `x` is a column, and `y` a row or a whole table."""

    x: Array
    y: Array
    log_density: Array
    mass: Array


class Joint(Immutable, ABC):
    """A posterior for two parameters. `posterior`, `grid` and `normal_approximation` make one.

    Attributes
    ----------
    parameters : (str, str)
        The names, in the order of the priors.
    route : str
        ``"exact"`` or ``"grid"``.
    prior, data
        What it was made from. After several updates, the first priors and all the data.
    values : dict of str to numpy.ndarray
        On a grid, each parameter's values.
    mass : numpy.ndarray
        On a grid, the probability of each pair: a row for each value of the first parameter,
        and a column for each value of the second.
    log_density : numpy.ndarray
        On a grid, the log of the posterior's height at each pair, less that of the highest.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> priors = {"mean": bg.Normal(10, 5), "std": bg.Uniform(0, 5)}
    >>> joint = bg.posterior(priors, bg.NormalData([9.1, 10.4, 8.7, 11.2, 9.9, 10.8, 9.5, 10.1]))
    >>> round(joint.marginal("mean").std(), 2), round(joint.given(std=0.5).std(), 2)
    (0.39, 0.18)
    """

    route = "exact"

    def __init__(self, model: JointModel) -> None:
        self._model, self.parameters, self.data = model, model.names, model.data
        self._pairings: dict[object, object] = {}  # A token for each seeded call of `sample`.

    @abstractmethod
    def _marginal(self, k: int) -> Distribution:
        """A new distribution for the first (0) or the second (1) parameter."""

    @abstractmethod
    def _given(self, k: int, value: float) -> Distribution:
        """The distribution of the other parameter, when parameter `k` has this value."""

    @abstractmethod
    def _mode(self) -> Array: ...

    @abstractmethod
    def _correlation(self) -> float: ...

    @abstractmethod
    def _draw(self, size: int, rng: np.random.Generator) -> tuple[Array, Array]: ...

    @property
    @abstractmethod
    def _atoms(self) -> tuple[Array, Array, Array]:
        """Pairs of values that stand for the whole distribution, and the probability of each."""

    @property
    @abstractmethod
    def _surface(self) -> Surface: ...

    def _updated(self, data: Any) -> JointModel:
        """The model that has this as its prior."""
        return self._model.adding(data)

    @property
    def prior(self) -> dict[str, Any]:
        priors = (p.function if isinstance(p, Dependent) else p for p in self._model.priors)
        return dict(zip(self.parameters, priors, strict=True))

    def __getattr__(self, name: str) -> Any:
        if name in ("values", "mass", "log_density"):
            raise AttributeError(_ON_GRIDS_ONLY.format(f".{name}"))
        if not name.startswith("_") and callable(getattr(Distribution, name, None)):
            raise AttributeError(
                f"{name}() is for one parameter at a time, as in "
                f'joint.marginal("{self.parameters[0]}").{name}().'
            )
        raise AttributeError(f"A Joint has no attribute {name!r}.")

    @cached_property
    @np.errstate(all="ignore")
    def _marginals(self) -> list[Distribution]:
        marginals = [self._marginal(k) for k in (0, 1)]
        for name, marginal in zip(self.parameters, marginals, strict=True):
            # So that the two are never combined as if independent.
            marginal._made_from, marginal._parameter_name = (self,), name
        return marginals

    def marginal(self, name: str) -> Distribution:
        """Return the distribution of one parameter, with the other added up.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> priors = {"mean": bg.Normal(10, 5), "std": bg.Discrete({1: 1, 2: 1})}
        >>> round(bg.posterior(priors, bg.NormalData([9.1, 10.4, 8.7])).marginal("std").pmf(1), 2)
        0.69
        """
        return self._marginals[self._model.position(name)]

    @shows_progress
    @np.errstate(all="ignore")
    def given(self, **known: float) -> Distribution:
        """Return the distribution of one parameter when the other is known, as in ``given(std=8)``.

        On a grid, the known value need not be a grid value.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> priors = {"mean": bg.Normal(0, 1), "std": bg.Uniform(0, 5)}
        >>> round(bg.posterior(priors, bg.NormalData([1, 2, 3])).given(std=1).mean(), 3)
        1.5
        """
        if len(known) != 1:
            first, second = self.parameters
            raise TypeError(f"Give the value of one parameter: {first}= or {second}=.")
        ((name, value),) = known.items()
        k, value = self._model.position(name), checks.number(value, name)
        self._model.check_allows(k, value)
        return self._given(k, value)

    @shows_progress
    @np.errstate(all="ignore")
    def mode(self) -> dict[str, float]:
        """Return the most probable pair of values, by name.

        On a grid that you chose, it is the pair with the most mass. Otherwise it is the
        density's own peak.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> priors = {"mean": bg.Uniform(0, 9), "std": bg.Uniform(0, 9)}
        >>> mode = bg.posterior(priors, bg.NormalData([1, 1, 5, 5])).mode()
        >>> round(mode["mean"], 3), round(mode["std"], 3)
        (3.0, 2.0)
        """
        return dict(zip(self.parameters, self._mode().tolist(), strict=True))

    @shows_progress
    @np.errstate(all="ignore")
    def correlation(self) -> float:
        """Return the posterior correlation of the two parameters.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> priors = {"mean": bg.Normal(0, 1), "std": bg.Uniform(0, 9)}
        >>> round(bg.posterior(priors, bg.NormalData([2, 3, 4])).correlation(), 1)
        -0.5
        """
        for name in self.parameters:
            if not self.marginal(name).std():
                raise UndefinedError(f"There is no correlation, since {name} has only one value.")
        return self._correlation()

    @shows_progress
    @np.errstate(all="ignore")
    def prob(self, event: Callable[..., Any]) -> float:
        """Return the probability of the pairs for which `event`, a function of both, is true.

        On a grid that you chose, it is the sum of those pairs' masses. Otherwise it is within
        0.001 of the true probability.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> priors = {"mean": bg.Normal(10, 5), "std": bg.Uniform(0, 5)}
        >>> joint = bg.posterior(priors, bg.NormalData([9.1, 10.4, 8.7, 11.2, 9.9, 10.8]))
        >>> round(joint.prob(lambda mean, std: mean > 10 * std), 1)
        0.3
        """
        if not callable(event):
            raise TypeError(
                "Give a function, as in lambda {0}, {1}: {0} > {1}.".format(*self.parameters)
            )
        *pair, mass = self._atoms
        arguments = {
            name: pair[self._model.position(name)].copy()
            for name, argument in inspect.signature(event).parameters.items()
            if name in self.parameters or argument.default is argument.empty
        }
        try:
            holds = np.asarray(event(**arguments))
        except (TypeError, ValueError):
            holds = np.empty(0)
        if holds.shape != mass.shape:  # It uses `and`, `if`, the math module or np.all.
            holds = np.vectorize(event)(**arguments)
        if holds.dtype != bool:
            raise TypeError("The function must give True or False, as a comparison does.")
        return min(float(mass.sum(where=holds)), 1.0)

    @shows_progress
    @np.errstate(all="ignore")
    def sample(self, size: int, seed: Seed = None) -> JointDraws:
        """Return `size` independent pairs. Arithmetic on the two sets of draws goes pair by pair.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> priors = {"mean": bg.Normal(10, 5), "std": bg.Uniform(0, 5)}
        >>> joint = bg.posterior(priors, bg.NormalData([9.1, 10.4, 8.7, 11.2, 9.9, 10.8]))
        >>> draws = joint.sample(10_000, seed=1)
        >>> round((draws["std"] / draws["mean"]).median(), 2)
        0.12
        """
        size = checks.whole(size, "The number of draws", least=1, most=MOST_DRAWS)
        rng, stream = random_stream(self._marginals, seed)
        pairing = self._pairings.setdefault((stream, size), object()) if stream else object()
        return JointDraws(self._marginals, self._draw(size, rng), stream, pairing)

    def table(self) -> "pd.DataFrame":
        """Return a grid's working as a DataFrame, with a row for each pair of values.

        The columns are the two parameters, prior, likelihood, unnormalized and posterior. A grid
        with uneven steps also has the `area` by which each product is weighted.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> priors = {"mean": bg.Discrete({0: 1, 1: 1}), "std": bg.Discrete({1: 1, 2: 1})}
        >>> bg.grid(priors, bg.NormalData([0])).table().round(3)
           mean  std  prior  likelihood  unnormalized  posterior
        0   0.0  1.0   0.25       0.399         0.100      0.392
        1   0.0  2.0   0.25       0.199         0.050      0.196
        2   1.0  1.0   0.25       0.242         0.060      0.238
        3   1.0  2.0   0.25       0.176         0.044      0.173
        """
        raise TypeError(_ON_GRIDS_ONLY.format("a table"))


class JointDensity(Joint):
    """A joint distribution in which at least one parameter has a density.

    Probabilities and draws both come from `_pairs`.
    """

    @abstractmethod
    def _pairs(self, p: Array, q: Array) -> tuple[Array, Array]:
        """Take one parameter at its quantile `p`, and the other at its conditional quantile `q`."""

    def _draw(self, size: int, rng: np.random.Generator) -> tuple[Array, Array]:
        return self._pairs(rng.random(size), rng.random(size))

    @cached_property
    def _atoms(self) -> tuple[Array, Array, Array]:
        x, y = self._pairs(*lattice())
        return x, y, np.full(x.size, 1 / x.size)
