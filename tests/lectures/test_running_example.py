"""An instructor who changes the running example's data has one cell to change in a lecture."""

import re

import pytest

from tests.lectures.lecture_files import PATHS, number_of, read, run, sources
from tests.lectures.test_quoted_numbers import without_pictures

OWN_DATA = {"07", "09"}
# The successes, the trials, the numbers next to those, or the outcomes themselves.
TYPED = re.compile(r"(?<![\w.])1[34578](?![\w.])|N N N N B")
OTHER_DATA = [("successes=14, trials=17", "successes=9, trials=20"), ("14, 17", "9, 20")]
OTHER_DATA += [("N N N N B B N N N B N N N N N N N", "N B " * 9 + "B B")]


@pytest.mark.parametrize("number", sorted(set(map(number_of, PATHS)) - OWN_DATA))
def test_one_cell_sets_the_data_and_the_rest_runs_on_others(number):
    cells = read(number)
    (cell,) = (each for each in cells if each.cell_type == "code" and TYPED.search(each.source))
    for old, new in OTHER_DATA:
        cell.source = cell.source.replace(old, new)
    assert not TYPED.search("\n".join(sources(cells, "code")))
    namespace = {}
    assert not re.search(r"\bnan\b", run(without_pictures(cells), namespace))
    assert (namespace["data"].successes, namespace["data"].trials) == (9, 20)
