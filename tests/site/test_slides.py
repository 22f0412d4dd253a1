"""Presenting from the site, the second time."""

from playwright.sync_api import expect

from tests.browser.explorer_page import ExplorerPage
from tests.browser.rehearsal import NAMES, leave_slides_on_and_return, rehearse_then_teach
from tests.browser.slides import expect_slide, press_cards_icon


def test_a_class_runs_from_lecture_to_lecture_after_the_check(host, student):
    rehearse_then_teach(student.open(host.address, NAMES[0]))


def test_slides_that_were_left_on_are_off_the_next_time(host, student):
    leave_slides_on_and_return(student.open(host.address, NAMES[0]))


def test_on_a_slide_the_arrow_keys_move_a_slider(host, student):
    lecture = student.open(host.address, NAMES[0])
    lecture.type_over(2, "import bayesgrid as bg; bg.explore.hpdi()")
    lecture.run_all()
    explorer = ExplorerPage(lecture)
    press_cards_icon(lecture)
    expect_slide(lecture, [1, 2])
    explorer.box.get_by_role("slider").first.click()
    for key in "ArrowLeft", "ArrowRight", "Home":
        explorer.wait_until_settled()
        before = explorer.view.get_attribute("data-key")
        lecture.page.keyboard.press(key)
        expect(explorer.view).not_to_have_attribute("data-key", before)
        expect_slide(lecture, [1, 2])
