"""List and read the files of a folder or a zip, within limits. Nothing in it is changed."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, Any

MAX_BYTES = 50_000_000
MAX_FILES = 50_000
MAX_PATH = 500

# Browsers and mail programs sometimes add a second extension.
NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.I)


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    open: Callable[[], IO[Any]]

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def is_notebook(self) -> bool:
        return bool(NOTEBOOK.search(self.name))

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    def read(self) -> bytes:
        try:
            with self.open() as stream:
                content = stream.read(MAX_BYTES + 1)  # a zip's stated sizes cannot be trusted
        except Exception as error:  # each kind of compression has errors of its own
            raise ValueError(f"It could not be read ({error}).") from None
        if len(content) > MAX_BYTES:
            raise ValueError(f"It is larger than the limit of {MAX_BYTES // 10**6} MB.")
        return content


@contextmanager
def open_files(source: Path, skip: tuple[Path, ...] = ()) -> Iterator[tuple[list[File], list[str]]]:
    """Give the files of a folder or a zip, or the one file, and the names of any refused."""
    if source.is_dir():
        yield _folder_files(source, skip)
    elif source.suffix.lower() not in ("", ".zip"):
        yield [File((source.name,), lambda: source.open("rb"))], []
    else:
        try:
            archive = zipfile.ZipFile(source)
        except zipfile.BadZipFile:
            raise ValueError(f"{source} is not a folder, a notebook or a whole zip file.") from None
        with archive:
            yield _zip_files(archive)


def unzip(file: File) -> list[File]:
    """The files in a student's own zip. One that cannot be opened whole is kept as it is."""
    try:
        members, refused = _zip_files(zipfile.ZipFile(io.BytesIO(file.read())))
    except (ValueError, NotImplementedError, zipfile.BadZipFile):
        return [file]
    return [*members, file] if refused or not members else members


def _folder_files(folder: Path, skip: tuple[Path, ...]) -> tuple[list[File], list[str]]:
    folder = folder.resolve()
    skipped = [path.resolve() for path in skip if path.resolve().is_relative_to(folder)]
    files, refused = [], []
    for count, path in enumerate(folder.rglob("*"), 1):
        _require_few(count)
        parts = path.relative_to(folder).parts
        if _is_system_file(parts) or any(map(path.is_relative_to, skipped)):
            continue
        if path.is_symlink():
            refused.append(f"{'/'.join(parts)} (a link)")
        elif path.is_file():
            files.append(File(parts, partial(open, path, "rb")))
    return files, refused


def _zip_files(archive: zipfile.ZipFile) -> tuple[list[File], list[str]]:
    _require_few(len(archive.infolist()))
    files, refused = [], []
    for member in archive.infolist():
        path = PureWindowsPath(member.filename)  # understands both kinds of slash
        if path.anchor or ".." in path.parts or len(member.filename) > MAX_PATH:
            refused.append(f"{member.filename[:100]} (an unsafe path)")
        elif path.parts and not member.is_dir() and not _is_system_file(path.parts):
            files.append(File(path.parts, partial(_open_member, archive, member)))
    return files, refused


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile cannot limit how far the other methods expand.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("unusual compression: unpack the zip and grade the folder")
    return archive.open(member)


def _require_few(count: int) -> None:
    if count > MAX_FILES:
        raise ValueError(f"The submissions hold more than the limit of {MAX_FILES:,} files.")


def _is_system_file(parts: tuple[str, ...]) -> bool:
    names = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
    return any(part.startswith(".") or part in names for part in parts)
