"""Why a positive test so often misleads, as counts of people."""

import math

import numpy as np

from bayesgrid.common import checks
from bayesgrid.common.formatting import format_percent
from bayesgrid.explore.common.sliders import percent_slider
from bayesgrid.explore.widget.explorer import Explorer
from bayesgrid.plot import Label, Markers, Panel, Scene
from bayesgrid.plot.scene.marks import Mark
from bayesgrid.plot.scene.wording import percent

_PEOPLE, _ROWS = 1000, 20
_GAP = 2  # empty columns between the positives and the negatives
_COLUMNS = _PEOPLE // _ROWS + 1 + _GAP
_PREVALENCES = [0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 15, 20, 30, 40, 50]
_ACCURACIES = [*range(50, 80, 5), *range(80, 100), 99.5, 99.9, 100]
_ILL_RADIUS, _WELL_RADIUS = 5.2, 3.2


def screening(
    prevalence: float = 0.01, sensitivity: float = 0.9, specificity: float = 0.91
) -> Explorer:
    """Sort 1,000 people by a test's result, and count the positives who are not ill.

    The controls are the three parameters. ``result`` is a dict of the exact ``"probability"``
    of being ill given a positive test, and the people drawn: ``"true_positives"``,
    ``"false_positives"``, ``"false_negatives"`` and ``"true_negatives"``. Those are the expected
    counts, rounded to whole people.

    Parameters
    ----------
    prevalence : float
        The share of people who are ill.
    sensitivity : float
        The probability that an ill person tests positive.
    specificity : float
        The probability that a well person tests negative.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> explorer = bg.explore.screening()
    >>> explorer.result["false_positives"], round(explorer.result["probability"], 7)
    (89, 0.0917431)
    """
    prevalence = checks.share(prevalence, "prevalence")
    controls = {"prevalence": percent_slider("prevalence", _PREVALENCES, prevalence)}
    for name, value in [("sensitivity", sensitivity), ("specificity", specificity)]:
        start = 1.0 if checks.number(value, name) == 1 else checks.share(value, name)
        controls[name] = percent_slider(name, _ACCURACIES, start)
    return Explorer(_draw, controls)


def _draw(
    prevalence: float, sensitivity: float, specificity: float
) -> tuple[Scene, dict[str, float]]:
    ill = round(_PEOPLE * prevalence)
    found, alarmed = round(ill * sensitivity), round((_PEOPLE - ill) * (1 - specificity))
    missed, cleared, positive = ill - found, _PEOPLE - ill - alarmed, found + alarmed
    ill_and_positive = prevalence * sensitivity
    probability = ill_and_positive / (ill_and_positive + (1 - prevalence) * (1 - specificity))

    split = math.ceil(positive / _ROWS) + _GAP  # the negatives' first column
    marks = _crowd(0, found, alarmed, "posterior") + _crowd(split, missed, cleared, "muted")
    marks += _key(0, f"{found} ill: true positive", f"{alarmed} well: false positive", "posterior")
    marks += _key(33, f"{missed} ill: false negative", f"{cleared} well: true negative", "muted")
    groups = (
        (max((split - _GAP - 1) / 2, 0), f"{positive:,} positive"),
        ((split + _COLUMNS - 2) / 2, f"{_PEOPLE - positive:,} negative"),
    )
    xlabel = f"{_PEOPLE:,} people in columns of {_ROWS}, sorted by their test's result"
    limits = (-2.5, _COLUMNS), (-1, _ROWS + 4)
    panel = Panel(marks, *limits, xlabel, "", yticks=(), xticks=groups)

    caption = (
        f"Rounded to whole people, {found} of the {positive:,} who test positive "
        f"{'is' if found == 1 else 'are'} ill. Unrounded, P(ill | positive) is "
        f"{'100%' if specificity == 1 else percent(probability)}, "
        f"while P(positive | ill) is {format_percent(sensitivity)}."
    )
    alt = "A dot for each person: positives on the left, negatives on the right, the ill larger."
    result = {
        "probability": probability,
        "true_positives": found,
        "false_positives": alarmed,
        "false_negatives": missed,
        "true_negatives": cleared,
    }
    return Scene([panel], alt, caption, height=350), result


def _crowd(first_column: int, ill: int, well: int, well_color: str) -> list[Mark]:
    """Return a dot for each person, filling the columns from the top with the ill first."""
    column, row = np.divmod(np.arange(ill + well), _ROWS)
    x, y = first_column + column, _ROWS - 1 - row
    return [
        Markers(x[:ill], y[:ill], "accent", _ILL_RADIUS),
        Markers(x[ill:], y[ill:], well_color, _WELL_RADIUS),
    ]


def _key(x: float, ill_text: str, well_text: str, well_color: str) -> list[Mark]:
    """Return the two lines above a crowd that name its two kinds of dot."""
    upper, lower = _ROWS + 3.1, _ROWS + 1.2
    return [
        Markers(x, upper, "accent", _ILL_RADIUS),
        Label(x + 0.2, upper, ill_text, "accent", "right", leader=False),
        Markers(x, lower, well_color, _WELL_RADIUS),
        Label(x + 0.2, lower, well_text, well_color, "right", leader=False),
    ]
