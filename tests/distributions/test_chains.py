"""Chains as samplers return them."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import bayesgrid as bg

pytestmark = pytest.mark.filterwarnings("error")
AGREEING = np.random.default_rng(0).normal(size=(4, 500))
APART = AGREEING + np.array([[0], [0], [0], [3]])


def labelled(chains):
    index = pd.MultiIndex.from_product(map(range, chains.shape), names=["chain", "draw"])
    return pd.Series(chains.ravel(), index)


def dataset(**variables):
    xarray = pytest.importorskip("xarray")
    return xarray.Dataset({name: (("chain", "draw"), x) for name, x in variables.items()})


FORMS = {
    "pandas": labelled,
    "a DataFrame": lambda chains: labelled(chains).to_frame(),
    "xarray": lambda chains: dataset(theta=chains)["theta"].T,
    "idata.posterior": lambda chains: dataset(theta=chains),
    "arviz.extract": lambda chains: dataset(theta=chains).stack(sample=("chain", "draw"))["theta"],
}


@pytest.mark.parametrize("make", [bg.Draws, bg.Draws.from_chains])
@pytest.mark.parametrize("form", FORMS)
def test_labelled_chains_are_seen(make, form):
    draws = make(FORMS[form](AGREEING))
    assert repr(draws) == "Draws(2,000 values in 4 chains)"
    assert (draws.values == AGREEING.ravel()).all()
    with pytest.warns(UserWarning, match="chains disagree"):
        make(FORMS[form](APART))


def test_a_shuffled_part_keeps_its_order_and_is_still_judged():
    part = labelled(APART).sample(700, random_state=0)
    with pytest.warns(UserWarning, match="chains disagree"):
        draws = bg.Draws(part)
    assert (draws.values == part.to_numpy()).all()
    assert "mean" not in draws.standard_errors(0.9)


def test_several_variables_are_named():
    with pytest.raises(ValueError, match=r"\['mu', 'sd'\].*idata.posterior\['mu'\]"):
        bg.Draws.from_chains(dataset(mu=AGREEING, sd=AGREEING))


@pytest.mark.parametrize("axis", [1, -2])
def test_emcee_s_walkers(axis):
    steps = np.random.default_rng(0).normal(size=(19, 32, 1))
    draws = bg.Draws.from_chains(steps, chain_axis=axis)
    assert repr(draws) == "Draws(608 values in 32 chains)"
    assert (draws.values[:19] == steps[:, 0, 0]).all()


@pytest.mark.filterwarnings("ignore:The chains disagree")
def test_an_unlikely_axis_is_taken_as_given_and_questioned():
    with pytest.warns(UserWarning, match="the other axis"):
        assert "500 chains" in repr(bg.Draws.from_chains(AGREEING, chain_axis=1))


@pytest.mark.parametrize("stuck", [1, 8])
def test_chains_that_never_move_are_reported(stuck):
    chains = np.random.default_rng(0).normal(size=(8, 500))
    chains[:stuck] = 0.1
    with pytest.warns(UserWarning, match=f"{stuck} of the 8 chains never moved"):
        draws = bg.Draws.from_chains(chains, chain_axis=0)
    for later in (2 * draws, draws.sample(1000, seed=1)):
        assert "never moved" in repr(later.summary(0.9))


@pytest.mark.parametrize("rho", [-0.9, -0.7, -0.3])
def test_antithetic_chains_have_their_true_error_or_that_of_stan_s_cap(rho):
    effective = min(4000 * (1 - rho) / (1 + rho), 4000 * math.log10(4000))
    for seed in range(40):
        noise = np.random.default_rng(seed).normal(size=(4, 2000))
        chains = signal.lfilter([1], [1, -rho], noise)[:, 1000:]
        draws = bg.Draws.from_chains(chains, chain_axis=0)
        expected = draws.std() / math.sqrt(effective)
        assert draws.standard_errors(0.9)["mean"] == pytest.approx(expected, rel=0.25)
