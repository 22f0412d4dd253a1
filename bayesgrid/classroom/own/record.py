"""The record of what a course was given, which tells the instructor's edits from the kit's.

Format 1 is JSON: `format`, the `kit`'s version, and `files`. Under each file's name are the
`sha256` of the bytes that were given, and their `lines` as text.py makes them.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

from bayesgrid.classroom.own.text import as_text, digest
from bayesgrid.common.files import write_whole

FORMAT = 1
# The masters have a record of their own, since it holds solutions and must travel with them.
MASTERS_RECORD = "private/.bayesgrid-masters.json"


@dataclass(frozen=True)
class Version:
    """One version of one file."""

    sha256: str
    text: str

    @classmethod
    def of(cls, name: str, content: bytes) -> "Version":
        return cls(digest(content), as_text(name, content))


@dataclass
class Record:
    """The version of each file that the course last took, and the kit that last ran."""

    path: Path
    kit: str = "0"
    files: dict[str, Version] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "Record":
        """The record at `path`, or an empty one."""
        if not path.exists():
            return cls(path)
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] > FORMAT:
                raise ValueError(f"{path} was written by a newer bayesgrid. Run that one.")
            files = {
                name: Version(entry["sha256"], "\n".join(entry["lines"]))
                for name, entry in saved["files"].items()
            }
            return cls(path, saved["kit"], files)
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, AttributeError):
            raise ValueError(f"{path} is damaged. Restore it from git or a backup.") from None

    def write(self) -> None:
        files = {
            name: {"sha256": version.sha256, "lines": version.text.split("\n")}
            for name, version in sorted(self.files.items())
        }
        saved = {"format": FORMAT, "kit": self.kit, "files": files}
        write_whole(self.path, json.dumps(saved, indent=1, ensure_ascii=False) + "\n")
