"""Writing a file so that an interruption cannot leave half of it."""

from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Write under another name first: the next run would take half a file for the user's own."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)
