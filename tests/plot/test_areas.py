"""What is shaded is the probability on the label, on every route."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import bayesgrid as bg

DATA, FLAT = bg.BinomialData(14, 17), bg.Beta(1, 1)
TWO_PEAKS = bg.Mixture([bg.Normal(-3, 0.5), bg.Normal(3, 0.5)], [0.6, 0.4])
RNG = np.random.default_rng(0)
COARSE = bg.grid(FLAT, DATA, points=201)
KINDS = {
    "exact": bg.Beta(15, 4),
    "a kink": bg.posterior(bg.Triangle(0, 1, mode=2 / 3), DATA),
    "heavy tails": bg.as_distribution(stats.cauchy()),
    "two peaks": TWO_PEAKS,
    "21 points": bg.grid(FLAT, DATA, points=21),
    "201 points": COARSE,
    "50,001 points": bg.grid(FLAT, DATA, points=50_001),
    "many counts": bg.as_distribution(stats.nbinom(1, 0.02)),
    "uneven values": bg.Discrete(dict(zip(RNG.gamma(2, size=400), RNG.random(400), strict=True))),
    "odds": bg.Beta(15, 4).transform(lambda theta: theta / (1 - theta)),
    "a difference": bg.Beta(15, 4) - bg.Beta(10, 9),
    "a grid's square": COARSE.transform(np.square),
    "30 draws": bg.Draws(RNG.normal(size=30)),
    "skewed draws": bg.Draws(RNG.gamma(0.3, size=5000)),
    "clipped draws": bg.Draws(RNG.normal(size=5000).clip(-1, 1)),
    "draws of a grid": COARSE.sample(20_000, seed=1),
    "draws of counts": bg.Draws(RNG.negative_binomial(1, 0.05, 50_000)),
    "draws of many counts": bg.Draws(RNG.negative_binomial(1, 0.005, 50_000)),
}


def shaded(ax, d, collections=slice(None)):
    """The probability that the filled shapes show, measured from their corners."""
    paths = [path for each in ax.collections[collections] for path in each.get_paths()]
    corners = [path.vertices.T for path in paths]
    area = sum(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 for x, y in corners)
    if ax.get_ylabel() == "density":
        return area
    if all(x.size == 5 for x, _ in corners):  # Bars stand for their heights.
        return sum(y.max() for _, y in corners)
    return area / (d.values[1] - d.values[0])


def said_to_be_beyond(ax):
    texts = " ".join(text.get_text() for text in ax.texts)
    return sum(float(p) / 100 for p in re.findall(r"(\S+)% more", texts))


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=6)
@given(
    st.lists(st.floats(0.01, 0.99), min_size=2, max_size=2).map(sorted),
    st.sampled_from(["above", "at_least", None]),
    st.sampled_from(["below", "at_most"]),
    st.booleans(),
)
def test_a_region_shades_its_probability(kind, levels, lower, upper, open_above):
    d = KINDS[kind]
    low, high = d.quantile(levels)
    region = {lower: low} if lower else {}
    region |= {} if lower and open_above else {upper: high}
    ax = bg.plot.probability(d, **region)
    plt.close()
    labelled = float(re.search(r"\) [=<>] (1 |[\d.e-]+)", ax.get_title("left"))[1])
    if "1/" not in ax.get_title("left"):
        assert labelled == pytest.approx(d.prob(**region), abs=5.01e-4)
    assert shaded(ax, d) + said_to_be_beyond(ax) == pytest.approx(d.prob(**region), abs=0.003)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("plot", "mass"), [(bg.plot.interval, 0.89), (bg.plot.hpdi, 0.4)])
def test_an_interval_shades_the_percentage_written_on_it(kind, plot, mass):
    d = KINDS[kind]
    ax = plot(d, mass)
    written = re.findall(r"([\d.]+)%(?! more)", " ".join(text.get_text() for text in ax.texts))
    if written:
        assert shaded(ax, d) == pytest.approx(float(written[0]) / 100, abs=0.006)
    else:
        held = sum(d.prob(at_least=low, at_most=high) for low, high in d.hpdi(mass).pieces)
        assert shaded(ax, d) == pytest.approx(held, abs=0.003)


@pytest.mark.parametrize("kind", KINDS)
def test_the_null_hypothesis_shades_its_probability(kind):
    d = KINDS[kind]
    ax = bg.plot.hypothesis(d, null_between=tuple(d.quantile([0.3, 0.6])))
    written = float(ax.texts[0].get_text().split()[-1])
    assert shaded(ax, d, slice(1)) == pytest.approx(written, abs=0.003)


def test_infinite_draws_are_said_to_be_off_the_axis():
    assert said_to_be_beyond(bg.plot.density(1 / bg.Draws([0, 1, 2, 3] * 30))) == 0.25


def test_only_the_shaded_pieces_count_as_off_the_axis():
    ax = bg.plot.hpdi(bg.Mixture([bg.Normal(-3, 1), bg.Normal(3, 1)], [1, 1]), 0.5, xlim=(-5, -1))
    assert said_to_be_beyond(ax) == pytest.approx(0.25)


def test_an_end_of_an_interval_that_lies_off_the_axis_is_counted():
    ax = bg.plot.interval(bg.Discrete([1, 2, 3, 4]), 0.4, xlim=(3.5, 9))
    assert said_to_be_beyond(ax) == 0.5


def test_whole_numbers_get_a_bar_each():
    ax = bg.plot.probability(KINDS["draws of counts"], at_most=2)
    heights = [path.vertices[:, 1].max() for path in ax.collections[0].get_paths()]
    assert heights == pytest.approx(stats.nbinom(1, 0.05).pmf([0, 1, 2]), abs=0.004)


def test_the_shading_of_few_draws_stops_at_the_line():
    ax = bg.plot.probability(KINDS["30 draws"], at_most=0.123)
    right = max(path.vertices[:, 0].max() for path in ax.collections[0].get_paths())
    assert right == pytest.approx(0.123)


def test_a_bar_on_the_boundary_is_shaded_only_if_it_counts():
    d = bg.Discrete({0.1: 1, 0.1 + 0.2: 1, 0.5: 1})
    for keyword, bars in {"above": 1, "at_least": 2, "below": 1, "at_most": 2}.items():
        assert len(bg.plot.probability(d, **{keyword: 0.3}).collections[0].get_paths()) == bars


def test_two_peaks_are_shaded_apart():
    ax = bg.plot.hpdi(TWO_PEAKS, 0.95)
    assert ax.get_title("left") == "95% HPDI: −4.03 to −1.97 and 2.08 to 3.92"
    assert len(ax.collections) == 2


@pytest.mark.parametrize(
    "d",
    [
        bg.Discrete({0.1: 1, 0.2: 1, 0.9: 1}),
        bg.Discrete({0.05: 1, 0.5: 1, 0.51: 1, 0.8: 1}),
        bg.Draws([0.1, 0.2, 0.9] * 20),
    ],
    ids=repr,
)
def test_equal_masses_have_equal_heights_beside_a_density(d):
    ax = bg.plot.overlay({"curve": bg.Beta(2, 2), "points": d})
    (heights,) = (line.get_ydata() for line in ax.lines if line.get_marker() == "o")
    assert len(heights) >= 3
    assert heights == pytest.approx(heights[0])
