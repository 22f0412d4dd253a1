"""An instructor's own explorer in a handout. Its sentence repeats its controls."""

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from bayesgrid.cli import main
from bayesgrid.common.kernel import OwnPython
from tests.browser import other_browsers
from tests.browser.explorer_page import ExplorerPage
from tests.browser.handout import OTHER_BROWSERS, PHONE, open_handout

MARKUP = "</script></text><b>bold</b> & {{ 1 }} <!--"
LECTURE = f"""
import bayesgrid as bg
from ipywidgets import *

def scene(x, sentence):
    panel = bg.plot.Panel([bg.plot.Label(x, 0.5, sentence)], (0, 1), (0, 1))
    return bg.plot.Scene([panel], alt=sentence, caption=sentence)

def draw(x, n, kind):
    if n == 3:
        raise ValueError({MARKUP!r})
    return scene(x, f"{{x}} {{n}} {{kind}}")

controls = dict(
    x=FloatSlider(0.3, max=1, step=0.05, readout_format=".1f"),
    n=IntSlider(1, max=3),
    kind=ToggleButtons(options=["free", "fixed"]),
)
fixed = dict(x=lambda values: values["kind"] == "fixed")
display(bg.explore.Explorer(draw, controls, bg.explore.Drag("x"), disabled=fixed))

controls = dict(
    menu=Dropdown(options=["plain", {MARKUP!r}], description={MARKUP!r}),
    radio=RadioButtons(options=["a", "b"], value="b"),
    check=Checkbox(True),
    toggle=ToggleButton(description="$\\\\mu$"),
)
bg.explore.Explorer(lambda **values: scene(0.5, " ".join(map(str, values.values()))), controls)
"""
PROSE = "<script>document.title = 'ran'</script>\n\n" + "Text.\n\n" * 40


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    notebook = new_notebook(cells=[new_code_cell(LECTURE), new_markdown_cell(PROSE)])
    NotebookClient(notebook, kernel_name="python3", kernel_manager_class=OwnPython).execute()
    nbformat.write(notebook, folder / "1.ipynb")
    assert main(["handouts", str(folder), "--out", str(folder)]) == 0
    assert main(["handouts", str(folder), "--out", str(folder / "still"), "--still"]) == 0
    return folder


@pytest.fixture
def handout(lab, folder):
    with open_handout(lab, folder / "1.html") as handout:
        yield handout


def test_keys_move_a_slider_and_the_height_holds(handout):
    explorer = ExplorerPage(handout)
    height = explorer.height
    for key, sentence in [("ArrowRight", "0.35 1 free"), ("End", "1.0 1 free")]:
        explorer.slider("x").press(key)
        expect(explorer.caption).to_have_text(sentence)
    expect(explorer.slider("x")).to_have_attribute("aria-valuetext", "1.0")
    explorer.slider("n").press("End")
    expect(explorer.problem).to_have_text(MARKUP)
    assert explorer.height == height
    explorer.slider("n").press("Home")
    expect(explorer.caption).to_have_text("1.0 0 free")
    expect(explorer.problem).to_be_hidden()


def test_a_typed_value_goes_to_the_nearest_stop_and_nonsense_snaps_back(handout):
    explorer = ExplorerPage(handout)
    explorer.slider("x").press("Tab")
    handout.page.keyboard.type("0,74\n")
    expect(explorer.caption).to_have_text("0.75 1 free")
    for typed, then in [("0.76", "Enter"), ("many", "Enter"), ("0.1", "Escape")]:
        explorer.type("x", typed, then)
        expect(explorer.readout("x")).to_have_text("0.8")
        expect(explorer.caption).to_have_text("0.75 1 free")


def test_after_a_drag_an_arrow_key_moves_the_same_slider(handout):
    explorer = ExplorerPage(handout)
    explorer.drag((0.5, 0.5), (0.8, 0.5))
    handout.page.keyboard.press("ArrowLeft")
    expect(explorer.caption).to_have_text("0.75 1 free")


