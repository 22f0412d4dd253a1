"""Every number of the lecture: 14 of 17, under a flat prior and under a triangle."""

import pytest
from scipy import stats

import bayesgrid as bg

DATA = bg.BinomialData.from_outcomes("N N N N B B N N N B N N N N N N N", success="N")
FLAT = bg.posterior(bg.Beta(1, 1), DATA)
TRIANGLE = bg.Triangle(low=0, high=1, mode=2 / 3)
POST, GRID = bg.posterior(TRIANGLE, DATA), bg.grid(TRIANGLE, DATA, points=1001)


def digits(expected, decimals=7):
    return pytest.approx(expected, rel=0, abs=0.51 * 10**-decimals)


def test_flat_prior():
    assert repr(FLAT) == "Beta(a=15, b=4)"
    assert (FLAT.mean(), FLAT.median(), FLAT.mode()) == digits((0.7894737, 0.7997618, 0.8235294))
    assert tuple(FLAT.eti(0.89)) == digits((0.6288166, 0.9177940))
    assert tuple(FLAT.hpdi(0.89)) == digits((0.65393, 0.93464), 5)


def test_the_slides_interval_comes_from_another_beta():
    assert tuple(bg.Beta(14, 4).eti(0.89)) == digits((0.6100397, 0.9126956))


def test_three_intervals():
    for start in (0, 0.055, 0.11):
        expected = stats.beta(15, 4).ppf([start, min(start + 0.89, 1)])
        assert tuple(FLAT.interval(0.89, lower_tail=start)) == pytest.approx(expected)


def test_hypotheses():
    test = bg.hypothesis_test(FLAT, null_at_most=0.5)
    assert (test.p_null, test.p_alternative) == digits((0.0037689, 0.9962311))
    assert bg.predictive(bg.Discrete({0.5: 1}), DATA).prob(at_least=14) == digits(0.0063629)


def test_grid_table():
    table = GRID.table()
    assert list(table) == ["theta", "prior", "likelihood", "unnormalized", "posterior"]
    assert len(table) == 1001
    row = [float(f"{x:.2e}") for x in table.iloc[1]]
    assert row == [0.001, 0.003, 6.78e-40, 2.03e-42, 3.02e-44]


def test_triangle_posterior():
    assert (POST.mean(), POST.median(), POST.mode()) == digits((0.7576852, 0.7633390, 7 / 9), 6)
    assert POST.prob(above=0.75) == digits(0.5571110)
    assert (GRID.prob(above=0.75), GRID.prob(at_least=0.75)) == digits((0.5550017, 0.5592189))
    assert tuple(POST.eti(0.97)) == digits((0.5497608, 0.9204281))
    assert tuple(POST.hpdi(0.97)) == digits((0.5665043, 0.9316775))


def test_the_slides_draws_differ_from_ours_by_sampling_error():
    draws = GRID.sample(100_000, seed=0)
    assert draws.prob_error(above=0.75) == digits(0.0016, 4)
    assert POST.prob(above=0.75) - GRID.prob(above=0.75) == digits(0.0021, 4)
    assert draws.prob(above=0.75) == pytest.approx(0.55499, abs=0.007)
    assert tuple(draws.eti(0.97)) == pytest.approx((0.552, 0.921), abs=0.007)
    assert tuple(draws.hpdi(0.97)) == pytest.approx((0.561, 0.925), abs=0.015)
