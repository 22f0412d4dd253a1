"""Run a master on each data set and collect its keys. This module runs in a process of its own.

One process serves all the data sets, since starting it takes far longer than a run.
"""

import faulthandler
import os
import sys
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from bayesgrid.homework.check.checker import generator
from bayesgrid.homework.check.keys import Key
from bayesgrid.homework.check.record import RECORD_TYPE, Record
from bayesgrid.homework.check.variants import pack, unpack

# Releasing stops when this many draws, and two more for each one kept, have been refused.
MAX_REFUSED = 12
MAX_VARIANTS = 1_000


class Code(NamedTuple):
    """A master's code cell. It `only_plots` if it is marked by hand and no later cell needs it."""

    number: int
    source: str
    is_setup: bool
    is_check: bool
    only_plots: bool


@dataclass
class Run:
    """What one data set gave. `checks` names the question of each check, by its cell's number."""

    data: dict[str, Any]
    assignment: str = ""
    checks: dict[int, str] = field(default_factory=dict)
    keys: dict[str, Key] = field(default_factory=dict)
    indistinct: list[tuple[str, str]] = field(default_factory=list)  # question and hint


class _Shell(InteractiveShell):
    def enable_gui(self, gui: str | None = None) -> None:
        """Let %matplotlib run, though nothing is shown."""


@dataclass
class Trial:
    """A master's code cells, and the code of each data block under the variables that it gives.

    If a cell runs for over `timeout` seconds, the process writes its traceback, which names the
    cell, to the file `timeout_log` and exits.
    """

    folder: Path
    variable: str
    cells: list[Code]
    blocks: dict[tuple[str, ...], str]
    timeout: float
    timeout_log: Path

    def run_all(self, kept: list[dict[str, Any]], wanted: int) -> tuple[list[Run], list[str]]:
        """Run on the `kept` data sets, or on as many fair ones as are `wanted`.

        Return the runs, and the reason for each draw that was refused.
        """
        self._log = os.open(self.timeout_log, os.O_WRONLY)
        os.chdir(self.folder)
        sys.path.insert(0, "")
        os.environ["MPLBACKEND"] = "agg"
        self.shell = _Shell.instance(config=Config(HistoryManager={"enabled": False}))
        self.at_start = dict(self.shell.user_ns)
        self.code = [self.shell.transform_cell(cell.source) for cell in self.cells]
        if not wanted:
            return [self._run(data, 0, with_plots=True) for data in kept], []
        runs: list[Run] = []
        refused = []
        for slot in range(wanted):
            # Each slot has its own seeds, so that refusing one draw changes no other data set.
            for attempt in count(-1 if slot < len(kept) else 0):
                data = kept[slot] if attempt < 0 else None
                try:
                    run = self._run(data, slot + attempt * MAX_VARIANTS, with_plots=not runs)
                    runs.append(self._fair(run, runs))
                    break
                except ValueError as error:
                    refused.append(str(error))
                if len(refused) > MAX_REFUSED + 2 * len(runs):
                    raise ValueError(
                        f"{len(refused)} draws of the data were refused, and {len(runs)} kept. "
                        + max(refused, key=refused.count)
                    )
        return runs, refused

    def _run(self, kept: dict[str, Any] | None, draw: int, with_plots: bool) -> Run:
        """Run every cell from a clean start, on a kept data set or else on a new draw."""
        namespace = self.shell.user_ns
        namespace.clear()
        namespace.update(self.at_start)
        run, keys = Run(dict(kept or {})), {}
        for cell, code in zip(self.cells, self.code, strict=True):
            if cell.only_plots and not with_plots:
                continue
            faulthandler.dump_traceback_later(self.timeout, file=self._log, exit=True)
            try:
                with capture_output() as captured:
                    exec(compile(code, f"<cell {cell.number}>", "exec"), namespace)
            except (Exception, SystemExit) as error:
                problem = f"{type(error).__name__}: {error}"[:300]
                raise ValueError(f"Cell {cell.number} raised {problem}") from None
            if cell.is_setup:
                homework = namespace[self.variable]
                homework.data = self._data_method(run.data, is_new=kept is None)
                homework.rng = generator(homework.name, max(draw, 0))
                run.assignment, keys = homework.name, homework.keys
            new = {name: key for name, key in keys.items() if run.keys.get(name) is not key}
            if new or cell.is_check:
                _add_check(run, cell, new, captured.outputs)
        if plots := sys.modules.get("matplotlib.pyplot"):
            plots.close("all")
        return run

    def _data_method(self, data: dict[str, Any], is_new: bool) -> Any:
        """A stand-in for ``hw.data``. The master sees the data just as a student will."""
        private: dict[str, Any] = {}

        def supply(*names: str) -> Any:
            if is_new:
                private.update(self.shell.user_ns)
                exec(self.blocks[names], private)
                data.update({name: pack(private[name]) for name in names})
            if missing := set(names) - set(data):
                raise LookupError(f"the released data have no {min(missing)}")
            values = [unpack(data[name]) for name in names]
            return values[0] if len(values) == 1 else values

        return supply

    def _fair(self, run: Run, earlier: list[Run]) -> Run:
        if any(run.data == other.data for other in earlier):
            raise ValueError(
                f"Two draws gave the same data. If that is common, give {self.variable}.rng a "
                "wider range to draw from."
            )
        for question, hint in run.indistinct:
            raise ValueError(f"The key to {question} cannot be told from this mistake: {hint}")
        return run


def _add_check(run: Run, cell: Code, keys: dict[str, Key], outputs: list[Any]) -> None:
    """Take the key that a cell has just set, once the master's solution has passed it."""
    saved = [output.data[RECORD_TYPE] for output in outputs if RECORD_TYPE in output.data]
    records = list(map(Record.from_json, saved))
    if not cell.is_check:
        raise ValueError(
            f"Cell {cell.number} sets a key, but is not a check. Below the hidden tests it "
            'needs check(); any nbgrader metadata must say "grade": true and "solution": false.'
        )
    if len(keys) != 1 or [record.question for record in records] != list(keys):
        raise ValueError(
            f"Cell {cell.number} is graded, so it needs one expect() and then one check(), "
            "both with the same question name."
        )
    ((name, key),), answer = keys.items(), records[0].answer
    if not key.accepts(answer):
        raise ValueError(
            f"The solution to {name} gives {answer or 'nothing'}, but its key is {key.answer}."
        )
    run.checks[cell.number], run.keys[name] = name, key
    run.indistinct += [(name, hint) for hint in key.indistinct(answer)]
