"""The `lab`, `course`, `check`, `links`, `handouts` and `site` commands."""

import argparse
from pathlib import Path

from bayesgrid.classroom import course, lab, links
from bayesgrid.common.own_course import OwnCourse


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Add the commands to the `bayesgrid` parser."""
    _add_lab(subparsers)
    _add_course(subparsers)
    _add_check(subparsers)
    _add_links(subparsers)
    _add_handouts(subparsers)
    _add_site(subparsers)


def _add_lab(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "lab",
        help="copy the lectures and homework to a folder and open JupyterLab",
        description="Copy the lectures, their data and the homework into DIR, and open the start "
        "notebook in JupyterLab. A file that is already there is never overwritten. "
        "Given a notebook, or in a course of your own, it opens that and copies nothing.",
    )
    parser.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        type=Path,
        help=f"default: ./{lab.DEFAULT_FOLDER}, or this folder if it is a copy or a course",
    )
    parser.add_argument("--copy-only", action="store_true", help="stop before opening JupyterLab")
    parser.add_argument("--no-browser", action="store_true", help="only print the address to open")
    parser.add_argument("--port", type=int, help="default: the first free port from 8888")
    parser.set_defaults(run=_run_lab)


def _run_lab(arguments: argparse.Namespace) -> None:
    if place := lab.place_to_open(arguments.folder):
        folder, start = place
        print(f"Nothing is copied to {folder}", flush=True)
    else:
        own = OwnCourse.around(Path())
        source = own.notebooks if own else course.shipped_folder()
        folder = arguments.folder or lab.default_folder()
        start = course.first_lecture(source) or Path()
        print(lab.copy_course(source, folder), flush=True)
    if not arguments.copy_only:
        browser = not arguments.no_browser
        lab.open_lab(folder, browser=browser, port=arguments.port, start=start.as_posix())


def _add_course(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "course",
        help="start a course of your own, or bring it up to date",
        description="Write a small repository with the notebooks, this version of the kit and the "
        "files that publish them. Run again with a newer kit, it updates what you have not "
        "edited, adds what is new, and lists the corrections that your edited files are missing.",
    )
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new folder, or your course")
    options = parser.add_mutually_exclusive_group()
    options.add_argument(
        "--diff",
        metavar="FILE",
        nargs="*",
        help="only show the corrections that these files are missing (default: all)",
    )
    options.add_argument(
        "--keep",
        metavar="FILE",
        nargs="*",
        help="stop listing the corrections that these files are missing now (default: all)",
    )
    options.add_argument(
        "--restore",
        metavar="FILE",
        nargs="+",
        default=[],
        help="write the kit's version of files that you deleted or moved away",
    )
    parser.set_defaults(run=_run_course)


def _run_course(arguments: argparse.Namespace) -> None:
    from bayesgrid.classroom.own import show_corrections, write_course

    if arguments.diff is not None:
        print(show_corrections(arguments.folder, arguments.diff))
    else:
        print(write_course(arguments.folder, keep=arguments.keep, restore=arguments.restore))


def _add_check(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "check",
        help="see whether the notebooks still give what is saved in them",
        description="Run each notebook under nbval against its saved outputs, and report its dead "
        "links. Text and numbers are compared, and pictures are not.",
    )
    parser.add_argument(
        "notebooks",
        metavar="NOTEBOOK",
        nargs="*",
        type=Path,
        help="default: all of the course that you are in, with later/ and the masters",
    )
    parser.add_argument(
        "--update",
        action="store_true",
        help="save the new outputs, and list the sentences that still quote the old numbers",
    )
    parser.set_defaults(run=_run_check)


def _run_check(arguments: argparse.Namespace) -> int:
    from bayesgrid.classroom.check import check, update

    return 0 if (update if arguments.update else check)(arguments.notebooks) else 1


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


def _add_lecture_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        type=Path,
        help="the folder of lectures (default: your course or copy, or else the kit's own)",
    )
    parser.add_argument(
        "--still",
        action="store_true",
        help="keep the handouts' explorers as still pictures, and run no notebook",
    )


def _add_handouts(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "handouts",
        help="write the lectures as pages that open offline and print",
        description="Write each lecture, with the outputs saved in it, as one HTML page that needs "
        "no network. Lectures with explorers are run, so that their sliders work on the page. "
        "In print, folded answers move to the end of the handout.",
    )
    _add_lecture_options(parser)
    parser.add_argument("--out", type=Path, default=Path("handouts"), help="default: ./handouts")
    parser.set_defaults(run=_run_handouts)


def _run_handouts(arguments: argparse.Namespace) -> None:
    from bayesgrid.classroom.handouts import write_handouts

    folder = arguments.folder or course.nearest_folder()
    index, *pages = write_handouts(folder, arguments.out, still=arguments.still)
    print(f"Wrote {len(pages)} handout{'s' * (len(pages) != 1)}. Open {index}")


def _add_site(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "site",
        help="write a course site whose notebooks run in the browser",
        description="Write a static site: a front page, the handouts, and the lectures and "
        "homework in JupyterLite. It needs the kit's `site` extra.",
    )
    _add_lecture_options(parser)
    parser.add_argument("--out", type=Path, default=Path("site"), help="default: ./site")
    parser.add_argument("--title", default="Bayesian posterior analysis", help="for the front page")
    parser.add_argument(
        "--pyodide",
        metavar="ARCHIVE",
        type=Path,
        help="a Pyodide release to put in the site (default: browsers fetch it from its CDN)",
    )
    parser.set_defaults(run=_run_site)


def _run_site(arguments: argparse.Namespace) -> None:
    from bayesgrid.classroom.site import write_site

    folder, out = arguments.folder or course.nearest_folder(), arguments.out
    write_site(folder, out, title=arguments.title, pyodide=arguments.pyodide, still=arguments.still)
    print(f"Wrote the site to {out}. To try it, open http://127.0.0.1:8000 after running:")
    print(f'  python -m http.server --bind 127.0.0.1 --directory "{out}"')
