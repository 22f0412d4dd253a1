"""Odds and Bayes factors against closed forms."""

import pytest
from scipy import integrate, special, stats

import bayesgrid as bg

FLAT, DATA, POST = bg.Beta(1, 1), bg.BinomialData(14, 17), bg.Beta(15, 4)


@pytest.mark.parametrize(
    ("null", "low", "high"),
    [
        ({"null_at_most": 0.6}, 0, 0.6),
        ({"null_at_least": 0.9}, 0.9, 1),
        ({"null_between": (0.4, 0.6)}, 0.4, 0.6),
    ],
)
def test_odds_and_bayes_factor(null, low, high):
    p, width = stats.beta.cdf(high, 15, 4) - stats.beta.cdf(low, 15, 4), high - low
    test = bg.hypothesis_test(POST, prior=FLAT, **null)
    assert (test.p_null, test.p_alternative) == pytest.approx((p, 1 - p))
    assert test.posterior_odds == pytest.approx((1 - p) / p)
    assert test.bayes_factor == pytest.approx((1 - p) / p * width / (1 - width))
    assert bg.hypothesis_test(POST, **null).bayes_factor is None


def test_a_wide_prior_counts_only_within_the_parameters_range():
    prior = bg.Normal(0.9, 0.5)

    def average_likelihood(low, high):
        joint = integrate.quad(lambda x: prior.pdf(x) * stats.binom.pmf(14, 17, x), low, high)[0]
        return joint / prior.prob(above=low, below=high)

    expected = average_likelihood(0.6, 1) / average_likelihood(0, 0.6)
    post, grid = bg.posterior(prior, DATA), bg.grid(prior, DATA)
    for found, within in [(post, 1e-8), (grid, 0.02), (post.sample(400_000, 0), 0.05)]:
        test = bg.hypothesis_test(found, null_at_most=0.6, prior=prior)
        assert test.bayes_factor == pytest.approx(expected, rel=within)


def test_all_on_one_side():
    post = bg.posterior(FLAT, bg.BinomialData(0, 99))
    assert bg.hypothesis_test(post, null_at_most=0.5).p_alternative == pytest.approx(
        2.0**-100, rel=1e-9, abs=0
    )
    for null in ({"null_at_most": 0.5}, {"null_at_least": 0.5}):
        test = bg.hypothesis_test(post.sample(10_000, 0), prior=FLAT, **null)
        assert "less than 1/10,000" in repr(test)
        assert "inf" not in repr(test)
        assert test.posterior_odds is None
        assert test.bayes_factor is None


def test_underflow_is_a_bound_and_a_true_zero_is_zero():
    assert "less than 1e-300" in repr(bg.hypothesis_test(bg.Beta(1, 5000), null_at_most=0.5))
    assert "than" not in repr(bg.hypothesis_test(bg.Uniform(0, 0.4), null_at_most=0.5))
    assert "than" not in repr(
        bg.hypothesis_test(bg.Discrete({0: 1, 1: 1}), null_between=(0.4, 0.6))
    )


def test_point_null_by_every_route():
    factor = (1 / 18) / stats.binom.pmf(14, 17, 0.5)
    null = {"null_equals": 0.5, "prior": FLAT, "null_probability": 0.2}
    grid = bg.grid(FLAT, DATA)
    for found, extra in [
        (POST, {}),
        (POST, {"data": DATA}),
        (grid, {}),
        (grid.sample(99), {}),
        (bg.Draws([0.7]), {"data": DATA}),
    ]:
        test = bg.hypothesis_test(found, **null, **extra)
        assert test.bayes_factor == pytest.approx(factor)
        assert test.p_null == pytest.approx(1 / (1 + 4 * factor))


@pytest.mark.parametrize("found", [POST, bg.grid(FLAT, DATA), POST.sample(10, 0)])
@pytest.mark.parametrize("null", [{"null_equals": 0.5}, {"null_between": (0.5, 0.5)}])
def test_point_null_without_a_probability_explains_itself(found, null):
    with pytest.raises(ValueError, match=r"probability 0.*null_probability"):
        bg.hypothesis_test(found, **null)


def test_point_null_of_a_discrete_prior_needs_nothing_more():
    prior = bg.Discrete({0.5: 3, 0.9: 1})
    test = bg.hypothesis_test(
        bg.posterior(prior, bg.BinomialData(2, 2)), null_equals=0.5, prior=prior
    )
    assert test.bayes_factor == pytest.approx(0.81 / 0.25)


def test_refusals():
    with pytest.raises(TypeError, match="exactly one"):
        bg.hypothesis_test(POST)
    with pytest.raises(ValueError, match="gives H0 no probability"):
        bg.hypothesis_test(POST, null_at_most=0.5, prior=bg.Uniform(0.6, 1))


def test_point_null_on_a_grid_updated_in_steps_uses_all_the_data():
    grid = bg.grid(bg.grid(FLAT, DATA), bg.BinomialData(3, 5))
    test = bg.hypothesis_test(grid, null_equals=0.5, prior=FLAT, null_probability=0.5)
    assert test.bayes_factor == pytest.approx(special.beta(18, 6) * 2**22)


