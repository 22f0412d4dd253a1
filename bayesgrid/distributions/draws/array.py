"""Let NumPy treat draws as an array, with arithmetic that goes pair by pair."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, Self

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from bayesgrid.common.types import Array
from bayesgrid.distributions.base import Distribution
from bayesgrid.distributions.draws.errors import Dependence
from bayesgrid.distributions.internal.dependence import check_parameters


class DrawArray(NDArrayOperatorsMixin, Distribution):
    """The array behaviour of `Draws`."""

    values: Array
    _dependence = Dependence()
    # Sums and differences of grid points miss their true values by up to `_rounding`.
    _from_points, _rounding = False, 0.0
    # The seeded streams behind these draws, each with a token for the call that used it.
    _streams: tuple[tuple[object, object], ...] = ()

    @property
    def size(self) -> int:
        """The number of draws."""
        return self.values.size

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the array of draws."""
        return self.values.shape

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[float]:
        return iter(self.values)

    def __getitem__(self, index: Any) -> Any:
        return self.values[_plain(index)]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return function(*_plain(args), **{name: _plain(x) for name, x in kwargs.items()})

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *inputs: Any, **kwargs: Any) -> Any:
        operands = [x for x in inputs if isinstance(x, DrawArray)]
        if sum(isinstance(x, Distribution) for x in inputs) > len(operands):
            return super().__array_ufunc__(ufunc, method, *inputs, **kwargs)
        if any(isinstance(x, DrawArray) for x in kwargs.get("out", ())):
            del kwargs["out"]  # `draws += 1` makes new draws and leaves the old ones alone.
        if ufunc not in (np.equal, np.not_equal):
            _check_pairing(operands)
        with np.errstate(all="ignore"):
            result = getattr(ufunc, method)(*_plain(inputs), **kwargs)
        is_draws = isinstance(result, np.ndarray) and result.shape == self.shape
        if method != "__call__" or kwargs or not is_draws or result.dtype != float:
            return result
        if (lost := np.isnan(result)).any():
            raise ValueError(
                f"{ufunc.__name__} has no answer for {lost.sum():,} of the draws, the first at "
                f"position {lost.argmax()}."
            )
        arrays = any(np.ndim(x) for x in inputs if not isinstance(x, DrawArray))
        return self._computed(result, operands, arrays)._derived_from(*operands)

    @classmethod
    def _computed(
        cls, values: Array, operands: Sequence["DrawArray"], with_arrays: bool = False
    ) -> Self:
        """Wrap values computed pair by pair from draws, and from arrays of unknown dependence."""
        draws = cls.__new__(cls)
        draws.values = values
        dependences = [x._dependence for x in operands] + [Dependence()] * with_arrays
        draws._dependence = reduce(Dependence.paired_with, dependences)
        draws._from_points = all(x._from_points for x in operands)
        if draws._from_points:
            typical = np.abs(values[:1001])
            draws._rounding = 1e-10 * float(np.median(typical[typical < np.inf].tolist() or [0]))
        draws._streams = tuple({stream for x in operands for stream in x._streams})
        return draws


def _plain(value: Any) -> Any:
    """Replace draws by their arrays, also inside lists and tuples."""
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    return value.values if isinstance(value, DrawArray) else value


def _check_pairing(operands: list[DrawArray]) -> None:
    if len(sizes := {x.size for x in operands}) > 1:
        raise ValueError(
            f"Draws are combined pair by pair, but one set has {min(sizes):,} and the other "
            f"{max(sizes):,}. Take the same number of each."
        )
    check_parameters(operands)
    streams = {stream for x in operands for stream in x._streams}
    if len(dict(streams)) < len(streams):
        raise ValueError(
            "These two sets of draws came from the same distribution with the same seed, so "
            "they are copies and not independent. Give each its own seed, or both one generator."
        )
