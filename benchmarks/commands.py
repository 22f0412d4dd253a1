"""The classroom commands, each in a new process. grading.py times the homework commands."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import print_header, print_row

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
COMMAND = Path(sys.executable).with_name("bayesgrid")


def seconds(*arguments: object) -> str:
    start = time.perf_counter()
    subprocess.run([COMMAND, *map(str, arguments)], check=True, capture_output=True)
    return f"{time.perf_counter() - start:.2f}"


def main() -> None:
    print_header("command", "lectures", "seconds")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print_row("`lab --copy-only`", "10", seconds("lab", folder / "copy", "--copy-only"))
        print_row("`links`", "10", seconds("links", "https://github.com/OWNER/REPO"))
        print_row("`handouts`", "10", seconds("handouts", folder / "copy", "--out", folder / "10"))
        for lecture in NOTEBOOKS.glob("0*.ipynb"):
            for digit in "123456789":
                shutil.copy(lecture, folder / "copy" / f"{digit}{lecture.name}")
        print_row(
            "`handouts`", "100", seconds("handouts", folder / "copy", "--out", folder / "100")
        )


if __name__ == "__main__":
    main()
