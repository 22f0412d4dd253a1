"""The public plots: what they shade and say, on every kind of distribution."""

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.capture import capture_output
from scipy import stats

import bayesgrid as bg
from tests.plot.legibility import assert_legible

DATA, POST, TRUTH = bg.BinomialData(14, 17), bg.Beta(15, 4), stats.beta(15, 4)
TRIANGLE = bg.Triangle(0, 1, mode=2 / 3)
GRID = bg.grid(TRIANGLE, DATA)
KINDS = {
    "integrated": bg.posterior(TRIANGLE, DATA),
    "pole": bg.Beta(0.5, 17.5),
    "u-shape": bg.Beta(0.5, 0.5),
    "flat": bg.Beta(1, 1),
    "narrow": bg.Beta(300_401, 699_601),
    "two peaks": bg.Mixture([bg.Normal(-3, 0.5), bg.Normal(3, 0.5)], [0.6, 0.4]),
    "cauchy": stats.cauchy(),
    "scipy counts": stats.poisson(4),
    "discrete": bg.Discrete({0.2: 1, 0.5: 2, 0.9: 1}),
    "grid": GRID,
    "draws": GRID.sample(20_000, seed=1),
    "odds": POST.transform(lambda theta: theta / (1 - theta)),
    "a grid's log": bg.grid(TRIANGLE, DATA, bounds=(0.01, 1), points=991).transform(np.log),
    "difference": POST - bg.Beta(10, 9),
    "two dice": bg.Discrete(range(1, 7)) + bg.Discrete(range(1, 7)),
    "prediction": bg.predictive(bg.Gamma(3, rate=0.05), exposure=2),
    "constant": bg.Draws([0.4] * 50),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_plot_is_legible_on_every_kind(kind):
    d = KINDS[kind]
    cut = float(f"{d.median():.4g}")
    figure, axes = plt.subplots(4, 2, figsize=(16, 14), layout="constrained")
    places = iter(axes.flat)
    for plot, arguments, keywords in [
        (bg.plot.density, [], {}),
        (bg.plot.estimates, [], {}),
        (bg.plot.interval, [0.89], {}),
        (bg.plot.hpdi, [0.95], {}),
        (bg.plot.probability, [], {"above": cut}),
        (bg.plot.hypothesis, [], {"null_at_most": cut}),
        (bg.plot.predictive_check, [cut], {}),
    ]:
        ax = next(places)
        assert plot(d, *arguments, **keywords, xlabel="rate", ax=ax) is ax
        assert ax.get_xlabel() == "rate"
    bg.plot.overlay({"this": d, "the same": d}, ax=next(places))
    assert_legible(figure)
    assert_legible(bg.plot.intervals(d, 0.89)[0].figure)


def test_a_missing_estimate_is_said_to_be_missing():
    assert "no single mode" in bg.plot.estimates(bg.Beta(1, 1)).get_title("left")


@pytest.mark.parametrize("d", [stats.lognorm(1), stats.lognorm(2), bg.Beta(30, 1.2), POST])
def test_no_line_crosses_an_estimates_label(d):
    ax = bg.plot.estimates(d)
    ax.figure.draw_without_rendering()
    for line in ax.lines:
        path = line.get_transform().transform_path(line.get_path())
        for text in ax.texts:
            assert not path.intersects_bbox(text.get_window_extent(), filled=False), text


def test_a_long_tail_does_not_round_the_mode_away():
    assert bg.plot.estimates(stats.lognorm(2)).texts[2].get_text() == f"mode {np.exp(-4):.2f}"


def test_draws_all_on_one_side_give_a_bound():
    draws = bg.Beta(1, 100).sample(1000, seed=1)
    assert bg.plot.probability(draws, above=0.5).get_title("left") == "P(θ > 0.5) < 1/1,000"


def test_update_draws_the_three_curves():
    post, prior, likelihood = bg.plot.update(bg.Beta(4, 6), DATA).lines[:3]
    for line, truth in [(post, stats.beta(18, 9)), (prior, stats.beta(4, 6)), (likelihood, TRUTH)]:
        assert line.get_ydata() == pytest.approx(truth.pdf(line.get_xdata()), abs=1e-3)


@pytest.mark.parametrize(
    ("prior", "data"),
    [
        (bg.Beta(0.5, 0.5), bg.BinomialData(0, 17)),
        (bg.Beta(1, 1), bg.BinomialData(0, 0)),
        (bg.Uniform(0, 0.5), DATA),
        (KINDS["discrete"], DATA),
        (bg.Beta(4, 4), bg.Likelihood(lambda theta: stats.binom.cdf(2, 10, theta))),
        (bg.Gamma(2, rate=1), bg.Likelihood(lambda mean: np.exp(-2 / mean), bounds=(0, np.inf))),
        (bg.Discrete([4, 6, 8]), bg.Likelihood({4: 0, 6: 1 / 6, 8: 1 / 8})),
        (stats.zipf(2), bg.ModelData([3, 4], lambda n: stats.binom(n, 0.5))),
        (bg.Gamma(2, rate=1), bg.ExponentialData([0.5, 1.2])),
        (bg.Gamma(2, rate=1), bg.PoissonData([10, 12, 11])),
        (bg.Normal(0, 10), bg.NormalData([5] * 2000, std=1)),
        (bg.Density(lambda x: 1, -np.inf, np.inf), bg.NormalData([1, 2], std=1)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_update_shows_the_posterior_legibly(prior, data):
    ax = bg.plot.update(prior, data)
    low, high = bg.posterior(prior, data).eti(0.99)
    assert ax.get_xlim()[0] <= low <= high <= ax.get_xlim()[1]
    assert high - low > 0.03 * np.ptp(ax.get_xlim())
    assert_legible(ax.figure)


def test_a_grid_is_drawn_on_the_scale_of_the_density():
    ax = bg.plot.grid(bg.grid(bg.Beta(1, 1), DATA, points=21))
    tallest = max(path.vertices[:, 1].max() for path in ax.collections[0].get_paths())
    assert tallest == pytest.approx(TRUTH.pdf(0.8), rel=0.01)


def test_a_marginal_is_drawn_alone_as_a_density():
    priors = {"mean": bg.Normal(0, 1), "std": bg.Discrete([2])}
    ax = bg.plot.grid(bg.grid(priors, bg.NormalData([1, 2, 3, 2])).marginal("mean"))
    (line,) = (line for line in ax.lines if len(line.get_xdata()) > 2)
    x, y = line.get_data()
    assert y == pytest.approx(stats.norm(1, 0.5**0.5).pdf(x), abs=1e-3)


def test_a_transformed_grid_is_drawn_on_the_scale_of_its_density():
    coarse = bg.grid(bg.Beta(1, 1), DATA, bounds=(0.01, 0.99), points=50)
    ax = bg.plot.overlay({"grid": coarse.transform(lambda theta: theta / (1 - theta))})
    x, y = ax.lines[0].get_data()
    assert y == pytest.approx(stats.betaprime(15, 4).pdf(x), abs=0.005)


def test_sensitivity_shows_each_priors_interval():
    ax = bg.plot.sensitivity(
        {"flat": bg.Beta(1, 1), "a long name " * 9: bg.Beta(10, 10)}, DATA, 0.9
    )
    ends = [*TRUTH.interval(0.9), *stats.beta(24, 13).interval(0.9)]
    assert [text.get_text() for text in ax.texts] == [f"{end:.3f}" for end in ends]
    assert_legible(ax.figure)


def test_two_panels_share_one_axes_or_take_two():
    figure, ax = plt.subplots()
    assert list(bg.plot.hpdi_and_eti(POST, 0.89, ax=ax)) == figure.axes
    figure, axes = plt.subplots(1, 2)
    assert list(bg.plot.hpdi_and_eti(POST, 0.89, ax=axes)) == list(axes)
    with pytest.raises(ValueError, match="needs 3 Axes"):
        bg.plot.intervals(POST, 0.89, ax=axes)


def test_a_second_plot_on_the_same_axes_hides_nothing():
    ax = bg.plot.density(bg.Normal(0, 0.1))
    bg.plot.density(bg.Normal(10, 1), ax=ax)
    assert ax.get_xlim()[0] < -0.2
    assert ax.get_xlim()[1] > 12
    assert ax.get_ylim()[1] > stats.norm(0, 0.1).pdf(0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bg.plot.interval(POST, 95), r"0\.95"),
        (lambda: bg.plot.density(POST, xlim=(1, 0)), "smaller first"),
        (lambda: bg.plot.density(POST, ax="left"), "matplotlib Axes"),
        (lambda: bg.plot.grid(POST), r"bg\.grid"),
        (lambda: bg.plot.probability(POST, above=TRIANGLE), "above must be a single number"),
        (lambda: bg.plot.overlay([POST]), "dict"),
        (lambda: bg.plot.predictive_check([1, 2], np.nan), "observed"),
        (lambda: bg.plot.predictive_check([1, 2], "2"), "observed"),
    ],
)
def test_bad_input_is_explained_and_leaves_no_figure(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
    assert not plt.get_fignums()


def test_global_settings_are_left_alone():
    plt.figure()  # Choosing a backend is matplotlib's own doing.
    before = dict(matplotlib.rcParams)
    bg.plot.update(TRIANGLE, DATA).figure.draw_without_rendering()
    assert dict(matplotlib.rcParams) == before


def test_a_notebook_gets_the_picture_with_alt_text_and_no_repr():
    ax = bg.plot.interval(POST, 0.89, xlabel="<b>")
    formatter = InteractiveShell.instance().display_formatter
    try:
        with capture_output() as shown:
            assert formatter.format(ax) == ({}, {})
            formatter.format(ax.figure)
    finally:
        InteractiveShell.clear_instance()
    picture, words = shown.outputs
    assert "0.629 to 0.918" in picture.metadata["image/png"]["alt"]
    assert "image/png" in picture.data
    assert "&lt;b&gt;" in words.data["text/html"]


def test_a_notebook_shows_what_the_user_adds_beside_the_axes():
    plain, wider = bg.plot.density(POST), bg.plot.density(POST)
    wider.legend(wider.lines, ["the posterior"], loc="upper left", bbox_to_anchor=(1, 1))
    InteractiveShell.instance()
    try:
        with capture_output() as shown:
            display(plain.figure, wider.figure)
    finally:
        InteractiveShell.clear_instance()
    first, second = (output.metadata["image/png"]["width"] for output in shown.outputs[::2])
    assert first == 760
    assert second > 850


def test_on_small_axes_each_hypothesis_is_named_on_its_own_side():
    figure, (ax, _) = plt.subplots(1, 2, figsize=(8, 3))
    null, alternative = bg.plot.hypothesis(POST, null_at_most=0.5, ax=ax).texts
    figure.draw_without_rendering()
    assert null.get_position()[0] < 0.5 < alternative.get_position()[0]
