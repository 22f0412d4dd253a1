"""The classroom commands, each in a new process. grading.py times the homework commands."""

import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from timing import print_header, print_row

LECTURES = sorted(Path(__file__).parents[1].glob("notebooks/[0-9]*.ipynb"))
COMMAND = Path(sys.executable).with_name("bayesgrid")


def seconds(*arguments: object) -> str:
    start = time.perf_counter()
    subprocess.run([COMMAND, *map(str, arguments)], check=True, capture_output=True)
    return f"{time.perf_counter() - start:.2f}"


def main() -> None:
    print_header("command", "lectures", "seconds")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copy, count = folder / "copy", str(len(LECTURES))
        print_row("`lab --copy-only`", count, seconds("lab", copy, "--copy-only"))
        print_row("`links`", count, seconds("links", "https://github.com/OWNER/REPO"))
        print_row("`course`", count, seconds("course", folder / "own"))
        print_row("`check`", count, seconds("check", *LECTURES))
        handouts = "handouts", "--still", copy, "--out"
        print_row("`handouts --still`", count, seconds(*handouts, folder / "few"))
        for number, lecture in zip(range(len(LECTURES), 100), cycle(LECTURES)):
            shutil.copy(lecture, copy / f"{number}-{lecture.name}")
        print_row("`handouts --still`", "100", seconds(*handouts, folder / "many"))


if __name__ == "__main__":
    main()
