"""Every verb on every kind of distribution."""

import copy
import math
import pickle
import re

import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg

TWINS = [
    (bg.Beta(2.5, 7), stats.beta(2.5, 7), 0.2),
    (bg.Beta(0.5, 17.5), stats.beta(0.5, 17.5), 0),
    (bg.Beta(3e4, 1e4), stats.beta(3e4, 1e4), 29_999 / 39_998),
    (bg.Gamma(3, rate=2), stats.gamma(3, scale=0.5), 1),
    (bg.Gamma(1, rate=2), stats.expon(scale=0.5), 0),
    (bg.Normal(-2, 3), stats.norm(-2, 3), -2),
    (bg.Triangle(1, 4, mode=3), stats.triang(2 / 3, 1, 3), 3),
    (bg.Triangle(0, 1, mode=0), stats.triang(0), 0),
    (bg.Triangle(0, 1, mode=1), stats.triang(1), 1),
    (bg.Mixture([bg.Beta(3, 2), bg.Beta(2, 3)], [1, 1]), stats.beta(2, 2), 0.5),
    (bg.Density(lambda x: x * math.exp(-x), 0, math.inf), stats.gamma(2), 1),
    (bg.Density(lambda x: x**14 * np.exp(-x), 0, math.inf), stats.gamma(15), 14),
    (bg.Density(lambda x: np.exp(x) / (1 + np.exp(x)) ** 2, -np.inf, np.inf), stats.logistic(), 0),
    (bg.as_distribution(stats.lognorm(1, scale=3)), stats.lognorm(1, scale=3), 3 / math.e),
    (bg.as_distribution(stats.Normal(mu=1, sigma=2)), stats.norm(1, 2), 1),
]
GRID = bg.grid(bg.Beta(1, 1), bg.BinomialData(3, 9))
EVERY_KIND = [
    *(ours for ours, _, _ in TWINS),
    bg.Beta(0.5, 0.5),
    bg.Beta(1, 1),
    bg.as_distribution(stats.cauchy()),
    bg.as_distribution(stats.poisson(3)),
    bg.as_distribution(stats.rv_histogram(([1, 0, 3], [0, 1, 2, 3]))),
    bg.Discrete({2: 1}),
    GRID,
    GRID.sample(1000, seed=0),
    bg.Draws([0.4] * 50),
]


@pytest.mark.parametrize(("ours", "true", "mode"), TWINS, ids=[repr(twin[0]) for twin in TWINS])
def test_agrees_with_scipy(ours, true, mode):
    p = np.array([1e-6, 0.02, 0.5, 0.9, 0.9999])
    x = true.ppf(p)
    np.testing.assert_allclose(ours.quantile(p), x, rtol=1e-7, atol=1e-10)
    for verb in ("pdf", "cdf", "sf"):
        np.testing.assert_allclose(getattr(ours, verb)(x), getattr(true, verb)(x), rtol=1e-7)
    assert (ours.mean(), ours.std()) == pytest.approx((true.mean(), true.std()), abs=1e-9)
    assert ours.mode() == pytest.approx(mode, abs=1e-5)
    assert tuple(ours.quantile([0, 1])) == true.support()
    assert ours.cdf([-np.inf, np.inf]).tolist() == [0, 1]
    assert stats.kstest(ours.sample(5000, seed=0).values, true.cdf).pvalue > 1e-5
    hpdi = ours.hpdi(0.8)
    starts = np.linspace(0, 0.2, 2001)
    assert true.cdf(hpdi.high) - true.cdf(hpdi.low) == pytest.approx(0.8, abs=1e-7)
    assert hpdi.width <= (true.ppf(starts + 0.8) - true.ppf(starts)).min() + 1e-7


@pytest.mark.parametrize("d", EVERY_KIND, ids=repr)
def test_tables_work_and_tails_add_up(d):
    middle = d.median()
    assert d.prob(above=middle) + d.prob(at_most=middle) == pytest.approx(1)
    assert d.prob(at_least=middle) + d.prob(below=middle) == pytest.approx(1)
    for table in (d.summary(0.9), bg.compare(d, bg.Beta(2, 2), mass=0.9, above=middle)):
        assert table.to_frame().loc["median"].iloc[0] == middle
        assert "nan" not in repr(table)
        assert "90% HPDI" in table._repr_html_()


@pytest.mark.parametrize(
    ("d", "message"),
    [
        (bg.Beta(0.5, 0.5), "both ends, 0 and 1"),
        (bg.Beta(1, 1), "flat"),
        (bg.Density(lambda x: 2, 0, 1), "flat"),
        (bg.Density(lambda x: (x * (1 - x)) ** -0.5, 0, 1), "both ends, 0 and 1"),
        (
            bg.Mixture([bg.Uniform(0, 1), bg.Uniform(0.2, 0.4)], [1, 1]),
            r"flat from 0\.200 to 0\.400",
        ),
        (bg.Mixture([bg.Normal(-9, 1), bg.Normal(9, 1)], [1, 1]), "peaks at -9 and 9"),
        (bg.grid(bg.Beta(1, 1), bg.BinomialData(0, 0)), "flat"),
    ],
)
def test_no_single_mode(d, message):
    with pytest.raises(bg.UndefinedError, match=message):
        d.mode()
    assert math.isnan(d.summary(0.95).mode)


