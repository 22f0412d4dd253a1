"""The shipped assignments: their copies, their keys, and the mistakes students make."""

import re

import numpy as np
import pytest
from scipy import stats

from bayesgrid.homework.check.keys import Key
from bayesgrid.homework.check.record import unseal
from bayesgrid.homework.check.variants import variant_of
from bayesgrid.homework.release.student_copy import student_copy
from tests.homework.helpers import FORMAT1, MASTERS, ROOT, answer, cell, read, run_all, solutions
from tests.homework.sitting import sit, with_id

NAMES = ["hw0", "hw1", "hw2", "hw3", "hw4", "hw5"]
VARIED = ["hw0", "hw4", "hw5"]


def committed(name):
    return read(ROOT / "notebooks" / "homework" / f"{name}.ipynb")


def handed_out(name, student="ann"):
    return with_id(committed(name), student) if name in VARIED else committed(name)


def code_of(name):
    """The solutions to the checked questions."""
    return {q: code for q, code in solutions(name).items() if "MARK SCHEME" not in code}


@pytest.mark.parametrize("name", NAMES)
def test_the_committed_copy_is_in_step_with_its_master(name, shipped):
    fresh, copy = student_copy(shipped(name)), committed(name)
    keys = []
    for notebook in (fresh, copy):  # zlib's bytes, and so the seal, can differ between machines
        setup = cell(notebook, "checks")
        setup.source, sealed, _ = setup.source.split('"""')
        keys.append(re.split(r"(-?\d+\.\d+(?:e-?\d+)?)", str(unseal(sealed))))
        del notebook.metadata.bayesgrid["untouched"]
    assert copy == fresh, "Run: bayesgrid release notebooks/instructor/*.ipynb"
    assert keys[0][::2] == keys[1][::2]
    assert list(map(float, keys[0][1::2])) == pytest.approx(list(map(float, keys[1][1::2])))


@pytest.mark.parametrize("name", NAMES)
def test_the_shape_of_an_assignment(name, shipped):
    questions = shipped(name).questions
    assert [bool(q.key) for q in questions] == [True] * 7 + [name != "hw4", False, False]
    assert shipped(name).points == 20
    for question in questions:
        assert f"*({question.points} point" in question.prompt
        if question.key:
            assert question.key.mistakes and not shipped(name).notes
        else:
            assert question.rubric.count("**1 point:**") == question.points
            assert question.model_answer and "**1 point" not in question.model_answer


@pytest.mark.parametrize("name", NAMES)
def test_a_copy_shows_no_solution_rubric_or_expected_value(name, shipped):
    text = "\n".join(each.source for each in committed(name).cells)
    assert not re.search("BEGIN |Rubric|key_|expect\\(|explore", text)
    for question in shipped(name).questions:
        if question.key is None:
            assert question.model_answer[:40] not in text
        elif len(numbers := question.key.answer.numbers) <= 4:
            assert not any(f"{x:.3f}" in text for x in numbers)


@pytest.mark.parametrize("name", NAMES)
def test_an_untouched_copy_runs_and_the_solutions_pass(name, capsys):
    said, _ = sit(handed_out(name), capsys)
    assert len(said) >= 7 and all("not answered yet" in message for message in said.values())
    said, _ = sit(answer(handed_out(name), **solutions(name)), capsys)
    assert all(message.startswith("✓") for message in said.values())


