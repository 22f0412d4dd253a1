"""Scaling a distribution, and multiplying or dividing two."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

import bayesgrid as bg
from tests.distributions.test_arithmetic import by_route, die, gamma, of

RELATIVE_RISK = [1.042293, 1.501597, 2.349549]
WITH_A_NUMBER = {
    "-d": (lambda d: -d, 0, -1),
    "2 * d": (lambda d: 2 * d, 0, 2),
    "d / 2": (lambda d: d / 2, 0, 0.5),
    "NumPy's numbers": (lambda d: np.float64(-3) * d / np.int64(4), 0, -0.75),
    "several steps": (lambda d: 32 - (d + 1) * 9 / 5, 30.2, -1.8),
}


@pytest.mark.parametrize("route", by_route(14, 17))
@pytest.mark.parametrize("name", WITH_A_NUMBER)
def test_a_number_moves_and_scales_every_summary(route, name):
    (operation, shift, scale), d = WITH_A_NUMBER[name], by_route(14, 17)[route]
    result = operation(d)
    assert result.route == d.route
    assert result.std() == pytest.approx(abs(scale) * d.std())
    for verb in ("mean", "median", "mode"):
        expected = shift + scale * getattr(d, verb)()
        assert getattr(result, verb)() == pytest.approx(
            expected, abs=1e-3 * (route == "draws") + 1e-6
        )
    ends = np.sort(shift + scale * np.array(d.hpdi(0.89)))
    assert tuple(result.hpdi(0.89)) == pytest.approx(ends, abs=1e-6)
    tail = result.prob(**{"at_least" if scale > 0 else "at_most": shift + scale * 0.75})
    assert tail == pytest.approx(d.prob(at_least=0.75))


def test_scaling_keeps_a_density_s_area():
    assert (-4 * bg.Beta(15, 4)).pdf(-3) == pytest.approx(stats.beta.pdf(0.75, 15, 4) / 4)
    grid = 100 * bg.grid(bg.Beta(1, 1), bg.BinomialData(14, 17))
    assert grid.density[750] == pytest.approx(stats.beta.pdf(0.75, 15, 4) / 100)
    assert grid.values[[7, 290, 750]].tolist() == [0.7, 29, 75]


def test_families_that_stay_themselves():
    assert gamma(3, 2) * 4 == gamma(3, 0.5)
    assert -2 * bg.Normal(1, 3) == bg.Normal(-2, 6)
    assert (0 * bg.Beta(2, 2)).pmf(0) == 1
    assert (bg.Discrete([49, 98]) / 49).values.tolist() == [1, 2]


def lognormal(sigma, median=1):
    return of(stats.lognorm(sigma, scale=median))


# The result, SciPy's version of it, and its mode.
TWINS = {
    "gammas": (lambda: gamma(5, 2) / gamma(7, 6), stats.betaprime(5, 7, scale=3), 1.5),
    "no mean": (lambda: gamma(1) / gamma(1), stats.betaprime(1, 1), 0),
    "no variance": (lambda: gamma(3) / gamma(2), stats.betaprime(3, 2), 2 / 3),
    "infinite at 0": (lambda: gamma(0.5) / gamma(0.5), stats.betaprime(0.5, 0.5), 0),
    "betas": (lambda: bg.Beta(2, 3) * bg.Beta(5, 4), stats.beta(2, 7), 1 / 7),
    "infinite at 1": (lambda: bg.Beta(3, 0.5) * bg.Beta(3.5, 0.5), stats.beta(3, 1), 1),
    "beta and gamma": (lambda: bg.Beta(2, 3) * gamma(5), stats.gamma(2), 1),
    "narrow": (
        lambda: lognormal(3e-5, 1e9) / lognormal(4e-5, 1e-9),
        stats.lognorm(5e-5, scale=1e18),
        1e18,
    ),
    "three": (
        lambda: lognormal(0.1) * lognormal(0.2) / lognormal(0.2, 2),
        stats.lognorm(0.3, scale=0.5),
        0.5 * math.exp(-0.09),
    ),
    "a number over": (lambda: 3 / gamma(5), stats.invgamma(5, scale=3), 0.5),
    "one value": (lambda: bg.Discrete([3]) / gamma(5), stats.invgamma(5, scale=3), 0.5),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_product_or_ratio_agrees_with_scipy(name):
    make, true, mode = TWINS[name]
    d, scale = make(), np.ptp(true.interval(0.68)) / 2
    assert tuple(d.eti(0.89)) == pytest.approx(true.interval(0.89), rel=1e-6)
    assert d.prob(above=true.ppf(0.3)) == pytest.approx(0.7, abs=1e-7)
    x = true.ppf([1e-6, 0.02, 0.5, 0.9, 0.9999])
    for verb in ("pdf", "cdf", "sf"):
        np.testing.assert_allclose(getattr(d, verb)(x), getattr(true, verb)(x), rtol=1e-5)
    assert (d.cdf(-1), d.pdf(-1), d.prob(above=0)) == (0, 0, 1)
    assert d.mode() == pytest.approx(mode, abs=1e-3 * scale)
    for verb in ("mean", "std"):
        if math.isfinite(expected := getattr(true, verb)()):
            assert getattr(d, verb)() == pytest.approx(expected, rel=1e-6)
        else:
            with pytest.raises(bg.UndefinedError, match="too heavy"):
                getattr(d, verb)()
    assert tuple(d.hpdi(0.89)) == pytest.approx(tuple(of(true).hpdi(0.89)), abs=1e-5 * scale)
    assert stats.kstest(d.sample(2000, seed=0).values, true.cdf).pvalue > 1e-5


@settings(max_examples=25, deadline=None, derandomize=True)
@given(*[st.floats(-0.3, 3)] * 4, st.floats(0.05, 0.95))
def test_a_ratio_of_betas_matches_a_direct_integral(p, q, r, s, level):
    a, b = stats.beta(10**p, 10**q), stats.beta(10**r, 10**s)
    ratio = (of(a) / of(b)).quantile(level)
    u = (np.arange(20_000) + 0.5) / 20_000
    a_is_wider = a.std() / a.mean() > b.std() / b.mean()
    below = np.mean(a.cdf(ratio * b.ppf(u)) if a_is_wider else b.sf(a.ppf(u) / ratio))
    assert below == pytest.approx(level, abs=3e-5)


@pytest.mark.parametrize(
    ("a", "b"),
    list(itertools.product(by_route(14, 17).items(), by_route(9, 17).items())),
    ids=lambda x: x[0],
)
def test_a_relative_risk_by_every_mix_of_routes(a, b):
    (first, a), (second, b) = a, b
    routes = {first, second}
    within = 0.015 if routes & {"draws", "masses"} else 0.002 if "grid" in routes else 1e-6
    ratio = a / b
    assert ratio.quantile([0.055, 0.5, 0.945]) == pytest.approx(RELATIVE_RISK, rel=within)
    assert ratio.mean() == pytest.approx(15 / 19 * 18 / 9, rel=within)
    assert (a * b).mean() == pytest.approx(15 / 19 * 10 / 19, rel=within)
    assert ratio.route == next(r for r in ("draws", "grid", "exact") if r in routes | {"exact"})
    assert len(ratio.hpdi(0.89).pieces) == 1 or routes == {"masses"}


def test_grids_with_mass_at_zero():
    none, some = (bg.grid(bg.Beta(1, 1), bg.BinomialData(k, 17)) for k in (0, 9))
    below = integrate.quad(lambda u: stats.beta.cdf(0.1 * stats.beta.ppf(u, 10, 9), 1, 18), 0, 1)[0]
    assert (none / some).cdf(0.1) == pytest.approx(below, abs=0.01)
    assert (some / none).sf(10) == pytest.approx(below, abs=0.01)
    assert (none * some).mean() == pytest.approx(10 / 19**2, rel=0.02)
    with pytest.raises(bg.UndefinedError, match="too heavy"):
        (some / none).mean()


def test_dice():
    assert (die() * die()).pmf([12, 7]) == pytest.approx([4 / 36, 0])
    assert (die() / die()).pmf([1, 1 / 3]) == pytest.approx([6 / 36, 2 / 36])
    assert ((die() - 1) * die()).pmf(0) == pytest.approx(1 / 6)


POST = bg.Beta(15, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: POST * POST, "not independent"),
        (lambda: POST - 2 * POST, "not independent"),
        (lambda: POST * bg.Normal(5, 1), r"Normal\(mean=5, std=1\) can be negative"),
        (lambda: 1 / bg.Normal(5, 1), "can be negative"),
        (lambda: POST / 0, "divided by 0"),
        (lambda: POST / (die() - 1), "can be exactly 0"),
        (lambda: POST * (die() - 1), "can be exactly 0"),
        (lambda: POST * math.inf, "finite number"),
        (lambda: POST * [1, 2], "bare numbers"),
        (lambda: POST**2, "transform"),
        (lambda: 2 * bg.Discrete(["a", "b"]), "Names have no size"),
        (lambda: 0 * bg.Discrete(["a", "b"]), "Names have no size"),
        (lambda: POST / gamma(0.001), "closer to 0"),
    ],
)
def test_refusals(call, message):
    with pytest.raises((ValueError, TypeError, ZeroDivisionError), match=message):
        call()


def test_two_parameters_are_combined_only_when_drawn_together():
    priors = {"mean": bg.Normal(10, 5), "std": bg.Uniform(0.1, 5)}
    joint = bg.grid(priors, bg.NormalData([9.1, 10.4, 8.7, 11.2]))
    mean, std = joint.marginal("mean"), joint.marginal("std")
    together = joint.sample(100, seed=1)
    for call in (
        lambda: mean + 2 * std,
        lambda: mean.sample(100) / std.sample(100),
        lambda: mean.sample(100).prob(above=std.sample(100)),
        lambda: (2 * mean).sample(100) - np.log(std.sample(100)),
        lambda: mean.sample(100) - std,
        lambda: together["mean"] - std.sample(100),
    ):
        with pytest.raises(ValueError, match="not independent"):
            call()
    assert (together["mean"] / together["std"] + together["std"]).size == 100
    assert (mean.sample(100) - mean.sample(100)).size == 100
