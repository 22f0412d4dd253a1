"""The ``grade`` command."""

import argparse
import os
from collections import Counter
from pathlib import Path


def add_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add the grading commands to the ``bayesgrid`` command line."""
    grade = subparsers.add_parser(
        "grade",
        help="turn submitted notebooks into a gradebook and feedback pages",
        description="Judge the answers recorded in each submission against the master's key. "
        "No student code is run unless you give --run.",
    )
    grade.add_argument("master", metavar="MASTER", type=Path, help="master notebook")
    grade.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        type=Path,
        help="folder of notebooks, or the zip from Canvas or Moodle",
    )
    grade.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="folder for the results"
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


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"give a whole number above 0, not {text!r}")
    return int(text)


def _grade(arguments: argparse.Namespace) -> None:
    from bayesgrid.homework.grade.batch import grade
    from bayesgrid.homework.release.master import load_master

    out = arguments.out
    if not arguments.submissions.exists():
        raise ValueError(f"There is no folder or zip file called {arguments.submissions}.")
    assignment = load_master(arguments.master)
    if arguments.rerun:
        print("Running the students' code with your permissions: this is no sandbox.")
    results, notes = grade(
        assignment,
        arguments.submissions,
        out,
        timeout=arguments.timeout if arguments.rerun else None,
        jobs=arguments.jobs,
    )
    print(f"{assignment.name}: {len(results)} student{'s' * (len(results) != 1)}")
    for status, count in Counter(result.status for result in results).most_common():
        print(f"{count:6}  {status}")
    for note in notes:
        print(f"Note: {note}")
    print(f"In {out}: gradebook.csv, instructor.html, marks.csv and the students' feedback.")
    if any(result.waiting for result in results):
        print("Read instructor.html, fill in marks.csv, then run this same command again.")
