"""Run a master on each data set and collect its keys. This module runs in the master's kernel.

One kernel serves all the data sets, since starting it takes far longer than a run.
"""

import json
import os
import sys
from itertools import count
from pathlib import Path
from typing import Any

from IPython.utils.capture import capture_output

from bayesgrid.homework.check.checker import generator
from bayesgrid.homework.check.keys import Key
from bayesgrid.homework.check.message import shell
from bayesgrid.homework.check.record import RECORD_TYPE, Record
from bayesgrid.homework.check.variants import pack, unpack

# Releasing stops when this many draws, and two more for each one kept, have been refused.
PATIENCE = 12
MAX_VARIANTS = 1_000


def serve(file: str) -> None:
    """Replace the job in this file by its result."""
    os.environ["MPLBACKEND"] = "agg"
    trial = Trial(**json.loads(Path(file).read_bytes()))
    try:
        result = trial.run_all()
    except ValueError as error:
        result = {"error": str(error)}
    Path(file).write_text(json.dumps(result))


class Trial:
    """A master's code cells, to be run on the `kept` data sets, or on as many as are `wanted`."""

    def __init__(
        self,
        variable: str,
        cells: list[dict[str, Any]],
        blocks: list[dict[str, Any]],
        kept: list[dict[str, Any]],
        wanted: int,
    ) -> None:
        self.variable, self.cells, self.kept, self.wanted = variable, cells, kept, wanted
        self.blocks = {tuple(block["names"]): block["code"] for block in blocks}
        self.namespace = shell().user_ns
        self.at_start = dict(self.namespace)
        for cell in cells:
            cell["code"] = shell().transform_cell(cell["source"])

    def run_all(self) -> dict[str, Any]:
        if not self.wanted:
            runs = [self.run(data, 0, with_plots=not self.blocks) for data in self.kept]
            return {"runs": runs, "refused": []}
        runs, refused = [], []
        for slot in range(self.wanted):
            # Each slot has its own seeds, so that refusing one draw changes no other data set.
            for attempt in count(-1 if slot < len(self.kept) else 0):
                data = self.kept[slot] if attempt < 0 else None
                try:
                    run = self.run(data, slot + attempt * MAX_VARIANTS, with_plots=not runs)
                    self._require_fair(run, runs)
                except ValueError as error:
                    refused.append(str(error))
                else:
                    runs.append(run)
                    break
                if len(refused) > PATIENCE + 2 * len(runs):
                    raise ValueError(
                        f"{len(refused)} draws of the data were refused, and {len(runs)} kept. "
                        + max(refused, key=refused.count)
                    )
        return {"runs": runs, "refused": refused}

    def run(self, kept: dict[str, Any] | None, draw: int, with_plots: bool) -> dict[str, Any]:
        """Run every cell from a clean start, on a kept data set or else on a new draw."""
        self.namespace.clear()
        self.namespace.update(self.at_start)
        run: dict[str, Any] = {"data": dict(kept or {}), "checks": {}}
        homework: Any = None
        for cell in self.cells:
            if cell["only_plots"] and not with_plots:
                continue
            before: dict[str, Key] = dict(homework.keys) if homework else {}
            try:
                with capture_output() as captured:
                    exec(cell["code"], self.namespace)
            except (Exception, SystemExit) as error:
                problem = f"{type(error).__name__}: {error}"[:300]
                raise ValueError(f"Cell {cell['number']} raised {problem}") from None
            if cell["is_setup"]:
                homework = self.namespace[self.variable]
                homework.data = self._supplier(run["data"], homework, kept is None, draw)
                run["name"] = homework.name
            keys = homework.keys if homework else {}
            new = {name: key for name, key in keys.items() if before.get(name) is not key}
            if new or cell["is_check"]:
                run["checks"][cell["number"]] = _verified(cell, new, captured.outputs)
        if plots := sys.modules.get("matplotlib.pyplot"):
            plots.close("all")
        return run

    def _supplier(self, data: dict[str, Any], homework: Any, is_new: bool, draw: int) -> Any:
        """A stand-in for ``hw.data``. The master sees the data just as a student will."""
        private: dict[str, Any] = {}
        if is_new:
            homework.rng = generator(homework.name, draw)

        def supply(*names: str) -> Any:
            if is_new:
                private.update(self.namespace)
                exec(self.blocks[names], private)
                data.update({name: pack(private[name]) for name in names})
            if missing := set(names) - set(data):
                raise LookupError(f"the released data have no {min(missing)}")
            values = [unpack(data[name]) for name in names]
            return values[0] if len(values) == 1 else values

        return supply

    def _require_fair(self, run: dict[str, Any], earlier: list[dict[str, Any]]) -> None:
        if any(run["data"] == other["data"] for other in earlier):
            raise ValueError(
                f"Two draws gave the same data. Draw them from {self.variable}.rng, over a range "
                "wide enough for this many variants."
            )
        for check in run["checks"].values():
            for hint in check["indistinct"]:
                raise ValueError(
                    f"The key to {check['name']} cannot be told from this mistake: {hint}"
                )


def _verified(cell: dict[str, Any], keys: dict[str, Key], outputs: list[Any]) -> dict[str, Any]:
    """The key that a cell has just set, once the master's solution has passed it."""
    saved = [output.data[RECORD_TYPE] for output in outputs if RECORD_TYPE in output.data]
    records = list(map(Record.from_json, saved))
    if not cell["is_check"]:
        raise ValueError(
            f"Cell {cell['number']} sets a key, but is not a check. Below the hidden tests it "
            'needs check(); any nbgrader metadata must say "grade": true and "solution": false.'
        )
    if len(keys) != 1 or [record.question for record in records] != list(keys):
        raise ValueError(
            f"Cell {cell['number']} is graded, so it needs one expect() and then one check(), "
            "both with the same question name."
        )
    ((name, key),), answer = keys.items(), records[0].answer
    if not key.accepts(answer):
        raise ValueError(
            f"The solution to {name} gives {answer or 'nothing'}, but its key is {key.answer}."
        )
    return {"name": name, "key": key.to_json(), "indistinct": key.indistinct(answer)}
