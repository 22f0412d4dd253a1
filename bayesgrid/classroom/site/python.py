"""Write the files with which the browser's kernel starts, and the settings that name them."""

import shutil
import sys
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bayesgrid.classroom.site import bytecode, packages, pyodide
from bayesgrid.classroom.site.caching import versioned

# JupyterLite's kernel installs, one after another, any of these that its settings do not name.
KERNEL_INSTALLS = [
    *("comm", "ipykernel", "ipython", "jedi", "micropip", "piplite", "pyodide_kernel", "sqlite3"),
    "ssl",
]
KERNEL_WHEELS = ["ipykernel", "piplite", "pyodide_kernel"]
RELEASE_FOLDER = f"pyodide-{pyodide.VERSION}"


def write_python(
    out: Path, extension: Path, archive: Path | None, extras: list[str]
) -> dict[str, Any]:
    """Fill JupyterLite's folder `out`, and return the settings for the kernel in `extension`."""

    def address(name: str) -> str:
        return versioned(name, out / name)

    packed, compiled = packages.needed(extras)
    if archive:
        pyodide.unpack(
            archive, out / RELEASE_FOLDER, pyodide.LEFT_PACKED + pyodide.LIBRARIES + compiled
        )
    scripts = Path(__file__).with_name("kernel")
    shutil.copytree(scripts, out / "kernel", ignore=shutil.ignore_patterns("__pycache__"))
    (out / "wheels").mkdir()
    wheels = [packages.write_wheel(name, out / "wheels") for name in packed]
    for name in KERNEL_WHEELS:
        (wheel,) = extension.glob(f"static/pypi/{name}-*.whl")
        wheels.append(Path(shutil.copy(wheel, out / "wheels")))
    archives = [f"wheels/{wheel.name}" for wheel in wheels]
    # JupyterLite resolves each option that ends in URL from its own folder.
    options = {"siteURL": "./", "indexURL": f"{RELEASE_FOLDER}/" if archive else pyodide.CDN}
    if obstacle := _compile(out, wheels):
        print(f"Notebooks will start more slowly, because {obstacle}", file=sys.stderr)
    else:
        archives.append("kernel/bytecode.zip")
        options["stdLibURL"] = address("kernel/stdlib.zip")
    site = {
        "archives": [address(name) for name in archives],
        "importer": address("kernel/importer.py"),
        "startup": address("kernel/startup.py"),
        "leftPacked": pyodide.LEFT_PACKED,
        "ownPackages": packed,
        "loadFirst": pyodide.LIBRARIES,
        "loadLast": [name for name in compiled if name not in pyodide.LEFT_PACKED],
    }
    return {
        "pyodideUrl": address("./kernel/load.js"),
        "loadPyodideOptions": {**options, "packages": KERNEL_INSTALLS, "site": site},
    }


def _compile(out: Path, wheels: list[Path]) -> str | None:
    """Add bytecode to the site, or return the reason why that cannot be done."""
    if not bytecode.CAN_COMPILE:
        return f"only Python {pyodide.PYTHON} can compile them for the browser. Build with that."
    with TemporaryDirectory() as scratch:
        release = out / RELEASE_FOLDER
        if not release.is_dir():
            try:
                pyodide.download(release := Path(scratch))
            except (OSError, HTTPException) as error:
                return f"Pyodide could not be fetched for compiling: {error}"
        bytecode.write_standard_library(release / "python_stdlib.zip", out / "kernel/stdlib.zip")
        bytecode.add_bytecode(out / "kernel/bytecode.zip", pyodide.packed_wheels(release))
    for wheel in wheels:
        bytecode.add_bytecode(wheel, [wheel])
    return None
