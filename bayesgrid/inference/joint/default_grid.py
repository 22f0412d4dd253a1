"""The grid that the kit lays when it is given no bounds and no number of points."""

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Distribution
from bayesgrid.inference.joint import axes
from bayesgrid.inference.joint.base import Surface
from bayesgrid.inference.joint.exact import ExactJoint
from bayesgrid.inference.joint.grid_warnings import RIDGE
from bayesgrid.inference.joint.table import JointGrid
from bayesgrid.numerics.plane_mesh import Mesh


class DefaultGrid(JointGrid):
    """A table across the true posterior, which answers whatever the table would get wrong.

    The steps are round and even if such a table has the true means and standard deviations.
    """

    def __init__(self, truth: ExactJoint) -> None:
        mesh = _even_table(truth)
        self._truth, self._is_even = truth, mesh is not None
        if mesh is None:
            mesh = axes.tabulate(truth._model, tuple(map(axes.uneven, truth._marginals)))
            if mesh.is_ridge(share=0.9):
                raise ValueError(RIDGE.format(*truth.parameters))
        super().__init__(truth._model, mesh)

    def _marginal(self, k: int) -> Distribution:
        return super()._marginal(k) if self._is_even else self._truth._marginal(k)

    def _given(self, k: int, value: float) -> Distribution:
        exact = self._truth._given(k, value)
        axis = axes.even(exact)
        if axis is None or axis.listed:
            return exact
        return axes.slice_through(self._model, k, value, axis)

    def _mode(self) -> Array:
        return self._truth._mode()

    def _correlation(self) -> float:
        return super()._correlation() if self._is_even else self._truth._correlation()

    @property
    def _atoms(self) -> tuple[Array, Array, Array]:
        return self._truth._atoms

    @property
    def _surface(self) -> Surface:
        return super()._surface if self._is_even else self._truth._surface

    def _draw(self, size: int, rng: np.random.Generator) -> tuple[Array, Array]:
        return super()._draw(size, rng) if self._is_even else self._truth._draw(size, rng)


def _even_table(truth: ExactJoint) -> Mesh | None:
    """On a ridge, a step may be no longer than the ridge is wide."""
    first, second = map(axes.even, truth._marginals, truth._integral.widths_at_peak)
    if not (first and second):
        return None
    mesh = axes.tabulate(truth._model, (first, second))
    values = first.values, second.values
    return mesh if all(map(axes.agrees, values, mesh.margins, truth._marginals)) else None
