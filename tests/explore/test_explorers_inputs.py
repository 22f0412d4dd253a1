"""What every explorer owes any input: steady axes, a sentence, and words for the impossible."""

import re

import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg

DATA, TRIANGLE = bg.BinomialData(14, 17), bg.Triangle(0, 1, mode=2 / 3)
GRID, FEW = bg.grid(TRIANGLE, DATA), bg.Discrete({0.2: 1, 0.5: 2, 0.9: 1})
DISTRIBUTIONS = {
    "lecture": None,
    "u-shape": bg.Beta(0.5, 0.5),
    "flat": bg.Beta(1, 1),
    "narrow": bg.Beta(300_401, 699_601),
    "two peaks": bg.Mixture([bg.Normal(-3, 0.5), bg.Normal(3, 0.5)], [0.6, 0.4]),
    "scipy": stats.lognorm(1),
    "discrete": FEW,
    "grid": GRID,
    "draws": GRID.sample(5000, seed=1),
    "transformed": bg.Beta(15, 4).transform(np.log),
    "transformed grid": GRID.transform(np.square),
    "difference": bg.Beta(15, 4) - bg.Beta(5, 5),
    "constant": bg.Draws([0.4] * 200),
}
PROBLEMS = {
    "lecture": (None, None),
    "pole": (bg.Beta(0.5, 0.5), bg.BinomialData(0, 17)),
    "no data": (bg.Beta(1, 1), bg.BinomialData(0, 0)),
    "a million": (TRIANGLE, bg.BinomialData(300_400, 1_000_000)),
    "conflict": (bg.Uniform(0, 0.5), DATA),
    "grid prior": (GRID, DATA),
    "counts": (bg.Gamma(2, rate=1), bg.PoissonData([10, 12, 11, 14, 13])),
    "exposure": (bg.Gamma(2, rate=1), bg.PoissonData([3], exposure=[2.0])),
    "transformed prior": (GRID.transform(np.sqrt), DATA),
    "underflow": (bg.Normal(0, 10), bg.NormalData([4, 6] * 1000, std=1)),
}
OF_A_DISTRIBUTION = ["estimates", "intervals", "hpdi", "scale"]
OF_A_PROBLEM = ["update", "coverage", "hypothesis", "grid", "monte_carlo"]
CERTAIN = r"(probability|p-value,|\) is|grid says|tallest has|long run,) ([01](\.0+)?|100)%?[ ,;]"
CASES = [
    pytest.param(name, (d,), id=f"{name}-{kind}")
    for name in OF_A_DISTRIBUTION
    for kind, d in DISTRIBUTIONS.items()
] + [
    pytest.param(name, problem, id=f"{name}-{kind}")
    for name in OF_A_PROBLEM
    for kind, problem in PROBLEMS.items()
]


def doublings(scene, first):
    """For each y axis that has no cap of probability 1, log2 of how much it has grown."""
    pairs = zip(scene.panels, first.panels, strict=True)
    free = [(a, b) for a, b in pairs if {a.ylim[1], b.ylim[1]}.isdisjoint([1.15, 1.2])]
    return np.log2([np.ptp(a.ylim) / np.ptp(b.ylim) for a, b in free])


@pytest.mark.parametrize(("name", "arguments"), CASES)
def test_every_control_reaches_both_ends(name, arguments):
    explorer = getattr(bg.explore, name)(*arguments)
    start, first = explorer.values, explorer.scene
    for control, choices in explorer.choices.items():
        is_switch = isinstance(choices[0], str)
        for value in choices if is_switch else (choices[0], choices[-1]):
            explorer.set(**(start | {control: value}))
            scene = explorer.scene
            if not is_switch:
                assert name == "scale" or scene.panels[0].xlim == first.panels[0].xlim
                assert doublings(scene, first) == pytest.approx(doublings(scene, first).round())
            assert scene.height == first.height
            assert scene.alt
            assert 0 < len(scene.caption) <= 200
            assert not re.search(r"\b(nan|inf)\b", scene.caption + bg.plot.to_svg(scene))
            assert not re.search(CERTAIN, scene.caption), scene.caption
    explorer.set(**start)
    assert bg.plot.to_svg(explorer.scene) == bg.plot.to_svg(first)


