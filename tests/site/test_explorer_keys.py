"""JupyterLite reads a key before a slider does. The keys must still reach the slider."""

from playwright.sync_api import expect

from tests.browser.explorer_page import ExplorerPage
from tests.browser.rehearsal import NAMES


def test_after_run_all_and_a_drag_the_keys_work_the_slider(host, student):
    lecture = student.open(host.address, NAMES[0])
    lecture.type_over(2, "import bayesgrid as bg; bg.explore.update()")
    lecture.run_all()
    explorer, keyboard = ExplorerPage(lecture), lecture.page.keyboard
    readout = explorer.readout("prior mean")
    explorer.slider("prior mean").drag_to(readout)
    expect(readout).to_have_text("0.99")
    for key, value in [("ArrowLeft", "0.98"), ("ArrowLeft", "0.97"), ("ArrowUp", "0.98")]:
        keyboard.press(key)
        expect(readout).to_have_text(value)

    explorer.slider("prior weight").press("Tab")
    keyboard.type("20\n")
    expect(explorer.readout("prior weight")).to_have_text("20")
    expect(explorer.picture).to_be_visible()
