"""Re-run notebooks in place, so that a run with nothing changed leaves no diff.

python tools/run_notebooks.py NOTEBOOK [NOTEBOOK ...]
"""

import re
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbval.plugin import get_sanitize_patterns

SANITIZER = Path(__file__).with_name("sanitize.cfg")
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
LANGUAGE = {"file_extension": ".py", "name": "python", "pygments_lexer": "ipython3"}


def sanitize(text: str) -> str:
    """Replace the temporary paths and addresses that nbval also ignores."""
    for pattern, replacement in get_sanitize_patterns(SANITIZER.read_text(encoding="utf-8")):
        text = re.sub(pattern, replacement, text)
    return text


def settle(notebook: nbformat.NotebookNode) -> None:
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


def rerun(path: Path) -> bool:
    """Run a notebook from a fresh kernel, save it, and say whether the file changed."""
    before = path.read_text(encoding="utf-8")
    notebook = nbformat.reads(before, as_version=4)
    NotebookClient(
        notebook,
        kernel_name=KERNEL["name"],
        timeout=600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
    ).execute()
    settle(notebook)
    after = nbformat.writes(notebook) + "\n"
    if after != before:
        path.write_text(after, encoding="utf-8", newline="\n")
    return after != before


def main(names: list[str]) -> int:
    """Re-run each notebook; one that raises is reported and left as it was."""
    failed = False
    for name in names:
        try:
            print(f"{name}: {'updated' if rerun(Path(name)) else 'unchanged'}", flush=True)
        except CellExecutionError as error:
            print(f"{name}: failed, and was left as it was\n{error}", file=sys.stderr)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
