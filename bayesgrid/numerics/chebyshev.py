"""Polynomials through the Chebyshev points of a range that runs from 0 to 1."""

from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev

from bayesgrid.common.types import Array


class Rule:
    """The `nodes`, and matrices that turn a row of values there into a series or an integral.

    The nodes include both ends, so that no jump can hide beside one. A `margin` keeps the outer
    two just inside.
    """

    def __init__(self, degree: int, margin: float = 0) -> None:
        self.degree = degree
        self.nodes = np.clip(
            (1 - np.cos(np.linspace(0, np.pi, degree + 1))) / 2, margin, 1 - margin
        )
        self.to_series = np.linalg.inv(chebyshev.chebvander(2 * self.nodes - 1, degree)).T
        self.to_area_series = chebyshev.chebint(self.to_series, lbnd=-1, scl=0.5, axis=1)
        self.weights = self.to_area_series.sum(axis=1)  # Clenshaw–Curtis.

    def on_eighths(self, series: Array) -> Array:
        """Return eight rows for each of `series`: its polynomial on each eighth of the range."""
        return (series @ self._to_eighths).reshape(-1, self.nodes.size)

    @cached_property
    def _to_eighths(self) -> Array:
        eighths = (np.arange(8)[:, None] + self.nodes) / 8
        values = chebyshev.chebvander(2 * eighths - 1, self.degree).transpose(2, 0, 1)
        return (values @ self.to_series).reshape(self.nodes.size, -1)


RULE = Rule(24)  # For the panels of a density, and for the terms of a long sum.