OTHER_WAYS = {
    "hw4": {
        "q1": "import numpy as np\na, b = (typical / spread) ** 2, typical / spread**2\n"
        "prior = stats.gamma(a, scale=1 / b)",
        "q2": "rng = np.random.default_rng(4)\ndays = hours / 24\n"
        "p_so_many = np.mean(rng.poisson(rng.gamma(a, 1 / b, 10**6) * days) >= mites)",
        "q3": "rates = np.linspace(0, 80, 201)\n"
        "post = bg.Discrete(rates, prior.pdf(rates) * stats.poisson.pmf(mites, rates * days))",
        "q4": "his = stats.gamma(4 * a, scale=1 / (2 * b))\n"
        "chance = stats.poisson.pmf(mites, rates * days)\n"
        "evidence_ratio = (his.pdf(rates) @ chance) / (prior.pdf(rates) @ chance)",
        "q5": "mu, sigma = np.meshgrid(np.linspace(300, 400, 151), np.linspace(0.2, 20, 60))\n"
        "table = stats.norm.pdf(mu, 350, 20)\n"
        "for weight in weights:\n    table *= stats.norm.pdf(weight, mu, sigma)\n"
        "mean_post = bg.Discrete(mu[0], table.sum(axis=0))",
        "q6": "low, high = stats.norm.interval(0.89, weights.mean(), stats.sem(weights))\n"
        "below = np.interp([low, high], mu[0] + 1 / 3, mean_post.mass.cumsum())\n"
        "choice = [high - low, below[1] - below[0]]",
        "q7": "p_pass = table[mu - 1.645 * sigma >= 340].sum() / table.sum()",
    },
    "hw0": {
        "q1": "true_alarms = round(10_000 * prevalence * sensitivity)\n"
        "false_alarms = round(10_000 * (1 - prevalence) * (1 - specificity))",
        "q2": "before = bg.Discrete({'cracked': prevalence, 'sound': 1 - prevalence})\n"
        "alarm = bg.Likelihood({'cracked': sensitivity, 'sound': 1 - specificity})\n"
        "after = bg.posterior(before, alarm)\np_cracked = after.pmf('cracked')",
        "q3": "silence = bg.Likelihood({'cracked': 1 - sensitivity, 'sound': specificity})\n"
        "p_after_both = bg.posterior(after, silence).pmf('cracked')",
        "q4": "box = bg.BinomialData(leaky, tried)\n"
        "factory_post = bg.posterior(bg.Discrete(leak_rates, shares), box)",
        "q5": "prior = bg.Beta(prior_mean * prior_weight, (1 - prior_mean) * prior_weight)\n"
        "post = bg.posterior(prior, bg.BinomialData(sold, offered))\na, b = post.a, post.b",
        "q6": "w, post_mean = offered / (a + b), post.mean()",
        "q7": "weeks = bg.PoissonData(punctures, exposure=[5, 5, 5])\n"
        "rate_post = bg.posterior(stats.gamma(prior_shape, scale=1 / prior_rate), weeks)",
        "q8": "tyre = bg.posterior(bg.Normal(feel, feel_std), "
        "bg.NormalData(readings, std=gauge_std))\ntyre_mean, tyre_std = tyre.mean(), tyre.std()",
    },
    "hw5": {
        "q1": "def log_post(t):\n    if not 0 < t < 1:\n        return -np.inf\n"
        "    clean = (1 - t) ** pool_size\n"
        "    tubes = (1 - clean) ** positive * clean ** (pools - positive)\n"
        "    return np.log(7 * tubes) + np.log(t ** (prior_a - 1) * (1 - t) ** (prior_b - 1))\n"
        "ratio = np.exp(log_post(0.1)) / np.exp(log_post(0.05))",
        "q2": "tubes = bg.Likelihood(lambda t: (1 - (1 - t) ** pool_size) ** positive "
        "* (1 - t) ** (pool_size * (pools - positive)))\n"
        "normal = bg.normal_approximation(bg.posterior(bg.Beta(prior_a, prior_b), tubes))\n"
        "peak, width = normal.mean(), normal.std()",
        "q3": "def next_position(here, proposal, u, log_density):\n"
        "    r = np.exp(log_density(proposal)) / np.exp(log_density(here))\n"
        "    return here if u >= min(1, r) else proposal",
        "q4": "chain = metropolis(log_post, 0.5, 0.05, 21_000, np.random.default_rng(2))\n"
        "draws = bg.Draws(chain[1000:])\nmean = draws.mean()",
        "q5": "interval = draws.eti(0.89)",
        "q6": "accepted = len(set(chain[1000:])) / 20_000",
        "q7": "effective = post_std**2 / np.var(chain_means)",
        "q8": "choice = reports.index[reports['R-hat'] < 1.01][0].lower()",
    },
    "hw1": {
        "q1": "prior = bg.Beta(prior_a, prior_b)\n"
        "post = bg.posterior(prior, bg.BinomialData(sprouted, sown))\na, b = post.a, post.b",
        "q2": "mean, median, mode = post.mean(), post.median(), post.mode()",
        "q3": "p_plenty = post.prob(above=plenty)",
        "q4": "eti = post.eti(0.89)",
        "q5": "hpdi = post.hpdi(0.89)",
        "q6": "lower_bound = post.quantile(0.11)",
        "q7": "test = bg.hypothesis_test(post, null_at_most=minimum, prior=prior)\n"
        "p_null = test.p_null",
        "q8": "bayes_factor = test.bayes_factor",
    },
    "hw2": {
        "q1": "beans = bg.BinomialData(liquorice, scooped)\n"
        "bean_likelihood = beans.likelihood(mixes)",
        "q2": "bean_posterior = bg.posterior(bg.Discrete(dict(zip(mixes, stock))), beans)",
        "q3": "triangle = bg.Triangle(0, ceiling, mode=peak)\nkeeper_prior = triangle.pdf(theta)",
        "q4": "grid = bg.grid(triangle, bg.BinomialData(saved, penalties), points=101, "
        "bounds=(0, 1))\nkeeper_posterior = grid.table()['posterior']",
        "q5": "p_sign = grid.prob(at_least=good_enough)",
        "q6": "meteor_posterior = bg.grid(bg.Gamma(prior_shape, rate=prior_rate), "
        "bg.PoissonData(counts), points=301, bounds=(0, 15))",
        "q7": "mean_rate = meteor_posterior.mean()",
        "q8": "rate_interval = meteor_posterior.eti(0.89)",
    },
    "hw3": {
        "q1": "prior = bg.Gamma(prior_shape, rate=prior_rate)\n"
        "post = bg.posterior(prior, bg.PoissonData(visits))\n"
        "draws = post.sample(n_draws, seed=2)\nmean, std = draws.mean(), draws.std()",
        "q2": "p_nightly = draws.prob(above=1)",
        "q3": "eti = draws.eti(0.89)",
        "q4": solutions("hw3")["q4"],
        "q5": "hpdi = draws.hpdi(0.89)",
        "q6": "wait_hpdi = (1 / draws).hpdi(0.89)",
        "q7": "totals = bg.Draws(np.random.default_rng(3).poisson(stay * draws))\n"
        "p_nothing = totals.prob(at_most=0)",
        "q8": "p_film = totals.prob(at_least=wanted)",
    },
}


