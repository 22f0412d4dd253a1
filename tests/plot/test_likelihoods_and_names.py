"""The likelihood of any data, and plots of named hypotheses."""

import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg
from tests.plot.legibility import assert_legible

BOWLS = bg.Discrete({"bowl 1": 1, "bowl 2": 3})
VANILLA = bg.Likelihood({"bowl 1": 0.75, "bowl 2": 0.5})
TANK = bg.Likelihood(lambda n: stats.randint.pmf(600, 1, n + 1))
SURVIVED = bg.Likelihood(lambda mean: np.exp(-2 / mean), bounds=(0, np.inf))


def lengths(ax):
    return [bar.get_paths()[0].vertices[:, 0].max() for bar in ax.collections]


@pytest.mark.parametrize(
    ("data", "truth", "best"),
    [
        (bg.BinomialData(14, 17), lambda t: stats.binom.pmf(14, 17, t), 14 / 17),
        (bg.BinomialData(0, 5), lambda t: (1 - t) ** 5, 0),
        (bg.PoissonData(3, exposure=2), lambda t: stats.poisson.pmf(3, 2 * t), 1.5),
        (bg.ExponentialData([0.5, 1.5]), lambda t: t**2 * np.exp(-2 * t), 1),
        (bg.NormalData([5000], std=2), lambda t: stats.norm.pdf(5000, t, 2), 5000),
        (bg.ModelData([7], lambda t: stats.cauchy(t)), lambda t: stats.cauchy.pdf(7, t), 7),
        (bg.Likelihood(lambda t: t * (1 - t), bounds=(0, 1)), lambda t: t * (1 - t), 0.5),
    ],
    ids=lambda value: type(value).__name__,
)
def test_the_curve_is_the_likelihood_and_its_peak_is_marked(data, truth, best):
    ax = bg.plot.likelihood(data)
    x, y = ax.lines[0].get_data()
    assert y == pytest.approx(truth(x))
    assert float(ax.texts[0].get_text().split()[-1]) == pytest.approx(best, abs=0.005)
    assert max(y[0], y[-1]) < 0.01 * y.max() or best == 0
    assert_legible(ax.figure)


def test_a_likelihood_that_underflows_is_scaled():
    ax = bg.plot.likelihood(bg.NormalData([4, 6] * 1000, std=1))
    x, y = ax.lines[0].get_data()
    assert y == pytest.approx(np.exp(-1000 * (x - 5) ** 2), abs=1e-3)
    assert "highest" in ax.get_ylabel()


def test_a_likelihood_that_levels_off_needs_limits_and_has_no_peak():
    with pytest.raises(ValueError, match="xlim="):
        bg.plot.likelihood(SURVIVED)
    ax = bg.plot.likelihood(SURVIVED, xlim=(1, 10))
    x, y = ax.lines[0].get_data()
    assert y == pytest.approx(np.exp(-2 / x))
    assert not ax.texts


@pytest.mark.parametrize(
    ("data", "xlim", "truth", "best"),
    [
        (
            bg.ModelData([3], lambda n: stats.binom(n, 0.4)),
            None,
            lambda n: stats.binom.pmf(3, n, 0.4),
            7,
        ),
        (TANK, (580, 700), lambda n: (n >= 600) / n, 600),
    ],
)
def test_a_model_of_whole_numbers_gets_a_bar_for_each(data, xlim, truth, best):
    ax = bg.plot.likelihood(data, xlim=xlim)
    corners = np.array([bar.vertices[:4] for bar in ax.collections[0].get_paths()])
    n = corners[:, :, 0].mean(axis=1).round()
    assert corners[:, 1, 1] == pytest.approx(truth(n))
    assert set(np.diff(n)) == {1}
    assert ax.texts[0].get_text() == f"highest at {best}"


def test_listed_likelihoods_are_bars():
    assert lengths(bg.plot.likelihood(VANILLA)) == pytest.approx([0.75, 0.5])
    bars = bg.plot.likelihood(bg.Likelihood({2: 0, 4: 0.25, 8: 0.125})).collections[0].get_paths()
    assert [bar.vertices[:, 1].max() for bar in bars] == pytest.approx([0, 0.25, 0.125])


def test_names_get_a_bar_from_prior_likelihood_and_posterior():
    ax = bg.plot.update(BOWLS, VANILLA)
    assert lengths(ax) == pytest.approx([0.25, 0.6, 1 / 3, 0.75, 0.4, 2 / 3])
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["bowl 1", "bowl 2"]
    assert_legible(ax.figure)


def test_an_overlay_matches_names_whatever_their_order():
    other = bg.Discrete({"bowl 3": 4, "bowl 1": 1})
    ax = bg.plot.overlay({"mine": BOWLS, "yours": other})
    assert lengths(ax) == pytest.approx([0.25, 0.2, 0.75, 0, 0, 0.8])


def test_many_long_names_stay_legible():
    d = bg.Discrete({f"suspect number {k} " * 3: k for k in range(30)})
    assert_legible(bg.plot.density(d, xlabel="who did it").figure)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bg.plot.estimates(BOWLS), "Names have no size"),
        (lambda: bg.plot.hpdi(BOWLS, 0.9), "Names have no size"),
        (lambda: bg.plot.probability(BOWLS, above=0), "Names have no size"),
        (lambda: bg.plot.predictive_check(BOWLS, 1, xlim=(0, 1)), "Names have no size"),
        (lambda: bg.plot.overlay({"a": BOWLS, "b": bg.Beta(1, 1)}), "cannot share an axis"),
        (lambda: bg.plot.density(bg.Discrete([f"n{k}" for k in range(31)])), "room for 30"),
        (lambda: bg.plot.likelihood(bg.Likelihood({"a": 0, "b": 0})), "zero under every"),
        (lambda: bg.plot.likelihood(bg.BinomialData(1, 2), xlim=(2, 3)), "within xlim"),
        (lambda: bg.plot.likelihood(TANK), "xlim="),
        (lambda: bg.plot.likelihood(bg.Beta(1, 1)), "needs data"),
        (lambda: bg.plot.likelihood(bg.NormalData([1, 2])), "two unknown parameters"),
    ],
)
def test_a_plot_with_no_meaning_is_refused(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
