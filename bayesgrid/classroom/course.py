"""Where the notebooks are, and which of them students get."""

from pathlib import Path
from urllib.parse import quote

START = "00-start-here.ipynb"
LECTURES = "[0-9]*.ipynb"
HOMEWORK = "homework/*.ipynb"
DATA = "data/**/*"
FOR_STUDENTS = (LECTURES, DATA, HOMEWORK)
LIVE_FOLDER = "live"  # JupyterLite, in a course site


def shipped_folder() -> Path:
    """The kit's own notebooks: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    packed = package / "notebooks"
    return packed if packed.is_dir() else package.parent / "notebooks"


def nearest_folder() -> Path:
    """The notebooks of the copy or clone that the user is in, or else the kit's own."""
    copies = (folder for folder in (Path(), Path("notebooks")) if (folder / START).is_file())
    return next(copies, shipped_folder())


def find(folder: Path, *patterns: str) -> list[Path]:
    """The files that match each pattern in turn, relative to `folder`, without hidden ones."""
    matches = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    names = (path.relative_to(folder) for path in matches if path.is_file())
    return [name for name in names if not any(part.startswith(".") for part in name.parts)]


def live_address(name: Path) -> str:
    """The address, from a site's front page, that opens a file in JupyterLite."""
    return f"{LIVE_FOLDER}/lab/index.html?path={quote(name.as_posix())}"
