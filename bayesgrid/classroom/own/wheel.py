"""Pack the running kit as a wheel, so that a course needs no index or address to install it."""

import base64
import hashlib
import io
import tomllib
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo, is_zipfile

from bayesgrid.classroom import course
from bayesgrid.common.files import write_whole

PACKAGE = Path(__file__).resolve().parents[2]
# The same as `shared-data` in pyproject.toml.
SHARED_DATA = {
    "classroom/lab-settings.json": "share/jupyter/lab/settings/overrides.d/bayesgrid.json",
    "classroom/lab-slides": "share/jupyter/labextensions/bayesgrid-slides",
}
WHEEL = "Wheel-Version: 1.0\nGenerator: bayesgrid\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
REQUIREMENTS = "# `bayesgrid course` writes this folder. This line fixes the kit's version.\n"


def kit_version() -> str:
    """The running kit's version. A clone that was pulled but not installed again is refused."""
    installed = distribution("bayesgrid").version
    project = PACKAGE.parent / "pyproject.toml"
    if not (PACKAGE / "notebooks").is_dir() and project.is_file():
        pulled = tomllib.loads(project.read_text(encoding="utf-8"))["project"]["version"]
        if pulled != installed:
            raise ValueError(
                f"The clone holds bayesgrid {pulled}, but {installed} is installed. In "
                f"{PACKAGE.parent}, run `make install`, or else `python -m pip install -e .`"
            )
    return installed


def write_kit(folder: Path) -> bool:
    """Put the wheel in a course's `kit` folder, in place of any other. Return whether it is new."""
    stem = f"bayesgrid-{kit_version()}"
    path, files = folder / f"{stem}-py3-none-any.whl", _contents(stem)
    is_new = _unpacked(path) != files
    if is_new:
        write_whole(path, _zipped(files))
    write_whole(folder / "requirements.txt", f"{REQUIREMENTS}./{folder.name}/{path.name}[site]\n")
    for other in set(folder.glob("bayesgrid-*.whl")) - {path}:
        other.unlink()
    return is_new


def _contents(stem: str) -> dict[str, bytes]:
    shipped, installed = course.shipped_folder(), distribution("bayesgrid")
    files = {
        f"bayesgrid/{name.as_posix()}": (PACKAGE / name).read_bytes()
        for name in course.find(PACKAGE, "**/*")
        if name.parts[0] != "notebooks" and "__pycache__" not in name.parts
    }
    for source, target in SHARED_DATA.items():
        for name in [name for name in files if name.startswith(f"bayesgrid/{source}")]:
            rest = name.removeprefix(f"bayesgrid/{source}")
            files[f"{stem}.data/data/{target}{rest}"] = files[name]
    for notebook in course.find(shipped, *course.FOR_STUDENTS):
        files[f"bayesgrid/notebooks/{notebook.as_posix()}"] = (shipped / notebook).read_bytes()
    for name in "METADATA", "entry_points.txt", "licenses/LICENSE":
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = WHEEL.encode()
    rows = [f'"{name}",sha256={_digest(content)},{len(content)}' for name, content in files.items()]
    record = f"{stem}.dist-info/RECORD"
    return files | {record: "\n".join([*rows, f"{record},,\n"]).encode()}


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as wheel:
        for name, content in files.items():
            entry = ZipInfo(name)  # With a fixed date, so that the same kit gives the same file.
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, content, ZIP_DEFLATED)
    return buffer.getvalue()


def _unpacked(path: Path) -> dict[str, bytes]:
    if not is_zipfile(path):
        return {}
    with ZipFile(path) as wheel:
        return {name: wheel.read(name) for name in wheel.namelist()}