@pytest.mark.parametrize("name", OF_A_PROBLEM)
def test_a_model_or_a_discrete_prior_of_ones_own(name):
    data = bg.ModelData([4.1, 5.2, 4.8], model=lambda theta: stats.cauchy(loc=theta))
    for problem in [(bg.Normal(0, 20), data), (FEW, DATA)]:
        scene = getattr(bg.explore, name)(*problem, xlabel="the rate").scene
        assert scene.panels[0].xlabel == "the rate"
    with pytest.raises(ValueError, match="Give a prior"):
        getattr(bg.explore, name)(data=data)


@pytest.mark.parametrize(
    ("make", "values", "message"),
    [
        (lambda: bg.explore.estimates(stats.cauchy()), {"loss": "squared"}, "tails are so heavy"),
        (lambda: bg.explore.scale(stats.cauchy()), {"scale": "exp θ"}, "too large to show"),
        (lambda: bg.explore.scale(bg.Draws(np.arange(1, 31))), {"mass": 0.99}, "too few"),
        (lambda: bg.explore.update(FEW, DATA), {"rule_out_above": 0.1}, "rules out every value"),
        (lambda: bg.explore.grid(bg.Triangle(0.6, 0.9, mode=0.7)), {"points": 3}, "zero at all"),
    ],
)
def test_an_impossible_setting_is_explained(make, values, message):
    explorer = make()
    explorer.set(**values)
    with pytest.raises(ValueError, match=message):
        _ = explorer.scene


def test_a_model_with_covariates_keeps_its_own_observations():
    x = np.array([1.0, 2, 3])
    problem = bg.Normal(0, 10), bg.ModelData([2.1, 3.9, 6.2], lambda b: stats.norm(b * x, 1))
    for explorer in (bg.explore.update(*problem), bg.explore.monte_carlo(*problem)):
        assert explorer.choices.get("trials", [3]) == [3]
    with pytest.raises(ValueError, match="same for every observation"):
        bg.explore.coverage(*problem)


@pytest.mark.parametrize(
    ("name", "setting", "unused"),
    [("coverage", {"truth": "drawn from the prior"}, "theta"), ("update", {"trials": 0}, "share")],
)
def test_a_control_is_disabled_while_it_has_no_effect(name, setting, unused):
    explorer = getattr(bg.explore, name)()
    start = explorer.values
    explorer.set(**setting)
    assert [name for name, widget in explorer.controls.items() if widget.disabled] == [unused]
    picture = bg.plot.to_svg(explorer.scene)
    explorer.set(**{unused: 0.2})
    assert bg.plot.to_svg(explorer.scene) == picture
    explorer.set(**start)
    assert not explorer.controls[unused].disabled


def test_a_posterior_that_leaves_the_axis_is_pointed_to():
    explorer = bg.explore.update(bg.Normal(0, 10), bg.NormalData([4, 6] * 100, std=1))
    assert "←" not in bg.plot.to_svg(explorer.scene)
    explorer.set(trials=0)
    below = stats.norm(0, 10).cdf(explorer.scene.panels[0].xlim[0])
    assert f"← {below:.1%}" in bg.plot.to_svg(explorer.scene)


@pytest.mark.parametrize(
    ("problem", "unused"),
    [
        ((bg.Uniform(0.1, 0.9), DATA), ["prior_weight"]),
        ((bg.Discrete([0.2, 0.5, 0.8]), DATA), ["prior_weight"]),
        ((TRIANGLE, bg.Likelihood(lambda theta: theta**3, bounds=(0, 1))), ["trials"]),
        ((FEW, DATA), []),
    ],
)
def test_a_control_that_can_never_have_an_effect_is_disabled(problem, unused):
    controls = bg.explore.update(*problem).controls
    assert [name for name, widget in controls.items() if widget.disabled] == unused


@pytest.mark.parametrize("name", OF_A_DISTRIBUTION + OF_A_PROBLEM)
def test_named_hypotheses_are_refused(name):
    bowls, cookie = bg.Discrete({"one": 1, "two": 1}), bg.Likelihood({"one": 0.75, "two": 0.5})
    with pytest.raises(ValueError, match="these hypotheses are names"):
        getattr(bg.explore, name)(*([bowls, cookie] if name in OF_A_PROBLEM else [bowls]))
