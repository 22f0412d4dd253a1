"""docs/api.md says what the docstrings say."""

from importlib import import_module

import pytest

from tools.api_reference import MODULES, PAGE, docstring, public_names, reference


def test_the_page_is_in_step_with_the_docstrings():
    in_step = PAGE.read_text(encoding="utf-8") == reference()
    assert in_step, "docs/api.md is out of date: run `make api`"


@pytest.mark.parametrize("module", MODULES)
def test_every_public_name_has_a_docstring(module):
    names = public_names(import_module(module))
    assert names
    assert [name for name, thing in names.items() if not thing.__doc__] == []


def test_a_numpy_docstring_becomes_markdown():
    def odds(p):
        """Odds of ``p``, for 0 <p<1.

        Parameters
        ----------
        p : float
            A probability,
            below 1.

        Examples
        --------
        Evens:
        >>> 0.5 / 0.5
        1.0
        """

    assert list(docstring(odds)) == [
        r"Odds of `p`, for 0 \<p\<1.",
        "**Parameters**",
        "- `p` (float): A probability, below 1.",
        "Evens:",
        "```pycon\n>>> 0.5 / 0.5\n1.0\n```",
    ]
