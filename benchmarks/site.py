"""The course site on loopback: first visits, and a slider drag beside the same in JupyterLab.

Needs playwright, Chromium, and PYODIDE set to a Pyodide archive (see docs/site.md).
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

sys.path.insert(0, str(Path(__file__).parents[1]))

from bayesgrid.classroom import course
from benchmarks.timing import print_header, print_row
from tests.browser.explorer_page import ExplorerPage
from tests.browser.lab import start_lab
from tests.site.visitor import LOOPBACK_ONLY, LiveNotebook, QuietHandler, Visitor, serve

ROOT = Path(__file__).resolve().parents[1]
SCREEN = {"width": 1280, "height": 720}
LATER_LECTURES = ["03-hpdi.ipynb", "05-triangle-prior-grid.ipynb"]
DRAGS, MOVES = 3, 60
# Counts the browser's animation frames, and those that show the picture for the slider's position.
WATCH = """view => {
    window.drag = {frames: 0, current: 0};
    const look = (counts = drag) => requestAnimationFrame(() => {
        counts.frames += 1;
        counts.current += !view.classList.contains("bg-waiting");
        if (counts === drag) look(counts);
    });
    look();
}"""
# The time from the release of the handle until its picture is shown.
CATCH_UP = """view => {
    window.caughtUp = new Promise(done => addEventListener("mouseup", async event => {
        const share = drag.current / drag.frames;
        window.drag = null;
        while (view.classList.contains("bg-waiting")) await new Promise(requestAnimationFrame);
        done([share, performance.now() - event.timeStamp]);
    }, {capture: true, once: true}));
}"""


class CountingHandler(QuietHandler):
    sent = 0

    def copyfile(self, source, target):
        CountingHandler.sent += os.fstat(source.fileno()).st_size
        super().copyfile(source, target)


def new_student(lab):
    """With a profile on disk, as a student has: a private one cannot cache the large files."""
    return Visitor(
        lab.browser.browser_type.launch_persistent_context(
            mkdtemp(dir=lab.home),
            executable_path=shutil.which("chromium"),
            args=[LOOPBACK_ONLY],
            viewport=SCREEN,
        )
    )


def visit(student, address, name, label):
    """Press a handout's button and Run All. Stop the clock when a slider has changed a picture."""
    button = student.visit(f"{address}/{Path(name).stem}.html").locator("a.button")
    CountingHandler.sent, start = 0, time.perf_counter()
    notebook = LiveNotebook(button)
    opened = time.perf_counter() - start
    notebook.run_all()
    explorer = ExplorerPage(notebook)
    explorer.box.get_by_role("slider").first.press("End")
    explorer.wait_until_settled()
    live = time.perf_counter() - start
    megabytes = CountingHandler.sent / 1e6
    print_row(f"{Path(name).stem}, {label}", f"{opened:.1f}", f"{live:.1f}", f"{megabytes:.0f}")
    return notebook


def drag(notebook):
    """Drag the first slider over a quarter of its track in a second, in a new explorer."""
    notebook.run_all()
    explorer, page = ExplorerPage(notebook), notebook.page
    handle = explorer.box.get_by_role("slider").first
    handle.hover()
    box, track = handle.bounding_box(), explorer.box.locator(".noUi-base").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    reach = track["width"] / 4 * (1 if x < track["x"] + track["width"] / 2 else -1)
    first = explorer.view.get_attribute("data-key")
    page.mouse.down()
    explorer.view.evaluate(WATCH)
    explorer.view.evaluate(CATCH_UP)
    start = time.perf_counter()
    for move in range(1, MOVES + 1):
        page.mouse.move(x + reach * move / MOVES, y)
        time.sleep(max(0, start + move / MOVES - time.perf_counter()))
    page.mouse.up()
    result = page.evaluate("caughtUp")
    assert explorer.view.get_attribute("data-key") != first, "The drag missed the slider."
    return result


def main(archive):
    with TemporaryDirectory() as folder:
        options = f'OPTIONS=--still --out "{folder}"'
        make = ["make", "--silent", "site", f"PYODIDE={archive}", options]
        subprocess.run(make, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
        with serve(folder, CountingHandler) as address, start_lab() as lab:
            print_header("lecture and visit", "open, s", "explorer live, s", "fetched, MB")
            for name in LATER_LECTURES:
                with (student := new_student(lab)).context:
                    visit(student, address, name, "first")
            student = new_student(lab)
            visit(student, address, course.START, "first").page.close()
            lite = visit(student, address, course.START, "second")
            with lab.open(course.shipped_folder() / course.START) as served:
                turns = [(drag(lite), drag(served)) for _ in range(DRAGS)]
            student.context.close()
    assert student.outside_requests == []
    print()
    print_header("a drag of one second", "time with the right picture", "lag at release, ms")
    for name, drags in zip(("the site", "JupyterLab"), zip(*turns, strict=True), strict=True):
        shares, lags = zip(*drags, strict=True)
        print_row(name, f"{median(shares):.0%}", f"{median(lags):.0f}")


if __name__ == "__main__":
    if os.environ.get("PYODIDE"):
        main(Path(os.environ["PYODIDE"]).resolve())
    else:
        print("Skipped: set PYODIDE to a Pyodide archive.")
