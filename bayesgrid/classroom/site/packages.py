"""The Python packages that the notebooks need in the browser.

Pyodide supplies the compiled ones. The others are packed as wheels from this environment, so
that each widget library matches the JupyterLab extension that came with it.
"""

from collections.abc import Iterator, Sequence
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bayesgrid.classroom.site import pyodide
from bayesgrid.classroom.site.bytecode import add_to_archive

KIT = Path(__file__).resolve().parents[2]
# The kit's dependencies that only its commands use.
FOR_COMMANDS = {
    *("beautifulsoup4", "jinja2", "jupyter-client", "jupyterlab", "jupyterlab-slideshow"),
    *("latex2mathml", "mistune", "nbclient", "nbconvert", "nbformat", "pyyaml", "tqdm", "ziamath"),
    *("nbval", "packaging", "pytest"),
}
# What JupyterLite's kernel has already, or does without.
WITH_KERNEL = {"ipython", "jupyterlab-widgets", "pygments", "traitlets", "widgetsnbextension"}
# Compiled only for speed: its Python files work alone.
WORKS_UNCOMPILED = {"psygnal"}
COMPILED = (".pyc", ".so", ".pyd")


def needed(extras: Sequence[str] = ()) -> tuple[list[str], list[str]]:
    """The names of the packages to pack, the kit first, and of those to take from Pyodide.

    `extras` names the packages that a course adds to the kit's own.
    """
    packed = ["bayesgrid"]
    compiled: list[str] = []
    wanted = [name for name in _requirements("bayesgrid") if name not in FOR_COMMANDS]
    wanted += map(canonicalize_name, extras)
    for name in wanted:  # The list grows as requirements are found.
        if name in {*packed, *compiled, *WITH_KERNEL}:
            continue
        if name not in pyodide.LEFT_PACKED and _is_pure_python(name):
            packed.append(name)
            wanted += _requirements(name)
        else:
            compiled.append(name)
    return packed, compiled


def write_wheel(name: str, folder: Path) -> Path:
    """Pack an installed package for Pyodide, without compiled code."""
    installed = distribution(name)
    stem = f"{name.replace('-', '_')}-{installed.version}"
    path = folder / f"{stem}-py3-none-any.whl"
    files = _kit_files() if name == "bayesgrid" else _installed_files(installed)
    contents = {inside: file.read_bytes() for inside, file in files if file.suffix not in COMPILED}
    contents[f"{stem}.dist-info/METADATA"] = (installed.read_text("METADATA") or "").encode()
    add_to_archive(path, contents)
    return path


def _installed(name: str) -> Distribution:
    try:
        return distribution(name)
    except PackageNotFoundError:
        raise ValueError(
            f"The site needs {name}, which is not installed here. "
            "Run: python -m pip install -r requirements.txt"
        ) from None


def _requirements(name: str) -> Iterator[str]:
    for requirement in map(Requirement, _installed(name).requires or []):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            yield canonicalize_name(requirement.name)


def _is_pure_python(name: str) -> bool:
    return name in WORKS_UNCOMPILED or "-none-any" in (_installed(name).read_text("WHEEL") or "")


def _installed_files(installed: Distribution) -> Iterator[tuple[str, Path]]:
    for file in installed.files or []:
        # The .dist-info folder names paths on this computer.
        if file.parts[0] != ".." and not file.parts[0].endswith(".dist-info"):
            yield file.as_posix(), Path(file.locate())


def _kit_files() -> Iterator[tuple[str, Path]]:
    """Read from the folder, since an editable install does not list its files."""
    for file in sorted(KIT.rglob("*")):
        if file.is_file() and file.suffix != ".ipynb" and KIT / "notebooks" not in file.parents:
            yield file.relative_to(KIT.parent).as_posix(), file
