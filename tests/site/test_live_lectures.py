"""Every lecture, run and presented in JupyterLite."""

import nbformat
import pytest
from playwright.sync_api import expect

from bayesgrid.classroom import course
from tests.browser.explorer_page import ExplorerPage
from tests.browser.slides import present
from tests.site.visitor import Visitor

FOLDER = course.shipped_folder()
LECTURES = course.find(FOLDER, course.LECTURES)


def printed(cells):
    """The text that each code cell shows, a picture's description included."""
    texts = {}
    for cell in cells:
        parts = (
            o.get("text") or o.get("data", {}).get("text/plain", "")
            for o in cell.get("outputs", [])
        )
        texts["".join(cell["source"])] = "".join("".join(part) for part in parts)
    return texts


def move_a_slider(explorer):
    """To both ends, where the kernel must draw a new picture."""
    frames = set()
    for key in "Home", "End":
        explorer.box.get_by_role("slider", disabled=False).first.press(key)
        explorer.wait_until_settled()
        expect(explorer.problem).not_to_contain_text("The picture failed")
        frames.add(explorer.view.get_attribute("data-key"))
    assert len(frames) == 2


@pytest.mark.parametrize("name", LECTURES, ids=lambda name: name.stem)
def test_a_lecture_runs_from_its_handout(name, site, student):
    lecture = student.open(f"{site}{name.stem}.html", name.name)
    lecture.run_all()
    saved, cells = nbformat.read(FOLDER / name, as_version=4).cells, lecture.cells()
    assert lecture.complaints() == []
    assert any(url.endswith("pyodide.asm.wasm") for url in student.requests)

    assert len(list(present(lecture))) > 1
    count = sum("This is a still picture" in text for text in printed(saved).values())
    expect(lecture.page.locator(".bg-explorer")).to_have_count(count)
    for index in range(count):
        move_a_slider(ExplorerPage(lecture, index))
    for picture in lecture.page.locator(".jp-Notebook img").all():
        expect(picture).not_to_have_js_property("naturalWidth", 0)
    assert lecture.errors == []
    assert printed(cells) == printed(saved)


def test_on_a_phone_with_a_slow_network_run_all_is_enough(site, browser):
    with browser.new_context(
        viewport={"width": 375, "height": 740}, service_workers="block"
    ) as phone:
        held, student = [], Visitor(phone)
        # 592 is the part of the kernel's code that is fetched once a notebook is open.
        phone.route("**/pyodide-kernel-extension/static/592.*", lambda route: held.append(route))
        lecture = student.open(site, course.START)
        lecture.menu("Run", "Run All Cells")
        lecture.wait_until(lambda: held)
        (route,) = held
        route.continue_()
        explorer = ExplorerPage(lecture)
        lecture.wait_until_idle()
        assert explorer.box.bounding_box()["width"] > 300
        move_a_slider(explorer)
        assert student.outside_requests == []
