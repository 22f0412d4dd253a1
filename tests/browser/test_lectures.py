"""Every lecture, run and presented in JupyterLab."""

import pytest
from playwright.sync_api import expect

from tests.browser.explorer_page import ExplorerPage
from tests.browser.slides import present
from tests.lectures.lecture_files import PATHS


@pytest.fixture(scope="module", params=PATHS, ids=lambda path: path.stem)
def lecture(lab, request):
    with lab.open(request.param) as notebook:
        notebook.run_all()
        yield notebook


def assert_all_is_well(lecture):
    assert lecture.complaints() == []
    assert lecture.errors == []
    assert lecture.outside_requests == []


def test_run_all_gives_no_error_or_warning(lecture):
    code = [cell for cell in lecture.cells() if cell["cell_type"] == "code"]
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    expect(lecture.page.locator(".jp-OutputArea", has_text="displaying widget")).to_have_count(0)
    expect(lecture.page.locator("mjx-merror")).to_have_count(0)
    assert_all_is_well(lecture)


def test_every_slide_fits(lecture):
    slides = dict(present(lecture))
    assert len(slides) > 3
    assert {first_cell: faults for first_cell, faults in slides.items() if faults} == {}


def test_every_explorer_follows_its_controls(lecture):
    outputs = [output for cell in lecture.cells() for output in cell.get("outputs", [])]
    count = sum(
        "This is a still picture" in str(output.get("data", {}).get("text/plain"))
        for output in outputs
    )
    expect(lecture.page.locator(".bg-explorer")).to_have_count(count)
    for index in range(count):
        ExplorerPage(lecture, index).try_every_control()
    assert_all_is_well(lecture)
