"""The live notebook behaves like a page, and says what Python is doing."""

import pytest
from playwright.sync_api import expect

from bayesgrid.classroom import course
from tests.browser.explorer_page import ExplorerPage
from tests.site.editions import HOMEWORK, LECTURE
from tests.site.visitor import Visitor

# The part of the kernel's code that is fetched once a notebook is open.
KERNEL_CODE = "**/pyodide-kernel-extension/static/592.*"


@pytest.fixture
def routed_student(browser):
    """With no service worker, so that a test can hold or cut any request."""
    with browser.new_context(service_workers="block") as context:
        yield Visitor(context)


@pytest.mark.parametrize("width", [1280, 375])
def test_reload_keeps_the_notebook_and_back_leads_to_the_course(host, browser, width):
    with browser.new_context(viewport={"width": width, "height": 720}) as context:
        homework = Visitor(context).open(host.address, HOMEWORK)
        page = homework.page
        homework.reload()
        assert page.url == f"{host.address}live/lab/index.html?path={HOMEWORK}"
        expect(page).to_have_title("hw1.ipynb")
        notebook = page.locator(".jp-Notebook")
        homework.wait_until(lambda: notebook.bounding_box()["width"] > 0.7 * width)
        page.go_back()
        expect(page).to_have_url(host.address)
        homework.load()
        page.get_by_role("link", name="Course").click()
        expect(page).to_have_url(host.address)


def test_the_address_follows_the_notebook_on_the_screen(host, student):
    lab = student.open(host.address, LECTURE)
    lab.file("homework").dblclick()
    lab.file("hw1.ipynb").dblclick()
    expect(lab.page).to_have_url(f"{host.address}live/lab/index.html?path={HOMEWORK}")
    lab.page.go_back()
    expect(lab.page).to_have_url(host.address)


@pytest.mark.parametrize("file", ["scipy-*", "openblas*"])
def test_a_failed_download_says_so_and_a_reload_mends_it(host, routed_student, file):
    routed_student.context.route(f"**/{file}", lambda route: route.abort())
    lab = routed_student.open(host.address, LECTURE)
    lab.type_over(1, "import scipy.linalg; print(scipy.linalg.det([[2, 0], [0, 3]]))")
    lab.menu("Run", "Run All Cells")
    button = lab.notice("could not be downloaded").get_by_role("button", name="Reload")
    button.wait_for()
    routed_student.context.unroute_all()
    with lab.page.expect_navigation():
        button.click()
    lab.wait_until_open()
    lab.run_all()
    expect(lab.page.locator(".jp-OutputArea").first).to_have_text("6.0")


def test_a_download_that_stalls_is_mentioned(host, routed_student):
    routed_student.context.route("**/pyodide.asm.wasm", lambda route: None)
    routed_student.context.clock.install()
    lab = routed_student.open(host.address, LECTURE)
    routed_student.context.clock.fast_forward("01:30")
    expect(lab.notice("still starting").get_by_role("button", name="Reload")).to_be_visible()


def test_a_cell_run_before_there_is_a_kernel_runs_and_interrupt_explains(host, routed_student):
    held = []
    routed_student.context.route(KERNEL_CODE, lambda route: held.append(route))
    lab = routed_student.open(host.address, LECTURE)
    for index, code in enumerate(["x = 6", "print(x * 7, flush=True)\nwhile True: pass"], start=1):
        lab.type_over(index, code)
        lab.page.keyboard.press("Control+Enter")
    expect(lab.page.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(2)
    lab.wait_until(lambda: held)
    (route,) = held
    route.continue_()
    lab.page.locator(".jp-OutputArea", has_text="42").wait_for()

    lab.menu("Kernel", "Interrupt Kernel")
    lab.notice("cannot be interrupted").get_by_role("button", name="Restart").click()
    lab.page.locator(".jp-Dialog").get_by_role("button", name="Confirm").click()
    lab.type_over(2, "print('again')")
    lab.page.keyboard.press("Control+Enter")
    lab.page.locator(".jp-OutputArea", has_text="again").wait_for()


def test_run_all_keeps_the_reader_at_the_start_of_a_lecture(site, student):
    lecture = student.open(site, course.START)
    lecture.run_all()
    ExplorerPage(lecture)
    expect(lecture.page.locator(".jp-Notebook h1")).to_be_in_viewport()
