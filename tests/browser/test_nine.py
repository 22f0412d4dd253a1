"""The nine explorers as they open with no arguments."""

import pytest
from playwright.sync_api import expect

import bayesgrid as bg
from tests.browser.explorer_page import ExplorerPage

NINE = [name for name in bg.explore.__all__ if name.islower()]


@pytest.fixture(scope="module")
def notebook(lab):
    cells = [f"{name} = bg.explore.{name}()\n{name}" for name in NINE]
    with lab.open(lab.write("import bayesgrid as bg", *cells)) as notebook:
        notebook.run_all()
        yield notebook


@pytest.mark.parametrize(
    ("name", "control"),
    [("estimates", "guess"), ("hpdi", "waterline"), ("hypothesis", "threshold"), ("grid", "peak")],
)
def test_dragging_up_and_to_the_right_raises_the_value(notebook, name, control):
    explorer = ExplorerPage(notebook, NINE.index(name))
    opening = notebook.evaluate(f"{name}.values[{control!r}]")
    explorer.drag((0.5, 0.5), (0.1, 0.02))
    notebook.wait_for(f"bool({name}.values[{control!r}] < {opening})")
    explorer.drag((0.5, 0.5), (0.95, 0.9))
    notebook.wait_for(f"bool({name}.values[{control!r}] > {opening})")


@pytest.mark.parametrize("name", NINE)
def test_the_page_and_python_agree_after_every_control_has_moved(notebook, name):
    explorer = ExplorerPage(notebook, NINE.index(name))
    explorer.try_every_control()
    notebook.wait_for(f"{name}._key == ({explorer.view.get_attribute('data-key')},)")
    frame = notebook.evaluate(f"{name}._render({name}._key)")
    expect(explorer.caption).to_have_text(frame.get("caption", ""))
    assert notebook.errors == notebook.complaints() == notebook.outside_requests == []