@pytest.mark.parametrize("name", NAMES)
def test_answers_by_another_route_pass(name, capsys):
    said, _ = sit(answer(handed_out(name), **OTHER_WAYS[name]), capsys)
    assert [message for message in said.values() if not message.startswith("✓")] == []


@pytest.mark.parametrize("name", VARIED)
def test_every_variant_can_be_done_by_another_route(name, capsys):
    students = {variant_of(name, str(number), 30): number for number in range(1, 400)}
    assert len(students) == 30
    for student in students.values():
        said, _ = sit(answer(handed_out(name, student), **OTHER_WAYS[name]), capsys)
        assert [message for message in said.values() if not message.startswith("✓")] == []


@pytest.mark.parametrize(
    ("name", "right", "slip", "lost"),
    [
        ("hw1", "post.cdf(minimum)", "post.sf(minimum)", {"q7", "q8"}),
        ("hw2", "1 / prior_rate", "prior_rate", {"q6", "q7", "q8"}),
        ("hw3", "my_hpdi(1 / draws, 0.89)", "hpdi", {"q6"}),
    ],
)
def test_a_copy_from_the_first_release_still_grades(name, right, slip, lost, shipped, run_grade):
    copy, assignment = read(FORMAT1 / f"{name}-copy.ipynb"), shipped(name)
    (sealed,) = unseal(cell(copy, "checks").source.split('"""')[1])
    for question, key in assignment.keys.items():
        assert Key.from_json(sealed["keys"][question]).fingerprint == key.fingerprint
    work = {q: code.replace(right, slip) for q, code in solutions(name).items()}
    row = run_grade({"ann.ipynb": run_all(answer(copy, **work))}, assignment)["ann"]
    for question in assignment.questions[:8]:
        assert float(row[question.name]) == question.points * (question.name not in lost)
    assert (row["status"], row["notes"]) == ("not yet marked", "")


def test_a_copy_of_homework_4_that_asked_for_a_letter_still_grades(shipped, run_grade):
    copy, assignment = FORMAT1.with_name("format2") / "hw4-copy.ipynb", shipped("hw4")
    work = solutions("hw4") | {"q6": "choice = 'C'"}
    slips = {"q6": "choice = 'B'", "q7": "p_pass = 0.99"}
    files = {
        f"{student}.ipynb": run_all(answer(with_id(read(copy), student), **answers))
        for student, answers in (("ann", work), ("bob", work | slips))
    }
    rows = run_grade(files, assignment)
    assert rows["ann"]["notes"] == ""
    for question in assignment.questions[:7]:
        assert float(rows["ann"][question.name]) == question.points
        assert float(rows["bob"][question.name]) == question.points * (question.name not in slips)


