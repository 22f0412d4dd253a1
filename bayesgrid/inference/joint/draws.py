"""Paired draws from a joint grid."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from bayesgrid.distributions import Distribution, Draws
from bayesgrid.distributions.base import Seed
from bayesgrid.numerics.plane_mesh import Mesh


def random_stream(pair: Iterable[Distribution], seed: Seed) -> tuple[np.random.Generator, Any]:
    """Mix both distributions into the seed, so that different joints get independent draws."""
    first: Any
    second: Any
    (rng, first), (_, second) = (each._random_stream(seed) for each in pair)
    stream = first and (*first, *second)
    return np.random.default_rng(stream or rng), stream


class JointDraws(Mapping[str, Draws]):
    """The `Draws` of each parameter, by name. Those at the same position were drawn together."""

    def __init__(
        self, mesh: Mesh, marginals: Mapping[str, Distribution], size: int, seed: Seed
    ) -> None:
        rng, stream = random_stream(marginals.values(), seed)
        cells = rng.choice(mesh.mass.size, size, p=mesh.mass.ravel())
        self._draws = {}
        for (name, marginal), axis, picked in zip(
            marginals.items(), mesh.axes, np.unravel_index(cells, mesh.mass.shape), strict=True
        ):
            values = axis.values[picked]
            if not (axis.step or axis.listed):  # Spread over the cell, whose width varies.
                starts = np.append(axis.values[0], (axis.values[1:] + axis.values[:-1]) / 2)
                values = starts[picked] + axis.widths[picked] * rng.random(size)
            self._draws[name] = Draws.sampled(values, marginal, stream)
        first, second = self._draws.values()
        vars(second)["_streams"] = first._streams

    def __getitem__(self, name: str) -> Draws:
        if name not in self._draws:
            raise KeyError(
                "There is no parameter {!r}: they are {!r} and {!r}.".format(name, *self)
            )
        return self._draws[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._draws)

    def __len__(self) -> int:
        return 2

    def __repr__(self) -> str:
        first, second = self
        return f"JointDraws({self[first].size:,} pairs of {first} and {second})"
