"""Notebook 07 still runs, and still tells the truth, when a class changes its one cell."""

import re

import numpy as np
import pytest
from scipy import integrate, stats

import bayesgrid as bg
from tests.lectures.claims import missing
from tests.lectures.lecture_files import read, run, sources, tagged

CELLS = read("07")
CODE = sources(CELLS, "code")
(SETTINGS,) = (CODE.index(cell.source) for cell in tagged(CELLS, "settings"))

pytestmark = pytest.mark.filterwarnings("error")


def edit(**settings):
    """The one cell, with other text typed after some of its equals signs."""
    cell = CODE[SETTINGS]
    for name, text in settings.items():
        (line,) = re.findall(rf"(?m)^{name} = .*$", cell)
        cell = cell.replace(line, f"{name} = {text}")
    return cell


def refill(pictures=True, **settings):
    """Run the notebook with other settings. Return its variables, verdicts and printed text."""
    *code, verdict = [*CODE[:SETTINGS], edit(**settings), *CODE[SETTINGS + 1 :]]
    if not pictures:
        code = [re.sub(r"(?m)^( *)bg\.plot\..*$", r"\1pass", cell) for cell in code]
    namespace = {"stats": stats}
    printed = run(code, namespace)
    misfits = eval(verdict, namespace).to_frame()["verdict"] == 1
    return namespace, set(misfits.index[misfits]), printed


def table(groups):
    """Settings for a typed table, from each group's (successes, trials) rows."""
    lines = [f"{name},{y},{n}" for name, rows in groups.items() for y, n in rows]
    return {"source": repr("\n".join(["group,successes,trials", *lines])), "groups": list(groups)}


@pytest.mark.parametrize(
    "groups",
    [
        {"PS": [(14, 17)]},
        {"none": [(0, 10)] * 5, "all": [(10, 10)] * 5},
        {2: [(1, 1)], 1: [(0, 1)]},
        {"a": [(2, 5), (3, 5)], "b": [(2, 5), (3, 5)]},
        {"a": [(30, 100_000), (41, 100_000)], "b": [(55, 200_000)]},
    ],
    ids=["one row", "0 of n and n of n", "numbered groups", "identical groups", "rare successes"],
)
def test_other_data_give_the_closed_form_answers(groups):
    settings = {"prior": "bg.Beta(1, 1)", "threshold": 0.3, "mass": 0.95, "future_trials": 4}
    found, misfits, printed = refill(**table(groups), **settings)
    shapes = [(1 + y, 1 + n - y) for y, n in (np.sum(rows, axis=0) for rows in groups.values())]
    first, *others = (stats.beta(*shape) for shape in shapes)
    assert f"posterior median: {first.median():#.3g}" in printed
    assert found["future"].pmf(np.arange(5)) == pytest.approx(
        stats.betabinom(4, *shapes[0]).pmf(np.arange(5))
    )
    assert ("difference" in found) == bool(others)
    for second in others:
        exact, _ = integrate.quad(lambda p, second=second: second.cdf(first.ppf(p)), 0, 1)
        assert found["difference"].prob(above=0) == pytest.approx(exact, abs=1e-5)
        assert found["differences"].prob(above=0) == pytest.approx(exact, abs=0.007)
        assert f"flat: P(difference > 0) = {exact:.3f}" in printed
    assert ("This check needs" in printed) == (len(next(iter(groups.values()))) == 1)
    assert not misfits
    assert not re.search(r"\b(nan|inf)\b", printed)


@pytest.mark.parametrize(
    "prior",
    [
        "bg.Beta(0.5, 0.5)",
        "bg.Uniform(0.25, 1)",
        "bg.Discrete({0.25: 1, 0.5: 2})",
        "stats.beta(2, 3)",
    ],
)
def test_any_kind_of_prior_will_do(prior):
    _, misfits, printed = refill(**table({"a": [(0, 2), (1, 3)], "b": [(2, 2)]}), prior=prior)
    assert not misfits
    assert "nan" not in printed


@pytest.mark.parametrize(
    ("settings", "failing"),
    [
        ({}, set()),
        ({"source": '"data/mixed-skill-simulated.csv"'}, {"spread"}),
        ({"prior": "bg.Beta(200, 800)"}, {"total"}),
    ],
    ids=["as it comes", "exercise 1", "exercise 2"],
)
def test_the_verdict_covers_both_checks_for_both_groups(settings, failing):
    _, misfits, _ = refill(pictures=False, **settings)
    assert misfits == {f"{hand} hand: {each}" for hand in ("strong", "weak") for each in failing}


def test_one_group_may_be_named_of_the_two_in_the_file():
    found, _, printed = refill(pictures=False, groups=["weak hand"])
    assert found["data"] == bg.BinomialData(50, 120)
    assert "Left out, in the group 'strong hand'" in printed


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("threshold", "50"),
        ("threshold", "0,5"),
        ("mass", "89"),
        ("mass", '"89%"'),
        ("future_trials", "1,000"),
        ("future_trials", "2.5"),
    ],
)
def test_a_mistyped_setting_stops_in_its_own_cell(name, text):
    with pytest.raises(AssertionError, match=name):
        run([*CODE[:SETTINGS], edit(**{name: text})], {})


def test_the_example_of_a_typed_table_works():
    (example,) = re.findall(r"```text\n(source.*?)```", "".join(sources(CELLS, "markdown")), re.S)
    typed = {}
    exec(example, {}, typed)
    found, _, _ = refill(pictures=False, **{name: repr(value) for name, value in typed.items()})
    assert found["data"] == bg.BinomialData(14, 17)


def test_what_unequal_skill_does_to_the_interval_and_the_check():
    """20,000 simulated classes. Each posterior is near enough to a normal curve."""
    rng = np.random.default_rng(0)
    skills = rng.normal([[0.55], [0.42]], 0.09, (20_000, 2, 12)).clip(0, 1)
    hits = rng.binomial(10, skills)
    post = stats.beta(1 + hits.sum(axis=2), 121 - hits.sum(axis=2))
    error = abs(post.mean() @ [1, -1] - (0.55 - 0.42))
    covered = error < stats.norm.ppf(0.945) * np.sqrt(post.var().sum(axis=1))
    low, high = np.quantile(rng.binomial(10, 0.5, (20_000, 12)).std(axis=1), [0.025, 0.975])
    passed = np.all((low <= hits.std(axis=2)) & (hits.std(axis=2) <= high), axis=1)
    assert missing("07", [("in only about {:.0%} of them", covered.mean())]) == []
    assert passed.mean() == pytest.approx(3 / 4, abs=0.04)
    assert covered[passed].mean() == pytest.approx(covered.mean(), abs=0.01)
