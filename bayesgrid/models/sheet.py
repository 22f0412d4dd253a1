"""Read a class's counts from a spreadsheet."""

from collections.abc import Sequence
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ["group", "successes", "trials"]


def read_counts(source: str | Path, groups: Sequence[str]) -> "pd.DataFrame":
    """Read and check a CSV table with the columns ``group``, ``successes`` and ``trials``.

    Semicolons or tabs, a title above the header, letter case, stray spaces, other columns and
    rows with no counts make no difference. Anything doubtful is an error that shows the row.

    Parameters
    ----------
    source : str or Path
        A CSV file, or the table itself as text of several lines.
    groups : list of str
        The names that the ``group`` column should hold, so that a misspelt one is noticed.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.read_counts("Group;Successes;Trials\\nLeft ;3;10\\n;;\\nleft;5;10", ["left"])
      group  successes  trials
    0  left          3      10
    1  left          5      10
    """
    if isinstance(groups, str) or not groups:
        raise TypeError(
            f'groups must be a list of names, such as ["left", "right"], not {groups!r}.'
        )
    table = _read_words(source)
    table = table[(table["successes"] != "") | (table["trials"] != "")]
    rows = table[_COLUMNS[1:]].replace(r"[.,]00?$", "", regex=True)  # 7.0 is 7.
    rows = rows.map(lambda entry: int(entry) if entry.isdecimal() else float("nan"))
    rows.insert(0, "group", table["group"].map({_plain(str(name)): name for name in groups}))
    wrong = table[rows["group"].isna() | ~(rows["successes"] <= rows["trials"])]
    if len(wrong):
        raise ValueError(
            f"Each row needs a group from {list(groups)} and whole numbers with successes ≤ "
            f"trials. These do not:\n{wrong.head(20).to_string(index=False)}"
        )
    rows = rows[rows["trials"] > 0].astype({"successes": int, "trials": int})
    if empty := [name for name in groups if name not in set(rows["group"])]:
        raise ValueError(f"The table has no trials for {empty}.")
    return rows.reset_index(drop=True)


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def _read_words(source: str | Path) -> "pd.DataFrame":
    """The three columns as lower-case text, from the line that names them onwards."""
    import pandas as pd

    text = str(source) if "\n" in str(source) else Path(source).read_text("utf-8-sig", "replace")
    lines = [line.strip(" ") for line in text.lower().splitlines()]
    headers = [i for i, line in enumerate(lines) if all(name in line for name in _COLUMNS)]
    if not headers:
        raise ValueError(f"No line names the columns {_COLUMNS}. Is the file saved as CSV UTF-8?")
    sheet = StringIO("\n".join(lines[headers[0] :]))
    table = pd.read_csv(
        sheet, sep=None, engine="python", dtype=str, na_filter=False, index_col=False
    )
    table = table.rename(columns=str.strip)
    if missing := [name for name in _COLUMNS if name not in table]:
        raise ValueError(f"No column is named {missing}. The columns are {list(table)}.")
    return table[_COLUMNS].fillna("").map(_plain)
