"""Contours hold the mass on their labels, in both writers and in the explorer."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.path import Path
from pytest import approx
from scipy import stats

import bayesgrid as bg

PRIORS = {"mean": bg.Normal(200, 20), "std": bg.Uniform(0, 20)}
VAGUE = {
    "mean": bg.Density(lambda x: 1, -np.inf, np.inf),
    "std": bg.Density(lambda std: 1 / std, 0, np.inf),
}
DATA = bg.NormalData([186, 195, 193, 181, 182, 185, 195, 184])
YEARS = np.arange(2010.0, 2021)
LINE = bg.ModelData(np.sin(YEARS), lambda a, b: stats.norm(a + b * YEARS, 1))
JOINTS = {
    "exact": lambda: bg.posterior(PRIORS, DATA),
    "exact and discrete": lambda: bg.posterior(PRIORS | {"mean": bg.Discrete([186, 189])}, DATA),
    "ridge": lambda: bg.posterior({"a": VAGUE["mean"], "b": VAGUE["mean"]}, LINE),
    "normal": lambda: bg.normal_approximation(bg.posterior(PRIORS, DATA)),
    "even": lambda: bg.grid(PRIORS, DATA),
    "heavy tails": lambda: bg.grid(VAGUE, bg.NormalData([1, 2, 4])),
    "far from zero": lambda: bg.grid(VAGUE, bg.NormalData(1e9 + DATA.values / 1e4)),
    "chosen": lambda: bg.grid(PRIORS, DATA, points=61),
    "discrete": lambda: bg.grid(PRIORS | {"std": bg.Discrete([4, 6, 8])}, DATA),
    "both discrete": lambda: bg.grid(
        {"mean": bg.Discrete([185, 190]), "std": bg.Discrete([6])}, DATA
    ),
}


def outlines(ax):
    """The regions of a plot, from the largest down. The last two patches are the marginals."""
    return [each.get_path().vertices for each in ax.patches[:-2]]


def test_the_regions_of_a_normal_are_its_ellipses():
    priors = {"a": bg.Normal(3, 2), "b": bg.Normal(-1, 0.1)}
    ax = bg.plot.joint(bg.grid(priors, bg.Likelihood(lambda a, b: 1)), [0.5, 0.89])
    for mass, (a, b) in zip([0.89, 0.5], (points.T for points in outlines(ax)), strict=True):
        radius = np.hypot((a - 3) / 2, (b + 1) / 0.1)
        assert radius[~np.isnan(radius)] == approx(stats.chi.ppf(mass, 2), rel=0.005)


def test_a_region_on_uneven_steps_holds_its_share_of_exact_draws():
    rng, values = np.random.default_rng(0), np.array([1, 2, 4])
    std = (values.var() * 3 / rng.chisquare(2, 50_000)) ** 0.5
    pairs = np.column_stack([rng.normal(values.mean(), std / 3**0.5), std])
    (outline,) = outlines(bg.plot.joint(JOINTS["heavy tails"](), 0.8))
    assert Path(outline[:-1]).contains_points(pairs).mean() == approx(0.8, abs=0.01)


def test_a_hole_is_left_empty():
    x = np.linspace(-2, 2, 81)
    ring = bg.plot.Contour.above(x, x, -abs(np.hypot(x[:, None], x) - 1), -0.3, opacity=1)
    scene = bg.plot.Scene([bg.plot.Panel([ring], (-2, 2), (-2, 2))], alt="A ring.")
    ax, file = bg.plot.draw(scene), io.BytesIO()
    ax.figure.savefig(file, format="png", dpi=ax.figure.dpi)
    image = plt.imread(io.BytesIO(file.getvalue()))[::-1]
    centre, band = (image[int(y), int(x), 0] for x, y in ax.transData.transform([(0, 0), (1, 0)]))
    assert centre == 1 and band < 0.2
    (path,) = [part for part in bg.plot.to_svg(scene).split("<") if "fill-opacity" in part]
    assert path.count("M") == 2


@pytest.mark.parametrize("name", JOINTS)
def test_every_kind_of_joint_is_drawn_whole_and_can_be_sliced_either_way(name):
    joint = JOINTS[name]()
    ax = bg.plot.joint(joint)
    for points in outlines(ax):
        for values, (low, high) in zip(points.T, (ax.get_xlim(), ax.get_ylim()), strict=True):
            assert low <= np.nanmin(values) < np.nanmax(values) <= high
    for held in joint.parameters:
        explorer = bg.explore.joint(joint, given=held)
        for value in (explorer.choices[held][0], explorer.choices[held][-1]):
            explorer.controls[held].value = value
            assert explorer.result.median() == joint.given(**{held: value}).median()
            assert "nan" not in bg.plot.to_svg(explorer.scene)


@pytest.mark.parametrize("name", ["even", "exact", "heavy tails"])
def test_a_marginal_is_an_ordinary_distribution(name):
    d = JOINTS[name]().marginal("std")
    assert d.prob(at_least=d.hpdi(0.8).low, at_most=d.hpdi(0.8).high) == approx(0.8, abs=0.01)
    assert d.sample(20_000, seed=1).median() == approx(d.median(), rel=0.03)
    assert d.transform(np.square).median() == approx(d.median() ** 2)
    assert "median" in repr(d.summary(0.8))
    assert bg.plot.hpdi(d, 0.8).get_xlim()[1] > d.hpdi(0.8).high
    assert bg.explore.hpdi(d, 0.8).result.mass == approx(0.8, abs=0.01)
    for explore in (bg.explore.estimates, bg.explore.intervals):
        assert explore(d).scene.caption


def test_an_infinite_density_does_not_flatten_the_rest():
    priors = {"a": bg.Beta(0.5, 3), "b": bg.Beta(2, 2)}
    explorer = bg.explore.joint(bg.grid(priors, bg.Likelihood(lambda a, b: 1)))
    assert explorer.scene.panels[1].ylim[1] < 20 * stats.beta.pdf(0.1, 0.5, 3)


def test_the_explorer_draws_the_conditional_density():
    explorer = bg.explore.joint(bg.grid(VAGUE, DATA))
    explorer.set(std=4)
    (band,) = [mark for mark in explorer.scene.panels[1].marks if isinstance(mark, bg.plot.Band)]
    assert band.y == approx(stats.norm.pdf(band.x, 187.625, 4 / 8**0.5), abs=1e-3)


@pytest.mark.parametrize("show", [bg.plot.joint, bg.explore.joint])
def test_bad_arguments_are_named(show):
    with pytest.raises(TypeError, match="two parameters"):
        show(bg.Beta(2, 2))
    with pytest.raises(ValueError, match=r"write 0\.89"):
        show(JOINTS["even"](), [0.5, 89])
