"""Writing files that people keep and open in spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

# Where a formula could start. In much of the world a spreadsheet also splits cells at semicolons.
_FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+@-])')


def write_whole(path: Path, text: str, encoding: str = "utf-8") -> None:
    """Replace a file in one step, so that an interruption cannot leave half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_text(text, encoding=encoding, errors="replace", newline="")
        partial.replace(path)
    except PermissionError:
        raise OSError(f"Cannot write {path}. If a spreadsheet has it open, close it.") from None
    finally:
        partial.unlink(missing_ok=True)


def csv_text(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    """Rows as CSV, with an apostrophe before anything that a spreadsheet would run as a formula."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [_FORMULA.sub("'", cell) for cell in row] for row in rows
    )
    return text.getvalue()
