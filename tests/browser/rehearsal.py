"""Three short lectures, and an instructor who rehearses them. For JupyterLab and for the site."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from tests.browser.slides import expect_slide, press_cards_icon

NAMES = ["11-talk.ipynb", "12-talk.ipynb", "13-talk.ipynb"]
NEW_SLIDE = {"slideshow": {"slide_type": "slide"}}
PREDICTION = "<details><summary><b>A.</b> Wider</summary>No.</details>"


def write_talks(folder):
    """Each has three slides: a title, a prediction with some code, and a link to the next."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    for name, following in zip(NAMES, [*NAMES[1:], NAMES[0]], strict=True):
        cells = [
            new_markdown_cell(f"# Talk {name[:2]}", metadata=NEW_SLIDE),
            new_markdown_cell(PREDICTION, metadata=NEW_SLIDE),
            new_code_cell("x = 1", execution_count=1),
            new_markdown_cell(f"[Next]({following})", metadata=NEW_SLIDE),
        ]
        nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), folder / name)
    return folder / NAMES[0]


def rehearse_then_teach(lecture):
    """With the first talk open: try each, present them in a row, and look at each tab again."""
    page = lecture.page

    def shown(selector):
        return page.locator(f".jp-NotebookPanel:visible {selector}")

    def expect_talk(name):
        expect(page.locator(".jp-NotebookPanel:visible")).to_have_count(1)
        expect(shown("h1")).to_contain_text(name[:2])

    for name in NAMES:
        expect_talk(name)
        shown("summary").click()
        shown("a:text('Next')").click()
    expect_talk(NAMES[0])
    box = page.locator(".jp-NotebookPanel:visible").bounding_box()

    press_cards_icon(lecture)
    expect_slide(lecture, [3])
    page.keyboard.press("Home")
    for name in NAMES:
        expect_talk(name)
        expect_slide(lecture, [0])
        expect(shown("details[open]")).to_have_count(0)
        for key, slide in ("Space", [1, 2]), ("PageDown", [3]):
            page.keyboard.press(key)
            expect_slide(lecture, slide)
        if name != NAMES[-1]:
            shown("a:text('Next')").click()
    page.keyboard.press("Escape")

    for name in NAMES:
        page.get_by_role("tab", name=name).click()
        expect_talk(name)
        shown("[data-command='notebook:run-cell-and-select-next']").first.click(trial=True)
        shown("h1").click()
        now = page.locator(".jp-NotebookPanel:visible").bounding_box()
        assert (now["y"], now["height"]) == (box["y"], box["height"])


def leave_slides_on_and_return(lecture):
    page = lecture.page
    address = page.url
    press_cards_icon(lecture)
    expect_slide(lecture, [0])
    page.wait_for_timeout(2000)  # for the settings and the layout to be stored
    page.keyboard.press("PageDown")
    expect_slide(lecture, [1, 2])
    page.on("dialog", lambda leave_page: leave_page.accept())
    page.goto(address)
    lecture.wait_until_loaded()
    expect(page.locator(".jp-Deck")).to_have_count(0)
    expect(page.get_by_role("tab", name=NAMES[0])).to_be_visible()
    press_cards_icon(lecture)
    expect_slide(lecture, [0])