def test_a_grid_that_misses_a_hypothesis_does_not_call_it_impossible():
    grid = bg.grid(bg.Normal(0, 10), bg.NormalData([5, 6, 7, 6], std=1))
    test = bg.hypothesis_test(grid, null_at_most=0)
    assert "less than 3e-33" in repr(test)  # SciPy gives 2.1e-33.
    assert test.posterior_odds is None
    assert bg.hypothesis_test(bg.Draws([3]), null_at_most=0.5).p_null == 0


def test_a_posterior_uses_its_own_prior_and_refuses_another():
    triangle = bg.Triangle(0, 1, mode=0.5)
    post = bg.posterior(triangle, bg.BinomialData(140, 250))
    null = {"null_equals": 0.5, "null_probability": 0.5}
    average = integrate.quad(
        lambda x: triangle.pdf(x) * stats.binom.pmf(140, 250, x), 0, 1, points=[0.5]
    )[0]
    for found in (post, bg.grid(triangle, post.data), post.sample(10, seed=0)):
        for prior in (None, triangle, stats.triang(0.5), bg.Density(triangle.pdf, 0, 1)):
            factor = bg.hypothesis_test(found, **null, prior=prior).bayes_factor
            assert factor == pytest.approx(average / stats.binom.pmf(140, 250, 0.5))
        for wrong in (FLAT, bg.Triangle(0, 1, mode=0.51), post, bg.Discrete([0.5, 0.6])):
            with pytest.raises(ValueError, match="came from the prior Triangle"):
                bg.hypothesis_test(found, null_at_most=0.5, prior=wrong)
        with pytest.raises(ValueError, match="Leave out data="):
            bg.hypothesis_test(found, **null, data=DATA)


@pytest.mark.parametrize("route", [bg.posterior, bg.grid])
def test_an_earlier_stage_weighs_only_the_later_data(route):
    stage = route(FLAT, DATA)
    post = route(stage, bg.BinomialData(3, 5))
    for prior in (stage, POST):
        test = bg.hypothesis_test(post, null_equals=0.5, null_probability=0.5, prior=prior)
        assert test.bayes_factor == pytest.approx(special.beta(18, 6) / special.beta(15, 4) * 2**5)


def test_an_earlier_discrete_stage():
    stage = bg.posterior(bg.Discrete([0.5, 0.9]), bg.BinomialData(2, 2))
    post = bg.posterior(stage, bg.BinomialData(1, 1))
    assert bg.hypothesis_test(post, null_equals=0.5).bayes_factor == pytest.approx(1.8**3)
    assert bg.hypothesis_test(post, null_equals=0.5, prior=stage).bayes_factor == pytest.approx(1.8)
    with pytest.raises(ValueError, match="came from the prior"):
        bg.hypothesis_test(post, null_equals=0.5, prior=bg.Discrete([0.5, 0.9], [2, 1]))


def test_a_grids_prior_odds_count_the_same_points_as_its_posterior_odds():
    grid = bg.grid(bg.Triangle(0, 1, mode=2 / 3), DATA)
    for found, within in [(grid, 0.05), (grid.sample(3_000_000, seed=0), 2)]:
        test = bg.hypothesis_test(found, null_between=(0.499, 0.501))
        assert test.bayes_factor == pytest.approx(13.01, abs=within)


def test_an_own_prior_that_gives_no_odds_leaves_them_out():
    for prior in (bg.Uniform(0.6, 1), bg.Density(lambda x: 1 / (x * (1 - x)), 0, 1)):
        assert bg.hypothesis_test(bg.posterior(prior, DATA), null_at_most=0.5).bayes_factor is None


def test_a_point_nulls_alternative_is_cut_to_the_parameters_range():
    prior, null = bg.Uniform(-1, 3), {"null_equals": 0.5, "null_probability": 0.5}
    factor = (1 / 18) / stats.binom.pmf(14, 17, 0.5)
    for found in (POST, bg.posterior(prior, DATA)):
        assert bg.hypothesis_test(found, **null, prior=prior).bayes_factor == pytest.approx(factor)


def test_a_point_null_cannot_use_draws_as_its_prior():
    with pytest.raises(ValueError, match="needs a proper prior density"):
        bg.hypothesis_test(POST, null_equals=0.5, null_probability=0.5, prior=bg.Draws([0.2, 0.7]))


def test_no_grid_of_a_density_gives_one_of_its_points_a_probability():
    priors = {"mean": bg.Uniform(0, 3), "std": bg.Uniform(1, 2)}
    marginal = bg.grid(priors, bg.NormalData([1, 2])).marginal("mean")
    for found in (marginal, marginal.sample(10, seed=0), bg.grid(FLAT, DATA).transform(abs)):
        with pytest.raises(ValueError, match="probability 0"):
            bg.hypothesis_test(found, null_equals=1)
