"""The small master that ``bayesgrid new`` writes."""

import re
from importlib.resources import files
from pathlib import Path


def write_starter(path: Path) -> Path:
    """Write it under the file's own name, and return its path. No file is ever replaced."""
    if path.suffix != ".ipynb":
        path = path.with_name(f"{path.name}.ipynb")
    name = re.sub(r"[^\w.-]+", "-", path.stem)
    text = files(__package__).joinpath("starter.ipynb").read_text(encoding="utf-8")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text.replace("ASSIGNMENT", name))
    except FileExistsError:
        raise ValueError(
            f"{path} already exists, and was left alone. Choose another name."
        ) from None
    return path
