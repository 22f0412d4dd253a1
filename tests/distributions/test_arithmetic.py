"""Adding, subtracting and comparing two distributions."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

import bayesgrid as bg


def die(sides=6):
    return bg.Discrete(range(1, sides + 1))


def gamma(shape, rate=1):
    return bg.Gamma(shape, rate=rate)


def of(source):
    return bg.as_distribution(source)


def normal(mean, std):
    """A normal that the kit does not know for one."""
    return of(stats.Normal(mu=mean, sigma=std))


def by_route(successes, trials):
    data = bg.BinomialData(successes, trials)
    exact = bg.posterior(bg.Beta(1, 1), data)
    x = np.linspace(0, 1, 101)
    return {
        "exact": exact,
        "integrated": bg.posterior(stats.Uniform(a=0, b=1), data),
        "masses": bg.Discrete(x, exact.pdf(x)),
        "grid": bg.grid(bg.Beta(1, 1), data, points=1000 - successes),
        "draws": exact.sample(20_000, seed=1),
    }


# The sum, SciPy's version of it, and its mode.
TWINS = {
    "gammas": (lambda: gamma(3) + gamma(4.5), stats.gamma(7.5), 6.5),
    "infinite densities": (lambda: gamma(0.2) + gamma(0.3), stats.gamma(0.5), 0),
    "jumps": (lambda: bg.Uniform(0, 1) + bg.Uniform(0, 1), stats.triang(0.5, 0, 2), 1),
    "a kink": (lambda: gamma(1) - gamma(1), stats.laplace(), 0),
    "heavy tails": (lambda: of(stats.cauchy(1)) - of(stats.cauchy(3, 2)), stats.cauchy(-2, 3), -2),
    "very heavy": (lambda: of(stats.levy()) + of(stats.levy()), stats.levy(0, 4), 4 / 3),
    "skewed": (lambda: bg.Normal(0, 1) + gamma(1, 0.5), stats.exponnorm(2), 1.0179127),
    "logistic": (lambda: of(stats.gumbel_r()) - of(stats.gumbel_r()), stats.logistic(), 0),
    "scales": (lambda: normal(0, 1e6) - bg.Normal(5, 1e-9), stats.norm(-5, 1e6), -5),
    "scales, reversed": (lambda: normal(5, 1e-9) + bg.Normal(0, 1e6), stats.norm(5, 1e6), 5),
    "far apart": (lambda: normal(1e6, 3) - bg.Normal(1e6, 4), stats.norm(0, 5), 0),
    "four terms": (lambda: (gamma(1) + gamma(2)) + (gamma(3) + gamma(4)), stats.gamma(10), 9),
    "transformed": (
        lambda: gamma(1).transform(np.log) - gamma(1).transform(np.log),
        stats.logistic(),
        0,
    ),
    "a number": (lambda: 1 - bg.Beta(0.5, 3), stats.beta(3, 0.5), 1),
    "masses": (
        lambda: bg.Discrete([0, 1]) + bg.Triangle(0, 2, mode=1),
        stats.trapezoid(1 / 3, 2 / 3, 0, 3),
        None,
    ),
    "normals": (lambda: bg.Normal(1, 3) - bg.Normal(2, 4), stats.norm(-1, 5), -1),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_sum_of_densities_agrees_with_scipy(name):
    make, true, mode = TWINS[name]
    d, scale = make(), np.ptp(true.interval(0.68)) / 2
    assert tuple(d.eti(0.89)) == pytest.approx(true.interval(0.89), abs=1e-6 * scale)
    assert d.prob(above=true.ppf(0.3)) == pytest.approx(0.7, abs=1e-7)
    p = np.array([1e-6, 0.02, 0.5, 0.9, 0.9999])
    x = true.ppf(p)
    np.testing.assert_allclose(d.quantile(p), x, rtol=1e-6, atol=1e-6 * scale)
    for verb in ("pdf", "cdf", "sf"):
        np.testing.assert_allclose(getattr(d, verb)(x), getattr(true, verb)(x), rtol=1e-6)
    if mode is not None:
        assert d.mode() == pytest.approx(mode, abs=1e-4 * scale)
    if math.isfinite(true.std()):
        assert (d.mean(), d.std()) == pytest.approx((true.mean(), true.std()), abs=1e-6 * scale)
    assert tuple(d.hpdi(0.89)) == pytest.approx(tuple(of(true).hpdi(0.89)), abs=1e-6 * scale)
    assert stats.kstest(d.sample(2000, seed=0).values, true.cdf).pvalue > 1e-5


def test_two_groups():
    a, b = bg.Beta(15, 4), bg.Beta(10, 9)
    assert (a.prob(above=b), b.prob(below=a)) == pytest.approx([0.9624821] * 2, abs=1e-7)
    assert tuple((a - b).eti(0.89)) == pytest.approx((0.0277904, 0.4890691), abs=1e-7)


@pytest.mark.parametrize(
    ("a", "b"),
    list(itertools.product(by_route(14, 17).items(), by_route(9, 17).items())),
    ids=lambda x: x[0],
)
def test_every_mix_of_routes(a, b):
    (first, a), (second, b) = a, b
    routes = {first, second}
    within = (
        1e-6
        if routes <= {"exact", "integrated"}
        else 0.015
        if routes & {"draws", "masses"}
        else 0.005
    )
    assert a.prob(above=b) == pytest.approx(0.9624821, abs=within)
    assert a.prob(above=b) + a.prob(at_most=b) == pytest.approx(1)
    assert a.prob(at_least=b) + a.prob(below=b) == pytest.approx(1)
    difference = a - b
    assert tuple(difference.eti(0.89)) == pytest.approx((0.0277904, 0.4890691), abs=within)
    assert (a + b).mean() == pytest.approx(a.mean() + b.mean(), abs=1e-4)
    assert difference.route == next(
        r for r in ("draws", "grid", "exact") if r in routes | {"exact"}
    )
    assert len(difference.hpdi(0.89).pieces) == 1


@settings(max_examples=40, deadline=None, derandomize=True)
@given(*[st.floats(-1, 5)] * 2, st.floats(-2, 2))
def test_comparing_gammas_is_a_beta_probability(log_a, log_b, shift):
    a, b = 10**log_a, 10**log_b
    rate = b / a * math.exp(shift * math.sqrt(1 / a + 1 / b))
    expected = special.betainc(b, a, rate / (1 + rate))
    assert gamma(a).prob(above=gamma(b, rate)) == pytest.approx(expected, abs=1e-7)


def test_a_tiny_probability_keeps_its_digits():
    assert gamma(10).prob(above=gamma(400)) == pytest.approx(
        special.betainc(400, 10, 0.5), rel=1e-6, abs=0
    )
    assert normal(0, 3).prob(above=bg.Normal(150, 4)) == pytest.approx(
        stats.norm.sf(30), rel=1e-6, abs=0
    )
    assert bg.Uniform(0, 1).prob(above=bg.Uniform(2, 3)) == 0


@pytest.mark.parametrize("shapes", [(0.5, 0.5), (0.5, 10.5), (10.5, 0.5), (0.1, 5)])
def test_densities_that_are_infinite_at_the_same_place(shapes):
    a, b, true = bg.Beta(*shapes), bg.Beta(*shapes), stats.beta(*shapes)
    difference = a - b
    assert a.prob(above=b) == pytest.approx(0.5, abs=1e-7)
    expected = integrate.quad(
        lambda u: true.cdf(0.05 + true.ppf(u)), 0, 1, points=[true.cdf(0.95)]
    )[0]
    assert difference.cdf(0.05) == pytest.approx(expected, abs=1e-7)
    assert difference.mode() == pytest.approx(0, abs=1e-6)
    assert difference.hpdi(0.5).low == pytest.approx(difference.quantile(0.25), abs=1e-7)


def test_several_peaks_and_gaps():
    def apart():
        return bg.Mixture([bg.Uniform(0, 1), bg.Uniform(10, 11)], [1, 1])

    total = apart() + apart()
    assert total.pdf([1, 5, 11, 20.5]) == pytest.approx([0.25, 0, 0.5, 0.125], abs=1e-7)
    assert len(total.hpdi(0.9).pieces) == 3
    spike = bg.Mixture([bg.Normal(0, 1), bg.Normal(3, 1e-6)], [9, 1]) + normal(0, 1e-6)
    assert spike.pdf(3) == pytest.approx(
        0.1 * stats.norm.pdf(0, 0, 2**0.5 * 1e-6) + 0.9 * stats.norm.pdf(3)
    )


def test_a_sum_is_a_prior():
    post = bg.posterior(gamma(1, 5) + gamma(2, 5), bg.PoissonData([1, 2]))
    assert (post.mean(), post.std()) == pytest.approx((6 / 7, math.sqrt(6) / 7), abs=1e-7)
    conflict = bg.posterior(normal(0, 3) + bg.Normal(0, 4), bg.NormalData([200], std=5))
    assert (conflict.mean(), conflict.var()) == pytest.approx((100, 12.5), abs=1e-5)


def test_dice():
    assert (die() + die()).pmf(7) == pytest.approx(1 / 6)
    assert sum(die() for _ in range(3)).pmf(10) == pytest.approx(27 / 216)
    assert (die() - die(4)).values.tolist() == list(range(-3, 6))
    assert die().prob(above=die()) == pytest.approx(15 / 36)
    assert die().prob(at_most=die()) == pytest.approx(21 / 36)
    assert (of(stats.poisson(3)) - of(stats.poisson(5))).pmf(-40) == pytest.approx(
        stats.skellam(3, 5).pmf(-40), rel=1e-9, abs=0
    )


@settings(max_examples=50, deadline=None, derandomize=True)
@given(*[st.lists(st.integers(-300, 300), min_size=1, max_size=6)] * 2, st.sampled_from([1, 3, 10]))
@example([1, 252], [0, 1, 251], 3)
def test_sums_of_masses_match_counting(first, second, per_unit):
    a, b = (bg.Discrete(np.array(x) / per_unit) for x in (first, second))
    values, counts = np.unique(np.subtract.outer(first, second), return_counts=True)
    np.testing.assert_allclose((a - b).values, values / per_unit, atol=1e-12)
    np.testing.assert_allclose((a - b).mass, counts / counts.sum())
    assert a.prob(at_least=b) == pytest.approx(counts[values >= 0].sum() / counts.sum())
    assert (a - b).prob(at_least=0) == pytest.approx(a.prob(at_least=b))


def test_draws_are_compared_pair_by_pair():
    a = bg.Draws([1, 2, 3, 4])
    assert (a + 0.5).prob(above=a) == 1
    assert a.prob(at_least=bg.Draws([2, 5])) == 3 / 8


def test_a_sum_with_draws_keeps_their_error_and_repeats():
    draws = bg.Normal(0, 1).sample(1000, seed=1)
    total = draws + bg.Normal(0, 2) + bg.Normal(0, 2)
    assert total.std() == pytest.approx(math.sqrt(draws.var() + 8), rel=0.005)
    assert total.standard_errors(0.9)["mean"] == pytest.approx(1000**-0.5, rel=0.2)
    assert ((draws - bg.Beta(2, 2)) == (draws - bg.Beta(2, 2))).all()


POST = bg.Beta(15, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: POST - POST, "not independent"),
        (lambda: POST + (1 - POST), "not independent"),
        (lambda: POST.prob(above=POST.transform(np.square)), "not independent"),
        (lambda: (POST + die()) - POST, "not independent"),
        (lambda: POST / (1 - POST), r"d\.transform\(lambda"),
        (lambda: np.log(POST), "transform"),
        (lambda: POST > 0.5, r"d\.prob\(above=0\.5\)"),
        (lambda: POST.sample(10) > POST, r"d\.prob\(above=other\)"),
        (lambda: POST.prob(above=bg.Beta(1, 1), below=0.9), "one keyword"),
        (lambda: bg.Discrete(["a", "b"]) + 1, "Names have no size"),
        (lambda: POST + "1", "single number"),
        (lambda: POST + bg.Discrete(range(5000)), "at most 2,000 values"),
        (lambda: bg.Beta(5, 0.1).prob(above=bg.Beta(5, 0.2)), "swap a and b"),
    ],
)
def test_refusals(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
