"""Give a student a copy of the notebooks, and open it in JupyterLab."""

import os
import sysconfig
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from bayesgrid.classroom import course
from bayesgrid.classroom.later import as_published
from bayesgrid.common.files import write_whole

DEFAULT_FOLDER = "bayesgrid-notebooks"


@dataclass
class CopyReport:
    """What a copy added to a folder, and which changed files it left alone."""

    folder: Path
    copied: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)

    def __str__(self) -> str:
        count = len(self.copied)
        added = f"Copied {count} file{'s' * (count != 1)}" if count else "Nothing new to copy"
        lines = [f"{added} to {self.folder}"]
        if self.kept:
            lines.append("Kept your version of:")
            lines += [f"  {name}" for name in self.kept]
            lines.append("For a fresh copy of a file, rename yours and run this again.")
        return "\n".join(lines)


def default_folder() -> Path:
    """The current folder if it is already a copy, so that copies do not nest."""
    return Path() if Path(course.START).is_file() else Path(DEFAULT_FOLDER)


def copy_course(source: Path, folder: Path) -> CopyReport:
    """Copy the lectures, data and student homework that `folder` lacks. Nothing is replaced."""
    report = CopyReport(folder.expanduser().resolve())
    if report.folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder to copy the notebooks into.")
    for name in course.find(source, *course.FOR_STUDENTS):
        target, content = report.folder / name, as_published(source, name)
        if not os.path.lexists(target):
            write_whole(target, content)
            report.copied.append(name)
        elif not target.is_file() or target.read_bytes() != content:
            report.kept.append(name)
    return report


def open_lab(
    folder: Path, *, browser: bool = True, port: int | None = None, start: str = course.START
) -> None:
    """Serve `folder` in JupyterLab, on the notebook `start`, until the user stops it."""
    from jupyterlab.labapp import LabApp

    options = [
        f"--ServerApp.root_dir={folder.expanduser().resolve()}",
        f"--LabApp.default_url=/lab/tree/{quote(start)}",
        "--allow-root",  # In a container, root is often the only user.
    ]
    if not browser:
        options.append("--no-browser")
    if port is not None:
        options.append(f"--port={port}")
    # So that `bayesgrid` and `pip` mean this environment's in Lab's terminal and after `!`.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    LabApp.launch_instance(argv=options)
