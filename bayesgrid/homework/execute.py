"""Run a notebook in a fresh kernel, with one time limit for the whole of it."""

import asyncio
import logging
import math
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionComplete, DeadKernelError
from nbformat import NotebookNode

from bayesgrid.common.kernel import OwnPython
from bayesgrid.homework.check.record import RECORD_TYPE

MAX_OUTPUTS = 100
# nbclient logs a timeout or a dead kernel, which `execute` reports in its own words.
_QUIET = logging.Logger(__name__, logging.CRITICAL)


class _Client(NotebookClient):
    """Keeps only records and errors, so that a loop that prints cannot fill the memory."""

    deadline = math.inf

    def process_message(
        self, msg: dict[str, Any], cell: NotebookNode, cell_index: int
    ) -> NotebookNode | None:
        if time.monotonic() > self.deadline:
            raise CellExecutionComplete  # or endless output would keep the timeout from firing
        kind, content = msg["msg_type"], msg["content"]
        wanted = kind == "error" or (kind == "display_data" and RECORD_TYPE in content["data"])
        if kind in ("status", "execute_input") or (wanted and len(cell.outputs) < MAX_OUTPUTS):
            return super().process_message(msg, cell, cell_index)
        return None


def execute(notebook: NotebookNode, folder: Path, files: list[Path], timeout: float) -> str:
    """Run every cell in place, going on past errors. If the run stops early, return why.

    It runs in a temporary folder that holds only copies of these files of `folder`.
    """
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    deadline = time.monotonic() + timeout

    def seconds_left(cell: object = None) -> int:
        if (left := math.ceil(deadline - time.monotonic())) <= 0:
            raise TimeoutError
        return left

    client = _Client(
        notebook,
        kernel_name="python3",
        kernel_manager_class=OwnPython,
        timeout_func=seconds_left,
        allow_errors=True,
        skip_cells_with_tag="",  # Run All skips nothing either
        record_timing=False,
        store_widget_state=False,
        shutdown_kernel="immediate",
    )
    client.deadline = deadline
    client.log = _QUIET
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    try:
        with (
            tempfile.TemporaryDirectory(prefix="bayesgrid-", ignore_cleanup_errors=True) as name,
            # An event loop for each run, of the kind that ZeroMQ needs on Windows too.
            asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
        ):
            for file in files:
                (name / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(folder / file, name / file)
            runner.run(client.async_execute(False, cwd=name, **quiet))
        seconds_left()
    except TimeoutError:
        return f"it was still running after {timeout:g} seconds"
    except DeadKernelError:
        return "its kernel died"
    except RuntimeError as error:
        return f"its kernel could not be started ({error})"
    return ""


def first_error(cell: NotebookNode) -> str:
    """The exception that a cell's saved output shows, or an empty string."""
    errors = (out for out in cell.get("outputs", []) if out.get("output_type") == "error")
    return next((f"{error.get('ename')}: {error.get('evalue')}"[:300] for error in errors), "")
