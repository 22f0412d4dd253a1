"""The live view in JupyterLab, on a small explorer whose sentence repeats its controls."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.explorer_page import ExplorerPage

SET_UP = """
import time
import bayesgrid as bg
from ipywidgets import FloatSlider, IntSlider, SelectionSlider, ToggleButtons

delay, drawn = 0, []

def draw(kind, x, y, size):
    drawn.append(x)
    time.sleep(delay)
    if y == 10:
        raise ValueError("Ten is <b>too high</b>.")
    panel = bg.plot.Panel([bg.plot.Markers([x], [y])], (-1, 1), (0, 10))
    words = " and so on" * 17 if kind == "long" else ""
    return bg.plot.Scene([panel], alt=f"A dot at {x}.", caption=f"{x}, {y}, {size}{words}")

def make(drag="x"):
    controls = {
        "kind": ToggleButtons(options=["short", "long"]),
        "x": FloatSlider(0.3, min=-1, max=1, step=0.01),
        "y": IntSlider(5, min=0, max=10),
        "size": SelectionSlider(options=[("ten", 10), ("a million", 10**6)]),
    }
    off = {"x": lambda values: values["y"] == 0}
    return bg.explore.Explorer(draw, controls, bg.explore.Drag(drag, axis=drag), disabled=off)
