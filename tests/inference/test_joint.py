"""The joint grid's verbs, its requests and its refusals."""

import pickle

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.special import expit

import bayesgrid as bg

FLAT = bg.Density(lambda x: 1, -np.inf, np.inf)
VAGUE = {"mean": FLAT, "std": bg.Density(lambda std: 1 / std, 0, np.inf)}
PROPER = {"mean": bg.Normal(10, 5), "std": bg.Uniform(0, 5)}
VALUES = np.array([9.1, 10.4, 8.7, 11.2, 9.9, 10.8, 9.5, 10.1])
DATA = bg.NormalData(VALUES)
GOOD_BOUNDS = {"mean": (6, 14), "std": (0.2, 5)}
FLATS = {"a": FLAT, "b": FLAT}


def bioassay(deaths):
    dose = np.array([-0.86, -0.30, -0.05, 0.73])  # Racine et al. 1986
    return bg.ModelData(deaths, lambda a, b: stats.binom(5, expit(a + b * dose)))


def line(x):
    return bg.ModelData(0.3 * x + np.sin(x), lambda a, b: stats.norm(a + b * x, 1))


@pytest.fixture(scope="module")
def joint():
    return bg.grid(VAGUE, DATA)


def test_the_normal_exercise(joint):
    mean, std = joint.marginal("mean"), joint.marginal("std")
    assert tuple(mean.eti(0.9)) == approx((9.396457, 10.528543), abs=0.01)
    assert tuple(std.eti(0.9)) == approx((0.596112, 1.518680), abs=0.01)
    assert std.median() == approx(0.887538, abs=0.01)
    new = bg.predictive(joint, DATA, seed=1)
    assert tuple(new.eti(0.9)) == approx((8.264371, 11.660629), abs=0.035)  # 4 standard errors


def test_the_bioassay_exercise():
    joint = bg.grid(FLATS, bioassay([0, 1, 3, 5]))
    a, b = joint.marginal("a"), joint.marginal("b")
    found = [a.mean(), b.mean(), a.std(), b.std(), joint.correlation()]
    assert found == approx([1.3147, 11.6356, 1.1021, 5.7731, 0.6510], rel=1e-3)
    assert joint.mode() == approx({"a": 0.8466, "b": 7.7488}, abs=2e-4)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "data",
    [
        DATA,
        bg.ModelData(VALUES, lambda std, mean: stats.norm(mean, std)),
        bg.Likelihood(lambda mean, std: np.prod([stats.norm.pdf(y, mean, std) for y in VALUES], 0)),
    ],
    ids=repr,
)
def test_a_chosen_grid_is_the_three_steps_by_hand(data, order):
    mean, std = np.meshgrid(np.linspace(6, 14, 81), np.linspace(0.2, 5, 49), indexing="ij")
    prior = stats.norm.pdf(mean, 10, 5) / 5
    likelihood = stats.norm.pdf(VALUES, mean[..., None], std[..., None]).prod(axis=-1)
    mass = prior * likelihood / (prior * likelihood).sum()
    priors = dict(list(PROPER.items())[::order])
    joint = bg.grid(priors, data, bounds=GOOD_BOUNDS, points={"mean": 81, "std": 49})
    assert joint.mass == approx(mass if order == 1 else mass.T)
    assert np.exp(joint.log_density) == approx(joint.mass / mass.max())
    assert joint.marginal("std").mass == approx(mass.sum(axis=0))
    assert joint.given(std=1).mass == approx(mass[:, 8] / mass[:, 8].sum())
    assert joint.mode() == {"mean": 10.0, "std": 0.8}
    assert joint.prob(lambda std, mean: mean > 9.87 * std) == approx(mass[mean > 9.87 * std].sum())
    table = joint.table().sort_values(["mean", "std"])
    by_hand = [prior, likelihood, prior * likelihood, mass]
    assert approx(np.reshape(by_hand, (4, -1))) == table.iloc[:, 2:].to_numpy().T


