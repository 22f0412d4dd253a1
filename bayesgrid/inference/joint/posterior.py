"""A posterior for two parameters: the grid's three steps, on a table."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.formatting import format_argument
from bayesgrid.common.types import Array, Immutable, read_only
from bayesgrid.distributions import Distribution, UndefinedError
from bayesgrid.distributions.base import MOST_DRAWS, Seed
from bayesgrid.inference.joint.draws import JointDraws
from bayesgrid.inference.joint.marginal import marginal_of
from bayesgrid.inference.joint.model import JointModel
from bayesgrid.inference.joint.points import Layout, slice_layout
from bayesgrid.numerics.plane_mesh import Mesh
from bayesgrid.numerics.plane_peaks import climb

if TYPE_CHECKING:
    import pandas as pd


class Joint(Immutable):
    """A posterior for two parameters, as a mass on each pair of grid values. `grid` makes one.

    Attributes
    ----------
    parameters : (str, str)
        The names, in the order of the priors.
    values : dict of str to numpy.ndarray
        Each parameter's grid values.
    mass : numpy.ndarray
        The probability of each pair: a row for each value of the first parameter, and a column
        for each value of the second.
    prior, data
        What it was made from. After several updates, the first priors and all the data.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> priors = {"mean": bg.Normal(10, 5), "std": bg.Uniform(0, 5)}
    >>> joint = bg.grid(priors, bg.NormalData([9.1, 10.4, 8.7, 11.2, 9.9, 10.8, 9.5, 10.1]))
    >>> round(joint.marginal("mean").std(), 2), round(joint.given(std=0.5).std(), 2)
    (0.39, 0.18)
    """

    route = "grid"

    @np.errstate(all="ignore")
    def __init__(self, model: JointModel, layout: Layout) -> None:
        # 1. Choose a grid: every pair of a value from the first axis and one from the second.
        first, second = (axis.values for axis in layout.axes)
        x, y = first[:, None], second[None, :]
        # 2. Multiply prior by likelihood, which in logs is to add.
        logs = model.log_product(x, y) if layout.logs is None else layout.logs
        if logs.max() == -np.inf:
            raise model.no_mass()
        # 3. Normalise. Where the steps are uneven, each pair counts for the area of its cell.
        self._mesh = Mesh(layout.axes, logs)

        self._model, self._layout = model, layout
        self.parameters, self.data, self.mass = model.names, model.data, self._mesh.mass
        self._values = read_only(first), read_only(second)

    @property
    def values(self) -> dict[str, Array]:
        return dict(zip(self.parameters, self._values, strict=True))

    @property
    def prior(self) -> dict[str, Distribution]:
        return dict(zip(self.parameters, self._model.priors, strict=True))

    @property
    def log_density(self) -> Array:
        """The log of the posterior's height at each pair, less that of the highest."""
        return self._mesh.logs - self._mesh.logs.max()

    def __repr__(self) -> str:
        axes = [
            f"{name}: {x.size:,} points from {format_argument(x[0])} to {format_argument(x[-1])}"
            if axis.step or axis.listed
            else f"{name}: {x.size:,} unevenly spaced points"
            for (name, x), axis in zip(self.values.items(), self._mesh.axes, strict=True)
        ]
        return f"Joint({'; '.join(axes)})"

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and callable(getattr(Distribution, name, None)):
            raise AttributeError(
                f"{name}() is for one parameter at a time, as in "
                f'joint.marginal("{self.parameters[0]}").{name}().'
            )
        raise AttributeError(f"A Joint has no attribute {name!r}.")

    def marginal(self, name: str) -> Distribution:
        """Return the distribution of one parameter, with the other added up.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> priors = {"mean": bg.Normal(10, 5), "std": bg.Discrete({1: 1, 2: 1})}
        >>> round(bg.grid(priors, bg.NormalData([9.1, 10.4, 8.7])).marginal("std").pmf(1), 2)
        0.69
        """
        k = self._model.position(name)
        marginal = marginal_of(self._model, self._mesh, k, self._layout.tail_powers[k])
        marginal._made_from = (self,)  # So that the two are never combined as if independent.
        return marginal

    @np.errstate(all="ignore")
    def given(self, **known: float) -> Distribution:
        """Return the distribution of one parameter when the other is known, as in ``given(std=8)``.

        The known value need not be a grid value.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> priors = {"mean": bg.Normal(0, 1), "std": bg.Uniform(0, 5)}
        >>> round(bg.grid(priors, bg.NormalData([1, 2, 3])).given(std=1).mean(), 3)
        1.5
        """
        if len(known) != 1:
            first, second = self.parameters
            raise TypeError(f"Give the value of one parameter: {first}= or {second}=.")
        ((name, value),) = known.items()
        held, value = self._model.position(name), checks.number(value, name)
        model = self._model.holding(held, value)
        layout = slice_layout(model, self._layout, held)
        return Joint(model, layout).marginal(self.parameters[1 - held])

    @np.errstate(all="ignore")
    def mode(self) -> dict[str, float]:
        """Return the most probable pair of values, by name.

        On a grid that you chose, it is the pair with the most mass. On a default grid it is the
        density's own peak, which may lie between the points.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> priors = {"mean": bg.Uniform(0, 9), "std": bg.Uniform(0, 9)}
        >>> mode = bg.grid(priors, bg.NormalData([1, 1, 5, 5])).mode()
        >>> round(mode["mean"], 3), round(mode["std"], 3)
        (3.0, 2.0)
        """
        logs, axes = self._mesh.logs, self._mesh.axes
        if self.mass[logs >= logs.max() - 1e-11].sum() > 0.05 and np.sum(logs == logs.max()) > 8:
            raise UndefinedError("There is no single mode: the posterior is flat on top.")
        place = self._mesh.top()[None]
        if not self._layout.request:
            free = [k for k in (0, 1) if not axes[k].listed]
            place = climb(self._model.log_product, place, free, tolerance=1e-10)[0]
        return dict(zip(self.parameters, place[0].tolist(), strict=True))

    def correlation(self) -> float:
        """Return the posterior correlation of the two parameters.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> priors = {"mean": bg.Normal(0, 1), "std": bg.Uniform(0, 9)}
        >>> round(bg.grid(priors, bg.NormalData([2, 3, 4])).correlation(), 1)
        -0.5
        """
        for name in self.parameters:
            if not self.marginal(name).std():
                raise UndefinedError(f"There is no correlation, since {name} has only one value.")
        return self._mesh.correlation()

    def prob(self, event: Callable[..., Any]) -> float:
        """Return the probability of the pairs for which `event`, a function of both, is true.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> priors = {"mean": bg.Normal(10, 5), "std": bg.Uniform(0, 5)}
        >>> joint = bg.grid(priors, bg.NormalData([9.1, 10.4, 8.7, 11.2, 9.9, 10.8, 9.5, 10.1]))
        >>> round(joint.prob(lambda mean, std: mean > 10 * std), 1)
        0.5
        """
        arguments = self._model.arguments_of(event, np.meshgrid(*self._values, indexing="ij"))
        with np.errstate(all="ignore"):
            try:
                holds = np.asarray(event(**arguments))
            except (TypeError, ValueError):  # It uses `and`, `if` or the math module.
                holds = np.vectorize(event)(**arguments)
        if holds.dtype != bool:
            raise TypeError("The function must give True or False, as a comparison does.")
        return min(float(self.mass.sum(where=holds)), 1.0)

    def sample(self, size: int, seed: Seed = None) -> JointDraws:
        """Return `size` independent pairs. Arithmetic on the two sets of draws goes pair by pair.

        Examples
        --------
        >>> import bayesgrid as bg
        >>> priors = {"mean": bg.Normal(10, 5), "std": bg.Uniform(0, 5)}
        >>> joint = bg.grid(priors, bg.NormalData([9.1, 10.4, 8.7, 11.2, 9.9, 10.8, 9.5, 10.1]))
        >>> draws = joint.sample(10_000, seed=1)
        >>> round((draws["std"] / draws["mean"]).median(), 2)
        0.1
        """
        size = checks.whole(size, "The number of draws", least=1, most=MOST_DRAWS)
        marginals = {name: self.marginal(name) for name in self.parameters}
        return JointDraws(self._mesh, marginals, size, seed)

    @np.errstate(all="ignore")
    def table(self) -> "pd.DataFrame":
        """Return the working as a DataFrame, with a row for each pair of values.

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
        import pandas as pd

        model, axes = self._model, self._mesh.axes
        x, y = np.meshgrid(*self._values, indexing="ij")
        log_prior, log_likelihood = model.log_prior(x, y), model.log_likelihood(x, y)
        log_likelihood += self.data.log_offset
        columns = {
            "prior": np.exp(log_prior),
            "likelihood": np.exp(log_likelihood),
            "unnormalized": np.exp(np.fmax(log_prior + log_likelihood, -np.inf)),
        }
        if not all(axis.step or axis.listed for axis in axes):
            columns["area"] = np.outer(axes[0].widths, axes[1].widths)
        arrays = [x, y, *columns.values(), self.mass]
        rows = np.column_stack([array.ravel() for array in arrays])
        return pd.DataFrame(rows, columns=[*self.parameters, *columns, "posterior"])
