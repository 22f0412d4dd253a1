"""Screenshot every slide of a notebook at 1280x720, and report those that do not fit.

Usage: python -m tests.browser.slides NOTEBOOK [NOTEBOOK ...] [--out FOLDER] [--dark]
"""

import argparse
import sys
from pathlib import Path

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from tests.browser.lab import start_lab

# The indices of the cells that the class can see, once they have faded in.
SHOWN = """() => [...document.querySelectorAll(".jp-Deck .jp-Cell")].flatMap((cell, index) =>
    cell.checkVisibility({visibilityProperty: true}) && cell.offsetHeight
        && getComputedStyle(cell).opacity === "1" ? [index] : [])"""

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


def slide_cells(cells):
    """The indices of the cells on each slide, from the notebook's metadata."""
    slides = []
    for index, cell in enumerate(cells):
        kind = cell["metadata"].get("slideshow", {}).get("slide_type")
        if kind in ("slide", "subslide") or not index:
            slides.append([])
        if kind not in ("skip", "notes"):
            slides[-1].append(index)
    return slides


def press_cards_icon(notebook):
    notebook.page.locator("[data-command='deck:toggle']:visible").click()


def expect_slide(notebook, indices):
    """Wait until just these cells are on the screen."""
    try:
        notebook.page.wait_for_function(
            f"want => String(({SHOWN})()) === String(want)", arg=indices
        )
    except PlaywrightTimeout:
        pytest.fail(f"Expected cells {indices}, but {notebook.page.evaluate(SHOWN)} are shown.")


def present(notebook):
    """Just after Run All, page through the slides as the guide says. Yield each one's faults."""
    press_cards_icon(notebook)
    for indices in slide_cells(notebook.cells()):
        expect_slide(notebook, indices)
        yield indices[0], notebook.page.evaluate(FAULTS)
        notebook.page.keyboard.press("PageDown")
    notebook.page.keyboard.press("Escape")
    notebook.page.locator(".jp-Deck-Remote").wait_for(state="detached")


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
                    print(f"{picture} (from cell {index}): {'; '.join(faults) or 'fits'}")
                    all_fit = all_fit and not faults
    return 0 if all_fit else 1


if __name__ == "__main__":
    sys.exit(main())
