"""Each explorer's numbers against SciPy, with every control driven to its ends."""

import itertools
import re

import numpy as np
import pytest
from scipy import integrate, optimize, stats

import bayesgrid as bg
from bayesgrid.plot import Band, Bars, Curve

TRUTH, DATA = stats.beta(15, 4), bg.BinomialData(14, 17)


def settings(explorer):
    """Move each control to each end in turn, and yield the values of all of them."""
    start = explorer.values
    yield start
    for name, choices in explorer.choices.items():
        for value in choices if len(choices) <= 4 else (choices[0], choices[-1]):
            explorer.set(**(start | {name: value}))
            yield explorer.values


def marks(explorer, kind, color, panel=0):
    return [
        m for m in explorer.scene.panels[panel].marks if isinstance(m, kind) and m.color == color
    ]


def shaded(explorer, color):
    return sum(np.trapezoid(band.y, band.x) for band in marks(explorer, Band, color))


def beta_prior(values):
    mean, weight = values.get("prior_mean", 0.5), values["prior_weight"]
    return mean * weight, (1 - mean) * weight


def triangle_grid(peak, points, successes=14, trials=17):
    theta = np.arange(points) / (points - 1)
    return theta, stats.triang(peak).pdf(theta), stats.binom(trials, theta).pmf(successes)


def test_update():
    explorer = bg.explore.update()
    for values in settings(explorer):
        (a, b), trials, cut = beta_prior(values), values["trials"], values["rule_out_above"]
        successes = round(values["share"] * trials)
        truth = stats.beta(a + successes, b + trials - successes)
        median = truth.ppf(0.5 * truth.cdf(cut))
        assert explorer.result.median() == pytest.approx(median)
        assert f"posterior's median is {median:.3f}" in explorer.scene.caption
        curve = marks(explorer, Curve, "posterior")[0]
        inside = (curve.x > 0) & (curve.x < min(cut, 1))
        assert curve.y[inside] == pytest.approx(truth.pdf(curve.x[inside]) / truth.cdf(cut))
        assert not curve.y[curve.x > cut].any()


def test_update_with_counts_and_measurements():
    explorer = bg.explore.update(bg.Gamma(2, rate=1), bg.PoissonData([10, 12, 11]))
    explorer.set(trials=20, average=4, prior_weight=2)
    assert explorer.result == bg.Gamma(4 + 80, rate=2 + 20)
    explorer = bg.explore.update(bg.Normal(0, 1), bg.NormalData([1, 3], std=1))
    explorer.set(trials=6, average=1, prior_weight=2, prior_mean=-1)
    assert (explorer.result.mean(), explorer.result.std()) == pytest.approx((0.5, 8**-0.5))


def test_a_weight_of_zero_flattens_any_prior():
    explorer = bg.explore.update(bg.Triangle(0, 1, mode=0.2))
    explorer.set(prior_weight=0)
    assert explorer.result.mean() == pytest.approx(15 / 19)


def expected_loss(loss, guess):
    if loss == "all-or-nothing":
        return 1 - (TRUTH.cdf(guess + 0.01) - TRUTH.cdf(guess - 0.01))
    power = 2 if loss == "squared" else 1
    return integrate.quad(lambda x: abs(x - guess) ** power * TRUTH.pdf(x), 0, 1, points=[guess])[0]


def test_estimates():
    explorer = bg.explore.estimates()
    for values in settings(explorer):
        assert explorer.result == pytest.approx(expected_loss(**values), rel=1e-4)
        shown = re.search(r"loss of (?:over )?([\d.]*\d)", explorer.scene.caption)[1]
        assert float(shown) == pytest.approx(explorer.result, rel=0.005)


@pytest.mark.parametrize(
    ("loss", "best"),
    [("squared", 15 / 19), ("absolute", TRUTH.median()), ("all-or-nothing", 14 / 17)],
)
def test_each_loss_is_least_at_its_estimate(loss, best):
    explorer = bg.explore.estimates()
    explorer.set(loss=loss)
    curve = explorer.scene.panels[1].marks[0]
    assert curve.x[curve.y.argmin()] == pytest.approx(best, abs=0.001)
    for guess in (0.7, best - 0.02, best + 0.02, best):
        explorer.set(guess=guess)
        shown = explorer.scene.caption + bg.plot.to_svg(explorer.scene)
        assert bool(re.search(rf"(mean|median|mode),? {best:.3f}", shown)) == (guess == best)