@pytest.mark.parametrize(
    ("d", "mass", "pieces"),
    [
        (bg.Beta(0.5, 0.5), 0.95, [(0, 0.460770), (0.539230, 1)]),
        (
            bg.Mixture([bg.Normal(-3, 0.5), bg.Normal(3, 0.5)], [0.6, 0.4]),
            0.95,
            [(-4.026748, -1.973252), (2.077244, 3.922756)],
        ),
        (bg.Beta(1, 1), 0.9, [(0.05, 0.95)]),
        (bg.Mixture([bg.Uniform(0, 1), bg.Uniform(1, 3)], [3, 1]), 0.8, [(0, 1.4)]),
        (bg.Mixture([bg.Uniform(0, 1), bg.Uniform(2, 3)], [1, 3]), 0.8, [(0.8, 1), (2, 3)]),
        (bg.Discrete({1: 5, 2: 1, 3: 4}), 0.9, [(1, 1), (3, 3)]),
        (bg.Normal(0, 1), 1 - 1e-9, [stats.norm.interval(1 - 1e-9)]),
        (bg.Normal(0, 1), 1e-4, [stats.norm.interval(1e-4)]),
    ],
)
def test_hpdi_pieces(d, mass, pieces):
    np.testing.assert_allclose(d.hpdi(mass).pieces, pieces, rtol=0, atol=1e-6)


def test_two_pieces_do_not_unpack():
    with pytest.raises(ValueError, match=r"\[0\.000, 0\.461\] and \[0\.539, 1\.000\]"):
        _low, _high = bg.Beta(0.5, 0.5).hpdi(0.95)


def test_median_between_two_far_peaks():
    assert bg.Mixture([bg.Normal(-9, 1), bg.Normal(11, 1)], [1, 1]).median() == pytest.approx(1)


def test_waterline():
    region = bg.Normal(0, 1).region_above(stats.norm.pdf(1.5))
    assert (*region, region.mass) == pytest.approx((-1.5, 1.5, 1 - 2 * stats.norm.sf(1.5)))
    assert bg.Normal(0, 1).region_above(0.5).pieces == ()


def test_rate_or_scale():
    assert tuple(bg.Gamma(3, rate=2).eti(0.95)) == pytest.approx((0.309336, 3.612344), abs=1e-6)
    with pytest.raises(TypeError, match="rate or a scale"):
        bg.Gamma(3, 2)


