"""Every thing to try can be done in its handout, and shows what the notebook shows."""

import pytest
from playwright.sync_api import expect

import bayesgrid as bg
from tests.browser.explorer_page import ExplorerPage
from tests.browser.handout import PHONE, open_handout
from tests.lectures.lecture_files import PATHS, number_of, read, run
from tests.lectures.test_quoted_numbers import WALKS, explorer_index, without_pictures

SHOWS = """(picture, svg) => {
    const expected = Object.assign(document.createElement("div"), { innerHTML: svg });
    return picture.isEqualNode(expected.firstChild);
}"""


def explorer_cells(cells):
    return [i for i, cell in enumerate(cells) if cell.source.startswith("bg.explore.")]


def copy_setting(name, explorer, on_page):
    """Type or press on the page what one of the notebook's controls now shows."""
    control = explorer._controls[name]
    text, label = control.labels[control.position], control.widget.description
    if control.is_slider:
        on_page.type(label, text)
        expect(on_page.readout(label)).to_have_text(text)
    else:
        on_page.box.get_by_role("radio", name=text, exact=True).tap()


@pytest.mark.parametrize(("number", "name"), WALKS)
def test_each_thing_to_try_gives_the_notebooks_sentence_and_picture(lab, handouts, number, name):
    cells, namespace = read(number), {}
    at = explorer_index(cells, name)
    run(without_pictures(cells[:at]), namespace)
    explorer = eval(cells[at].source, namespace)
    (path,) = handouts.glob(f"{number}-*.html")
    with open_handout(lab, path, **PHONE) as handout:
        on_page = ExplorerPage(handout, explorer_cells(cells).index(at))
        for settings, _ in [({}, ""), *(stop for stops in WALKS[number, name] for stop in stops)]:
            explorer.set(**settings)
            for control in settings:
                copy_setting(control, explorer, on_page)
            expect(on_page.caption).to_have_text(explorer.scene.caption)
            assert on_page.picture.evaluate(SHOWS, bg.plot.to_svg(explorer.scene)), explorer
            assert on_page.caption.evaluate("p => p.scrollHeight <= p.clientHeight")
    explorer.close()


@pytest.mark.parametrize("path", PATHS, ids=number_of)
def test_every_explorer_works_in_a_page_of_under_3_mb(lab, handouts, path):
    page = handouts / f"{path.stem}.html"
    assert page.stat().st_size < 3e6
    with open_handout(lab, page) as handout:
        count = len(explorer_cells(read(path.stem)))
        expect(handout.page.locator(".bg-picture > svg:visible")).to_have_count(count)
        expect(handout.page.locator(".still:visible")).to_have_count(0)