def test_either_request_may_be_left_out_or_name_one_parameter():
    assert bg.grid(PROPER, DATA, bounds=GOOD_BOUNDS).mass.shape == (201, 201)
    assert bg.grid(PROPER, DATA, points=101).mass.shape == (101, 101)
    values = bg.grid(PROPER, DATA, bounds={"mean": (6, 14)}, points={"mean": 81}).values
    assert values["mean"][:3].tolist() == [6, 6.1, 6.2]
    assert values["std"].size == 201


def test_a_default_grid_has_round_numbers():
    for values in bg.grid(PROPER, DATA).values.values():
        assert values.tolist() == values.round(3).tolist()
        assert np.diff(values) == approx(values[1] - values[0])


@pytest.mark.parametrize("std", [1e-4, 0.3, 0.8765, 4, 1e6])
def test_a_conditional_is_right_on_or_off_the_grid(joint, std):
    true, found = stats.norm(VALUES.mean(), std / 8**0.5), joint.given(std=std)
    assert (found.mean(), found.std()) == approx((true.mean(), true.std()), abs=0.01 * true.std())
    assert found.quantile([0.05, 0.95]) == approx(true.ppf([0.05, 0.95]), abs=0.05 * true.std())


def test_the_other_conditional_is_inverse_gamma(joint):
    variance = stats.invgamma(4, scale=((VALUES - 12) ** 2).sum() / 2)
    assert joint.given(mean=12).median() == approx(variance.median() ** 0.5, rel=0.01)


@pytest.mark.parametrize("size", [4, 8])
def test_draws_stay_paired(size):
    # The standardised mean is normal only if each mean keeps its own std.
    joint = bg.grid(VAGUE, bg.NormalData(VALUES[:size]))
    draws = joint.sample(40_000, seed=1)
    z = (draws["mean"] - VALUES[:size].mean()) / draws["std"] * size**0.5
    assert (z.mean(), z.std()) == approx((0, 1), abs=0.02)
    assert np.array_equal(draws["std"], joint.sample(40_000, seed=1)["std"])


def test_two_groups_with_one_seed_are_independent(joint):
    other = bg.grid(VAGUE, bg.NormalData(VALUES + 1))
    for draw in (lambda j: j.sample(20_000, 1)["std"], lambda j: bg.predictive(j, DATA, seed=1)):
        assert abs(np.corrcoef(draw(joint), draw(other))[0, 1]) < 0.03


def test_two_priors_predict_before_any_data():
    new = bg.predictive(PROPER, bg.NormalData([]), seed=1)
    assert (new.mean(), new.std()) == approx((10, (25 + 25 / 3) ** 0.5), abs=0.08)


def test_a_posterior_is_the_next_prior_even_if_the_data_move_it_off_its_grid(joint):
    later = np.random.default_rng(0).normal(50, 1, 5000)
    everything = np.append(VALUES, later)
    for data in (bg.NormalData(later), bg.Likelihood(_of(bg.NormalData(later)), log=True)):
        mean = bg.grid(joint, data).marginal("mean")
        error = stats.sem(everything)
        assert (mean.mean(), mean.std()) == approx((everything.mean(), error), abs=0.01 * error)


def _of(data):
    return lambda std, mean: data.log_weight(np.ravel(mean), np.ravel(std)).reshape(np.shape(std))


def test_a_chosen_grid_keeps_its_points_as_the_next_prior():
    first = bg.grid(PROPER, DATA, bounds=GOOD_BOUNDS, points=101)
    second = bg.grid(first, bg.NormalData([10.3]))
    product = first.mass * stats.norm.pdf(10.3, first.values["mean"][:, None], first.values["std"])
    assert second.mass == approx(product / product.sum())
    assert (second.prior, second.data.size) == (PROPER, 9)


def test_a_second_update_keeps_the_first_bounds_unless_it_has_its_own():
    first = bg.grid(PROPER, DATA, bounds=GOOD_BOUNDS, points=81)
    values = bg.grid(first, DATA, bounds={"mean": (8, 12)}).values
    assert [tuple(x[[0, -1]]) for x in values.values()] == [(8, 12), GOOD_BOUNDS["std"]]


