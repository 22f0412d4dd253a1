"""The Python that runs in the browser: where it comes from, and unpacking a copy of it."""

import json
import tarfile
from pathlib import Path

VERSION = "0.27.7"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/pyodide.js"
RELEASE = (
    f"https://github.com/pyodide/pyodide/releases/download/{VERSION}/pyodide-{VERSION}.tar.bz2"
)
SITE_PACKAGES = "/lib/python3.12/site-packages"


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
