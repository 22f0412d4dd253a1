"""Run one lecture in a kernel, which draws its explorers' frames."""

import asyncio
import copy
import json
import logging
import os
from collections.abc import Callable
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from bayesgrid.classroom.handouts.cell_html import still_sentences
from bayesgrid.classroom.handouts.prose import prose_around
from bayesgrid.common.kernel import OwnPython

Recording = dict[str, Any]  # as explore/widget/recording.py makes it

CELL_SECONDS = 600
PAGE_BYTES = 2_400_000  # the size to aim for, with the frames
LEAST_FRAME_BYTES = 1_000_000  # the frames' share of a page that is large without them
_MIME_TYPE = "application/vnd.bayesgrid.recording+json"
_START_RECORDING = """\
from bayesgrid.explore.widget.recording import record_when_shown
record_when_shown{!r}"""


class LectureRun(NotebookClient):
    """Runs a lecture as far as its last saved explorer, and keeps only the recordings.

    `advance` is told each share of an explorer's frames that has been drawn.
    """

    def __init__(self, notebook: NotebookNode, advance: Callable[[float], None]) -> None:
        super().__init__(
            copy.deepcopy(notebook),
            kernel_name="python3",
            kernel_manager_class=OwnPython,
            timeout=CELL_SECONDS,
            store_widget_state=False,
            shutdown_kernel="immediate",
            log=logging.Logger(__name__, logging.CRITICAL),
        )
        # Both are keyed by the cell's index, with an item for each explorer in the cell.
        self.saved_sentences = {
            index: sentences
            for index, cell in enumerate(notebook.cells)
            if (sentences := still_sentences(cell))
        }
        self.recordings: dict[int, list[Recording]] = {index: [] for index in self.saved_sentences}
        self._advance, self._index = advance, 0
        self._frame_bytes = max(PAGE_BYTES - len(json.dumps(notebook)), LEAST_FRAME_BYTES)

    def run(self, folder: Path) -> str:
        """Run the cells in `folder`. If that stops early, return a sentence that says why."""
        try:
            # ZeroMQ needs this kind of event loop on Windows.
            with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                runner.run(self._run_cells(folder))
        except CellExecutionError as error:
            return f"cell {self._index + 1} raised {error.ename}: {error.evalue[:300].rstrip('.')}."
        except TimeoutError:
            return f"cell {self._index + 1} was still running after {CELL_SECONDS} seconds."
        except RuntimeError as error:
            return f"the kernel stopped at cell {self._index + 1} ({error})."
        return ""

    def output(self, outs: Any, msg: dict[str, Any], display_id: Any, cell_index: int) -> None:
        """Take one output from the kernel, in place of nbclient, which would store it."""
        message = msg["content"].get("data", {}).get(_MIME_TYPE, {})
        if cell_index in self.recordings:
            self._advance(message.get("progress", 0))
            if "recording" in message:
                self.recordings[cell_index].append(message["recording"])

    async def _run_cells(self, folder: Path) -> None:
        # One thread each, since there is already a kernel for each core.
        environment = {"OMP_NUM_THREADS": "1", **os.environ}
        options = {"cwd": str(folder), "env": environment, "stdout": DEVNULL, "stderr": DEVNULL}
        async with self.async_setup_kernel(**options):
            for index, cell in enumerate(self.nb.cells[: max(self.recordings) + 1]):
                self._index = index
                if index in self.recordings:
                    await self.async_execute_cell(self._starter(index), index, store_history=False)
                # An error that is saved in the lecture is part of it.
                self.allow_errors = any(o.output_type == "error" for o in cell.get("outputs", []))
                await self.async_execute_cell(cell, index)

    def _starter(self, index: int) -> NotebookNode:
        """A cell that has the kernel record the explorers of the cell at `index`."""
        # The explorers still to come share equally what the earlier ones have left.
        to_come = sum(len(found) for at, found in self.saved_sentences.items() if at >= index)
        room = max(self._frame_bytes - len(json.dumps(self.recordings)), 0) // to_come
        arguments = (_MIME_TYPE, room, *prose_around(self.nb.cells, index))
        return new_code_cell(_START_RECORDING.format(arguments))
