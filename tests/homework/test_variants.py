"""Each student's own data, and copies with no keys."""

import json
import subprocess
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bayesgrid.cli import main
from bayesgrid.homework.check.answers import as_answer
from bayesgrid.homework.check.record import Record, unseal
from bayesgrid.homework.check.variants import normal_id, pack, unpack, variant_of
from bayesgrid.homework.release.master import load_master
from bayesgrid.homework.release.starter import write_starter
from bayesgrid.homework.release.student_copy import release, student_copy
from tests.homework.helpers import FORMAT1, answer, cell, read, write
from tests.homework.sitting import sit, with_id

FORMAT2 = FORMAT1.with_name("format2")
WORK = {
    "q1": "from scipy import stats\npost = stats.beta(1 + hits, 1 + misses)",
    "q2": "bound = post.ppf(0.11)",
    "q3": "choice = '(b)'",
}


@pytest.fixture(scope="module")
def week9(tmp_path_factory):
    """The starter, released with six variants."""
    master = write_starter(tmp_path_factory.mktemp("course") / "week9.ipynb")
    assignment = load_master(master, 6)
    release(assignment, master.with_name("copy.ipynb"))
    return assignment


def with_data(tmp_path, code):
    master = read(write_starter(tmp_path / "week9.ipynb"))
    cell(master, "data").source = f"### BEGIN DATA\n{code}\n### END DATA"
    return write(master, tmp_path / "week9.ipynb")


def test_each_id_gets_its_own_data_keys_and_hints(week9, capsys):
    seen = set()
    for student in range(1, 40):
        copy = with_id(answer(read(week9.path.with_name("copy.ipynb")), **WORK), student)
        said, names = sit(copy, capsys)
        assert all(message.startswith("✓") for message in said.values())
        variant = week9.for_record(Record("week9", "q1", as_answer(0), "", (), str(student), 6))
        assert variant.data == {"hits": names["hits"], "misses": names["misses"]}
        bound = stats.beta(1 + names["hits"], 1 + names["misses"]).ppf(0.11)
        assert variant.numbers["q2"] == f"{bound:.4g}"
        assert variant.keys["q2"].accepts(as_answer(bound))
        seen.add((names["hits"], names["misses"]))
    assert len(seen) == 6
    said, _ = sit(
        answer(copy, q1=WORK["q1"].replace("hits, 1 + misses", "misses, 1 + hits")), capsys
    )
    assert "swapped" in said["q1"] and "swapped" in said["q2"]


@pytest.mark.parametrize("blank", ["", "  ", ...])
def test_a_blank_id_is_asked_for_and_nothing_is_judged(week9, blank, capsys):
    said, _ = sit(with_id(answer(student_copy(week9), **WORK), blank), capsys)
    assert all(
        "not checked" in message and "Your id is missing" in message for message in said.values()
    )
    assert week9.for_record(Record("week9", "q1", as_answer(0), "", (), "", 6)) is None


def test_an_id_is_the_same_however_it_is_typed():
    assert {normal_id(typed) for typed in (123, "123", " 00123 ", "1 23", "１２３")} == {"123"}
    assert normal_id("Zoe\u0308 Lee") == normal_id("zoë lee ")
    shares = Counter(variant_of("hw4", str(20_260_000 + n), 30) for n in range(3_000))
    assert set(shares) == set(range(1, 31))
    assert stats.chisquare(list(shares.values())).pvalue > 1e-4


def test_a_copy_with_no_keys_holds_none_and_judges_only_shapes(week9, capsys):
    copy = student_copy(week9, keys=False)
    for sealed, variant in zip(
        unseal(cell(copy, "checks").source.split('"""')[1]), week9.variants, strict=True
    ):
        assert sealed.pop("fingerprint") not in [key.fingerprint for key in variant.keys.values()]
        shapes = {"q1": "a distribution", "q2": "one number", "q3": "a letter"}
        assert sealed == {"data": variant.data, "shapes": shapes}
    wrong = {"q1": WORK["q1"].replace("1 + hits", "2"), "q3": "choice = 'A'"}
    for work in (WORK, WORK | wrong):
        said, _ = sit(with_id(answer(copy, **work), "ann"), capsys)
        assert all("recorded, and of the right shape." in message for message in said.values())
    said, _ = sit(answer(copy, q1="post = 0.7", q2="bound = 0.1, 0.2", q3="choice = 2"), capsys)
    assert all(f"asks for {shapes[name]}" in message for name, message in said.items())


def test_the_keys_do_not_return_by_accident(week9, tmp_path):
    target = write(student_copy(week9, keys=False), tmp_path / "copy.ipynb")
    with pytest.raises(ValueError, match="Give --no-keys again"):
        release(week9, target)


