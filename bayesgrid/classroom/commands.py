"""The `lab`, `links` and `handouts` commands."""

import argparse
from pathlib import Path

from bayesgrid.classroom import course, lab, links


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Add the three commands to the `bayesgrid` parser."""
    _add_lab(subparsers)
    _add_links(subparsers)
    _add_handouts(subparsers)


def _add_lab(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "lab",
        help="copy the lectures and homework to a folder and open JupyterLab",
        description="Copy the lectures, their data and the homework into DIR, and open the start "
        "notebook in JupyterLab. A file that is already there is never overwritten.",
    )
    parser.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        type=Path,
        help=f"default: ./{lab.DEFAULT_FOLDER}, or this folder if it is already a copy",
    )
    parser.add_argument("--copy-only", action="store_true", help="stop before opening JupyterLab")
    parser.add_argument("--no-browser", action="store_true", help="only print the address to open")
    parser.add_argument("--port", type=int, help="default: the first free port from 8888")
    parser.set_defaults(run=_run_lab)


def _run_lab(arguments: argparse.Namespace) -> None:
    folder = arguments.folder or lab.default_folder()
    print(lab.copy_course(course.shipped_folder(), folder), flush=True)
    if not arguments.copy_only:
        lab.open_lab(folder, browser=not arguments.no_browser, port=arguments.port)


def _add_links(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "links",
        help="print site, Binder and JupyterHub links to each notebook",
        description="Print, as Markdown, the Binder badge and launch links for each lecture and "
        "homework in your published copy of the repository.",
    )
    parser.add_argument("url", metavar="REPO_URL", nargs="?", help="default: the git remote")
    parser.add_argument(
        "--ref", help="a branch or, without --hub, a tag (default: the default branch)"
    )
    parser.add_argument("--site", metavar="SITE_URL", help="default: the GitHub Pages address")
    parser.add_argument("--hub", metavar="HUB_URL", help="add nbgitpuller links for this hub")
    parser.set_defaults(run=_run_links)


def _run_links(arguments: argparse.Namespace) -> None:
    repository = links.Repository.from_url(arguments.url or links.git_remote(), arguments.ref)
    folder = course.nearest_folder()
    print(links.link_sheet(repository, folder, hub=arguments.hub, site=arguments.site))


def _add_lectures_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        type=Path,
        help="the folder of lectures (default: the copy you are in, or else the kit's own)",
    )


def _add_handouts(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "handouts",
        help="write the lectures as pages that open offline and print",
        description="Write each lecture, with the outputs saved in it, as one HTML page that needs "
        "no network. In print, folded answers move to the end of the handout.",
    )
    _add_lectures_folder(parser)
    parser.add_argument("--out", type=Path, default=Path("handouts"), help="default: ./handouts")
    parser.set_defaults(run=_run_handouts)


def _run_handouts(arguments: argparse.Namespace) -> None:
    from bayesgrid.classroom.handouts import write_handouts

    index, *pages = write_handouts(arguments.folder or course.nearest_folder(), arguments.out)
    print(f"Wrote {len(pages)} handout{'s' * (len(pages) != 1)}. Open {index}")
