"""Screenshot every slide of a notebook at 1280x720, and report those that do not fit.

Usage: python -m tests.browser.slides NOTEBOOK [NOTEBOOK ...] [--out FOLDER] [--dark]
"""

import argparse
import sys
from pathlib import Path

from tests.browser.lab import start_lab

# What is wrong with the slide on the screen, in words.
FAULTS = """() => {
    const faults = new Set();
    const cells = [...document.querySelectorAll(".jp-deck-mod-onscreen")];
    const boxes = cells.map(cell => cell.getBoundingClientRect());
    const height = Math.max(...boxes.map(b => b.bottom)) - Math.min(...boxes.map(b => b.top));
    if (height > innerHeight) faults.add(`${Math.ceil(height - innerHeight)} px too tall`);

    const scrolling = ".cm-scroller, .jp-OutputArea-output, .jp-RenderedMarkdown, .bg-caption";
    for (const node of cells.flatMap(cell => [...cell.querySelectorAll(scrolling)])) {
        const name = node.classList[node.classList.length - 1];
        if (node.scrollWidth > node.clientWidth + 2) faults.add(`${name} is too wide`);
        if (node.matches(".bg-caption") && node.scrollHeight > node.clientHeight + 2)
            faults.add("an explorer's sentence is cut off");
    }

    const remote = document.querySelector(".jp-Deck-Remote").getBoundingClientRect();
    const covered = b => b.width && b.right > remote.left && b.bottom > remote.top;
    for (const cell of cells) {
        const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) {
            const range = document.createRange();
            range.selectNode(texts.currentNode);
            if (texts.currentNode.parentElement.checkVisibility()
                && [...range.getClientRects()].some(covered))
                faults.add("text lies under the slide controls");
        }
    }
    return [...faults];
}"""


def slide_ends(cells):
    """The index of each slide's last cell, at which all of its fragments show."""
    ends = []
    for index, cell in enumerate(cells):
        kind = cell["metadata"].get("slideshow", {}).get("slide_type")
        if kind in ("slide", "subslide") or (not ends and kind not in ("skip", "notes")):
            ends.append(index)
        elif kind not in ("skip", "notes"):
            ends[-1] = index
    return ends


def present(notebook):
    """Enter slide mode and show each slide in turn, yielding its last cell and its faults."""
    notebook.select(0)
    notebook.command("deck:start")
    notebook.page.locator(".jp-Deck-Remote").wait_for()
    for index in slide_ends(notebook.cells()):
        notebook.select(index)
        notebook.page.wait_for_timeout(250)  # cells fade in
        yield index, notebook.page.evaluate(FAULTS)
    notebook.command("deck:stop")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("notebooks", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, default=Path("build/slides"))
    parser.add_argument("--dark", action="store_true")
    arguments = parser.parse_args()
    all_fit = True
    with start_lab() as lab:
        for path in arguments.notebooks:
            for old in arguments.out.glob(f"{path.stem}-[0-9][0-9].png"):
                old.unlink()
            with lab.open(path, dark=arguments.dark) as notebook:
                notebook.run_all()
                for number, (index, faults) in enumerate(present(notebook), start=1):
                    picture = arguments.out / f"{path.stem}-{number:02}.png"
                    notebook.page.screenshot(path=picture)
                    print(f"{picture} (ends at cell {index}): {'; '.join(faults) or 'fits'}")
                    all_fit = all_fit and not faults
    return 0 if all_fit else 1


if __name__ == "__main__":
    sys.exit(main())
