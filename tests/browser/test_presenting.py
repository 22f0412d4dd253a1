"""Presenting, with only the menus, buttons, keys and mouse that docs/teaching.md names."""

import pytest
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from tests.browser.explorer_page import ExplorerPage
from tests.browser.rehearsal import NEW_SLIDE
from tests.browser.slides import expect_slide, press_cards_icon, slide_cells
from tests.lectures.lecture_files import PATHS, read

START = read("00")
SLIDES = slide_cells(START)


def slide_with(text):
    return next(n for n, slide in enumerate(SLIDES) if any(text in START[i].source for i in slide))


PREDICTION, EXPLORER, RECAP = map(slide_with, ["Predict, then see", "bg.explore.", "## Recap"])


@pytest.fixture(scope="module")
def shared(lab):
    with lab.open(PATHS[0]) as notebook:
        notebook.run_all()
        yield notebook


@pytest.fixture
def lecture(shared):
    yield shared
    if shared.page.locator(".jp-Deck-Remote").count():
        leave(shared)


def cell(notebook, index):
    return notebook.page.locator(".jp-Notebook:visible .jp-Cell").nth(index)


def click_beside(notebook, index):
    cell(notebook, index).locator(".jp-InputPrompt").click(position={"x": 3, "y": 3})


def start_at(notebook, slide):
    click_beside(notebook, SLIDES[slide][0])
    press_cards_icon(notebook)
    expect_slide(notebook, SLIDES[slide])


def press(notebook, key, slide):
    notebook.page.keyboard.press(key)
    expect_slide(notebook, slide)


def leave(notebook):
    notebook.page.keyboard.press("Escape")
    expect(notebook.page.locator(".jp-Deck-Remote")).to_have_count(0)


def test_a_skipped_cell_starts_on_a_slide_beside_it_and_each_key_moves(lecture):
    click_beside(lecture, SLIDES[1][0] - 1)
    press_cards_icon(lecture)
    expect_slide(lecture, SLIDES[1])
    for forward, back in [
        ("PageDown", "PageUp"),
        ("Space", "Shift+Space"),
        ("ArrowRight", "ArrowLeft"),
    ]:
        press(lecture, forward, SLIDES[2])
        press(lecture, back, SLIDES[1])


def test_a_clicker_turns_whole_slides_even_from_inside_a_code_cell(lecture):
    start_at(lecture, EXPLORER)
    cell(lecture, SLIDES[EXPLORER][-1]).locator(".cm-content").click()
    press(lecture, "PageDown", SLIDES[EXPLORER + 1])
    press(lecture, "PageUp", SLIDES[EXPLORER])
    press(lecture, "PageUp", SLIDES[EXPLORER - 1])


def test_the_keys_work_after_a_click_in_any_margin(lecture):
    start_at(lecture, 1)
    for x, y in [(640, 8), (640, 680), (8, 450), (1272, 450), (36, 360), (1240, 360)]:
        lecture.page.mouse.click(x, y)
        press(lecture, "Space", SLIDES[2])
        press(lecture, "ArrowLeft", SLIDES[1])


@pytest.mark.parametrize("as_slides", [True, False], ids=["as slides", "as a notebook"])
def test_a_prediction_opens_only_the_choice_that_is_asked_for(lecture, as_slides):
    before, prediction = lecture.cells(), cell(lecture, SLIDES[PREDICTION][0])
    start_at(lecture, PREDICTION) if as_slides else click_beside(lecture, SLIDES[PREDICTION][0])
    for letter, choice in zip("ab", prediction.locator("details").all(), strict=False):
        for is_open in (True, False):
            lecture.page.keyboard.press(letter)
            expect(choice).to_have_js_property("open", is_open)
    prediction.locator("summary").last.dblclick()
    lecture.page.keyboard.press("Enter")
    expect(prediction.locator(".cm-content")).to_be_hidden()
    assert lecture.cells() == before


def test_letters_change_no_cell_but_can_be_typed_into_code(lecture):
    start_at(lecture, EXPLORER)
    before, code = lecture.cells(), cell(lecture, SLIDES[EXPLORER][-1]).locator(".cm-content")
    lecture.page.keyboard.type("abddxy1")
    assert lecture.cells() == before
    code.click()
    lecture.page.keyboard.type(" # a b")
    expect(code).to_contain_text(" # a b")
    lecture.page.keyboard.press("Escape")


