"""Compile Python files for the browser, which would otherwise do so at every start."""

import marshal
import shutil
import sys
import warnings
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from bayesgrid.classroom.site import pyodide

# Bytecode runs only on the version of Python that made it.
CAN_COMPILE = f"{sys.version_info.major}.{sys.version_info.minor}" == pyodide.PYTHON
# Large, and hardly imported.
LEFT_AS_SOURCE = ("fontTools/", "pygments/lexers/", "scipy/io/", "scipy/signal/")


def add_bytecode(target: Path, wheels: list[Path]) -> None:
    """Add to the archive `target` the __pycache__ files of `wheels`, which may include it."""
    compiled = {
        Path(cache_from_source(name, optimization="")).as_posix(): code
        for wheel in wheels
        for name, code in _compile_archive(wheel).items()
    }
    add_to_archive(target, compiled)


def write_standard_library(source: Path, target: Path) -> None:
    """Copy Pyodide's zipped standard library, with a .pyc file beside each .py file."""
    shutil.copyfile(source, target)
    compiled = _compile_archive(source, folder=f"{pyodide.STANDARD_LIBRARY}/")
    add_to_archive(target, {f"{name}c": code for name, code in compiled.items()})


def _compile_archive(path: Path, folder: str = "") -> dict[str, bytes]:
    compiled = {}
    with ZipFile(path) as archive, warnings.catch_warnings(action="ignore"):
        for name in archive.namelist():
            if name.endswith(".py") and not name.startswith(LEFT_AS_SOURCE):
                source = archive.read(name)
                try:
                    code = compile(source, folder + name, "exec", dont_inherit=True, optimize=0)
                except SyntaxError:  # Such as a template, which nothing imports.
                    continue
                # PEP 552's header for a file that Python uses without reading its source.
                header = MAGIC_NUMBER + b"\1\0\0\0" + source_hash(source)
                compiled[name] = header + marshal.dumps(code)
    return compiled


def add_to_archive(path: Path, files: dict[str, bytes]) -> None:
    """Add files with a fixed date, so that the same files always give the same archive."""
    with ZipFile(path, "a") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
