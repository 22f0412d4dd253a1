"""Run a notebook in a fresh kernel, with one time limit for the whole of it."""

import math
import subprocess
import time
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from bayesgrid.homework.record import KEY_FIELD, RECORD_TYPE

MAX_OUTPUTS = 100


class _OwnPython(AsyncKernelManager):
    """Starts the Python that bayesgrid is installed in, whatever other kernels exist."""

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)


class _Client(NotebookClient):
    """Keeps only records, keys and errors, so that a loop that prints cannot fill the memory."""

    deadline = math.inf

    def process_message(
        self, msg: dict[str, Any], cell: NotebookNode, cell_index: int
    ) -> NotebookNode | None:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        kind, content = msg["msg_type"], msg["content"]
        wanted = kind == "error" or (
            kind == "display_data"
            and (RECORD_TYPE in content["data"] or KEY_FIELD in content["metadata"])
        )
        if kind in ("status", "execute_input") or (wanted and len(cell.outputs) < MAX_OUTPUTS):
            return super().process_message(msg, cell, cell_index)
        return None


def execute(notebook: NotebookNode, folder: Path, timeout: float) -> str:
    """Run every cell in place, going on past errors. If the run stops early, return why."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    client = _Client(
        notebook,
        kernel_name="python3",
        kernel_manager_class=_OwnPython,
        timeout_func=lambda cell: max(1, math.ceil(client.deadline - time.monotonic())),
        allow_errors=True,
        record_timing=False,
        store_widget_state=False,
        shutdown_kernel="immediate",
    )
    client.log.disabled = True
    client.deadline = time.monotonic() + timeout
    try:
        client.execute(cwd=str(folder), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    except TimeoutError:
        return f"it was still running after {timeout:g} seconds"
    except DeadKernelError:
        return "its kernel died"
    return ""


def first_error(cell: NotebookNode) -> str:
    """The exception that a cell's saved output shows, or an empty string."""
    errors = (out for out in cell.get("outputs", []) if out.get("output_type") == "error")
    return next((f"{error.get('ename')}: {error.get('evalue')}"[:300] for error in errors), "")