def test_estimates_of_separate_values():
    explorer = bg.explore.estimates(bg.Discrete({0: 1, 1: 2, 5: 1}))
    for loss, expected in [("squared", 4.25), ("absolute", 1.25), ("all-or-nothing", 0.5)]:
        explorer.set(loss=loss, guess=1)
        assert explorer.result == pytest.approx(expected)


def test_absolute_loss_counts_the_whole_of_a_heavy_tail():
    explorer = bg.explore.estimates(stats.t(1.5))
    explorer.set(loss="absolute", guess=0)
    expected = 2 * integrate.quad(lambda x: x * stats.t.pdf(x, 1.5), 0, np.inf)[0]
    assert explorer.result == pytest.approx(expected, rel=1e-4)


def test_intervals():
    explorer = bg.explore.intervals()
    for values in settings(explorer):
        tail = values["lower_tail"]
        low, high = TRUTH.ppf([tail, min(tail + 0.89, 1)])
        assert tuple(explorer.result) == pytest.approx((low, high))
        assert shaded(explorer, "posterior") == pytest.approx(0.89, abs=0.002)
        assert f"{high - low:.3f} wide. Can you find a shorter one?" in explorer.scene.caption


def test_the_shortest_interval_is_named_only_once_it_is_found():
    explorer = bg.explore.intervals()
    assert "shortest" not in bg.plot.to_svg(explorer.scene)
    explorer.set(lower_tail=0.083)
    low, high = shortest(TRUTH.ppf, 0.89)
    assert f"{low:.3f} to {high:.3f}: 0.281 wide. That is the shortest." in explorer.scene.caption
    assert "shortest" in bg.plot.to_svg(explorer.scene)


def test_hpdi():
    explorer = bg.explore.hpdi()
    assert explorer.result.mass == pytest.approx(0.89, abs=1e-5)
    for values in settings(explorer):
        level = values["waterline"]
        if level > TRUTH.pdf(14 / 17):
            assert not explorer.result.pieces
            assert "nothing stands above" in explorer.scene.caption
            continue
        low, high = (
            optimize.brentq(lambda x, y=level: TRUTH.pdf(x) - y, *ends)
            for ends in [(0, 14 / 17), (14 / 17, 1)]
        )
        assert tuple(explorer.result) == pytest.approx((low, high), abs=1e-5)
        assert shaded(explorer, "posterior") == pytest.approx(
            TRUTH.cdf(high) - TRUTH.cdf(low), abs=0.002
        )


def test_a_low_waterline_is_not_said_to_be_zero():
    explorer = bg.explore.hpdi(stats.cauchy(), 0.99)
    level = float(re.search(r"at least (\S+)", explorer.scene.caption)[1])
    assert level == pytest.approx(stats.cauchy.pdf(stats.cauchy.ppf(0.995)), rel=0.01)


def test_hpdi_splits_on_two_peaks_by_any_route():
    exact = bg.Mixture([bg.Normal(-3, 0.5), bg.Normal(3, 0.5)], [0.6, 0.4])
    x = np.linspace(-6, 6, 601)
    for d in (
        exact,
        exact.sample(100_000, seed=1),
        bg.Discrete(dict(zip(x, exact.pdf(x), strict=True))),
    ):
        found = bg.explore.hpdi(d, 0.95).result
        assert np.ravel(found.pieces) == pytest.approx(
            [-4.027, -1.973, 2.077, 3.923], abs=0.2
        )  # a bin
        assert found.mass == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize("points", [101, 1001])
def test_hpdi_of_a_transformed_grid_goes_by_density(points):
    odds = bg.grid(bg.Beta(1, 1), DATA, points=points).transform(lambda x: x / (1 - x))
    expected = shortest(stats.betaprime(15, 4).ppf, 0.89)
    explorer = bg.explore.hpdi(odds)
    assert tuple(explorer.result) == pytest.approx(expected, abs=0.7)
    texts = [mark.text for mark in marks(explorer, bg.plot.Label, "ink")]
    assert [float(text.split("%")[0]) for text in texts] == pytest.approx([89], abs=3)


def shortest(quantile, mass):
    search = optimize.minimize_scalar(
        lambda p: quantile(p + mass) - quantile(p), bounds=(0, 1 - mass), options={"xatol": 1e-10}
    )
    return quantile(search.x), quantile(search.x + mass)


