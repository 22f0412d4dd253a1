"""The files that this version of the kit gives a course, by their names in it."""

from pathlib import Path

from bayesgrid.classroom import course

TEMPLATES = Path(__file__).with_name("templates")
# Stored under other names, so that git and GitHub do not act on them here.
RENAMED = {
    "gitattributes": ".gitattributes",
    "gitignore": ".gitignore",
    "pages.yml": ".github/workflows/pages.yml",
}


def public_files() -> dict[str, bytes]:
    """The notebooks, their data and the files that publish them."""
    shipped = course.shipped_folder()
    files = {
        RENAMED.get(name.name, name.name): (TEMPLATES / name).read_bytes().replace(b"\r\n", b"\n")
        for name in course.find(TEMPLATES, "*")
    }
    for name in course.find(shipped, *course.FOR_STUDENTS):
        files[f"notebooks/{name.as_posix()}"] = (shipped / name).read_bytes()
    return files


def masters() -> dict[str, bytes]:
    """The masters and their released data. Only a clone of the kit has them."""
    folder = course.shipped_folder() / "instructor"
    names = course.find(folder, "*.ipynb", "*.data.json")
    return {f"private/{name.name}": (folder / name).read_bytes() for name in names}
