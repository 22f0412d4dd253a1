"""Run in the browser before the kernel starts, so that Python imports straight from the wheels.

Python's own zipimport cannot load a package that has extension modules or opens its data by path.
"""

import io
import site
import sys
from collections import defaultdict
from collections.abc import Iterable
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any
from zipfile import ZipFile


class WheelFinder:
    """Imports Python files from archives, as if they had been unpacked in `root`.

    An extension module is unpacked when it is imported, and a data file when its package is.
    """

    def __init__(self, archives: list[ZipFile], root: str) -> None:
        self.root = root
        self.files = {name: a for a in archives for name in a.namelist() if not name.endswith("/")}
        self.packed: dict[str, list[str]] = defaultdict(list)
        for name in self.files:
            if not name.endswith((".py", ".pyc")):
                self.packed[self._needed_by(name)].append(name)
        # Python finds a package with no __init__.py, such as mpl_toolkits, by its folder alone.
        for folder in {n.rpartition("/")[0] for n in self.files if n.endswith((".py", ".so"))}:
            Path(root, folder).mkdir(parents=True, exist_ok=True)
        self._unpack("")

    def find_spec(self, module: str, *_: object) -> ModuleSpec | None:
        stem = module.replace(".", "/")
        self._unpack(stem)
        for name in f"{stem}/__init__.py", f"{stem}.py":
            if name in self.files:
                path = f"{self.root}/{name}"
                return spec_from_file_location(module, path, loader=WheelLoader(module, path, self))
        return None

    def _needed_by(self, name: str) -> str:
        """The path of the module that needs a file, or "" for one such as a wheel's metadata."""
        if name.endswith(".so"):
            return name.partition(".")[0]
        while name and f"{name}/__init__.py" not in self.files:
            name = name.rpartition("/")[0]
        return name

    def _unpack(self, stem: str) -> None:
        for name in self.packed.pop(stem, []):
            file = Path(self.root, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(self.files[name].read(name))
            sys.path_importer_cache.pop(str(file.parent), None)  # Its list of files is out of date.


class WheelLoader(SourceFileLoader):
    """Reads a module's source and bytecode from the archives."""

    def __init__(self, module: str, path: str, finder: WheelFinder) -> None:
        super().__init__(module, path)
        self.finder = finder

    def get_data(self, path: str) -> bytes:
        name = path.removeprefix(f"{self.finder.root}/")
        archive = self.finder.files.get(name)
        return archive.read(name) if archive else super().get_data(path)

    def path_stats(self, path: str) -> dict[str, float]:
        return {"mtime": 0}


def install(buffers: Iterable[Any]) -> None:
    archives = [ZipFile(io.BytesIO(buffer.to_bytes())) for buffer in buffers]
    sys.meta_path.insert(0, WheelFinder(archives, site.getsitepackages()[0]))
    # Search the notebook's folder last, since each look at it is a request to the page.
    sys.path.sort(key=lambda folder: folder == "")