def test_scipy_counts():
    ours, true = bg.as_distribution(stats.nbinom(3, 0.01)), stats.nbinom(3, 0.01)
    assert (ours.mean(), ours.sf(5000)) == pytest.approx(
        (true.mean(), true.sf(5000)), rel=1e-9, abs=0
    )
    assert ours.quantile([0.1, 0.9]).tolist() == true.ppf([0.1, 0.9]).tolist()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: bg.Beta(2, 2).eti(95), ValueError, r"write 0\.95"),
        (lambda: bg.Beta(2, 2).hpdi(0), ValueError, "between 0 and 1"),
        (lambda: bg.Beta(2, 2).quantile([2.5, 97.5]), ValueError, r"write 0\.025"),
        (lambda: bg.Beta(2, 2).interval(0.9, lower_tail=0.2), ValueError, r"0 to 0\.1"),
        (lambda: bg.Beta(2, 2).prob(), TypeError, "above="),
        (lambda: bg.Beta(2, 2).prob(above=0.8, below=0.2), ValueError, "two tails"),
        (lambda: bg.Beta(2, 2).prob(above=0.1, at_least=0.2), TypeError, "not both"),
        (lambda: bg.Beta(0, 2), ValueError, "greater than 0"),
        (lambda: bg.Beta("2", 2), TypeError, "number"),
        (lambda: bg.Triangle(0, 1, mode=1.2), ValueError, "from low to high"),
        (lambda: bg.Uniform(1, 0), ValueError, "less than high"),
        (lambda: bg.Discrete({1: -1, 2: 3}), ValueError, "negative"),
        (lambda: bg.Mixture([bg.Beta(1, 1)], [1, 1]), ValueError, "1 parts but 2"),
        (
            lambda: bg.Mixture([bg.Discrete([1]), bg.Beta(1, 1)], [1, 1]),
            TypeError,
            "needs a density",
        ),
        (
            lambda: bg.Mixture([bg.Density(lambda x: 1, 0, np.inf)], [1]).mean(),
            ValueError,
            "normalised",
        ),
        (lambda: bg.Density(lambda x: x - 0.5, 0, 1), ValueError, "negative"),
        (lambda: bg.Density(lambda x: 0, 0, 1), ValueError, "zero wherever"),
        (lambda: bg.Density(lambda x: x**600 * (1 - x) ** 480, 0, 1), ValueError, "too small"),
        (lambda: bg.Density(np.exp, 0, np.inf), ValueError, "cannot be normalised"),
        (lambda: bg.as_distribution(stats.beta), TypeError, "its parameters"),
        (lambda: bg.as_distribution(stats.beta(-1, 2)), ValueError, "not valid"),
        (lambda: bg.as_distribution([1, 2]), TypeError, "bg.Draws"),
        (lambda: bg.as_distribution(stats.cauchy()).mean(), ValueError, "does not exist"),
    ],
)
def test_mistakes_are_explained(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_objects_cannot_be_changed_but_can_be_stored():
    with pytest.raises(AttributeError, match="cannot be changed"):
        bg.Beta(1, 2).a = 3
    with pytest.raises(ValueError, match="read-only"):
        GRID.mass[0] = 1
    post = bg.posterior(bg.Triangle(0, 1, mode=0.5), bg.BinomialData(3, 9))
    for d in (GRID, post, post.sample(100)):
        assert pickle.loads(pickle.dumps(d)).mean() == copy.deepcopy(d).mean() == d.mean()
        assert pickle.loads(pickle.dumps(d.summary(0.9))).mean == d.mean()


def test_a_function_keeps_the_values_it_was_made_with():
    priors = [bg.Density(lambda x: x**power, 0, 1) for power in (1, 5)]  # noqa: B023
    assert bg.posterior(priors[0], bg.BinomialData(1, 2)).mean() == pytest.approx(3 / 5)
    cell = {"bg": bg, "stats": stats}
    exec("s = 1; data = bg.ModelData([2], lambda x: stats.norm(x, s)); s = 9", cell)
    assert bg.posterior(bg.Normal(0, 1), cell["data"]).mean() == pytest.approx(1)


def test_a_function_keeps_its_helpers_and_lists_too():
    cell = {"bg": bg}
    code = "a = 2; w = [1]; f = lambda x: x**a; d = bg.Density(lambda x: f(x) * x ** w[0], 0, 1)"
    exec(code + "; a = 9; w[0] = 5", cell)
    assert bg.posterior(cell["d"], bg.BinomialData(0, 1)).mean() == pytest.approx(4 / 6)


@pytest.mark.parametrize(
    ("new", "frozen"),
    [
        (stats.truncate(stats.Normal(), 1, 3), stats.truncnorm(1, 3)),
        (stats.truncate(stats.Normal(mu=1, sigma=2), ub=1), stats.truncnorm(-np.inf, 0, 1, 2)),
        (stats.exp(stats.Normal(mu=0, sigma=0.5)), stats.lognorm(0.5)),
        (stats.Normal() ** 2, stats.chi2(1)),
    ],
    ids=["truncated", "half", "exp", "square"],
)
def test_scipys_newer_objects(new, frozen):
    d = pickle.loads(pickle.dumps(bg.as_distribution(new)))
    assert (d.mean(), *d.eti(0.9)) == pytest.approx((frozen.mean(), *frozen.interval(0.9)))
    assert tuple(d.hpdi(0.9)) == pytest.approx(tuple(bg.as_distribution(frozen).hpdi(0.9)))


def test_a_truncated_normal_peaks_at_its_end():
    d = bg.as_distribution(stats.truncate(stats.Normal(), 1, 3))
    assert (d.mode(), *d.hpdi(0.9)) == pytest.approx((1, 1, 2.1181677))


def test_a_function_keeps_a_scipy_normal_that_it_reads():
    normal = stats.Normal(mu=1, sigma=2)
    assert bg.Density(lambda x: normal.pdf(x), -20, 20).mean() == pytest.approx(1)


def test_a_scipy_distribution_draws_for_itself():
    true = stats.foldnorm(1)
    drawn = bg.as_distribution(true).sample(100, np.random.default_rng(0))
    assert (drawn == true.rvs(100, np.random.default_rng(0))).all()


@pytest.mark.parametrize(
    ("guess", "line"),
    [
        ("bg.Beta(alpha=2, beta=3)", "Beta(a=2, b=3)"),
        ("bg.Beta(mean=0.4, sd=0.1)", "Beta.matching("),
        ("bg.Normal(mu=0, sigma=1)", "Normal(mean=0, std=1)"),
        ("bg.Gamma(3, scale=2)", "rate=1/scale"),
        ("post.hdi", "d.hpdi(0.89)"),
        ("post.ppf(0.5)", "d.quantile("),
        ("post.rvs(10)", "d.sample("),
        ("post.sample(10).sd()", "d.std()"),
        ("post.plot()", "bg.plot.density(d)"),
        ("GRID.pdf(0.5)", "d.pmf(x)"),
        ("post.prob(0.5)", "prob(above=0.5)"),
        ("0.5 < post", "d.prob(above=0.5)"),
        ("bg.grid(np.ones(20), bg.BinomialData(6, 9))", "bg.Discrete(np.linspace("),
    ],
)
def test_a_first_guess_is_shown_the_right_line(guess, line):
    with pytest.raises((TypeError, AttributeError), match=re.escape(line)):
        eval(guess, globals(), {"post": bg.Beta(15, 4)})
