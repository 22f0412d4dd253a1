"""Check a class's counts, row by row."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayesgrid.models.sheet.file import COLUMNS, cell_text, load_cells
from bayesgrid.models.sheet.totals import find_totals

if TYPE_CHECKING:
    import pandas as pd

_COUNTS = ["successes", "trials"]
_TOTAL = r"\b(?:sub)?totals?\b"
_ONLY_A_LABEL = r"^\W*(?:(?:grand |sub)?totals?|sum|average|mean)\W*$"
_MOST_SHOWN = 10


def read_counts(source: str | Path, groups: Sequence[Any]) -> pd.DataFrame:
    """Read and check a table with the columns ``group``, ``successes`` and ``trials``.

    Semicolons or tabs, letter case, stray spaces, empty rows, other columns and a side table make
    no difference. A title above the header and rows with no counts are left out, and a printed
    line says so. Anything doubtful, such as a row that is the sum of those above it, is an
    error that shows the row.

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
    above, body = cells.loc[: header - 1], cells.loc[header + 1 :]
    headings = cells.iloc[len(above)]
    place = _column_places(list(headings))
    text = cells[place].set_axis(COLUMNS, axis=1).replace(r"(?<=\d)[.,]00?$", "", regex=True)
    counts = text[_COUNTS].map(_whole_number)
    _stop(above, counts.notna().all(axis=1), "These counts stand above the header. Move them down")

    rows = counts.assign(group=text["group"]).loc[body.index, COLUMNS]
    blank = (text.loc[body.index, _COUNTS] == "").all(axis=1)
    table = body[_table_columns(cells.loc[header:], place)]
    _check_split(body, blank & ~rows["group"].isin(names), names)
    _check_overflow(table, headings[table.columns])
    _check_counts(body, text.loc[body.index, _COUNTS][~blank], rows[~blank])
    empty = blank | (rows["trials"] == 0)
    rows = rows[~empty]
    labels = table.loc[rows.index].drop(columns=place)
    _stop(
        body,
        find_totals(rows) | _labelled_as_total(labels, rows, max(place), names),
        "These rows look like totals, which would count the data twice. Delete them (if such a "
        "row is real, move it elsewhere, or enter it as two)",
    )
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
    names = {cell_text(str(name)).removesuffix(".0"): name for name in groups}
    if len(names) < len(groups):
        raise ValueError(f"groups names one group twice: {list(groups)}.")
    return names


def _column_places(header: list[str]) -> list[int]:
    if repeated := [name for name in COLUMNS if header.count(name) > 1]:
        raise ValueError(
            f"The columns {repeated} are there more than once. Put all the counts in one set of "
            "columns, with a row for each, and any summary on another sheet."
        )
    return [header.index(name) for name in COLUMNS]


def _table_columns(cells: pd.DataFrame, place: list[int]) -> range:
    """The columns of the table. What lies beyond an empty column is a side table."""
    gaps = [i for i, is_empty in enumerate((cells == "").all()) if is_empty]
    before = max((i for i in gaps if i < min(place)), default=-1)
    after = min((i for i in gaps if i > max(place)), default=cells.shape[1])
    return range(before + 1, after)


def _any_of(names: dict[str, Any]) -> str:
    """A pattern that matches any group's name as whole words."""
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)"


def _check_split(body: pd.DataFrame, no_counts: pd.Series, names: dict[str, Any]) -> None:
    """Stop at rows whose counts are in one cell, together or with their group. A date is not."""
    two_numbers = r"(?:^|[,;| ])\d+ ?[,;| ] ?\d+ ?(?:$|[,;| ])"
    with_group = rf"{_any_of(names)}.*\d|\d.*{_any_of(names)}"
    # As in "March 12, 2026".
    cells = body[no_counts].replace(r"\b(?:19|20)\d\d\b", "year", regex=True)
    _stop(
        body,
        _contains(cells, two_numbers) | _contains(cells, with_group),
        "These rows are not split into columns as the header is. Type them as the others are, or "
        "delete them if they are only remarks",
    )


def _check_overflow(table: pd.DataFrame, header: pd.Series) -> None:
    """Stop at rows whose numbers run on past the columns of counts."""
    to_the_right = table.loc[:, header[header.isin(_COUNTS)].index[0] :]
    unnamed = to_the_right.loc[:, header[to_the_right.columns] == ""]
    _stop(
        table,
        _contains(unnamed, r"^\d[\d.,]*$") | _contains(to_the_right, "^000$"),
        "These rows have a number too many. Write 15000 with no comma, name every column, and "
        "leave an empty column before any side table",
    )


def _check_counts(body: pd.DataFrame, text: pd.DataFrame, counts: pd.DataFrame) -> None:
    """Stop at rows whose `text` is not a number of successes in a number of trials."""
    _stop(
        body,
        _contains(text, "^#[a-z]|^err:"),
        "A formula in these rows gives an error. Mend it, or type the numbers",
    )
    _stop(
        body,
        ~text["successes"].str.contains(r"\d") & (counts["trials"] > 0),
        "These rows have trials, but no number of successes. Write 0 if there were none. For a "
        "student who was away, leave both cells empty",
    )
    _stop(
        body,
        ~(counts["successes"] <= counts["trials"]),
        "Each row needs whole numbers with successes ≤ trials. Mend these, or delete them if "
        "they are not data",
    )


def _labelled_as_total(
    labels: pd.DataFrame, rows: pd.DataFrame, last_count: int, names: dict[str, Any]
) -> pd.Series:
    """Find the summaries that do not add up: a total that is out of date, or an average."""
    says_total = _contains(labels, _TOTAL)
    is_large = rows["trials"] >= 2 * rows["trials"][~says_total].median()
    leading = labels.loc[:, :last_count].replace(_any_of(names), "", regex=True)
    return (says_total & is_large) | _contains(leading, _ONLY_A_LABEL)


def _other_group(column: pd.Series, names: dict[str, Any]) -> str | None:
    """Return the sheet's second group if only one was named. A rare name may be a misspelling."""
    sizes = column.value_counts()
    if len(names) > 1 or not names.keys() <= set(sizes.index):
        return None
    (name,) = names
    for other in sizes.index.drop(name)[:1]:
        # "weak" may be short for "weak hand".
        is_shortened = all(a == b for a, b in zip(other.split(), name.split(), strict=False))
        if sizes[other] >= min(3, sizes[name]) and not is_shortened:
            return other
    return None


def _contains(cells: pd.DataFrame, pattern: str) -> pd.Series:
    """Whether each row has a cell that matches."""
    return cells.map(re.compile(pattern).search).notna().any(axis=1)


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
