"""A new edition reaches a student whose browser has cached the last, and costs no work."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site.editions import ADDED, HOMEWORK, LECTURE, LINKING, UNCHANGED
from tests.site.visitor import Visitor

FIRST, SECOND = ([f"# {edition} edition", "x = 1", "x = 2"] for edition in ("First", "Second"))
EDITIONS = """from bayesgrid import edition
print(edition.name, open("data/edition.txt").read())"""


def edit(student, host, name, text):
    notebook = student.open(host.address, name)
    notebook.type_over(1, text)
    notebook.wait_for_autosave()
    return notebook


def open_new_version(notebook):
    with notebook.page.expect_navigation():
        notebook.notice().get_by_role("button", name="Open the new version").click()
    notebook.wait_until_open()


def test_the_front_page_and_a_handout_are_the_new_ones(host, student):
    addresses = [host.address, f"{host.address}01-lecture.html"]
    for edition in "First", "Second":
        host.publish(edition)
        for address in addresses:
            expect(student.visit(address).locator("main")).to_contain_text(f"{edition} edition")


def test_an_unedited_notebook_is_simply_the_new_one(host, student):
    lecture = student.open(host.address, LECTURE)
    lecture.run_all()
    lecture.select(2)
    lecture.command("notebook:run-cell-and-select-next")  # This adds an empty cell.
    lecture.wait_for_autosave()
    lecture.reload()
    assert lecture.cells()[2]["execution_count"] == 3, "With no correction, the outputs stay."
    lecture.page.close()

    host.publish("Second")
    lecture = student.open(host.address, LECTURE)
    assert lecture.sources() == SECOND
    expect(lecture.file("01-lecture (my copy).ipynb")).to_have_count(0)
    expect(lecture.notice()).to_have_count(0)
    lecture.page.close()
    assert student.open(host.address, ADDED).sources() == SECOND


def test_an_edited_notebook_offers_the_new_one_with_the_new_kit_and_data(host, student):
    lecture = edit(student, host, LECTURE, EDITIONS)
    lecture.run_all()
    expect(lecture.page.locator(".jp-OutputArea").first).to_contain_text("First kit First data")
    lecture.wait_for_autosave()

    host.publish("Second")
    lecture.reload()
    assert lecture.sources() == [FIRST[0], EDITIONS, FIRST[2]]
    lecture.type_over(2, "typed_last = True")
    open_new_version(lecture)
    assert lecture.sources() == SECOND
    kept = lecture.stored_sources("01-lecture (my copy).ipynb")
    assert kept == [FIRST[0], EDITIONS, "typed_last = True"]

    lecture.type_over(1, EDITIONS)
    lecture.run_all()
    expect(lecture.page.locator(".jp-OutputArea").first).to_contain_text("Second kit Second data")
    expect(lecture.notice()).to_have_count(0)

    with lecture.page.expect_navigation():
        lecture.menu("File", "Get a Fresh Copy")
    lecture.wait_until_open()
    assert lecture.sources() == SECOND
    assert lecture.stored_sources("01-lecture (my copy).ipynb") == kept
    assert lecture.stored_sources("01-lecture (my copy 2).ipynb")[:2] == [SECOND[0], EDITIONS]


@pytest.mark.parametrize("name", [UNCHANGED, LINKING])
def test_a_notebook_that_was_not_corrected_has_no_notice(host, student, name):
    homework = edit(student, host, name, "mine = 1")
    host.publish("Second")
    homework.reload()
    homework.wait_until_idle()
    assert homework.sources()[1] == "mine = 1"
    expect(homework.notice()).to_have_count(0)


def test_another_course_on_the_host_has_its_own_work(host, student):
    edit(student, host, HOMEWORK, "mine = 1").page.close()
    host.publish("First", "other")
    assert student.open(f"{host.origin}/other/", HOMEWORK).sources() == FIRST


def test_work_saved_on_a_site_of_0_2_1_is_still_there(host, browser):
    """The sample is the browser's storage after a visit to the first edition, built by 0.2.1."""
    databases = json.loads(Path(__file__).with_name("storage-0.2.1.json").read_bytes())
    origin = {"origin": host.origin, "localStorage": [], "indexedDB": databases}
    answer = 'answer = "é"; print(answer)'
    host.publish("Second")
    with browser.new_context(storage_state={"origins": [origin]}) as context:
        student = Visitor(context)
        unchanged = student.open(host.address, UNCHANGED)
        unchanged.wait_until_idle()
        assert unchanged.sources()[1] == answer
        expect(unchanged.page.locator(".jp-OutputArea").first).to_have_text("é")
        expect(unchanged.notice()).to_have_count(0)
        assert unchanged.stored("data/ours.csv") == "successes,trials\n7,10\n"
        unchanged.page.close()

        corrected = student.open(host.address, HOMEWORK)
        assert corrected.sources() == [FIRST[0], answer, FIRST[2]]
        open_new_version(corrected)
        assert corrected.sources() == SECOND
        assert corrected.stored_sources("homework/hw1 (my copy).ipynb")[1] == answer
