"""Where the notebooks are, and which of them students get."""

import re
from pathlib import Path
from urllib.parse import quote

from bayesgrid.common.own_course import LATER, OwnCourse

START = "00-start-here.ipynb"
LECTURES = "[0-9]*.ipynb"
HOMEWORK = "homework/*.ipynb"
DATA = "data/**/*"
FOR_STUDENTS = (LECTURES, DATA, "homework/*", f"homework/{DATA}")
LIVE_FOLDER = "live"  # JupyterLite, in a course site


def shipped_folder() -> Path:
    """The kit's own notebooks: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    packed = package / "notebooks"
    return packed if packed.is_dir() else package.parent / "notebooks"


def nearest_folder() -> Path:
    """The notebooks of the course, copy or clone that the user is in, or else the kit's own."""
    if own := OwnCourse.around(Path()):
        return own.notebooks
    copies = (folder for folder in (Path(), Path("notebooks")) if _is_copy(folder))
    return next(copies, shipped_folder())


def _is_copy(folder: Path) -> bool:
    return (folder / START).is_file() or (folder / LATER / START).is_file()


def find(folder: Path, *patterns: str) -> list[Path]:
    """The files that match each pattern in turn, relative to `folder`, without hidden ones."""
    matches = (path for pattern in patterns for path in sorted(folder.glob(pattern), key=_order))
    names = (path.relative_to(folder) for path in matches if path.is_file())
    return [name for name in names if not any(part.startswith(".") for part in name.parts)]


def _order(path: Path) -> str:
    """Numbers sort by value, so that 2-priors comes before 10-chains."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix())


def first_lecture(folder: Path) -> Path | None:
    """The lecture that every route opens first, relative to `folder`."""
    return Path(START) if (folder / START).is_file() else next(iter(find(folder, LECTURES)), None)


def extra_packages(folder: Path) -> list[str]:
    """The packages that the course around `folder` names in its requirements.txt."""
    own = OwnCourse.around(folder)
    if own is None or not (own.root / "requirements.txt").is_file():
        return []
    from packaging.requirements import InvalidRequirement, Requirement

    names = []
    for line in (own.root / "requirements.txt").read_text(encoding="utf-8-sig").splitlines():
        text = re.sub(r"(^|\s)#.*", "", line).strip()
        if not text or text.startswith("-"):  # pip's options, such as the line for the kit
            continue
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            raise ValueError(
                f"In requirements.txt, {text!r} must start with a package's name, as in "
                "`seaborn>=0.13` or `NAME @ ADDRESS`."
            ) from None
        if not requirement.marker or requirement.marker.evaluate():
            names.append(requirement.name)
    return names


def live_address(name: Path) -> str:
    """The address, from a site's front page, that opens a file in JupyterLite."""
    return f"{LIVE_FOLDER}/lab/index.html?path={quote(name.as_posix())}"
