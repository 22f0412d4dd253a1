"""Notebook 07 still runs, and still tells the truth, when a class changes its one cell."""

import re

import numpy as np
import pytest
from scipy import integrate, stats

import bayesgrid as bg
from tests.lectures.lecture_files import read, run, sources, tagged

CELLS = read("07")
CODE = sources(CELLS, "code")
(SETTINGS,) = (CODE.index(cell.source) for cell in tagged(CELLS, "settings"))
(COUNTS,) = (CODE.index(cell.source) for cell in tagged(CELLS, "counts"))
HEADER = "group,successes,trials\n"
CLEAN = "student,group,successes,trials\nAda,a,7,10\nBo,b,2,10\nCy,a,4,12\n"

pytestmark = pytest.mark.filterwarnings("error")


def refill(last=None, pictures=True, **settings):
    """Run the notebook with other settings. Return its variables and what it printed."""
    below = CODE[SETTINGS + 1 : last and last + 1]
    if not pictures:
        below = [re.sub(r"(?m)^( *)bg\.plot\..*$", r"\1pass", code) for code in below]
    namespace = {}
    run(CODE[: SETTINGS + 1], namespace)
    namespace |= settings
    return namespace, run(below, namespace)


def table(**groups):
    """Settings for a typed table, from each group's (successes, trials) rows."""
    lines = [f"{name},{y},{n}" for name, rows in groups.items() for y, n in rows]
    return {"source": HEADER + "\n".join(lines), "groups": list(groups)}


def totals(folder, content):
    path = folder / "class.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return refill(COUNTS, source=str(path), groups=["a", "b"])[0]["data"]


@pytest.mark.parametrize(
    "groups",
    [
        {"PS": [(14, 17)]},
        {"none": [(0, 10)] * 5, "all": [(10, 10)] * 5},
        {"a": [(1, 1)], "b": [(0, 1)]},
        {"a": [(2, 5), (3, 5)], "b": [(2, 5), (3, 5)]},
        {"a": [(30, 100_000), (41, 100_000)], "b": [(55, 200_000)]},
    ],
    ids=["one row", "0 of n and n of n", "one trial each", "identical groups", "rare successes"],
)
def test_other_data_give_the_closed_form_answers(groups):
    settings = {"prior": bg.Beta(1, 1), "threshold": 0.3, "mass": 0.95, "future_trials": 4}
    found, printed = refill(**table(**groups), **settings)
    shapes = [(1 + y, 1 + n - y) for y, n in (np.sum(rows, axis=0) for rows in groups.values())]
    first, *others = (stats.beta(*shape) for shape in shapes)
    assert f"median is {first.median():#.3g}." in printed
    assert f"above 0.3 is {found['chance'](first.sf(0.3))}." in printed
    assert found["future"].pmf(np.arange(5)) == pytest.approx(
        stats.betabinom(4, *shapes[0]).pmf(np.arange(5))
    )
    assert ("nothing to compare" in printed) == (not others)
    for second in others:
        exact, _ = integrate.quad(lambda p, second=second: second.cdf(first.ppf(p)), 0, 1)
        assert found["difference"].prob(above=0) == pytest.approx(exact, abs=0.007)
    assert not re.search(r"\b(nan|inf|1\.000\.|0\.000\.|MISFIT)", printed)


@pytest.mark.parametrize(
    "prior",
    [bg.Beta(0.5, 0.5), bg.Uniform(0.25, 1), bg.Discrete({0.25: 1, 0.5: 2}), stats.beta(2, 3)],
    ids=["Jeffreys", "uniform", "discrete", "SciPy"],
)
def test_any_kind_of_prior_will_do(prior):
    _, printed = refill(**table(a=[(0, 2), (0, 3)], b=[(2, 2)]), prior=prior)
    assert "a: no sign of misfit" in printed
    assert "nan" not in printed


@pytest.mark.parametrize(
    ("rows", "verdict"), [([(2, 3)], "do not all agree"), ([(90, 99)], "agree")]
)
def test_it_says_whether_the_priors_agree(rows, verdict):
    assert f"The priors {verdict} on" in refill(pictures=False, **table(a=rows))[1]


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        ([(1, 10), (9, 10)] * 5, "MISFIT. The rows differ more"),
        ([(5, 10)] * 10, "MISFIT. The rows differ less"),
        ([(y, 10) for y in (2, 3, 4, 4, 5, 5, 6, 6, 7, 8)], "no sign of misfit"),
        ([(50, 100)], "no check"),
        ([(1, 1), (0, 1)] * 10, "no check"),
    ],
)
def test_the_check_tells_apart_classes_with_the_same_share_of_successes(rows, verdict):
    assert f"a: {verdict}" in refill(pictures=False, **table(a=rows))[1]


@pytest.mark.parametrize(("name", "misfits"), [("paper-toss", 0), ("mixed-skill", 2)])
def test_the_check_fails_only_on_the_file_that_breaks_the_model(name, misfits):
    _, printed = refill(pictures=False, source=f"data/{name}-simulated.csv")
    assert printed.count("MISFIT. The rows differ more") == misfits


UNTIDY = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "Excel's UTF-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "accents from Windows": CLEAN.replace("Ada", "Zoé").encode("cp1252"),
    "capitals and spaces": CLEAN.upper().replace(",", " , "),
    "a title": "Paper toss: 10 trials each,,,\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\nBo", "\n,,,\n\nBo") + ",,,\n",
    "an absent student": CLEAN + "Di,b,,\n",
    "a comma in a name": CLEAN.replace("Ada", '"Lee, Ada"'),
    "decimals": CLEAN.replace(",7,", ",7.0,"),
    "decimal commas": CLEAN.replace(",", ";").replace(";7;", ";7,00;"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "other column order": "trials,successes,group\n10,7,a\n10,2,b\n12,4,a",
}


@pytest.mark.parametrize("content", UNTIDY.values(), ids=UNTIDY)
def test_a_file_as_people_save_it_gives_the_same_counts(tmp_path, content):
    assert totals(tmp_path, content) == {"a": bg.BinomialData(11, 22), "b": bg.BinomialData(2, 10)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "Di,c,1,10", r"These do not:.*c +1 +10"),
        (CLEAN + "Total,,13,32", r"These do not:.*13 +32"),
        (CLEAN + "Di,a,11,10", r"These do not:.*a +11 +10"),
        (CLEAN + "Di,a,,10", r"These do not:.*a +10"),
        (CLEAN + "Di,a,-1,10", r"These do not:.*-1"),
        (CLEAN + "Di,a,0.7,10", r"These do not:.*0\.7"),
        (CLEAN + "Di,a,1,1.000", r"These do not:.*1\.000"),
        (CLEAN.replace("successes", "hits"), "No line names the columns"),
        (CLEAN.replace("successes", "successes (of 10)"), r"No column is named \['successes'\]"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        (HEADER + "a,1,2", r"no trials for \['b'\]"),
        (HEADER, "no trials for"),
    ],
)
def test_a_doubtful_file_stops_with_its_cause(tmp_path, content, message):
    with pytest.raises(ValueError, match=f"(?s){message}"):
        totals(tmp_path, content)


def test_the_example_of_a_typed_table_works():
    (example,) = re.findall(r"```text\n(source.*?)```", "".join(sources(CELLS, "markdown")), re.S)
    settings = {}
    exec(example, {}, settings)
    assert refill(COUNTS, **settings)[0]["data"] == {"P.S.": bg.BinomialData(14, 17)}