"""
SHOW = "explorer = make()\nexplorer"


@pytest.fixture(scope="module")
def shared(lab):
    with lab.open(lab.write(SET_UP, SHOW, "explorer", "make('y')")) as notebook:
        yield notebook


@pytest.fixture
def notebook(shared):
    """Two views of a new explorer, and a third explorer that drags upwards."""
    shared.page.set_viewport_size({"width": 1280, "height": 720})
    shared.run_all()
    expect(shared.page.locator(".bg-picture > svg")).to_have_count(3)
    yield shared
    assert shared.errors == []
    assert shared.complaints() == []
    assert shared.outside_requests == []


@pytest.fixture
def alone(lab):
    with lab.open(lab.write(SET_UP, SHOW)) as notebook:
        notebook.run_all()
        yield notebook


def test_run_all_draws_only_the_opening_frames_and_hides_the_stills(notebook):
    ExplorerPage(notebook).page.wait_for_timeout(500)
    assert notebook.evaluate("drawn") == [0.3, 0.3]
    expect(notebook.page.locator(".jp-OutputArea img")).to_have_count(3)
    expect(notebook.page.locator(".jp-OutputArea img:visible, .bg-still:visible")).to_have_count(0)


def test_the_keyboard_moves_labelled_sliders_in_both_views(notebook):
    first, second = ExplorerPage(notebook), ExplorerPage(notebook, 1)
    first.slider("x").press("ArrowRight")
    second.slider("size").press("End")
    first.slider("y").press("ArrowDown")
    for explorer in (first, second):
        expect(explorer.caption).to_have_text("0.31, 4, 1000000")
        expect(explorer.picture).to_have_accessible_name("A dot at 0.31.")
        expect(explorer.slider("size")).to_have_attribute("aria-valuetext", "a million")
    expect(first.slider("y")).to_be_focused()
    notebook.wait_for("explorer.values == dict(kind='short', x=0.31, y=4, size=10**6)")


def test_a_typed_number_moves_a_stock_slider(notebook):
    explorer = ExplorerPage(notebook)
    for typed, shown in [("0.754", "0.75"), ("−0,5", "−0.50"), ("0.2abc", "−0.50"), ("9", "1.00")]:
        explorer.type("x", typed)
        expect(explorer.readout("x")).to_have_text(shown)
    explorer.type("size", "A million")
    explorer.type("y", "6.8")
    expect(explorer.caption).to_have_text("1.0, 7, 1000000")
    notebook.wait_for("explorer.values == dict(kind='short', x=1, y=7, size=10**6)")


def test_a_number_reached_by_tab_is_replaced_by_what_is_typed(notebook):
    explorer = ExplorerPage(notebook)
    explorer.slider("y").press("Tab")
    notebook.page.keyboard.type("1\n")
    expect(explorer.caption).to_have_text("0.3, 1, 10")


def test_a_disabled_slider_is_grey_and_cannot_be_moved(notebook):
    explorer = ExplorerPage(notebook)
    explorer.type("y", "0")
    expect(explorer.slider("x")).to_be_disabled()
    expect(explorer.readout("x").locator("..")).to_have_css("opacity", "0.35")
    expect(explorer.readout("x")).to_have_attribute("contenteditable", "false")
    explorer.drag((0.9, 0.5))
    explorer.type("y", "1")
    expect(explorer.caption).to_have_text("0.3, 1, 10")
    expect(explorer.slider("x")).to_be_enabled()


def test_after_a_drag_an_arrow_key_moves_the_same_slider(notebook):
    explorer = ExplorerPage(notebook)
    explorer.slider("y").drag_to(explorer.readout("y"))
    notebook.page.keyboard.press("ArrowLeft")
    expect(explorer.caption).to_have_text("0.3, 9, 10")
    explorer.drag((0.5, 0.5), (0.75, 0.5))
    notebook.page.keyboard.press("ArrowRight")
    expect(explorer.caption).to_have_text("0.51, 9, 10")


def test_enter_presses_a_button(notebook):
    explorer = ExplorerPage(notebook)
    explorer.box.get_by_role("button", name="long").press("Enter")
    expect(explorer.caption).to_contain_text("and so on")
    expect(explorer.box.get_by_role("button", pressed=True)).to_have_text("long")


def test_values_set_from_python_reach_both_views(notebook):
    for x in (-0.5, 0.9, -0.5):
        notebook.evaluate(f"explorer.set(x={x}, y=1)")
        for index in (0, 1):
            expect(ExplorerPage(notebook, index).caption).to_have_text(f"{x}, 1, 10")


def test_dragging_moves_the_slider_and_stops_at_its_end(notebook):
    across, up = ExplorerPage(notebook), ExplorerPage(notebook, 2)
    across.drag((0.9, 0.5), (0.5, 0.5), (0.25, 0.2))
    expect(across.caption).to_have_text("-0.5, 5, 10")
    expect(across.slider("x")).to_have_attribute("aria-valuetext", "−0.50")
    notebook.wait_for("explorer.values['x'] == -0.5")
    across.drag((0.5, 0.5), (1.2, 0.5))
    expect(across.caption).to_have_text("1.0, 5, 10")
    up.drag((0.5, 0.5), (0.1, 0.8))
    expect(up.caption).to_have_text("0.3, 8, 10")


def test_a_slow_kernel_still_settles_on_the_last_setting_and_never_blanks(notebook):
    explorer = ExplorerPage(notebook)
    notebook.evaluate("globals().update(delay=0.05)")
    explorer.box.evaluate("""box => {
        window.looks = new Set();
        const look = () => looks.add(`${box.offsetHeight} ${!!box.querySelector("svg")}`);
        new MutationObserver(look).observe(box, {subtree: true, childList: true});
    }""")
    for key in ["Home", "End", "PageDown", "Home", "PageUp", "PageUp", "ArrowRight"]:
        explorer.slider("x").press(key)
    expect(explorer.caption).to_have_text("-0.89, 5, 10")
    notebook.page.wait_for_timeout(1000)
    expect(explorer.caption).to_have_text("-0.89, 5, 10")
    [look] = notebook.page.evaluate("[...looks]")
    assert look.endswith("true")


@pytest.mark.parametrize("width", [420, 640, 1280, 1920])
def test_it_fits_and_keeps_its_height_through_long_sentences_and_errors(notebook, width):
    notebook.page.set_viewport_size({"width": width, "height": max(720, width * 9 // 16)})
    explorer = ExplorerPage(notebook)
    explorer.box.get_by_role("button", name="short").click()
    height = explorer.height
    explorer.box.get_by_role("button", name="long").click()
    expect(explorer.caption).to_contain_text("and so on")
    assert explorer.height == height
    assert explorer.caption.evaluate("p => p.scrollHeight <= p.clientHeight")
    assert explorer.box.evaluate("box => box.scrollWidth <= box.clientWidth")
    explorer.slider("y").press("End")
    expect(explorer.problem).to_have_text("Ten is <b>too high</b>.")
    assert explorer.height == height
    explorer.slider("y").press("ArrowLeft")
    expect(explorer.problem).to_be_hidden()


def test_a_changed_range_is_followed(notebook):
    explorer = ExplorerPage(notebook)
    explorer.slider("y").press("ArrowRight")
    expect(explorer.caption).to_have_text("0.3, 6, 10")
    notebook.evaluate("setattr(explorer.controls['y'], 'min', 2)")
    expect(explorer.slider("y")).to_have_attribute("aria-valuemin", "2.0")
    explorer.slider("y").press("ArrowRight")
    expect(explorer.caption).to_have_text("0.3, 7, 10")


def test_running_the_cells_again_leaves_no_widgets_behind(notebook):
    count = "len(__import__('comm').get_comm_manager().comms)"
    notebook.run_all()  # controls made before bg.explore first loads are kept, once
    before = notebook.evaluate(count)
    notebook.run_all()
    assert notebook.evaluate(count) == before


def test_frames_sent_ahead_outlast_the_kernel_and_then_it_says_so(alone):
    explorer = ExplorerPage(alone)
    explorer.slider("x").focus()
    alone.wait_for("0.9 in drawn")
    expect(explorer.gone).to_be_hidden()
    alone.shut_down_kernel()
    explorer.slider("x").press("ArrowRight")
    expect(explorer.caption).to_have_text("0.31, 5, 10")
    explorer.drag((0.7, 0.5))
    expect(explorer.caption).to_have_text("0.4, 5, 10")
    explorer.slider("x").press("Home")
    expect(explorer.gone).to_be_visible()
    expect(explorer.caption).to_have_css("opacity", "0.1")


def test_a_silent_kernel_is_reported_until_it_answers(alone):
    explorer = ExplorerPage(alone)
    alone.evaluate("globals().update(delay=6)")
    explorer.slider("x").press("Home")
    expect(explorer.gone).to_be_visible()
    expect(explorer.caption).to_have_text("-1.0, 5, 10")
    expect(explorer.gone).to_be_hidden()


def test_it_says_so_after_a_restart_and_works_when_run_again(alone):
    explorer = ExplorerPage(alone)
    alone.restart_kernel()
    explorer.slider("x").press("Home")
    expect(explorer.gone).to_be_visible()
    alone.run_all()
    explorer.slider("x").press("End")
    expect(explorer.caption).to_have_text("1.0, 5, 10")
    expect(explorer.gone).to_be_hidden()


def test_reloading_the_page_shows_the_current_setting(alone):
    explorer = ExplorerPage(alone)
    explorer.slider("x").press("End")
    alone.wait_for("explorer.values['x'] == 1")
    alone.command("docmanager:save")
    alone.load()
    expect(explorer.caption).to_have_text("1.0, 5, 10")
    explorer.slider("x").press("ArrowLeft")
    expect(explorer.caption).to_have_text("0.99, 5, 10")


def test_reopening_shows_the_still_whether_trusted_or_not(lab, alone):
    def check(notebook, trusted):
        assert notebook.cells()[1]["metadata"]["trusted"] is trusted
        output = notebook.page.locator(".jp-OutputArea").last
        expect(output.locator("img")).to_be_visible()
        expect(output.get_by_text("0.3, 5, 10")).to_be_visible()
        expect(output.get_by_text("Run All Cells")).to_be_visible()
        expect(output).not_to_contain_text("widget", use_inner_text=True)
        expect(output).not_to_contain_text("display", use_inner_text=True)

    ExplorerPage(alone)
    alone.command("docmanager:save")
    alone.shut_down_kernel()
    alone.load()
    check(alone, trusted=True)

    saved = nbformat.read(alone.path, as_version=4)
    assert "widgets" not in saved.metadata
    with lab.open(lab.write(*saved.cells, nbformat.v4.new_markdown_cell("Edited."))) as copy:
        check(copy, trusted=False)


def test_the_dark_theme_gets_light_ink_on_no_background(lab):
    with lab.open(lab.write(SET_UP, SHOW), dark=True) as notebook:
        notebook.run_all()
        explorer = ExplorerPage(notebook)
        expect(explorer.picture.locator("text").first).to_have_css("fill", "rgb(255, 255, 255)")
        expect(explorer.picture).to_have_css("background-color", "rgba(0, 0, 0, 0)")
        expect(explorer.caption).to_have_css("color", "rgb(255, 255, 255)")


def test_arrow_keys_move_a_slider_in_slide_mode_and_leave_the_slide_alone(lab):
    slide = {"slideshow": {"slide_type": "slide"}}
    cells = [nbformat.v4.new_code_cell(code, metadata=slide) for code in (SET_UP, SHOW, "3")]
    with lab.open(lab.write(*cells)) as notebook:
        notebook.run_all()
        notebook.command("deck:start")
        notebook.select(1)
        explorer = ExplorerPage(notebook)
        explorer.slider("x").click()
        for key in ["ArrowRight", "ArrowRight", "ArrowUp", "ArrowLeft"]:
            notebook.page.keyboard.press(key)
        expect(explorer.caption).to_have_text("0.32, 5, 10")
        explorer.drag((0.5, 0.5), (0.75, 0.5))
        expect(explorer.caption).to_have_text("0.5, 5, 10")
        expect(explorer.box).to_be_in_viewport(ratio=1)
        notebook.page.keyboard.press("Space")
        expect(explorer.box).to_be_hidden()
        assert notebook.errors == []
