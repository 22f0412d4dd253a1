"""Decide what to do with each of the kit's files in a course. Nothing is written here."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path, PurePosixPath

from bayesgrid.classroom.own.record import Version
from bayesgrid.classroom.own.text import as_text, has_changes
from bayesgrid.common.own_course import OwnCourse, held_back


class Action(Enum):
    ADD = auto()
    UPDATE = auto()
    # The course lacks nothing, so the kit's version is only noted in the record.
    NOTE = auto()
    # The course lacks a correction, which is listed and not made.
    LIST = auto()
    LIST_DELETED = auto()


@dataclass(frozen=True)
class File:
    """One of the kit's files: its `content` now, what the course was `given`, and where it is."""

    name: str
    content: bytes
    given: Version | None
    path: Path

    @cached_property
    def offered(self) -> Version:
        return Version.of(self.name, self.content)

    @property
    def given_text(self) -> str:
        return self.given.text if self.given else ""

    @cached_property
    def own_text(self) -> str:
        return as_text(self.name, self.path.read_bytes()) if self.path.is_file() else ""

    @property
    def is_deleted(self) -> bool:
        return self.given is not None and not self.path.exists()

    @property
    def is_edited(self) -> bool:
        """Whether it is neither the version that was given nor the kit's."""
        known = [version.text for version in (self.given, self.offered) if version]
        is_plain = self.path.is_file() and not self.path.is_symlink()
        return self.path.exists() and not (is_plain and self.own_text in known)

    @property
    def unit(self) -> str:
        """A homework's master, data and copy share a name, since they must change together."""
        name = PurePosixPath(self.name)
        is_homework = name.parent.name in ("private", "homework")
        return name.name.partition(".")[0] if is_homework else self.name


def locate(own: OwnCourse, offered: dict[str, bytes], given: dict[str, Version]) -> list[File]:
    """Find each of the kit's files in the course. A notebook may have moved to `later/`."""
    later = held_back(own.notebooks)
    files = []
    for name, content in offered.items():
        path = own.root / name
        if name.startswith("notebooks/") and not path.exists():
            path = later.get(path.name, path)
        files.append(File(name, content, given.get(name), path))
    return files


def plan(files: list[File], own: OwnCourse) -> dict[str, Action]:
    """The action for each file, by its name."""
    held = {file.unit for file in files if file.is_edited}
    # A master that this kit cannot update holds its copy back.
    masters = set(own.private.glob("*.ipynb")) - {file.path for file in files}
    held |= {master.stem for master in masters}
    deleted = {file.unit for file in files if file.is_deleted}
    return {file.name: _action(file, file.unit in held, file.unit in deleted) for file in files}


def _action(file: File, unit_is_held: bool, unit_is_deleted: bool) -> Action:
    if file.given and file.given.sha256 == file.offered.sha256:
        return Action.NOTE
    if file.is_deleted:
        return Action.NOTE if file.given_text == file.offered.text else Action.LIST_DELETED
    if not file.path.exists():
        if unit_is_deleted:
            return Action.NOTE
        return Action.LIST if unit_is_held else Action.ADD
    if not unit_is_held:
        return Action.UPDATE
    is_corrected = has_changes(file.own_text, file.given_text, file.offered.text)
    return Action.NOTE if is_corrected else Action.LIST