def test_scale():
    explorer = bg.explore.scale()
    quantiles = {
        "θ": TRUTH.ppf,
        "odds": stats.betaprime(15, 4).ppf,
        "log-odds": lambda p: np.log(stats.betaprime(15, 4).ppf(p)),
    }
    for values in settings(explorer):
        mass, result = values["mass"], explorer.result
        assert tuple(result["eti_back"]) == pytest.approx(TRUTH.interval(mass))
        assert tuple(result["hpdi"]) == pytest.approx(
            shortest(quantiles[values["scale"]], mass), abs=1e-4
        )


@pytest.mark.parametrize(
    ("scale", "density"),
    [
        ("odds", stats.betaprime(15, 4).pdf),
        ("log-odds", lambda y: stats.betaprime(15, 4).pdf(np.exp(y)) * np.exp(y)),
    ],
)
def test_the_density_on_a_new_scale_includes_the_jacobian(scale, density):
    explorer = bg.explore.scale()
    explorer.set(scale=scale)
    (curve,) = marks(explorer, Curve, "posterior")
    assert curve.y == pytest.approx(density(curve.x), abs=1e-6)
    assert shaded(explorer, "accent") == pytest.approx(0.89, abs=0.002)


def test_every_interval_fits_the_axis_at_every_scale_and_mass():
    explorer, axes = bg.explore.scale(), set()
    for scale, mass in itertools.product(explorer.choices["scale"], explorer.choices["mass"][::7]):
        explorer.set(scale=scale, mass=mass)
        panel = explorer.scene.panels[1]
        ends = np.concatenate([mark.x for mark in panel.marks if isinstance(mark, Curve)])
        assert panel.xlim[0] < np.nanmin(ends) < np.nanmax(ends) < panel.xlim[1]
        axes.add(panel.xlim)
    assert mass == 0.99
    assert len(axes) <= 5


def test_scale_with_infinite_density_or_no_upper_bound():
    explorer = bg.explore.scale(bg.Beta(0.5, 0.5))
    explorer.set(scale="log-odds")
    assert tuple(explorer.result["hpdi_back"]) == pytest.approx(
        stats.arcsine.interval(0.89), abs=1e-5
    )
    explorer = bg.explore.scale(bg.Gamma(3, rate=1))
    explorer.set(scale="log θ")
    assert tuple(explorer.result["hpdi"]) == pytest.approx(
        shortest(stats.loggamma(3).ppf, 0.89), abs=1e-4
    )


def test_hypothesis():
    explorer = bg.explore.hypothesis()
    for values in settings(explorer):
        (a, b), cut = beta_prior(values), values["threshold"]
        p_null, p_value = (
            stats.beta(a + 14, b + 3).cdf(cut),
            stats.binomtest(14, 17, cut, "greater").pvalue,
        )
        assert explorer.result["p_null"] / p_null == pytest.approx(1)
        assert explorer.result["p_value"] / p_value == pytest.approx(1)
        assert shaded(explorer, "accent") == pytest.approx(p_null, abs=0.003)
        assert marks(explorer, Bars, "purple", panel=1)[0].y.sum() == pytest.approx(p_value)


def test_p_values_for_other_data():
    counts = bg.explore.hypothesis(bg.Gamma(2, rate=1), bg.PoissonData([3, 9]), 4)
    assert counts.result["p_value"] == pytest.approx(stats.poisson(8).sf(11))
    measured = bg.explore.hypothesis(bg.Normal(0, 5), bg.NormalData([1, 2, 3, 2], std=2), 0.5)
    assert measured.result["p_value"] == pytest.approx(stats.norm.sf(1.5))
    with pytest.raises(ValueError, match="from 0 to 1"):
        bg.explore.hypothesis(threshold=50)


def test_grid():
    explorer = bg.explore.grid()
    for values in settings(explorer):
        theta, prior, likelihood = triangle_grid(values["peak"], values["points"])
        product = prior * likelihood
        expected = {
            "prior": prior,
            "likelihood": likelihood,
            "product": product,
            "normalised": product / product.sum(),
        }
        drawn = explorer.scene.panels[0].marks[1 if theta.size > 200 else 0]
        on_points = np.isin(drawn.x, explorer.result.values)
        assert drawn.x[on_points] == pytest.approx(theta)
        assert drawn.y[on_points] == pytest.approx(expected[values["step"]])
        assert explorer.result.mass == pytest.approx(expected["normalised"])


