"""A credible interval, in one piece or several."""

from collections.abc import Iterator
from dataclasses import dataclass

from bayesgrid.common.formatting import format_percent, format_together
from bayesgrid.numerics.waterline import Pieces


@dataclass(frozen=True, repr=False)
class Interval:
    """A set of parameter values that holds a stated probability.

    Attributes
    ----------
    pieces : tuple of (low, high)
        Its intervals from left to right. Only an HPDI can have more than one.
    mass : float
        The probability asked for. On a grid the set holds at least this much.
    kind : str
        What to call it.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> low, high = bg.Beta(15, 4).hpdi(0.89)
    >>> round(low, 3), round(high, 3)
    (0.654, 0.935)
    >>> bg.Beta(0.5, 0.5).hpdi(0.95)
    95% HPDI: [0.000, 0.461] and [0.539, 1.000]
    """

    pieces: Pieces
    mass: float
    kind: str = "credible interval"

    @property
    def low(self) -> float:
        """The lower end of the first piece."""
        return self.pieces[0][0] if self.pieces else float("nan")

    @property
    def high(self) -> float:
        """The upper end of the last piece."""
        return self.pieces[-1][1] if self.pieces else float("nan")

    @property
    def width(self) -> float:
        """The total length of the pieces."""
        return sum(high - low for low, high in self.pieces)

    def __contains__(self, value: float) -> bool:
        return any(low <= value <= high for low, high in self.pieces)

    def __iter__(self) -> Iterator[float]:
        if len(self.pieces) != 1:
            raise ValueError(
                f"This {self.kind} has {len(self.pieces)} pieces, {self.describe()}, so one low "
                "and one high cannot describe it. Use .pieces to get them all."
            )
        return iter(self.pieces[0])

    def __len__(self) -> int:
        return 2

    def __getitem__(self, index: int) -> float:
        return tuple(self)[index]

    def describe(self, resolution: float | None = None) -> str:
        """Write the pieces alone, such as ``[0.654, 0.935]``."""
        ends = format_together(*(x for piece in self.pieces for x in piece), resolution=resolution)
        return " and ".join(map("[{}, {}]".format, ends[::2], ends[1::2])) or "empty"

    def __repr__(self) -> str:
        return f"{format_percent(self.mass)} {self.kind}: {self.describe()}"