def test_a_grey_slider_cannot_be_moved(handout):
    explorer = ExplorerPage(handout)
    explorer.box.get_by_role("radio", name="fixed").click()
    expect(explorer.slider("x")).to_be_disabled()
    expect(explorer.readout("x").locator("..")).to_have_css("opacity", "0.35")
    expect(explorer.readout("x")).to_have_attribute("contenteditable", "false")
    explorer.drag((0.9, 0.5))
    explorer.box.get_by_role("radio", name="free").click()
    expect(explorer.caption).to_have_text("0.3 1 free")
    expect(explorer.slider("x")).to_be_enabled()


def test_a_finger_drags_sideways_and_scrolls_upwards(lab, folder):
    with open_handout(lab, folder / "1.html", **PHONE) as handout:
        explorer, page = ExplorerPage(handout), handout.page
        screen = page.context.new_cdp_session(page)

        def swipe(*points):
            for index, pixel in enumerate(explorer.pixels(points)):
                touch = {"x": pixel["x"], "y": pixel["y"]}
                kind = "touchMove" if index else "touchStart"
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [touch]})
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        swipe((0.3, 0.5), (0.5, 0.5), (0.7, 0.5))
        expect(explorer.caption).to_have_text("0.7 1 free")
        top = explorer.box.bounding_box()["y"]
        swipe((0.2, 0.1), (0.2, 0.5), (0.2, 0.9))
        assert explorer.box.bounding_box()["y"] < top
        expect(explorer.caption).to_have_text("0.7 1 free")


def test_menus_and_switches_work_and_text_stays_text(handout):
    explorer = ExplorerPage(handout, 1)
    expect(explorer.caption).to_have_text("plain b True False")
    explorer.box.get_by_label(MARKUP).select_option(label=MARKUP)
    explorer.box.get_by_role("radio", name="a", exact=True).click()
    for switch in explorer.box.get_by_role("checkbox").all():
        switch.click()
    expect(explorer.caption).to_have_text(f"{MARKUP} a False True")
    expect(explorer.picture).to_contain_text(MARKUP)
    expect(explorer.box.locator(".widget-label .math")).to_have_count(1)
    expect(explorer.box.locator("b")).to_have_count(0)
    assert handout.page.title() == "1"


@pytest.mark.parametrize(("scripts", "media"), [(False, "screen"), (True, "print")])
def test_with_scripts_off_and_in_print_it_is_the_still_page(lab, folder, scripts, media):
    pictures = []
    for path in folder / "1.html", folder / "still/1.html":
        with open_handout(lab, path, java_script_enabled=scripts) as handout:
            handout.page.emulate_media(media=media)
            expect(handout.page.locator(".still img:visible")).to_have_count(2)
            pictures.append(handout.page.screenshot(full_page=True))
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize("name", OTHER_BROWSERS)
def test_other_browsers(folder, name):
    with other_browsers.start(name) as driver:

        def find(selector):
            return driver.find_element(By.CSS_SELECTOR, selector)

        def shows(sentence):
            WebDriverWait(driver, 30).until(lambda _: find(".bg-caption").text == sentence)

        driver.get((folder / "1.html").as_uri())
        shows("0.3 1 free")
        assert not find(".still").is_displayed()
        find("[type=range]").send_keys(Keys.ARROW_RIGHT)
        shows("0.35 1 free")
        ActionChains(driver).click(find(".widget-readout")).send_keys("3/4", Keys.ENTER).perform()
        shows("0.75 1 free")
        stage = find(".bg-stage")
        driver.execute_script("arguments[0].scrollIntoView()", stage)
        ActionChains(driver).drag_and_drop_by_offset(stage, 385, 0).perform()
        ActionChains(driver).send_keys(Keys.ARROW_LEFT).perform()
        shows("0.95 1 free")
        find(".jupyter-button [value='1']").click()
        shows("0.95 1 fixed")
        assert not find("[type=range]").is_enabled()
