"""Find each student's notebooks in a folder, or in the zip from Canvas or Moodle.

Nothing is unpacked to disk and nothing is opened for writing.
"""

import io
import re
import unicodedata
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

MAX_BYTES = 50_000_000
MAX_FILES = 50_000
MAX_NOTEBOOKS_EACH = 10
MAX_PATH = 500

# Browsers and mail programs sometimes add a second extension.
_NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.I)
_COPY = re.compile(r"( ?\(\d+\)|-Copy\d+| - Copy| copy( \d+)?)+$", re.I)
_MOODLE = re.compile(r"(.+_\d+)_assignsubmission_")
_CANVAS = re.compile(r"(.+?)(?:_LATE)?(_\d+)_(\d{3,})_.", re.I)


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    def read(self) -> bytes:
        try:
            with self.open() as stream:
                # In blocks, since a zip can lie about a file's size.
                content = bytearray()
                while len(content) <= MAX_BYTES and (block := stream.read(1 << 20)):
                    content += block
        except Exception as error:  # each kind of compression has errors of its own
            raise ValueError(f"It could not be read ({error}).") from None
        if len(content) > MAX_BYTES:
            raise ValueError(f"It is larger than the limit of {MAX_BYTES // 10**6} MB.")
        return bytes(content)


@dataclass
class Submission:
    student: str
    notebooks: list[File] = field(default_factory=list)
    others: list[File] = field(default_factory=list)


@contextmanager
def open_submissions(
    source: Path, own_names: set[str], skip: tuple[Path, ...] = ()
) -> Iterator[tuple[list[Submission], list[str]]]:
    """Give the submissions in order of name, and the names of the files that are nobody's.

    A notebook or folder with one of `own_names` is named after the assignment, not a student.
    """
    if source.is_dir():
        yield _sort_out(*_folder_files(source, skip), own_names)
    elif _NOTEBOOK.search(source.name):
        yield _sort_out([File((source.name,), partial(io.FileIO, source))], [], own_names)
    else:
        try:
            archive = zipfile.ZipFile(source)
        except zipfile.BadZipFile:
            raise ValueError(f"{source} is not a folder, a notebook or a whole zip file.") from None
        with archive:
            yield _sort_out(*_zip_files(archive), own_names)


def _folder_files(folder: Path, skip: tuple[Path, ...]) -> tuple[list[File], list[str]]:
    folder = folder.resolve()
    skipped = [path.resolve() for path in skip if path.resolve().is_relative_to(folder)]
    files, refused = [], []
    for count, path in enumerate(folder.rglob("*"), 1):
        _require_few(count)
        parts = path.relative_to(folder).parts
        if _is_litter(parts) or any(map(path.is_relative_to, skipped)):
            continue
        if path.is_symlink():
            refused.append(f"{'/'.join(parts)} (a link)")
        elif path.is_file():
            files.append(File(parts, partial(io.FileIO, path)))
    return files, refused


def _zip_files(archive: zipfile.ZipFile) -> tuple[list[File], list[str]]:
    _require_few(len(archive.infolist()))
    files, refused = [], []
    for member in archive.infolist():
        path = PureWindowsPath(member.filename)  # understands both kinds of slash
        if path.anchor or ".." in path.parts or len(member.filename) > MAX_PATH:
            refused.append(f"{member.filename[:100]} (an unsafe path)")
        elif path.parts and not member.is_dir() and not _is_litter(path.parts):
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


def _is_litter(parts: tuple[str, ...]) -> bool:
    return any(part.startswith(".") or part in ("__MACOSX", "__pycache__") for part in parts)


def _sort_out(
    files: list[File], ignored: list[str], own_names: set[str]
) -> tuple[list[Submission], list[str]]:
    own_names = {name.casefold() for name in own_names}
    files.sort(key=lambda file: file.parts)
    notebooks = [file.parts for file in files if _NOTEBOOK.search(file.parts[-1])]
    # A stray copy of the assignment beside the class's folder must not make the folder a student.
    named = [p for p in notebooks if p[1:] or _plain_name(p[0]).casefold() not in own_names]
    wrapper = _wrapper(named, own_names)
    canvas = _canvas_names([file.parts for file in files], wrapper, own_names)
    found: dict[str, Submission] = {}
    for file in files:
        parts = file.parts[len(wrapper) :] if file.parts[: len(wrapper)] == wrapper else file.parts
        is_notebook = bool(_NOTEBOOK.search(parts[-1]))
        moodle = next(filter(None, map(_MOODLE.match, file.parts)), None)
        student = moodle[1] if moodle else canvas.get(file.parts, "")
        if not student and (is_notebook or len(parts) > 1):
            student = parts[0] if len(parts) > 1 else _plain_name(parts[0])
            if student.casefold() in own_names:  # hw1 and hw1 (1) may well be two people's
                student = _NOTEBOOK.sub("", parts[0])
        if not student:
            ignored.append(file.name)
            continue
        student = " ".join(unicodedata.normalize("NFC", student).split())
        submission = found.setdefault(student.casefold(), Submission(student))
        (submission.notebooks if is_notebook else submission.others).append(file)
    return [found[name] for name in sorted(found)], ignored


def _canvas_names(
    paths: list[tuple[str, ...]], wrapper: tuple[str, ...], own_names: set[str]
) -> dict[tuple[str, ...], str]:
    """The student of each file that Canvas named, with the number that parts namesakes.

    Names like stat_310_2027_ann.ipynb fit the pattern too. But Canvas gives every file a number
    of its own, and puts the whole class in one folder.
    """
    matches = {
        path: match
        for path in paths
        if (match := _CANVAS.match(path[-1])) and match[1].casefold() not in own_names
    }
    notebooks = [path for path in matches if _NOTEBOOK.search(path[-1])]
    distinct = {(p[:-1], matches[p].groups(), _plain_name(p[-1])) for p in notebooks}
    uses = Counter((folder, numbered) for folder, numbered, _ in distinct)
    names = {p: m[1] + m[2] for p, m in matches.items() if uses[p[:-1], m.groups()] < 2}
    students = defaultdict(set)
    for path in names.keys() & notebooks:
        students[path[:-1]].add(names[path])
    has_a_class = any(len(group) > 1 for group in students.values())
    return {path: name for path, name in names.items() if has_a_class or path[:-1] == wrapper}


def _plain_name(name: str) -> str:
    stem = _NOTEBOOK.sub("", name)
    return _COPY.sub("", stem) or stem


def _wrapper(paths: list[tuple[str, ...]], own_names: set[str]) -> tuple[str, ...]:
    """The folders around the whole class, as opposed to the folder of its only student."""
    wrapper: tuple[str, ...] = ()
    while len({path[0] for path in paths}) == 1 and all(len(path) > 1 for path in paths):
        if all(_plain_name(part).casefold() in own_names for path in paths for part in path[1:]):
            break
        wrapper += paths[0][:1]
        paths = [path[1:] for path in paths]
    return wrapper
