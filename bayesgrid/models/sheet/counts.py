"""Check a class's counts, row by row."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayesgrid.models.sheet.file import COLUMNS, load_cells, plain

if TYPE_CHECKING:
    import pandas as pd

_COUNTS = ["successes", "trials"]
_TOTAL = r"\b(?:sub)?totals?\b|^(?:sum|average|mean)\W*$"
_MOST_SHOWN = 10


def read_counts(source: str | Path, groups: Sequence[Any]) -> pd.DataFrame:
    """Read and check a table with the columns ``group``, ``successes`` and ``trials``.

    Semicolons or tabs, letter case, stray spaces, empty rows and other columns make no
    difference. A title above the header and rows with no counts are left out, and a printed
    line says so. Anything doubtful, such as a row of totals, is an error that shows the row.

    Parameters
    ----------
    source : str or Path
        A CSV file in UTF-8, an ``.xlsx`` workbook with one sheet of counts, or the table itself
        as text of several lines.
    groups : list
        The names that the ``group`` column should hold, so that a misspelt one is noticed.
        Of a table with two groups you may name just one.

    Returns
    -------
    DataFrame
        The three columns, with each group spelt as in `groups`.

    Examples
    --------
    >>> import bayesgrid as bg
    >>> bg.read_counts("Group;Successes;Trials\\nLeft ;3;10\\n;;\\nleft;5;10", ["left"])
      group  successes  trials
    0  left          3      10
    1  left          5      10
    """
    names = _group_names(groups)
    cells, header = load_cells(source)
    cells = cells[(cells != "").any(axis=1)]
    above, body = cells.loc[: header - 1], cells.loc[header + 1 :]
    headings = cells.iloc[len(above)]
    place = _column_places(list(headings))
    text = cells[place].set_axis(COLUMNS, axis=1).replace(r"(?<=\d)[.,]00?$", "", regex=True)
    counts = text[_COUNTS].map(_whole_number)
    _stop(above, counts.notna().all(axis=1), "These counts stand above the header. Move them down")

    rows = counts.assign(group=text["group"]).loc[body.index, COLUMNS]
    blank = (text.loc[body.index, _COUNTS] == "").all(axis=1)
    _check_layout(body, headings, blank & ~rows["group"].isin(names))
    _stop(
        body,
        ~blank & ~(rows["successes"] <= rows["trials"]),
        "Each row needs whole numbers with successes ≤ trials. These do not",
    )
    empty = blank | (rows["trials"] == 0)
    rows = rows[~empty]
    _check_totals(body, rows, labels=[i for i in range(max(place)) if i not in place])
    other = _other_group(rows["group"], names)
    _stop(
        body,
        ~rows["group"].isin([*names, other]),
        f"Each row needs a group from {list(names.values())}. Mend these, or add their group",
    )
    if missing := [name for key, name in names.items() if key not in set(rows["group"])]:
        raise ValueError(f"The table has no trials for {missing}.")

    _report(above.index, "above the header")
    _report(body.index[empty], "with no trials")
    _report(rows.index[rows["group"] == other], f"in the group {other!r}")
    rows = rows[rows["group"] != other].astype(dict.fromkeys(_COUNTS, "int64"))
    return rows.assign(group=rows["group"].map(names)).reset_index(drop=True)


def _whole_number(cell: str) -> float:
    return float(cell) if cell.isdecimal() and len(cell) <= 10 else float("nan")


def _group_names(groups: Sequence[Any]) -> dict[str, Any]:
    """Map each name as the sheet's cells will hold it to the name as it was given."""
    if isinstance(groups, str) or not hasattr(groups, "__len__") or not len(groups):
        raise TypeError(
            f'groups must be a list of names, such as ["left", "right"], not {groups!r}.'
        )
    names = {plain(str(name)).removesuffix(".0"): name for name in groups}
    if len(names) < len(groups):
        raise ValueError(f"groups names one group twice: {list(groups)}.")
    return names


def _column_places(header: list[str]) -> list[int]:
    if repeated := [name for name in COLUMNS if header.count(name) > 1]:
        raise ValueError(
            f"The columns {repeated} are there more than once. Put all the counts in one set of "
            "columns, with a row for each."
        )
    return [header.index(name) for name in COLUMNS]


def _check_layout(body: pd.DataFrame, header: pd.Series, unplaced: pd.Series) -> None:
    """Stop at rows whose numbers have ended up outside the columns of counts."""
    _stop(
        body,
        unplaced & _contains(body, r"\d\D+\d|\s\d+\s|[,;]\s*\d"),
        "These rows are not split into columns as the header is. Type them as the others are",
    )
    to_the_right = body.loc[:, header[header.isin(_COUNTS)].index[0] :]
    unnamed = to_the_right.loc[:, header[to_the_right.columns] == ""]
    _stop(
        body,
        _contains(unnamed, r"^\d") | _contains(to_the_right, "^000$"),
        "These rows have a number too many. Write 15000 with no comma, and name every column",
    )


def _check_totals(body: pd.DataFrame, rows: pd.DataFrame, labels: list[int]) -> None:
    """Stop at a row that is labelled as a total, or that adds up the other rows."""
    advice = "These rows look like totals, which would count the data twice. Delete them"
    _stop(body, _contains(body.loc[rows.index, labels], _TOTAL), advice)
    for key in (rows["group"], [0] * len(rows)):
        among = rows[_COUNTS].groupby(key)
        is_half = (2 * rows[_COUNTS] == among.transform("sum")).all(axis=1)
        _stop(
            body,
            is_half & (among["trials"].transform("size") > 2),
            f"{advice} (if such a row is real, enter it as two)",
        )


def _other_group(column: pd.Series, names: dict[str, Any]) -> str | None:
    """Return the sheet's second group if only one was named. A rare name may be a misspelling."""
    sizes = column.value_counts()
    if len(names) > 1 or not names.keys() <= set(sizes.index):
        return None
    (name,) = names
    for other in sizes.index.drop(name)[:1]:
        words, own = set(other.split()), set(name.split())
        if sizes[other] >= min(3, sizes[name]) and not (words <= own or own <= words):
            return other
    return None


def _contains(cells: pd.DataFrame, pattern: str) -> pd.Series:
    """Whether each row has a cell that matches."""
    return cells.apply(lambda column: column.str.contains(pattern)).any(axis=1)


def _stop(cells: pd.DataFrame, wrong: pd.Series, message: str) -> None:
    """Raise an error that shows the wrong rows, if there are any."""
    found = cells[wrong.reindex(cells.index, fill_value=False)]
    if len(found):
        shown = found.head(_MOST_SHOWN).itertuples()
        lines = [f"  row {number}: {' | '.join(row).rstrip(' |'):.100}" for number, *row in shown]
        more = [f"  and {len(found) - _MOST_SHOWN:,} more"] if len(found) > _MOST_SHOWN else []
        raise ValueError("\n".join([f"{message}:", *lines, *more]))


def _report(numbers: pd.Index, reason: str) -> None:
    if len(numbers):
        listed = ", ".join(map(str, numbers[:_MOST_SHOWN])) + ", …" * (len(numbers) > _MOST_SHOWN)
        print(f"Left out, {reason}: {'rows' if len(numbers) > 1 else 'row'} {listed}")
