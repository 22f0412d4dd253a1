"""Give a student a copy of the notebooks, and open it in JupyterLab."""

import os
import sysconfig
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from bayesgrid.classroom import course
from bayesgrid.classroom.later import as_published
from bayesgrid.common.files import write_whole
from bayesgrid.common.own_course import OwnCourse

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
    if report.folder == source.resolve():
        return report
    for name in course.find(source, *course.FOR_STUDENTS):
        target, content = report.folder / name, as_published(source, name)
        if not os.path.lexists(target):
            write_whole(target, content)
            report.copied.append(name)
        elif not target.is_file() or target.read_bytes() != content:
            report.kept.append(name)
    return report


def place_to_open(given: Path | None) -> tuple[Path, Path] | None:
    """The folder to serve and the path to open in it, if `given` is to be opened as it stands.

    That holds for a notebook and for anything in a course. Other folders get a copy first.
    """
    path = (given or Path()).expanduser().resolve()
    own = OwnCourse.around(path)
    if own is None and path.suffix != ".ipynb":
        return None
    if not path.exists():
        raise ValueError(f"There is no notebook or folder called {given}.")
    if own is None:
        here = Path.cwd().resolve()
        root = here if path.is_relative_to(here) else path.parent
        return root, path.relative_to(root)
    root, notebooks = own.root.resolve(), own.notebooks.resolve()
    if path in (root, notebooks):
        return root, Path(own.notebooks.name, course.first_lecture(notebooks) or "")
    return root, path.relative_to(root)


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
