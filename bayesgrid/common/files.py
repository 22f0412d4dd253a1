"""Writing files whole, so that an interruption cannot leave half of one."""

from pathlib import Path


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace a file in one step. Text is written as UTF-8."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(
            content.encode(errors="replace") if isinstance(content, str) else content
        )
    except PermissionError:
        raise OSError(f"Cannot write {path}: its folder is read-only.") from None
    try:
        partial.replace(path)
    except PermissionError:
        raise OSError(f"Cannot replace {path}. If a spreadsheet has it open, close it.") from None
    finally:
        partial.unlink(missing_ok=True)