# (assignment, right code, what a student writes instead, the checks that must notice, their words)
SLIPS = [
    ("hw0", "(1 - specificity)", "specificity", "q1 q2", "specificity"),
    ("hw0", "true_alarms / (true_alarms + false_alarms)", "sensitivity", "q2", "P(alarm | crac"),
    ("hw0", "(true_alarms + false_alarms)", "false_alarms", "q2", "the odds"),
    ("hw0", "(true_alarms + false_alarms)", "10_000", "q2", "cracked and alarm"),
    ("hw0", "products = ", "p_cracked = prevalence\nproducts = ", "q3", "forgets the first"),
    ("hw0", "shares * ", "", "q4", "forgot the prior"),
    ("hw0", " / product.sum()", "", "q4", "not normalised"),
    ("hw0", "offered - sold", "offered", "q5", "by the failures"),
    ("hw0", "offered / (prior_weight + offered)", "0.5", "q6", "halfway"),
    ("hw0", "w = offered /", "w = prior_weight /", "q6", "the prior's weight"),
    ("hw0", "5 * len", "len", "q7", "per day"),
    ("hw0", "gauge_std**2 / feel_std**2", "gauge_std / feel_std", "q8", "ratio of variances"),
    ("hw0", "gauge_std / np.sqrt(", "gauge_std**2 / (", "q8", "the variance"),
    ("hw5", "log_prior + ", "", "q1 q2 q4 q5", "forgot the prior"),
    ("hw5", "pool_size", "1", "q1 q2 q4 q5", "You have used θ"),
    ("hw5", "ratio = np.exp", "ratio = ", "q1", "log of the ratio"),
    ("hw5", "** -0.5", "** -1", "q2", "the variance"),
    ("hw5", "np.log(u) <", "0 <", "q3 q5", "at the peak"),
    ("hw5", "np.log(u) <", "u <", "q3", "log of u too"),
    ("hw5", "np.log(u) <", "np.log(u) >", "q3", "above the ratio"),
    ("hw5", "np.log(u) < log_density(proposal) -", "u < log_density(proposal) /", "q3", "divide"),
    ("hw5", "[0.055, 0.945]", "[0.11, 0.89]", "q5", "5.5% in each"),
    ("hw5", "!= 0", "== 0", "q6", "share rejected"),
    ("hw5", "ddof=1)) ** 2", "ddof=1))", "q7", "square this"),
    ("hw5", '["R-hat"].idxmin()', '["effective size"].idxmax()', "q8", "agree with each other"),
    ("hw5", '["R-hat"].idxmin()', '["accepted"].idxmax()', "q8", "tiny"),
    ("hw1", "stats.beta(a, b)", "stats.beta(b, a)", "q2", "first and second number"),
    (
        "hw1",
        "sprouted\nb = prior_b + sown - ",
        "sown - sprouted\nb = prior_b + ",
        "q1 q2 q3 q4 q5 q6 q7 q8",
        "swapped",
    ),
    ("hw1", "stats.beta(a, b)", "stats.beta(6, 20)", "q3 q4 q6 q7", "forgot the prior"),
    ("hw1", "sown - sprouted", "sown", "q1 q2 q3 q4 q5 q6 q7 q8", "by the failures"),
    ("hw1", "post.sf(plenty)", "post.cdf(plenty)", "q3", "wrong tail"),
    ("hw1", "post.sf(plenty)", "post.pdf(plenty)", "q3", "density"),
    ("hw1", "post.sf(plenty)", "100 * post.sf(plenty)", "q3", "percentage"),
    ("hw1", "[0.055, 0.945]", "[0.11, 0.89]", "q4", "5.5% in each, not 11%"),
    ("hw1", ".hpdi(0.89)", ".eti(0.89)", "q5", "equal-tailed"),
    ("hw1", "ppf(0.11)", "ppf(0.055)", "q6", "11% there, not 5.5%"),
    ("hw1", "post.cdf(minimum)", "stats.binom(24, 0.2).sf(4)", "q7", "p-value"),
    ("hw1", " / prior_odds", "", "q8", "posterior odds"),
    ("hw2", " / product.sum()", " * 1e9", "q2 q4 q6", "not normalised"),
    (
        "hw2",
        "keeper_posterior = product / product.sum()",
        "keeper_posterior = product",
        "q4",
        "not normalised",
    ),
    ("hw2", "product.sum()", "(product.sum() * 0.01)", "q4", "density"),
    ("hw2", "bean_prior * ", "", "q2", "forgot the prior"),
    ("hw2", "keeper_prior * ", "", "q4 q5", "forgot the prior"),
    ("hw2", "pmf(saved,", "pmf(penalties - saved,", "q4 q5", "swapped"),
    ("hw2", "falling), 0)", "falling), -99)", "q3 q4", "negative"),
    ("hw2", "theta >= good", "theta > good", "q5", "> and >= differ"),
    ("hw2", "1 / prior_rate", "prior_rate", "q6 q7 q8", "as a scale"),
    ("hw2", "[0.055, 0.945]", "[0.11, 0.89]", "q8", "5.5% in each"),
    ("hw3", "1 / rate", "rate", "q1 q3 q5 q6", "as a scale"),
    (
        "hw3",
        "prior_shape + visits.sum(), prior_rate +",
        "1 + visits.sum(),",
        "q1 q2 q3 q5 q6 q7 q8",
        "forgot the prior",
    ),
    ("hw3", "np.quantile(draws", "np.percentile(draws", "q3", "from 0 to 100"),
    ("hw3", "totals >= wanted", "totals == wanted", "q8", "exactly"),
    ("hw2", "theta >= good", "theta <= good", "q5", "wrong tail"),
    ("hw1", "[0.055, 0.945]", "[0.05, 0.95]", "q4", "holds 90%"),
    ("hw2", "[0.055, 0.945]", "[0.05, 0.95]", "q8", "holds 90%"),
    ("hw4", "mean=typical, std=spread", "mean=typical, std=spread**0.5", "q1 q2 q3", "variance"),
    ("hw4", "hours / 24", "1", "q2 q3 q4", "whole day"),
    ("hw4", "hours / 24", "hours", "q2 q3 q4", "in hours"),
    ("hw4", "bg.Uniform(0, 20)", "bg.Density(lambda s: 1 / s, 0, 20)", "q7", "prior 1/σ"),
    ("hw4", "ddof=1", "ddof=0", "q6", "Divide by 5"),
    ("hw4", "at_least=mites", "above=mites", "q2", "Use ≥"),
    ("hw4", 'joint.marginal("mean")', "joint.given(std=weights.std(ddof=1))", "q5", "one slice"),
    ("hw4", ' - 1.645 * pairs["std"]', "", "q7", "also depend on σ"),
    ("hw4", "prob(at_least=mites)", "pmf(mites)", "q2", "exactly the count"),
    ("hw4", 'pairs["std"]', "weights.std(ddof=1)", "q7", "Let σ vary"),
    ("hw3", "rng.poisson(stay * draws)", "stay * rng.poisson(draws)", "q8", "one night's count"),
    # Each of these ends at 0 or 1, as does a named mistake that the student did not make.
    ("hw2", "stats.binom.pmf(liquorice, scooped, mixes)", "np.zeros(4)", "q1", "Read the"),
    ("hw1", "post.sf(plenty)", "stats.beta.cdf(a, b, plenty)", "q3", "Read the"),
    ("hw1", "post.cdf(minimum)", "post.cdf(-minimum)", "q7", "Read the"),
    ("hw3", "totals == 0", "draws == 0", "q7", "Read the"),
    ("hw3", "totals >= wanted", "totals >= 0", "q8", "Read the"),
    ("hw3", "draws.std()", "draws.var()", "q1", "variance"),
    ("hw3", "draws > 1", "draws < 1", "q2", "wrong tail"),
    ("hw3", "[0.055, 0.945]", "[0.11, 0.89]", "q3", "5.5% in each"),
    ("hw3", "np.sort(values)", "values", "q4", "not sorted"),
    ("hw3", "int(len(x) * mass)", "int(len(x) * mass) - 1", "q4", "too short"),
    ("hw3", "int(len(x) * mass)", "int(len(x) * mass) + 1", "q4", "too long"),
    (
        "hw3",
        "x[first], x[first + k]",
        "np.quantile(x, [(1 - mass) / 2, (1 + mass) / 2])",
        "q4 q5 q6",
        "equal-tailed",
    ),
    ("hw3", "my_hpdi(1 / draws, 0.89)", "1 / hpdi[1], 1 / hpdi[0]", "q6", "inverted"),
    ("hw3", "stay * draws", "stay * mean, n_draws", "q7 q8", "plugged in"),
    ("hw3", "stay * draws", "draws", "q7 q8", "single night"),
    ("hw3", "totals >= wanted", "totals > wanted", "q8", "Use >="),
]


