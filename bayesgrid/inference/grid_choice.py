"""Choose a grid's bounds and number of points, in round numbers, when the user gives none."""

import contextlib
import math
from collections.abc import Callable

import numpy as np

from bayesgrid.distributions import Continuous
from bayesgrid.inference.discrete_posterior import Grid
from bayesgrid.inference.exact import overlap, update
from bayesgrid.inference.grid_warnings import MISPLACED, Fit, missed_share, moment_error
from bayesgrid.inference.history import History
from bayesgrid.models import Data
from bayesgrid.numerics.find_mass import NoMassError

USUAL_POINTS = 1001
_COUNTS = [digit * 10**power + 1 for power in (3, 4, 5) for digit in (1, 2, 5)] + [1_000_001]


@np.errstate(all="ignore")
def usual(lay: Callable[..., Grid], prior: Continuous, data: Data) -> Grid | None:
    """Return the usual points on the whole range, if it is plain that `chosen` would take them."""
    if prior.data or not data.has_one_peak:
        return None
    low, high = whole = _whole_range(prior, data)
    if math.isinf(high - low):
        return None
    try:
        result = lay(whole, USUAL_POINTS)
    except NoMassError:
        return None
    # The end points have twice their true weight. Moving a share e across 1,000 steps changes the
    # standard deviation s by up to 1000² e / 2s, and s is at least 1 / (√12 × heaviest) steps.
    error, heaviest = (
        missed_share(result) + (result.mass[0] + result.mass[-1]) / 2,
        result.mass.max(),
    )
    return result if heaviest < 0.06 and error < min(1e-4, 5e-7 / heaviest) else None


def _whole_range(prior: Continuous, data: Data) -> tuple[float, float]:
    """The range of θ or, if that is infinite, the part of it that the prior covers."""
    low, high = data.range_under(prior)
    return overlap(prior, data, (low, high)) if math.isinf(high - low) else (low, high)


@np.errstate(all="ignore")
def chosen(lay: Callable[..., Grid], prior: Continuous, data: Data, points: int | None) -> Grid:
    """Return a grid on the default bounds. `lay` makes one from bounds and a number of points."""
    first, everything, _ = History.of(prior, data)
    whole = _whole_range(first, everything)
    finite = math.isfinite(whole[1] - whole[0])
    try:
        truth = update(first, everything)
    except NoMassError:
        # A model for whole numbers has no density, yet a grid of whole numbers suits it.
        if finite and (points or USUAL_POINTS) == whole[1] - whole[0] + 1:
            return lay(whole, points or USUAL_POINTS)
        raise
    resolved = finite and truth.eti(0.5).width > 6 * (whole[1] - whole[0]) / USUAL_POINTS
    bounds = whole if resolved else _stretch(truth)
    result = lay(bounds, points) if points else _fine_enough(lay, bounds, truth)
    result._truth = truth
    return result


def _fine_enough(lay: Callable[..., Grid], bounds: tuple[float, float], truth: Continuous) -> Grid:
    """The first grid that is right to its own step or, failing that, the nearest to it."""
    sharp: list[tuple[float, Grid]] = []
    for count in _COUNTS:
        with contextlib.suppress(NoMassError):
            # The error from a jump shrinks no faster than the step. Averaging the prior over the
            # cell that holds the jump removes it.
            for averaged in (False, True):
                trial = lay(bounds, count, averaged)
                fit = Fit(trial.values, trial.mass, truth)
                if not averaged and (fit.heaviest > 0.1 or fit.misplaced > MISPLACED):
                    break
                if fit.misplaced <= 1e-4:
                    sharp.append((moment_error(trial, truth), trial))
                    if sharp[-1][0] <= 1:
                        trial._follows_truth = not averaged
                        return trial
            if len(sharp) >= 8:
                break
    return min(sharp, key=lambda entry: entry[0])[1] if sharp else lay(bounds, _COUNTS[-1])


def _stretch(truth: Continuous) -> tuple[float, float]:
    """Round bounds that leave out a billionth on each side, or more of a heavy tail."""
    middle = truth.eti(0.5).width
    for tail in (1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4):
        low, high = truth._rough_quantile(np.array([tail, 1 - tail])).tolist()
        if high - low < 5e4 * middle:
            break
    if not 1e-12 * max(-low, high) < high - low < math.inf:
        raise ValueError(
            "The posterior is too narrow or too wide for a grid of floating-point numbers. "
            "Use bg.posterior."
        )
    digits = 1 - math.floor(math.log10(high - low))
    unit = 10.0**-digits
    low = round(math.floor(low / unit) * unit, digits)
    high = round(math.ceil(high / unit) * unit, digits)
    return max(low, truth.support[0]), min(high, truth.support[1])
