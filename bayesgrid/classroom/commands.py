"""The `lab`, `links`, `handouts` and `site` commands."""

import argparse
from pathlib import Path

from bayesgrid.classroom import course, lab, links


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Add the four commands to the `bayesgrid` parser."""
    _add_lab(subparsers)
    _add_check(subparsers)
    _add_links(subparsers)
    _add_handouts(subparsers)
    _add_site(subparsers)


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


def _add_site(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "site",
        help="write a course site whose notebooks run in the browser",
        description="Write a static site: a front page, the handouts, and the lectures and "
        "homework in JupyterLite. It needs the kit's `site` extra.",
    )
    _add_lectures_folder(parser)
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
    write_site(folder, out, title=arguments.title, pyodide=arguments.pyodide)
    print(f"Wrote the site to {out}. To try it, open http://127.0.0.1:8000 after running:")
    print(f'  python -m http.server --bind 127.0.0.1 --directory "{out}"')