def test_it_survives_pickling():
    joint = bg.grid(FLATS, bioassay([0, 1, 3, 5]))
    for result in (joint.marginal("a"), joint.given(a=1), joint.sample(100, 1)["b"]):
        assert pickle.loads(pickle.dumps(result)).mean() == result.mean()
    assert pickle.loads(pickle.dumps(joint)).given(b=7.7).mean() == joint.given(b=7.7).mean()


def test_a_warning_says_how_much_is_cut_off():
    lost = stats.t(7, VALUES.mean(), stats.sem(VALUES)).sf(10.5)
    with pytest.warns(bg.GridWarning, match=r"mean, from 5 to 10.5, cuts off ([\d.]+)%") as caught:
        bg.grid(VAGUE, DATA, bounds={"mean": (5, 10.5), "std": (0.1, 10)})
    said = str(caught[0].message).split("cuts off ")[1].split("%")[0]
    assert float(said) == approx(100 * lost, abs=0.15)
    assert caught[0].filename == __file__


TWO_PEAKS = bg.Likelihood(
    lambda a, b: np.logaddexp(-((a - 30) ** 2 + b**2) * 50, -((a + 7.3) ** 2 + (b - 4) ** 2) * 50),
    log=True,
)
SPIKED = {
    "mean": bg.Mixture([bg.Normal(10.013, 1e-4), bg.Normal(10, 1)], [1, 1]),
    "std": PROPER["std"],
}


@pytest.mark.parametrize(
    ("priors", "data", "request_", "message"),
    [
        (PROPER, DATA, {"points": 7}, "too coarse"),
        (PROPER, DATA, {"bounds": {"mean": (-500, 500)}}, "mean is too coarse"),
        (PROPER, DATA, {"bounds": {"mean": (50, 60), "std": (1, 2)}}, "cuts off 100.0%"),
        (SPIKED, DATA, {"bounds": GOOD_BOUNDS}, "blurs a narrow feature"),
        (FLATS, TWO_PEAKS, {"bounds": {"a": (29, 31), "b": (-1, 1)}}, "cuts off 50.0%"),
        (
            FLATS,
            line(np.arange(1990.0, 2021)),
            {"bounds": {"a": (-200, 200), "b": (0.2, 0.4)}},
            "centre",
        ),
        (FLATS, line(np.arange(200.0, 231)), {"points": 41}, "centre"),
    ],
)
def test_a_poor_grid_is_built_with_a_warning(priors, data, request_, message):
    with pytest.warns(bg.GridWarning, match=message):
        assert bg.grid(priors, data, **request_).mass.sum() == approx(1)


def test_a_chosen_grid_of_whole_numbers_needs_no_density_between_them():
    priors = {"n": bg.Uniform(1, 50), "p": bg.Beta(2, 2)}
    data = bg.ModelData([3, 5], lambda n, p: stats.binom(n, p))
    with pytest.warns(bg.GridWarning, match="could not be checked"):
        joint = bg.grid(priors, data, bounds={"n": (1, 50), "p": (0, 1)}, points=50)
    n, p = joint.values["n"][:, None], joint.values["p"]
    product = p * (1 - p) * stats.binom.pmf(3, n, p) * stats.binom.pmf(5, n, p)
    assert joint.mass == approx(product / product.sum())


STEEP = {"a": bg.Normal(0, 1), "b": bg.Normal(55, 1)}  # expit rounds to 1 beyond about 37.
SCHOOLS = bg.ModelData([28, 8, -3, 7], lambda mean, std: stats.norm(mean, np.hypot(12, std)))


