"""The explorer that fits a prior to two statements."""

import re

import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg
from bayesgrid.plot import Bars

STARTS = {
    "lecture": {},
    "flat": {"prior": bg.Beta(1, 1), "data": bg.BinomialData(14, 17)},
    "rare": {"prior": bg.Beta(1, 999), "trials": 5000},
    "triangle": {"prior": bg.Triangle(0, 1, mode=2 / 3)},
    "draws": {"prior": bg.Beta(15, 4).sample(1000, seed=1)},
    "rate": {"prior": bg.Gamma(4, rate=1), "exposure": 2},
    "waits": {"prior": bg.Gamma(4, rate=1), "data": bg.ExponentialData([1.2])},
    "mean": {"prior": bg.Normal(178, 20), "data": bg.NormalData([], std=7)},
    "model": {"prior": bg.Normal(0, 1), "data": bg.ModelData([0], lambda t: stats.t(4, t))},
}


def shaded_bars(explorer):
    (bars,) = (mark for mark in explorer.scene.panels[1].marks if isinstance(mark, Bars))
    return bars


@pytest.mark.parametrize(("guess", "below"), [(0.6, 0.8), (0.01, 0.99), (0.98, 0.99), (0.2, 0.21)])
@pytest.mark.parametrize("trials", [1, 17, 100])
def test_the_prior_fits_both_statements_and_the_bars_are_beta_binomial(guess, below, trials):
    explorer = bg.explore.prior()
    explorer.set(guess=guess, below=below, trials=trials)
    a, b = explorer.result.a, explorer.result.b
    assert stats.beta(a, b).cdf([guess, below]) == pytest.approx([0.5, 0.9])
    truth, bars = stats.betabinom(trials, a, b), shaded_bars(explorer)
    assert (bars.x[0], bars.x[-1]) == truth.interval(0.9)
    assert bars.y == pytest.approx(truth.pmf(bars.x))


def test_a_rate_predicts_negative_binomial_counts():
    explorer = bg.explore.prior(**STARTS["rate"])
    explorer.set(guess=3, below=6, exposure=4)
    shape, rate = explorer.result.shape, explorer.result.rate
    assert stats.gamma(shape, scale=1 / rate).cdf([3, 6]) == pytest.approx([0.5, 0.9])
    truth, bars = stats.nbinom(shape, rate / (rate + 4)), shaded_bars(explorer)
    assert bars.y == pytest.approx(truth.pmf(bars.x))
    assert "sure of {:.0f} to {:.0f} events".format(*truth.interval(0.9)) in explorer.scene.caption


def test_it_opens_on_the_prior_that_it_is_given():
    result = bg.explore.prior(**STARTS["mean"]).result
    assert (result.mean(), result.std()) == pytest.approx((178, 20))


@pytest.mark.parametrize("start", STARTS)
def test_the_handles_reach_their_ends_on_an_axis_that_holds_still(start):
    explorer = bg.explore.prior(**STARTS[start])
    guesses, uppers = explorer.choices["guess"], explorer.choices["below"]
    xlim = explorer.scene.panels[0].xlim
    for guess, below in [(0, 0), (0, -1), (-1, -1)]:
        explorer.set(guess=guesses[guess], below=uppers[below])
        scene = explorer.scene
        assert scene.panels[0].xlim == xlim
        assert len(scene.caption) <= 200
        assert not re.search(r"\b(nan|inf)\b", scene.caption + bg.plot.to_svg(scene))


def test_crossed_handles_are_explained():
    explorer = bg.explore.prior()
    explorer.set(guess=0.8)
    with pytest.raises(ValueError, match="only 50% sure"):
        _ = explorer.scene


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"exposure": 2}, "Give a prior"),
        ({"data": bg.PoissonData([3])}, "Give a prior"),
        ({"prior": bg.Normal(0, 1)}, "trials="),
        ({"prior": bg.Draws(np.ones(50))}, "wider"),
        ({"prior": bg.Discrete(["fair", "bent"])}, "Names"),
    ],
)
def test_what_cannot_be_fitted_or_predicted_is_refused(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        bg.explore.prior(**arguments)


def test_the_sentence_keeps_the_digits_of_a_large_mean():
    explorer = bg.explore.prior(bg.Normal(1000.25, 0.01), bg.NormalData([], std=1))
    assert "Normal(mean=1000.25, std=0.01)" in explorer.scene.caption


@pytest.mark.parametrize("counts", [20, [20, 17]])
def test_it_predicts_for_the_exposure_of_the_data(counts):
    explorer = bg.explore.prior(bg.Gamma(4, rate=1), bg.PoissonData(counts, exposure=5))
    assert stats.nbinom(4, 1 / 6).interval(0.9) == (6, 41)
    assert "6 to 41 events in an exposure of 5." in explorer.scene.caption


def test_it_names_the_trials_of_the_data():
    explorer = bg.explore.prior(bg.Beta(2, 2), bg.BinomialData(3, 40))
    assert "successes in 40 trials" in explorer.scene.caption


@pytest.mark.parametrize(
    ("prior", "family"), [(bg.Triangle(0, 1, mode=0.4), "Beta"), (stats.lognorm(1), "Gamma")]
)
def test_a_prior_of_another_shape_is_said_to_be_fitted(prior, family):
    amount = {"exposure": 1} if family == "Gamma" else {}
    title = bg.explore.prior(prior, **amount).scene.panels[0].title
    assert title == f"A {family} fitted to your prior"


@pytest.mark.parametrize("prior", [bg.Beta(0.5, 0.5), bg.Beta(2, 70)])
def test_a_prior_of_the_family_is_kept_as_it_is(prior):
    explorer = bg.explore.prior(prior)
    assert explorer.result == prior
    assert f"is {prior}." in explorer.scene.caption
    assert explorer.scene.panels[0].title == "Your prior"
