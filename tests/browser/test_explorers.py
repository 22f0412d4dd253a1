"""The kit's explorers as they open with no arguments."""

import pytest
from playwright.sync_api import expect
from scipy import stats

import bayesgrid as bg
from tests.browser.explorer_page import ExplorerPage

NAMES = [name for name in bg.explore.__all__ if name.islower()]


@pytest.fixture(scope="module")
def notebook(lab):
    cells = [f"{name} = bg.explore.{name}()\n{name}" for name in NAMES]
    cells.append("bg.explore.update(bg.Uniform(0.1, 0.9))")
    with lab.open(lab.write("import bayesgrid as bg", *cells)) as notebook:
        notebook.run_all()
        yield notebook


@pytest.mark.parametrize(
    ("name", "control"),
    [("estimates", "guess"), ("hpdi", "waterline"), ("hypothesis", "threshold"), ("grid", "peak")],
)
def test_dragging_up_and_to_the_right_raises_the_value(notebook, name, control):
    explorer = ExplorerPage(notebook, NAMES.index(name))
    opening = notebook.evaluate(f"{name}.values[{control!r}]")
    explorer.drag((0.5, 0.5), (0.1, 0.02))
    notebook.wait_for(f"bool({name}.values[{control!r}] < {opening})")
    explorer.drag((0.5, 0.5), (0.95, 0.9))
    notebook.wait_for(f"bool({name}.values[{control!r}] > {opening})")


def test_a_press_takes_the_nearer_of_two_handles_and_keeps_it(notebook):
    explorer = ExplorerPage(notebook, NAMES.index("prior"))
    explorer.drag((0.62, 0.75), (0.3, 0.75))
    notebook.wait_for("prior.values == {'guess': 0.3, 'below': 0.8, 'trials': 17}")
    explorer.drag((0.78, 0.9), (0.5, 0.9), (0.2, 0.9))
    expect(explorer.problem).to_contain_text("only 50% sure")
    explorer.drag((0.2, 0.9), (0.3, 0.9), (0.6, 0.9))
    notebook.wait_for("prior.values == {'guess': 0.3, 'below': 0.6, 'trials': 17}")
    expect(explorer.problem).to_be_empty()


@pytest.mark.parametrize("name", NAMES)
def test_the_page_and_python_agree_after_every_control_has_moved(notebook, name):
    explorer = ExplorerPage(notebook, NAMES.index(name))
    explorer.try_every_control()
    notebook.wait_for(f"{name}._key == ({explorer.view.get_attribute('data-key')},)")
    frame = notebook.evaluate(f"{name}._live._render({name}._key)")
    expect(explorer.caption).to_have_text(frame.get("caption", ""))
    assert notebook.errors == notebook.complaints() == notebook.outside_requests == []


def test_a_typed_number_moves_the_slider_the_picture_and_python(notebook):
    explorer = ExplorerPage(notebook, NAMES.index("hypothesis"))
    explorer.type("prior mean", "0.5")
    explorer.type("prior weight", "2")
    for typed, shown in [("0.75", "0.75"), ("0,4", "0.40"), (" .613 ", "0.61"), ("3/4", "0.75")]:
        explorer.type("threshold", typed)
        expect(explorer.readout("threshold")).to_have_text(shown)
        expect(explorer.caption).to_contain_text(f"θ ≤ {float(shown)} ")
    expect(explorer.caption).to_contain_text(f"{stats.beta(15, 4).cdf(0.75):.3f}")
    notebook.page.keyboard.press("ArrowRight")
    notebook.wait_for("hypothesis.values['threshold'] == 0.76")

    explorer.type("threshold", "0.3", then=None)
    explorer.caption.click()
    notebook.wait_for("hypothesis.values['threshold'] == 0.3")


@pytest.mark.parametrize(
    ("typed", "then"),
    [("a b dd m", "Enter"), ("0.2.1", "Enter"), ("1/0", "Enter"), (" ", "Tab"), ("0.9", "Escape")],
)
def test_nonsense_snaps_back_and_leaves_the_notebook_alone(notebook, typed, then):
    explorer, cells = ExplorerPage(notebook, NAMES.index("hypothesis")), notebook.cells()
    explorer.type("threshold", "0.5")
    explorer.type("threshold", typed, then)
    expect(explorer.readout("threshold")).to_have_text("0.50")
    expect(explorer.caption).to_contain_text("θ ≤ 0.5 ")
    assert notebook.cells() == cells


@pytest.mark.parametrize(
    ("name", "label", "entries"),
    [
        ("scale", "probability", {"95": "95%", "0.8": "80%", "99 %": "99%"}),
        ("monte_carlo", "draws", {"1,000,000": "1,000,000", "1e4": "10,000", "2 100": "2,000"}),
        ("update", "rule out above", {"0.6": "0.60", "Nothing": "nothing", "-3": "0.05"}),
    ],
)
def test_numbers_are_read_as_people_type_them(notebook, name, label, entries):
    explorer = ExplorerPage(notebook, NAMES.index(name))
    for typed, shown in entries.items():
        explorer.type(label, typed)
        expect(explorer.readout(label)).to_have_text(shown)


def test_a_slider_with_one_value_is_disabled(notebook):
    explorer = ExplorerPage(notebook, len(NAMES))
    expect(explorer.slider("prior weight")).to_be_disabled()
    explorer.type("trials", "100")
    expect(explorer.caption).to_contain_text("82 of 100")
    assert notebook.errors == []
