"""One visit in Firefox and in WebKit: an edit, an explorer, a reload and a correction."""

from contextlib import ExitStack

import pytest
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser import other_browsers
from tests.site.editions import LECTURE
from tests.site.visitor import PATIENCE

CODE = "; import bayesgrid as bg; bg.explore.hpdi()"


@pytest.fixture(params=other_browsers.NAMES)
def driver(request):
    with ExitStack() as stack:
        try:
            started = stack.enter_context(other_browsers.start(request.param))
        except FileNotFoundError as missing:
            pytest.skip(str(missing))
        yield started


def test_a_student_explores_and_takes_a_correction(host, driver):
    wait = WebDriverWait(
        driver, PATIENCE / 1000, ignored_exceptions=[StaleElementReferenceException]
    )

    def find(selector, text=""):
        def match(_):
            found = driver.find_elements("css selector", selector)
            return next((each for each in found if each.is_displayed() and text in each.text), None)

        return wait.until(match, f"There is no {selector} with {text!r}.")

    driver.get(host.address)
    find(f"a.button[href$='={LECTURE}']").click()
    wait.until_not(lambda _: driver.find_elements("id", "jupyterlab-splash"))
    find(".cm-content", "x = 1").click()
    keys = ActionChains(driver).send_keys(Keys.END, CODE)
    keys.key_down(Keys.SHIFT).send_keys(Keys.ENTER).key_up(Keys.SHIFT).perform()

    slider = find(".bg-explorer [role=slider]")
    picture = find(".bg-explorer [data-key]")
    before = picture.get_attribute("data-key")
    slider.send_keys(Keys.ARROW_LEFT)
    wait.until(lambda _: picture.get_attribute("data-key") != before, "The picture stood still.")
    wait.until_not(lambda _: driver.find_elements("css selector", ".lm-TabBar-tab.jp-mod-dirty"))

    host.publish("Second")
    driver.refresh()
    find(".cm-content", CODE)
    find(".Toastify__toast button", "Open the new version").click()
    find(".jp-Notebook h1", "Second edition")
    find(".jp-DirListing-item", "01-lecture (my copy).ipynb")