@pytest.mark.filterwarnings("ignore:invalid value", "ignore:divide by zero")
@pytest.mark.parametrize(("name", "right", "slip", "questions", "words"), SLIPS)
def test_a_mistake_fails_and_is_named(name, right, slip, questions, words, capsys):
    work = {question: code.replace(right, slip) for question, code in code_of(name).items()}
    said, _ = sit(answer(handed_out(name), **work), capsys)
    for question in questions.split():
        assert said[question].startswith("✗")
        assert words in said[question]


def test_no_seed_can_carry_a_monte_carlo_mistake_into_the_tolerance(shipped):
    """A tolerance is five standard errors, and each mistake is as far again beyond it."""
    for key in (question.key for question in shipped("hw3").questions if question.key):
        for hint, wrong in key.mistakes.items():
            gaps = np.abs(np.subtract(wrong.numbers, key.answer.numbers))
            assert np.any(gaps > 2 * np.array(key.within)), hint


@pytest.mark.parametrize("seed", range(10, 20))
def test_monte_carlo_answers_pass_with_any_seed(seed, capsys):
    work = solutions("hw3")
    assert "default_rng(1)" in work["q1"]
    work["q1"] = work["q1"].replace("default_rng(1)", f"default_rng({seed})")
    said, _ = sit(answer(committed("hw3"), **work), capsys)
    assert all(message.startswith("✓") for message in said.values())


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("hw1", "24, 5", "40, 13"),
        ("hw1", "24, 5", "10, 0"),
        ("hw2", "20, 7", "30, 4"),
        ("hw2", "0.2, 0.6", "0.3, 0.9"),
        ("hw2", "6, 9, 4, 7, 8, 5", "2, 3, 1"),
        ("hw3", "0, 1, 0, 0, 2, 0", "3, 1, 0, 2, 2, 1, 0, 4"),
    ],
)
def test_keys_follow_the_data(name, old, new, capsys):
    master = read(MASTERS / f"{name}.ipynb")
    (data,) = (each for each in master.cells if each.id.endswith("data") and old in each.source)
    data.source = data.source.replace(old, new)
    said, _ = sit(master, capsys)
    assert all("✓" in message for message in said.values())


