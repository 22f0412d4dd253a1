"""A mistake in a user's function reaches them as their own error."""

import math

import numpy as np
import pytest

import bayesgrid as bg

SETTINGS = {"right": 1}
MISTAKES = {
    "a key": (lambda: SETTINGS["wrong"], KeyError, "wrong"),
    "an index": (lambda: [1][3], IndexError, "out of range"),
    "a conversion": (lambda: float("one"), ValueError, "could not convert"),
    "a division": (lambda: 1 / 0, ZeroDivisionError, "by zero"),
}
PLACES = {
    "everywhere": lambda mistake: lambda t: mistake() * t,
    "above 0.5": lambda mistake: lambda t: t if t <= 0.5 else mistake(),
    "where it has fallen to 0": lambda mistake: lambda t: max(0.4 - t, 0) if t < 0.5 else mistake(),
}
GRID = bg.grid(bg.Beta(1, 1), bg.BinomialData(3, 9))
ROUTES = {
    "exact": bg.Beta(4, 7),
    "scaled": bg.Beta(4, 7) * 0.9,
    "masses": bg.Discrete([0.2, 0.7]),
    "grid": GRID,
    "draws": GRID.sample(200, seed=0),
}
CALLS = {"Density": lambda function: bg.Density(function, 0, 1)} | {
    f"{verb} of {route}": getattr(d, verb)
    for route, d in ROUTES.items()
    for verb in ("transform", "expect")
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("place", PLACES)
def test_the_error_is_the_user_s_own(call, place):
    for mistake, kind, words in MISTAKES.values():
        with pytest.raises(kind, match=words):
            CALLS[call](PLACES[place](mistake))


@pytest.mark.parametrize("place", PLACES)
def test_on_an_endless_range_too(place):
    with pytest.raises(KeyError, match="wrong"):
        bg.Density(PLACES[place](MISTAKES["a key"][0]), 0, math.inf)


def test_a_function_may_fail_where_there_is_no_probability():
    assert bg.Beta(4, 7).transform(math.log).median() == pytest.approx(
        math.log(ROUTES["exact"].median())
    )
    assert GRID.expect(math.log) == pytest.approx(-sum(1 / k for k in range(4, 11)))
    assert bg.Density(lambda x: 1 / math.exp(x), 0, math.inf).mean() == pytest.approx(1)
    assert bg.Density(lambda x: -math.log(x), 0, 1).mean() == pytest.approx(1 / 4)


def test_nan_is_placed_on_the_distribution_s_own_scale():
    with pytest.raises(ValueError, match=r"gives nan at -\d\d\."):
        (bg.Beta(4, 7) * -100).expect(np.log)
