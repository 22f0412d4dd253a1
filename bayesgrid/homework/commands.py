"""The ``new`` and ``release`` commands."""

import argparse
from pathlib import Path

from bayesgrid.common.own_course import master_path


def add_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add the commands for writing homework to the ``bayesgrid`` command line."""
    new = subparsers.add_parser(
        "new",
        help="write a small homework master to start from",
        description="Write a working master with one question of each kind. An existing file is "
        "never overwritten.",
    )
    new.add_argument("master", metavar="MASTER", type=master_path, help="notebook to write")
    new.set_defaults(run=_new)

    release = subparsers.add_parser(
        "release",
        help="write the students' copy of a homework master",
        description="Run a master, and write and try out the students' copy, without solutions or "
        "rubrics. A notebook that holds anyone's work is never overwritten.",
    )
    release.add_argument(
        "masters", metavar="MASTER", type=master_path, nargs="+", help="master notebook"
    )
    release.add_argument(
        "--out",
        metavar="PATH",
        type=Path,
        help="notebook or folder to write to (default: notebooks/homework in a course of your own; "
        "else the folder 'homework' beside the master, or beside its folder if that is called "
        "'instructor')",
    )
    release.add_argument(
        "--variants",
        metavar="N",
        type=int,
        help="give each student one of N data sets, by an id typed into the notebook (default: as "
        "in this master's last release, or else 1)",
    )
    release.add_argument(
        "--no-keys",
        dest="keys",
        action="store_false",
        help="leave the keys out: checks only record answers, and hints come with the feedback",
    )
    release.add_argument(
        "--nbgrader",
        metavar="DIR",
        type=Path,
        help="also write the master with nbgrader's metadata to DIR, such as source/hw1",
    )
    release.set_defaults(run=_release)


def _new(arguments: argparse.Namespace) -> None:
    from bayesgrid.homework.release.starter import write_starter

    path = write_starter(arguments.master)
    print(f"Wrote {path}. Edit it in JupyterLab, then give it to `bayesgrid release`.")


def _release(arguments: argparse.Namespace) -> None:
    from bayesgrid.homework.release.data_sets import DataSets
    from bayesgrid.homework.release.master import load_master
    from bayesgrid.homework.release.student_copy import destination, release

    if arguments.variants is not None and arguments.variants < 1:
        raise ValueError("--variants takes a whole number, 1 or more.")
    targets = [destination(master, arguments.out) for master in arguments.masters]
    if len(set(targets)) < len(targets):
        raise ValueError("Two of these masters would be written to the same file.")
    for master, target in zip(arguments.masters, targets, strict=True):
        assignment = load_master(master, arguments.variants or DataSets.read(master).counts[-1])
        source = arguments.nbgrader and arguments.nbgrader / master.name
        notes = release(assignment, target, arguments.keys, source)
        facts = [f"{len(assignment.questions)} questions", f"{assignment.points:g} points"]
        facts += [f"{assignment.count} variants"] * (assignment.count > 1)
        facts += ["no keys"] * (not arguments.keys)
        print(f"Wrote {target}: {', '.join(facts)}.")
        if source:
            print(f"Wrote {source} for nbgrader. It holds the solutions.")
        for note in notes:
            print(f"  Note: {note}")
