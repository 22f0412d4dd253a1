"""Choose the positions at which each slider stops in a handout, where not all settings fit.

Every combination of stops is drawn, so the number of frames is the product of their counts.
"""

import itertools
import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from bayesgrid.explore.widget.controls import Control

MOST_NAMED_FRAMES = 10_000  # the limit on frames where the things to try need more than usual
_NUMBER = re.compile(
    r"(?<![\w.])(-?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?:e-?\d+)?)(?:/(\d+))? ?(%?)"
)
_LIST_MARKER = re.compile(r"^\s*\d+[.)]\s", re.MULTILINE)


@dataclass(frozen=True)
class Prose:
    """The text around an explorer."""

    things_to_try: str = ""  # the open text just before and after it
    explanations: str = ""  # the folded text there
    section: str = ""  # all the text under the same heading


def choose_stops(
    controls: Sequence[Control], dragged: Collection[str], prose: Prose, frames: int
) -> list[list[int]]:
    """Return the positions of each control's stops, which make about `frames` combinations.

    Buttons and menus keep every choice. A slider has its opening value and the values in the
    things to try. Then, while there is room, it gets the values in the other text, and more that
    are spread evenly. Sliders that are dragged, or are in the things to try, get the most.
    """
    stops = {c: {c.position} if c.is_slider else set(range(len(c.choices))) for c in controls}
    sliders = [control for control in controls if control.is_slider]
    labels = {control: control.labels for control in sliders}
    tried = [c for c in sliders if c.name in dragged or re.search(_names(c), prose.things_to_try)]

    def add(control: Control, position: int, limit: float) -> bool:
        counts = (len(stops[c] | {position} if c is control else stops[c]) for c in controls)
        if fits := math.prod(counts) <= limit:
            stops[control].add(position)
        return fits

    # Two stops are the fewest with which a slider moves.
    named = named_positions(sliders, prose.things_to_try, sliders)
    for control in sliders:
        others = (at for c, at in named if c is control and at != control.position)
        stops[control].add(next(others, _next_stop(control, labels[control], stops[control])))
    if math.prod(map(len, stops.values())) > MOST_NAMED_FRAMES:
        raise ValueError("The controls have too many combinations to draw.")
    for control, position in named:
        add(control, position, MOST_NAMED_FRAMES)
    for control, position in named_positions(tried, prose.explanations, tried):
        add(control, position, frames)
    for control, position in named_positions(sliders, prose.section, []):
        add(control, position, frames)

    weights = {c: 2 + (c in tried) + 6 * (c.name in dragged) for c in sliders}
    while growing := [c for c in weights if len(stops[c]) < len(c.choices)]:
        control = min(growing, key=lambda c: len(stops[c]) / weights[c])
        if not add(control, _next_stop(control, labels[control], stops[control]), frames):
            del weights[control]
    return [sorted(stops[control]) for control in controls]


def named_positions(
    sliders: Sequence[Control], text: str, candidates: Sequence[Control]
) -> list[tuple[Control, int]]:
    """Return each slider with each of its positions that the text names, by value or by label.

    A number beside a slider's name, as in "trials to 200" or "200 trials", is that slider's, and
    stands for its nearest step. Any other goes to all of the `candidates` that have it.
    """
    text = _LIST_MARKER.sub("", text).replace("−", "-")
    found, values = [], {control: _values(control) for control in sliders}
    for match in _NUMBER.finditer(text):
        before, after = text[: match.start()], text[match.end() :]
        for number in _readings(match):
            gaps = {c: abs(v - number) for c, v in values.items() if _holds(v, number)}
            owners = [c for c in gaps if _is_named(c, before, after)]
            exact = [c for c in gaps if np.nanmin(gaps[c]) <= 1e-9 * abs(number)]
            for control in owners or [c for c in exact if c in candidates]:
                found.append((control, int(np.nanargmin(gaps[control])) % len(control.choices)))
    for control in candidates:
        for position, label in enumerate(control.labels):
            if not _NUMBER.match(label.lstrip("−")) and re.search(_words(label), text):
                found.append((control, position))
    return found


def _words(*phrases: str) -> str:
    """Return a pattern for any of the phrases, as whole words, singular or plural."""
    either = "|".join(re.escape(phrase.removesuffix("s") or phrase) for phrase in phrases)
    return rf"(?i)(?<!\w)({either})s?(?!\w)"


def _names(control: Control) -> str:
    return _words(control.widget.description, control.name, control.name.replace("_", " "))


def _is_named(control: Control, before: str, after: str) -> bool:
    """Return whether the control's name stands beside the number between these two texts."""
    name = _names(control)
    return bool(re.search(rf"{name} *(to|at|of|=) *$", before) or re.match(name, after.lstrip(" ")))


def _readings(match: re.Match[str]) -> list[float]:
    """Return what a number may stand for: 75% is both 75 and 0.75."""
    top, bottom, percent = match.groups()
    number = float(top.replace(",", "")) / (float(bottom or 1) or math.nan)
    return [number, number / 100] if percent else [number]


def _values(control: Control) -> np.ndarray:
    """Return the slider's values, followed by the numbers in its labels. Others are NaN."""
    values = [choice if isinstance(choice, Real) else math.nan for choice in control.choices]
    matches = (_NUMBER.search(label.replace("−", "-")) for label in control.labels)
    labelled = [_readings(match)[0] if match else math.nan for match in matches]
    both = np.array(values + labelled, float)
    return np.where(np.isfinite(both), both, math.nan)


def _holds(values: np.ndarray, number: float) -> bool:
    return any((half <= number).any() and (half >= number).any() for half in np.split(values, 2))


def _next_stop(control: Control, labels: list[str], stops: set[int]) -> int:
    """Return the position to add: an end, or else a round value amid the widest gap."""
    last = len(control.choices) - 1
    if control.name == "seed":  # Any seeds serve equally, so take the first few.
        return min(set(range(min(len(stops), last) + 1)) - stops, default=0)
    if ends := {0, last} - stops:
        return max(ends, key=lambda end: min(abs(end - stop) for stop in stops))
    low, high = max(itertools.pairwise(sorted(stops)), key=lambda gap: gap[1] - gap[0])
    margin = max((high - low) // 4, 1)
    return min(
        range(low + margin, high - margin + 1),
        key=lambda at: (_digits(labels[at]), abs(2 * at - low - high)),
    )


def _digits(label: str) -> float:
    """Return how many significant digits a label has. A final 5 counts as half of one."""
    digits = re.sub(r"\D", "", label).strip("0")
    return len(digits) - digits.endswith("5") / 2
