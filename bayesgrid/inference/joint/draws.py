"""Paired draws from a joint posterior."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from bayesgrid.common.types import Array
from bayesgrid.distributions import Distribution, Draws
from bayesgrid.distributions.base import Seed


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
        self,
        marginals: Iterable[Distribution],
        pair: Iterable[Array],
        stream: object,
        pairing: object,
    ) -> None:
        self._draws = {
            marginal._parameter_name: Draws.sampled(values, marginal, stream, pairing)
            for marginal, values in zip(marginals, pair, strict=True)
        }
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
