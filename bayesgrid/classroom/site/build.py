"""Put the pages and JupyterLite together."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from bayesgrid.classroom import course
from bayesgrid.classroom.handouts.pages import render_site_pages
from bayesgrid.classroom.lab import copy_course
from bayesgrid.classroom.site.caching import self_checking
from bayesgrid.classroom.site.folder import check_folder, replace_site
from bayesgrid.classroom.site.lite import build_lite

# nbgrader's marks around what `release` takes out.
MASTER_MARK = re.compile(
    rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|(?i:#+ *BEGIN +(SOLUTION|HIDDEN +TESTS))"
)


def write_site(
    folder: Path, out: Path, *, title: str, pyodide: Path | None = None, still: bool = False
) -> None:
    """Write the course in `folder` as a site. `pyodide` is an archive to serve from the site."""
    check_folder(out)
    _refuse_masters(folder)
    pages = render_site_pages(folder, title, still=still)
    with TemporaryDirectory() as scratch:
        contents, built = Path(scratch, "contents"), Path(scratch, "site")
        copy_course(folder, contents)
        build_lite(contents, built / course.LIVE_FOLDER, pyodide, course.extra_packages(folder))
        for name, text in pages.items():
            (built / name).write_text(self_checking(text), encoding="utf-8")
        replace_site(built, out)


def _refuse_masters(folder: Path) -> None:
    for name in course.find(folder, *course.FOR_STUDENTS):
        if MASTER_MARK.search((folder / name).read_bytes()):
            raise ValueError(
                f"{folder / name} is a master, and the site would show its solutions. "
                f"Move it to {folder / 'instructor'}."
            )