def test_after_a_drag_the_arrows_move_the_slider_and_the_clicker_the_slides(lecture):
    start_at(lecture, EXPLORER)
    explorer, mouse = ExplorerPage(lecture), lecture.page.mouse
    slider = explorer.slider("prior mean")
    box = slider.bounding_box()
    mouse.move(box["x"] + 5, box["y"] + 5)
    mouse.down()
    mouse.move(box["x"] + 40, box["y"] - 60, steps=3)
    mouse.up()
    expect(slider).to_be_focused()
    explorer.wait_until_settled()
    dragged = explorer.view.get_attribute("data-key")
    press(lecture, "ArrowLeft", SLIDES[EXPLORER])
    expect(explorer.view).not_to_have_attribute("data-key", dragged)
    press(lecture, "ArrowRight", SLIDES[EXPLORER])
    expect(explorer.view).to_have_attribute("data-key", dragged)
    press(lecture, "PageDown", SLIDES[EXPLORER + 1])
    expect(explorer.view).to_have_attribute("data-key", dragged)


def test_a_prediction_can_be_unlocked_edited_locked_and_copied(lecture):
    page, prediction = lecture.page, cell(lecture, SLIDES[slide_with("a closed mind")][0])
    prediction.get_by_role("heading").click()
    page.get_by_title("Property Inspector").click()
    page.get_by_text("Common Tools").click()
    editable = page.locator(".jp-NotebookTools select", has_text="Read-Only")
    editable.select_option(label="Editable")
    prediction.get_by_role("heading").dblclick()
    page.keyboard.press("Control+End")
    page.keyboard.type("\n\nAsk a neighbour.")
    page.keyboard.press("Shift+Enter")
    expect(prediction.locator("p", has_text="Ask a neighbour.")).to_be_visible()
    prediction.get_by_role("heading").click()
    editable.select_option(label="Read-Only")
    page.get_by_title("Property Inspector").click()
    prediction.get_by_role("heading").dblclick()
    expect(prediction.locator(".cm-content")).to_be_hidden()
    for item, copies in [("Copy Cell", 1), ("Paste Cell Below", 2), ("Undo Cell Operation", 1)]:
        lecture.menu("Edit", item)
        expect(page.locator("p", has_text="Ask a neighbour.")).to_have_count(copies)


def test_a_cell_added_for_an_exercise_stays_off_the_recap(lecture):
    click_beside(lecture, len(START) - 1)
    lecture.page.locator("[data-command='notebook:insert-cell-below']:visible").first.click()
    start_at(lecture, RECAP)
    press(lecture, "PageDown", [*SLIDES[-1], len(START)])


def test_answers_opened_in_rehearsal_are_closed_by_a_new_start_and_by_home(lecture):
    opened = lecture.page.locator(".jp-Notebook details[open]")
    start_at(lecture, PREDICTION)
    lecture.page.keyboard.press("a")
    expect(opened).to_have_count(1)
    leave(lecture)
    start_at(lecture, PREDICTION)
    expect(opened).to_have_count(0)
    lecture.page.keyboard.press("b")
    expect(opened).to_have_count(1)
    press(lecture, "Home", SLIDES[0])
    expect(opened).to_have_count(0)


def test_a_text_slide_stays_rendered(lecture):
    start_at(lecture, RECAP)
    recap = cell(lecture, SLIDES[RECAP][0])
    recap.get_by_role("heading").dblclick()
    lecture.page.keyboard.press("Enter")
    expect(recap.locator(".cm-content")).to_be_hidden()
    press(lecture, "ArrowLeft", SLIDES[RECAP - 1])


@pytest.mark.parametrize(("forward", "back"), [("PageDown", "PageUp"), ("ArrowRight", "ArrowLeft")])
def test_a_clicker_reaches_both_ends_of_a_tall_slide(lab, forward, back):
    steps = "\n\n".join(f"Step {number}" for number in range(24))
    texts = ["# Before", f"# Tall\n\n<details><summary>Answer</summary>\n\n{steps}\n\n</details>"]
    cells = [new_markdown_cell(text, metadata=NEW_SLIDE) for text in [*texts, "# After"]]
    with lab.open(lab.write(*cells)) as lecture:
        page = lecture.page
        press_cards_icon(lecture)
        expect_slide(lecture, [0])
        press(lecture, forward, [1])
        page.get_by_text("Answer", exact=True).click()
        expect(page.get_by_text("Step 23", exact=True)).not_to_be_in_viewport()
        press(lecture, forward, [1])
        expect(page.get_by_text("Step 23", exact=True)).to_be_in_viewport(ratio=1)
        press(lecture, back, [1])
        expect(page.get_by_role("heading", name="Tall")).to_be_in_viewport(ratio=1)
        press(lecture, forward, [1])
        press(lecture, forward, [2])
