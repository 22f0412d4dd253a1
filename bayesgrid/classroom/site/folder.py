"""Put a new site in place of the last one, and touch nothing else in its folder."""

import json
import shutil
from pathlib import Path

from bayesgrid.common.files import write_whole

MANIFEST = ".bayesgrid-site.json"


def check_folder(out: Path) -> None:
    """Refuse a folder that is in use for something else. Hidden files, such as .git, may stay."""
    if out.is_file() or (any(out.glob("[!.]*")) and not (out / MANIFEST).is_file()):
        raise ValueError(
            f"{out} is not empty, and bayesgrid did not write it. Choose another --out."
        )


def replace_site(built: Path, out: Path) -> None:
    """Copy `built` into `out`, and remove what only the last site had."""
    manifest = out / MANIFEST
    old = set(json.loads(manifest.read_bytes())) if manifest.is_file() else set()
    new, present = _file_names(built), _file_names(out)
    if foreign := sorted((new & present) - old):
        raise ValueError(
            f"{out / foreign[0]} is not from the last site and would be lost. Move it."
        )
    # Listed before they are written, so that an interrupted run does not block the next.
    write_whole(manifest, json.dumps(sorted(old | new)).encode())
    shutil.copytree(built, out, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for name in (old & present) - new:
        (out / name).unlink()
    write_whole(manifest, json.dumps(sorted(new)).encode())


def _file_names(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
