"""The handouts: how long they take to build, and how their explorers behave at phone width.

Needs playwright and Chromium. To skip the build, name a folder of handouts or a site.
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))

from bayesgrid.classroom import course
from bayesgrid.classroom.site.caching import self_checking
from benchmarks.timing import print_header, print_row
from tests.browser.handout import PHONE
from tests.site.visitor import LOOPBACK_ONLY, QuietHandler, serve

SLOW_NETWORK = {
    "offline": False,
    "latency": 40,
    "downloadThroughput": 10e6 / 8,
    "uploadThroughput": 10e6 / 8,
}
SLOWDOWN = 4
# Runs in each new page. It moves the first slider as soon as that shows, and notes the time
# of the screen refresh that follows the new picture.
FIRST_MOVE = """
const refresh = () => new Promise(requestAnimationFrame);
window.step = async (slider, position) => {
    const view = slider.closest(".bg-explorer").querySelector(".bg-view");
    const changed = new Promise(done =>
        new MutationObserver((_, observer) => done(observer.disconnect()))
            .observe(view, { attributeFilter: ["data-key"] }));
    slider.value = position;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await changed;
    view.querySelector("svg").getBoundingClientRect();
};
window.followedAt = (async () => {
    let slider;
    while (!(slider = document.querySelector(".bg-explorer:not([hidden]) [type=range]")))
        await refresh();
    slider.scrollIntoView({ block: "end" });
    await step(slider, slider.value === "0" ? 1 : 0);
    await refresh();
    await refresh();
    return Date.now();
})();
"""
# Takes each slider through its stops, one at each refresh. A step lasts until it is laid out.
SWEEP = """async sliders => {
    const times = [];
    for (const slider of sliders.filter(slider => !slider.disabled)) {
        slider.scrollIntoView({ block: "end" });
        const opening = Number(slider.value);
        for (const position of [...Array(Number(slider.max) + 1).keys(), opening]) {
            if (position === Number(slider.value)) continue;
            await new Promise(requestAnimationFrame);
            const start = performance.now();
            await step(slider, position);
            times.push(performance.now() - start);
        }
    }
    return times;
}"""


class CountingHandler(QuietHandler):
    sent = 0

    def copyfile(self, source, target):
        CountingHandler.sent += Path(source.name).stat().st_size
        super().copyfile(source, target)


def page_memory():
    """The page's process in megabytes: its own memory, then that with the shared libraries."""
    children = psutil.Process().children(recursive=True)
    renderers = [child for child in children if "--type=renderer" in " ".join(child.cmdline())]
    memory = max((child.memory_full_info() for child in renderers), key=lambda each: each.uss)
    return f"{memory.uss / 1e6:.0f} ({memory.rss / 1e6:.0f})"


def visit(chromium, address, name, *, slow):
    """Click a lecture on the front page, in a new profile. Return the row's figures."""
    options = {"executable_path": shutil.which("chromium"), "args": [LOOPBACK_ONLY], **PHONE}
    with (
        TemporaryDirectory() as profile,
        chromium.launch_persistent_context(profile, **options) as context,
    ):
        page = context.pages[0]
        page.goto(address)
        page.add_init_script(FIRST_MOVE)
        if slow:
            tools = context.new_cdp_session(page)
            tools.send("Network.enable")
            tools.send("Network.emulateNetworkConditions", SLOW_NETWORK)
            tools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        CountingHandler.sent = 0
        link = page.locator(f"a[href='{name}']").first
        with page.expect_navigation():
            clicked_at = link.evaluate("link => (link.click(), Date.now())")
        seconds = (page.evaluate("followedAt") - clicked_at) / 1000
        steps = page.locator("[type=range]").evaluate_all(SWEEP)
        return seconds, steps, CountingHandler.sent / 1e6, page_memory()


def measure(folder):
    print_header(
        *("lecture", "click to picture, s", "slowed, s", "fetched, MB", "memory (resident), MB"),
        *("step, ms", "slowest tenth, ms", "slowed step, ms"),
    )
    with serve(folder, CountingHandler) as address, sync_playwright() as playwright:
        for path in sorted(folder.glob("[0-9]*.html")):
            if b"data-frames=" not in path.read_bytes():
                continue
            seconds, steps, fetched, memory = visit(
                playwright.chromium, address, path.name, slow=False
            )
            slow_seconds, slow_steps, *_ = visit(playwright.chromium, address, path.name, slow=True)
            print_row(
                *(path.stem, f"{seconds:.2f}", f"{slow_seconds:.2f}", f"{fetched:.1f}"),
                *(memory, f"{median(steps):.1f}", f"{quantiles(steps, n=10)[-1]:.1f}"),
                f"{median(slow_steps):.1f}",
            )


def main():
    command = [Path(sys.executable).with_name("bayesgrid"), "handouts", course.shipped_folder()]
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run([*command, "--out", folder], check=True, capture_output=True)
        print(f"Building all the handouts took {time.perf_counter() - start:.0f} s.\n")
        for page in Path(folder).iterdir():  # A site adds this to each page.
            page.write_text(self_checking(page.read_text(encoding="utf-8")), encoding="utf-8")
        measure(Path(folder))


if __name__ == "__main__":
    if sys.argv[1:]:
        measure(Path(sys.argv[1]))
    else:
        main()
