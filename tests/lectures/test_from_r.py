"""The Python in the tables of docs/from-r.md gives the results printed beside it."""

import re

import numpy as np
import pytest

from tests.lectures.lecture_files import ROOT, run

PAGE = (ROOT / "docs" / "from-r.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| `([^`]+)` \| `([^`]+)` \| `([^`]+)` \| (.+) \|$", PAGE, re.MULTILINE)


@pytest.fixture(scope="module")
def names():
    namespace = {}
    run(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL), namespace)
    return namespace


def test_no_row_of_code_is_missed():
    assert len(ROWS) == len(re.findall(r"^\| `[^`]+` \| `", PAGE, re.MULTILINE)) > 20


@pytest.mark.parametrize(("r", "plain", "kit", "result"), ROWS, ids=[row[0] for row in ROWS])
def test_both_columns_give_the_result(names, r, plain, kit, result):
    shown = result.removeprefix("about ").split(", ")
    digits = len(shown[0].split(".")[1])
    tolerance = 0.01 if result.startswith("about") else 0.5 * 10**-digits
    for code in (plain, kit):
        value = eval(code, names)
        found = list(value) if np.iterable(value) else [value]
        assert found == pytest.approx([float(text) for text in shown], abs=tolerance), code


def test_the_window_of_sorted_draws_is_the_kits_hpdi(names):
    assert names["hdi"](names["draws"].values, 0.97) == tuple(names["draws"].hpdi(0.97))
