"""What a check says about the mistakes that turn up in every course."""

import math

import numpy as np
from numpy.typing import ArrayLike

from bayesgrid.common.types import Array

# An unexplained answer within this many tolerances of the key is called close.
CLOSE = 3
ORDINALS = np.array(["first", "second", "third", "fourth"])

HINTS = {
    "swapped": "Successes and failures look swapped. Which outcome does θ count?",
    "forgot_prior": "It looks as if you forgot the prior: this is what a flat prior would give.",
    "forgot_data": "It looks as if you forgot the data: this is what the prior alone gives.",
    "wrong_tail": "This looks like the wrong tail. Sketch the curve and shade the side you want.",
    "tails_doubled": "You seem to have put all of the left-over probability in each tail. The "
    "two tails share it: an 89% interval leaves 5.5% in each, not 11%.",
    "tail_halved": "You seem to have split the left-over probability between two tails. A "
    "one-sided bound has only one: at 89% it leaves 11% there, not 5.5%.",
    "equal_tails": "This is the equal-tailed interval. The HPDI is the shortest interval with "
    "that probability, and its tails need not be equal.",
    "hpdi": "This is the HPDI. The question asks for the interval with equal tails.",
    "density": "This looks like a density, not a probability. A density is the height of the "
    "curve; a probability is an area under it.",
    "not_normalised": "The shape is right, but it is not normalised. Divide by the sum, so that "
    "the probabilities add up to 1.",
    "percentage": "This looks like a percentage. Give it on the scale from 0 to 1.",
    "rate_as_scale": "The Gamma's rate seems to have been used as a scale. NumPy and SciPy want "
    "scale = 1 / rate.",
    "plug_in": "You seem to have plugged in one estimate of the parameter. A prediction must "
    "average over the whole posterior.",
    "order": "These are the right numbers in the wrong order.",
    "rounded": "This is rounded too far. Give the check the unrounded value.",
    "close": "This is close, but not close enough. Compare the numbers in your code with the "
    "question's, round nothing along the way, and if you simulate, use all the draws it asks for.",
}


def hint_for(mistake: str) -> str:
    """The hint for a built-in name; an instructor's own sentence is its own hint."""
    if mistake in HINTS:
        return HINTS[mistake]
    if " " in mistake.strip():
        return mistake
    raise ValueError(
        f"There is no built-in mistake called {mistake!r}. Write the hint as a sentence, or use "
        f"one of: {', '.join(HINTS)}."
    )


def general_hint(given: Array, right: Array, within: Array) -> str:
    """The mistakes that need no listing, since they look the same in every question."""

    def matches(numbers: Array, tolerances: float = 1) -> bool:
        return bool(np.all(abs(numbers - right) <= tolerances * within + 2e-8 * abs(right).max()))

    if np.all(given == 0) or np.all(given == 1):  # many unrelated mistakes give 0 or 1
        return ""
    proportions = np.all((right >= 0) & (right <= 1))
    percent = matches(given / 100) or (given.max() > 1 and is_rounded(given, 100 * right, [0]))
    if proportions and given.max() > right.max() and percent:
        return HINTS["percentage"]
    is_pmf = proportions and right.size > 1 and math.isclose(right.sum(), 1, abs_tol=1e-6)
    if is_pmf and matches(given / given.sum()):
        return HINTS["not_normalised"]
    if matches(np.sort(given)[right.argsort().argsort()]):
        return HINTS["order"]
    if is_rounded(given, right, [1, 2, 3]):
        return HINTS["rounded"]
    if matches(given, CLOSE):
        return HINTS["close"]
    off = abs(given - right) > within
    if right.size <= len(ORDINALS) and not off.all():
        which = " and ".join(ORDINALS[: off.size][off])
        return f"Part of it is right. Look again at the {which} number."
    return ""


def is_rounded(given: ArrayLike, exact: ArrayLike, decimals: list[int]) -> bool:
    """Whether `given` is `exact` to one of these numbers of decimals."""
    return any(np.array_equal(given, np.round(np.asarray(exact), places)) for places in decimals)
