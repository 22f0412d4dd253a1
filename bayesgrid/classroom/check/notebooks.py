"""The notebooks to check, and the place where each one is used."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from bayesgrid.classroom import course
from bayesgrid.common.own_course import LATER, OwnCourse, held_back


def all_notebooks() -> list[Path]:
    """The lectures, homework, held-back notebooks and masters of the course that the user is in."""
    folder, own = course.nearest_folder(), OwnCourse.around(Path())
    if not folder.resolve().is_relative_to((own.root if own else Path()).resolve()):
        raise ValueError("There is no course here. Go to its folder, or name the notebooks.")
    masters = own.private if own else folder / "instructor"
    paths = [folder / name for name in course.find(folder, "*.ipynb", course.HOMEWORK)]
    paths += held_back(folder).values()
    paths += [masters / name for name in course.find(masters, "*.ipynb")]
    if not paths:
        raise ValueError(f"{folder} holds no notebooks.")
    return paths


def named(paths: list[Path]) -> list[Path]:
    """These paths, with each folder replaced by the notebooks in or below it."""
    found = []
    for path in paths:
        found += [path / name for name in course.find(path, "**/*.ipynb")] or [path]
    return found


def read(path: Path) -> NotebookNode:
    """Read a notebook, or say why that cannot be done."""
    if not path.is_file():
        raise ValueError("There is no such notebook.")
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError):
        raise ValueError(
            "It is not a whole Jupyter notebook. After a merge, look in it for <<<<<<<."
        ) from None


def is_students_copy(notebook: NotebookNode) -> bool:
    """Whether `bayesgrid release` wrote it. Such a notebook is saved without outputs."""
    return "untouched" in notebook.metadata.get("bayesgrid", {})


def home(path: Path) -> Path:
    """The absolute path that a notebook has when it is published: for most, their own."""
    path = path.resolve()
    for later in path.parents[:2]:
        if later.name == LATER:
            is_lecture = path.match(course.LECTURES) and path.parent.name != "homework"
            return later.parent / ("" if is_lecture else "homework") / path.name
    return path


def working_folder(path: Path) -> Path:
    """Where a notebook runs, so that one in `later/` finds its data."""
    return next(folder for folder in home(path).parents if folder.is_dir())
