"""The values that a probability is asked of."""

import math
from typing import Any, NamedTuple

from bayesgrid.common import checks


class Region(NamedTuple):
    """A stretch of the number line, and whether each end belongs to it."""

    low: float
    high: float
    has_low: bool = True
    has_high: bool = True

    @classmethod
    def named(cls, above: Any, at_least: Any, below: Any, at_most: Any) -> "Region":
        """Read the keywords of `Distribution.prob`."""
        given = {"above": above, "at_least": at_least, "below": below, "at_most": at_most}
        ends = {k: checks.number(v, k, infinite=True) for k, v in given.items() if v is not None}
        if not ends:
            raise TypeError("Say which values you mean: above=, at_least=, below= or at_most=.")
        for strict, loose in (("above", "at_least"), ("below", "at_most")):
            if strict in ends and loose in ends:
                raise TypeError(f"Give {strict}= or {loose}=, not both.")
        low = ends.get("above", ends.get("at_least", -math.inf))
        high = ends.get("below", ends.get("at_most", math.inf))
        if low > high:
            raise ValueError(
                f"No value is both above {low:g} and below {high:g}. Swap them or, for the two "
                "tails, add two probabilities."
            )
        return cls(low, high, above is None, below is None)

    @classmethod
    def read(cls, *ends: Any) -> tuple[Any, "Region"]:
        """Like `named`, but one end may be a distribution. The region is then for θ minus that."""
        given = [end for end in ends if end is not None]
        if not any(hasattr(end, "cdf") for end in given):
            return None, cls.named(*ends)
        if len(given) > 1:
            raise TypeError("Compare with another distribution by one keyword: a.prob(above=b).")
        return given[0], cls.named(*(None if end is None else 0 for end in ends))
