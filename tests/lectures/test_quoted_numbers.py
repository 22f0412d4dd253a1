"""Numbers in folded answers, which nbval cannot see, agree with what the student will find."""

import re

import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg
from tests.lectures.lecture_files import FOLD, PATHS, number_of, read, run, sources

# For each thing to try, the settings that the student visits, and the numbers that both the
# explorer's sentence and the folded explanation must then hold. A lecture's second explorer of
# one kind has " 2" after its name.
WALKS = {
    ("00", "update"): [
        [({}, "0.800"), ({"prior_weight": 20}, "0.651")],
        [({"trials": 200}, "0.796")],
        [({"prior_weight": 2, "rule_out_above": 0.6}, "0.596")],
    ],
    ("00a", "screening"): [
        [({"prevalence": 0.1}, "90 171 52.6")],
        [({"prevalence": 0.01}, "9.2"), ({"sensitivity": 1}, "10.1")],
        [({"sensitivity": 0.9, "specificity": 0.99}, "47.6")],
    ],
    ("00b", "update"): [
        [({"trials": 4}, "125")],
        [({"trials": 60}, "129.4")],
        [({"prior_weight": 10}, "126")],
    ],
    ("01", "estimates"): [
        [({"loss": "squared"}, ""), ({"guess": 0.79}, "0.789 0.00831")],
        [({"loss": "absolute"}, ""), ({"guess": 0.8}, "0.800")],
        [({"loss": "all-or-nothing"}, ""), ({"guess": 0.825}, "0.824 0.01 0.911")],
    ],
    ("02", "intervals"): [
        [({"lower_tail": 0}, "0.896"), ({"lower_tail": 0.11}, "0.328")],
        [({"lower_tail": 0.055}, "0.289"), ({"lower_tail": 0.083}, "0.654 0.935 0.281")],
        [({}, "")],
    ],
    ("02", "coverage"): [
        [({"theta": 0.5}, "85.7"), ({"theta": 0.75}, "91"), ({"theta": 0}, ""), ({"theta": 1}, "")],
        [({"prior_weight": 20, "theta": 0.5}, "98.7"), ({"theta": 0.8}, "11.8")],
        [({"truth": "drawn from the prior"}, "89")],
    ],
    ("03", "hpdi"): [
        [({}, "0.172 0.366 0.600 0.911")],
        [({"waterline": 1.5}, "61.7")],
        [({"waterline": 0.15}, "99.1"), ({"waterline": 0.1}, "")],
    ],
    ("03", "scale"): [
        [({}, "")],
        [({"scale": "odds"}, "0.515 0.898 0.654 0.935")],
        [({"scale": "log-odds"}, "0.615 0.912 0.629 0.918")],
    ],
    ("04", "hypothesis"): [
        [({"threshold": 0.75}, "0.306 0.353")],
        [({"threshold": 0.5, "prior_weight": 20}, "0.0326"), ({"prior_weight": 100}, "0.154")],
        [({"prior_weight": 20, "prior_mean": 0.2}, "0.566 0.00636")],
    ],
    ("05", "grid"): [
        [({}, ""), ({"step": "likelihood"}, ""), ({"step": "product"}, "1.35")],
        [
            ({"step": "normalised"}, "0.213"),
            ({"points": 101}, "0.0438"),
            ({"points": 1001}, "4.38"),
        ],
        [({"peak": 0.2}, ""), ({"peak": 0.9}, ""), ({"points": 21}, ""), ({"peak": 0.2}, "")],
    ],
    ("06", "monte_carlo"): [
        [({"draws": 1_000_000}, "0.450 0.557")],
        [({"points": 1001}, "0.555"), *[({"draws": 100, "seed": n}, "") for n in range(1, 6)]],
        [({}, "0.278"), ({"trials": 100}, "82 0.124")],
    ],
    ("08", "prior"): [
        [({"guess": 0.5}, ""), ({"below": 0.9}, "1 0 17")],
        [({"below": 0.99}, "0.384 0 17")],
        [({"below": 0.52}, "5 12"), ({"trials": 200}, "87 113")],
    ],
    ("09", "joint"): [
        [({"std": 3}, "186.0 189.4"), ({"std": 12}, "181.5 194.8")],
        [],
        [({"std": 6.6}, "6.6")],
    ],
    ("10", "metropolis"): [
        [({"step": 0.005}, "977 1,000 6")],
        [({"step": 5}, "24 20")],
        [({"step": 0.02, "start": 0.05}, "")],
    ],
    ("10", "metropolis 2"): [
        [({"length": 5000}, "1,059 0.769 0.145")],
        [({"start": 0.2}, "0.226")],
        [({"step": 0.5}, "549 5,000 206")],
    ],
}
CODE = re.compile(r"```python\n(.*?)```", re.DOTALL)


