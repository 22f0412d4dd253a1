"""A posterior for two parameters on a grid: the same three steps, on a table."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy

from bayesgrid.common.formatting import format_argument
from bayesgrid.common.types import Array, read_only
from bayesgrid.distributions import Distribution, UndefinedError
from bayesgrid.inference.joint.axes import slice_through
from bayesgrid.inference.joint.base import Joint, Surface
from bayesgrid.inference.joint.marginal import masses_on
from bayesgrid.inference.joint.model import JointModel
from bayesgrid.numerics.plane_mesh import Axis, Mesh

if TYPE_CHECKING:
    import pandas as pd


@np.errstate(all="ignore")
def three_steps(model: JointModel, axes: tuple[Axis, ...]) -> Mesh:
    """Return the table of posterior masses."""
    # 1. Choose a grid: every pair of a value from the first axis and one from the second.
    x, y = axes[0].values[:, None], axes[1].values[None, :]
    # 2. Multiply prior by likelihood, which in logs is to add.
    tried: list[Array] = []
    logs = model.log_product(x, y, tried)
    model.check(tried, most=logs.size + 1)
    # 3. Normalise.
    return Mesh(axes, logs)


class JointGrid(Joint):
    """A mass on each pair of grid values. `request` holds the user's bounds= and points=."""

    def __init__(self, model: JointModel, mesh: Mesh, request: Mapping[str, Any] = {}) -> None:
        super().__init__(model)
        self._mesh, self._request, self.mass = mesh, request, mesh.mass
        self.route = "exact" if all(axis.listed for axis in mesh.axes) else "grid"
        self._log_total = float(scipy.special.logsumexp(mesh.logs))

    @property
    def values(self) -> dict[str, Array]:
        arrays = (read_only(axis.values) for axis in self._mesh.axes)
        return dict(zip(self.parameters, arrays, strict=True))

    @property
    def log_density(self) -> Array:
        return self._mesh.logs - self._mesh.logs.max()

    def __repr__(self) -> str:
        axes = [
            f"{name}: {x.size:,} points from {format_argument(x[0])} to {format_argument(x[-1])}"
            if axis.step or axis.listed
            else f"{name}: {x.size:,} unevenly spaced points"
            for (name, x), axis in zip(self.values.items(), self._mesh.axes, strict=True)
        ]
        return f"Joint({'; '.join(axes)})"

    def _marginal(self, k: int) -> Distribution:
        return masses_on(self._model, k, self._mesh.axes[k], self._mesh.log_totals(k))

    def _given(self, k: int, value: float) -> Distribution:
        return slice_through(self._model, k, value, self._mesh.axes[1 - k])

    def _mode(self) -> Array:
        logs = self._mesh.logs
        if self.mass[logs >= logs.max() - 1e-11].sum() > 0.05 and np.sum(logs == logs.max()) > 8:
            raise UndefinedError("There is no single mode: the posterior is flat on top.")
        return self._mesh.top()

    def _correlation(self) -> float:
        return self._mesh.correlation()

    @cached_property
    def _atoms(self) -> tuple[Array, Array, Array]:
        x, y = np.meshgrid(*self.values.values(), indexing="ij")
        return x, y, self.mass

    @property
    def _surface(self) -> Surface:
        x, y = self.values.values()
        return Surface(x[:, None], y, self._mesh.logs, self.mass)

    def _draw(self, size: int, rng: np.random.Generator) -> tuple[Array, Array]:
        cells = rng.choice(self.mass.size, size, p=self.mass.ravel())
        rows, columns = np.unravel_index(cells, self.mass.shape)
        x, y = self.values.values()
        return x[rows], y[columns]

    @np.errstate(all="ignore")
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        model, axes = self._model, self._mesh.axes
        x, y = np.meshgrid(*self.values.values(), indexing="ij")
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
