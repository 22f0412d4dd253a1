"""The result of each verb takes every other verb, plot and explorer, and can be stored."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pytest

import bayesgrid as bg

DATA = bg.BinomialData(14, 17)


def grid(successes=14):
    return bg.grid(bg.Beta(1, 1), bg.BinomialData(successes, 17))


def coin():
    return bg.Discrete([0, 0.1, 0.15], [1, 2, 1])


RESULTS = {
    "transformed density": lambda: bg.posterior(bg.Beta(1, 1), DATA).transform(lambda x: x**2),
    "shifted": lambda: 1 - bg.posterior(bg.Beta(1, 1), DATA),
    "sum of densities": lambda: bg.Beta(15, 4) - bg.Beta(10, 9),
    "density and masses": lambda: bg.Beta(4, 15) + coin(),
    "sum of masses": lambda: coin() + coin(),
    "transformed grid": lambda: grid().transform(np.square),
    "difference of grids": lambda: grid() - grid(9),
    "draws and a density": lambda: grid().sample(2000, seed=1) - bg.Beta(4, 15),
}


@pytest.fixture(params=RESULTS, scope="module")
def d(request):
    return RESULTS[request.param]()


def test_verbs(d):
    assert (d.prior, d.data) == (None, None)
    assert d.expect(lambda x: x**2) == pytest.approx(d.var() + d.mean() ** 2, rel=1e-4)
    assert d.transform(np.exp).median() == pytest.approx(np.exp(d.median()))
    assert (d + bg.Normal(1, 0.1)).var() == pytest.approx(d.var() + 0.01, rel=0.01)
    assert d.prob(above=bg.Uniform(-2, 2)) == pytest.approx((d.mean() + 2) / 4)
    assert d.sample(5000, seed=1).mean() == pytest.approx(d.mean(), abs=d.std() / 15)


def test_storing(d):
    summary = d.summary(0.9)
    for result in (d, summary, summary.hpdi, bg.compare(d, bg.Beta(2, 2))):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    assert pickle.loads(pickle.dumps(d)).summary(0.9).values == pytest.approx(summary.values)


def test_as_a_prior(d):
    if d.route == "draws":
        with pytest.raises(TypeError, match="cannot serve as a prior"):
            bg.posterior(d, DATA)
        return

    def likelihood(x):
        return np.exp(-((x - 0.4) ** 2) / 0.02)

    post = bg.posterior(d, bg.NormalData([0.4], std=0.1))
    assert post.route == d.route
    assert post.mean() == pytest.approx(
        d.expect(lambda x: x * likelihood(x)) / d.expect(likelihood)
    )


def test_pictures(d):
    bg.plot.hpdi(d, 0.89)
    plt.close("all")
    explorer = bg.explore.intervals(d)
    assert "<svg" in bg.plot.to_svg(explorer.scene)
    explorer.close()


def test_a_later_cell_changes_nothing():
    cell = {"bg": bg}
    exec("k = [2]; d = bg.Beta(2, 2).transform(lambda x: k[0] * x); k[0] = 9", cell)
    assert cell["d"].mean() == pytest.approx(1)
    with pytest.raises(ValueError, match="read-only"):
        pickle.loads(pickle.dumps(coin())).mass[0] = 1