@pytest.mark.parametrize(
    ("priors", "data", "request_", "message"),
    [
        (VAGUE, bg.NormalData([9.1]), {}, "cannot be normalised"),
        (VAGUE, bg.NormalData([9.1]), {"bounds": GOOD_BOUNDS}, "cannot be normalised"),
        (VAGUE, bg.NormalData([]), {}, "cannot be normalised"),
        (PROPER, bg.NormalData([3, 3, 3]), {}, "cannot be normalised.* std goes to 0"),
        (VAGUE, SCHOOLS, {}, "cannot be normalised.* std goes to 0"),
        (FLATS, bioassay([0, 0, 5, 5]), {}, "cannot be normalised"),
        (FLATS, bg.ModelData([1, 2], lambda a, b: stats.norm(a + b)), {}, "cannot be normalised"),
        (FLATS, line(np.arange(1990.0, 2021)), {}, "ridge too thin.*centre the predictor"),
        (FLATS, bg.Likelihood(lambda a, b: np.exp(-740 - a**2 - b**2)), {}, "rounding"),
        (STEEP, bioassay([0, 1, 3, 4]), {}, "rounding"),
        (FLATS, bg.Likelihood(lambda a, b: 3 - a**2 - b**2), {}, "log=True"),
        (FLATS, DATA, {}, "'mean' and 'std', but the priors are for 'a' and 'b'"),
        ({"mean": FLAT}, DATA, {}, "one prior for each"),
        (VAGUE | {"df": FLAT}, DATA, {}, "PyMC or Stan"),
        (VAGUE, bg.NormalData(VALUES, std=1), {}, "has one parameter"),
        (VAGUE, VALUES, {}, "data must be"),
        (VAGUE | {"std": 2}, DATA, {}, "prior for std"),
        (VAGUE | {"std": bg.Discrete({"low": 1})}, DATA, {}, "prior for std"),
        (VAGUE | {"std": bg.Uniform(-2, -1)}, DATA, {}, "zero at every pair"),
        (VAGUE, DATA, {"points": 10_001}, "limit is 10,000,001"),
        (VAGUE, DATA, {"points": (5, 4)}, "one for each name"),
        (VAGUE, DATA, {"bounds": (0, 1)}, "bounds by name"),
        (VAGUE, DATA, {"bounds": {"sd": (0, 1)}}, "no parameter 'sd'"),
        (VAGUE | {"std": bg.Discrete([1, 2])}, DATA, {"points": {"std": 9}}, "its own points"),
    ],
)
def test_a_refusal_names_its_cause(priors, data, request_, message):
    with pytest.raises((TypeError, ValueError), match=message):
        bg.grid(priors, data, **request_)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda joint: joint.mean(), r'marginal\("mean"\)'),
        (lambda joint: joint.marginal("sigma"), "'mean' and 'std'"),
        (lambda joint: joint.given(), "one parameter"),
        (lambda joint: joint.given(std=-1), "rules out std = -1"),
        (lambda joint: joint.given(std=1e-12), "floating-point"),
        (lambda joint: joint.prob(lambda mu, std: mu > std), "no parameter 'mu'"),
        (lambda joint: joint.prob(lambda mean, std: mean - std), "True or False"),
        (lambda joint: joint.sample(5)["sd"], "'mean' and 'std'"),
        (lambda joint: joint.marginal("mean") - joint.marginal("std"), "independent"),
        (lambda joint: bg.grid(joint, bioassay([0, 1, 3, 5])), "priors are for 'mean'"),
        (lambda _: bg.predictive(PROPER | {"std": bg.Normal(0, 1)}, DATA), "negative std"),
        (lambda joint: bg.predictive(joint, DATA, trials=3), "trials="),
    ],
)
def test_a_misused_verb_says_what_to_do(joint, call, message):
    with pytest.raises((AttributeError, KeyError, TypeError, ValueError), match=message):
        call(joint)


def test_an_event_may_name_one_parameter_or_use_plain_python():
    joint = bg.grid(PROPER, DATA, points=61)
    expected = joint.marginal("std").prob(above=1, below=2)
    assert joint.prob(lambda std: 1 < std < 2) == approx(expected)


@pytest.mark.parametrize("request_", [{}, {"bounds": {"a": (-1, 1), "b": (0, 2)}, "points": 61}])
def test_an_outlier_whose_probability_rounds_to_zero_is_refused(request_):
    rng = np.random.default_rng(0)
    x = 2 * rng.normal(size=400)
    y = rng.random(400) < expit(x)
    x[0], y[0] = 99, 0
    with pytest.raises(ValueError, match="rounding"):
        bg.grid(FLATS, bg.ModelData(y, lambda a, b: stats.bernoulli(expit(a + b * x))), **request_)
