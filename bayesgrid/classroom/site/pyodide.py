"""The Python that runs in the browser: where it comes from, and unpacking a copy of it."""

import json
import tarfile
from pathlib import Path
from urllib.request import urlopen

VERSION = "0.27.7"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
RELEASE = (
    f"https://github.com/pyodide/pyodide/releases/download/{VERSION}/pyodide-{VERSION}.tar.bz2"
)
PYTHON = "3.12"
STANDARD_LIBRARY = "/lib/python312.zip"
# What the kernel and the kit need, with its dependencies. kernel/importer.py reads these wheels.
LEFT_PACKED = [
    *("asttokens", "contourpy", "cycler", "decorator", "executing", "fonttools", "ipython"),
    *("kiwisolver", "matplotlib", "matplotlib-inline", "micropip", "numpy", "packaging", "pandas"),
    *("pillow", "prompt-toolkit", "pure-eval", "pygments", "pyparsing", "python-dateutil", "pytz"),
    *("scipy", "six", "sqlite3", "stack-data", "traitlets", "wcwidth"),
]
# Shared libraries, which only Pyodide can load.
LIBRARIES = ["openblas"]


def unpack(archive: Path, folder: Path, needed: list[str]) -> None:
    """Unpack a release into `folder`, and refuse one with which the notebooks would fail."""
    folder.mkdir(parents=True)
    try:
        with tarfile.open(archive) as members:
            for member in members:
                # Pyodide loads only the files at the top of its folder.
                name = Path(member.name)
                if name.parent.name == "pyodide" and (content := members.extractfile(member)):
                    (folder / name.name).write_bytes(content.read())
        lock = json.loads((folder / "pyodide-lock.json").read_bytes())
    except (tarfile.TarError, EOFError, FileNotFoundError, IsADirectoryError):
        raise ValueError(f"{archive} is not a whole Pyodide archive. Download {RELEASE}") from None
    if (version := lock["info"]["version"]) != VERSION:
        raise ValueError(f"{archive} holds Pyodide {version}. Download {RELEASE}")
    held = {n for n, entry in lock["packages"].items() if (folder / entry["file_name"]).is_file()}
    if missing := [name for name in needed if name not in held]:
        raise ValueError(f"{archive} lacks {', '.join(missing)}. Download {RELEASE}")


def download(folder: Path) -> None:
    """Fetch from the CDN the part of a release that the site compiles."""

    def fetch(name: str) -> None:
        with urlopen(CDN + name, timeout=30) as response:
            (folder / name).write_bytes(response.read())

    fetch("pyodide-lock.json")
    fetch("python_stdlib.zip")
    for wheel in packed_wheels(folder):
        fetch(wheel.name)


def packed_wheels(folder: Path) -> list[Path]:
    """The files of LEFT_PACKED, in a folder that holds a release."""
    listed = json.loads((folder / "pyodide-lock.json").read_bytes())["packages"]
    return [folder / listed[name]["file_name"] for name in LEFT_PACKED]