def test_monte_carlo():
    explorer = bg.explore.monte_carlo()
    for values in settings(explorer):
        trials, result = values["trials"], explorer.result
        successes = round(14 / 17 * trials)
        theta, prior, likelihood = triangle_grid(2 / 3, values["points"], successes, trials)
        assert result["grid"] == pytest.approx(np.average(theta > 0.75, weights=prior * likelihood))
        theta, prior, likelihood = triangle_grid(2 / 3, 200_002, successes, trials)
        assert result["exact"] == pytest.approx(
            np.average(theta > 0.75, weights=prior * likelihood), abs=1e-4
        )
        assert abs(result["draws"] - result["grid"]) <= 4 * result["standard_error"]


def test_monte_carlo_draws_scatter_by_their_standard_error():
    explorer, scores = bg.explore.monte_carlo(), []
    for seed in explorer.choices["seed"]:
        explorer.set(seed=seed)
        scores.append(
            (explorer.result["draws"] - explorer.result["grid"]) / explorer.result["standard_error"]
        )
    assert 0.65 < np.std(scores) < 1.35


def test_coverage():
    explorer = bg.explore.coverage()
    for values in settings(explorer):
        (a, b), n, theta, result = (
            beta_prior(values),
            values["trials"],
            values["theta"],
            explorer.result,
        )
        k = np.arange(n + 1)
        lows, highs = stats.beta(a + k, b + n - k).interval(values["mass"])
        if values["truth"] == "fixed":
            expected = stats.binom(n, theta).pmf(k) @ ((lows <= theta) & (theta <= highs))
        else:  # Average over the prior: each outcome's chance, times that of θ being inside.
            inside = np.diff(stats.beta(a + k, b + n - k).cdf([lows, highs]), axis=0)[0]
            expected = stats.betabinom(n, a, b).pmf(k) @ inside
        assert result["long_run"] == pytest.approx(expected, abs=1e-9)
        assert np.isclose(result["lows"][:, None], lows).any(axis=1).all()
        assert stats.binomtest(result["hits"], 50, expected).pvalue > 1e-4
        (confidence,) = marks(explorer, Curve, "purple", panel=1)
        assert confidence.y.min() >= 100 * values["mass"] - 1e-6


@pytest.mark.parametrize(
    ("prior", "data"),
    [
        (bg.Triangle(0, 1, mode=2 / 3), DATA),
        (bg.Discrete({0.2: 1, 0.5: 2, 0.9: 1}), DATA),
        (bg.Gamma(2, rate=1), bg.PoissonData([10, 12, 11])),
        (bg.Normal(0, 1), bg.NormalData([1, 2], std=1)),
    ],
    ids=repr,
)
@pytest.mark.parametrize("truth", ["fixed", "drawn from the prior"])
def test_simulated_studies_agree_with_the_long_run(prior, data, truth):
    explorer, hits = bg.explore.coverage(prior, data), 0
    for seed in explorer.choices["seed"]:
        explorer.set(seed=seed, truth=truth)
        hits += explorer.result["hits"]
    assert stats.binomtest(hits, 2500, min(explorer.result["long_run"], 1)).pvalue > 1e-4


def test_coverage_with_normal_data_matches_the_closed_form():
    explorer = bg.explore.coverage(bg.Normal(0, 1), bg.NormalData([2], std=1))
    explorer.set(theta=2)
    # The posterior is Normal(y / 2, √½), so it holds 2 when y is within 2·z·√½ of 4.
    reach = 2 * stats.norm.ppf(0.945) * 0.5**0.5
    expected = stats.norm(2).cdf(4 + reach) - stats.norm(2).cdf(4 - reach)
    assert explorer.result["long_run"] == pytest.approx(expected, abs=0.001)


def test_coverage_intervals_under_a_prior_that_is_not_conjugate():
    explorer = bg.explore.coverage(bg.Triangle(0, 1, mode=2 / 3))
    explorer.set(truth="drawn from the prior")
    ends = []
    for successes in range(18):
        theta, prior, likelihood = triangle_grid(2 / 3, 20_001, successes)
        below = np.cumsum(prior * likelihood)
        ends.append(np.interp([0.055, 0.945], below / below[-1], theta))
    found = np.column_stack([explorer.result["lows"], explorer.result["highs"]])
    assert np.abs(found[:, None] - ends).max(axis=2).min(axis=1).max() < 5e-4
