"""A file as the text that an edit changes. Running a notebook and saving it is no edit.

Records store this text, so a change to how it is made needs a new format in record.py.
"""

import hashlib
import json
from difflib import SequenceMatcher
from typing import Any

# Metadata that JupyterLab writes when a notebook is run, viewed or saved.
_INCIDENTAL = {
    *("kernelspec", "language_info", "widgets"),
    *("collapsed", "execution", "ExecuteTime", "outputs_hidden", "scrolled", "trusted"),
}
_DEFAULTS = {"editable": True, "deletable": True, "source_hidden": False}


def as_text(name: str, content: bytes) -> str:
    """A notebook's cells and settings, a text file's lines, or any other file's digest."""
    try:
        text = content.decode("utf-8-sig")
        if name.endswith(".ipynb"):
            text = _notebook_text(json.loads(text))
    except (ValueError, KeyError, TypeError, AttributeError):
        return f"contents with SHA-256 {digest(content)}"
    return text.replace("\r\n", "\n").rstrip()


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _notebook_text(notebook: dict[str, Any]) -> str:
    parts = []
    for cell in notebook["cells"]:
        if source := "".join(cell["source"]).rstrip():
            settings = _deliberate(cell["metadata"])
            if pasted := cell.get("attachments"):
                settings["attachments"] = digest(json.dumps(pasted, sort_keys=True).encode())
            shown = f" {json.dumps(settings, sort_keys=True)}" if settings else ""
            parts.append(f"# %% [{cell['cell_type']}]{shown}\n{source}")
    settings = _deliberate(notebook["metadata"])
    parts.append(f"# %% [settings]\n{json.dumps(settings, indent=1, sort_keys=True)}")
    return "\n\n".join(parts)


def _deliberate(metadata: dict[str, Any]) -> dict[str, Any]:
    """Metadata without what is incidental, empty or a default."""
    kept = {}
    for key, value in metadata.items():
        value = _deliberate(value) if isinstance(value, dict) else value
        if key not in _INCIDENTAL and value not in ("", [], {}, None, _DEFAULTS.get(key)):
            kept[key] = value
    return kept


def has_changes(text: str, old: str, new: str) -> bool:
    """Whether `text` holds each change from `old` to `new`, with the line on either side."""
    lines, before, after = (["", *filter(str.strip, t.splitlines()), ""] for t in (text, old, new))
    whole = "\n".join(["", *lines, ""])
    hunks = SequenceMatcher(None, before, after, autojunk=False).get_grouped_opcodes(1)
    return all("\n".join(["", *after[hunk[0][3] : hunk[-1][4]], ""]) in whole for hunk in hunks)
