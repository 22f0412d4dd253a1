"""The ``grade`` and ``mark`` commands."""

import argparse
import os
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from pathlib import Path

from bayesgrid.common.own_course import master_path, results_path

DESK_CELL = """# Press Shift+Enter to open the marking desk.
from bayesgrid.homework.grade.desk import Desk

Desk(".", hide_names={})"""


def add_commands(subparsers: argparse._SubParsersAction, open_lab: Callable[..., None]) -> None:
    """Add the two commands to the ``bayesgrid`` command line."""
    grade = subparsers.add_parser(
        "grade",
        help="turn submitted notebooks into a gradebook and feedback",
        description="Judge the answers recorded in each submission against the master's key. "
        "No student code is run unless you give --run.",
    )
    grade.add_argument("master", metavar="MASTER", type=master_path, help="master notebook")
    grade.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        type=Path,
        help="the course system's zip, a folder of notebooks, or one file",
    )
    grade.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        help="folder for the results; students already in it are kept (in a course of your own, "
        "the default is private/graded/NAME)",
    )
    grade.add_argument(
        "--roster",
        metavar="FILE",
        type=Path,
        help="Canvas's gradebook export or Moodle's grading worksheet, to write files for upload",
    )
    grade.add_argument(
        "--column", metavar="TITLE", default="", help="the roster's column for this assignment"
    )
    grade.add_argument(
        "--due",
        metavar="TIME",
        type=_time,
        help="such as '2027-01-30 23:59': flags later work where the download gives times",
    )
    grade.add_argument(
        "--run",
        dest="rerun",
        action="store_true",
        help="first re-run each notebook in a temporary folder. This is no sandbox: the "
        "students' code can do whatever you can",
    )
    grade.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=_positive,
        default=120,
        help="with --run, the time limit for each notebook (default: %(default)s)",
    )
    grade.add_argument(
        "--jobs",
        metavar="N",
        type=_positive,
        default=min(4, os.cpu_count() or 1),
        help="with --run, how many notebooks run at once (default: %(default)s)",
    )
    grade.set_defaults(run=_grade)

    mark = subparsers.add_parser(
        "mark",
        help="mark the written answers and open cases in JupyterLab",
        description="Open the marking desk on a folder that `bayesgrid grade` wrote. Each mark is "
        "saved at once, and the gradebook, feedback and uploads follow.",
    )
    mark.add_argument("folder", metavar="DIR", type=Path, help="the folder given to --out")
    mark.add_argument("--hide-names", action="store_true", help="start with names hidden")
    mark.add_argument("--no-browser", action="store_true", help="only print the address to open")
    mark.add_argument("--port", type=int, help="default: the first free port from 8888")
    mark.set_defaults(run=partial(_mark, open_lab))


def _time(text: str) -> str:
    """A time as downloads' times are stored. A date alone means the end of that day."""
    try:
        time = datetime.fromisoformat(text if ":" in text else f"{text} 23:59")
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"give a time like '2027-01-30 23:59', not {text!r}"
        ) from None
    return f"{time:%Y-%m-%dT%H:%M}:59"


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"give a whole number above 0, not {text!r}")
    return int(text)


def _grade(arguments: argparse.Namespace) -> None:
    from bayesgrid.homework.release.master import load_master

    out = arguments.out or results_path(arguments.master)
    if out is None:
        raise ValueError("Name a folder for the results with --out.")
    if not arguments.submissions.exists():
        raise ValueError(f"There is no folder or zip file called {arguments.submissions}.")
    with ThreadPoolExecutor(1) as thread:  # the master runs while the grader is imported
        loading = thread.submit(load_master, arguments.master)
        from bayesgrid.homework.grade.batch import grade
    assignment = loading.result()
    if arguments.rerun:
        print("Running the students' code with your permissions: this is no sandbox.")
    results, notes = grade(
        assignment,
        arguments.submissions,
        out,
        timeout=arguments.timeout if arguments.rerun else None,
        jobs=arguments.jobs,
        roster=arguments.roster,
        column=arguments.column,
        due=arguments.due,
    )
    print(f"{assignment.name}: {len(results)} student{'s' * (len(results) != 1)}")
    for status, count in Counter(result.status for result in results).most_common():
        print(f"{count:6}  {status}")
    print(*notes, sep="\n", end="\n" * bool(notes))
    print(f"The gradebook, instructor.html and the students' feedback are in {out}.")
    if any(result.waiting for result in results):
        quote = '"' * (" " in str(out))
        print(f"Next: bayesgrid mark {quote}{out}{quote}")


def _mark(open_lab: Callable[..., None], arguments: argparse.Namespace) -> None:
    import nbformat

    from bayesgrid.common.files import write_whole
    from bayesgrid.homework.grade.folder import Folder
    from bayesgrid.homework.release.student_copy import KERNEL

    folder = Folder(arguments.folder)
    folder.require_graded()
    folder.require_own(folder.desk)
    cell = nbformat.v4.new_code_cell(DESK_CELL.format(arguments.hide_names))
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": KERNEL})
    write_whole(folder.desk, nbformat.writes(notebook))
    print("In JupyterLab, press Shift+Enter to open the desk. Stop here with Ctrl+C.", flush=True)
    open_lab(
        folder.path, start=folder.desk.name, browser=not arguments.no_browser, port=arguments.port
    )
