"""Every thing to try can be done in its handout, and shows what the notebook shows."""

import pytest
from playwright.sync_api import expect
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import bayesgrid as bg
from tests.browser import other_browsers
from tests.browser.explorer_page import ExplorerPage
from tests.browser.handout import OTHER_BROWSERS, PHONE, open_handout
from tests.lectures.lecture_files import PATHS, number_of, read, run
from tests.lectures.test_quoted_numbers import WALKS, explorer_index, without_pictures

SHOWS = """(picture, svg) => {
    const expected = Object.assign(document.createElement("div"), { innerHTML: svg });
    return picture.isEqualNode(expected.firstChild);
}"""


def explorer_cells(cells):
    return [i for i, cell in enumerate(cells) if cell.source.startswith("bg.explore.")]


def walk(number, name):
    """Yield the notebook's explorer at each setting to try, with the controls that were moved."""
    cells, namespace = read(number), {}
    at = explorer_index(cells, name)
    run(without_pictures(cells[:at]), namespace)
    explorer = eval(cells[at].source, namespace)
    for settings, _ in [({}, ""), *(stop for stops in WALKS[number, name] for stop in stops)]:
        explorer.set(**settings)
        yield explorer, [explorer._controls[moved] for moved in settings]
    explorer.close()


def copy_setting(control, on_page):
    """Type or press on the page what one of the notebook's controls now shows."""
    text, label = control.labels[control.position], control.widget.description
    if control.is_slider:
        on_page.type(label, text)
        expect(on_page.readout(label)).to_have_text(text)
    else:
        on_page.box.get_by_role("radio", name=text, exact=True).tap()


@pytest.mark.parametrize(("number", "name"), WALKS)
def test_each_thing_to_try_gives_the_notebooks_sentence_and_picture(lab, handouts, number, name):
    cells = read(number)
    (path,) = handouts.glob(f"{number}-*.html")
    with open_handout(lab, path, **PHONE) as handout:
        on_page = ExplorerPage(handout, explorer_cells(cells).index(explorer_index(cells, name)))
        for explorer, moved in walk(number, name):
            for control in moved:
                copy_setting(control, on_page)
            expect(on_page.caption).to_have_text(explorer.scene.caption)
            assert on_page.picture.evaluate(SHOWS, bg.plot.to_svg(explorer.scene)), explorer
            assert on_page.caption.evaluate("p => p.scrollHeight <= p.clientHeight")


@pytest.mark.parametrize("name", OTHER_BROWSERS)
def test_other_browsers_give_the_notebooks_sentences(handouts, name):
    with other_browsers.start(name) as driver:
        driver.get((handouts / "04-hypothesis-tests.html").as_uri())
        wait = WebDriverWait(driver, 30)
        caption = wait.until(lambda _: driver.find_element(By.CLASS_NAME, "bg-caption"))
        for explorer, moved in walk("04", "hypothesis"):
            for control in moved:
                path = f"//*[.='{control.widget.description}']/../*[@role='textbox']"
                driver.find_element(By.XPATH, path).click()
                ActionChains(driver).send_keys(
                    control.labels[control.position], Keys.ENTER
                ).perform()
            wait.until(lambda _, sentence=explorer.scene.caption: caption.text == sentence)


@pytest.mark.parametrize("path", PATHS, ids=number_of)
def test_every_explorer_works_in_a_page_of_under_3_mb(lab, handouts, path):
    page = handouts / f"{path.stem}.html"
    assert page.stat().st_size < 3e6
    with open_handout(lab, page) as handout:
        count = len(explorer_cells(read(path.stem)))
        expect(handout.page.locator(".bg-picture > svg:visible")).to_have_count(count)
        expect(handout.page.locator(".still:visible")).to_have_count(0)
