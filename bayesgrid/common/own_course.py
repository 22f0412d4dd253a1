"""Where things are in the folder that `bayesgrid course` writes, for the commands' defaults."""

from dataclasses import dataclass
from pathlib import Path

RECORD = ".bayesgrid-course.json"
LATER = "later"


@dataclass(frozen=True)
class OwnCourse:
    """An instructor's course. Git ignores `private`, and students get most of `notebooks`."""

    root: Path

    @classmethod
    def around(cls, path: Path) -> "OwnCourse | None":
        """The course that holds a file or folder, if one does."""
        path = path.expanduser().resolve()
        for folder in (path, *path.parents):
            if (folder / RECORD).is_file():
                return cls(Path() if folder == Path.cwd().resolve() else folder)
        return None

    @property
    def notebooks(self) -> Path:
        return self.root / "notebooks"

    @property
    def private(self) -> Path:
        return self.root / "private"


def held_back(notebooks: Path) -> dict[str, Path]:
    """The notebooks in `later/` and its folders, by file name."""
    paths = sorted((notebooks / LATER).rglob("[!.]*.ipynb"))
    return {path.name: path for path in paths if path.parent.name != ".ipynb_checkpoints"}


def master_path(argument: str | Path) -> Path:
    """The master that a command's argument means. In a course, a bare name is in `private/`."""
    given, course = Path(argument), OwnCourse.around(Path())
    if course is None or len(given.parts) != 1 or given.is_file():
        return given
    return course.private / f"{given.name.removesuffix('.ipynb')}.ipynb"


def copy_path(master: Path) -> Path | None:
    """Where a course's master is released to. A copy that is in `later/` stays there."""
    course = OwnCourse.around(master)
    if course is None:
        return None
    return held_back(course.notebooks).get(master.name, course.notebooks / "homework" / master.name)


def results_path(master: Path) -> Path | None:
    """The folder for the results of a course's master."""
    course = OwnCourse.around(master)
    return course.private / "graded" / master.stem if course else None