def numbers(text):
    return set(re.findall(r"\d+(?:\.\d+)?", text))


def explorer_index(cells, name):
    """The index of the cell that shows an explorer named in WALKS."""
    kind, _, place = name.partition(" ")
    found = [i for i, cell in enumerate(cells) if cell.source.startswith(f"bg.explore.{kind}(")]
    return found[int(place or 1) - 1]


def without_pictures(cells):
    """The lecture's code, less the last line of each cell that only draws."""
    return [re.sub(r"(?m)^bg\.(plot|explore)\..*\Z", "", code) for code in sources(cells, "code")]


def cropped(scene):
    """The colours of the lines, bars and markers that go beyond their axes, by panel."""
    found = set()
    for index, panel in enumerate(scene.panels):
        for mark in panel.marks:
            if isinstance(mark, bg.plot.Curve | bg.plot.Bars | bg.plot.Markers):
                for values, (low, high) in [(mark.x, panel.xlim), (mark.y, panel.ylim)]:
                    if np.any(abs((np.asarray(values) - low) / (high - low) - 0.5) > 0.501):
                        found.add((index, mark.color))
    return found


@pytest.mark.parametrize(("number", "name"), WALKS)
def test_each_thing_to_try_shows_a_whole_picture_and_the_numbers_explained(number, name):
    cells, namespace = read(number), {}
    at = explorer_index(cells, name)
    run(without_pictures(cells[:at]), namespace)
    explorer = eval(cells[at].source, namespace)
    explanations = FOLD.findall(cells[at + 1].source)
    for stops, (_, explanation) in zip(WALKS[number, name], explanations, strict=True):
        for settings, quoted in stops:
            explorer.set(**settings)
            assert numbers(quoted) <= numbers(explorer.scene.caption) & numbers(explanation)
            # The grey trace of all the widths is zoomed in on its lowest part.
            allowed = {(1, "muted")} if name == "intervals" else set()
            if explorer.values.get("below") == 0.99:  # That prior is infinite at both ends.
                allowed = {(0, "prior")}
            assert cropped(explorer.scene) <= allowed, explorer
    explorer.close()


@pytest.mark.parametrize("number", [each for each in map(number_of, PATHS) if each != "07"])
def test_the_code_in_an_answer_prints_the_numbers_that_the_answer_states(number):
    cells, namespace = read(number), {}
    run(without_pictures(cells), namespace)
    answers = [body for _, body in FOLD.findall(cells[-1].source) if CODE.search(body)]
    assert answers
    lecture = numbers("".join(sources(cells[:-1], "markdown")))
    for answer in answers:
        printed = numbers(run(CODE.findall(answer), namespace))
        stated = set(re.findall(r"\d+\.\d{2,}", CODE.sub("", answer)))
        assert printed
        assert stated - lecture <= printed


def test_overlapping_intervals_can_hide_a_probable_difference():
    """The example in a prediction of notebook 07."""
    high, low = bg.Beta(31, 21), bg.Beta(21, 31)
    assert high.eti(0.89).low < low.eti(0.89).high
    difference = high.sample(100_000, seed=1) - low.sample(100_000, seed=2)
    assert difference.prob(above=0) == pytest.approx(0.98, abs=0.006)


def test_no_equal_tailed_interval_from_17_trials_comes_very_near_an_edge():
    """The gap in coverage that notebook 02 quotes. No successes give the lowest interval."""
    gap = stats.beta(1, 18).ppf(0.055)
    assert f"within {gap:.3f} of 0 or 1" in "".join(sources(read("02"), "markdown"))
