"""Time the marking desk in a class of 300, from pressing Enter to the next answer on the screen.

Needs Chromium and playwright. The class has a Canvas roster, so the uploads are kept up too.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from grading import BAYESGRID, MASTER, hand_in, seconds, worked_copy
from playwright.sync_api import sync_playwright
from timing import print_header, print_row

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.browser.desk import open_desk

STUDENTS = 300
MARKS = 25
# From the key to the first frame drawn after the page has changed.
STOPWATCH = """desk => {
    let pressed;
    window.waits = [];
    desk.addEventListener("keydown", (event) => { pressed = event.timeStamp; }, true);
    const drawn = () => setTimeout(() => waits.push(performance.now() - pressed));
    new MutationObserver(() => requestAnimationFrame(drawn))
        .observe(desk, { attributeFilter: ["data-turn"] });
}"""


def graded_class(course: Path) -> Path:
    folder = hand_in(worked_copy(), course / "submitted", STUDENTS)
    rows = [f"Student {n},{1000 + n},s{n},A," for n in range(STUDENTS)]
    header = "Student,ID,SIS Login ID,Section,Homework 1 (4567)"
    (course / "roster.csv").write_text("\n".join([header, *rows]))
    seconds(course, *BAYESGRID, "grade", MASTER, folder, "--out", "out", "--roster", "roster.csv")
    return course / "out"


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        out = graded_class(Path(name))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with open_desk(browser, out) as desk:
            desk.wait_for_reports()
            desk.page.locator(".bg-desk").evaluate(STOPWATCH)
            print_header("pause before each mark, s", "marks", "median, ms", "slowest, ms")
            # The second pause lands each mark while the reports are being rewritten.
            for pause in (0.1, 0.55):
                for _ in range(MARKS):
                    desk.page.wait_for_timeout(1000 * pause)
                    desk.press("Enter", "2")
                desk.wait_for_reports()
                waits = desk.page.evaluate("waits.splice(0)")
                figures = (f"{statistics.median(waits):.0f}", f"{max(waits):.0f}")
                print_row(f"{pause:g}", str(len(waits)), *figures)
        browser.close()


if __name__ == "__main__":
    main()