def test_the_numbers_in_the_model_answers(shipped):
    prior, post = stats.beta(3, 5), stats.beta(8, 24)
    low, high = post.ppf([0.055, 0.945])
    factor = post.sf(0.2) / post.cdf(0.2) * prior.cdf(0.2) / prior.sf(0.2)
    report, news = (question.model_answer for question in shipped("hw1").questions[-2:])
    assert f"between {low:.0%} and {high:.0%}" in report
    assert f"about {factor:.2f}," in news and f"A {post.cdf(0.2):.0%} chance" in news
    assert f"from about {prior.sf(0.2):.2f} to {post.sf(0.2):.2f}" in news

    leak = shipped("hw0").questions[-1]
    fall = 30 * (5 / 3**2) / (5 / 3**2 + 1 / 2**2)
    assert f"about {fall:.0f} psi" in leak.model_answer and f"{fall:.1f} psi" in leak.rubric
    for variant in shipped("hw0").variants:  # "their false alarms outnumber the true ones"
        assert variant.keys["q2"].answer.numbers[0] < 0.5

    assert 0.4 < stats.gamma(8 + 39, scale=1 / 8).sf(6) < 0.5  # "nearly half"

    plug_in, predictive = stats.poisson(4 * 6 / 8), stats.nbinom(6, 8 / 12)
    numbers = re.findall(r"0\.\d{3}", shipped("hw3").questions[-1].model_answer)
    exact = [plug_in.pmf(0), plug_in.sf(5), predictive.pmf(0), predictive.sf(5)]
    assert np.array(numbers, dtype=float) == pytest.approx(exact, abs=5e-4)
