"""The ``release`` command."""

import argparse
from pathlib import Path


def add_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add the homework commands to the ``bayesgrid`` command line."""
    release = subparsers.add_parser(
        "release",
        help="write the students' copy of a homework master",
        description="Run a master and write the students' copy, without solutions or rubrics. "
        "A notebook that holds anyone's work is never overwritten.",
    )
    release.add_argument("masters", metavar="MASTER", type=Path, nargs="+", help="master notebook")
    release.add_argument(
        "--out",
        metavar="PATH",
        type=Path,
        help="notebook or folder to write to (default: the folder 'homework' beside the master, "
        "or beside its folder if that is called 'instructor')",
    )
    release.set_defaults(run=_release)


def _release(arguments: argparse.Namespace) -> None:
    from bayesgrid.homework.release.master import load_master
    from bayesgrid.homework.release.student_copy import destination, release

    targets = [destination(master, arguments.out) for master in arguments.masters]
    if len(set(targets)) < len(targets):
        raise ValueError("Two of these masters would be written to the same file.")
    for master, target in zip(arguments.masters, targets, strict=True):
        assignment = load_master(master)
        notes = release(assignment, target)
        print(
            f"Wrote {target}: {len(assignment.questions)} questions, {assignment.points:g} points."
        )
        for note in notes:
            print(f"  Note: {note}")
