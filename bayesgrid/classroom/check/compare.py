"""Run a notebook under nbval, against its saved outputs."""

import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import nbformat
from nbformat import NotebookNode

from bayesgrid.classroom.check.notebooks import is_students_copy
from bayesgrid.classroom.check.rerun import CELL_SECONDS, SANITIZER, is_skipped, without_colours

# As in cli.py, jsonschema is kept from loading a slow checker of URLs.
PYTEST = "import sys, pytest; sys.modules['rfc3987_syntax'] = None; sys.exit(pytest.main())"
OPTIONS = [
    "-pnbval.plugin",
    "--nbval",
    "--nbval-current-env",
    f"--nbval-sanitize-with={SANITIZER}",
    f"--nbval-cell-timeout={CELL_SECONDS}",
    "--color=no",
    "-vv",
    "--junit-xml=report.xml",
]


def differences(notebook: NotebookNode, folder: Path) -> list[str]:
    """How a run in `folder` differs from what is saved. Only the first failure is given in full."""
    failures = _nbval_failures(notebook, folder)
    found = [f"Code cell {number}: {text}" for number, text in failures.items()][:1]
    if others := list(failures)[1:]:
        found.append(f"Also failing: {_named(others)}.")
    # nbval compares nothing for a cell that was saved without being run.
    if not is_students_copy(notebook) and (unrun := _unrun(notebook)):
        found.append(f"No output is saved for {_named(unrun)}.")
    return found


def _unrun(notebook: NotebookNode) -> list[int]:
    code = (cell for cell in notebook.cells if cell.cell_type == "code")
    return [
        number
        for number, cell in enumerate(code, start=1)
        if cell.execution_count is None and cell.source.strip() and not is_skipped(cell)
    ]


def _named(numbers: list[int]) -> str:
    return f"code cell{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"


def _nbval_failures(notebook: NotebookNode, folder: Path) -> dict[int, str]:
    """nbval's message for each code cell that fails, counting from 1."""
    # nbval runs a notebook where its file is. This one is a copy, away from any pytest settings.
    move = nbformat.v4.new_code_cell(f"__import__('os').chdir({str(folder)!r})")
    copy = nbformat.from_dict({**notebook, "cells": [move, *notebook.cells]})
    if copy.nbformat_minor < 5:
        del copy.cells[0]["id"]
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
    # Another installed plugin, such as pytest-randomly, could change the order of the cells.
    environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    with TemporaryDirectory() as scratch:
        nbformat.write(copy, Path(scratch, "notebook.ipynb"))
        Path(scratch, "pytest.ini").touch()
        command = [sys.executable, "-c", PYTEST, *OPTIONS, "notebook.ipynb"]
        done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True)
        if done.returncode not in (0, 1) or not Path(scratch, "report.xml").is_file():
            output = (done.stdout + done.stderr).decode(errors="replace")
            raise ValueError(f"nbval could not run it:\n{output[-1000:]}")
        cases = ElementTree.parse(Path(scratch, "report.xml")).iter("testcase")
    return {
        int(case.attrib["name"].removeprefix("Cell ")): _shortened(failure.text or "")
        for case in cases
        for failure in case
        if failure.tag in ("failure", "error")
    }


def _shortened(message: str) -> str:
    """nbval's message without its headings, and with only the last line of a traceback."""
    message = without_colours(message.replace("#x1B", "\x1b"))
    parts = re.search(r"Cell \d+: (.*?)\n\nInput:\n(.*?)(?:\n\nTraceback:(.*))?$", message, re.S)
    if not parts:
        return message
    what, source, detail = parts.groups(default="")
    lines = [line.replace("\\n", "").rstrip() for line in detail.splitlines() if line.strip()]
    if what.endswith("exception"):
        lines = lines[-1:]
    elif changed := [line.strip() for line in lines if line.startswith(("  - ", "  + "))]:
        # nbval asserts saved == new, and pytest marks the left side with a plus.
        lines = [("saved: " if line[0] == "+" else "now:   ") + line[2:] for line in changed]
        lines.sort(key=lambda line: line.startswith("now"))
    code = [f"| {line}" for line in source.strip().splitlines()]
    return "\n".join([what.removeprefix("Cell "), *code, *lines[:20]])