def test_released_data_outlast_a_change_of_random_stream(tmp_path, capsys):
    master = with_data(tmp_path, "import secrets\nhits, misses = 20 + secrets.randbelow(900), 5")
    assert main(["release", str(master), "--variants", "3"]) == 0
    first = (tmp_path / "homework" / "week9.ipynb").read_bytes()
    assert main(["release", str(master)]) == 0
    assert capsys.readouterr().out.count("3 variants") == 2
    assert (tmp_path / "homework" / "week9.ipynb").read_bytes() == first
    _, names = sit(with_id(read(tmp_path / "homework" / "week9.ipynb"), "ann"), capsys)
    variant = load_master(master).for_record(Record("week9", "q1", as_answer(0), "", (), "ann", 3))
    assert variant.data["hits"] == names["hits"]

    master.with_suffix(".data.json").unlink()
    with pytest.raises(ValueError, match=r"week9\.data\.json, which is not beside it"):
        load_master(master)


def test_an_unfair_draw_is_replaced(tmp_path):
    """Equal counts hide a swap, and -1 misses have no posterior. That leaves three data sets."""
    master = with_data(tmp_path, "hits, misses = 9, hw.rng.choice([-1, 9, 3, 4, 5])")
    assignment = load_master(master, 3)
    assert sorted(variant.data["misses"] for variant in assignment.variants) == [3, 4, 5]
    assert any("replaced" in note for note in assignment.notes)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("hits = misses = hw.rng.integers(5, 500)", "q1 cannot be told from this mistake: Succ"),
        ("hits, misses = 9, 3", "Two draws gave the same data"),
    ],
)
def test_data_that_cannot_be_fair_are_refused(tmp_path, code, words):
    with pytest.raises(ValueError, match=words):
        load_master(with_data(tmp_path, code), 5)


def test_variants_need_a_data_block():
    with pytest.raises(ValueError, match="BEGIN DATA"):
        load_master(FORMAT1 / "master.ipynb", 5)


plain = st.integers() | st.floats(allow_nan=False) | st.text() | st.booleans() | st.none()


@given(
    st.recursive(
        plain, lambda x: st.lists(x) | st.tuples(x, x) | st.dictionaries(plain, x), max_leaves=6
    )
)
def test_plain_data_arrive_unchanged(value):
    assert repr(unpack(json.loads(json.dumps(pack(value))))) == repr(value)


def test_arrays_and_tables_arrive_unchanged():
    table = pd.DataFrame({"y": [0.1, np.nan], "n": [1, 2], "who": ["a", "b"]}, index=[3, 5])
    values = [table, table["y"], np.arange(6.0).reshape(2, 3) / 7, np.array([True, False])]
    arrived = unpack(json.loads(json.dumps(pack(values))))
    pd.testing.assert_frame_equal(arrived[0], table)
    pd.testing.assert_series_equal(arrived[1], table["y"])
    for got, sent in zip(arrived[2:], values[2:], strict=True):
        np.testing.assert_array_equal(got, sent, strict=True)


def test_a_students_checks_load_nothing_heavy(week9):
    """They must run where there are no widgets, kernels or subprocesses, as in Pyodide."""
    copy = with_id(answer(student_copy(week9), q1="post = bg.Beta(1 + hits, 1 + misses)"), "ann")
    code = "\n".join(each.source for each in copy.cells if each.cell_type == "code")
    said = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-c", f"{code}\nimport sys\nprint(*sys.modules)"],
        encoding="utf-8",
    )
    assert "✓ q1" in said
    heavy = {"ipywidgets", "comm", "nbformat", "nbclient", "pandas", "matplotlib", "scipy.stats"}
    assert heavy.isdisjoint(said.split())


def test_format_2_still_grades(run_grade):
    """Saved by JupyterLab from a copy with no keys: q1 right, q2 the wrong tail, q3 right."""
    submission = (FORMAT2 / "submission.ipynb").read_bytes()
    row = run_grade({"ann.ipynb": submission}, load_master(FORMAT2 / "master.ipynb"))["ann"]
    assert [row[name] for name in ("q1", "q2", "q3")] == ["2", "0", "1"]
    assert row["pending"] == "5"


def test_an_id_leads_to_the_same_data_as_in_0_2():
    # Saved homework depends on these. They were computed with bayesgrid 0.2.1.
    released = {
        "alee": 29,
        " A Lee2 ": 23,
        "007": 29,
        "20271234": 16,
        "Zoë": 9,
        "ZOE\u0308 Ng": 28,
        "李明": 23,
        "\uff53\uff11\uff12\uff13": 16,
        "Straße": 29,
        "b.ng@example.org.": 7,
    }
    assert {typed: variant_of("hw4", normal_id(typed), 30) for typed in released} == released
