"""Re-run a notebook, so that a run with nothing changed leaves no diff."""

import copy
import re
import subprocess
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbval.plugin import find_comment_markers, find_metadata_tags, get_sanitize_patterns

from bayesgrid.common.kernel import OwnPython

SANITIZER = Path(__file__).with_name("sanitize.cfg")
CELL_SECONDS = 600
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
LANGUAGE = {"file_extension": ".py", "name": "python", "pygments_lexer": "ipython3"}


def rerun(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """A copy of the notebook, run in `folder` by this Python. A cell's error is a ValueError."""
    trial = copy.deepcopy(notebook)
    for cell in trial.cells:
        # nbval's marks, as the tags that nbclient knows.
        cell.metadata.tags = ["skip-execution"] * is_skipped(cell)
        cell.metadata.tags += ["raises-exception"] * _has_mark(cell, "check_exception")
    client = NotebookClient(
        trial,
        kernel_name=KERNEL["name"],
        kernel_manager_class=OwnPython,
        timeout=CELL_SECONDS,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    try:
        client.execute(cwd=str(folder), stderr=subprocess.DEVNULL)
    except CellExecutionError as error:
        raise ValueError(without_colours(str(error)).strip()) from None
    except CellTimeoutError:
        raise ValueError(f"A cell was still running after {CELL_SECONDS} seconds.") from None
    except DeadKernelError:
        raise ValueError("Its kernel died.") from None
    result = copy.deepcopy(notebook)
    for cell, ran in zip(result.cells, trial.cells, strict=True):
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = ran.outputs, ran.execution_count
    _remove_run_details(result)
    return result


def is_skipped(cell: NotebookNode) -> bool:
    """Whether the cell is marked for nbval not to run."""
    return _has_mark(cell, "skip")


def _has_mark(cell: NotebookNode, mark: str) -> bool:
    return (mark, True) in {*find_comment_markers(cell.source), *find_metadata_tags(cell.metadata)}


def without_colours(text: str) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def sanitize(text: str) -> str:
    """Replace the temporary paths and addresses that nbval also ignores."""
    for pattern, replacement in get_sanitize_patterns(SANITIZER.read_text(encoding="utf-8")):
        text = re.sub(pattern, replacement, text)
    return text


def _remove_run_details(notebook: NotebookNode) -> None:
    """Take out of a notebook all that depends on when and where it ran."""
    notebook.metadata.update(kernelspec=KERNEL, language_info=LANGUAGE)
    # With widget state in the file, nbconvert drops an explorer's picture.
    notebook.metadata.pop("widgets", None)
    for number, cell in enumerate(notebook.cells):
        cell.metadata.pop("execution", None)
        for position, output in enumerate(cell.get("outputs", [])):
            data = output.get("data", {})
            if "text" in output:
                output.text = sanitize(output.text)
            if "text/plain" in data:
                data["text/plain"] = sanitize(data["text/plain"])
            if WIDGET_VIEW in data:
                data[WIDGET_VIEW]["model_id"] = f"{cell.get('id', number)}-{position}"
