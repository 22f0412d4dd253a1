"""The `bayesgrid` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version

from bayesgrid.classroom import commands as classroom
from bayesgrid.classroom.lab import open_lab
from bayesgrid.homework import commands as homework
from bayesgrid.homework.grade import commands as grading


def build_parser() -> argparse.ArgumentParser:
    """Gather the commands. Each loads its libraries only when it runs."""
    parser = argparse.ArgumentParser(
        prog="bayesgrid",
        description="Teach Bayesian posterior analysis from Jupyter notebooks.",
        epilog="New here? `bayesgrid lab` opens the first lecture.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('bayesgrid')}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    classroom.add_commands(subparsers)
    homework.add_commands(subparsers)
    grading.add_commands(subparsers, open_lab)
    parser.set_defaults(run=lambda _: parser.print_help())
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    arguments = build_parser().parse_args(argv)
    # jsonschema, which nbformat loads, would spend seconds on this optional checker of URLs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        return arguments.run(arguments) or 0
    except (ValueError, OSError) as error:
        print("bayesgrid: error:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
