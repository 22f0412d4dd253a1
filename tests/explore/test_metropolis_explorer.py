"""The Metropolis explorer's chain against the plain algorithm, and against theory."""

import re

import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg
from tests.explore.test_explorers import settings
from tests.explore.test_explorers_inputs import DISTRIBUTIONS

NO_DENSITY = {"discrete", "constant", "transformed grid"}
TWO_PEAKS = bg.Mixture([bg.Beta(141, 31), bg.Beta(31, 141)], [0.5, 0.5])


def lectures_height(x):
    return min(3 * x, 6 * (1 - x)) * x**14 * (1 - x) ** 3 if 0 < x < 1 else 0


def two_peaks_height(x):
    return x**140 * (1 - x) ** 30 + x**30 * (1 - x) ** 140 if 0 < x < 1 else 0


@pytest.mark.parametrize(
    ("d", "height", "step", "start", "length"),
    [
        (None, lectures_height, 0.2, 0.75, 1000),
        (None, lectures_height, 0.005, 0.75, 1000),
        (None, lectures_height, 5, 0.75, 1000),
        (None, lectures_height, 0.02, 0.05, 1000),
        (TWO_PEAKS, two_peaks_height, 0.05, 0.8, 5000),
        (TWO_PEAKS, two_peaks_height, 0.05, 0.2, 5000),
        (TWO_PEAKS, two_peaks_height, 0.5, 0.2, 5000),
    ],
)
def test_the_lectures_chains_are_those_of_the_plain_algorithm(d, height, step, start, length):
    explorer = bg.explore.metropolis(d, step=step, start=start)
    explorer.set(length=length)
    rng, path = np.random.default_rng(explorer.values["seed"]), [start]
    for jump, uniform in zip(rng.normal(0, step, 5000), rng.random(length), strict=False):
        here = path[-1]
        path.append(here + jump if uniform < height(here + jump) / height(here) else here)
    assert explorer.result["chain"] == pytest.approx(path[1:])
    assert explorer.result["accepted"] == np.mean(np.diff(path) != 0)


@pytest.mark.parametrize("step", [0.5, 2, 10])
def test_the_share_accepted_and_the_effective_size_on_a_normal(step):
    explorer, results = bg.explore.metropolis(bg.Normal(0, 1), step=step), []
    for seed in explorer.choices["seed"][:20]:
        explorer.set(seed=seed, length=5000)
        results.append(explorer.result)
    accepted, effective = (np.mean([r[k] for r in results]) for k in ("accepted", "effective_size"))
    assert accepted == pytest.approx(2 / np.pi * np.arctan(2 / step), abs=0.01)
    # Each chain's mean has a variance of 1 / effective size.
    squares = sum(effective * each["chain"].mean() ** 2 for each in results)
    assert 0.001 < stats.chi2(len(results)).cdf(squares) < 0.999


@pytest.mark.parametrize("kind", sorted(DISTRIBUTIONS.keys() - NO_DENSITY))
def test_every_control_reaches_both_ends_on_any_density(kind):
    explorer = bg.explore.metropolis(DISTRIBUTIONS[kind])
    start, first = explorer.values, bg.plot.to_svg(explorer.scene)
    assert 0.1 < explorer.result["accepted"] < 0.75
    for values in settings(explorer):
        assert 1 <= round(explorer.result["effective_size"]) <= values["length"]
        assert 0 < len(explorer.scene.caption) <= 200
        assert not re.search(
            r"\b(nan|inf)\b", explorer.scene.caption + bg.plot.to_svg(explorer.scene)
        )
    explorer.set(**start)
    assert bg.plot.to_svg(explorer.scene) == first


@pytest.mark.parametrize("kind", sorted(NO_DENSITY))
def test_separate_values_are_refused(kind):
    with pytest.raises(ValueError, match="needs a density"):
        bg.explore.metropolis(DISTRIBUTIONS[kind])


@pytest.mark.parametrize(
    ("arguments", "words"), [({"start": 1.5}, "density is zero"), ({"step": 0}, "step")]
)
def test_an_impossible_start_or_step_is_refused(arguments, words):
    with pytest.raises(ValueError, match=words):
        bg.explore.metropolis(**arguments)
