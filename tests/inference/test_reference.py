"""Thirteen posteriors whose summaries come from 30-digit quadrature with mpmath."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import bayesgrid as bg

CASES = json.loads(Path(__file__).with_name("reference_posteriors.json").read_text())["cases"]
each_case = pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])


def build(spec):
    arguments = dict(spec)
    kind = arguments.pop("kind")
    if "parts" in arguments:
        arguments["parts"] = [build(part) for part in arguments["parts"]]
    if "repeat" in arguments:
        arguments["values"] = arguments["values"] * arguments.pop("repeat")
    if "model" in arguments:
        arguments["model"] = lambda theta: stats.cauchy(loc=theta, scale=1)
    return getattr(stats if "scipy" in kind else bg, kind.split(".")[-1])(**arguments)


def assert_summaries(found, true, within, mode_within):
    for verb in ("mean", "std", "median"):
        assert getattr(found, verb)() == pytest.approx(true[verb], abs=within), verb
    assert found.mode() == pytest.approx(true["mode"], abs=mode_within)
    assert tuple(found.eti(0.9)) == pytest.approx(true["eti"], abs=within)
    np.testing.assert_allclose(found.hpdi(0.9).pieces, true["hpdi"], rtol=0, atol=within)


@each_case
@pytest.mark.parametrize("as_function", [False, True], ids=["as given", "as a bare function"])
def test_posterior(case, as_function):
    prior, true = bg.as_distribution(build(case["prior"])), case["true"]
    if as_function:
        prior = bg.Density(prior.pdf, *prior.support)
    post = bg.posterior(prior, build(case["data"]))
    assert_summaries(post, true, 1e-6 * true["std"], 1e-4 * true["std"])
    assert post.prob(at_most=case["at"]) == pytest.approx(true["at_most"], rel=1e-6, abs=0)
    assert post.prob(above=case["at"]) == pytest.approx(true["above"], rel=1e-6, abs=0)


@each_case
def test_default_grid_is_right_to_a_step(case):
    grid = bg.grid(build(case["prior"]), build(case["data"]))
    assert grid.step < case["true"]["std"] / 4
    assert_summaries(grid, case["true"], grid.step, grid.step)


@each_case
def test_draws_come_close(case):
    true = case["true"]
    draws = bg.posterior(build(case["prior"]), build(case["data"])).sample(100_000, seed=0)
    assert_summaries(draws, true, 0.1 * true["std"], 0.2 * true["std"])
