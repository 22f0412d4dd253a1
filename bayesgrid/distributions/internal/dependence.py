"""Keep the two parameters of a joint distribution from being combined as if independent."""

from collections.abc import Iterable
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from bayesgrid.distributions.base import Distribution


class Parameter(NamedTuple):
    """A parameter that a distribution was made from. Draws with one `pairing` go together."""

    joint: object
    name: object
    pairing: object


def check_parameters(operands: Iterable["Distribution"]) -> None:
    """Refuse operands that hold different parameters of one joint, unless drawn together."""
    seen: set[Parameter] = set()
    for operand in operands:
        for x, y in product(seen, operand._parameters):
            if x.joint is y.joint and x.name != y.name and x.pairing is not y.pairing:
                raise ValueError(
                    "These are two parameters of one joint distribution, so they are not "
                    "independent. Draw them together, with draws = joint.sample(100_000), and "
                    "combine draws[name] for each."
                )
        seen |= operand._parameters
